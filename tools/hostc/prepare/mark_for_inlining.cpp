// Marks every function that is not recursive for inlining, so that a kernel's barriers are all in one function.
//
//   define void @f(ptr noalias %p) { barrier() }    =>    define void @f(ptr %p) alwaysinline { barrier() }
//
// `__restrict__` is dropped around synchronisation, where other threads write through the same pointer.
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>

#include "prepare/passes.hpp"
#include "primitives.hpp"

namespace gpushim::hostc {

void mark_for_inlining(Module& module) {
  SmallPtrSet<const Function*, 16> synchronizing;
  const auto synchronizes = [&](const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    return is_barrier(&instruction) || is_warp_operation(&instruction) || isa<FenceInst>(instruction) ||
           (call && synchronizing.contains(call->getCalledFunction()));
  };
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
    for (const CallGraphNode* node : *component) {
      Function* function = node->getFunction();
      if (!function || function->isDeclaration()) continue;
      if (!component.hasCycle() && !is_kernel(*function)) function->addFnAttr(Attribute::AlwaysInline);
      if (none_of(instructions(*function), synchronizes)) continue;
      synchronizing.insert(function);
      for (Argument& parameter : function->args()) {
        if (!parameter.onlyReadsMemory()) parameter.removeAttr(Attribute::NoAlias);
      }
    }
  }
}

}  // namespace gpushim::hostc
