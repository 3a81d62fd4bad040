// Errors, and what all owners share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "../gpushim.h"

// The inline namespace keeps these names apart from the library's own, and from a later, different header's.
namespace gpushim {
inline namespace v1 {

class Error : public std::runtime_error {
 public:
  Error(gpushim_status status, const std::string& message) : std::runtime_error(message), status_(status) {}

  gpushim_status status() const noexcept { return status_; }

 private:
  gpushim_status status_;
};

namespace detail {

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_last(gpushim_status status) {
  throw Error(status, gpushim_last_error());
}

[[noreturn, gnu::cold]] inline void fail(gpushim_status status, const std::string& message) {
  throw_last(gpushim_error_set(status, message.c_str()));
}

}  // namespace detail

// For C calls made directly.
inline void check(gpushim_status status) {
  if (status != GPUSHIM_OK) detail::throw_last(status);
}

inline const char* version() noexcept { return gpushim_version(); }
inline const char* status_name(gpushim_status status) noexcept { return gpushim_status_name(status); }

// Sends messages up to `level` to the callback, or to stderr if there is none.
inline void log_set(gpushim_log_level level, gpushim_log_callback callback = nullptr, void* user = nullptr) {
  check(gpushim_log_set(level, callback, user));
}

namespace detail {

// Calls a function whose last parameter takes its result.
template <class Result, class Function, class... Arguments>
Result get(Function function, Arguments... arguments) {
  Result result{};
  check(function(arguments..., &result));
  return result;
}

// The same for a struct that starts with its size.
template <class Info, class Function, class Subject>
Info query(Function function, Subject subject) {
  Info info{};
  info.size = sizeof info;
  check(function(subject, &info));
  return info;
}

template <auto kRelease>
struct Release {
  template <class T>
  void operator()(T* handle) const noexcept {
    if constexpr (std::is_invocable_v<decltype(kRelease), T*>) {
      kRelease(handle);
    } else {
      kRelease(handle, nullptr);  // with no stream, a release is safe whatever work is under way
    }
  }
};

template <class Handle, auto kRelease>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release<kRelease>>;

}  // namespace detail
}  // namespace v1
}  // namespace gpushim
