#include "core/profile.hpp"

#include <algorithm>

#include "api/entry.hpp"
#include "core/runtime.hpp"
#include "core/tune.hpp"

using namespace gpushim;
using namespace gpushim::api;

gpushim_status gpushim_range_push(const char* name) {
  return enter(__func__, [&] {
    Runtime::get();
    profile::push_range(required(name, "name"));
  });
}

gpushim_status gpushim_range_pop() { return enter(__func__, profile::pop_range); }

gpushim_status gpushim_kernel_tune(gpushim_kernel kernel, const gpushim_shape* shapes, size_t count,
                                   gpushim_stream stream, const gpushim_kernel_args* args, size_t* fastest,
                                   double* milliseconds) {
  return enter(__func__, [&] {
    size_t& out = result(fastest, "fastest");
    const Timings timings = tune(*Pin<Kernel>(kernel), {required(shapes, "shapes"), size(count, "count")},
                                 Given(stream).get(), reinterpret_cast<const Pack*>(args));
    out = timings.fastest;
    if (milliseconds != nullptr) std::ranges::copy(timings.milliseconds, milliseconds);
  });
}
