// Which values differ between threads that run together, and where those threads part and meet.
//
// Blocks get an order in which each comes after its predecessors and each loop is in one piece. When threads part,
// those bound for the earliest block go first and the others wait, so all meet again as early as they can.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include <set>

#include "cpu.hpp"

namespace gpushim::hostc {

// What the analysis needs: no switches, one return, and loops with one entry, one latch and phis at their exits.
void simplify_control_flow(Function& function, const Cpu& cpu);

class Divergence {
 public:
  enum class Among { kGang, kBlock, kRunOfBlocks };

  Divergence(Function& function, Among threads);

  bool varies(const Value* value) const { return varying_.contains(value); }
  bool diverges(const BasicBlock* block) const { return varies(block->getTerminator()); }
  const std::vector<BasicBlock*>& order() const { return order_; }

  // The blocks at which other threads may be waiting while this one runs.
  SmallVector<BasicBlock*> waiting_during(const BasicBlock* block) const;

  // The blocks of which the first with any threads runs next, once those of `block` have left for `targets`.
  SmallVector<BasicBlock*> next_after(const BasicBlock* block, ArrayRef<BasicBlock*> targets) const;

 private:
  bool is_source(const Instruction& instruction) const;
  bool update_values(BasicBlock* block);
  bool update_waiting(BasicBlock* block, ArrayRef<BasicBlock*> targets);

  Among threads_;
  std::vector<BasicBlock*> order_;
  DenseMap<const BasicBlock*, unsigned> position_;
  std::vector<std::set<unsigned>> waiting_;  // all by position
  DenseSet<const BasicBlock*> meeting_places_;
  DenseSet<const Value*> written_;
  DenseSet<const Value*> varying_;
};

}  // namespace gpushim::hostc
