// The one error type. It is thrown inside the library and becomes a status at the ABI.
#pragma once

#include <stdexcept>
#include <string>

#include "gpushim/base.h"
#include "support/text.hpp"

namespace gpushim {

class Error : public std::runtime_error {
 public:
  Error(gpushim_status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  gpushim_status status() const { return status_; }

 private:
  gpushim_status status_;
};

// The message gives the cause with its values and, where known, the cure. The ABI puts the call's name before it.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(gpushim_status status, const Parts&... parts) {
  throw Error(status, text(parts...));
}

inline constexpr std::string_view kRuinedContext = "an earlier kernel ruined the context";

[[noreturn]] inline void refuse_forked_gpu() {
  fail(GPUSHIM_ERROR_FORKED, "this process was forked after its parent opened the GPU, which a child cannot use; fork ",
       "before the first gpushim call, exec, or set GPUSHIM_DEVICE_HOST as the device");
}

}  // namespace gpushim
