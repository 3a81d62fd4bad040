#include "widen/lanes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/VectorUtils.h>

namespace gpushim::hostc {
namespace {

unsigned count_members(Type* type) {
  if (const auto* vector = dyn_cast<FixedVectorType>(type)) return vector->getNumElements();
  return type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
}

bool has_members(Type* type) { return type->isAggregateType() || type->isVectorTy(); }
Type* member_type(Type* type, unsigned i) { return type->getContainedType(type->isStructTy() ? i : 0); }

}  // namespace

SmallVector<Type*, 2> field_types(Type* type) {
  if (!has_members(type)) return type->isVoidTy() ? SmallVector<Type*, 2>() : SmallVector<Type*, 2>{type};
  SmallVector<Type*, 2> types;
  for (unsigned i = 0; i < count_members(type); ++i) types.append(field_types(member_type(type, i)));
  return types;
}

Fields split_fields(Builder& builder, Value* value) {
  Type* type = value->getType();
  if (!has_members(type)) return {value};
  Fields fields;
  for (unsigned i = 0; i < count_members(type); ++i) {
    fields.append(split_fields(
        builder, type->isVectorTy() ? builder.CreateExtractElement(value, i) : builder.CreateExtractValue(value, i)));
  }
  return fields;
}

Value* join_fields(Builder& builder, Type* type, ArrayRef<Value*> fields) {
  if (!has_members(type)) return fields[0];
  Value* whole = PoisonValue::get(type);
  for (unsigned i = 0; i < count_members(type); ++i) {
    Value* member = join_fields(builder, member_type(type, i), fields);
    fields = fields.drop_front(field_types(member_type(type, i)).size());
    whole = type->isVectorTy() ? builder.CreateInsertElement(whole, member, i)
                               : builder.CreateInsertValue(whole, member, i);
  }
  return whole;
}

Lanes::Lanes(Function& region, const Gang& gang_shape, const Cpu& target)
    : gang(gang_shape), cpu(target), divergence(region, Divergence::Among::kGang), builder(region.getContext()) {
  for (Instruction& instruction : instructions(region)) {
    if (const auto strided = Strided::of(&instruction, gang)) {
      deferred_.insert(&instruction);
      defer(strided->original());
    }
  }
}

void Lanes::defer(Value* value) {
  auto* instruction = dyn_cast<Instruction>(value);
  if (!varies(value) || !is_pure(instruction) || !deferred_.insert(value).second) return;
  for (Value* operand : instruction->operands()) defer(operand);
}

bool Lanes::is_needed_outside(const Value* value, const SmallPtrSetImpl<const User*>& inside) const {
  SmallSetVector<const User*, 8> users(value->user_begin(), value->user_end());
  for (size_t i = 0; i < users.size(); ++i) {
    const User* user = users[i];
    if (!inside.contains(user)) return true;
    if (is_deferred(user) || is_address_step(user)) users.insert(user->user_begin(), user->user_end());
  }
  return false;
}

Value* Lanes::scalar(Value* uniform) const {
  return isa<Instruction, Argument>(uniform) ? values_.at(uniform)[0] : uniform;
}

Fields Lanes::vectors(Value* old) {
  if (varies(old) && !is_deferred(old)) return values_.at(old);
  const std::pair key(builder.GetInsertBlock(), old);
  if (const auto known = emitted_.find(key); known != emitted_.end()) return known->second;
  Fields fields;
  if (!varies(old)) {
    for (Value* field : split_fields(builder, scalar(old)))
      fields.push_back(builder.CreateVectorSplat(gang.width(), field));
  } else if (const auto strided = Strided::of(old, gang)) {
    fields = vectors(strided->original());
  } else {
    fields = widen_arithmetic(*this, cast<Instruction>(old));
  }
  return emitted_[key] = fields;
}

Value* Lanes::to_mask(Value* conditions) {
  const unsigned bits = std::max<unsigned>(PowerOf2Ceil(gang.width()), 4);
  SmallVector<int> padded = createSequentialMask(0, gang.width(), 0);
  padded.resize(bits, static_cast<int>(gang.width()));
  // An inactive lane's condition may be poison, which must not spread to the other bits.
  Value* defined = isa<Constant>(conditions) ? conditions : builder.CreateFreeze(conditions);
  Value* whole = builder.CreateShuffleVector(defined, Constant::getNullValue(conditions->getType()), padded);
  return builder.CreateZExt(builder.CreateBitCast(whole, builder.getIntNTy(bits)), builder.getInt32Ty());
}

Value* Lanes::to_conditions(Value* mask, Type* type, ArrayRef<int> lanes) {
  if (cpu.has_mask_registers) {
    Value* bits = builder.CreateBitCast(mask, FixedVectorType::get(builder.getInt1Ty(), kWarpSize));
    SmallVector<int> picks(lanes);
    std::replace(picks.begin(), picks.end(), -1, static_cast<int>(kWarpSize));
    return builder.CreateShuffleVector(bits, Constant::getNullValue(bits->getType()), picks);
  }
  // A comparison as wide as the elements leaves a register that is ready to be used as their mask.
  Type* word = builder.getIntNTy(type->isPointerTy() || type->getScalarSizeInBits() == 64 ? 64 : 32);
  SmallVector<Constant*> bits;
  for (const int lane : lanes) bits.push_back(ConstantInt::get(word, lane < 0 ? 0 : uint64_t{1} << lane));
  Value* copies = builder.CreateVectorSplat(lanes.size(), builder.CreateZExt(mask, word));
  return builder.CreateIsNotNull(builder.CreateAnd(copies, ConstantVector::get(bits)));
}

Value* Lanes::blend(Value* mask, Value* running, Value* others) {
  if (is_full(mask)) return running;
  return builder.CreateSelect(
      to_conditions(mask, running->getType()->getScalarType(), createSequentialMask(0, gang.width(), 0)), running,
      others);
}

Value* Lanes::all_hold(ArrayRef<Value*> uniform_conditions) {
  Value* result = nullptr;
  for (Value* condition : uniform_conditions)
    result = result ? builder.CreateAnd(result, scalar(condition)) : scalar(condition);
  return result ? result : builder.getTrue();
}

AllocaInst* Lanes::new_array(Type* element) {
  AllocaInst* array = new_variable(builder, ArrayType::get(element, gang.width()));
  array->setAlignment(Align(cpu.vector_bytes));
  array->setMetadata(kTemporary, MDNode::get(builder.getContext(), {}));
  return array;
}

}  // namespace gpushim::hostc
