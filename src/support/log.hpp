// Messages for GPUSHIM_LOG and the log callback.
#pragma once

#include <exception>
#include <string>

#include "gpushim/base.h"
#include "support/text.hpp"

namespace gpushim {

void set_log(gpushim_log_level level, gpushim_log_callback callback, void* user);

// The level from the environment, which counts unless set_log was called.
void set_default_log_level(gpushim_log_level level);

bool logging(gpushim_log_level level);
void write_log(gpushim_log_level level, const char* message);

// For work whose failure has no status to go to, as in a destructor or while undoing half of a call. It is logged.
template <class Work>
void quietly(const Work& work) noexcept {
  try {
    work();
  } catch (const std::exception& error) {
    if (logging(GPUSHIM_LOG_ERROR)) write_log(GPUSHIM_LOG_ERROR, error.what());
  }
}

// With no memory for it, the message is lost, and the call that had something to say goes on.
template <class... Parts>
void log(gpushim_log_level level, const Parts&... parts) noexcept {
  if (logging(level)) quietly([&] { write_log(level, text(parts...).c_str()); });
}

}  // namespace gpushim
