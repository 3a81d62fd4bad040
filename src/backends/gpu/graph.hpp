// Graphs of kernel nodes.
#pragma once

#include <vector>

#include "backends/gpu/device.hpp"

namespace gpushim::gpu {

// CUDA_KERNEL_NODE_PARAMS_v1.
struct KernelNode {
  void* function;
  gpushim_dim3 grid;
  gpushim_dim3 block;
  unsigned shared_bytes;
  const void* const* values;
  void** extra;
};

class Graph : public backend::Graph {
 public:
  explicit Graph(Device& device);
  ~Graph() override;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  void add(backend::Kernel& kernel, const backend::Launch& launch) override;
  void finish() final;
  void change(std::size_t index, backend::Kernel& kernel, const backend::Launch& launch) override;
  void submit(backend::NativeStream stream) override;

 protected:
  // `node` is the vendor's struct.
  void add_node(const void* node);
  void change_node(std::size_t index, const void* node);

  Device& device_;
  const Api& api_;
  void* graph_ = nullptr;  // its nodes name those of the instance
  void* instance_ = nullptr;
  std::vector<void*> nodes_;
};

}  // namespace gpushim::gpu
