// Widens straight-line code. Each stretch that accesses memory gets up to three versions, chosen at run time.
//
//   y[i] += x[i]    =>    if (guards hold && all lanes run)    plain vector loads and stores
//                         else if (guards hold)                masked ones
//                         else                                 one lane after another
#include <llvm/ADT/SetVector.h>

#include "maths.hpp"
#include "primitives.hpp"
#include "widen/lanes.hpp"

namespace gpushim::hostc {
namespace {

// Longer arithmetic between two accesses is emitted once, and not in every version.
constexpr unsigned kLongestGap = 24;

// An index of more terms is not searched for divisions.
constexpr size_t kLongestIndex = 64;

struct Stretch {
  std::vector<Instruction*> instructions;
  SmallSetVector<Value*, 4> guards;
  SmallSetVector<Value*, 4> divided_indices;
};

class BlockWidener {
 public:
  BlockWidener(Lanes& lanes, Value* mask) : lanes_(lanes), builder_(lanes.builder), mask_(mask) {}

  void run(BasicBlock* block) {
    for (Instruction* next = &*block->getFirstNonPHIIt(); !next->isTerminator();) {
      if (!is_lane_access(next)) {
        emit(next, mask_);
        next = next->getNextNode();
        continue;
      }
      const Stretch stretch = take_stretch(next);
      emit_versions(stretch);
      next = stretch.instructions.back()->getNextNode();
    }
  }

 private:
  bool is_lane_access(const Instruction* instruction) const {
    const Value* address = address_of(instruction);
    return address && lanes_.varies(address);
  }

  // What happens once for the gang, or needs all its lanes at once, cannot be in a lane-by-lane version.
  bool ends_stretch(const Instruction* instruction) const {
    if (is_lane_access(instruction) || lanes_.is_deferred(instruction)) return false;
    return instruction->isTerminator() || instruction->mayWriteToMemory() || is_sealed_maths(instruction);
  }

  bool can_hoist(Value* value, const Instruction* start) const {
    SmallSetVector<Value*, 8> needed;
    needed.insert(value);
    for (size_t i = 0; i < needed.size(); ++i) {
      auto* instruction = dyn_cast<Instruction>(needed[i]);
      if (!instruction || instruction->getParent() != start->getParent() || instruction->comesBefore(start)) continue;
      if (lanes_.varies(instruction) || !is_pure(instruction)) return false;
      needed.insert(instruction->value_op_begin(), instruction->value_op_end());
    }
    return true;
  }

  // Emits a scalar ahead of the stretch that begins at `start`.
  void hoist(Value* value, Instruction* start) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction || instruction->getParent() != start->getParent() || instruction->comesBefore(start)) return;
    for (Value* operand : instruction->operands()) hoist(operand, start);
    instruction->moveBefore(*start->getParent(), start->getIterator());
    emit(instruction, mask_);
  }

  bool take_guards(Instruction* access, Instruction* start, Stretch& stretch) {
    const auto strided = Strided::of(address_of(access), lanes_.gang);
    if (!strided) return true;
    if (!all_of(strided->guards(), [&](Value* guard) { return can_hoist(guard, start); })) return false;
    for (Value* guard : strided->guards()) {
      hoist(guard, start);
      stretch.guards.insert(guard);
    }
    take_divided_indices(strided->original(), start, stretch);
    return true;
  }

  // Where lines are short, many gangs straddle two and run lane by lane. Their divisions are still done as vectors.
  void take_divided_indices(Value* address, Instruction* start, Stretch& stretch) {
    if (!lanes_.is_deferred(address)) return;
    if (Lanes::is_address_step(address)) {
      for (Value* operand : cast<Instruction>(address)->operands()) take_divided_indices(operand, start, stretch);
      return;
    }
    SmallSetVector<Value*, 8> terms;
    terms.insert(address);
    SmallVector<Value*> scalars;
    bool divides = false;
    for (size_t i = 0; i < terms.size(); ++i) {
      if (!lanes_.is_deferred(terms[i])) {
        scalars.push_back(terms[i]);
        continue;
      }
      auto* term = cast<Instruction>(terms[i]);
      if (i > kLongestIndex || (term->isIntDivRem() && !term->getType()->isIntegerTy(32))) return;
      divides |= term->isIntDivRem() && !isa<Constant>(term->getOperand(1));
      terms.insert(term->value_op_begin(), term->value_op_end());
    }
    if (!divides || !all_of(scalars, [&](Value* scalar) { return can_hoist(scalar, start); })) return;
    for (Value* scalar : scalars) hoist(scalar, start);
    stretch.divided_indices.insert(address);
  }

