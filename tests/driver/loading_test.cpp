#include <dlfcn.h>
#include <glob.h>
#include <unistd.h>

#include <cstdlib>

#include "driver/fakes.hpp"

// The library looks for /dev/nvidia0 and so on to tell a node with a GPU. With PRETEND_GPU=1 it finds one, and with 0
// none.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int glob64(const char* pattern, int flags, int (*on_error)(const char*, int), glob64_t* found) noexcept {
  const char* pretend = std::getenv("PRETEND_GPU");
  if (pretend != nullptr && std::string_view(pattern).starts_with("/dev/nvidia"))
    pattern = *pretend == '1' ? "/dev/null" : "/dev/null/none";
  return reinterpret_cast<decltype(&glob64)>(dlsym(RTLD_NEXT, "glob64"))(pattern, flags, on_error, found);
}

namespace test {
namespace {

// The host is in use, with nothing printed, and CUDA was passed over for this reason.
void expect_host(const std::string& variant, const Environment& environment, gpushim_status status,
                 const std::string& reason) {
  const std::string errors = with_fake(variant, environment, [&] {
    OK(gpushim_load());
    EXPECT_EQ(gpushim_gpu_available(), 0);
    const char* words = nullptr;
    EXPECT_FAILS(gpushim_backend_status(GPUSHIM_BACKEND_CUDA, &words), status, reason);
    EXPECT_THAT(words, testing::HasSubstr(reason));
    EXPECT_THAT(Array<int>(1, 3).read(), testing::ElementsAre(3));
  });
  EXPECT_EQ(errors, "");
}

// The node has a GPU that cannot be used, and the program may still choose the host.
void expect_refusal(const std::string& variant, const Environment& environment, gpushim_status status,
                    const std::string& reason) {
  with_fake(variant, environment, [&] {
    void* block = nullptr;
    EXPECT_FAILS(gpushim_load(), status, reason, "GPUSHIM_BACKEND=host");
    EXPECT_FAILS(gpushim_malloc(1, nullptr, &block), status, reason);
    EXPECT_EQ(gpushim_gpu_available(), 0);
    OK(gpushim_backend_select(GPUSHIM_BACKEND_HOST));
    OK(gpushim_malloc(1, nullptr, &block));
  });
}

TEST(Loading, NoDriverIsNormal) { expect_host("absent", {}, GPUSHIM_ERROR_LIBRARY_MISSING, "libcuda_absent.so"); }

TEST(Loading, AStubIsNormalEvenBesideAGpu) {
  expect_host("current", {{"FAKE_CUDA_INIT", "34"}, {"PRETEND_GPU", "1"}}, GPUSHIM_ERROR_DRIVER_UNUSABLE, "stub");
}

TEST(Loading, TheToolkitsOwnStubIsNormal) {
  const std::string stub = VENDORS_FOLDER "/cuda-stub/lib/stubs/libcuda.so";
  if (access(stub.c_str(), R_OK) != 0) GTEST_SKIP() << stub << " is not installed";
  expect_host("", {{"GPUSHIM_CUDA_DRIVER", stub}}, GPUSHIM_ERROR_DRIVER_UNUSABLE, "stub");
}

TEST(Loading, NoVisibleDeviceIsNormal) {
  expect_host("current", {{"FAKE_CUDA_INIT", "100"}, {"PRETEND_GPU", "1"}}, GPUSHIM_ERROR_NO_DEVICE, "100");
}

TEST(Loading, ABrokenDriverIsNormalWithoutAGpu) {
  expect_host("current", {{"FAKE_CUDA_INIT", "999"}, {"PRETEND_GPU", "0"}}, GPUSHIM_ERROR_DRIVER_UNUSABLE, "999");
  expect_host("current", {{"FAKE_CUDA_INIT", "803"}, {"PRETEND_GPU", "1"}, {"CUDA_VISIBLE_DEVICES", ""}},
              GPUSHIM_ERROR_DRIVER_UNUSABLE, "803");
  expect_host("", {{"GPUSHIM_CUDA_DRIVER", "libm.so.6"}, {"PRETEND_GPU", "0"}}, GPUSHIM_ERROR_SYMBOL_MISSING, "cuInit");
}

TEST(Loading, AGpuThatCannotBeUsedIsAnError) {
  expect_refusal("current", {{"FAKE_CUDA_INIT", "803"}, {"PRETEND_GPU", "1"}}, GPUSHIM_ERROR_DRIVER_UNUSABLE,
                 "kernel module");
  expect_refusal("old", {{"FAKE_CUDA_VERSION", "11020"}}, GPUSHIM_ERROR_DRIVER_UNUSABLE, "CUDA 11.2");
  expect_refusal("incomplete", {}, GPUSHIM_ERROR_SYMBOL_MISSING, "cuFuncSetAttribute");
}

TEST(Loading, ADriverThatTheLoaderRefusesIsAnErrorOnlyBesideAGpu) {
  const TempDir folder;
  const std::string damaged = folder.write("libcuda.so.1", "cut short");
  expect_refusal("", {{"GPUSHIM_CUDA_DRIVER", damaged}, {"PRETEND_GPU", "1"}}, GPUSHIM_ERROR_DRIVER_UNUSABLE,
                 "installed and cannot be loaded");
  expect_host("", {{"GPUSHIM_CUDA_DRIVER", damaged}, {"PRETEND_GPU", "0"}}, GPUSHIM_ERROR_LIBRARY_MISSING, damaged);
  expect_host("absent", {{"PRETEND_GPU", "1"}}, GPUSHIM_ERROR_LIBRARY_MISSING, "libcuda_absent.so");
}

TEST(Loading, ADriverThatWasNotReadyGetsAnotherTry) {
  with_fake("current", {{"FAKE_CUDA_INIT", "802"}, {"PRETEND_GPU", "1"}}, [] {
    const char* reason = nullptr;
    EXPECT_FAILS(gpushim_backend_status(GPUSHIM_BACKEND_CUDA, &reason), GPUSHIM_ERROR_DRIVER_UNUSABLE, "daemons");
    unsetenv("FAKE_CUDA_INIT");
    EXPECT_EQ(gpushim_gpu_available(), 1);
    EXPECT_THAT(reason, testing::HasSubstr("daemons"));
  });
}

TEST(Loading, AskingForAGpuFailsWithoutOne) {
  for (const char* backend : {"gpu", "cuda"}) {
    with_fake("absent", {{"GPUSHIM_BACKEND", backend}},
              [] { EXPECT_FAILS(gpushim_load(), GPUSHIM_ERROR_LIBRARY_MISSING, "libcuda_absent.so"); });
  }
}

TEST(Loading, AskingForTheHostLeavesTheDriverAlone) {
  with_fake("current", {{"GPUSHIM_BACKEND", "host"}}, [] {
    EXPECT_FAILS(gpushim_backend_status(GPUSHIM_BACKEND_CUDA, nullptr), GPUSHIM_ERROR_NOT_SELECTED);
    EXPECT_EQ(dlopen(std::getenv("GPUSHIM_CUDA_DRIVER"), RTLD_NOW | RTLD_NOLOAD), nullptr);
  });
}

TEST(Loading, AloneIsEnoughToCloseTheGpuToAChild) {
  with_fake("current", {}, [] {
    OK(gpushim_load());
    in_child({}, [] { EXPECT_FAILS(gpushim_device_sync(), GPUSHIM_ERROR_FORKED); });
  });
}

TEST(Loading, TheOldestDriverWorksWithoutNewerFunctions) {
  with_fake("old", {{"FAKE_CUDA_VERSION", "11040"}}, [] {
    void* function = nullptr;
    EXPECT_FAILS(gpushim_backend_symbol("cuFuncGetParamInfo", &function), GPUSHIM_ERROR_SYMBOL_MISSING);
    const Module module(loaded_ptx());
    const Array<unsigned> x(1);
    EXPECT_FAILS(launch(module["mix"], {}, x, x, 1U), GPUSHIM_ERROR_ARGUMENT_MISMATCH);
    OK(launch(module["mix"], {}, x, x, 1U, 6U));
    EXPECT_THAT(x.read(), testing::ElementsAre(7));
  });
}

}  // namespace
}  // namespace test
