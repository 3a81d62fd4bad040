// The HIP back end over the stand-in runtime and the fake driver, for each ROCm version.
#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <thread>

#include "fake/control.hpp"
#include "hip/code_object_writer.hpp"
#include "support/child.hpp"
#include "support/harness.hpp"

namespace test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Hip : public testing::TestWithParam<std::string> {
 protected:
  static std::string run(Environment environment, const std::function<void()>& body) {
    environment.emplace("GPUSHIM_HIP_RUNTIME", STAND_INS_FOLDER "/libamdhip64_" + GetParam() + ".so");
    environment.emplace("GPUSHIM_CUDA_DRIVER", "no-such-driver");
    environment.emplace("STAND_IN_DRIVER", FAKE_DRIVER);
    return in_child(environment, body);
  }
};
INSTANTIATE_TEST_SUITE_P(Rocm, Hip, testing::Values("5", "6", "7"), [](const auto& each) { return each.param; });

void fail_next(const char* cuda_function, int result) {
  void* const function = dlsym(dlopen(FAKE_DRIVER, RTLD_NOW), "fake_fail");
  reinterpret_cast<decltype(&fake_fail)>(function)(cuda_function, 0, result, false);
}

long calls_of(const char* cuda_function) {
  return reinterpret_cast<decltype(&fake_calls)>(dlsym(dlopen(FAKE_DRIVER, RTLD_NOW), "fake_calls"))(cuda_function);
}

int hip_device() {
  int device = -1;
  EXPECT_EQ(call_driver("hipGetDevice", &device), 0);
  return device;
}

int our_device() {
  int device = -1;
  OK(gpushim_device_get(&device));
  return device;
}

gpushim_status load(const std::string& image, gpushim_module* module) {
  return gpushim_module_load(image.data(), image.size(), module);
}

TEST_P(Hip, IsChosenWhereCudaHasNoDevice) {
  run({}, [] {
    gpushim_backend backend = 0;
    const char* words = nullptr;
    OK(gpushim_backend_get(&backend));
    EXPECT_EQ(backend, GPUSHIM_BACKEND_HIP);
    OK(gpushim_backend_status(backend, &words));
    EXPECT_THAT(words, HasSubstr("1 device, HIP " + GetParam() + "."));
    OK(gpushim_device_summary(0, &words));
    EXPECT_THAT(words, testing::AllOf(HasSubstr("gfx90a:sramecc+:xnack-"), HasSubstr("64 lanes")));
    EXPECT_EQ(attribute(GPUSHIM_DEVICE_WAVEFRONT_SIZE), 64);
    EXPECT_EQ(attribute(GPUSHIM_DEVICE_WARP_SIZE), 32);
  });
  run({{"STAND_IN_ARCHITECTURE", "gfx1030"}}, [] { EXPECT_EQ(attribute(GPUSHIM_DEVICE_WAVEFRONT_SIZE), 32); });
}

TEST_P(Hip, IsNotLoadedWhereCudaHasADevice) {
  run({{"GPUSHIM_CUDA_DRIVER", FAKE_DRIVER}}, [] {
    OK(gpushim_load());
    EXPECT_EQ(dlopen(std::getenv("GPUSHIM_HIP_RUNTIME"), RTLD_NOW | RTLD_NOLOAD), nullptr);
  });
}

TEST_P(Hip, NoDeviceMeansTheHostAndNoWords) {
  const std::string errors = run({{"FAKE_CUDA_INIT", "100"}}, [] {
    EXPECT_FAILS(gpushim_backend_select(GPUSHIM_BACKEND_HIP), GPUSHIM_ERROR_NO_DEVICE, "hipInit");
    OK(gpushim_load());
    EXPECT_EQ(gpushim_gpu_available(), 0);
  });
  EXPECT_EQ(errors, "");
}

