#include "backends/hip/launch.hpp"

#include "backends/gpu/graph.hpp"
#include "backends/gpu/module.hpp"
#include "support/log.hpp"

namespace gpushim::hip {
namespace {

class Kernel final : public gpu::Kernel {
 public:
  using gpu::Kernel::Kernel;

  void launch(const backend::Launch& launch, backend::NativeStream stream) override {
    check_extent(launch);
    gpu::Kernel::launch(launch, stream);
  }

  // The hardware counts threads, not blocks, in 32 bits.
  static void check_extent(const backend::Launch& launch) {
    const gpushim_dim3& grid = launch.grid;
    const gpushim_dim3& block = launch.block;
    if ((std::uint64_t{grid.x} * block.x | std::uint64_t{grid.y} * block.y | std::uint64_t{grid.z} * block.z) >
        UINT32_MAX) [[unlikely]] {
      fail(GPUSHIM_ERROR_INVALID_LAUNCH, "the grid ", grid, " of blocks ", block, " has more than ", UINT32_MAX,
           " threads along an axis, which is an AMD GPU's limit; let each thread loop over several elements");
    }
  }
};

// It keeps its image, which the runtime does not copy.
class Module final : public gpu::Module {
 public:
  using gpu::Module::Module;

  std::unique_ptr<backend::Kernel> kernel(const KernelInfo& info) override {
    return std::make_unique<Kernel>(device_, function(info.symbol));
  }
};

// Each change to an instance takes new memory for the arguments, which HIP frees only with the instance. So the graph
// is kept up to date too, and now and then is instantiated afresh.
class Graph final : public gpu::Graph {
 public:
  Graph(gpu::Device& device, const OwnApi& own) : gpu::Graph(device), own_(own) {}

  // HIP does not promise to keep an instance until it has finished.
  ~Graph() override {
    if (instance_ != nullptr) quietly([&] { device_.sync(); });
  }

  void add(backend::Kernel& kernel, const backend::Launch& launch) override {
    const KernelNode node = node_for(kernel, launch);
    add_node(&node);
  }

  void change(std::size_t index, backend::Kernel& kernel, const backend::Launch& launch) override {
    const KernelNode node = node_for(kernel, launch);
    device_.call(own_.graph_set_node, nodes_[index], &node);
    change_node(index, &node);
    ++changes_;
  }

  void submit(backend::NativeStream stream) override {
    if (changes_ > kChangesPerInstance) {
      device_.sync();
      void* const old = instance_;
      finish();
      changes_ = 0;
      device_.call(api_.graph_destroy_instance, old);
    }
    gpu::Graph::submit(stream);
  }

 private:
  static constexpr std::size_t kChangesPerInstance = 16384;

  static KernelNode node_for(backend::Kernel& kernel, const backend::Launch& launch) {
    Kernel::check_extent(launch);
    return {launch.block, nullptr, kernel.native(), launch.grid, launch.values, launch.shared_bytes};
  }

  const OwnApi& own_;
  std::size_t changes_ = 0;
};

}  // namespace

std::unique_ptr<backend::Module> load_module(gpu::Device& device, Program program) {
  return std::make_unique<Module>(device, std::move(program));
}

std::unique_ptr<backend::Graph> create_graph(gpu::Device& device, const OwnApi& own) {
  return std::make_unique<Graph>(device, own);
}

}  // namespace gpushim::hip
