// What the GPU drivers have in common above the single device.
#pragma once

#include "backends/backend.hpp"
#include "backends/gpu/api.hpp"
#include "support/error.hpp"
#include "support/mutex.hpp"

namespace gpushim::gpu {

class Driver : public backend::Driver {
 public:
  int device_count() final { return device_count_; }
  void* symbol(const char* name) final { return library_.symbol(name); }

  const Api& api() const { return api_; }
  int version() const { return version_; }

  // The error for a function's result, in the vendor's terms.
  virtual Error explain(int result, const char* function) const = 0;

  template <class Signature, class... Args>
  void call(const Function<Signature>& function, Args... args) const {
    check_not_forked();
    if (const int result = function(args...); result != 0) throw explain(result, function.name);
  }

  bool forked() const { return fork_count.load(std::memory_order_relaxed) != opened_in_; }
  void check_not_forked() const {
    if (forked()) [[unlikely]]
      refuse_forked_gpu();
  }

 protected:
  explicit Driver(Library library) : library_(std::move(library)) {}

  Library library_;
  Api api_;
  int version_ = 0;
  int device_count_ = 0;

 private:
  unsigned opened_in_ = fork_count;
};

}  // namespace gpushim::gpu