  Stretch take_stretch(Instruction* start) {
    Stretch stretch;
    Instruction* last = start;
    unsigned gap = 0;
    Instruction* next = start;
    for (; !ends_stretch(next) && gap <= kLongestGap; next = next->getNextNode()) {
      if (is_lane_access(next)) {
        if (!take_guards(next, start, stretch)) break;
        last = next;
        gap = 0;
      } else if (lanes_.varies(next) && !lanes_.is_deferred(next)) {
        ++gap;
      }
    }
    Instruction* end = next->isTerminator() && gap <= kLongestGap ? next : last->getNextNode();
    // A scalar that outlives the stretch, such as a loop's counter, is easier to optimise if it has one version.
    const auto is_outside = [&](const User* user) {
      const auto* place = cast<Instruction>(user);
      return place->getParent() != start->getParent() || isa<PHINode>(place) || !place->comesBefore(end);
    };
    for (Instruction& instruction : make_early_inc_range(make_range(start->getIterator(), end->getIterator()))) {
      if (any_of(instruction.users(), is_outside) && can_hoist(&instruction, start)) hoist(&instruction, start);
    }
    for (Instruction& instruction : make_range(start->getIterator(), end->getIterator()))
      stretch.instructions.push_back(&instruction);
    return stretch;
  }

  void emit_uniform(Instruction* instruction) {
    auto* load = dyn_cast<LoadInst>(instruction);
    if (load && load->isSimple() && load->getType()->isVectorTy() && load->getType()->getScalarSizeInBits() % 8 == 0) {
      // Its fields will be splatted, which is free from memory.
      Fields fields;
      for (Type* type : field_types(load->getType())) {
        Value* address = builder_.CreateConstGEP1_64(type, lanes_.scalar(address_of(load)), fields.size());
        fields.push_back(builder_.CreateAlignedLoad(type, address, Align(1)));
      }
      return lanes_.define(load, {join_fields(builder_, load->getType(), fields)});
    }
    Instruction* copy = instruction->clone();
    for (Use& operand : copy->operands()) operand.set(lanes_.scalar(operand));
    lanes_.define(instruction, {builder_.Insert(copy)});
  }

  void emit_maths(CallInst* call, Value* mask) {
    SmallVector<Value*> arguments;
    // Whatever an inactive lane holds could send the function down its slow path.
    Value* harmless = lanes_.vector(ConstantFP::get(call->getType(), 0.5));
    for (Value* argument : call->args()) arguments.push_back(lanes_.blend(mask, lanes_.vector(argument), harmless));
    lanes_.define(call, {call_sealed_maths(builder_, call, arguments)});
  }

  void emit(Instruction* instruction, Value* mask) {
    if (lanes_.is_deferred(instruction)) return;
    if (is_warp_operation(instruction)) return widen_warp_operation(lanes_, cast<CallInst>(instruction), mask);
    if (!lanes_.varies(instruction)) return emit_uniform(instruction);
    if (is_sealed_maths(instruction)) return emit_maths(cast<CallInst>(instruction), mask);
    if (isa<LoadInst, StoreInst>(instruction)) {
      if (is_lane_access(instruction) && widen_memory_access(lanes_, instruction, mask)) return;
    } else if (auto* update = dyn_cast<AtomicRMWInst>(instruction)) {
      if (combine_atomic(lanes_, update, mask)) return;
    } else if (Fields fields = widen_arithmetic(lanes_, instruction); !fields.empty()) {
      return lanes_.define(instruction, std::move(fields));
    }
    serialize(lanes_, instruction, mask);
  }

