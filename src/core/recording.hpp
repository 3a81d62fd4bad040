// Launches with copies of their arguments.
#pragma once

#include <vector>

#include "backends/backend.hpp"
#include "support/error.hpp"

namespace gpushim {

// A kernel of the program's or of the library's own.
struct Launchable {
  backend::Kernel* code;
  std::span<const Parameter> parameters;
  const char* name;

  void launch(const backend::Launch& launch, backend::NativeStream stream) const {
    try {
      code->launch(launch, stream);
    } catch (const Error& error) {
      fail(error.status(), "kernel ", name, ": ", error.what());
    }
  }
};

class Recording {
 public:
  using Values = std::array<const void*, GPUSHIM_MAX_ARGS>;

  void add(const Launchable& kernel, const backend::Launch& launch);
  void clear();

  std::size_t size() const { return items_.size(); }
  const Launchable& kernel(std::size_t index) const { return items_[index].kernel; }

  // It points into `values`, and they into the recording.
  backend::Launch launch(std::size_t index, Values& values) const;

  // Of the kernels and their order.
  std::uint64_t hash() const { return hash_; }
  bool has_kernels_of(const Recording& other) const;

  // For recordings of the same kernels: whether a launch has the same shape and arguments in both.
  bool agrees(const Recording& other, std::size_t index) const;

 private:
  struct Item {
    Launchable kernel;
    std::size_t begin;  // in words_
    std::size_t end;
  };

  std::vector<Item> items_;
  std::vector<std::uint64_t> words_;  // for each launch its shape, then each value in whole words; only grows
  std::uint64_t hash_ = 0;
};

}  // namespace gpushim
