#include "support/log.hpp"

#include <cstdio>

#include "support/mutex.hpp"
#include "support/once.hpp"

namespace gpushim {
namespace {

constexpr gpushim_log_level kUnset = -1;
constinit std::atomic<gpushim_log_level> chosen_level = kUnset;
constinit std::atomic<gpushim_log_level> default_level = GPUSHIM_LOG_WARNING;

struct Sink {
  Mutex mutex;
  gpushim_log_callback callback = nullptr;
  void* user = nullptr;
};

}  // namespace

void set_log(gpushim_log_level level, gpushim_log_callback callback, void* user) {
  auto& sink = immortal<Sink>();
  const Lock lock(sink.mutex);
  sink.callback = callback;
  sink.user = user;
  chosen_level = level;
}

void set_default_log_level(gpushim_log_level level) { default_level = level; }

bool logging(gpushim_log_level level) {
  const gpushim_log_level chosen = chosen_level;
  return level <= (chosen == kUnset ? default_level.load() : chosen);
}

void write_log(gpushim_log_level level, const char* message) {
  auto& sink = immortal<Sink>();
  // Held through the callback, so that none is running once set_log has replaced it.
  const Lock lock(sink.mutex);
  if (sink.callback != nullptr) {
    sink.callback(level, message, sink.user);
  } else {
    std::fprintf(stderr, "gpushim: %s\n", message);
  }
}

}  // namespace gpushim
