// How the values that a thread needs after a barrier get across it.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include "gang/divergence.hpp"
#include "gang/passes.hpp"

namespace gpushim::hostc {

class CarriedValues {
 public:
  // `resumes` are the blocks that follow the barriers. The block's state grows by the values that threads agree on.
  CarriedValues(Function& kernel, ArrayRef<BasicBlock*> resumes, const Divergence& divergence, SplitKernel& split,
                PrivateMemory& memory);

  // Emits the stores that go before the barrier which `resume` follows.
  void save(Builder& builder, const BasicBlock* resume);

  // Emits the loads and recomputations that go after it. Each pair is an old value and its restored form.
  std::vector<std::pair<Instruction*, Value*>> restore(Builder& builder, const BasicBlock* resume);

  // Removes a region's stores of values that are still in their places.
  void drop_needless_saves(const ValueToValueMapTy& clones, ArrayRef<std::pair<Instruction*, Value*>> restored);

 private:
  struct Slot {
    bool in_state;  // or else in private memory
    uint64_t offset;
    SmallVector<StoreInst*> saves;
  };

  unsigned cost_to_recompute(Instruction* value);
  void carry(Instruction* value, SetVector<Instruction*>& carried);
  Value* address(Builder& builder, Instruction* value, bool to_save);

  const Divergence& divergence_;
  SplitKernel& split_;
  PrivateMemory& memory_;
  DenseMap<Instruction*, unsigned> costs_;
  DenseMap<Instruction*, Slot> slots_;
  DenseMap<const BasicBlock*, SetVector<Instruction*>> carried_;  // operands before their users
};

}  // namespace gpushim::hostc
