// Messages for GPUSHIM_LOG and the log callback.
#pragma once

#include <string>

#include "gpushim/base.h"
#include "support/text.hpp"

namespace gpushim {

void set_log(gpushim_log_level level, gpushim_log_callback callback, void* user);

// The level from the environment, which counts unless set_log was called.
void set_default_log_level(gpushim_log_level level);

bool logging(gpushim_log_level level);
void write_log(gpushim_log_level level, const char* message);

template <class... Parts>
void log(gpushim_log_level level, const Parts&... parts) {
  if (logging(level)) write_log(level, text(parts...).c_str());
}

}  // namespace gpushim
