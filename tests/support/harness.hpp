// What the tests share: assertions on statuses, a fixture for every device, and small owners over the C ABI.
#pragma once

#include <gmock/gmock.h>
#include <gpushim/gpushim.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <type_traits>
#include <vector>

// Ends the test unless the call succeeds. It may be used in any function of the test's own thread.
#define OK(call) ::test::require_ok((call), #call, __FILE__, __LINE__)

// The call fails with the status, and the message holds each of the texts.
#define EXPECT_FAILS(call, status, ...) EXPECT_TRUE(::test::failed_with((call), (status), {__VA_ARGS__}))

// Runs the suite of a fixture derived from DeviceTest once for each device present.
#define ON_EVERY_DEVICE(suite) \
  INSTANTIATE_TEST_SUITE_P(On, suite, ::testing::ValuesIn(::test::devices()), ::test::device_label)

namespace test {

void require_ok(gpushim_status status, const char* call, const char* file, int line);
::testing::AssertionResult failed_with(gpushim_status got, gpushim_status wanted,
                                       const std::vector<std::string>& texts);

// Ends the test as skipped, from any function.
[[noreturn]] void skip(const std::string& why);

// Lets OK be used on another thread than the test's own, where it ends `body`.
void until_failure(const std::function<void()>& body);

// Those of the back end in use, and the host if that is a GPU.
std::vector<int> devices();
std::string device_label(const ::testing::TestParamInfo<int>& info);

class DeviceTest : public ::testing::TestWithParam<int> {
 protected:
  void SetUp() override { OK(gpushim_device_set(GetParam())); }
};

std::int64_t attribute(gpushim_device_attribute which);  // of this thread's device
bool on_gpu();
gpushim_pool_info pool_info();

// A folder that is removed with all that is in it.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  const std::string& path() const { return path_; }

  // Makes the folders on the way, and gives the file's path.
  std::string write(const std::string& name, const std::string& contents) const;

 private:
  std::string path_;
};

// Skips the test if the device has no compiler here.
gpushim_status try_compile(const std::string& source, const std::vector<std::string>& options, gpushim_module* module);

class Module {
 public:
  explicit Module(const std::string& source, const std::vector<std::string>& options = {});
  explicit Module(gpushim_module adopted) : module_(adopted) {}
  ~Module() { gpushim_module_unload(module_); }
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  gpushim_module get() const { return module_; }
  gpushim_kernel operator[](const std::string& name) const;

 private:
  gpushim_module module_ = nullptr;
};

// The source of tests/support/kernels.cuh, which the fake driver can run too.
std::string common_kernels();

class Stream {
 public:
  explicit Stream(std::uint32_t flags = 0) { OK(gpushim_stream_create(flags, 0, &stream_)); }
  ~Stream() { gpushim_stream_destroy(stream_); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  operator gpushim_stream() const { return stream_; }

 private:
  gpushim_stream stream_ = nullptr;
};

template <class T>
std::vector<T> download(const void* address, std::size_t count, gpushim_stream stream = nullptr) {
  std::vector<T> values(count);
  OK(gpushim_copy(values.data(), address, count * sizeof(T), stream));
  return values;
}

// Device memory.
template <class T>
class Array {
 public:
  explicit Array(const std::vector<T>& values) : count_(values.size()) {
    OK(gpushim_malloc(bytes(), nullptr, &address_));
    OK(gpushim_copy(address_, values.data(), bytes(), nullptr));
    OK(gpushim_stream_sync(nullptr));
  }
  explicit Array(std::size_t count, T value = T()) : Array(std::vector<T>(count, value)) {}
  ~Array() { gpushim_free(address_, nullptr); }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;

  T* get() const { return static_cast<T*>(address_); }
  std::size_t size() const { return count_; }
  std::size_t bytes() const { return count_ * sizeof(T); }
  std::vector<T> read(gpushim_stream stream = nullptr) const { return download<T>(address_, count_, stream); }

 private:
  void* address_ = nullptr;
  std::size_t count_;
};

template <class T>
void add(gpushim_kernel_args* args, const Array<T>& array) {
  gpushim_args_ptr(args, array.get());
}

template <class T>
void add(gpushim_kernel_args* args, const T& value) {
  if constexpr (std::is_same_v<T, gpushim_buffer>) {
    gpushim_args_buffer(args, value);
  } else if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
    gpushim_args_ptr(args, value);
  } else if constexpr (std::is_same_v<T, bool>) {
    gpushim_args_bool(args, value);
  } else if constexpr (std::is_same_v<T, float>) {
    gpushim_args_f32(args, value);
  } else if constexpr (std::is_same_v<T, double>) {
    gpushim_args_f64(args, value);
  } else if constexpr (!std::is_integral_v<T>) {
    gpushim_args_struct(args, &value, sizeof value, alignof(T));
  } else if constexpr (sizeof(T) == 1) {
    gpushim_args_i8(args, static_cast<std::int8_t>(value));
  } else if constexpr (sizeof(T) == 2) {
    gpushim_args_i16(args, static_cast<std::int16_t>(value));
  } else if constexpr (sizeof(T) == 4) {
    gpushim_args_i32(args, static_cast<std::int32_t>(value));
  } else {
    gpushim_args_i64(args, static_cast<std::int64_t>(value));
  }
}

struct Dim : gpushim_dim3 {
  Dim(std::uint32_t nx = 1, std::uint32_t ny = 1, std::uint32_t nz = 1) : gpushim_dim3{nx, ny, nz} {}
};

struct Shape {
  Dim grid;
  Dim block;
  std::size_t shared_bytes = 0;
  gpushim_stream stream = nullptr;
};

// OK(launch(module["scale"], {4, 256}, n, 2.0, x));
template <class... Args>
gpushim_status launch(gpushim_kernel kernel, const Shape& shape, const Args&... values) {
  gpushim_kernel_args args;
  gpushim_args_init(&args);
  (add(&args, values), ...);
  return gpushim_launch(kernel, shape.grid, shape.block, shape.shared_bytes, shape.stream, &args);
}

}  // namespace test
