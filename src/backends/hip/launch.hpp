// What differs when kernels are loaded and launched through HIP.
#pragma once

#include "backends/gpu/device.hpp"
#include "backends/hip/api.hpp"

namespace gpushim::hip {

std::unique_ptr<backend::Module> load_module(gpu::Device& device, Program program);
std::unique_ptr<backend::Graph> create_graph(gpu::Device& device, const OwnApi& own);

}  // namespace gpushim::hip
