#include <array>
#include <cstdio>
#include <cstdlib>

#include "api/entry.hpp"
#include "core/runtime.hpp"
#include "support/log.hpp"
#include "support/once.hpp"

using namespace gpushim;
using namespace gpushim::api;

namespace {

constexpr std::array kStatusNames = {
    "GPUSHIM_OK",
    "GPUSHIM_ERROR_INVALID_VALUE",
    "GPUSHIM_ERROR_INVALID_HANDLE",
    "GPUSHIM_ERROR_INVALID_SETTING",
    "GPUSHIM_ERROR_INVALID_STATE",
    "GPUSHIM_ERROR_LIBRARY_MISSING",
    "GPUSHIM_ERROR_SYMBOL_MISSING",
    "GPUSHIM_ERROR_NO_DEVICE",
    "GPUSHIM_ERROR_DRIVER_UNUSABLE",
    "GPUSHIM_ERROR_NOT_SELECTED",
    "GPUSHIM_ERROR_COMPILE_FAILED",
    "GPUSHIM_ERROR_INVALID_IMAGE",
    "GPUSHIM_ERROR_NOT_FOUND",
    "GPUSHIM_ERROR_ARGUMENT_MISMATCH",
    "GPUSHIM_ERROR_INVALID_LAUNCH",
    "GPUSHIM_ERROR_DEVICE_MISMATCH",
    "GPUSHIM_ERROR_KERNEL_FAULT",
    "GPUSHIM_ERROR_OUT_OF_MEMORY",
    "GPUSHIM_ERROR_INVALID_POINTER",
    "GPUSHIM_ERROR_OUT_OF_RANGE",
    "GPUSHIM_ERROR_FILE",
    "GPUSHIM_ERROR_LIMIT_EXCEEDED",
    "GPUSHIM_ERROR_UNSUPPORTED",
    "GPUSHIM_ERROR_FORKED",
    "GPUSHIM_ERROR_VENDOR",
    "GPUSHIM_ERROR_INTERNAL",
};
static_assert(kStatusNames.size() == GPUSHIM_ERROR_INTERNAL + 1);

// Set when there was no memory even for the message.
constinit thread_local bool message_lost = false;

std::string note_on_ruined_context(std::string_view message) {
  if (message.contains(kRuinedContext)) return "";
  for (Context* context = immortal<Runtime>().first_opened(); context != nullptr; context = context->next) {
    if (context->device().ruined()) return text(" (also, ", kRuinedContext, " of ", context->label(), ")");
  }
  return "";
}

}  // namespace

gpushim_status api::report(const char* call, const std::exception& failure) noexcept {
  const auto* const error = dynamic_cast<const Error*>(&failure);
  const bool no_memory = dynamic_cast<const std::bad_alloc*>(&failure) != nullptr;
  message_lost = true;
  quietly([&] {
    const char* const cause = no_memory ? "out of host memory" : failure.what();
    this_thread().error = text(call, ": ", cause, note_on_ruined_context(cause));
    message_lost = false;
    log(GPUSHIM_LOG_ERROR, this_thread().error);
  });
  return error != nullptr ? error->status() : no_memory ? GPUSHIM_ERROR_OUT_OF_MEMORY : GPUSHIM_ERROR_INTERNAL;
}

const char* gpushim_version() { return GPUSHIM_VERSION; }

const char* gpushim_last_error() {
  if (message_lost) return "out of host memory";
  return thread_state != nullptr ? thread_state->error.c_str() : "";
}

gpushim_status gpushim_error_set(gpushim_status status, const char* message) {
  if (status == GPUSHIM_OK) return status;
  message_lost = true;
  quietly([&] {
    this_thread().error = message != nullptr ? message : gpushim_status_name(status);
    message_lost = false;
    log(GPUSHIM_LOG_ERROR, this_thread().error);
  });
  return status;
}

const char* gpushim_status_name(gpushim_status status) {
  const auto index = static_cast<std::size_t>(status);
  return index < kStatusNames.size() ? kStatusNames[index] : "an unknown status";
}

void gpushim_check(gpushim_status status) {
  if (status == GPUSHIM_OK) return;
  std::fprintf(stderr, "%s [%s]\n", gpushim_last_error(), gpushim_status_name(status));
  std::exit(1);
}

gpushim_status gpushim_log_set(gpushim_log_level level, gpushim_log_callback callback, void* user) {
  return enter(__func__, [&] { set_log(one_of(level, GPUSHIM_LOG_OFF, GPUSHIM_LOG_INFO, "level"), callback, user); });
}
