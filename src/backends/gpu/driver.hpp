// What the GPU drivers have in common above the single device.
#pragma once

#include "backends/backend.hpp"
#include "backends/gpu/api.hpp"
#include "support/error.hpp"
#include "support/mutex.hpp"

namespace gpushim::gpu {

// What one of the vendor's results means to a user.
struct Result {
  int value;
  const char* name;
  gpushim_status status;
  const char* meaning;
};

class Driver : public backend::Driver {
 public:
  int device_count() final { return device_count_; }
  void* symbol(const char* name) final { return library_.symbol(name); }

  gpushim_backend vendor() const { return vendor_; }
  const Api& api() const { return api_; }
  int version() const { return version_; }

  // The error for a function's result, in the vendor's terms.
  virtual Error explain(int result, const char* function) const;

  // Whether the calling thread's current context is one that the program chose, which must then be left as it is.
  virtual bool is_chosen(void* current) = 0;

  // Starts the driver, and says what came of it.
  static backend::Probe probe(std::unique_ptr<Driver> driver, Attempts& attempts);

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
  Driver(gpushim_backend vendor, Library library, std::span<const Result> results)
      : library_(std::move(library)), vendor_(vendor), results_(results) {}

  // Binds the functions that it takes to find a device and to explain why there is none, and counts the devices. A
  // stub or a driver with no GPU is thus not blamed for other functions that it lacks.
  virtual void find_devices() = 0;

  // Checks the version and binds the rest.
  virtual void start() = 0;

  // Whether the node has a GPU that this process is meant to use, judged without a working driver.
  virtual bool node_has_gpu() const = 0;

  virtual std::string description() const = 0;

  // Null if the driver does not say.
  virtual const char* result_name(int result) const = 0;

  void bind_shared_functions();

  template <class Signature>
  void bind(Function<Signature>& function, const char* symbol, bool required) {
    library_.resolve(function.pointer, symbol, required);
    function.name = symbol;
  }

  Library library_;
  Api api_;
  int version_ = 0;
  int device_count_ = 0;

 private:
  gpushim_backend vendor_;
  std::span<const Result> results_;
  unsigned opened_in_ = fork_count;
};

// Whether a variable such as CUDA_VISIBLE_DEVICES leaves no device.
bool hides_all(const char* variable);

// For a node with a GPU whose driver is installed, and which the dynamic loader refused.
backend::Probe cannot_load(const Attempts& attempts);

}  // namespace gpushim::gpu
