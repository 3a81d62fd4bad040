// The host back end: kernels on the CPU cores.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "backends/backend.hpp"

namespace gpushim::host {

// Compiles one kernel of an image again, for one block size. It runs on a background thread, possibly while the
// process exits, and may throw: the kernel then keeps its general form.
using Specializer = Program (*)(std::string_view recipe, const std::string& target, const std::string& symbol,
                                gpushim_dim3 block);

// Cheap: it starts no thread and reads no file until it is used. With no specializer, kernels stay as they are.
std::unique_ptr<backend::Device> open_device(Specializer specializer);

// The values of Program::target that this CPU can run, the fastest first.
std::span<const std::string_view> runnable_targets();

}  // namespace gpushim::host