TEST_P(Hip, ARuntimeThatCannotBeUsedIsAnError) {
  run({{"STAND_IN_VERSION", "40500000"}},
      [] { EXPECT_FAILS(gpushim_load(), GPUSHIM_ERROR_DRIVER_UNUSABLE, "HIP 4.5", "GPUSHIM_BACKEND=host"); });
  // Each has only its own version's function for a device's properties.
  run({{"STAND_IN_VERSION", GetParam() == "5" ? "60000000" : "50000000"}},
      [] { EXPECT_FAILS(gpushim_load(), GPUSHIM_ERROR_SYMBOL_MISSING, "hipGetDeviceProperties"); });
}

TEST_P(Hip, EachRankTakesItsOwnDeviceAndLeavesItCurrent) {
  run({{"FAKE_CUDA_DEVICES", "4"}, {"OMPI_COMM_WORLD_LOCAL_RANK", "2"}}, [] {
    const Array<int> block(1);
    EXPECT_EQ(our_device(), 2);
    EXPECT_EQ(hip_device(), 2);
    std::thread([] {
      const Array<int> another(1);
      EXPECT_EQ(hip_device(), 2);
    }).join();
  });
}

TEST_P(Hip, TheProgramsOwnDeviceComesBeforeTheRanks) {
  for (const int chosen : {0, 1}) {
    run({{"FAKE_CUDA_DEVICES", "4"}, {"OMPI_COMM_WORLD_LOCAL_RANK", "2"}}, [&] {
      void* theirs = nullptr;
      call_driver("hipSetDevice", chosen);
      call_driver("hipMalloc", &theirs, sizeof(int));
      EXPECT_EQ(our_device(), chosen);
    });
  }
}

TEST_P(Hip, WorkOnAnotherDeviceRestoresTheCurrentOne) {
  run({{"FAKE_CUDA_DEVICES", "2"}}, [] {
    OK(gpushim_device_set(1));
    const Array<int> far(3, 7);
    OK(gpushim_device_set(0));
    const Array<int> near(3);
    EXPECT_THAT(far.read(), ElementsAre(7, 7, 7));
    EXPECT_EQ(hip_device(), 0);
  });
}

TEST_P(Hip, ForeignMemoryAndStreamsAreKnown) {
  run({{"FAKE_CUDA_DEVICES", "2"}}, [] {
    const std::array values = {1, 2, 3};
    const auto expect_usable = [&](void* block, gpushim_memory_kind kind) {
      gpushim_pointer_info info{.size = sizeof info};
      OK(gpushim_pointer_query(block, &info));
      EXPECT_EQ(info.kind, kind);
      OK(gpushim_copy(block, values.data(), 8, nullptr));
      EXPECT_THAT(download<int>(block, 2), ElementsAre(1, 2));
      EXPECT_FAILS(gpushim_copy(block, values.data(), 12, nullptr), GPUSHIM_ERROR_OUT_OF_RANGE);
    };
    void* block = nullptr;
    call_driver("hipMalloc", &block, std::size_t{8});
    expect_usable(block, GPUSHIM_MEMORY_DEVICE);
    call_driver("hipHostMalloc", &block, std::size_t{8}, 0);
    expect_usable(block, GPUSHIM_MEMORY_PINNED);
    call_driver("hipMallocManaged", &block, std::size_t{8}, 1);
    expect_usable(block, GPUSHIM_MEMORY_MANAGED);
    EXPECT_EQ(call_driver("hipGetLastError"), 0);

    void* native = nullptr;
    gpushim_stream stream = nullptr;
    call_driver("hipStreamCreateWithPriority", &native, 0, 0);
    OK(gpushim_stream_wrap(native, &stream));
    OK(gpushim_device_set(1));
    EXPECT_FAILS(gpushim_stream_wrap(native, &stream), GPUSHIM_ERROR_DEVICE_MISMATCH);
  });
}

