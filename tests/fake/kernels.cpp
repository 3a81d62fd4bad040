// The kernels that the fake driver can run: the library's own and the tests' common ones, a thread at a time.
#include <cstring>
#include <utility>

#include "fake/fake.hpp"

namespace {

fake::Dim3 threadIdx, blockIdx, blockDim, gridDim;
unsigned atomicAdd(unsigned* to, unsigned value) { return std::exchange(*to, *to + value); }

}  // namespace

#define __global__
#define __device__
#define GPUSHIM_DEVICE_CODE
#include "core/copy_kernels.cuh"
#include "support/kernels.cuh"

namespace fake {
namespace {

using Binder = std::function<std::function<void()>(void**)>;

template <class T>
void read(T& value, void**& arguments) {
  std::memcpy(static_cast<void*>(&value), *arguments++, sizeof(T));  // NOLINT(bugprone-sizeof-expression)
}

template <class... Args>
Binder binder(void (*kernel)(Args...)) {
  return [kernel](void** arguments) -> std::function<void()> {
    std::tuple<Args...> values;
    std::apply([&](Args&... each) { (read(each, arguments), ...); }, values);
    return [=] { std::apply(kernel, values); };
  };
}

void poke_or_fault(char* block, long offset) {
  if (driver().find(block + offset) != nullptr) return poke(block, offset);
  current->fault = kIllegalAddress;
}

void fill_at_once(unsigned* to, unsigned n, unsigned value, unsigned /*rounds*/) { fill_late(to, n, value, 0); }

}  // namespace

std::function<void()> bind_kernel(const Function& function, Dim3 grid, Dim3 block, void** arguments) {
  static const auto* const kKernels = new std::map<std::string, Binder>{
      {"gpushim_copy_section", binder(gpushim::gpushim_copy_section)},
      {"gpushim_fill_pattern", binder(gpushim::gpushim_fill_pattern)},
      {"axpy", binder(axpy)},
      {"mix", binder(mix)},
      {"fill_late", binder(fill_at_once)},
      {"count_unequal", binder(count_unequal)},
      {"poke", binder(poke_or_fault)},
  };
  const auto found = kKernels->find(function.info.symbol);
  const auto thread = found != kKernels->end() ? found->second(arguments) : nullptr;
  return [=, context = function.context, loaded = function.loaded] {
    if (!*loaded) context->fault = kIllegalAddress;
    if (!thread) return;
    gridDim = grid;
    blockDim = block;
    for (blockIdx.x = 0; blockIdx.x < grid.x; ++blockIdx.x) {
      for (threadIdx.x = 0; threadIdx.x < block.x; ++threadIdx.x) thread();
    }
  };
}

}  // namespace fake
