// Modules, kernels, launches and batches.
#include <array>
#include <complex>
#include <cstring>

#include "calls.hpp"

namespace bench {
namespace {

using gpushim::Module;
constexpr Extra kReadsImage{15'000, "checks the image and reads its parameters"};
constexpr int kCount = 4096;
constexpr int kStep = 200;  // launches in a batch
constexpr std::complex<float> kPair(2, 3);

template <class... Values>
void cu_launch(const Objects& c, void* function, unsigned blocks, unsigned threads, Values... values) {
  std::array<void*, sizeof...(values)> addresses = {static_cast<void*>(&values)...};
  cu<"cuLaunchKernel">(function, blocks, 1, 1, threads, 1, 1, 0, c.native_stream, addresses.data(), nullptr);
}

void cu_axpy(const Objects& c) {
  cu_launch(c, c.native_axpy, kCount / 256, 256, kCount, 1.0F, c.x_address, c.y_address);
}

void* captured_step(const Objects& c) {
  void* graph = nullptr;
  cu<"cuStreamBeginCapture_v2">(c.native_stream, 0);
  for (int i = 0; i < kStep; ++i) cu_axpy(c);
  cu<"cuStreamEndCapture">(c.native_stream, &graph);
  return cu_get<void*, "cuGraphInstantiateWithFlags">(graph, 0UL);
}

void* driver_module(const Objects& c) {
  static void* const module = cu_get<void*, "cuFuncGetModule">(c.native_axpy);
  return module;
}

void pack_axpy(const Objects& c, gpushim_kernel_args* args) {
  gpushim_args_init(args);
  gpushim_args_i32(args, kCount);
  gpushim_args_f32(args, 1);
  gpushim_args_ptr(args, c.x_address);
  gpushim_args_ptr(args, c.y_address);
}

void c_axpy(const Objects& c) {
  gpushim_kernel_args args;
  pack_axpy(c, &args);
  check(gpushim_launch(c.axpy, GPUSHIM_DIM3(kCount / 256), GPUSHIM_DIM3(256), 0, c.stream, &args));
}

void cpp_axpy(const Owners& cpp) { launch(cpp.axpy, {kCount / 256, 256, 0, cpp.stream}, kCount, 1.0F, cpp.x, cpp.y); }

// Takes a new module as far as a kernel, and unloads it.
void cu_use(void* module) {
  cu_get<void*, "cuModuleGetFunction">(module, "axpy");
  cu<"cuModuleUnload">(module);
}
void use(gpushim_module module) {
  get<gpushim_kernel>(gpushim_module_get_kernel, module, "axpy");
  check(gpushim_module_unload(module));
}
void use(const Module& module) { module["axpy"]; }

// clang-format off
Rows module_rows(const Objects& c, Owners*& cpp) {
  constexpr const char* kCached = "from the cache; tools/bench/startup has NVRTC beside it";
  return {
    {"module_compile module_unload", kCached, {},
     [&] { use(get<gpushim_module>(gpushim_module_compile, c.source, nullptr, 0)); },
     [&] { use(Module::compile(c.source)); }},
    {"module_compile_file module_unload", kCached, {},
     [&] { use(get<gpushim_module>(gpushim_module_compile_file, c.source_path, nullptr, 0)); },
     [&] { use(Module::compile_file(c.source_path)); }},
    {"module_load module_unload", "cuModuleLoadData, cuModuleUnload",
     [&] { cu_use(cu_get<void*, "cuModuleLoadData">(c.image)); },
     [&] { use(get<gpushim_module>(gpushim_module_load, c.image, c.image_bytes)); },
     [&] { use(Module::load(c.image, c.image_bytes)); }, kOneSize, kReadsImage},
    {"module_load_file module_unload", "cuModuleLoad, cuModuleUnload",
     [&] { cu_use(cu_get<void*, "cuModuleLoad">(c.image_path)); },
     [&] { use(get<gpushim_module>(gpushim_module_load_file, c.image_path)); },
     [&] { use(Module::load_file(c.image_path)); }, kOneSize, kReadsImage},
    {"module_log", "the driver keeps no such text", {},
     [&] { return std::strlen(get<const char*>(gpushim_module_log, c.module)); },
     [&] { return cpp->module.log().size(); }},
    {"module_get_kernel", "cuModuleGetFunction",
     [&] { return cu_get<void*, "cuModuleGetFunction">(driver_module(c), "axpy") == c.native_axpy; },
     [&] { return get<gpushim_kernel>(gpushim_module_get_kernel, c.module, "axpy") == c.axpy; },
     [&] { return cpp->module["axpy"].handle() == c.axpy; }},
    {"module_get_global", "cuModuleGetGlobal",
     [&] { std::size_t n = 0; cu_get<void*, "cuModuleGetGlobal_v2">(&n, driver_module(c), "table"); return n; },
     [&] { void* address = nullptr; return get<std::size_t>(gpushim_module_get_global, c.module, "table", &address); },
     [&] { return cpp->module.global<float>("table").size_bytes(); }},
    {"kernel_get_attribute", "cuFuncGetAttribute", [&] { return cu_get<int, "cuFuncGetAttribute">(4, c.native_axpy); },
     [&] { return get<std::int64_t>(gpushim_kernel_get_attribute, c.axpy, GPUSHIM_KERNEL_REGISTERS); },
     [&] { return cpp->axpy.attribute(GPUSHIM_KERNEL_REGISTERS); }},
    {"kernel_suggest_block", "cuOccupancyMaxPotentialBlockSize",
     [&] { int n = 0; cu_get<int, "cuOccupancyMaxPotentialBlockSize">(&n, c.native_axpy, nullptr, 0UL, 0); return n; },
     [&] { return get<std::uint32_t>(gpushim_kernel_suggest_block, c.axpy, 0); },
     [&] { return cpp->axpy.suggest_block(); }},
    {"kernel_native", "the driver's handle is the native one", {},
     [&] { return get<void*>(gpushim_kernel_native, c.axpy) == c.native_axpy; },
     [&] { return cpp->axpy.native() == c.native_axpy; }},
  };
}

Rows launch_rows(const Objects& c, Owners*& cpp) {
  return {
    {"args_init args_i32 args_f32 args_ptr launch", "cuLaunchKernel", [&] { cu_axpy(c); }, [&] { c_axpy(c); },
     [&] { cpp_axpy(*cpp); }},
    {"args_bool args_i8 args_i16 args_i64 args_f64 args_struct args_buffer launch", "cuLaunchKernel",
     [&] { cu_launch(c, c.native_mixed, 1, 1, true, std::int8_t{2}, std::int16_t{3}, 4LL, 5.0, kPair, c.y_address); },
     [&] {
       gpushim_kernel_args args;
       gpushim_args_init(&args);
       gpushim_args_bool(&args, true);
       gpushim_args_i8(&args, 2);
       gpushim_args_i16(&args, 3);
       gpushim_args_i64(&args, 4);
       gpushim_args_f64(&args, 5);
       gpushim_args_struct(&args, &kPair, sizeof kPair, alignof(float));
       gpushim_args_buffer(&args, c.y);
       check(gpushim_launch(c.mixed, GPUSHIM_DIM3(1), GPUSHIM_DIM3(1), 0, c.stream, &args));
     },
     [&] { launch(cpp->mixed, {1, 1, 0, c.stream}, true, std::int8_t{2}, std::int16_t{3}, 4LL, 5.0, kPair, cpp->y); },
     kOneSize, {100, "Fortran lists the values first"}},
    {"batch_begin batch_end: 200 launches", "cuGraphLaunch",
     [&] { static void* const graph = captured_step(c); cu<"cuGraphLaunch">(graph, c.native_stream); },
     [&] {
       check(gpushim_batch_begin(c.stream));
       for (int i = 0; i < kStep; ++i) c_axpy(c);
       check(gpushim_batch_end(c.stream));
     },
     [&] { gpushim::batch(c.stream, [&] { for (int i = 0; i < kStep; ++i) cpp_axpy(*cpp); }); }},
    {"batch_allow_shared batch_flush", "a graph is launched only whole", {},
     [&] { check(gpushim_batch_allow_shared(c.stream, 1)); check(gpushim_batch_flush(c.stream)); },
     [&] { cpp->stream.allow_shared_batches(); gpushim::flush(c.stream); }},
    {"kernel_tune", "the driver times nothing", {},
     [&] {
       const gpushim_shape shape{GPUSHIM_DIM3(kCount / 256), GPUSHIM_DIM3(256), 0};
       gpushim_kernel_args args;
       pack_axpy(c, &args);
       std::size_t fastest = 1;
       check(gpushim_kernel_tune(c.axpy, &shape, 1, c.stream, &args, &fastest, nullptr));
     },
     [&] { tune(cpp->axpy, {{kCount / 256, 256, 0, c.stream}}, gpushim::Args(kCount, 1.0F, cpp->x, cpp->y)); }},
  };
}
// clang-format on

}  // namespace

Rows code_rows(const Objects& c, Owners*& cpp) { return joined({module_rows(c, cpp), launch_rows(c, cpp)}); }

}  // namespace bench
