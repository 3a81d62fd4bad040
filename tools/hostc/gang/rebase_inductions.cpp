// Separates where each thread starts from how far all have come. The loop then carries a scalar, and the stride of
// the start shows in the addresses.
//
//   %i = phi [%thread, %entry], [%i + %step, %loop]    =>    %offset = phi [0, %entry], [%offset + %step, %loop]
//                                                            %i = %thread + %offset
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>

#include "gang/divergence.hpp"
#include "gang/passes.hpp"

namespace gpushim::hostc {
namespace {

// The values that are one varying root plus offsets that do not vary.
class Family {
 public:
  Family(PHINode* phi, const Divergence& divergence) : divergence_(divergence) { collect(phi); }

  bool has_one_root() const { return roots_.size() == 1 && divergence_.varies(roots_[0]); }

  bool is_among(const DenseSet<const Value*>& values) const {
    const auto is_known = [&](const Value* value) { return !isa<Instruction>(value) || values.contains(value); };
    return all_of(members_,
                  [&](Instruction* member) { return is_known(member) && all_of(member->operands(), is_known); });
  }

  // Returns the phis that the caller must remove.
  SmallVector<PHINode*> rebase() {
    SmallVector<PHINode*> phis;
    for (Instruction* member : members_) {
      if (auto* phi = dyn_cast<PHINode>(member)) phis.push_back(phi);
    }
    for (PHINode* phi : phis) offset(phi);
    for (PHINode* phi : phis) {
      Builder builder(phi->getParent(), phi->getParent()->getFirstInsertionPt());
      phi->replaceAllUsesWith(phi->getType()->isPointerTy() ? builder.CreatePtrAdd(roots_[0], offsets_[phi])
                                                            : builder.CreateAdd(roots_[0], offsets_[phi]));
    }
    return phis;
  }

 private:
  // The operand that the instruction moves by the same amount in all lanes, if it does.
  Value* moved_operand(Instruction* instruction) const {
    const bool adds = instruction->getOpcode() == Instruction::Add;
    if (!adds && instruction->getOpcode() != Instruction::Sub && !isa<GetElementPtrInst>(instruction)) return nullptr;
    if (count_if(instruction->operands(), [&](const Value* operand) { return divergence_.varies(operand); }) != 1) {
      return nullptr;
    }
    if (divergence_.varies(instruction->getOperand(0))) return instruction->getOperand(0);
    return adds ? instruction->getOperand(1) : nullptr;
  }

  void collect(Value* value) {
    auto* instruction = dyn_cast<Instruction>(value);
    Value* moved = instruction ? moved_operand(instruction) : nullptr;
    if (!moved && !(isa<PHINode>(value) && divergence_.varies(value))) {
      roots_.insert(value);
    } else if (members_.insert(instruction)) {
      if (moved) return collect(moved);
      for (Value* incoming : instruction->operands()) collect(incoming);
    }
  }

  Value* offset(Value* value) {
    Type* type = value->getType()->isPointerTy() ? Type::getInt64Ty(value->getContext()) : value->getType();
    if (value == roots_[0]) return Constant::getNullValue(type);
    if (Value* known = offsets_.lookup(value)) return known;
    auto* member = cast<Instruction>(value);
    Builder builder(member);
    if (auto* phi = dyn_cast<PHINode>(member)) {
      PHINode* result = builder.CreatePHI(type, phi->getNumIncomingValues());
      offsets_[phi] = result;
      for (auto [incoming, block] : zip(phi->incoming_values(), phi->blocks()))
        result->addIncoming(offset(incoming), block);
      return result;
    }
    Value* moved = moved_operand(member);
    Value* before = offset(moved);
    Value* step = isa<GetElementPtrInst>(member)
                      ? emitGEPOffset(&builder, member->getModule()->getDataLayout(), member, true)
                      : member->getOperand(member->getOperand(0) == moved ? 1 : 0);
    Value* result =
        member->getOpcode() == Instruction::Sub ? builder.CreateSub(before, step) : builder.CreateAdd(before, step);
    return offsets_[member] = result;
  }

  const Divergence& divergence_;
  SmallSetVector<Instruction*, 8> members_;
  SmallSetVector<Value*, 2> roots_;
  DenseMap<Value*, Value*> offsets_;
};

bool has_back_edge(const BasicBlock* block, const SmallPtrSetImpl<const BasicBlock*>& later) {
  return any_of(predecessors(block), [&](const BasicBlock* from) { return later.contains(from); });
}

// The analysis does not know the new values, so a family that touches one waits for the next round.
bool rebase_some(Function& kernel) {
  const Divergence divergence(kernel, Divergence::Among::kGang);
  DenseSet<const Value*> analysed;
  for (const Instruction& instruction : instructions(kernel)) analysed.insert(&instruction);
  SmallVector<PHINode*> replaced;
  SmallPtrSet<const BasicBlock*, 16> later;
  // Backwards, because an inner loop's family includes those of the loops around it.
  for (BasicBlock* block : reverse(divergence.order())) {
    later.insert(block);
    if (!has_back_edge(block, later)) continue;
    for (PHINode* phi : SmallVector<PHINode*>(make_pointer_range(block->phis()))) {
      if (!divergence.varies(phi) || !phi->getType()->isIntOrPtrTy()) continue;
      Family family(phi, divergence);
      if (!family.has_one_root() || !family.is_among(analysed)) continue;
      for (PHINode* old : family.rebase()) {
        analysed.erase(old);
        replaced.push_back(old);
      }
    }
  }
  for (PHINode* old : replaced) old->eraseFromParent();
  return !replaced.empty();
}

}  // namespace

void rebase_inductions(Function& kernel, const Cpu& cpu) {
  simplify_control_flow(kernel, cpu);
  while (rebase_some(kernel)) cpu.run(kernel, "lcssa");
}

}  // namespace gpushim::hostc
