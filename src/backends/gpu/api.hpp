// A GPU driver's entry points and constants, declared here so that the build needs no vendor header.
#pragma once

#include <cstddef>

#include "support/library.hpp"

namespace gpushim::gpu {

#define GPUSHIM_CONSTANT(name, value, ...) inline constexpr int name = value;
#include "backends/gpu/constants.def"
#undef GPUSHIM_CONSTANT

template <class Signature>
struct Function {
  Signature* pointer = nullptr;
  const char* name = nullptr;

  explicit operator bool() const { return pointer != nullptr; }

  template <class... Args>
  int operator()(Args... args) const {
    return pointer(args...);
  }
};

struct Api {
  // NOLINTNEXTLINE(bugprone-macro-parentheses)
#define GPUSHIM_FUNCTION(member, required, cuda, hip, parameters) Function<int parameters> member;
#include "backends/gpu/functions.def"
#undef GPUSHIM_FUNCTION
};

}  // namespace gpushim::gpu
