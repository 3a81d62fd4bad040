#include "compile/targets.hpp"

#include <algorithm>
#include <charconv>
#include <string>

namespace gpushim {
namespace {

#if defined(__aarch64__)
constexpr std::string_view kHostLevels[] = {"aarch64"};
#else
constexpr std::string_view kHostLevels[] = {"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"};
#endif

// A cubin runs on later GPUs of its major version, and PTX on every later GPU once the driver has compiled it. The
// suffix 'f' keeps both to the major version, and 'a' to the one GPU.
std::optional<int> cuda_fitness(const CudaArchitecture& code, int device) {
  constexpr int kAnyCubin = 1 << 20;
  if (code.number > device || (code.suffix == 'a' && code.number != device)) return std::nullopt;
  if ((code.cubin || code.suffix == 'f') && code.number / 10 != device / 10) return std::nullopt;
  const int special = code.suffix == 'a' ? 2 : code.suffix == 'f' ? 1 : 0;
  return (code.cubin ? kAnyCubin : 0) + 4 * code.number + special;
}

// In "gfx90a:sramecc+:xnack-", each feature that the code names must be as the device has it.
std::optional<int> hip_fitness(std::string_view code, std::string_view device) {
  if (code.substr(0, code.find(':')) != device.substr(0, device.find(':'))) return std::nullopt;
  int features = 0;
  for (std::size_t at = code.find(':'); at != std::string_view::npos; ++features) {
    const std::size_t next = code.find(':', at + 1);
    if (!device.contains(code.substr(at, next - at))) return std::nullopt;
    at = next;
  }
  return features;
}

std::optional<int> host_level(std::string_view name) {
  const auto* found = std::ranges::find(kHostLevels, name);
  if (found == std::end(kHostLevels)) return std::nullopt;
  return static_cast<int>(found - std::begin(kHostLevels));
}

}  // namespace

std::optional<CudaArchitecture> cuda_architecture(std::string_view name) {
  constexpr int kLargest = 9999;
  CudaArchitecture parsed{.cubin = name.starts_with("sm_")};
  if (!parsed.cubin && !name.starts_with("compute_")) return std::nullopt;
  if (name.ends_with('a') || name.ends_with('f')) parsed.suffix = name.back();
  const char* end = name.end() - (parsed.suffix != 0 ? 1 : 0);
  const auto [stop, error] = std::from_chars(name.begin() + name.find('_') + 1, end, parsed.number);
  if (error != std::errc() || stop != end || parsed.number <= 0 || parsed.number > kLargest) return std::nullopt;
  return parsed;
}

std::span<const std::string_view> host_levels() { return kHostLevels; }

std::optional<gpushim_backend> backend_of(std::string_view name) {
  if (cuda_architecture(name)) return GPUSHIM_BACKEND_CUDA;
  if (name.starts_with("gfx")) return GPUSHIM_BACKEND_HIP;
  if (host_level(name)) return GPUSHIM_BACKEND_HOST;
  return std::nullopt;
}

std::optional<int> fitness(std::string_view name, const Target& device) {
  if (backend_of(name) != device.backend) return std::nullopt;
  if (device.backend == GPUSHIM_BACKEND_HIP) return hip_fitness(name, device.architecture);
  if (device.backend == GPUSHIM_BACKEND_CUDA) {
    return cuda_fitness(*cuda_architecture(name),
                        cuda_architecture(device.architecture).value_or(CudaArchitecture()).number);
  }
  const auto level = host_level(name);
  return level <= host_level(device.architecture) ? level : std::nullopt;
}

}  // namespace gpushim
