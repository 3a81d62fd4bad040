// The names of targets, and which code runs on which device.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "support/target.hpp"

namespace gpushim {

// "sm_90a" is {true, 90, 'a'}, and "compute_80" is {false, 80, 0}.
struct CudaArchitecture {
  bool cubin = false;
  int number = 0;
  char suffix = 0;
};
std::optional<CudaArchitecture> cuda_architecture(std::string_view name);

// The instruction-set levels of this kind of CPU. Each includes those before it.
std::span<const std::string_view> host_levels();

// The back end that runs code of this name; nothing if it names no target.
std::optional<gpushim_backend> backend_of(std::string_view name);

// How well code of this name suits the device: higher is better, and nothing if it does not run there.
std::optional<int> fitness(std::string_view name, const Target& device);

}  // namespace gpushim
