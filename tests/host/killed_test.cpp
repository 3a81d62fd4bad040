// The real host compiler, or the application that started it, is killed in the middle of a compile.
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <thread>

#include "on_host.hpp"
#include "support/cgroup.hpp"
#include "support/child.hpp"

namespace test {
namespace {

using namespace std::chrono_literals;

// It takes the compiler many minutes.
std::string endless_source() {
  std::string source = "constexpr int spin(int x) { for (int i = 0; i < 200000; ++i) x ^= i; return x; }\n";
  for (int i = 0; i < 10'000; ++i) source += "static_assert(spin(" + std::to_string(i) + ") >= 0);\n";
  return source;
}

std::string proc(pid_t process, const char* file) { return "/proc/" + std::to_string(process) + file; }

template <class Condition>
bool comes_true(const Condition& condition) {
  for (int tries = 0; tries < 6000 && !condition(); ++tries) std::this_thread::sleep_for(10ms);
  return condition();
}

// The child of that process, once it has read its source.
pid_t compiler_of(pid_t parent) {
  pid_t found = 0;
  EXPECT_TRUE(comes_true([&] {
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
      const auto process = static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
      if (gpushim::read_number(proc(process, "/status"), "PPid") == parent &&
          gpushim::read_number(proc(process, "/fdinfo/0"), "pos") == endless_source().size()) {
        found = process;
      }
    }
    return found != 0;
  }));
  return found;
}

// One that nobody has reaped has no memory.
bool is_running(pid_t process) { return gpushim::read_number(proc(process, "/status"), "VmSize").has_value(); }

class Killed : public HostTest {
 protected:
  void SetUp() override {
    HostTest::SetUp();
    const Module skips_without_a_compiler("");
  }

  void expect_compiles_to_work() const {
    const Array<int> out(1);
    OK(launch(Module("__global__ void k(int* out) { *out = 7; }")["k"], {}, out));
    EXPECT_EQ(out.read()[0], 7);
  }

  TempDir cache_;
  const Environment with_cache_{{"GPUSHIM_CACHE_DIR", cache_.path()}, {"GPUSHIM_CACHE_SIZE", "1G"}};
};

TEST_F(Killed, ACompilerIsAnErrorAndLeavesNothing) {
  in_child(with_cache_, [&] {
    const std::jthread killer([] {
      if (const pid_t compiler = compiler_of(getpid())) kill(compiler, SIGKILL);
    });
    gpushim_module module = nullptr;
    EXPECT_FAILS(try_compile(endless_source(), {}, &module), GPUSHIM_ERROR_COMPILE_FAILED, "signal 9");
    EXPECT_TRUE(std::filesystem::is_empty(cache_.path()));
    expect_compiles_to_work();
  });
}

TEST_F(Killed, AnApplicationTakesItsCompilerWithIt) {
  in_child(with_cache_, [&] {
    const pid_t application = fork();
    ASSERT_GE(application, 0);
    if (application == 0) {
      gpushim_module module = nullptr;
      _exit(try_compile(endless_source(), {}, &module));
    }
    const pid_t compiler = compiler_of(application);
    kill(application, SIGKILL);
    waitpid(application, nullptr, 0);
    ASSERT_NE(compiler, 0);
    if (!comes_true([&] { return !is_running(compiler); })) {
      kill(compiler, SIGKILL);
      ADD_FAILURE() << "the compiler went on";
    }
    expect_compiles_to_work();
  });
}

}  // namespace
}  // namespace test
