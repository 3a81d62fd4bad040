#include <bit>

#include "api/entry.hpp"
#include "core/kernel.hpp"

using namespace gpushim;
using namespace gpushim::api;

// The functions that a launch passes through are marked hot, which puts them in one page.
namespace {

Pack* pack_of(gpushim_kernel_args* args) { return reinterpret_cast<Pack*>(args); }

template <class T>
void add(gpushim_kernel_args* args, ArgType type, T value) {
  if (args != nullptr)
    pack_of(args)->add(type, static_cast<const void*>(&value), sizeof(T));  // NOLINT(bugprone-sizeof-expression)
}

}  // namespace

[[gnu::hot]] void gpushim_args_init(gpushim_kernel_args* args) {
  if (args != nullptr) pack_of(args)->clear();
}

[[gnu::hot]] void gpushim_args_bool(gpushim_kernel_args* args, bool value) { add(args, ArgType::integer, value); }
[[gnu::hot]] void gpushim_args_i8(gpushim_kernel_args* args, int8_t value) { add(args, ArgType::integer, value); }
[[gnu::hot]] void gpushim_args_i16(gpushim_kernel_args* args, int16_t value) { add(args, ArgType::integer, value); }
[[gnu::hot]] void gpushim_args_i32(gpushim_kernel_args* args, int32_t value) { add(args, ArgType::integer, value); }
[[gnu::hot]] void gpushim_args_i64(gpushim_kernel_args* args, int64_t value) { add(args, ArgType::integer, value); }
[[gnu::hot]] void gpushim_args_f32(gpushim_kernel_args* args, float value) { add(args, ArgType::floating, value); }
[[gnu::hot]] void gpushim_args_f64(gpushim_kernel_args* args, double value) { add(args, ArgType::floating, value); }
[[gnu::hot]] void gpushim_args_ptr(gpushim_kernel_args* args, const void* value) { add(args, ArgType::pointer, value); }
[[gnu::hot]] void gpushim_args_buffer(gpushim_kernel_args* args, gpushim_buffer buffer) {
  add(args, ArgType::buffer, buffer);
}

void gpushim_args_struct(gpushim_kernel_args* args, const void* value, size_t bytes, size_t alignment) {
  if (args == nullptr) return;
  Pack& pack = *pack_of(args);
  if (value != nullptr && bytes != 0 && std::has_single_bit(alignment))
    return pack.add(ArgType::structure, value, bytes);
  pack.spoil(Pack::State::bad_struct);
}

[[gnu::hot, gnu::flatten]] gpushim_status gpushim_launch(gpushim_kernel kernel, gpushim_dim3 grid, gpushim_dim3 block,
                                                         size_t shared_bytes, gpushim_stream stream,
                                                         const gpushim_kernel_args* args) {
  return enter(__func__, [&] {
    ThreadState& thread = this_thread();
    Pin<Kernel>(kernel, thread)
        ->launch({grid, block, size(shared_bytes, "shared_bytes")}, Given(stream, thread).get(),
                 reinterpret_cast<const Pack*>(args), thread);
  });
}
