// Lanes that update one address do so with one atomic operation.
//
//   %old = atomicrmw add %counter, %x    =>    %first = atomicrmw add %counter, (sum of the running lanes' %x)
//                                              %old = %first + (sum of the earlier lanes' %x)
#include <llvm/Analysis/VectorUtils.h>

#include "widen/lanes.hpp"

namespace gpushim::hostc {
namespace {

// The operand that changes nothing, for the operations that can be combined.
Constant* identity(const AtomicRMWInst* update) {
  Type* type = update->getType();
  const unsigned bits = type->getScalarSizeInBits();
  switch (update->getOperation()) {
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub:
    case AtomicRMWInst::Or:
    case AtomicRMWInst::Xor:
    case AtomicRMWInst::UMax: return Constant::getNullValue(type);
    case AtomicRMWInst::And:
    case AtomicRMWInst::UMin: return Constant::getAllOnesValue(type);
    case AtomicRMWInst::Max: return ConstantInt::get(type, APInt::getSignedMinValue(bits));
    case AtomicRMWInst::Min: return ConstantInt::get(type, APInt::getSignedMaxValue(bits));
    case AtomicRMWInst::FAdd: return ConstantFP::getNegativeZero(type);
    default: return nullptr;
  }
}

Value* reduce(Builder& builder, const AtomicRMWInst* update, Value* operands) {
  switch (update->getOperation()) {
    case AtomicRMWInst::Or: return builder.CreateOrReduce(operands);
    case AtomicRMWInst::Xor: return builder.CreateXorReduce(operands);
    case AtomicRMWInst::And: return builder.CreateAndReduce(operands);
    case AtomicRMWInst::Max: return builder.CreateIntMaxReduce(operands, true);
    case AtomicRMWInst::Min: return builder.CreateIntMinReduce(operands, true);
    case AtomicRMWInst::UMax: return builder.CreateIntMaxReduce(operands, false);
    case AtomicRMWInst::UMin: return builder.CreateIntMinReduce(operands, false);
    case AtomicRMWInst::FAdd: {
      // A GPU promises no order either.
      CallInst* sum = builder.CreateFAddReduce(identity(update), operands);
      sum->setHasAllowReassoc(true);
      return sum;
    }
    default: return builder.CreateAddReduce(operands);
  }
}

Value* sums_of_earlier_lanes(Builder& builder, Value* operands, unsigned width) {
  Value* sums = operands;
  for (unsigned distance = 1; distance < width; distance *= 2) {
    Value* shifted = builder.CreateShuffleVector(Constant::getNullValue(sums->getType()), sums,
                                                 createSequentialMask(width - distance, width, 0));
    sums = builder.CreateAdd(sums, shifted);
  }
  return builder.CreateSub(sums, operands);
}

}  // namespace

bool combine_atomic(Lanes& lanes, AtomicRMWInst* update, Value* mask) {
  Constant* neutral = identity(update);
  const bool wants_old = !update->use_empty();
  if (!neutral || lanes.varies(update->getPointerOperand()) ||
      (wants_old && update->getOperation() != AtomicRMWInst::Add))
    return false;
  Builder& builder = lanes.builder;
  Value* operands = lanes.blend(mask, lanes.vector(update->getValOperand()), lanes.vector(neutral));
  Value* total = reduce(builder, update, operands);
  Instruction* combined = builder.Insert(update->clone());
  combined->setOperand(0, lanes.scalar(update->getPointerOperand()));
  combined->setOperand(1, total);
  if (wants_old) {
    Value* first = builder.CreateVectorSplat(lanes.gang.width(), combined);
    lanes.define(update, {builder.CreateAdd(first, sums_of_earlier_lanes(builder, operands, lanes.gang.width()))});
  }
  return true;
}

}  // namespace gpushim::hostc
