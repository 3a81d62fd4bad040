// A real ROCm with no GPU: the runtime that GPUSHIM_HIP_RUNTIME names, and the hiprtc that came with it.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <random>

#include "backends/hip/api.hpp"
#include "compile/compiler.hpp"
#include "compile/image.hpp"
#include "support/child.hpp"
#include "support/files.hpp"
#include "support/harness.hpp"
#include "support/rocm.hpp"

namespace gpushim {
namespace {

using test::in_child;
using testing::ElementsAre;
using testing::HasSubstr;

class Rocm : public testing::Test {
 protected:
  void SetUp() override {
    const char* path = std::getenv("GPUSHIM_HIP_RUNTIME");
    if (path == nullptr || !exists(path)) GTEST_SKIP() << "this ROCm is not installed; tools/run test installs it";
    runtime = path;
  }

  std::string runtime;
};

Program build(const std::string& source, const std::vector<std::string>& options = {}, const char* target = "gfx90a") {
  return compile(source, parse_options(options), {GPUSHIM_BACKEND_HIP, target}).program;
}

std::string failure_of(const std::function<void()>& body) {
  try {
    body();
  } catch (const Error& error) {
    return error.what();
  }
  return "no failure";
}

// These come first, while the process has not loaded ROCm.
TEST_F(Rocm, IsNotLoadedOnANodeWithNoAmdDevice) {
  if (exists("/dev/kfd") || exists("/dev/dxg")) GTEST_SKIP() << "this node may have an AMD device";
  in_child({{"GPUSHIM_HIP_RUNTIME", ""}, {"ROCM_PATH", folder_of(runtime) + "/.."}, {"GPUSHIM_CUDA_DRIVER", "none"}},
           [] {
             OK(gpushim_load());
             EXPECT_FAILS(gpushim_backend_status(GPUSHIM_BACKEND_HIP, nullptr), GPUSHIM_ERROR_NO_DEVICE, "/dev/kfd");
             EXPECT_THAT(read_file("/proc/self/maps", kGiB),
                         testing::Not(testing::ContainsRegex("amdhip|hiprtc|comgr|hsa-")));
           });
}

TEST_F(Rocm, LoadsWhenAskedForAndFindsNoDevice) {
  if (exists("/dev/kfd") || exists("/dev/dxg")) GTEST_SKIP() << "this node may have an AMD device";
  const auto select = [] {
    EXPECT_FAILS(gpushim_backend_select(GPUSHIM_BACKEND_HIP), GPUSHIM_ERROR_NO_DEVICE, "hipInit gave");
  };
  in_child({}, select);
  in_child({{"GPUSHIM_HIP_RUNTIME", ""}, {"ROCM_PATH", folder_of(runtime) + "/.."}}, select);
  const std::string errors = in_child({{"GPUSHIM_CUDA_DRIVER", "none"}}, [] {
    OK(gpushim_load());
    EXPECT_EQ(gpushim_gpu_available(), 0);
  });
  EXPECT_EQ(errors, "");
}

TEST_F(Rocm, HasEveryFunction) {
  in_child({}, [&] {
    void* const library = dlopen(runtime.c_str(), RTLD_NOW);
    ASSERT_NE(library, nullptr) << dlerror();
    const auto expect = [&](const char* name) { EXPECT_NE(dlsym(library, name), nullptr) << name; };
#define GPUSHIM_FUNCTION(member, required, cuda, hip, parameters) expect(#hip);
#include "backends/gpu/functions.def"
#undef GPUSHIM_FUNCTION
#define GPUSHIM_FUNCTION(member, required, symbol, parameters) expect(#symbol);
#include "backends/hip/functions.def"
    expect("hipGetErrorName");
    expect((runtime.ends_with(".5") ? hip::kRocm5Layout : hip::kRocm6Layout).properties_function);
  });
}

TEST_F(Rocm, ATemporaryFolderThatIsMissingIsNamed) {
  in_child({{"TMPDIR", "/no/such/folder"}, {"GPUSHIM_CACHE_SIZE", "0"}},
           [] { EXPECT_THAT(failure_of([] { build(""); }), HasSubstr("TMPDIR")); });
}

TEST_F(Rocm, ArchitecturesThatItDoesNotKnowAreErrors) {
  EXPECT_THAT(failure_of([] { build("", {}, "gfx9999"); }),
              testing::AllOf(HasSubstr("does not know gfx9999"), HasSubstr("gfx90a")));
  for (const char* target : {"gfx", "gfx90a:", "gfx90a:xnack", "gfx90a:fast+", "gfx1030:xnack+", "gfx90a -v"}) {
    EXPECT_THAT(failure_of([&] { build("", {}, target); }), HasSubstr("does not know")) << target;
  }
  EXPECT_EQ(build("", {}, "gfx90a:sramecc+:xnack-").target, "gfx90a:sramecc+:xnack-");
}

TEST_F(Rocm, ParametersAndVariablesAreRead) {
  const Program program = build(R"(
    struct Wrapped { int* p; };
    __device__ int total;
    namespace table { __constant__ double weights[3]; }
    extern "C" __global__ void k(char c, double2 v, float f, long n, int* p, Wrapped w) {
      printf("%d", total + int(table::weights[c]) + gridDim.x);  // which takes hidden parameters
    })");
  ASSERT_EQ(program.kernels.size(), 1U);
  EXPECT_THAT(
      program.kernels[0].parameters,
      ElementsAre(Parameter{0, 1, kInteger}, Parameter{16, 16, kInteger | kFloat | kStruct}, Parameter{32, 4, kFloat},
                  Parameter{40, 8, kInteger}, Parameter{48, 8, kPointer}, Parameter{56, 8, kPointer | kStruct}));
  EXPECT_THAT(program.globals, testing::UnorderedElementsAre("total", "_ZN5table7weightsE"));
}

TEST_F(Rocm, TheLogHasTheUsersFilesAndLines) {
  const test::TempDir folder;
  folder.write("it's \"é\"/warp.h", "\n\nint broken = nowhere;\n");
  const std::string name = "--name=" + folder.path() + "/it's \"é\"/my kernel.cu";
  EXPECT_THAT(
      failure_of([&] { build("#include \"warp.h\"\n__global__ void k() {\n  undeclared();\n}", {name, "-DT=int"}); }),
      testing::AllOf(HasSubstr("warp.h:3"), HasSubstr("my kernel.cu:3")));
  EXPECT_THAT(failure_of([] { build("void f() {}", {"--kernel=f"}); }), HasSubstr("--kernel=f does not name a kernel"));
  EXPECT_THAT(failure_of([] { build("__global__ void k(int* p) { asm(\"mov.u32 %0, %laneid;\" : \"=r\"(*p)); }"); }),
              HasSubstr("could not compile"));
  EXPECT_THAT(failure_of([] { build("", {"--hiprtc=--no-such-flag"}); }), HasSubstr("could not compile"));
}

TEST_F(Rocm, TheUsualIncludesAndTheLibrarysOwnKernelsCompile) {
  for (const char* target : {"gfx90a", "gfx1030"}) {
    const Program program = build(R"(
      #include <cuComplex.h>
      #include <cuda_fp16.h>
      #include <hip/hip_runtime.h>
      #include "core/copy_kernels.cuh"
      __global__ void k(__half* h, cuComplex* c) {
        static_assert(warpSize == 32, "");
        *h = __hadd(*h, __float2half(cuCabsf(*c) + gpushim_wavefront_size()));
      })",
                                  {"-I" SOURCE_FOLDER, "-DGPUSHIM_DEVICE_CODE"}, target);
    EXPECT_EQ(program.kernels.size(), 3U);
  }
}

// As hipcc --genco lays them out: an empty entry for the host, then the code objects.
std::string offload_bundle(const std::string& code) {
  constexpr std::uint64_t kStart = 4096;
  std::string bundle(kOffloadBundleMagic);
  put<std::uint64_t>(bundle, 2);
  for (const auto& [size, id] :
       {std::pair(std::size_t{0}, "host-x86_64-unknown-linux-"), {code.size(), "hipv4-amdgcn-amd-amdhsa--gfx90a"}}) {
    put(bundle, kStart);
    put(bundle, size);
    put_string(bundle, id);
  }
  bundle.resize(kStart);
  return bundle + code;
}

TEST_F(Rocm, DamagedCodeObjectsAreReadOrRefused) {
  const Program program = build("__global__ void k(int n, float* x) { x[n] = 1; }");
  std::mt19937 random(8);  // NOLINT(bugprone-random-generator-seed)
  for (const std::string& image : {program.image, offload_bundle(program.image)}) {
    EXPECT_EQ(read_image(image).kernels, read_image(program.image).kernels);
    for (std::size_t size = 0; size < image.size(); size += 7)
      EXPECT_THROW(read_image(image.substr(0, size)), Error) << size;
    int refused = 0;
    for (int round = 0; round < 5000; ++round) {
      std::string damaged = image;
      for (int i = 0; i < 3; ++i) damaged[random() % damaged.size()] = static_cast<char>(random());
      refused += failure_of([&] { read_image(damaged); }) != "no failure" ? 1 : 0;
    }
    EXPECT_GT(refused, 0);
  }
}

}  // namespace
}  // namespace gpushim
