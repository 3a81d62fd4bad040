// PoCL through the few OpenCL calls that it takes. It is opened at run time, so the benchmark builds without it.
#include <dlfcn.h>

#include <cstdlib>
#include <stdexcept>

#include "problems.hpp"

namespace bench {
namespace {

constexpr uint64_t kCpuDevices = 2;
constexpr uint64_t kCopyHostMemory = 32;
constexpr std::nullptr_t kNone = nullptr;

// The objects live as long as the process, but for the buffers.
class Pocl : public Contender {
 public:
  Pocl(void* library, const std::string& source, const Problem& problem)
      : library_(library),
        local_{problem.block.x, problem.block.y, problem.block.z},
        global_{problem.grid.x * local_[0], problem.grid.y * local_[1], problem.grid.z * local_[2]} {
    void* platform = nullptr;
    void* device = nullptr;
    call("clGetPlatformIDs", 1U, &platform, kNone);
    call("clGetDeviceIDs", platform, kCpuDevices, 1U, &device, kNone);
    void* context = make("clCreateContext", kNone, 1U, &device, kNone, kNone);
    queue_ = make("clCreateCommandQueueWithProperties", context, device, kNone);
    const char* text = source.c_str();
    void* program = make("clCreateProgramWithSource", context, 1U, &text, kNone);
    call("clBuildProgram", program, 1U, &device, "-cl-std=CL3.0", kNone, kNone);
    kernel_ = make("clCreateKernel", program, problem.kernel.c_str());
    unsigned index = 0;
    const auto set = [&](auto value) { call("clSetKernelArg", kernel_, index++, sizeof value, &value); };
    for_each_argument(problem, set, [&](const void* data, size_t bytes) {
      set(buffers_.emplace_back(make("clCreateBuffer", context, kCopyHostMemory, bytes, data)));
    });
  }

  ~Pocl() override {
    for (void* buffer : buffers_) find<int, void*>("clReleaseMemObject")(buffer);
  }

  void run() override {
    call("clEnqueueNDRangeKernel", queue_, kernel_, 3U, kNone, global_, local_, 0U, kNone, kNone);
    call("clFinish", queue_);
  }

  void read_result(void* to, size_t bytes) override {
    call("clEnqueueReadBuffer", queue_, buffers_.back(), 1U, size_t{0}, bytes, to, 0U, kNone, kNone);
  }

 private:
  template <class Result, class... Arguments>
  auto find(const char* name) const -> Result (*)(Arguments...) {
    return reinterpret_cast<Result (*)(Arguments...)>(dlsym(library_, name));
  }

  static void check(const char* name, int status) {
    if (status != 0) throw std::runtime_error(std::string(name) + " failed with " + std::to_string(status));
  }

  template <class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    check(name, find<int, Arguments...>(name)(arguments...));
  }

  template <class... Arguments>
  void* make(const char* name, Arguments... arguments) const {
    int status = 0;
    void* object = find<void*, Arguments..., int*>(name)(arguments..., &status);
    check(name, status);
    return object;
  }

  void* library_;
  size_t local_[3];
  size_t global_[3];
  void* queue_ = nullptr;
  void* kernel_ = nullptr;
  std::vector<void*> buffers_;
};

}  // namespace

std::unique_ptr<Contender> make_pocl(const std::string& folder, const std::string& source, const Problem& problem) {
  setenv("OCL_ICD_VENDORS", (folder + "/etc/OpenCL/vendors").c_str(), 1);
  void* library = dlopen((folder + "/lib/libOpenCL.so.1").c_str(), RTLD_NOW);
  return library ? std::make_unique<Pocl>(library, source, problem) : nullptr;
}

}  // namespace bench
