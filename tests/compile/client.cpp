// A program for the tests of bundles and the cache: client BUNDLE, or client FILE.cu [OPTION...]. On the host it prints
// what the kernel `answer` writes. With CLIENT_UNTIL set, it launches until the library has logged that text.
#include <gpushim/gpushim.h>

#include <atomic>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

namespace {

std::atomic<bool> logged_it = false;

void print_log(gpushim_log_level /*level*/, const char* message, void* until) {
  std::cerr << std::string(message) + '\n';
  if (until != nullptr && std::string(message).starts_with(static_cast<const char*>(until))) logged_it = true;
}

int run_answer(gpushim_module module, bool repeat) {
  gpushim_kernel kernel = nullptr;
  gpushim_kernel_args args;
  void* address = nullptr;
  int value = 0;
  gpushim_check(gpushim_module_get_kernel(module, "answer", &kernel));
  gpushim_check(gpushim_malloc(sizeof value, nullptr, &address));
  gpushim_args_init(&args);
  gpushim_args_ptr(&args, address);
  do {
    gpushim_check(gpushim_launch(kernel, {repeat ? 4096U : 1U, 1, 1}, {48, 1, 1}, 0, nullptr, &args));
  } while (repeat && !logged_it);
  gpushim_check(gpushim_copy(&value, address, sizeof value, nullptr));
  return value;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  char* until = std::getenv("CLIENT_UNTIL");
  gpushim_check(gpushim_log_set(GPUSHIM_LOG_INFO, print_log, until));
  gpushim_module module = nullptr;
  gpushim_check(std::string(argv[1]).ends_with(".cu")
                    ? gpushim_module_compile_file(argv[1], argv + 2, static_cast<std::size_t>(argc - 2), &module)
                    : gpushim_module_load_file(argv[1], &module));
  if (gpushim_gpu_available() == 0) std::cout << run_answer(module, until != nullptr);
  const char* warnings = nullptr;
  gpushim_check(gpushim_module_log(module, &warnings));
  std::cerr << "warnings: " << warnings << '\n';
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    if (line.contains("libnvrtc.so")) std::cerr << "NVRTC is in memory\n";
  }
}
