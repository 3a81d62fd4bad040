#include <cmath>

#include "support/child.hpp"
#include "support/harness.hpp"

namespace test {
namespace {

using testing::HasSubstr;

std::string checked(const std::function<void()>& body) { return in_child({{"GPUSHIM_CHECK", "1"}}, body); }

TEST(CheckMode, NewMemoryHoldsNaNs) {
  checked([] {
    void* device = nullptr;
    void* pinned = nullptr;
    OK(gpushim_malloc(16, nullptr, &device));
    OK(gpushim_pinned_malloc(16, &pinned));
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(device) % 256, 0U);
    EXPECT_TRUE(std::isnan(download<double>(device, 2)[1]));
    EXPECT_TRUE(std::isnan(static_cast<float*>(pinned)[3]));
    OK(gpushim_free(device, nullptr));
    OK(gpushim_pinned_free(pinned));
    EXPECT_FAILS(gpushim_free(device, nullptr), GPUSHIM_ERROR_INVALID_POINTER);
  });
}

TEST(CheckMode, AWritePastEitherEndNamesItsKernel) {
  checked([] {
    const Module module(common_kernels());
    const Array<char> block(100);
    OK(launch(module["poke"], {}, block, 99L));
    EXPECT_FAILS(launch(module["poke"], {}, block, 100L), GPUSHIM_ERROR_OUT_OF_RANGE, "kernel poke wrote past the end",
                 "100 bytes");
    EXPECT_FAILS(launch(module["poke"], {}, block, -3L), GPUSHIM_ERROR_OUT_OF_RANGE, "before the start", "-3");
    OK(launch(module["poke"], {}, block.get() + 100, -1L));
  });
}

TEST(CheckMode, AWriteByTheProgramIsFoundAtTheFree) {
  const std::string errors = checked([] {
    void* pinned = nullptr;
    OK(gpushim_pinned_malloc(10, &pinned));
    static_cast<char*>(pinned)[12] = 0;
    EXPECT_FAILS(gpushim_pinned_free(pinned), GPUSHIM_ERROR_OUT_OF_RANGE, "offset 12");
  });
  EXPECT_EQ(errors, "");
}

TEST(CheckMode, PointersThatAGpuCannotReachAreRefused) {
  checked([] {
    const Module module(common_kernels() + "__device__ char variable;");
    char local = 0;
    void* variable = nullptr;
    const char* freed = Array<char>(1).get();
    EXPECT_FAILS(launch(module["poke"], {}, &local, 0L), GPUSHIM_ERROR_INVALID_POINTER, "argument 1 of kernel poke",
                 "ordinary");
    EXPECT_FAILS(launch(module["poke"], {}, freed, 0L), GPUSHIM_ERROR_INVALID_POINTER, "freed");
    OK(gpushim_module_get_global(module.get(), "variable", &variable, nullptr));
    OK(launch(module["axpy"], {}, 0, 1.0, nullptr, variable));
  });
}

TEST(CheckMode, AFaultNamesItsKernel) {
  checked([] {
    if (!on_gpu()) skip("a wild address ends the process on the host");
    const Module module(common_kernels());
    EXPECT_FAILS(launch(module["poke"], {}, nullptr, 64L), GPUSHIM_ERROR_KERNEL_FAULT, "kernel poke failed");
  });
}

TEST(CheckMode, LeaksAreListedAtExit) {
  const std::string errors = checked([] {
    void* address = nullptr;
    OK(gpushim_malloc(1234, nullptr, &address));
    OK(gpushim_managed_malloc(56, GPUSHIM_ATTACH_GLOBAL, &address));
    static const Array<char> freed_at_exit(789);
  });
  EXPECT_THAT(errors, testing::AllOf(HasSubstr("2 blocks"), HasSubstr("1234 bytes of device"),
                                     HasSubstr("56 bytes of managed")));
}

}  // namespace
}  // namespace test
