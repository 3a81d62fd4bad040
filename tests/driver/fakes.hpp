// Children that see a fake driver.
#pragma once

#include "fake/control.hpp"
#include "support/child.hpp"
#include "support/harness.hpp"

// One of the functions in fake/control.hpp.
#define FAKE(function) \
  reinterpret_cast<decltype(&function)>(::test::driver_symbol(#function))  // NOLINT(bugprone-macro-parentheses)

namespace test {

// `variant` is a name from tests/fake/meson.build.
inline std::string with_fake(const std::string& variant, Environment environment, const std::function<void()>& body) {
  environment.emplace("GPUSHIM_CUDA_DRIVER", FAKES_FOLDER "/libcuda_" + variant + ".so");
  return in_child(environment, body);
}

// Kernels for the fake, which needs only their declarations.
inline gpushim_status load_ptx(gpushim_module* module) {
  const std::string ptx =
      ".version 7.0\n.target sm_50\n.address_size 64\n.global .u64 variable;\n.entry nothing() { ret; }\n"
      ".entry mix(.param .u64 to, .param .u64 from, .param .u32 n, .param .u32 salt) { ret; }\n";
  return gpushim_module_load(ptx.data(), ptx.size(), module);
}

inline gpushim_module loaded_ptx() {
  gpushim_module module = nullptr;
  OK(load_ptx(&module));
  return module;
}

}  // namespace test
