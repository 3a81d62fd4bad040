// The most that the pool holds, over the most that is asked of it at once, on random traces.
#include <gpushim/gpushim.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <span>
#include <vector>

namespace {

constexpr double kMiB = 1 << 20;
constexpr double kTarget = 1.25;
constexpr unsigned kSeeds = 25;
constexpr int kSteps = 100'000;

// About `live` blocks at a time, their sizes spread evenly over the powers of two.
struct Load {
  std::size_t live;
  double least;
  double most;
};
constexpr auto kLoads = std::to_array<Load>({{10, kMiB, 256 * kMiB},
                                             {20, 256, 64 * kMiB},
                                             {100, 256, 16 * kMiB},
                                             {200, 256, 64 * kMiB},
                                             {300, kMiB, 16 * kMiB},
                                             {1000, 256, kMiB},
                                             {2000, 256, 32 * kMiB}});

double held_over_peak(const Load& load, unsigned seed) {
  std::mt19937 random(seed);
  gpushim_stream stream = nullptr;
  gpushim_check(gpushim_stream_create(0, 0, &stream));
  std::vector<std::pair<void*, std::size_t>> live;
  std::size_t asked = 0;
  std::size_t most_asked = 0;
  std::size_t most_held = 0;
  for (int step = 0; step < kSteps; ++step) {
    if (random() % (2 * load.live) >= live.size()) {
      const double size = load.least * std::pow(load.most / load.least, std::uniform_real_distribution<>()(random));
      auto& [block, bytes] = live.emplace_back(nullptr, static_cast<std::size_t>(size));
      gpushim_check(gpushim_malloc(bytes, stream, &block));
      gpushim_pool_info info{.size = sizeof info};
      gpushim_check(gpushim_pool_query(GPUSHIM_DEVICE_CURRENT, &info));
      most_asked = std::max(most_asked, asked += bytes);
      most_held = std::max(most_held, info.in_use + info.idle);
    } else {
      std::swap(live[random() % live.size()], live.back());
      gpushim_check(gpushim_free(live.back().first, stream));
      asked -= live.back().second;
      live.pop_back();
    }
  }
  return static_cast<double>(most_held) / static_cast<double>(most_asked);
}

// The pool aims at the peak of its whole life, so each trace gets a process.
bool measure_in_child(const Load& load, unsigned seed, double& ratio) {
  if (fork() == 0) {
    ratio = held_over_peak(load, seed);
    std::_Exit(0);
  }
  int status = 0;
  return wait(&status) > 0 && status == 0;
}

}  // namespace

int main() {
  void* shared = mmap(nullptr, kSeeds * sizeof(double), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return 1;
  const std::span ratios(static_cast<double*>(shared), kSeeds);
  std::printf("live blocks  up to MiB  median   worst  of %u traces, above %g\n", kSeeds, kTarget);
  for (const Load& load : kLoads) {
    for (unsigned seed = 0; seed < kSeeds; ++seed) {
      if (!measure_in_child(load, seed, ratios[seed])) return 1;
    }
    std::ranges::sort(ratios);
    std::printf("%11zu %10g %7.2f %7.2f %25td\n", load.live, load.most / kMiB, ratios[kSeeds / 2], ratios.back(),
                ratios.end() - std::ranges::upper_bound(ratios, kTarget));
  }
}
