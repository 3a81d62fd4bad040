// How launches on the host scale with the number of threads.
//
//   threads-bench FILE COUNT...    FILE is kernels.cu, or a bundle packed from it with --block=256
#include <gpushim/gpushim.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string_view>
#include <vector>

namespace {

constexpr unsigned kBlock = 256;

struct Case {
  const char* kernel;
  unsigned blocks;
};
constexpr std::array<Case, 11> kCases{{{"empty", 1},
                                       {"empty", 1024},
                                       {"stream", 4},
                                       {"stream", 32},
                                       {"stream", 128},
                                       {"stream", 512},
                                       {"stream", 4096},
                                       {"iterate", 16},
                                       {"iterate", 256},
                                       {"iterate", 8192},
                                       {"uneven", 4096}}};
using Times = std::array<double, kCases.size()>;

// The median of nine rounds, each of at least 10 ms, in microseconds.
double time_case(gpushim_module module, const Case& each) {
  const int n = static_cast<int>(each.blocks * kBlock);
  const std::vector<float> x(n, 1);
  std::vector<float> y(n, 0);
  gpushim_kernel kernel = nullptr;
  gpushim_check(gpushim_module_get_kernel(module, each.kernel, &kernel));
  gpushim_kernel_args args;
  gpushim_args_init(&args);
  gpushim_args_i32(&args, n);
  gpushim_args_ptr(&args, x.data());
  gpushim_args_ptr(&args, y.data());

  std::vector<double> rounds;
  for (int launches = 1; rounds.size() < 9;) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < launches; ++i) {
      gpushim_check(gpushim_launch(kernel, GPUSHIM_DIM3(each.blocks), GPUSHIM_DIM3(kBlock), 0, nullptr, &args));
    }
    const double time = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    if (time < 1e4) {
      launches *= 2;
    } else {
      rounds.push_back(time / launches);
    }
  }
  if (each.kernel != std::string_view("empty") && std::ranges::any_of(y, [](float v) { return v < 0.99F || v > 1; })) {
    std::fprintf(stderr, "%s gave a wrong result\n", each.kernel);
    std::exit(1);
  }
  std::ranges::sort(rounds);
  return rounds[rounds.size() / 2];
}

// The thread count is read once, so each gets a process.
bool time_in_child(const char* file, const char* threads, Times& times) {
  if (fork() == 0) {
    setenv("GPUSHIM_THREADS", threads, 1);
    gpushim_check(gpushim_backend_select(GPUSHIM_BACKEND_HOST));
    const char* option = "--hostc=--block=256";
    gpushim_module module = nullptr;
    gpushim_check(std::string_view(file).ends_with(".cu") ? gpushim_module_compile_file(file, &option, 1, &module)
                                                          : gpushim_module_load_file(file, &module));
    std::ranges::transform(kCases, times.begin(), [&](const Case& each) { return time_case(module, each); });
    std::exit(0);
  }
  int status = 0;
  return wait(&status) > 0 && status == 0;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) {
    std::fputs("usage: threads-bench FILE COUNT...\n", stderr);
    return 2;
  }
  const std::span counts(argv + 2, argv + argc);
  void* shared =
      mmap(nullptr, counts.size() * sizeof(Times), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return 1;
  const std::span table(static_cast<Times*>(shared), counts.size());
  for (std::size_t column = 0; column < counts.size(); ++column) {
    if (!time_in_child(argv[1], counts[column], table[column])) return 1;
  }

  std::printf("microseconds a launch (speed against the first column), by threads\nkernel   blocks");
  for (const char* count : counts) std::printf("%18s", count);
  for (std::size_t row = 0; row < kCases.size(); ++row) {
    std::printf("\n%-8s %6u", kCases[row].kernel, kCases[row].blocks);
    for (const Times& times : table) std::printf("%11.2f (%4.1f)", times[row], table[0][row] / times[row]);
  }
  std::puts("");
}
