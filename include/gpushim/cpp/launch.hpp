// Kernels, their arguments and launches.
#pragma once

#include <limits>

#include "field.hpp"
#include "memory.hpp"

namespace gpushim {
inline namespace v1 {

// From integers of any type. One that does not fit becomes a size that the launch refuses.
struct Dim3 : gpushim_dim3 {
  template <class X, class Y = int, class Z = int,
            class = std::enable_if_t<std::is_integral_v<X> && std::is_integral_v<Y> && std::is_integral_v<Z>>>
  constexpr Dim3(X nx, Y ny = 1, Z nz = 1) noexcept : gpushim_dim3{narrow(nx), narrow(ny), narrow(nz)} {}
  constexpr Dim3(gpushim_dim3 size) noexcept : gpushim_dim3(size) {}

 private:
  template <class Integer>
  static constexpr std::uint32_t narrow(Integer count) noexcept {
    constexpr std::uint64_t kMost = std::numeric_limits<std::uint32_t>::max();
    const auto wide = static_cast<std::uint64_t>(count);
    return static_cast<std::uint32_t>(wide < kMost ? wide : kMost);
  }
};

struct Config {
  Dim3 grid;
  Dim3 block;
  std::size_t shared_bytes = 0;
  gpushim_stream stream = nullptr;
};

// The grid whose blocks cover so many threads in each dimension.
constexpr Dim3 grid_for(std::size_t nx, std::size_t ny, std::size_t nz, Dim3 block) noexcept {
  const auto blocks = [](std::size_t count, std::size_t each) { return each == 0 ? 1 : (count - 1) / each + 1; };
  if (nx == 0 || ny == 0 || nz == 0) return {0, 0, 0};
  return {blocks(nx, block.x), blocks(ny, block.y), blocks(nz, block.z)};
}
constexpr Dim3 grid_for(std::size_t nx, std::size_t ny, Dim3 block) noexcept { return grid_for(nx, ny, 1, block); }
constexpr Dim3 grid_for(std::size_t count, Dim3 block) noexcept { return grid_for(count, 1, block); }

namespace detail {

template <class T>
std::true_type is_span(const Span<T>*);
std::false_type is_span(const void*);

template <class T, auto kRelease>
std::true_type has_buffer(const OwnedSpan<T, gpushim_buffer, kRelease>*);
std::false_type has_buffer(const void*);

template <class T>
void pack_integer(gpushim_kernel_args* args, T value) noexcept {
  static_assert(sizeof(T) <= 8, "no kernel takes this number");
  if constexpr (sizeof(T) == 1) gpushim_args_i8(args, static_cast<std::int8_t>(value));
  if constexpr (sizeof(T) == 2) gpushim_args_i16(args, static_cast<std::int16_t>(value));
  if constexpr (sizeof(T) == 4) gpushim_args_i32(args, static_cast<std::int32_t>(value));
  if constexpr (sizeof(T) == 8) gpushim_args_i64(args, static_cast<std::int64_t>(value));
}

template <class T>
void pack(gpushim_kernel_args* args, const T& value) noexcept {
  if constexpr (std::is_same_v<T, bool>) {
    gpushim_args_bool(args, value);
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    pack_integer(args, value);
  } else if constexpr (std::is_same_v<T, float>) {
    gpushim_args_f32(args, value);
  } else if constexpr (std::is_same_v<T, double>) {
    gpushim_args_f64(args, value);
  } else if constexpr (std::is_same_v<T, gpushim_buffer>) {
    gpushim_args_buffer(args, value);
  } else if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
    gpushim_args_ptr(args, value);
  } else if constexpr (decltype(has_buffer(&value))::value) {
    gpushim_args_buffer(args, value.handle());
  } else if constexpr (decltype(is_span(&value))::value) {
    gpushim_args_ptr(args, value.data());
  } else {
    static_assert(std::is_trivially_copyable_v<T> && (std::is_class_v<T> || std::is_union_v<T>),
                  "a kernel takes numbers, pointers, spans, buffers and plain structs; put a host array in a Buffer");
    gpushim_args_struct(args, &value, sizeof(T), alignof(T));
  }
}

}  // namespace detail

// Copies of a kernel's arguments, packed by their types, to be launched many times. Nothing is converted.
class Args {
 public:
  template <class... Values>
  explicit Args(const Values&... values) noexcept {
    gpushim_args_init(&args_);
    append(values...);
  }

  template <class... Values>
  Args& append(const Values&... values) noexcept {
    static_assert(!(std::is_same_v<Values, Args> || ...), "a pack stands alone; copy it, and append to the copy");
    (detail::pack(&args_, values), ...);
    return *this;
  }

  const gpushim_kernel_args* handle() const noexcept { return &args_; }

 private:
  gpushim_kernel_args args_;  // not zeroed, which would cost more than all the packing
};

// It is good while its module is loaded, and may be copied.
class Kernel {
 public:
  explicit Kernel(gpushim_kernel kernel = nullptr) noexcept : kernel_(kernel) {}

  gpushim_kernel handle() const noexcept { return kernel_; }
  void* native() const { return detail::get<void*>(gpushim_kernel_native, kernel_); }

  std::int64_t attribute(gpushim_kernel_attribute which) const {
    return detail::get<std::int64_t>(gpushim_kernel_get_attribute, kernel_, which);
  }
  std::uint32_t suggest_block(std::size_t shared_bytes = 0) const {
    return detail::get<std::uint32_t>(gpushim_kernel_suggest_block, kernel_, shared_bytes);
  }

 private:
  gpushim_kernel kernel_;
};

inline void launch(Kernel kernel, const Config& config, const Args& args) {
  check(gpushim_launch(kernel.handle(), config.grid, config.block, config.shared_bytes, config.stream, args.handle()));
}

// launch(module["scale"], {4, 256}, n, 2.0, x);
template <class... Values>
void launch(Kernel kernel, const Config& config, const Values&... values) {
  launch(kernel, config, Args(values...));
}

// Times the launch with each candidate, on the first one's stream, and gives the fastest. The data stays as it was.
// `milliseconds`, if given, gets a time for each candidate, or -1 for one that the kernel cannot have.
inline Config tune(Kernel kernel, const std::vector<Config>& candidates, const Args& args,
                   std::vector<double>* milliseconds = nullptr) {
  std::vector<gpushim_shape> shapes;
  shapes.reserve(candidates.size());
  for (const Config& each : candidates) shapes.push_back({each.grid, each.block, each.shared_bytes});
  gpushim_stream stream = candidates.empty() ? nullptr : candidates.front().stream;
  std::size_t fastest = 0;
  if (milliseconds != nullptr) milliseconds->resize(shapes.size());
  check(gpushim_kernel_tune(kernel.handle(), shapes.data(), shapes.size(), stream, args.handle(), &fastest,
                            milliseconds != nullptr ? milliseconds->data() : nullptr));
  return candidates[fastest];
}

}  // namespace v1
}  // namespace gpushim