TEST_P(Hip, RegisteredMemoryThatKernelsCouldNotReachIsRefused) {
  run({{"STAND_IN_REMAPS", "1"}}, [] {
    std::vector<int> values(100, 5);
    EXPECT_FAILS(gpushim_pinned_register(values.data(), 400), GPUSHIM_ERROR_UNSUPPORTED, "gpushim_pinned_malloc");
    EXPECT_EQ(Array<int>(values).read(), values);
  });
}

TEST_P(Hip, FailuresHaveHipsNamesAndAreNotLeftForTheProgram) {
  run({}, [] {
    void* block = nullptr;
    OK(gpushim_device_set(0));
    fail_next("cuMemHostAlloc", 2);
    EXPECT_FAILS(gpushim_pinned_malloc(8, &block), GPUSHIM_ERROR_OUT_OF_MEMORY,
                 "hipHostMalloc gave hipErrorOutOfMemory");
    EXPECT_EQ(call_driver("hipGetLastError"), 0);
    fail_next("cuCtxSynchronize", 999);
    EXPECT_FAILS(gpushim_device_sync(), GPUSHIM_ERROR_VENDOR, "hipDeviceSynchronize gave hipErrorUnknown, 999");
    fail_next("cuCtxSynchronize", 700);
    EXPECT_FAILS(gpushim_device_sync(), GPUSHIM_ERROR_KERNEL_FAULT, "hipErrorIllegalAddress");
  });
}

TEST_P(Hip, LaunchesAreCheckedAgainstTheMetadata) {
  run({}, [] {
    const Module module(common_kernels());
    const Array<double> x(2, 3.0);
    EXPECT_FAILS(launch(module["axpy"], {}, 2, 2.0, x), GPUSHIM_ERROR_ARGUMENT_MISMATCH, "takes 4 arguments");
    EXPECT_FAILS(launch(module["axpy"], {}, 2.0F, 2.0, x, x), GPUSHIM_ERROR_ARGUMENT_MISMATCH, "argument 1");
    EXPECT_FAILS(launch(module["axpy"], {}, 2, 2.0, 1L, x), GPUSHIM_ERROR_ARGUMENT_MISMATCH, "argument 3");
    EXPECT_FAILS(launch(module["nothing"], {1U << 24U, 256}), GPUSHIM_ERROR_INVALID_LAUNCH, "4294967295 threads");
    OK(launch(module["nothing"], {(1U << 24U) - 1, 256}));
    OK(launch(module["axpy"], {1, 2}, 2, 2.0, x, x));
    EXPECT_THAT(x.read(), ElementsAre(9, 9));
  });
}

TEST_P(Hip, BatchesAreGraphsFromRocm6AndRenewTheirInstance) {
  run({}, [] {
    constexpr int kSteps = 1000;
    constexpr int kLaunches = 20;
    const Module module(common_kernels());
    const Array<double> x(1, 1.0);
    const Array<double> y(1);
    const Stream stream;
    for (int step = 1; step <= kSteps; ++step) {
      OK(gpushim_batch_begin(stream));
      for (int i = 0; i < kLaunches; ++i) OK(launch(module["axpy"], {1, 1, 0, stream}, 1, 1.0 * step, x, y));
      OK(gpushim_batch_end(stream));
    }
    EXPECT_THAT(y.read(stream), ElementsAre(kLaunches * kSteps * (kSteps + 1) / 2));
    EXPECT_EQ(calls_of("cuGraphInstantiateWithFlags"), GetParam() == "5" ? 0 : 2);
  });
}

TEST_P(Hip, TemplatesAreFoundHoweverTheyAreSpelt) {
  run({}, [] {
    const Module module("constexpr int kTwo = 2; template <class T, int N> __global__ void k(T) {}",
                        {"--kernel=k<unsigned, kTwo>", "--kernel=&k<float, 1 + 2>"});
    OK(launch(module["k<unsigned, kTwo>"], {}, 1));
    OK(launch(module["&k<float, 1 + 2>"], {}, 1.0F));
  });
}

