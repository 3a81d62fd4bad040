// Reports, by name and line, what is left in the kernels that a CPU cannot run.
//
//   call asm "bar.sync 1;"    =>    kernel.cu:7:3: error: the host back end does not support inline PTX ("bar.sync 1;")
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InlineAsm.h>

#include <set>

#include "frontend.hpp"
#include "maths.hpp"
#include "prepare/passes.hpp"
#include "primitives.hpp"
#include "support/error.hpp"

namespace gpushim::hostc {
namespace {

// The innermost place in the user's own files.
std::string place_of(const Instruction& instruction) {
  const DILocation* place = instruction.getDebugLoc().get();
  while (place && place->getInlinedAt() && place->getFilename().contains(kBuiltInFolder.drop_front())) {
    place = place->getInlinedAt();
  }
  if (!place) return demangle(instruction.getFunction()->getName());
  return text(place->getFilename().str(), ":", place->getLine(), ":", place->getColumn());
}

std::string unsupported(const std::string& what) { return "the host back end does not support " + what; }

std::string check_call(CallInst& call) {
  if (const auto* assembly = dyn_cast<InlineAsm>(call.getCalledOperand())) {
    return unsupported(
        text("inline PTX (\"", StringRef(assembly->getAsmString()).trim().split('\n').first.str(), "\")"));
  }
  if ((is_barrier(&call) || is_warp_operation(&call)) && !is_kernel(*call.getFunction())) {
    return unsupported("barriers and warp operations in a recursive function");
  }
  const auto* callee = cast<Function>(call.getCalledOperand());
  const StringRef name = callee->getName();
  if (name.starts_with("llvm.nvvm.")) return unsupported("the GPU instruction " + name.drop_front(5).str());
  if (name.starts_with("llvm.va_")) return unsupported("variadic functions");
  if (is_kernel(*callee)) return unsupported("device-side launch");
  if (!callee->isDeclaration() || callee->isIntrinsic() || primitive_of(&call) != Primitive::kNone ||
      name == "vprintf" || is_library_function(name)) {
    return "";
  }
  return text("'", demangle(name), "' is not defined");
}

std::string check_operand(const Value* operand, const Function& function) {
  if (const auto* expression = dyn_cast<ConstantExpr>(operand)) {
    for (const Value* part : expression->operands()) {
      if (std::string problem = check_operand(part, function); !problem.empty()) return problem;
    }
  }
  const auto* variable = dyn_cast<GlobalVariable>(operand);
  if (!variable) return "";
  if (is_shared_variable(variable)) {
    return is_kernel(function) ? ""
                               : unsupported("naming a __shared__ variable in a recursive function; pass a pointer");
  }
  return variable->isDeclaration() ? text("'", demangle(variable->getName()), "' is not defined") : "";
}

std::string check(Instruction& instruction) {
  for (const Value* operand : instruction.operands()) {
    if (std::string problem = check_operand(operand, *instruction.getFunction()); !problem.empty()) return problem;
  }
  if (auto* call = dyn_cast<CallInst>(&instruction)) return check_call(*call);
  const auto* array = dyn_cast<AllocaInst>(&instruction);
  return array && !array->isStaticAlloca() ? unsupported("alloca and arrays of variable length") : "";
}

// `asm volatile("" ::: "memory")` only restrains the optimiser.
void replace_empty_assembly(Function& function) {
  for (CallInst* call : all<CallInst>(function)) {
    const auto* assembly = dyn_cast<InlineAsm>(call->getCalledOperand());
    if (!assembly || !StringRef(assembly->getAsmString()).trim().empty() || !call->getType()->isVoidTy()) continue;
    Builder(call).CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
    call->eraseFromParent();
  }
}

}  // namespace

void refuse_unsupported(Module& module) {
  std::set<std::string> reported;
  for (Function& function : module) {
    replace_empty_assembly(function);
    for (Instruction& instruction : instructions(function)) {
      const std::string problem = check(instruction);
      if (problem.empty()) continue;
      const std::string line = text(place_of(instruction), ": error: ", problem, "\n");
      if (reported.insert(line).second) errs() << line;
    }
  }
  if (!reported.empty()) fail(GPUSHIM_ERROR_COMPILE_FAILED, module.getSourceFileName(), " did not compile");
}

}  // namespace gpushim::hostc
