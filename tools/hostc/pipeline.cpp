#include "pipeline.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>

#include "finish/passes.hpp"
#include "frontend.hpp"
#include "link.hpp"
#include "maths.hpp"
#include "prepare/passes.hpp"
#include "primitives.hpp"
#include "support/error.hpp"
#include "variant.hpp"

namespace gpushim::hostc {
namespace {

// For the widened code.
constexpr StringLiteral kPolish =
    "sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,jump-threading,simplifycfg,"
    "loop-mssa(licm),early-cse,instcombine<no-verify-fixpoint>,adce,simplifycfg";

void verify(const Module& module) {
  if (verifyModule(module, &errs()))
    fail(GPUSHIM_ERROR_INTERNAL, "the host compiler made invalid code; please report this kernel");
}

void for_each_definition(Module& module, function_ref<void(Function&)> pass) {
  for (Function& function : module) {
    if (!function.isDeclaration()) pass(function);
  }
}

void prepare(Module& module, const Cpu& cpu) {
  cpu.set_target(module);
  retarget(module);
  describe_maths(module);
  cpu.run(module, "globaldce");
  refuse_excess(module);
  number_functions(module);
  for_each_definition(module, bound_unrolling);
  for_each_definition(module, match_gpu_arithmetic);
  mark_for_inlining(module);
  cpu.run(module, "function(sroa,lower-expect),always-inline,globaldce,function(lower-constant-intrinsics)");
  for_each_definition(module, [&](Function& function) {
    simplify(function, cpu);
    expand_memory_calls(function);
    fuse_multiply_add(function);
  });
  cpu.run(module, "globaldce");
  refuse_unsupported(module);
  StripDebugInfo(module);
  seal_maths(module);
  call_services(module);
  pass_thread_context(module);
  verify(module);
}

std::unique_ptr<Module> read_recipe(const std::string& recipe, LLVMContext& context) {
  auto module = parseBitcodeFile(MemoryBufferRef(recipe, "recipe"), context);
  if (!module)
    fail(GPUSHIM_ERROR_COMPILE_FAILED,
         "the input is not a recipe that this compiler can read: ", toString(module.takeError()));
  return std::move(*module);
}

std::string write_recipe(const Module& module) {
  std::string recipe;
  raw_string_ostream stream(recipe);
  WriteBitcodeToFile(module, stream);
  return recipe;
}

void check_expressions(const ParsedSource& source) {
  for (const auto& [symbol, texts] : source.expressions) {
    const Function* named = source.module->getFunction(symbol);
    if (!named || !is_kernel(*named))
      fail(GPUSHIM_ERROR_COMPILE_FAILED, "--kernel=", texts[0], " is not the name of a kernel");
  }
}

std::vector<Function*> wanted_kernels(Module& module, const Options& options) {
  std::vector<Function*> kernels;
  for (Function& function : module) {
    if (!is_kernel(function)) continue;
    function.setLinkage(GlobalValue::InternalLinkage);
    if (options.specialize.empty() || function.getName() == options.specialize) kernels.push_back(&function);
  }
  if (kernels.empty() && !options.specialize.empty())
    fail(GPUSHIM_ERROR_COMPILE_FAILED, "the recipe has no kernel ", options.specialize);
  return kernels;
}

}  // namespace

Program compile(const std::string& input, const Options& options) {
  const Cpu cpu(options.cpu);
  LLVMContext context;
  ParsedSource source;
  std::string recipe;
  std::vector<BlockSize> blocks = options.blocks;
  if (options.specialize.empty()) {
    source = parse_source(input, options, cpu.triple, context);
    prepare(*source.module, cpu);
    check_expressions(source);
    if (options.keep_recipe) recipe = write_recipe(*source.module);
    blocks.insert(blocks.begin(), BlockSize{});
  } else {
    source.module = read_recipe(input, context);
  }
  Module& module = *source.module;

  Program program{.target = cpu.name.str()};
  const std::vector<GlobalVariable*> variables = module_variables(module);
  for (const GlobalVariable* variable : variables) {
    if (variable->isExternallyInitialized()) program.globals.push_back(variable->getName().str());
  }
  for_each_definition(module, [&](Function& function) {
    if (!is_kernel(function)) finish(function);
  });
  std::vector<CompiledKernel> kernels;
  for (Function* kernel : wanted_kernels(module, options)) {
    const std::string symbol = kernel->getName().str();
    program.kernels.push_back({symbol, source.expressions[symbol], parameters_of(*kernel)});
    kernels.push_back({symbol, static_cast<uint32_t>(kernel->getFnAttributeAsParsedInteger(kKernelAttribute))});
    cpu.run(*kernel, "scalarizer,sroa");
    for (const BlockSize& block : blocks) add_variant(kernels.back(), *kernel, block, cpu);
    kernel->eraseFromParent();
  }
  describe_module(module, kernels, variables, options.specialize.empty(), recipe);
  call_vector_maths(module, cpu);
  cpu.run(module, "globaldce");
  verify(module);
  for_each_definition(module, [&](Function& function) { cpu.run(function, kPolish); });
  if (options.print_ir) module.print(errs(), nullptr);
  const std::vector<std::string> libraries = needed_libraries(module);
  program.image = link_image(cpu.emit_object(module), libraries);
  return program;
}

}  // namespace gpushim::hostc
