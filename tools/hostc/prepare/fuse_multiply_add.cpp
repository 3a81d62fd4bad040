// Fuses multiplications into additions as NVIDIA's compiler does. Doing it once, in the recipe, gives every variant
// of a kernel the same roundings.
//
//   %p = fmul contract %a, %b
//   %y = fsub contract %c, %p    =>    %y = llvm.fmuladd(-%a, %b, %c)
#include "prepare/passes.hpp"

namespace gpushim::hostc {
namespace {

Instruction* fusable_product(Value* value) {
  auto* product = dyn_cast<Instruction>(value);
  return product && product->getOpcode() == Instruction::FMul && product->hasAllowContract() ? product : nullptr;
}

void fuse(Instruction* sum) {
  Instruction* left = fusable_product(sum->getOperand(0));
  Instruction* right = fusable_product(sum->getOperand(1));
  if (!left && !right) return;
  const bool use_left = left && (!right || left->getNumUses() <= right->getNumUses());
  const Instruction* product = use_left ? left : right;
  Builder builder(sum);
  Value* factor = product->getOperand(0);
  Value* addend = sum->getOperand(use_left ? 1 : 0);
  if (sum->getOpcode() == Instruction::FSub) {
    Value*& subtracted = use_left ? addend : factor;
    subtracted = builder.CreateFNeg(subtracted);
  }
  replace(sum, builder.CreateIntrinsic(sum->getType(), Intrinsic::fmuladd, {factor, product->getOperand(1), addend}));
}

}  // namespace

void fuse_multiply_add(Function& function) {
  for (BinaryOperator* sum : all<BinaryOperator>(function)) {
    const bool adds = sum->getOpcode() == Instruction::FAdd || sum->getOpcode() == Instruction::FSub;
    if (adds && sum->hasAllowContract()) fuse(sum);
  }
  for (Instruction& instruction : instructions(function)) {
    if (isa<FPMathOperator>(instruction)) instruction.copyFastMathFlags(FastMathFlags());
  }
}

}  // namespace gpushim::hostc
