// Indices and addresses are computed again, which keeps their strides visible. A value that all threads agree on is
// kept once, in the block's state. The rest go to private memory.
#include "gang/carried_values.hpp"

#include "primitives.hpp"

namespace gpushim::hostc {
namespace {

constexpr unsigned kMustSave = 0;
constexpr unsigned kMostRecomputed = 64;

SmallPtrSet<const BasicBlock*, 16> blocks_entered_alive(const Instruction& value) {
  SmallPtrSet<const BasicBlock*, 16> alive;
  SmallVector<const BasicBlock*> pending;
  for (const Use& use : value.uses()) {
    const auto* phi = dyn_cast<PHINode>(use.getUser());
    pending.push_back(phi ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent());
  }
  while (!pending.empty()) {
    const BasicBlock* block = pending.pop_back_val();
    if (block != value.getParent() && alive.insert(block).second) append_range(pending, predecessors(block));
  }
  return alive;
}

Type* stored_type(const Value* value) {
  return value->getType()->isIntegerTy(1) ? Type::getInt8Ty(value->getContext()) : value->getType();
}

}  // namespace

CarriedValues::CarriedValues(Function& kernel, ArrayRef<BasicBlock*> resumes, const Divergence& divergence,
                             SplitKernel& split, PrivateMemory& memory)
    : divergence_(divergence), split_(split), memory_(memory) {
  for (Instruction& value : instructions(kernel)) {
    const auto alive = blocks_entered_alive(value);
    if (alive.empty()) continue;
    for (const BasicBlock* resume : resumes) {
      if (alive.contains(resume)) carry(&value, carried_[resume]);
    }
  }
}

unsigned CarriedValues::cost_to_recompute(Instruction* value) {
  if (const auto known = costs_.find(value); known != costs_.end()) return known->second;
  const auto is_agreed = [&](const Value* operand) { return split_.in_step && !divergence_.varies(operand); };
  if (!is_pure(value) || !value->getType()->isIntOrPtrTy() || (value->isIntDivRem() && is_agreed(value)))
    return kMustSave;
  unsigned cost = 1;
  for (Value* operand : value->operands()) {
    auto* instruction = dyn_cast<Instruction>(operand);
    if (!instruction) continue;
    const unsigned part = cost_to_recompute(instruction);
    cost += part == kMustSave && divergence_.varies(operand) ? kMostRecomputed : part;
  }
  return costs_[value] = cost > kMostRecomputed ? kMustSave : cost;
}

void CarriedValues::carry(Instruction* value, SetVector<Instruction*>& carried) {
  if (carried.contains(value)) return;
  if (cost_to_recompute(value) != kMustSave) {
    for (Value* operand : value->operands()) {
      if (auto* instruction = dyn_cast<Instruction>(operand)) carry(instruction, carried);
    }
  } else if (!slots_.contains(value)) {
    const uint64_t bytes = bytes_of(*value->getModule(), stored_type(value));
    const Align alignment = value->getModule()->getDataLayout().getABITypeAlign(stored_type(value));
    if (split_.in_step && !divergence_.varies(value) && alignment <= alignof(BlockState)) {
      slots_[value] = {true, alignTo(split_.state_bytes, alignment), {}};
      split_.state_bytes = slots_[value].offset + bytes;
    } else {
      slots_[value] = {false, memory_.allocate(bytes, alignment), {}};
    }
  }
  carried.insert(value);
}

Value* CarriedValues::address(Builder& builder, Instruction* value, bool to_save) {
  const Slot& slot = slots_.at(value);
  if (slot.in_state)
    return field_address(builder, call(builder, to_save ? Primitive::kStateOut : Primitive::kStateIn), slot.offset);
  return memory_.address(builder, builder.getInt64(slot.offset), bytes_of(*value->getModule(), stored_type(value)));
}

void CarriedValues::save(Builder& builder, const BasicBlock* resume) {
  for (Instruction* value : carried_[resume]) {
    if (!slots_.contains(value)) continue;
    Value* to = address(builder, value, true);
    slots_[value].saves.push_back(builder.CreateStore(builder.CreateZExt(value, stored_type(value)), to));
  }
}

std::vector<std::pair<Instruction*, Value*>> CarriedValues::restore(Builder& builder, const BasicBlock* resume) {
  std::vector<std::pair<Instruction*, Value*>> restored;
  ValueToValueMapTy forms;
  for (Instruction* value : carried_[resume]) {
    if (slots_.contains(value)) {
      forms[value] =
          builder.CreateTrunc(builder.CreateLoad(stored_type(value), address(builder, value, false)), value->getType());
    } else {
      Instruction* again = builder.Insert(value->clone());
      RemapInstruction(again, forms, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
      forms[value] = again;
    }
    restored.emplace_back(value, forms[value]);
  }
  return restored;
}

void CarriedValues::drop_needless_saves(const ValueToValueMapTy& clones,
                                        ArrayRef<std::pair<Instruction*, Value*>> restored) {
  for (const auto& [value, form] : restored) {
    if (!slots_.contains(value)) continue;
    for (const StoreInst* save : slots_[value].saves) {
      auto* clone = cast_or_null<StoreInst>(clones.lookup(save));
      if (clone && clone->getValueOperand() == form) clone->eraseFromParent();
    }
  }
}

}  // namespace gpushim::hostc
