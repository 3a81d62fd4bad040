#include "core/nvtx.hpp"

#include <array>
#include <cstdint>

#include "support/library.hpp"
#include "support/once.hpp"
#include "support/settings.hpp"

namespace gpushim {
namespace {

constexpr std::uint32_t kVersion = 3;
constexpr std::uint32_t kCallbacksTable = 1;
constexpr std::uint32_t kVersionTable = 3;
constexpr int kCoreModule = 1;
constexpr std::size_t kRangePushA = 9;
constexpr std::size_t kRangePop = 11;

// How many functions each of NVTX's modules has, counting an unused first.
constexpr std::array<unsigned, 7> kModuleSizes = {0, 16, 9, 15, 7, 16, 7};

using Function = void (*)();
constinit std::array<std::array<Function, 16>, kModuleSizes.size()> functions{};
constinit std::array<std::array<Function*, 17>, kModuleSizes.size()> tables{};

int get_module_table(int module, Function*** table, unsigned* size) {
  const auto index = static_cast<std::size_t>(module);
  if (index == 0 || index >= kModuleSizes.size()) return 0;
  for (std::size_t i = 1; i < kModuleSizes[index]; ++i) tables[index][i] = &functions[index][i];
  if (table != nullptr) *table = tables[index].data();
  if (size != nullptr) *size = kModuleSizes[index];
  return 1;
}

struct Callbacks {
  std::size_t size = sizeof(Callbacks);
  decltype(&get_module_table) get = get_module_table;
};

struct Version {
  std::size_t size = sizeof(Version);
  std::uint32_t version = kVersion;
  std::uint32_t reserved = 0;
  void (*tell_tools_version)(std::uint32_t) = [](std::uint32_t) {};
};

const void* get_export_table(std::uint32_t id) {
  static constexpr Callbacks kCallbacks;
  static constexpr Version kVersionInfo;
  if (id == kCallbacksTable) return &kCallbacks;
  return id == kVersionTable ? &kVersionInfo : nullptr;
}

Nvtx connect() {
  const auto path = environment("NVTX_INJECTION64_PATH");
  Attempts attempts;
  const auto tool = path ? Library::open(*path, attempts) : std::nullopt;
  int (*initialise)(decltype(&get_export_table)) = nullptr;
  if (tool) tool->resolve(initialise, "InitializeInjectionNvtx2", false);
  if (initialise == nullptr || initialise(get_export_table) == 0) return {};
  return {reinterpret_cast<decltype(Nvtx::push)>(functions[kCoreModule][kRangePushA]),
          reinterpret_cast<decltype(Nvtx::pop)>(functions[kCoreModule][kRangePop])};
}

}  // namespace

const Nvtx& nvtx() { return once<connect>(); }

}  // namespace gpushim
