#include "core/module.hpp"

#include <cstring>

#include "api/entry.hpp"
#include "compile/image.hpp"
#include "core/runtime.hpp"
#include "support/files.hpp"

using namespace gpushim;
using namespace gpushim::api;

namespace {

Options read_options(const char* const* options, std::size_t count) {
  std::vector<std::string> words;
  for (std::size_t i = 0; i < size(count, "option_count"); ++i) {
    if (required(options, "options")[i] == nullptr)
      fail(GPUSHIM_ERROR_INVALID_VALUE, "option ", i + 1, " of ", count, " is NULL");
    words.emplace_back(options[i]);
  }
  return parse_options(words);
}

}  // namespace

gpushim_status gpushim_module_compile(const char* source, const char* const* options, size_t option_count,
                                      gpushim_module* module) {
  return enter(__func__, [&] {
    gpushim_module& out = result(module, "module");
    const Options parsed = read_options(options, option_count);
    const std::size_t length = strnlen(required(source, "source"), kMaxSourceBytes + 1);
    out = make_handle(Module::compile(thread_context(), std::string(source, length), parsed));
  });
}

gpushim_status gpushim_module_compile_file(const char* path, const char* const* options, size_t option_count,
                                           gpushim_module* module) {
  return enter(__func__, [&] {
    gpushim_module& out = result(module, "module");
    Options parsed = read_options(options, option_count);
    std::string source = read_file(required(path, "path"), kMaxSourceBytes);
    if (parsed.name.empty()) parsed.name = path;
    out = make_handle(Module::compile(thread_context(), std::move(source), parsed));
  });
}

gpushim_status gpushim_module_load(const void* image, size_t bytes, gpushim_module* module) {
  return enter(__func__, [&] {
    gpushim_module& out = result(module, "module");
    if (size(bytes, "bytes") > kMaxImageBytes) {
      fail(GPUSHIM_ERROR_LIMIT_EXCEEDED, "the image is larger than the limit of ", readable_bytes(kMaxImageBytes));
    }
    out = make_handle(Module::load(thread_context(), {static_cast<const char*>(required(image, "image")), bytes}));
  });
}

gpushim_status gpushim_module_load_file(const char* path, gpushim_module* module) {
  return enter(__func__, [&] {
    gpushim_module& out = result(module, "module");
    out = make_handle(Module::load(thread_context(), read_image_file(required(path, "path"))));
  });
}

gpushim_status gpushim_module_unload(gpushim_module module) {
  return enter(__func__, [&] {
    if (module != nullptr) take_handle<Module>(module);
  });
}

gpushim_status gpushim_module_log(gpushim_module module, const char** log) {
  return enter(__func__, [&] { *required(log, "log") = Pin<Module>(module)->log().c_str(); });
}

gpushim_status gpushim_module_get_kernel(gpushim_module module, const char* name, gpushim_kernel* kernel) {
  return enter(__func__, [&] {
    gpushim_kernel& out = result(kernel, "kernel");
    out = Pin<Module>(module)->kernel(required(name, "name"));
  });
}

gpushim_status gpushim_module_get_global(gpushim_module module, const char* name, void** address, size_t* bytes) {
  return enter(__func__, [&] {
    const std::span<std::byte> memory = Pin<Module>(module)->global(required(name, "name"));
    if (address != nullptr) *address = memory.data();
    if (bytes != nullptr) *bytes = memory.size();
  });
}

gpushim_status gpushim_kernel_get_attribute(gpushim_kernel kernel, gpushim_kernel_attribute attribute, int64_t* value) {
  return enter(__func__, [&] {
    *required(value, "value") =
        Pin<Kernel>(kernel)->attribute(one_of(attribute, 0, GPUSHIM_KERNEL_PARAMETERS, "attribute"));
  });
}

gpushim_status gpushim_kernel_suggest_block(gpushim_kernel kernel, size_t shared_bytes, uint32_t* threads) {
  return enter(__func__, [&] {
    *required(threads, "threads") = Pin<Kernel>(kernel)->suggest_block(size(shared_bytes, "shared_bytes"));
  });
}

gpushim_status gpushim_kernel_native(gpushim_kernel kernel, void** native) {
  return enter(__func__, [&] { *required(native, "native") = Pin<Kernel>(kernel)->native(); });
}
