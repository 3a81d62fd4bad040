#include "limits.hpp"

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/thread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace gpushim::hostc {
namespace {

// Clang and LLVM recurse once for each operator of a long sum, and for each `else if` of a chain.
constexpr rlim_t kMostStackBytes = 512U << 20;
constexpr rlim_t kMostBytes = rlim_t{8} << 30;
constexpr rlim_t kMostSeconds = 1200;

std::uintptr_t stack_top = 0;
unsigned stack_bytes = 0;

// Safe in a signal handler.
[[noreturn]] void give_up(std::string_view why) {
  for (const std::string_view part : {std::string_view("gpushim-hostc: "), why, std::string_view("\n")}) {
    if (write(STDERR_FILENO, part.data(), part.size()) < 0) break;
  }
  std::_Exit(1);
}

void on_signal(int signal, siginfo_t* details, void* /*context*/) {
  if (signal == SIGXCPU)
    give_up("the source takes too long to compile; the limit is 20 minutes of CPU time, or ulimit's");
  constexpr std::uintptr_t kMargin = 1 << 20;
  const std::uintptr_t depth = stack_top - reinterpret_cast<std::uintptr_t>(details->si_addr);
  if (signal == SIGSEGV && depth > stack_bytes - kMargin && depth < stack_bytes + kMargin)
    give_up("the source has an expression or statement that is too long or too deeply nested");
  give_up("the host compiler crashed; please report this kernel");
}

// Returns the limit that then holds.
rlim_t lower_limit(int resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, most);
  setrlimit(resource, &limit);
  return limit.rlim_cur;
}

void catch_signals() {
  static std::array<char, 1 << 16> spare_stack;
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGXCPU})
    sigaction(signal, &action, nullptr);
}

}  // namespace

int run_within_limits(const std::function<int()>& work) {
  const rlim_t room = std::min(lower_limit(RLIMIT_DATA, kMostBytes), lower_limit(RLIMIT_AS, RLIM_INFINITY));
  stack_bytes = std::min(kMostStackBytes, room / 16);
  lower_limit(RLIMIT_CPU, kMostSeconds);
  llvm::install_fatal_error_handler([](void*, const char* why, bool) { give_up(why); });
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) {
    give_up("the source takes too much memory to compile; the limit is 8 GiB, or ulimit's");
  });
  llvm::install_out_of_memory_new_handler();
  int result = 0;
  llvm::thread(std::optional(stack_bytes), [&] {
    stack_top = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    catch_signals();
    result = work();
  }).join();
  return result;
}

}  // namespace gpushim::hostc
