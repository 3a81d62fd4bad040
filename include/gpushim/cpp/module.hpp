// Modules.
#pragma once

#include "launch.hpp"

namespace gpushim {
inline namespace v1 {

class Module {
 public:
  using Options = std::vector<std::string>;  // as gpushim/module.h lists them

  Module() = default;

  static Module compile(const std::string& source, const Options& options = {}) {
    return compile_with(gpushim_module_compile, source, options);
  }
  static Module compile_file(const std::string& path, const Options& options = {}) {
    return compile_with(gpushim_module_compile_file, path, options);
  }
  static Module load(const void* image, std::size_t bytes) {
    return Module(detail::get<gpushim_module>(gpushim_module_load, image, bytes));
  }
  static Module load_file(const std::string& path) {
    return Module(detail::get<gpushim_module>(gpushim_module_load_file, path.c_str()));
  }

  gpushim_module handle() const noexcept { return module_.get(); }
  std::string log() const { return detail::get<const char*>(gpushim_module_log, handle()); }

  // Not from a temporary, which would be unloaded before the kernel is used.
  Kernel operator[](const std::string& name) const&& = delete;
  Kernel operator[](const std::string& name) const& {
    return Kernel(detail::get<gpushim_kernel>(gpushim_module_get_kernel, handle(), name.c_str()));
  }

  // A __device__ or __constant__ variable.
  template <class T>
  Span<T> global(const std::string& name) const {
    void* address = nullptr;
    const auto bytes = detail::get<std::size_t>(gpushim_module_get_global, handle(), name.c_str(), &address);
    if (bytes % sizeof(T) != 0) {
      detail::fail(GPUSHIM_ERROR_INVALID_VALUE, "gpushim::Module: the variable " + name + " has " +
                                                    std::to_string(bytes) + " bytes, and an element " +
                                                    std::to_string(sizeof(T)));
    }
    return {static_cast<T*>(address), bytes / sizeof(T)};
  }

 private:
  explicit Module(gpushim_module module) noexcept : module_(module) {}

  static Module compile_with(decltype(gpushim_module_compile)& compiler, const std::string& input,
                             const Options& options) {
    std::vector<const char*> texts;
    texts.reserve(options.size());
    for (const std::string& option : options) texts.push_back(option.c_str());
    return Module(detail::get<gpushim_module>(compiler, input.c_str(), texts.data(), texts.size()));
  }

  detail::Owned<gpushim_module, gpushim_module_unload> module_;
};

}  // namespace v1
}  // namespace gpushim
