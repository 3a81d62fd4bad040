// Times the host back end beside PoCL and plain OpenMP loops, and checks that all get the same results.
//
//   host-bench [--pocl=FOLDER] [--bundle=FILE] [KERNEL...]
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <span>
#include <stdexcept>
#include <thread>

#include "problems.hpp"
#include "support/embedded.hpp"

namespace gpushim {
std::span<const EmbeddedFile> bench_sources();
}

namespace bench {
namespace {

struct Settings {
  std::string pocl;
  std::string bundle;
  std::vector<std::string> kernels;
};

void check(gpushim_status status) {
  if (status != GPUSHIM_OK) throw std::runtime_error(gpushim_last_error());
}

double seconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// The file's first paragraph and the kernel's own.
std::string source_of(const std::string& kernel) {
  const std::string all(gpushim::bench_sources()[0].contents);
  const size_t name = all.find("void " + kernel + "(");
  const size_t start = all.rfind("\n\n", name);
  return all.substr(0, all.find("\n\n")) + all.substr(start, all.find("\n\n", name) - start) + "\n";
}

class Arrays : public Contender {
 public:
  explicit Arrays(const Problem& problem) {
    gpushim_args_init(&args_);
    const auto scalar = [&]<class T>(T value) {
      if constexpr (std::is_same_v<T, int>) gpushim_args_i32(&args_, value);
      if constexpr (std::is_same_v<T, float>) gpushim_args_f32(&args_, value);
      if constexpr (std::is_same_v<T, double>) gpushim_args_f64(&args_, value);
    };
    for_each_argument(problem, scalar, [&](const void* data, size_t bytes) {
      check(gpushim_malloc(bytes, nullptr, &arrays_.emplace_back()));
      check(gpushim_copy(arrays_.back(), data, bytes, nullptr));
      gpushim_args_ptr(&args_, arrays_.back());
    });
  }
  ~Arrays() override {
    for (void* array : arrays_) gpushim_free(array, nullptr);
  }
  void read_result(void* to, size_t bytes) override { std::memcpy(to, arrays_.back(), bytes); }

 protected:
  gpushim_kernel_args args_;
  std::vector<void*> arrays_;
};

class OpenMp : public Arrays {
 public:
  explicit OpenMp(const Problem& problem) : Arrays(problem), problem_(problem) {}
  void run() override { problem_.loop(arrays_.data()); }

 private:
  const Problem& problem_;
};

// The library would start with the general form and change over by itself. Here each form is timed alone.
class Gpushim : public Arrays {
 public:
  Gpushim(const Problem& problem, const Settings& settings, bool specialised) : Arrays(problem), problem_(problem) {
    const auto [x, y, z] = problem.block;
    const std::string block =
        "--hostc=--block=" + std::to_string(x) + "," + std::to_string(y) + "," + std::to_string(z);
    const char* const options[] = {"--hostc=--no-recipe", block.c_str()};
    const std::string source = source_of(problem.kernel);
    compile_seconds = seconds([&] {
      check(settings.bundle.empty() ? gpushim_module_compile(source.c_str(), options, specialised ? 2 : 1, &module_)
                                    : gpushim_module_load_file(settings.bundle.c_str(), &module_));
    });
    check(gpushim_module_get_kernel(module_, problem.kernel.c_str(), &kernel_));
  }
  ~Gpushim() override { gpushim_module_unload(module_); }

  void run() override {
    check(gpushim_launch(kernel_, problem_.grid, problem_.block, 0, nullptr, &args_));
    check(gpushim_stream_sync(nullptr));
  }

  double compile_seconds = 0;

 private:
  const Problem& problem_;
  gpushim_module module_ = nullptr;
  gpushim_kernel kernel_ = nullptr;
};

std::vector<double> first_result(Contender& contender, const Problem& problem) {
  contender.run();
  return std::visit(
      [&]<class T>(T result) {
        if constexpr (std::is_arithmetic_v<T>) {
          return std::vector<double>();
        } else {
          contender.read_result(result.data(), result.size() * sizeof result[0]);
          return std::vector<double>(result.begin(), result.end());
        }
      },
      problem.arguments.back());
}

void check_results(const std::vector<Contender*>& contenders, const Problem& problem) {
  const double tolerance = std::holds_alternative<std::vector<float>>(problem.arguments.back()) ? 1e-5 : 1e-12;
  const std::vector<double> expected = first_result(*contenders[0], problem);
  for (size_t i = 1; i < contenders.size(); ++i) {
    const auto close = [&](double a, double b) { return std::abs(a - b) <= tolerance * (1 + std::abs(a)); };
    if (!std::ranges::equal(expected, first_result(*contenders[i], problem), close)) {
      throw std::runtime_error(problem.kernel + ": column " + std::to_string(i + 1) +
                               " has another result than the loop");
    }
  }
}

// Microseconds for each contender's best run, which other work on the machine disturbs least. They take turns.
std::vector<double> race(const std::vector<Contender*>& contenders) {
  constexpr int kRounds = 5;
  constexpr double kRoundSeconds = 0.02;
  std::vector<double> best(contenders.size(), INFINITY);
  for (int round = 0; round < kRounds; ++round) {
    for (size_t i = 0; i < contenders.size(); ++i) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));  // the last one's threads stop spinning
      for (double total = 0; total < kRoundSeconds;) {
        const double time = seconds([&] { contenders[i]->run(); });
        best[i] = std::min(best[i], time * 1e6);
        total += time;
      }
    }
  }
  return best;
}

