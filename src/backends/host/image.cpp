#include "backends/host/image.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <filesystem>

#include "backends/host/host.hpp"
#include "support/error.hpp"
#include "support/mutex.hpp"
#include "support/process.hpp"

namespace gpushim::host {
namespace {

void check_target(const Program& program) {
  const auto runnable = runnable_targets();
  if (std::ranges::contains(runnable, program.target)) return;
  if (program.target.empty()) {
    fail(GPUSHIM_ERROR_INVALID_IMAGE,
         "the host cannot run PTX, a cubin, a fatbin or an AMD code object; give it the kernel's source, or a bundle "
         "from `gpushim pack --target=host`");
  }
  fail(GPUSHIM_ERROR_INVALID_IMAGE, "the code is for ", program.target, ", and this CPU runs ",
       join({runnable.begin(), runnable.end()}));
}

// dlopen answers a path that it has seen with the library that it loaded then, and descriptor numbers recur. So a
// serial number is spelled into each path, in steps that lead nowhere.
std::string unique_path(const Descriptor& file) {
  static constinit std::atomic<std::uint64_t> serial = 0;
  // With "self" in the path, a debugger would read one of its own descriptors.
  std::error_code error;
  std::string path = std::filesystem::canonical("/proc/self/fd", error);
  if (error) fail(GPUSHIM_ERROR_FILE, "loading host code needs /proc/self/fd: ", error.message());
  for (std::uint64_t bits = ++serial; bits != 0; bits /= 2) path += bits % 2 == 0 ? "/" : "/.";
  return text(path, "/", file.get());
}

void* load(const Program& program) {
  check_target(program);
  const Descriptor file = memory_file(program.image);
  const ForkDelay delay;
  void* library = dlopen(unique_path(file).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) fail(GPUSHIM_ERROR_INVALID_IMAGE, "cannot load the host code: ", dlerror());
  return library;
}

int unload(void* library) {
  const ForkDelay delay;
  return dlclose(library);
}

}  // namespace

Image::Image(const Program& program)
    : library_(load(program), unload),
      table_(static_cast<const gpushim_host_module*>(dlsym(library_.get(), GPUSHIM_HOST_MODULE_SYMBOL))) {
  if (table_ == nullptr) fail(GPUSHIM_ERROR_INVALID_IMAGE, "the host code lacks " GPUSHIM_HOST_MODULE_SYMBOL);
  if (table_->version != GPUSHIM_HOST_ABI_VERSION) {
    fail(GPUSHIM_ERROR_INVALID_IMAGE, "the host code has interface version ", table_->version,
         ", which needs a later release of gpushim");
  }
}

}  // namespace gpushim::host
