// Loaded code, and finding its kernels and variables by name.
#pragma once

#include <map>
#include <unordered_map>

#include "compile/options.hpp"
#include "core/kernel.hpp"

namespace gpushim {

class Module {
 public:
  static constexpr HandleType kHandleType = HandleType::module;
  using Handle = gpushim_module;

  static std::unique_ptr<Module> compile(Context& context, std::string source, const Options& options);
  static std::unique_ptr<Module> load(Context& context, std::string_view image);

  Module(Context& context, Program program, std::string log);
  ~Module();
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  gpushim_kernel kernel(std::string_view name);
  std::span<std::byte> global(std::string_view name);
  const std::string& log() const { return log_; }

 private:
  struct Found {
    gpushim_kernel handle = nullptr;  // null until it is asked for
    std::unique_ptr<Kernel> kernel;   // taken back from the handle, so that unloading allocates nothing
  };

  std::size_t find_kernel(const std::string& name);
  std::span<std::byte> find_global(const std::string& name);

  Context& context_;
  std::unique_ptr<backend::Module> code_;
  std::string log_;

  LongMutex mutex_;
  std::vector<Found> kernels_;  // by their place in the program
  // Places in the program, each made at first need.
  using Index = std::unordered_map<std::string, std::vector<std::size_t>>;
  Index kernels_by_symbol_;
  Index kernels_by_name_;
  Index variables_by_name_;
  std::vector<void*> variables_;  // those in the registry

  // By the very text that was asked for, since programs ask again in their loops.
  std::map<std::string, gpushim_kernel, std::less<>> asked_kernels_;
  std::map<std::string, std::span<std::byte>, std::less<>> asked_globals_;
};

}  // namespace gpushim
