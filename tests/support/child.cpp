#include "support/child.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "support/harness.hpp"

namespace test {
namespace {

constexpr int kSkipped = 77;

[[noreturn]] void be_child(const Environment& environment, const std::function<void()>& body) {
  for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
  try {
    body();
  } catch (const testing::AssertionException&) {
    const auto* result = testing::UnitTest::GetInstance()->current_test_info()->result();
    if (result->Skipped()) std::fputs(result->GetTestPartResult(0).message(), stderr);
  }
  std::exit(testing::Test::HasFailure() ? 1 : testing::Test::IsSkipped() ? kSkipped : 0);
}

}  // namespace

std::string in_child(const Environment& environment, const std::function<void()>& body) {
  const TempDir folder;
  const std::string path = folder.write("stderr", "");
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    dup2(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), STDERR_FILENO);
    be_child(environment, body);
  }
  int status = -1;
  waitpid(child, &status, 0);
  std::ostringstream errors;
  errors << std::ifstream(path).rdbuf();
  if (WIFEXITED(status) && WEXITSTATUS(status) == kSkipped) skip(errors.str());
  EXPECT_EQ(status, 0) << "the child failed; it wrote: " << errors.str();
  return errors.str();
}

long count_entries(const char* folder) { return std::distance(std::filesystem::directory_iterator(folder), {}); }

void* driver_symbol(const char* name) {
  void* function = nullptr;
  OK(gpushim_backend_symbol(name, &function));
  return function;
}

}  // namespace test
