// The fake driver's modules, launches and graphs. With FAKE_OLD it lacks all that came after CUDA 11.4.
#include <cstdint>
#include <cstring>
#include <list>

#include "compile/image.hpp"
#include "fake/fake.hpp"

namespace fake {

struct KernelNode {
  void* function;
  Dim3 grid;
  Dim3 block;
  unsigned shared_bytes;
  void** arguments;
  void** extra;
};

namespace {

struct Module {
  std::list<Function> functions;
  std::map<std::string, std::uint64_t> globals;
  std::shared_ptr<bool> loaded = std::make_shared<bool>(true);

  Module() = default;
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module() { *loaded = false; }
};

// Like the real driver, it trusts the image for its length.
gpushim::Program describe(const char* image) {
  const std::string_view unbounded(image, gpushim::kMaxImageBytes);
  if (image[0] == '\x7F') return gpushim::describe_cubin(unbounded);
  if (image[0] == '\x50' && image[1] == '\xED') return gpushim::describe_fatbin(unbounded);
  return gpushim::describe_ptx(image);
}

int bind_node(const KernelNode& node, const Context& context, std::function<void()>& work) {
  const auto& function = *static_cast<Function*>(node.function);
  if (function.context != &context) return kInvalidHandle;
  const unsigned threads = node.block.x * node.block.y * node.block.z;
  if (node.grid.x == 0 || node.grid.y == 0 || node.grid.z == 0 || threads == 0 || threads > 1024 ||
      node.shared_bytes > static_cast<unsigned>(function.dynamic_shared_limit)) {
    return kInvalidValue;
  }
  work = bind_kernel(function, node.grid, node.block, node.arguments);
  return kOk;
}

// Only chains.
struct Graph {
  struct Node {
    Graph* graph;
    std::size_t position;
  };
  std::vector<std::function<void()>> work;
  std::list<Node> nodes;  // none in an instance
};

}  // namespace

FAKE_EXPORT int cuModuleLoadDataEx(void** handle, const void* image, unsigned /*count*/, int* /*options*/,
                                   void** /*values*/) {
  return in_context(__func__, [&](Context& context) {
    gpushim::Program program = describe(static_cast<const char*>(image));
    auto* module = new Module;
    for (auto& info : program.kernels)
      module->functions.push_back({.info = std::move(info), .context = &context, .loaded = module->loaded});
    for (const std::string& symbol : program.globals) module->globals[symbol] = 0;
    return create(handle, module);
  });
}

FAKE_EXPORT int cuModuleUnload(void* handle) {
  return enter(__func__, [&] { return destroy<Module>(handle); });
}

FAKE_EXPORT int cuModuleGetFunction(void** handle, void* module, const char* name) {
  return in_context(__func__, [&](Context&) {
    for (Function& function : static_cast<Module*>(module)->functions) {
      if (function.info.symbol != name) continue;
      *handle = &function;
      return kOk;
    }
    return kNotFound;
  });
}

FAKE_EXPORT int cuModuleGetGlobal_v2(void** address, std::size_t* bytes, void* module, const char* name) {
  return in_context(__func__, [&](Context&) {
    auto& globals = static_cast<Module*>(module)->globals;
    if (!globals.contains(name)) return kNotFound;
    *address = &globals[name];
    *bytes = sizeof(std::uint64_t);
    return kOk;
  });
}

FAKE_EXPORT int cuFuncGetAttribute(int* value, int attribute, void* function) {
  return in_context(__func__, [&](Context&) {
    *value = attribute == 0 ? 1024 : attribute == 8 ? static_cast<Function*>(function)->dynamic_shared_limit : 0;
    return kOk;
  });
}

#ifndef FAKE_LACKS_A_FUNCTION
FAKE_EXPORT int cuFuncSetAttribute(void* function, int attribute, int value) {
  return in_context(__func__, [&](Context&) {
    if (attribute != 8 || value > 227 * 1024) return kInvalidValue;
    static_cast<Function*>(function)->dynamic_shared_limit = value;
    return kOk;
  });
}
#endif

FAKE_EXPORT int cuOccupancyMaxPotentialBlockSize(int* blocks, int* threads, void* /*function*/, void* /*callback*/,
                                                 std::size_t /*shared_bytes*/, int /*limit*/) {
  return in_context(__func__, [&](Context&) {
    *blocks = 8;
    *threads = 1024;
    return kOk;
  });
}

#ifdef FAKE_DOES_NOTHING
FAKE_EXPORT int cuLaunchKernel() { return kOk; }
#else
FAKE_EXPORT int cuLaunchKernel(void* function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
                               unsigned bz, unsigned shared_bytes, void* handle, void** arguments, void** extra) {
  return on_stream(__func__, handle, [&](Stream& stream) {
    std::function<void()> work;
    const int result =
        bind_node({function, {gx, gy, gz}, {bx, by, bz}, shared_bytes, arguments, extra}, *stream.context, work);
    if (result == kOk) stream.add(work);
    return result;
  });
}
#endif

FAKE_EXPORT int cuGraphCreate(void** handle, unsigned /*flags*/) {
  return enter(__func__, [&] { return create(handle, new Graph); });
}

FAKE_EXPORT int cuGraphAddKernelNode(void** node, void* handle, void* const* after, std::size_t count,
                                     const KernelNode* kernel) {
  return in_context(__func__, [&](Context& context) -> int {
    auto& graph = *static_cast<Graph*>(handle);
    if (graph.nodes.empty() ? count != 0 : count != 1 || *after != &graph.nodes.back()) return kInvalidValue;
    *node = &graph.nodes.emplace_back(Graph::Node{&graph, graph.work.size()});
    return bind_node(*kernel, context, graph.work.emplace_back());
  });
}

FAKE_EXPORT int cuGraphInstantiateWithFlags(void** executable, void* graph, unsigned long long /*flags*/) {
  return in_context(__func__,
                    [&](Context&) { return create(executable, new Graph{static_cast<Graph*>(graph)->work}); });
}

FAKE_EXPORT int cuGraphExecKernelNodeSetParams(void* executable, void* node, const KernelNode* kernel) {
  return in_context(__func__, [&](Context& context) {
    return bind_node(*kernel, context,
                     static_cast<Graph*>(executable)->work.at(static_cast<Graph::Node*>(node)->position));
  });
}

FAKE_EXPORT int cuGraphKernelNodeSetParams(void* handle, const KernelNode* kernel) {
  const auto& node = *static_cast<Graph::Node*>(handle);
  return in_context(__func__,
                    [&](Context& context) { return bind_node(*kernel, context, node.graph->work.at(node.position)); });
}

FAKE_EXPORT int cuGraphLaunch(void* executable, void* handle) {
  return on_stream(__func__, handle, [&](Stream& stream) {
    for (const auto& work : static_cast<Graph*>(executable)->work) stream.add(work);
    return kOk;
  });
}

FAKE_EXPORT int cuGraphDestroy(void* handle) {
  return enter(__func__, [&] { return destroy<Graph>(handle); });
}

FAKE_EXPORT int cuGraphExecDestroy(void* handle) {
  return enter(__func__, [&] { return destroy<Graph>(handle); });
}

#ifndef FAKE_OLD
FAKE_EXPORT int cuFuncGetName(const char** name, void* function) {
  *name = static_cast<Function*>(function)->info.symbol.c_str();
  return kOk;
}

FAKE_EXPORT int cuModuleGetFunctionCount(unsigned* count, void* module) {
  *count = static_cast<unsigned>(static_cast<Module*>(module)->functions.size());
  return kOk;
}

FAKE_EXPORT int cuModuleEnumerateFunctions(void** functions, unsigned /*count*/, void* module) {
  for (Function& function : static_cast<Module*>(module)->functions) *functions++ = &function;
  return kOk;
}

FAKE_EXPORT int cuFuncGetParamInfo(void* function, std::size_t index, std::size_t* offset, std::size_t* size) {
  const auto& parameters = static_cast<Function*>(function)->info.parameters;
  if (index >= parameters.size()) return kInvalidValue;
  *offset = parameters[index].offset;
  *size = parameters[index].size;
  return kOk;
}
#endif

}  // namespace fake
