#include "backends/gpu/graph.hpp"

#include "backends/gpu/module.hpp"

namespace gpushim::gpu {
namespace {

KernelNode node_for(backend::Kernel& kernel, const backend::Launch& launch) {
  static_cast<Kernel&>(kernel).allow_shared(launch.shared_bytes);
  return {kernel.native(), launch.grid, launch.block, launch.shared_bytes, launch.values, nullptr};
}

}  // namespace

Graph::Graph(Device& device) : device_(device), api_(device.api()) { device_.call(api_.graph_create, &graph_, 0); }

// The driver frees an instance that is still running once it has finished.
Graph::~Graph() {
  if (instance_ != nullptr) device_.destroy(api_.graph_destroy_instance, instance_);
  device_.destroy(api_.graph_destroy, graph_);
}

void Graph::add(backend::Kernel& kernel, const backend::Launch& launch) {
  const KernelNode node = node_for(kernel, launch);
  add_node(&node);
}

void Graph::add_node(const void* node) {
  void* added = nullptr;
  device_.call(api_.graph_add, &added, graph_, nodes_.empty() ? nullptr : &nodes_.back(), nodes_.empty() ? 0 : 1, node);
  nodes_.push_back(added);
}

void Graph::finish() { device_.call(api_.graph_instantiate, &instance_, graph_, 0); }

void Graph::change(std::size_t index, backend::Kernel& kernel, const backend::Launch& launch) {
  const KernelNode node = node_for(kernel, launch);
  change_node(index, &node);
}

void Graph::change_node(std::size_t index, const void* node) {
  device_.call(api_.graph_change, instance_, nodes_[index], node);
}

void Graph::submit(backend::NativeStream stream) { device_.call(api_.graph_launch, instance_, stream); }

std::unique_ptr<backend::Graph> Device::create_graph() {
  const bool has_all = api_.graph_create && api_.graph_add && api_.graph_instantiate && api_.graph_change &&
                       api_.graph_launch && api_.graph_destroy && api_.graph_destroy_instance;
  return has_all ? std::make_unique<Graph>(*this) : nullptr;
}

}  // namespace gpushim::gpu
