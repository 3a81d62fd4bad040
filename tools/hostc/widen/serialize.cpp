// Runs scalar code for one lane after another. This takes all that has no vector form.
//
//   %y = call @f(%x)    =>    store %x, %xs
//                             for each bit %lane of %mask: %ys[%lane] = call @f(%xs[%lane])
//                             %y = load %ys
#include "primitives.hpp"
#include "widen/lanes.hpp"

namespace gpushim::hostc {
namespace {

// Vectors of bits and of odd integers are packed in memory, unlike arrays.
Type* element_in_memory(Type* field) {
  return field->isIntegerTy()
             ? field->getWithNewBitWidth(std::max<unsigned>(PowerOf2Ceil(field->getIntegerBitWidth()), 8))
             : field;
}

class LaneLoop {
 public:
  LaneLoop(Lanes& lanes, Value* mask, const Definitions& ready)
      : lanes_(lanes), builder_(lanes.builder), ready_(ready), before_(builder_.GetInsertBlock()) {
    BasicBlock* loop = new_block(builder_, "lane");
    builder_.CreateBr(loop);
    builder_.SetInsertPoint(loop);
    left_ = builder_.CreatePHI(mask->getType(), 2);
    left_->addIncoming(mask, before_);
    lane_ = builder_.CreateBinaryIntrinsic(Intrinsic::cttz, left_, builder_.getTrue());
  }

  void run(ArrayRef<Instruction*> instructions) {
    const SmallPtrSet<const User*, 16> inside(instructions.begin(), instructions.end());
    SmallVector<std::pair<Instruction*, SmallVector<AllocaInst*, 2>>> results;
    for (Instruction* instruction : instructions) {
      if (lanes_.is_deferred(instruction)) continue;
      Value* own = repeat(instruction);
      if (!lanes_.varies(instruction)) {
        lanes_.define(instruction, {own});
      } else if (lanes_.is_needed_outside(instruction, inside)) {
        results.emplace_back(instruction, write_result(own));
      }
    }
    Value* rest = builder_.CreateAnd(left_, builder_.CreateSub(left_, builder_.getInt32(1)));
    left_->addIncoming(rest, builder_.GetInsertBlock());
    BasicBlock* after = new_block(builder_, "lanes.done");
    builder_.CreateCondBr(builder_.CreateIsNotNull(rest), left_->getParent(), after);
    builder_.SetInsertPoint(after);
    for (const auto& [instruction, arrays] : results) {
      Fields fields;
      for (const auto [array, type] : zip(arrays, field_types(instruction->getType()))) {
        Value* all = builder_.CreateAlignedLoad(lanes_.vector_of(element_in_memory(type)), array, array->getAlign());
        fields.push_back(builder_.CreateTrunc(all, lanes_.vector_of(type)));
      }
      lanes_.define(instruction, fields);
    }
  }

 private:
  Value* repeat(Instruction* instruction) {
    const Primitive primitive = primitive_of(instruction);
    Value* columns = builder_.getInt32(lanes_.gang.columns);
    if (primitive == Primitive::kColumn)
      return own_[instruction] = lanes_.gang.rows == 1 ? lane_ : builder_.CreateURem(lane_, columns);
    if (primitive == Primitive::kRow) return own_[instruction] = builder_.CreateUDiv(lane_, columns);
    Instruction* copy = instruction->clone();
    for (Use& operand : copy->operands()) operand.set(in_this_lane(operand));
    return own_[instruction] = builder_.Insert(copy);
  }

  Value* in_this_lane(Value* old) {
    if (Value* known = own_.lookup(old)) return known;
    if (!lanes_.varies(old)) return lanes_.scalar(old);
    if (const auto strided = Strided::of(old, lanes_.gang)) return in_this_lane(strided->original());
    const bool is_ready = ready_.contains(old);
    if (!is_ready && (lanes_.is_deferred(old) || Lanes::is_address_step(old))) return repeat(cast<Instruction>(old));
    Builder spill(before_->getTerminator());
    Fields fields;
    for (Value* vector : is_ready ? ready_.at(old) : lanes_.definition(old)) {
      Type* type = vector->getType()->getScalarType();
      Type* element = element_in_memory(type);
      AllocaInst* array = lanes_.new_array(element);
      spill.CreateAlignedStore(spill.CreateZExt(vector, lanes_.vector_of(element)), array, array->getAlign());
      fields.push_back(
          builder_.CreateTrunc(builder_.CreateLoad(element, builder_.CreateGEP(element, array, lane_)), type));
    }
    return own_[old] = join_fields(builder_, old->getType(), fields);
  }

  SmallVector<AllocaInst*, 2> write_result(Value* own) {
    SmallVector<AllocaInst*, 2> arrays;
    for (Value* field : split_fields(builder_, own)) {
      Type* element = element_in_memory(field->getType());
      arrays.push_back(lanes_.new_array(element));
      builder_.CreateStore(builder_.CreateZExt(field, element), builder_.CreateGEP(element, arrays.back(), lane_));
    }
    return arrays;
  }

  Lanes& lanes_;
  Builder& builder_;
  const Definitions& ready_;
  BasicBlock* before_;
  PHINode* left_;  // the lanes that have not run yet
  Value* lane_;
  DenseMap<Value*, Value*> own_;
};

}  // namespace

void serialize(Lanes& lanes, ArrayRef<Instruction*> instructions, Value* mask, const Definitions& ready) {
  LaneLoop(lanes, mask, ready).run(instructions);
}

}  // namespace gpushim::hostc
