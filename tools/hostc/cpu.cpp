#include "cpu.hpp"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

#include "support/error.hpp"

namespace gpushim::hostc {
namespace {

constexpr StringLiteral kX86 = "x86_64-unknown-linux-gnu";
constexpr CpuLevel kLevels[] = {
    {"x86-64", kX86, "x86-64", 16, 0, false, 'b'},
    {"x86-64-v2", kX86, "x86-64-v2", 16, 0, false, 'b'},
    {"x86-64-v3", kX86, "x86-64-v3", 32, 4, false, 'd'},
    {"x86-64-v4", kX86, "x86-64-v4", 64, 1, true, 'e'},
    {"aarch64", "aarch64-unknown-linux-gnu", "generic", 16, 0, false, 0},
};

StringRef this_machine() {
  if (Triple(sys::getProcessTriple()).isAArch64()) return "aarch64";
  const StringMap<bool> features = sys::getHostCPUFeatures();
  const auto has = [&](std::initializer_list<StringRef> names) {
    return all_of(names, [&](StringRef name) { return features.lookup(name); });
  };
  if (!has({"sse4.2", "popcnt", "cx16"})) return "x86-64";
  if (!has({"avx2", "fma", "bmi2", "f16c", "lzcnt", "movbe"})) return "x86-64-v2";
  return has({"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"}) ? "x86-64-v4" : "x86-64-v3";
}

const CpuLevel& find_level(StringRef name) {
  std::vector<std::string> names;
  for (const CpuLevel& level : kLevels) {
    if (level.name == name) return level;
    names.push_back(level.name.str());
  }
  fail(GPUSHIM_ERROR_INVALID_VALUE, "unknown CPU '", name.str(), "'; the CPUs are ", gpushim::join(names));
}

std::unique_ptr<TargetMachine> make_machine(const CpuLevel& level) {
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  // An unrolled statement is later repeated for several vectors, so `#pragma unroll` gets less room than on a GPU.
  const char* const settings[] = {"gpushim-hostc", "-unroll-threshold=300", "-pragma-unroll-threshold=1200",
                                  "-unroll-peel-max-count=0"};
  cl::ParseCommandLineOptions(std::size(settings), settings);
  std::string error;
  const llvm::Target* target = TargetRegistry::lookupTarget(Triple(level.triple), error);
  if (!target) fail(GPUSHIM_ERROR_INVALID_VALUE, "this LLVM cannot compile for ", level.name.str(), ": ", error);
  return std::unique_ptr<TargetMachine>(
      target->createTargetMachine(Triple(level.triple), level.llvm_name, "", {}, Reloc::PIC_));
}

}  // namespace

struct Cpu::Optimizer {
  explicit Optimizer(TargetMachine* machine) : builder(machine) {
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
  }

  // Our own passes change the IR behind the managers' backs, so no result is kept.
  template <class Unit>
  void run(Unit& unit, AnalysisManager<Unit>& analyses, StringRef pipeline) {
    PassManager<Unit> passes;
    cantFail(builder.parsePassPipeline(passes, pipeline));
    passes.run(unit, analyses);
    loops.clear();
    functions.clear();
    components.clear();
    modules.clear();
  }

  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
};

Cpu::Cpu(StringRef wanted)
    : CpuLevel(find_level(wanted.empty() ? this_machine() : wanted)),
      machine_(make_machine(*this)),
      optimizer_(std::make_unique<Optimizer>(machine_.get())) {}

Cpu::~Cpu() = default;

void Cpu::set_target(Module& module) const {
  module.setTargetTriple(Triple(triple));
  module.setDataLayout(machine_->createDataLayout());
}

void Cpu::run(Function& function, StringRef pipeline) const {
  optimizer_->run(function, optimizer_->functions, pipeline);
}

void Cpu::run(Module& module, StringRef pipeline) const { optimizer_->run(module, optimizer_->modules, pipeline); }

std::string Cpu::emit_object(Module& module) const {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    // A failed assert leaves by an exception.
    function.setUWTableKind(UWTableKind::Async);
    function.addFnAttr("prefer-vector-width", std::to_string(vector_bytes * 8));
  }
  SmallString<0> object;
  raw_svector_ostream stream(object);
  legacy::PassManager passes;
  machine_->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::ObjectFile);
  passes.run(module);
  return std::string(object);
}

}  // namespace gpushim::hostc
