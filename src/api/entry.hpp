// What every entry point does: check its arguments, and turn a failure into a status and a message.
#pragma once

#include <cstdint>
#include <exception>

#include "core/stream.hpp"
#include "gpushim/gpushim.h"
#include "support/error.hpp"

namespace gpushim::api {

gpushim_status report(const char* call, const std::exception& failure) noexcept;

template <class Body>
gpushim_status enter(const char* call, const Body& body) {
  try {
    body();
    return GPUSHIM_OK;
  } catch (const std::exception& failure) {
    return report(call, failure);
  }
}

template <class T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) [[unlikely]]
    fail(GPUSHIM_ERROR_INVALID_VALUE, "the argument '", name, "' is NULL");
  return pointer;
}

// Where a result goes. It is cleared first, so a call that fails leaves no stale handle or address there.
template <class T>
T& result(T* pointer, const char* name) {
  return *required(pointer, name) = T();
}

// The same for a struct that starts with its size. A newer program's extra fields are left alone.
template <class T>
void store_sized(T* pointer, T value) {
  if (required(pointer, "info")->size < sizeof(T)) {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "info->size is ", pointer->size, "; set it to the struct's size, ", sizeof(T));
  }
  value.size = pointer->size;
  *pointer = value;
}

inline std::size_t size(std::size_t value, const char* name) {
  if (value > PTRDIFF_MAX) [[unlikely]] {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "the argument '", name, "' is negative: ", static_cast<std::ptrdiff_t>(value));
  }
  return value;
}

inline std::int32_t one_of(std::int32_t value, std::int32_t first, std::int32_t last, const char* name) {
  if (value < first || value > last) {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "the argument '", name, "' is ", value, "; valid values: ", first, " to ", last);
  }
  return value;
}

inline std::uint32_t flags_within(std::uint32_t flags, std::uint32_t known) {
  if ((flags & ~known) != 0)
    fail(GPUSHIM_ERROR_INVALID_VALUE, "the flags ", flags, " have unknown bits; all known: ", known);
  return flags;
}

// A stream argument, which may be NULL.
class Given : public Pin<Stream> {
 public:
  explicit Given(gpushim_stream stream, ThreadState& thread = this_thread()) : Pin(stream, MayBeNull(), thread) {}
};

}  // namespace gpushim::api