TEST_P(Hip, TheOtherVendorsImagesAreRefused) {
  gpushim_module module = nullptr;
  run({}, [&] {
    EXPECT_FAILS(load(".version 7.0\n.target sm_50\n.entry k() { ret; }\n", &module), GPUSHIM_ERROR_INVALID_IMAGE,
                 "NVIDIA", "gfx90a");
  });
  run({{"GPUSHIM_CUDA_DRIVER", FAKE_DRIVER}},
      [&] { EXPECT_FAILS(load(write_code_object({}), &module), GPUSHIM_ERROR_INVALID_IMAGE, "AMD", "sm_90"); });
}

TEST_P(Hip, ADeviceThatTheCompilerDoesNotKnowIsAnError) {
  run({{"STAND_IN_ARCHITECTURE", "gfx9999:xnack-"}}, [] {
    gpushim_module module = nullptr;
    EXPECT_FAILS(gpushim_module_compile("", nullptr, 0, &module), GPUSHIM_ERROR_LIBRARY_MISSING,
                 "does not know gfx9999", "gfx1030");
  });
}

TEST_P(Hip, TheCacheTellsArchitecturesAndFeaturesApart) {
  const TempDir cache;
  const auto compile_on = [&](const char* architecture) {
    return run({{"STAND_IN_ARCHITECTURE", architecture}, {"GPUSHIM_CACHE_DIR", cache.path()}, {"GPUSHIM_LOG", "info"}},
               [] { OK(launch(Module(common_kernels())["nothing"], {})); });
  };
  EXPECT_THAT(compile_on("gfx90a:xnack-"), HasSubstr("compiled source.cu for gfx90a:xnack-"));
  EXPECT_THAT(compile_on("gfx90a:xnack+"), HasSubstr("compiled source.cu for gfx90a:xnack+"));
  EXPECT_THAT(compile_on("gfx90a:xnack-"), HasSubstr("found source.cu for gfx90a:xnack- in the cache"));
}

TEST_P(Hip, ABundleFromTheCommandLoadsOnItsDevice) {
  const TempDir folder;
  const std::string source = folder.write("k.cu", common_kernels());
  const std::string bundle = folder.path() + "/k.bundle";
  run({}, [&] {
    execl(COMMAND, COMMAND, "pack", source.c_str(), "-o", bundle.c_str(), "--target=gfx90a", nullptr);
    FAIL() << "cannot run " COMMAND;
  });
  gpushim_module loaded = nullptr;
  run({{"GPUSHIM_HIPRTC", "no-such-compiler"}}, [&] {
    OK(gpushim_module_load_file(bundle.c_str(), &loaded));
    const Array<double> x(1, 3.0);
    const Module module(loaded);
    OK(launch(module["axpy"], {}, 1, 2.0, x, x));
    EXPECT_THAT(x.read(), ElementsAre(9));
  });
  run({{"STAND_IN_ARCHITECTURE", "gfx1030"}}, [&] {
    EXPECT_NE(gpushim_module_load_file(bundle.c_str(), &loaded), GPUSHIM_OK);
    EXPECT_THAT(gpushim_last_error(), testing::AllOf(HasSubstr("gfx1030"), HasSubstr("gfx90a")));
  });
}

TEST_P(Hip, IsLeftAloneOnceItMayHaveBeenDestroyed) {
  const std::string errors = run({}, [] {
    static void* block = nullptr;
    std::atexit([] {
      void* more = nullptr;
      const bool freed = gpushim_free(block, nullptr) == GPUSHIM_OK && gpushim_device_sync() == GPUSHIM_OK;
      gpushim_pinned_malloc(1, &more);
      std::fputs(freed ? gpushim_last_error() : "not freed", stderr);
    });
    OK(gpushim_malloc(8, nullptr, &block));
  });
  EXPECT_THAT(errors, HasSubstr("the process is exiting"));
}

}  // namespace
}  // namespace test
