// The state of the fake CUDA driver. Its streams are lazy: work runs only when somebody waits for it or for work that
// depends on it, so a missing dependency gives a wrong result every time.
//
// It reads FAKE_CUDA_INIT (cuInit's result), FAKE_CUDA_DEVICES, FAKE_CUDA_VERSION, FAKE_CUDA_ARCH and
// FAKE_CUDA_MEMORY_MIB. control.hpp has what tests can ask of it.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "support/program.hpp"

#define FAKE_EXPORT extern "C" __attribute__((visibility("default")))

namespace fake {

enum Result : int {
  kOk = 0,
  kInvalidValue = 1,
  kOutOfMemory = 2,
  kNotInitialized = 3,
  kInvalidDevice = 101,
  kInvalidImage = 200,
  kInvalidContext = 201,
  kNoBinary = 209,
  kInvalidHandle = 400,
  kNotFound = 500,
  kNotReady = 600,
  kIllegalAddress = 700,
  kAlreadyRegistered = 712,
};

struct Context;
struct Stream;

// A stream's first `count` pieces of work.
struct Point {
  std::shared_ptr<Stream> stream;
  std::uint64_t count = 0;

  bool done() const;
  void run() const;
};

struct Stream : std::enable_shared_from_this<Stream> {
  struct Work {
    std::vector<Point> after;
    std::function<void()> body;
  };

  Context* context = nullptr;
  bool blocking = true;
  int priority = 0;
  std::deque<Work> pending;
  std::uint64_t finished = 0;

  Point end() { return {shared_from_this(), finished + pending.size()}; }
  void add(std::function<void()> body, std::vector<Point> after = {});
};

struct Context {
  int device = 0;
  bool retained = false;
  int fault = 0;
  std::size_t allocated = 0;
  std::shared_ptr<Stream> legacy;
  std::vector<std::shared_ptr<Stream>> streams;  // destroyed ones too, until their work is done

  void sync();
};

struct Allocation {
  enum class Kind : std::uint8_t { device, pinned, managed, registered };
  Kind kind;
  std::size_t bytes;
  Context* context;
};

struct Driver {
  std::mutex mutex;
  std::deque<Context> contexts;
  std::map<const std::byte*, Allocation> allocations;
  std::set<const void*> objects;  // live streams, events, modules and graphs
  std::map<std::string, long, std::less<>> calls;
  long calls_until_failure = -1;
  std::string failing_function;
  int failure = 0;
  bool failure_lasts = false;

  const std::pair<const std::byte* const, Allocation>* find(const void* address) const;
};

Driver& driver();
// After a dlopen that ran out of memory, glibc 2.36 gives a library that is opened again no dynamic thread-local block.
[[gnu::tls_model("initial-exec")]] extern thread_local Context* current;
int setting(const char* name, int fallback);

// Counts the call, fails it if a test asked for that, and otherwise runs it.
int enter(const char* function, const std::function<int()>& body);

// The same for a function that needs a sound, current context.
int in_context(const char* function, const std::function<int(Context&)>& body);
int on_stream(const char* function, void* handle, const std::function<int(Stream&)>& body);

template <class T>
int create(void** handle, T* object) {
  driver().objects.insert(*handle = object);
  return kOk;
}

template <class T>
int destroy(void* handle) {
  if (driver().objects.erase(handle) == 0) return kInvalidHandle;
  delete static_cast<T*>(handle);
  return kOk;
}

struct Function {
  gpushim::KernelInfo info;
  Context* context;
  int dynamic_shared_limit = 48 * 1024;
  std::shared_ptr<bool> loaded;
};

struct Dim3 {
  unsigned x, y, z;
};

// Copies the arguments, and gives the work of running the kernel. Kernels that the fake does not know do nothing.
std::function<void()> bind_kernel(const Function& function, Dim3 grid, Dim3 block, void** arguments);

}  // namespace fake
