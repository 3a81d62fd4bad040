// Images as nvcc makes them.
#include <span>

#include "support/embedded.hpp"
#include "support/harness.hpp"

namespace gpushim {
std::span<const EmbeddedFile> images();
}

namespace test {
namespace {

class Images : public testing::TestWithParam<gpushim::EmbeddedFile> {
 protected:
  void SetUp() override {
    gpushim_backend backend = 0;
    OK(gpushim_backend_get(&backend));
    if (backend != GPUSHIM_BACKEND_CUDA) GTEST_SKIP() << "no CUDA device";
    if (GetParam().name.ends_with("cubin") && attribute(GPUSHIM_DEVICE_COMPUTE_MAJOR) != 9)
      GTEST_SKIP() << "the cubin is for sm_90";
    const char* name = nullptr;
    OK(gpushim_device_name(0, &name));
    real_ = !std::string_view(name).starts_with("Fake");
    if (GetParam().name.starts_with("zstd") && !real_) GTEST_SKIP() << "only a real driver can decompress it";
  }

  bool real_ = false;
};

INSTANTIATE_TEST_SUITE_P(Nvcc, Images, testing::ValuesIn(gpushim::images()), [](const auto& each) {
  return std::string(each.param.name.substr(0, each.param.name.find('.')));
});

TEST_P(Images, LoadFromAFileAndHaveTheirLaunchesChecked) {
  const TempDir folder;
  gpushim_module loaded = nullptr;
  OK(gpushim_module_load_file(folder.write("image", std::string(GetParam().contents)).c_str(), &loaded));
  const Module module(loaded);
  const Array<double> x(100, 2.0);
  EXPECT_FAILS(launch(module["scale"], {1, 128}, 100, 3.0), GPUSHIM_ERROR_ARGUMENT_MISMATCH, "3 arguments");
  EXPECT_FAILS(launch(module["scale"], {1, 128}, 100.0F, 3.0, x), GPUSHIM_ERROR_ARGUMENT_MISMATCH, "integer");
  OK(launch(module["scale"], {1, 128}, 100, 3.0, x));
  void* launches = nullptr;
  OK(gpushim_module_get_global(module.get(), "launches", &launches, nullptr));
  if (!real_) return;
  EXPECT_THAT(x.read(), testing::Each(6.0));
  EXPECT_THAT(download<unsigned>(launches, 1), testing::ElementsAre(1));
}

TEST_P(Images, AreRefusedWhenCutShort) {
  const std::string_view image = GetParam().contents;
  gpushim_module module = nullptr;
  for (const std::size_t size : {image.size() * 3 / 4, image.size() - 8}) {
    EXPECT_FAILS(gpushim_module_load(image.data(), size, &module), GPUSHIM_ERROR_INVALID_IMAGE,
                 "truncated");  // NOLINT(bugprone-suspicious-stringview-data-usage)
  }
}

}  // namespace
}  // namespace test
