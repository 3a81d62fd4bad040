// Starting the host compiler, from applications that make it hard, and when it is missing or broken.
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "on_host.hpp"
#include "support/child.hpp"

namespace test {
namespace {

constexpr const char* kSource = "__global__ void k(int* out) { *out = 7; }";

// Each test changes the process, so it runs in a child.
class Client : public HostTest {
 protected:
  static gpushim_status compile(const char* source = kSource) {
    gpushim_module module = nullptr;
    return gpushim_module_compile(source, nullptr, 0, &module);
  }

  static void expect_success_and_failure_told_apart() {
    const Array<int> out(1);
    OK(launch(Module(kSource)["k"], {}, out));
    EXPECT_EQ(out.read()[0], 7);
    EXPECT_FAILS(compile("int x = unknown;"), GPUSHIM_ERROR_COMPILE_FAILED, "source.cu:1", "unknown");
  }

  void stand_in(const std::string& contents) const {
    const std::string path = folder_.write("a \"b\"; $c/gpushim-hostc", contents);
    chmod(path.c_str(), S_IRWXU);
    setenv("GPUSHIM_HOSTC", path.c_str(), 1);
  }

  TempDir folder_;
};

TEST_F(Client, SaysWhatToDoWithoutTheProgram) {
  in_child({}, [&] {
    setenv("GPUSHIM_HOSTC", (folder_.path() + "/absent").c_str(), 1);
    EXPECT_FAILS(compile(), GPUSHIM_ERROR_LIBRARY_MISSING, "/absent: No such file", "Install", "bundle");
  });
}

TEST_F(Client, MakesABrokenProgramAnOrdinaryError) {
  in_child({}, [&] {
    stand_in("#!/bin/sh\necho last words >&2; kill -KILL $$");
    EXPECT_FAILS(compile(), GPUSHIM_ERROR_COMPILE_FAILED, "signal 9", "last words");
    stand_in("#!/bin/sh\necho 'no libLLVM' >&2; exit 127");
    EXPECT_FAILS(compile(), GPUSHIM_ERROR_COMPILE_FAILED, "exit status 127", "no libLLVM");
    stand_in("#!/bin/sh\necho not a program");
    EXPECT_FAILS(compile(), GPUSHIM_ERROR_COMPILE_FAILED, "gave no result");
    stand_in("not executable");
    EXPECT_FAILS(compile(), GPUSHIM_ERROR_FILE, "cannot start");
  });
}

TEST_F(Client, WorksWhenChildrenAreIgnored) {
  in_child({}, [&] {
    std::signal(SIGCHLD, SIG_IGN);
    expect_success_and_failure_told_apart();
    stand_in("#!/bin/sh\nprintf half; kill -KILL $$");
    EXPECT_FAILS(compile(), GPUSHIM_ERROR_COMPILE_FAILED, "gave no result");
  });
}

TEST_F(Client, WorksWhenAHandlerReapsEveryChild) {
  in_child({}, [] {
    struct sigaction action{};
    action.sa_handler = [](int) {
      const int before = errno;
      waitpid(-1, nullptr, WNOHANG);
      errno = before;
    };
    sigaction(SIGCHLD, &action, nullptr);
    expect_success_and_failure_told_apart();
  });
}

TEST_F(Client, WorksWithTheStandardStreamsClosedAndNoTemporaryFolder) {
  in_child({}, [&] {
    setenv("TMPDIR", (folder_.path() + "/absent").c_str(), 1);
    for (int stream = 0; stream < 3; ++stream) close(stream);
    expect_success_and_failure_told_apart();
  });
}

}  // namespace
}  // namespace test
