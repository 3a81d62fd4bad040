// Reading and writing little-endian binary data, with every read checked against the end.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

#include "support/error.hpp"

namespace gpushim {

static_assert(std::endian::native == std::endian::little);

class Reader {
 public:
  // `what` names the data in messages, as in "the cubin".
  Reader(std::string_view bytes, const char* what) : bytes_(bytes), what_(what) {}

  std::string_view slice(std::uint64_t offset, std::uint64_t size) const {
    if (offset > bytes_.size() || size > bytes_.size() - offset) {
      fail(GPUSHIM_ERROR_INVALID_IMAGE, what_, " is truncated or damaged: it refers to ", size, " bytes at offset ",
           offset, ", and has ", bytes_.size());
    }
    return bytes_.substr(offset, size);
  }

  template <class T>
  T at(std::uint64_t offset) const {
    static_assert(std::is_trivially_copyable_v<T>);
    T value;
    std::memcpy(&value, &slice(offset, sizeof(T)).front(), sizeof(T));
    return value;
  }

  std::string_view take(std::uint64_t size) {
    const std::string_view part = slice(position_, size);
    position_ += size;
    return part;
  }

  template <class T>
  T take() {
    const T value = at<T>(position_);
    position_ += sizeof(T);
    return value;
  }

  std::string_view take_string() { return take(take<std::uint64_t>()); }
  std::size_t position() const { return position_; }
  bool done() const { return position_ == bytes_.size(); }

 private:
  std::string_view bytes_;
  const char* what_;
  std::size_t position_ = 0;
};

template <class T>
void put(std::string& out, T value) {
  static_assert(std::is_integral_v<T>);
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

inline void put_string(std::string& out, std::string_view value) {
  put<std::uint64_t>(out, value.size());
  out += value;
}

// `step` is a power of two.
constexpr std::size_t align_up(std::size_t value, std::size_t step) { return (value + step - 1) & ~(step - 1); }

constexpr std::size_t divide_up(std::size_t value, std::size_t by) { return value / by + (value % by != 0 ? 1 : 0); }

inline constexpr std::size_t kKiB = 1024;
inline constexpr std::size_t kMiB = 1024 * kKiB;
inline constexpr std::size_t kGiB = 1024 * kMiB;

}  // namespace gpushim
