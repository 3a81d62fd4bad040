// Warp operations, for a gang that is a warp.
//
//   shuffle32(%x, lane ^ 1)    =>    shufflevector %x, <1, 0, 3, 2, ...>
//   ballot(%p)                 =>    %mask & bitcast(%p != 0)
//   sync_warp()                =>    nothing
#include <llvm/Analysis/VectorUtils.h>

#include "primitives.hpp"
#include "widen/lanes.hpp"

namespace gpushim::hostc {
namespace {

Value* shuffle(Lanes& lanes, CallInst* operation, Value* mask) {
  Builder& builder = lanes.builder;
  Type* type = operation->getType();
  Value* values =
      lanes.blend(mask, lanes.vector(operation->getArgOperand(1)), Constant::getNullValue(lanes.vector_of(type)));
  Value* source = operation->getArgOperand(2);
  if (!lanes.varies(source))
    return builder.CreateExtractElement(values, builder.CreateAnd(lanes.scalar(source), kWarpSize - 1));

  if (const auto* known = dyn_cast<ConstantDataVector>(lanes.vector(source))) {
    SmallVector<int> picks;
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
      picks.push_back(static_cast<int>(known->getElementAsInteger(lane) % kWarpSize));
    return builder.CreateShuffleVector(values, picks);
  }
  AllocaInst* table = lanes.new_array(type);
  builder.CreateAlignedStore(values, table, table->getAlign());
  Value* sources = builder.CreateAnd(builder.CreateFreeze(lanes.vector(source)), kWarpSize - 1);
  SmallVector<Value*> picked;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    picked.push_back(
        builder.CreateLoad(type, builder.CreateGEP(type, table, builder.CreateExtractElement(sources, lane))));
  }
  return join_fields(builder, lanes.vector_of(type), picked);
}

}  // namespace

void widen_warp_operation(Lanes& lanes, CallInst* operation, Value* mask) {
  const Primitive primitive = primitive_of(operation);
  if (primitive == Primitive::kBallot) {
    Value* votes = lanes.builder.CreateIsNotNull(lanes.vector(operation->getArgOperand(0)));
    lanes.define(operation, {lanes.builder.CreateAnd(mask, lanes.to_mask(votes))});
  } else if (primitive != Primitive::kSyncWarp) {
    lanes.define(operation, {shuffle(lanes, operation, mask)});
  }
}

}  // namespace gpushim::hostc
