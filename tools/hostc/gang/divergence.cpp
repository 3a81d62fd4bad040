#include "gang/divergence.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "primitives.hpp"

namespace gpushim::hostc {
namespace {

void merge_returns(Function& function) {
  const std::vector<ReturnInst*> returns = all<ReturnInst>(function);
  if (returns.size() < 2) return;
  BasicBlock* exit = BasicBlock::Create(function.getContext(), "exit", &function);
  Builder(exit).CreateRetVoid();
  for (ReturnInst* old : returns) {
    Builder(old).CreateBr(exit);
    old->eraseFromParent();
  }
}

std::vector<BasicBlock*> order_blocks(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  DenseMap<const BasicBlock*, unsigned> unplaced;  // predecessors, but for latches
  for (BasicBlock& block : function) {
    for (BasicBlock* successor : successors(&block)) unplaced[successor] += !dominators.dominates(successor, &block);
  }
  std::vector<BasicBlock*> order;
  std::vector<BasicBlock*> ready = {&function.getEntryBlock()};
  const Loop* current = nullptr;
  while (!ready.empty()) {
    // A failed assert never comes back, so nobody need wait for it. Finished threads wait at the return.
    const auto urgency = [&](const BasicBlock* block) -> int {
      if (isa<UnreachableInst>(block->getTerminator())) return INT_MAX;
      if (isa<ReturnInst>(block->getTerminator())) return -1;
      const Loop* shared = current;
      while (shared && !shared->contains(block)) shared = shared->getParentLoop();
      return shared ? static_cast<int>(shared->getLoopDepth()) : 0;
    };
    const auto best = std::max_element(ready.rbegin(), ready.rend(),
                                       [&](const auto* a, const auto* b) { return urgency(a) < urgency(b); });
    BasicBlock* block = *best;
    ready.erase(std::next(best).base());
    order.push_back(block);
    if (!succ_empty(block)) current = loops.getLoopFor(block);
    for (BasicBlock* successor : reverse(successors(block))) {
      if (!dominators.dominates(successor, block) && --unplaced[successor] == 0) ready.push_back(successor);
    }
  }
  return order;
}

}  // namespace

void simplify_control_flow(Function& function, const Cpu& cpu) {
  cpu.run(function, "lower-switch");
  EliminateUnreachableBlocks(function);
  merge_returns(function);
  cpu.run(function, "fix-irreducible,loop-simplify,lcssa");
}

Divergence::Divergence(Function& function, Among threads)
    : threads_(threads), order_(order_blocks(function)), waiting_(order_.size()) {
  for (unsigned i = 0; i < order_.size(); ++i) position_[order_[i]] = i;
  for (const Instruction& instruction : instructions(function)) {
    const Value* address = address_of(&instruction);
    if (!address || isa<LoadInst>(instruction) || is_in_scratch(address)) continue;
    for (const Value* object : objects_of(address)) written_.insert(object);
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (BasicBlock* block : order_) {
      changed |= update_values(block);
      const SmallVector<BasicBlock*> targets(successors(block));
      if (diverges(block)) {
        changed |= update_waiting(block, targets);
      } else {
        for (BasicBlock* target : targets) changed |= update_waiting(block, target);
      }
    }
  }
}

bool Divergence::is_source(const Instruction& instruction) const {
  const bool among_block = threads_ != Among::kGang;
  switch (primitive_of(&instruction)) {
    case Primitive::kNone: break;
    case Primitive::kThreadIdx:
    case Primitive::kLane:
    case Primitive::kColumn:
    case Primitive::kRow: return true;
    case Primitive::kBlockIdx: return threads_ == Among::kRunOfBlocks;
    case Primitive::kGang:
    case Primitive::kPrivate: return among_block;
    default: return among_block && is_warp_operation(&instruction);
  }
  if (isa<AllocaInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return true;
  if (const auto* call = dyn_cast<CallInst>(&instruction)) return !call->doesNotAccessMemory();
  // Gangs read at different times, so they may disagree about what another block is writing.
  const auto* load = dyn_cast<LoadInst>(&instruction);
  return among_block && load && (!load->isSimple() || any_of(objects_of(address_of(load)), [&](const Value* object) {
           return written_.contains(object);
         }));
}

bool Divergence::update_values(BasicBlock* block) {
  bool changed = false;
  for (const Instruction& instruction : *block) {
    if (varies(&instruction)) continue;
    bool result = is_source(instruction) || (isa<PHINode>(instruction) && meeting_places_.contains(block));
    const Primitive primitive = primitive_of(&instruction);
    if (primitive == Primitive::kShuffle32 || primitive == Primitive::kShuffle64) {
      result |= varies(instruction.getOperand(2));
    } else if (!is_warp_operation(&instruction) && !is_barrier(&instruction)) {
      result |= any_of(instruction.operands(), [&](const Value* operand) { return varies(operand); });
    }
    if (result) varying_.insert(&instruction);
    changed |= result;
  }
  return changed;
}

bool Divergence::update_waiting(BasicBlock* block, ArrayRef<BasicBlock*> targets) {
  bool changed = false;
  std::set<unsigned> occupied = waiting_[position_.at(block)];
  for (const BasicBlock* target : targets) {
    if (!occupied.insert(position_.at(target)).second) changed |= meeting_places_.insert(target).second;
  }
  for (const BasicBlock* next : next_after(block, targets)) {
    const unsigned position = position_.at(next);
    for (auto later = occupied.upper_bound(position); later != occupied.end(); ++later) {
      changed |= waiting_[position].insert(*later).second;
    }
  }
  return changed;
}

SmallVector<BasicBlock*> Divergence::waiting_during(const BasicBlock* block) const {
  SmallVector<BasicBlock*> blocks;
  for (const unsigned position : waiting_[position_.at(block)]) blocks.push_back(order_[position]);
  return blocks;
}

SmallVector<BasicBlock*> Divergence::next_after(const BasicBlock* block, ArrayRef<BasicBlock*> targets) const {
  std::set<unsigned> occupied = waiting_[position_.at(block)];
  unsigned last = 0;  // some thread went to a target, so no later block can be next
  for (const BasicBlock* target : targets) {
    occupied.insert(position_.at(target));
    last = std::max(last, position_.at(target));
  }
  SmallVector<BasicBlock*> blocks;
  for (const unsigned position : occupied) {
    if (position <= last) blocks.push_back(order_[position]);
  }
  return blocks;
}

}  // namespace gpushim::hostc