  void emit_vectors(const Stretch& stretch, Value* mask) {
    for (Instruction* instruction : stretch.instructions) emit(instruction, mask);
  }

  // In lockstep, all lanes finish what comes before a store, and then the store, before any goes on.
  void emit_serial(const Stretch& stretch) {
    Definitions ready;
    for (Value* index : stretch.divided_indices) ready[index] = lanes_.vectors(index);
    for (ArrayRef<Instruction*> rest = stretch.instructions; !rest.empty();) {
      const auto together =
          rest.take_until([&](const Instruction* next) { return lanes_.gang.lockstep && next->mayWriteToMemory(); });
      const size_t count = std::max<size_t>(together.size(), 1);
      serialize(lanes_, rest.take_front(count), mask_, ready);
      rest = rest.drop_front(count);
    }
  }

  bool suits_masks(const Stretch& stretch) const {
    int balance = 0;
    for (Instruction* instruction : stretch.instructions) {
      if (is_lane_access(instruction)) balance += has_masked_form(lanes_, instruction) ? 1 : -1;
    }
    return balance > 0;
  }

  void emit_versions(const Stretch& stretch) {
    if (lanes_.gang.compact) return emit_serial(stretch);
    const bool has_masked = !lanes_.is_full(mask_) && suits_masks(stretch);
    const bool has_full = lanes_.is_full(mask_) || (!isa<Constant>(mask_) && !lanes_.gang.parted);
    const bool has_serial = !stretch.guards.empty() || (!lanes_.is_full(mask_) && !has_masked);
    Value* guards_hold = lanes_.all_hold(stretch.guards.getArrayRef());
    SmallVector<std::pair<Value*, std::function<void()>>, 3> versions;
    if (has_full) {
      Value* full = builder_.CreateICmpEQ(mask_, lanes_.all_lanes());
      versions.emplace_back(builder_.CreateAnd(full, guards_hold), [&] { emit_vectors(stretch, lanes_.all_lanes()); });
    }
    if (has_masked) versions.emplace_back(guards_hold, [&] { emit_vectors(stretch, mask_); });
    if (has_serial) versions.emplace_back(nullptr, [&] { emit_serial(stretch); });
    if (versions.size() == 1) return versions[0].second();

    BasicBlock* join = new_block(builder_, "versions.done");
    DenseMap<Instruction*, Fields> merged;
    for (const auto& [index, version] : enumerate(versions)) {
      BasicBlock* other = index + 1 < versions.size() ? new_block(builder_, "otherwise") : nullptr;
      if (other) {
        BasicBlock* taken = new_block(builder_, "version");
        branch_likely(builder_, version.first, taken, other);
        builder_.SetInsertPoint(taken);
      }
      version.second();
      merge_results(stretch, join, merged);
      builder_.CreateBr(join);
      builder_.SetInsertPoint(other ? other : join);
    }
    for (auto& [instruction, fields] : merged) lanes_.define(instruction, std::move(fields));
  }

  void merge_results(const Stretch& stretch, BasicBlock* join, DenseMap<Instruction*, Fields>& merged) {
    const SmallPtrSet<const User*, 16> inside(stretch.instructions.begin(), stretch.instructions.end());
    for (Instruction* instruction : stretch.instructions) {
      if (lanes_.is_deferred(instruction) || !lanes_.is_needed_outside(instruction, inside)) continue;
      Fields& phis = merged[instruction];
      for (const auto& [index, field] : enumerate(lanes_.definition(instruction))) {
        if (phis.size() == index) phis.push_back(Builder(join).CreatePHI(field->getType(), 3));
        cast<PHINode>(phis[index])->addIncoming(field, builder_.GetInsertBlock());
      }
    }
  }

  Lanes& lanes_;
  Builder& builder_;
  Value* mask_;
};

}  // namespace

void widen_block(Lanes& lanes, BasicBlock* block, Value* mask) { BlockWidener(lanes, mask).run(block); }

}  // namespace gpushim::hostc
