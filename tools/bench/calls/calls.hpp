// The table of calls: each row does one thing through the CUDA driver, C and C++. The .f90 files have the fourth way.
#pragma once

#include <algorithm>
#include <functional>
#include <gpushim/gpushim.hpp>

namespace bench {

// How much a row works on: so many floats, and for strided copies, rows of `width` floats that lie 8 widths apart.
struct Size {
  const char* label = "";
  std::size_t count = 4096;
  std::size_t width = 4;
};
inline constexpr std::size_t kMostFloats = std::size_t{8} << 20;
inline const std::vector<Size> kOneSize = {Size()};
inline const std::vector<Size> kSmallAndLarge = {{"8 B", 2}, {"64 KiB", 16 << 10}, {"32 MiB", kMostFloats}};

// What the rows work on. Each member has its like in fixture.f90.
struct Objects {
  std::size_t count, width;
  float *host, *pinned, *managed, *x_address, *y_address;
  gpushim_buffer x, y;
  gpushim_stream stream;
  gpushim_event first, last;
  gpushim_module module;
  gpushim_kernel axpy, mixed;
  gpushim_field_pool pool;
  gpushim_field field;
  void *native_context, *native_stream, *native_first, *native_last, *native_axpy, *native_mixed;
  const char *source, *source_path, *image, *image_path;
  std::size_t source_bytes, source_path_bytes, image_bytes, image_path_bytes;

  std::size_t bytes() const { return count * sizeof(float); }
};

// The same, as a C++ program holds them.
struct Owners {
  gpushim::Module module;
  gpushim::Kernel axpy = module["axpy"], mixed = module["mixed"];
  std::vector<float> host = std::vector<float>(kMostFloats);
  gpushim::Pinned<float> pinned{kMostFloats};
  gpushim::Managed<float> managed{kMostFloats};
  gpushim::Buffer<float> x{kMostFloats}, y{kMostFloats};
  gpushim::Stream stream{};
  gpushim::Event first{}, last{};
  gpushim::FieldPool<float> pool{32, 32, 32};
  gpushim::Field<float> field = pool.get();
};

// One way to do a row's work, which is repeated so many times. All ways must give one answer and leave the same data.
struct Way {
  Way() = default;

  template <class Step>
  Way(Step step)
      : repeat([step](int times) {
          std::int64_t answer = 0;
          for (int i = 0; i < times; ++i) {
            if constexpr (std::is_void_v<decltype(step())>) {
              step();
            } else {
              answer = static_cast<std::int64_t>(step());
            }
          }
          return answer;
        }) {}

  std::function<std::int64_t(int)> repeat;
};

// Work that the driver's call does not do, for which a row may take up to so much longer than 1.05 times its time.
struct Extra {
  double nanoseconds = 30;
  const char* reason = "checks";  // entering the library, checking a handle and asking for the current context
};

struct Row {
  const char* name;  // the C functions without their prefix, and after a colon what sets the row apart
  const char* peer;  // the driver's functions, or if `driver` is empty, why there are none
  Way driver;
  Way c;
  Way cpp;  // empty where C++ has no form of its own
  std::vector<Size> sizes = kOneSize;
  Extra extra{};
  bool needs_gpu = false;
};
using Rows = std::vector<Row>;

inline Rows joined(std::initializer_list<Rows> parts) {
  Rows all;
  for (const Rows& part : parts) all.append_range(part);
  return all;
}

// The rows keep these references, and look at them only when they run.
Rows device_rows(const Objects& c, Owners*& cpp);
Rows memory_rows(const Objects& c, Owners*& cpp);
Rows code_rows(const Objects& c, Owners*& cpp);

using gpushim::check;
using gpushim::detail::get;
using gpushim::detail::query;

template <std::size_t kLength>
struct Name {
  constexpr Name(const char (&name)[kLength]) { std::copy_n(name, kLength, text); }
  char text[kLength]{};
};

// Null on the host and on drivers that lack it.
void* find_in_driver(const char* name) noexcept;
template <Name kName>
inline void* const kDriverFunction = find_in_driver(kName.text);

struct NotInDriver {};
[[noreturn]] void driver_failed(const char* name, int result);

// Calls a driver function, whose parameters must have the arguments' sizes. Handles and device addresses are pointers.
template <Name kName, class... Arguments>
void cu(Arguments... arguments) {
  if (kDriverFunction<kName> == nullptr) [[unlikely]]
    throw NotInDriver();
  if (const int result = reinterpret_cast<int (*)(Arguments...)>(kDriverFunction<kName>)(arguments...)) [[unlikely]]
    driver_failed(kName.text, result);
}

// The same for one whose first parameter takes its result.
template <class Result, Name kName, class... Arguments>
Result cu_get(Arguments... arguments) {
  Result result{};
  cu<kName>(&result, arguments...);
  return result;
}

}  // namespace bench
