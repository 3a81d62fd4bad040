// Lets the block's other threads run while one waits for them, as a GPU does. Otherwise the waiting thread would keep
// the CPU for ever.
//
//   while (atomicCAS(lock, 0, 1) != 0) {}    =>    while (atomicCAS(lock, 0, 1) != 0) yield();
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "gang/divergence.hpp"
#include "gang/passes.hpp"
#include "primitives.hpp"

namespace gpushim::hostc {
namespace {

// Loops that retry an update or draw tickets get on without help.
bool polls(const Instruction* instruction, const Loop& loop) {
  const Value* address = address_of(instruction);
  if (!address || !loop.isLoopInvariant(address)) return false;
  if (const auto* swap = dyn_cast<AtomicCmpXchgInst>(instruction))
    return loop.isLoopInvariant(swap->getCompareOperand());
  if (const auto* update = dyn_cast<AtomicRMWInst>(instruction)) {
    const auto* operand = dyn_cast<Constant>(update->getValOperand());
    return (operand && operand->isNullValue()) ||
           is_contained({AtomicRMWInst::Xchg, AtomicRMWInst::Or, AtomicRMWInst::And}, update->getOperation());
  }
  return instruction->isVolatile() || instruction->isAtomic();
}

bool spins(const Loop& loop) {
  SmallVector<BasicBlock*> exits;
  loop.getExitingBlocks(exits);
  SmallVector<const Value*> pending;
  for (const BasicBlock* exit : exits) pending.push_back(exit->getTerminator());
  SmallPtrSet<const Value*, 16> seen;
  while (!pending.empty()) {
    const auto* instruction = dyn_cast<Instruction>(pending.pop_back_val());
    if (!instruction || !loop.contains(instruction) || !seen.insert(instruction).second) continue;
    if (polls(instruction, loop)) return true;
    if (!instruction->isAtomic()) append_range(pending, instruction->operand_values());
  }
  return false;
}

}  // namespace

void yield_in_spin_loops(Function& kernel, const Cpu& cpu) {
  simplify_control_flow(kernel, cpu);
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  SmallVector<std::pair<BasicBlock*, BasicBlock*>> back_edges;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    if (spins(*loop)) back_edges.emplace_back(loop->getLoopLatch(), loop->getHeader());
  }
  for (const auto& [latch, header] : back_edges) {
    Builder builder(SplitEdge(latch, header)->getTerminator());
    call(builder, Primitive::kYield);
  }
}

}  // namespace gpushim::hostc
