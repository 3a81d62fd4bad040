// Integer division must not trap: a GPU's does not, and inactive lanes divide too. Vectors of up to 32 bits are
// divided as doubles, which is exact, because CPUs have no vector division for integers.
//
//   %q = udiv i32 %x, %d          =>    %q = %d == 0 ? -1 : udiv %x, (%d == 0 ? 1 : %d)
//   %q = sdiv <8 x i32> %x, %d    =>    ... fptosi (sitofp %x / sitofp %d)
#include <llvm/IR/PatternMatch.h>

#include "finish/passes.hpp"

namespace gpushim::hostc {
namespace {

Value* divide(Builder& builder, Value* dividend, Value* divisor, bool is_signed) {
  Type* type = dividend->getType();
  if (!type->isVectorTy() || type->getScalarSizeInBits() > 32) {
    return is_signed ? builder.CreateSDiv(dividend, divisor) : builder.CreateUDiv(dividend, divisor);
  }
  Type* real = type->getWithNewType(builder.getDoubleTy());
  const auto to_real = is_signed ? Instruction::SIToFP : Instruction::UIToFP;
  Value* numerator = builder.CreateCast(to_real, dividend, real);
  Value* quotient = builder.CreateFDiv(numerator, builder.CreateCast(to_real, divisor, real));
  return is_signed ? builder.CreateFPToSI(quotient, type) : builder.CreateFPToUI(quotient, type);
}

void guard(Instruction* division) {
  using namespace PatternMatch;
  const bool is_signed = is_contained({Instruction::SDiv, Instruction::SRem}, division->getOpcode());
  const APInt* known = nullptr;
  if (match(division->getOperand(1), m_APInt(known)) && !known->isZero() && !known->isAllOnes()) return;
  Builder builder(division);
  Type* type = division->getType();
  Value* dividend = builder.CreateFreeze(division->getOperand(0));
  Value* divisor = builder.CreateFreeze(division->getOperand(1));
  Value* all_ones = Constant::getAllOnesValue(type);
  Value* by_zero = builder.CreateIsNull(divisor);
  Value* by_minus_one =
      is_signed ? builder.CreateICmpEQ(divisor, all_ones) : Constant::getNullValue(by_zero->getType());
  Value* safe = builder.CreateSelect(builder.CreateOr(by_zero, by_minus_one), ConstantInt::get(type, 1), divisor);
  Value* quotient = divide(builder, dividend, safe, is_signed);
  Value* result = is_contained({Instruction::SDiv, Instruction::UDiv}, division->getOpcode())
                      ? builder.CreateSelect(by_minus_one, builder.CreateNeg(dividend), quotient)
                      : builder.CreateSub(dividend, builder.CreateMul(quotient, safe));
  replace(division, builder.CreateSelect(by_zero, all_ones, result));
}

}  // namespace

void guard_division(Function& function) {
  for (Instruction* instruction : all(function)) {
    if (instruction->isIntDivRem()) guard(instruction);
  }
}

}  // namespace gpushim::hostc
