// Operations that work lane by lane without touching memory.
//
//   %y = fmul float %x, %uniform    =>    %y = fmul <32 x float> %x, splat(%uniform)
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/VectorUtils.h>

#include "primitives.hpp"
#include "widen/lanes.hpp"

namespace gpushim::hostc {
namespace {

Value* place_in_gang(Lanes& lanes, bool row) {
  SmallVector<uint32_t> places;
  for (unsigned lane = 0; lane < lanes.gang.width(); ++lane)
    places.push_back(row ? lane / lanes.gang.columns : lane % lanes.gang.columns);
  return ConstantDataVector::get(lanes.builder.getContext(), places);
}

// The place among a value's fields of the member that `path` leads to.
size_t first_field(Type* type, ArrayRef<unsigned> path) {
  size_t first = 0;
  for (const unsigned index : path) {
    const auto member = [&](unsigned i) { return type->getContainedType(type->isStructTy() ? i : 0); };
    for (unsigned i = 0; i < index; ++i) first += field_types(member(i)).size();
    type = member(index);
  }
  return first;
}

Fields move_member(Lanes& lanes, Instruction* instruction, ArrayRef<unsigned> path) {
  Fields whole = lanes.vectors(instruction->getOperand(0));
  const size_t first = first_field(instruction->getOperand(0)->getType(), path);
  if (first >= whole.size()) return {};
  if (isa<ExtractValueInst, ExtractElementInst>(instruction)) {
    return Fields(ArrayRef(whole).slice(first, field_types(instruction->getType()).size()));
  }
  copy(lanes.vectors(instruction->getOperand(1)), whole.begin() + first);
  return whole;
}

Fields widen_select(Lanes& lanes, SelectInst* select) {
  Value* condition = select->getCondition();
  if (condition->getType()->isVectorTy()) return {};
  Value* wide = lanes.varies(condition) ? lanes.vector(condition) : lanes.scalar(condition);
  const Fields yes = lanes.vectors(select->getTrueValue());
  const Fields no = lanes.vectors(select->getFalseValue());
  Fields result;
  for (size_t i = 0; i < yes.size(); ++i) result.push_back(lanes.builder.CreateSelect(wide, yes[i], no[i]));
  return result;
}

Value* widen_intrinsic(Lanes& lanes, IntrinsicInst* call) {
  const Intrinsic::ID id = call->getIntrinsicID();
  if (!isTriviallyVectorizable(id) || (id == Intrinsic::powi && lanes.varies(call->getArgOperand(1)))) return nullptr;
  SmallVector<Value*> arguments;
  for (const Use& argument : call->args()) {
    const unsigned place = argument.getOperandNo();
    const bool stays = call->paramHasAttr(place, Attribute::ImmArg) || (id == Intrinsic::powi && place == 1);
    arguments.push_back(stays ? lanes.scalar(argument) : lanes.vector(argument));
  }
  return lanes.builder.CreateIntrinsic(lanes.vector_of(call->getType()), id, arguments);
}

Value* widen_simple(Lanes& lanes, Instruction* instruction) {
  if (auto* intrinsic = dyn_cast<IntrinsicInst>(instruction)) return widen_intrinsic(lanes, intrinsic);
  if (!isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, FreezeInst, GetElementPtrInst>(instruction))
    return nullptr;
  SmallVector<Value*> operands;
  for (Value* operand : instruction->operands()) {
    const bool stays = isa<GetElementPtrInst>(instruction) && !lanes.varies(operand);
    operands.push_back(stays ? lanes.scalar(operand) : lanes.vector(operand));
  }
  Instruction* wide = instruction->clone();
  wide->mutateType(lanes.vector_of(instruction->getType()));
  wide->dropUnknownNonDebugMetadata();
  for (unsigned i = 0; i < operands.size(); ++i) wide->setOperand(i, operands[i]);
  return lanes.builder.Insert(wide);
}

}  // namespace

Fields widen_arithmetic(Lanes& lanes, Instruction* instruction) {
  const Primitive primitive = primitive_of(instruction);
  if (primitive == Primitive::kColumn || primitive == Primitive::kRow)
    return {place_in_gang(lanes, primitive == Primitive::kRow)};
  if (auto* select = dyn_cast<SelectInst>(instruction)) return widen_select(lanes, select);
  if (auto* extract = dyn_cast<ExtractValueInst>(instruction))
    return move_member(lanes, extract, extract->getIndices());
  if (auto* insert = dyn_cast<InsertValueInst>(instruction)) return move_member(lanes, insert, insert->getIndices());
  if (isa<ExtractElementInst, InsertElementInst>(instruction)) {
    const auto* index = dyn_cast<ConstantInt>(instruction->getOperand(instruction->getNumOperands() - 1));
    return index ? move_member(lanes, instruction, static_cast<unsigned>(index->getZExtValue())) : Fields();
  }
  const auto is_scalar = [](const Value* value) {
    return value->getType()->isSingleValueType() && !value->getType()->isVectorTy();
  };
  if (!is_scalar(instruction) || !all_of(instruction->operand_values(), is_scalar)) return {};
  Value* wide = widen_simple(lanes, instruction);
  if (!wide) return {};
  // A shuffle is far cheaper if its source lanes are seen to be constant. Division is not yet safe to fold.
  auto* made = dyn_cast<Instruction>(wide);
  Constant* folded =
      made && !made->isIntDivRem() ? ConstantFoldInstruction(made, made->getModule()->getDataLayout()) : nullptr;
  return {folded ? folded : wide};
}

}  // namespace gpushim::hostc
