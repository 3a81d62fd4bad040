// Back ends and devices.
#pragma once

#include "base.hpp"

namespace gpushim {
inline namespace v1 {

inline void load(gpushim_backend backend = GPUSHIM_BACKEND_AUTO) { check(gpushim_backend_select(backend)); }
inline bool gpu_available() noexcept { return gpushim_gpu_available() != 0; }
inline gpushim_backend backend_in_use() { return detail::get<gpushim_backend>(gpushim_backend_get); }
inline int device_count() { return detail::get<int>(gpushim_device_count); }

// GPUSHIM_OK for the back end in use, and for another why it was passed over. The words last as long as the process.
struct BackendStatus {
  gpushim_status status;
  const char* reason;
};
inline BackendStatus backend_status(gpushim_backend backend) noexcept {
  BackendStatus found{};
  found.status = gpushim_backend_status(backend, &found.reason);
  return found;
}

// A function of the driver, by its exact name: backend_symbol<int(int*)>("cuDriverGetVersion").
template <class Signature>
Signature* backend_symbol(const char* name) {
  return reinterpret_cast<Signature*>(detail::get<void*>(gpushim_backend_symbol, name));
}

// Waits for all work on this thread's device.
inline void device_sync() { check(gpushim_device_sync()); }

// A device's number. It owns nothing.
class Device {
 public:
  struct Memory {
    std::size_t free_bytes;
    std::size_t total_bytes;
  };

  explicit Device(int number) noexcept : number_(number) {}
  static Device current() { return Device(detail::get<int>(gpushim_device_get)); }
  static Device host() noexcept { return Device(GPUSHIM_DEVICE_HOST); }

  int number() const noexcept { return number_; }
  void make_current() const { check(gpushim_device_set(number_)); }

  std::string name() const { return detail::get<const char*>(gpushim_device_name, number_); }
  std::string summary() const { return detail::get<const char*>(gpushim_device_summary, number_); }
  void* native() const { return detail::get<void*>(gpushim_device_native, number_); }

  std::int64_t attribute(gpushim_device_attribute which) const {
    return detail::get<std::int64_t>(gpushim_device_get_attribute, number_, which);
  }

  Memory memory() const {
    Memory found{};
    check(gpushim_device_memory(number_, &found.free_bytes, &found.total_bytes));
    return found;
  }

  gpushim_pool_info pool() const { return detail::query<gpushim_pool_info>(gpushim_pool_query, number_); }
  void trim_pool(std::size_t keep_bytes = 0) const { check(gpushim_pool_trim(number_, keep_bytes)); }
  void limit_pool(std::size_t idle_bytes) const { check(gpushim_pool_set_limit(number_, idle_bytes)); }

 private:
  int number_;
};

}  // namespace v1
}  // namespace gpushim
