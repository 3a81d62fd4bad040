// The CPU as a device. All work is done when its call returns, so streams are nothing and events are times.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <limits>

#include "backends/host/host.hpp"
#include "backends/host/kernel_abi.h"
#include "backends/host/module.hpp"
#include "support/bytes.hpp"
#include "support/cgroup.hpp"
#include "support/cores.hpp"
#include "support/once.hpp"

namespace gpushim::host {
namespace {

using backend::NativeEvent;
using backend::NativeStream;

constexpr std::size_t kBlockAlignment = 256;
constexpr std::size_t kHugePage = 2 * kMiB;
constexpr std::int64_t kMaxSharedBytes = 256 * kKiB;

using Event = std::atomic<std::chrono::steady_clock::time_point>;

std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

std::size_t read_total_memory() {
  const std::size_t installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * page_bytes();
  return std::min(installed, read_cgroup_limits().memory_bytes.value_or(installed));
}

std::size_t total_memory() { return once<read_total_memory>(); }

// Huge pages save most page faults and TLB misses, and need an aligned range. Null if there is no memory.
void* map_huge_pages(std::size_t bytes) {
  const std::size_t size = align_up(bytes, page_bytes());
  void* mapped = mmap(nullptr, size + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(mapped) % kHugePage;
  std::byte* block = static_cast<std::byte*>(mapped) + lead;
  if (lead != 0) munmap(mapped, lead);
  munmap(block + size, kHugePage - lead);
  madvise(block, size, MADV_HUGEPAGE);
  return block;
}

class Device final : public backend::Device {
 public:
  explicit Device(Specializer specializer) : specializer_(specializer) {}

  std::string name() override {
    std::ifstream cpus("/proc/cpuinfo");
    for (std::string line; std::getline(cpus, line);) {
      const std::size_t colon = line.find(": ");
      if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
    }
    return text(runnable_targets().front(), " CPU");
  }

  Target target() override { return {GPUSHIM_BACKEND_HOST, std::string(runnable_targets().front())}; }

  // The limits of a launch are a GPU's, so that what runs here also runs there.
  std::int64_t attribute(gpushim_device_attribute attribute) override {
    switch (attribute) {
      case GPUSHIM_DEVICE_COMPUTE_MAJOR: return 7;  // as __CUDA_ARCH__ says
      case GPUSHIM_DEVICE_PROCESSORS: return thread_count();
      case GPUSHIM_DEVICE_WARP_SIZE:
      case GPUSHIM_DEVICE_WAVEFRONT_SIZE: return 32;
      case GPUSHIM_DEVICE_MAX_THREADS_PER_BLOCK:
      case GPUSHIM_DEVICE_MAX_THREADS_PER_PROCESSOR:
      case GPUSHIM_DEVICE_MAX_BLOCK_X:
      case GPUSHIM_DEVICE_MAX_BLOCK_Y: return GPUSHIM_HOST_MAX_THREADS;
      case GPUSHIM_DEVICE_MAX_BLOCK_Z: return 64;
      case GPUSHIM_DEVICE_MAX_GRID_X: return std::numeric_limits<std::int32_t>::max();
      case GPUSHIM_DEVICE_MAX_GRID_Y:
      case GPUSHIM_DEVICE_MAX_GRID_Z: return std::numeric_limits<std::uint16_t>::max();
      case GPUSHIM_DEVICE_MAX_SHARED_BYTES:
      case GPUSHIM_DEVICE_SHARED_BYTES_PER_PROCESSOR: return kMaxSharedBytes;
      case GPUSHIM_DEVICE_CONSTANT_BYTES: return 64 * kKiB;
      case GPUSHIM_DEVICE_L2_BYTES: return std::max(0L, sysconf(_SC_LEVEL2_CACHE_SIZE));
      case GPUSHIM_DEVICE_MEMORY_BYTES: return static_cast<std::int64_t>(total_memory());
      case GPUSHIM_DEVICE_CLOCK_KHZ:
        return static_cast<std::int64_t>(1000 * read_number("/proc/cpuinfo", "cpu MHz").value_or(0));
      case GPUSHIM_DEVICE_MANAGED_MEMORY:
      case GPUSHIM_DEVICE_CONCURRENT_MANAGED: return 1;
      default: return 0;
    }
  }

  void make_current() override {}
  void* native_context() override { return nullptr; }
  void sync() override {}

  std::size_t free_memory() override {
    const std::size_t available = kKiB * read_number("/proc/meminfo", "MemAvailable").value_or(0);
    return std::min({available, total_memory(), read_cgroup_limits().free_memory_bytes.value_or(available)});
  }

  void* allocate(gpushim_memory_kind /*kind*/, std::size_t bytes, gpushim_attach /*attach*/) override {
    void* block = nullptr;
    if (bytes < kHugePage) {
      block = std::aligned_alloc(kBlockAlignment, align_up(bytes, kBlockAlignment));
    } else if (bytes <= total_memory()) {  // Linux may promise more, and kill the process that uses it
      block = map_huge_pages(bytes);
    }
    if (block == nullptr) {
      fail(GPUSHIM_ERROR_OUT_OF_MEMORY, "cannot allocate ", readable_bytes(bytes), " on the host, which has ",
           readable_bytes(free_memory()), " free of ", readable_bytes(total_memory()));
    }
    return block;
  }

  void release(gpushim_memory_kind /*kind*/, std::span<std::byte> block) noexcept override {
    if (block.size() < kHugePage) {
      std::free(block.data());
    } else {
      munmap(block.data(), block.size());
    }
  }

  void pin(std::span<std::byte> /*block*/) override {}
  void unpin(void* /*address*/) override {}
  void attach(void* /*address*/, gpushim_attach /*attach*/, NativeStream /*stream*/) override {}
  void prefetch(std::span<const std::byte> /*range*/, int /*device*/, NativeStream /*stream*/) override {}

  NativeStream create_stream(bool /*blocking*/, int /*priority*/) override { return nullptr; }
  void check_foreign_stream(NativeStream stream) override {
    if (stream != nullptr)
      fail(GPUSHIM_ERROR_UNSUPPORTED, "the host has no native streams, so only NULL can be wrapped");
  }
  void destroy_stream(NativeStream /*stream*/) noexcept override {}
  int priority(NativeStream /*stream*/) override { return 0; }
  void sync_stream(NativeStream /*stream*/) override {}
  bool stream_done(NativeStream /*stream*/) override { return true; }
  void wait(NativeStream /*stream*/, NativeEvent /*event*/) override {}

  NativeEvent create_event(bool timed) override { return timed ? new Event : nullptr; }
  void destroy_event(NativeEvent event) noexcept override { delete static_cast<Event*>(event); }
  void record(NativeEvent event, NativeStream /*stream*/) override {
    if (event != nullptr) static_cast<Event*>(event)->store(std::chrono::steady_clock::now());
  }
  void sync_event(NativeEvent /*event*/) override {}
  bool event_done(NativeEvent /*event*/) override { return true; }
  double elapsed_milliseconds(NativeEvent start, NativeEvent end) override {
    const auto elapsed = static_cast<Event*>(end)->load() - static_cast<Event*>(start)->load();
    return std::chrono::duration<double, std::milli>(elapsed).count();
  }

  std::unique_ptr<backend::Module> load(Program program) override {
    return load_module(std::move(program), specializer_);
  }

 private:
  Specializer specializer_;
};

}  // namespace

std::unique_ptr<backend::Device> open_device(Specializer specializer) { return std::make_unique<Device>(specializer); }

std::span<const std::string_view> runnable_targets() {
#ifdef __x86_64__
  static constexpr std::array<std::string_view, 4> kLevels{"x86-64-v4", "x86-64-v3", "x86-64-v2", "x86-64"};
  if (__builtin_cpu_supports("x86-64-v4")) return kLevels;
  if (__builtin_cpu_supports("x86-64-v3")) return std::span(kLevels).subspan(1);
  return std::span(kLevels).subspan(__builtin_cpu_supports("x86-64-v2") ? 2 : 3);
#else
  static constexpr std::array<std::string_view, 1> kLevels{"aarch64"};
  return kLevels;
#endif
}

}  // namespace gpushim::host
