// A bundle from the first release, which every later one must load and run.
#include <cmath>

#include "compile/bundle.hpp"
#include "compile/targets.hpp"
#include "support/bytes.hpp"
#include "support/files.hpp"
#include "support/harness.hpp"
#include "support/hash.hpp"

namespace gpushim {
namespace {

std::string stored_bundle() { return read_file(VERSION_1_BUNDLE, kMiB); }

TEST(Version1, HasNotBeenRebuilt) { EXPECT_EQ(Digest(stored_bundle()).hex(), "cb31d9c296a4106b9ca8172883cb7a90"); }

TEST(Version1, DescribesEveryEntry) {
  const std::string bytes = stored_bundle();
  const Bundle bundle(bytes);
  EXPECT_THAT(bundle.targets(),
              testing::ElementsAre("compute_80", "gfx90a", "sm_80", "x86-64", "x86-64-v3", "x86-64-v4"));
  for (const Bundle::Entry& entry : bundle.entries()) {
    const Program program = entry.program();
    const auto sum =
        std::ranges::find(program.kernels, std::vector<std::string>{"sum<double>"}, &KernelInfo::expressions);
    ASSERT_NE(sum, program.kernels.end()) << entry.target;
    ASSERT_EQ(sum->parameters.size(), 3U);
    EXPECT_EQ(sum->parameters[1].size, 16U);
    EXPECT_EQ(sum->parameters[2].offset, 24U);
  }
}

class Version1Bundle : public test::DeviceTest {
 protected:
  static gpushim_module load() {
    gpushim_module module = nullptr;
    const gpushim_status status = gpushim_module_load_file(VERSION_1_BUNDLE, &module);
    const bool has_code = !test::on_gpu() && backend_of("x86-64");
    if (!has_code && test::failed_with(status, GPUSHIM_ERROR_INVALID_IMAGE, {"is needed"})) {
      test::skip(gpushim_last_error());
    }
    OK(status);
    return module;
  }
};

TEST_P(Version1Bundle, Computes) {
  struct Offset {
    char sign;
    double size;
  };
  const test::Module module(load());
  const double weight = 3;
  void* variable = nullptr;
  OK(gpushim_module_get_global(module.get(), "weight", &variable, nullptr));
  OK(gpushim_copy(variable, &weight, sizeof weight, nullptr));
  const test::Array<double> values(512, 0.5);
  for (const unsigned block : {64U, 128U}) {  // the size that it was specialised for, and another
    const test::Array<double> total(1);
    OK(test::launch(module["sum<double>"], {512 / block, block, block * sizeof(double)}, values, Offset{2, -1}, total));
    EXPECT_NEAR(total.read()[0], 512 * (weight * std::exp(0.5) - 2), 1e-9);
  }
  OK(gpushim_module_get_global(module.get(), "launches", &variable, nullptr));
  EXPECT_EQ(test::download<int>(variable, 1)[0], 2);
}

TEST_P(Version1Bundle, PrintsAndAsserts) {
  const test::Module module(load());
  testing::internal::CaptureStdout();
  const gpushim_status status = test::launch(module["report"], {1, 1}, 7);
  gpushim_device_sync();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "code 7 of 2.5\n");
  OK(status);
  // On a GPU this would ruin the context for the other tests.
  if (!test::on_gpu()) {
    EXPECT_FAILS(test::launch(module["report"], {1, 1}, 13), GPUSHIM_ERROR_KERNEL_FAULT, "code != 13");
  }
}

ON_EVERY_DEVICE(Version1Bundle);

}  // namespace
}  // namespace gpushim