void summarise(const char* what, const std::vector<double>& ratios) {
  if (ratios.empty()) return;
  double logarithms = 0;
  for (const double ratio : ratios) logarithms += std::log(ratio);
  std::printf("%s: geometric mean %.2f, from %.2f to %.2f\n", what,
              std::exp(logarithms / static_cast<double>(ratios.size())), std::ranges::min(ratios),
              std::ranges::max(ratios));
}

void time_empty_launch(const Settings& settings) {
  constexpr int kLaunches = 100000;
  const Problem empty = {"empty", "", {1, 1, 1}, {256, 1, 1}, {0}, {}};
  Gpushim contender(empty, settings, false);
  const double total = seconds([&] {
    for (int i = 0; i < kLaunches; ++i) contender.run();
  });
  std::printf("empty launch and sync: %.3f us\n", total / kLaunches * 1e6);
}

void run(const Settings& settings) {
  std::vector<double> over_pocl;
  std::vector<double> general_over_pocl;
  std::vector<double> of_openmp;
  std::vector<double> compiles;
  std::printf("%-18s %10s %10s %10s %10s %10s %8s %8s %8s\n", "microseconds", "size", "OpenMP", "general", "gpushim",
              "PoCL", "PoCL/us", "us/OMP", "compile");
  for (const auto& [name, make] : problems()) {
    if (!settings.kernels.empty() && !std::ranges::contains(settings.kernels, name)) continue;
    const Problem problem = make();
    OpenMp loop(problem);
    Gpushim general(problem, settings, false);
    Gpushim specialised(problem, settings, true);
    std::vector<Contender*> contenders = {&loop, &general, &specialised};
    const auto pocl =
        make_pocl(settings.pocl, std::string(gpushim::bench_sources()[1].contents) + source_of(name), problem);
    if (pocl) contenders.push_back(pocl.get());
    check_results(contenders, problem);
    std::vector<double> times = race(contenders);
    times.resize(4, NAN);
    std::printf("%-18s %10s %10.1f %10.1f %10.1f %10.1f %8.2f %8.2f %7.2fs\n", name.c_str(), problem.size.c_str(),
                times[0], times[1], times[2], times[3], times[3] / times[2], times[2] / times[0],
                general.compile_seconds);
    std::fflush(stdout);
    if (pocl) over_pocl.push_back(times[3] / times[2]);
    if (pocl) general_over_pocl.push_back(times[3] / times[1]);
    if (problem.streams) of_openmp.push_back(times[2] / times[0]);
    compiles.push_back(general.compile_seconds);
  }
  if (over_pocl.empty()) std::printf("PoCL was skipped: --pocl= names no folder that has it\n");
  summarise("speed over PoCL", over_pocl);
  summarise("the same for the general form", general_over_pocl);
  summarise("time over OpenMP's, streaming and stencil kernels", of_openmp);
  summarise("seconds to compile", compiles);
  time_empty_launch(settings);
}

}  // namespace
}  // namespace bench

int main(int count, char** arguments) try {
  bench::Settings settings;
  for (const std::string argument : std::span(arguments, count).subspan(1)) {
    if (argument.starts_with("--pocl=")) {
      settings.pocl = argument.substr(argument.find('=') + 1);
    } else if (argument.starts_with("--bundle=")) {
      settings.bundle = argument.substr(argument.find('=') + 1);
    } else {
      settings.kernels.push_back(argument);
    }
  }
  setenv("GPUSHIM_BACKEND", "host", 1);
  setenv("GPUSHIM_CACHE_SIZE", "0", 1);
  bench::run(settings);
} catch (const std::exception& error) {
  std::fprintf(stderr, "host-bench: %s\n", error.what());
  return 1;
}
