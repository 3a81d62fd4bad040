// Compiled code with a description of its kernels: what every compiler makes and every back end loads.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gpushim {

// What an argument is. A parameter accepts a set of these, since an image may not tell them apart.
// The numbers are stored in bundles.
enum Kind : std::uint8_t {
  kInteger = 1,
  kFloat = 2,
  kPointer = 4,
  kStruct = 8,
  kAnyKind = kInteger | kFloat | kPointer | kStruct,
};

struct Parameter {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  std::uint8_t kinds = kAnyKind;

  bool operator==(const Parameter&) const = default;
};

struct KernelInfo {
  std::string symbol;                    // as the image spells it, so mangled unless extern "C"
  std::vector<std::string> expressions;  // the --kernel= texts that name it
  std::vector<Parameter> parameters;

  bool operator==(const KernelInfo&) const = default;
};

struct Program {
  std::string target;  // "sm_90", "compute_80", "gfx90a", "x86-64-v3"; empty for a user's own image
  std::string image;   // PTX, a cubin, a fatbin, an AMD code object or a host shared object
  std::vector<KernelInfo> kernels;
  std::vector<std::string> globals;  // symbols of the __device__ and __constant__ variables

  bool operator==(const Program&) const = default;
};

// What hipcc --genco puts before its code objects.
inline constexpr std::string_view kOffloadBundleMagic = "__CLANG_OFFLOAD_BUNDLE__";

// The one stored form of a program, shared by the host compiler's answer, the cache and bundles.
std::string encode(const Program& program);
Program decode_program(std::string_view bytes);

}  // namespace gpushim
