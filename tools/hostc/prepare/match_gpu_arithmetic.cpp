// Gives the GPU's results to operations that C++ leaves undefined, before the optimiser can assume they never happen.
//
//   %y = shl i32 %x, %n              =>    %y = %n < 32 ? %x << %n : 0
//   %i = fptosi float %f to i32      =>    %i = isnan(%f) ? 0 : %f >= 2^31 ? INT_MAX : fptosi(max(%f, -2^31))
#include <cmath>

#include "prepare/passes.hpp"

namespace gpushim::hostc {
namespace {

void clamp_shift(Instruction* shift) {
  Type* type = shift->getType();
  Value* amount = shift->getOperand(1);
  const unsigned bits = type->getScalarSizeInBits();
  if (const auto* known = dyn_cast<ConstantInt>(amount); known && known->getValue().ult(bits)) return;
  Builder builder(shift);
  Value* last = ConstantInt::get(type, bits - 1);
  if (shift->getOpcode() == Instruction::AShr) {
    shift->setOperand(1, builder.CreateBinaryIntrinsic(Intrinsic::umin, amount, last));
    return;
  }
  Value* in_range = builder.CreateICmpULE(amount, last);
  replace(shift, builder.CreateSelect(in_range, builder.Insert(shift->clone()), Constant::getNullValue(type)));
}

// LLVM's saturating intrinsics would do, but x86 compiles them one element at a time.
void saturate_conversion(Instruction* conversion) {
  Builder builder(conversion);
  Value* real = conversion->getOperand(0);
  if (real->getType()->getScalarSizeInBits() < 32) {
    real = builder.CreateFPExt(real, real->getType()->getWithNewType(builder.getFloatTy()));
  }
  const bool is_signed = isa<FPToSIInst>(conversion);
  // The GPU converts to 32 bits, and then cuts a narrower result off.
  const unsigned bits = std::max(conversion->getType()->getScalarSizeInBits(), 32U);
  Type* type = conversion->getType()->getWithNewBitWidth(bits);
  const double limit = std::ldexp(1.0, static_cast<int>(bits) - (is_signed ? 1 : 0));
  Value* lowest = ConstantFP::get(real->getType(), is_signed ? -limit : 0);
  Value* clamped = builder.CreateSelect(builder.CreateFCmpOGT(real, lowest), real, lowest);
  Value* result = is_signed ? builder.CreateFPToSI(clamped, type) : builder.CreateFPToUI(clamped, type);
  const APInt highest = is_signed ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits);
  result = builder.CreateSelect(builder.CreateFCmpOGE(real, ConstantFP::get(real->getType(), limit)),
                                ConstantInt::get(type, highest), result);
  const bool nan_is_zero = bits == 32 && real->getType()->getScalarSizeInBits() == 32;
  Value* for_nan = ConstantInt::get(type, nan_is_zero ? APInt::getZero(bits) : APInt::getSignMask(bits));
  result = builder.CreateSelect(builder.CreateFCmpUNO(real, real), for_nan, result);
  replace(conversion, builder.CreateTrunc(result, conversion->getType()));
}

}  // namespace

void match_gpu_arithmetic(Function& function) {
  for (Instruction* instruction : all(function)) {
    if (instruction->isShift()) {
      clamp_shift(instruction);
    } else if (isa<FPToSIInst, FPToUIInst>(instruction)) {
      saturate_conversion(instruction);
    }
  }
}

}  // namespace gpushim::hostc
