#include "support/harness.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <span>

#include "support/embedded.hpp"

namespace gpushim {
std::span<const EmbeddedFile> common_kernel_files();
}

namespace test {
namespace {

// GoogleTest ends a test quietly on this exception, taking its outcome from what was reported before.
[[noreturn]] void end_test() {
  throw testing::AssertionException(testing::TestPartResult(testing::TestPartResult::kFatalFailure, "", 0, ""));
}

}  // namespace

void require_ok(gpushim_status status, const char* call, const char* file, int line) {
  if (status == GPUSHIM_OK) return;
  ADD_FAILURE_AT(file, line) << call << " gave " << gpushim_status_name(status) << ": " << gpushim_last_error();
  end_test();
}

testing::AssertionResult failed_with(gpushim_status got, gpushim_status wanted, const std::vector<std::string>& texts) {
  const std::string message = got == GPUSHIM_OK ? "" : gpushim_last_error();
  if (got != wanted) return testing::AssertionFailure() << "got " << gpushim_status_name(got) << " " << message;
  for (const std::string& text : texts) {
    if (!message.contains(text)) return testing::AssertionFailure() << "no '" << text << "' in: " << message;
  }
  return testing::AssertionSuccess();
}

void skip(const std::string& why) {
  [&] { GTEST_SKIP() << why; }();
  end_test();
}

void until_failure(const std::function<void()>& body) {
  try {
    body();
  } catch (const testing::AssertionException&) {  // NOLINT(bugprone-empty-catch): it has been reported
  }
}

std::vector<int> devices() {
  int count = 0;
  gpushim_check(gpushim_device_count(&count));
  std::vector<int> all;
  for (int device = 0; device < count && gpushim_gpu_available() != 0; ++device) all.push_back(device);
  all.push_back(GPUSHIM_DEVICE_HOST);
  return all;
}

std::string device_label(const testing::TestParamInfo<int>& info) {
  return info.param == GPUSHIM_DEVICE_HOST ? "host" : "gpu" + std::to_string(info.param);
}

std::int64_t attribute(gpushim_device_attribute which) {
  std::int64_t value = 0;
  OK(gpushim_device_get_attribute(GPUSHIM_DEVICE_CURRENT, which, &value));
  return value;
}

bool on_gpu() { return attribute(GPUSHIM_DEVICE_IS_GPU) != 0; }

gpushim_pool_info pool_info() {
  gpushim_pool_info info{.size = sizeof info};
  OK(gpushim_pool_query(GPUSHIM_DEVICE_CURRENT, &info));
  return info;
}

TempDir::TempDir() : path_(testing::TempDir() + "gpushim-XXXXXX") { EXPECT_NE(mkdtemp(path_.data()), nullptr); }

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TempDir::write(const std::string& name, const std::string& contents) const {
  const std::filesystem::path file = std::filesystem::path(path_) / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << contents;
  return file;
}

gpushim_status try_compile(const std::string& source, const std::vector<std::string>& options, gpushim_module* module) {
  std::vector<const char*> words;
  words.reserve(options.size());
  for (const std::string& option : options) words.push_back(option.c_str());
  const gpushim_status status = gpushim_module_compile(source.c_str(), words.data(), words.size(), module);
  if (status == GPUSHIM_ERROR_LIBRARY_MISSING) skip(gpushim_last_error());
  return status;
}

Module::Module(const std::string& source, const std::vector<std::string>& options) {
  OK(try_compile(source, options, &module_));
}

gpushim_kernel Module::operator[](const std::string& name) const {
  gpushim_kernel kernel = nullptr;
  OK(gpushim_module_get_kernel(module_, name.c_str(), &kernel));
  return kernel;
}

std::string common_kernels() { return std::string(gpushim::common_kernel_files().front().contents); }

}  // namespace test
