// Marks every function that is not recursive for inlining, so that a kernel's barriers are all in one function.
//
//   define void @f(ptr noalias %p) { barrier() }    =>    define void @f(ptr %p) alwaysinline { barrier() }
//
// `__restrict__` is dropped around synchronisation, where other threads write through the same pointer. A function
// that inlining would make too long is refused.
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Demangle/Demangle.h>

#include "prepare/passes.hpp"
#include "primitives.hpp"
#include "support/error.hpp"

namespace gpushim::hostc {
namespace {

constexpr uint64_t kMostInstructions = 2'000'000;

// Calls that nest can double the code with each level. The callees have been counted.
void count_inlined(const Function& function, DenseMap<const Function*, uint64_t>& lengths) {
  uint64_t length = 0;
  for (const Instruction& instruction : instructions(function)) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    length += 1 + (call ? lengths.lookup(call->getCalledFunction()) : 0);
  }
  if (length > kMostInstructions) {
    fail(GPUSHIM_ERROR_COMPILE_FAILED, "'", demangle(function.getName()),
         "' is too long: with the functions that it calls it has more than 2 million instructions");
  }
  if (function.hasFnAttribute(Attribute::AlwaysInline)) lengths[&function] = length;
}

}  // namespace

void mark_for_inlining(Module& module) {
  SmallPtrSet<const Function*, 16> synchronizing;
  const auto synchronizes = [&](const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    return is_barrier(&instruction) || is_warp_operation(&instruction) || isa<FenceInst>(instruction) ||
           (call && synchronizing.contains(call->getCalledFunction()));
  };
  DenseMap<const Function*, uint64_t> lengths;
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
    for (const CallGraphNode* node : *component) {
      Function* function = node->getFunction();
      if (!function || function->isDeclaration()) continue;
      if (!component.hasCycle() && !is_kernel(*function)) function->addFnAttr(Attribute::AlwaysInline);
      count_inlined(*function, lengths);
      if (none_of(instructions(*function), synchronizes)) continue;
      synchronizing.insert(function);
      for (Argument& parameter : function->args()) {
        if (!parameter.onlyReadsMemory()) parameter.removeAttr(Attribute::NoAlias);
      }
    }
  }
}

}  // namespace gpushim::hostc
