// The state of widening a region: the new code's builder, and what each of the old values has become.
//
// A mask is an i32 with a bit for each lane that runs, and is never 0.
#pragma once

#include "gang/divergence.hpp"
#include "gang/gang.hpp"
#include "widen/find_strides.hpp"

namespace gpushim::hostc {

// A value that varies becomes one vector for each of its scalar fields. One that does not stays as it is.
using Fields = SmallVector<Value*, 2>;
using Definitions = DenseMap<Value*, Fields>;

SmallVector<Type*, 2> field_types(Type* type);
Fields split_fields(Builder& builder, Value* value);
Value* join_fields(Builder& builder, Type* type, ArrayRef<Value*> fields);

class Lanes {
 public:
  Lanes(Function& region, const Gang& gang_shape, const Cpu& target);

  bool varies(const Value* value) const { return divergence.varies(value); }
  FixedVectorType* vector_of(Type* type) const { return FixedVectorType::get(type, gang.width()); }

  // Index arithmetic behind a stride is emitted only where some lane's own value is needed after all.
  bool is_deferred(const Value* value) const { return deferred_.contains(value); }

  // A lane that needs its own address computes these last steps itself, where addressing modes make them free.
  static bool is_address_step(const Value* value) { return isa<GetElementPtrInst, SExtInst, ZExtInst>(value); }

  // Whether code outside some instructions may ask for a value, perhaps to compute one of those two kinds from it.
  bool is_needed_outside(const Value* value, const SmallPtrSetImpl<const User*>& inside) const;

  void define(Value* old, Fields fields) { values_[old] = std::move(fields); }
  Fields definition(Value* old) const { return values_.lookup(old); }
  Value* scalar(Value* uniform) const;
  Fields vectors(Value* old);
  Value* vector(Value* old) { return vectors(old)[0]; }

  Value* all_lanes() { return builder.getInt32(gang.all_lanes()); }
  bool is_full(const Value* mask) { return mask == all_lanes(); }
  Value* to_mask(Value* conditions);
  // For each entry of `lanes`, whether that lane runs, in the form that suits elements of `type`. -1 never runs.
  Value* to_conditions(Value* mask, Type* type, ArrayRef<int> lanes);
  Value* blend(Value* mask, Value* running, Value* others);
  Value* all_hold(ArrayRef<Value*> uniform_conditions);

  // Stack space for a vector's elements.
  AllocaInst* new_array(Type* element);

  const Gang& gang;
  const Cpu& cpu;
  const Divergence divergence;
  Builder builder;

 private:
  void defer(Value* value);

  DenseSet<const Value*> deferred_;
  Definitions values_;
  DenseMap<std::pair<BasicBlock*, Value*>, Fields> emitted_;
};

// Emits an operation that has a vector form and cannot harm an inactive lane. Empty if there is no such form.
Fields widen_arithmetic(Lanes& lanes, Instruction* instruction);

// These return false, and emit nothing, if the operation has to be done lane by lane.
bool widen_memory_access(Lanes& lanes, Instruction* access, Value* mask);
bool combine_atomic(Lanes& lanes, AtomicRMWInst* update, Value* mask);

// Whether widen_memory_access() takes an access for which not all lanes run.
bool has_masked_form(const Lanes& lanes, Instruction* access);

void widen_warp_operation(Lanes& lanes, CallInst* operation, Value* mask);

// Emits a loop that runs the instructions for one lane after another. Each lane computes the deferred values that
// it needs, but for those whose vectors are `ready`.
void serialize(Lanes& lanes, ArrayRef<Instruction*> instructions, Value* mask,
               const Definitions& ready = Definitions());

// Emits a block's instructions, but for its phis and its terminator.
void widen_block(Lanes& lanes, BasicBlock* block, Value* mask);

// Simplifies the control flow, merges neighbouring accesses and marks the strides.
void prepare_to_widen(Function& region, const Gang& gang, const Cpu& cpu);

struct Cost {
  double total = 0;
  double scattered = 0;  // the part of it that is accesses made lane by lane
};

// The kernel is of no further use.
Cost estimate_cost(Function& kernel, const Gang& gang, const Cpu& cpu);

// Replaces a region by a function that runs it for a gang and takes the mask as its last argument.
Function* widen_region(Function& region, const Gang& gang, bool always_full, const Cpu& cpu);

}  // namespace gpushim::hostc
