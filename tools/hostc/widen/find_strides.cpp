// Works out, in scalar code, how addresses and conditions change along a row of lanes, and marks them with it.
// What holds only for most rows, because an index may wrap or be clamped, comes with guards to test at run time.
//
//   %i = %base + column()                    %p = &%x[zext(%base)]
//   load &%x[zext(%i)]               =>      load strided(&%x[zext(%i)], stride 4, first %p, guard %base <= 2^32 - 32)
#include "widen/find_strides.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include <map>

#include "gang/divergence.hpp"
#include "primitives.hpp"

namespace gpushim::hostc {
namespace {

using namespace PatternMatch;

constexpr StringLiteral kMarker = "gpushim.strided.";

// With a smaller constant divisor, too many rows would fail the guard.
constexpr int64_t kRowsToADivisor = 3;

struct Affine {
  SmallVector<Value*, 2> first;  // for each row
  Value* stride = nullptr;
  SmallSetVector<Value*, 4> guards;

  bool is_level() const { return match(stride, m_Zero()); }
};
using Result = std::optional<Affine>;
using Parts = SmallVector<Affine, 3>;

// How to read a value: as it is, or extended to 64 bits.
enum class Reading { kPlain, kSigned, kUnsigned };

class Finder {
 public:
  Finder(Function& region, const Gang& gang)
      : gang_(gang),
        layout_(region.getParent()->getDataLayout()),
        divergence_(region, Divergence::Among::kGang),
        builder_(region.getContext(), InstSimplifyFolder(layout_)) {}

  void mark(Use& use) {
    auto* user = cast<Instruction>(use.getUser());
    if (!divergence_.varies(use)) return;
    const Result found = find(use, Reading::kPlain, user);
    if (!found || (isa<BranchInst>(user) && !found->is_level())) return;
    if (gang_.rows == 1 && found->is_level() && found->guards.empty()) return use.set(found->first[0]);
    SmallVector<Value*> arguments = {use, found->stride};
    append_range(arguments, concat<Value* const>(found->first, found->guards));
    FunctionCallee marker = user->getModule()->getOrInsertFunction(
        (kMarker + (use->getType()->isPointerTy() ? "address" : "condition")).str(),
        FunctionType::get(use->getType(), true));
    CallInst* call = Builder(user).CreateCall(marker, arguments);
    call->setDoesNotAccessMemory();
    use.set(call);
  }

 private:
  Result find(Value* value, Reading reading, Instruction* user) {
    if (!value->getType()->isIntOrPtrTy()) return {};
    if (!divergence_.varies(value)) {
      builder_.SetInsertPoint(user);
      Value* read = extend(value, reading);
      return Affine{SmallVector<Value*, 2>(gang_.rows, read), zero_stride(read), {}};
    }
    if (const auto known = found_.find({value, reading}); known != found_.end()) return known->second;
    auto* instruction = cast<Instruction>(value);
    Result result = reading == Reading::kPlain ? derive(instruction) : derive_extended(instruction, reading);
    if (result) result->guards.remove(builder_.getTrue());
    if (result && result->guards.contains(builder_.getFalse())) result.reset();
    return found_[{value, reading}] = result;
  }

  // Leaves the builder before the instruction.
  std::optional<Parts> find_operands(Instruction* instruction, Reading reading) {
    Parts parts;
    for (Value* operand : isa<CallInst>(instruction) ? cast<CallInst>(instruction)->args() : instruction->operands()) {
      const Result part = find(operand, reading, instruction);
      if (!part) return {};
      parts.push_back(*part);
    }
    builder_.SetInsertPoint(instruction);
    return parts;
  }

  Value* extend(Value* value, Reading reading) {
    if (reading == Reading::kPlain) return value;
    return builder_.CreateIntCast(value, builder_.getInt64Ty(), reading == Reading::kSigned);
  }

  Value* zero_stride(const Value* value) {
    return Constant::getNullValue(value->getType()->isPointerTy() ? builder_.getInt64Ty() : value->getType());
  }

  Affine by_row(ArrayRef<Affine> parts, Value* stride, function_ref<Value*(unsigned)> first) const {
    Affine result{{}, stride, {}};
    for (unsigned row = 0; row < gang_.rows; ++row) result.first.push_back(first(row));
    for (const Affine& part : parts) result.guards.set_union(part.guards);
    return result;
  }

  // The same operation on the rows' first values. A first lane may be inactive, so it promises nothing.
  Affine repeat(Instruction* instruction, const Parts& parts, Value* stride) {
    return by_row(parts, stride, [&](unsigned row) -> Value* {
      if (isa<BinaryOperator>(instruction))
        return builder_.CreateBinOp(opcode_of(instruction), parts[0].first[row], parts[1].first[row]);
      Instruction* copy = builder_.Insert(instruction->clone());
      copy->dropPoisonGeneratingAnnotations();
      for (unsigned i = 0; i < parts.size(); ++i) copy->setOperand(i, parts[i].first[row]);
      Value* simpler = simplifyInstruction(copy, layout_);
      return simpler ? simpler : copy;
    });
  }

  static Instruction::BinaryOps opcode_of(const Instruction* binary) {
    return match(binary, m_DisjointOr(m_Value(), m_Value())) ? Instruction::Add
                                                             : cast<BinaryOperator>(binary)->getOpcode();
  }

  // How much a value grows along a whole row, if that is known and modest.
  std::optional<int64_t> span(const Affine& value) const {
    const auto* stride = dyn_cast<ConstantInt>(value.stride);
    if (!stride || stride->getBitWidth() > 64 || !stride->getValue().isSignedIntN(24)) return {};
    const int64_t total = stride->getSExtValue() * (gang_.columns - 1);
    return isIntN(stride->getBitWidth(), total) ? std::optional(total) : std::nullopt;
  }

  Value* plus(Value* value, int64_t amount) {
    return builder_.CreateAdd(value, ConstantInt::getSigned(value->getType(), amount));
  }

  void guard_against_wrap(Affine& result, const Affine& value, int64_t growth, bool is_signed) {
    const ConstantRange::PreferredRangeType preferred = is_signed ? ConstantRange::Signed : ConstantRange::Unsigned;
    for (Value* first : value.first) {
      const unsigned bits = first->getType()->getIntegerBitWidth();
      const APInt lowest = is_signed ? APInt::getSignedMinValue(bits) : APInt::getZero(bits);
      const APInt limit = (growth > 0 ? lowest - 1 : lowest) - APInt(bits, growth, true);
      auto safe = growth > 0 ? CmpInst::ICMP_ULE : CmpInst::ICMP_UGE;
      if (is_signed) safe = ICmpInst::getSignedPredicate(safe);
      if (ConstantRange::fromKnownBits(computeKnownBits(first, layout_), preferred == ConstantRange::Signed)
              .icmp(safe, limit))
        continue;
      result.guards.insert(builder_.CreateICmp(safe, first, builder_.getInt(limit)));
    }
  }

  // Guards that a row does not carry out of the `low` bits.
  bool guard_against_carry(Affine& result, const Affine& value, Value* low) {
    const std::optional<int64_t> growth = span(value);
    const auto* known_low = dyn_cast<ConstantInt>(low);
    if (!growth || *growth < 0 || (known_low && known_low->getValue().ult(*growth))) return false;
    for (Value* first : value.first) {
      Value* room = builder_.CreateAnd(builder_.CreateNot(first), low);
      if (computeKnownBits(room, layout_).getMinValue().uge(*growth)) continue;
      result.guards.insert(builder_.CreateICmpUGE(room, ConstantInt::get(low->getType(), *growth)));
    }
    return true;
  }

  Result derive(Instruction* instruction) {
    const Primitive primitive = primitive_of(instruction);
    if (primitive == Primitive::kColumn)
      return by_row({}, builder_.getInt32(1), [&](unsigned) { return builder_.getInt32(0); });
    if (primitive == Primitive::kRow)
      return by_row({}, builder_.getInt32(0), [&](unsigned row) { return builder_.getInt32(row); });
    if (!is_pure(instruction)) return {};
    // Where a guard fails, the same value may be needed as a vector.
    if (const auto* call = dyn_cast<CallInst>(instruction); call && !isTriviallyVectorizable(call->getIntrinsicID()))
      return {};
    if (isa<SExtInst, ZExtInst>(instruction) && instruction->getType()->getIntegerBitWidth() <= 64) {
      const bool is_signed = isa<SExtInst>(instruction) || instruction->hasNonNeg();
      const Result wide =
          find(instruction->getOperand(0), is_signed ? Reading::kSigned : Reading::kUnsigned, instruction);
      builder_.SetInsertPoint(instruction);
      return wide ? Result(truncate(*wide, instruction->getType())) : wide;
    }
    const std::optional<Parts> parts = find_operands(instruction, Reading::kPlain);
    if (!parts) return {};
    if (all_of(*parts, std::mem_fn(&Affine::is_level))) return repeat(instruction, *parts, zero_stride(instruction));
    if (auto* address = dyn_cast<GetElementPtrInst>(instruction)) return derive_address(address, *parts);
    if (const auto* comparison = dyn_cast<ICmpInst>(instruction))
      return compare(comparison->getPredicate(), (*parts)[0], (*parts)[1]);
    if (isa<TruncInst>(instruction)) return truncate((*parts)[0], instruction->getType());
    if (isa<FreezeInst>(instruction)) return (*parts)[0];
    if (isa<SelectInst>(instruction)) return choose((*parts)[0], (*parts)[1], (*parts)[2]);
    if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(instruction)) {
      const Result takes_first = compare(extreme->getPredicate(), (*parts)[0], (*parts)[1]);
      return takes_first ? choose(*takes_first, (*parts)[0], (*parts)[1]) : takes_first;
    }
    return isa<BinaryOperator>(instruction) ? derive_binary(instruction, *parts) : Result();
  }

  Affine truncate(const Affine& value, Type* type) {
    return by_row(value, builder_.CreateTrunc(value.stride, type),
                  [&](unsigned row) { return builder_.CreateTrunc(value.first[row], type); });
  }

  // Arithmetic that cannot overflow may as well be done in 64 bits, and then needs no guard of its own.
  Result derive_extended(Instruction* instruction, Reading reading) {
    const bool is_signed = reading == Reading::kSigned;
    const auto* arithmetic = dyn_cast<OverflowingBinaryOperator>(instruction);
    if (match(instruction, m_DisjointOr(m_Value(), m_Value())) ||
        (isa<BinaryOperator>(instruction) && arithmetic &&
         (is_signed ? arithmetic->hasNoSignedWrap() : arithmetic->hasNoUnsignedWrap()))) {
      const std::optional<Parts> parts = find_operands(instruction, reading);
      return parts ? derive_linear(instruction, *parts) : Result();
    }
    const Result narrow = find(instruction, Reading::kPlain, instruction);
    if (!narrow) return {};
    builder_.SetInsertPoint(instruction);
    Affine wide = by_row(*narrow, extend(narrow->stride, Reading::kSigned),
                         [&](unsigned row) { return extend(narrow->first[row], reading); });
    if (const std::optional<int64_t> growth = span(*narrow)) {
      if (*growth != 0) guard_against_wrap(wide, *narrow, *growth, is_signed);
      return wide;
    }
    for (Value* first : wide.first) {
      Value* last = builder_.CreateAdd(first, builder_.CreateMul(wide.stride, builder_.getInt64(gang_.columns - 1)));
      wide.guards.insert(
          builder_.CreateICmpEQ(extend(builder_.CreateTrunc(last, instruction->getType()), reading), last));
    }
    return wide;
  }

  Result derive_address(GetElementPtrInst* address, const Parts& parts) {
    Value* stride = parts[0].stride;
    auto level = gep_type_begin(address);
    for (const Affine& index : drop_begin(parts)) {
      if (!index.is_level()) {
        if (index.stride->getType() != stride->getType()) return {};
        stride = builder_.CreateAdd(
            stride, builder_.CreateMul(index.stride, builder_.getInt64(level.getSequentialElementStride(layout_))));
      }
      ++level;
    }
    return repeat(address, parts, stride);
  }

  static bool is_same_in_all_lanes(const Affine& value) { return value.is_level() && all_equal(value.first); }

  Result derive_linear(Instruction* binary, const Parts& parts) {
    const Instruction::BinaryOps opcode = opcode_of(binary);
    const auto with = [&](Value* left, Value* right) {
      return repeat(binary, parts, builder_.CreateBinOp(opcode, left, right));
    };
    if (opcode == Instruction::Add || opcode == Instruction::Sub) return with(parts[0].stride, parts[1].stride);
    if (parts[0].is_level() && parts[1].is_level()) return repeat(binary, parts, parts[0].stride);
    if (is_same_in_all_lanes(parts[1])) return with(parts[0].stride, parts[1].first[0]);
    if (opcode == Instruction::Mul && is_same_in_all_lanes(parts[0])) return with(parts[0].first[0], parts[1].stride);
    return {};
  }

  Result derive_binary(Instruction* binary, Parts parts) {
    if (is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul, Instruction::Shl}, opcode_of(binary))) {
      return derive_linear(binary, parts);
    }
    if (binary->isCommutative() && is_same_in_all_lanes(parts[0])) std::swap(parts[0], parts[1]);
    if (!is_same_in_all_lanes(parts[1])) return {};
    if (binary->isIntDivRem()) return derive_division(binary, parts);
    return binary->isShift() ? derive_right_shift(binary, parts) : derive_bitwise(binary, parts);
  }

  // Rows that stay between two multiples of the divisor, as most do when an index is taken apart.
  Result derive_division(Instruction* division, const Parts& parts) {
    Value* divisor = parts[1].first[0];
    const std::optional<int64_t> growth = span(parts[0]);
    const auto* known = dyn_cast<ConstantInt>(divisor);
    if (!growth || *growth < 0 || (known && known->getValue().sle(*growth * kRowsToADivisor))) return {};
    const bool is_quotient = is_contained({Instruction::UDiv, Instruction::SDiv}, opcode_of(division));
    Affine result = by_row(parts, is_quotient ? zero_stride(division) : parts[0].stride, [&](unsigned row) {
      return builder_.CreateBinOp(is_quotient ? Instruction::UDiv : Instruction::URem, parts[0].first[row], divisor);
    });
    for (Value* first : parts[0].first) {
      result.guards.insert(builder_.CreateIsNotNeg(builder_.CreateOr({first, plus(first, *growth), divisor})));
      result.guards.insert(builder_.CreateICmpULT(plus(builder_.CreateURem(first, divisor), *growth), divisor));
      result.guards.insert(builder_.CreateIsNotNull(divisor));
    }
    return result;
  }

  Result derive_right_shift(Instruction* shift, const Parts& parts) {
    Value* amount = parts[1].first[0];
    const auto* known_amount = dyn_cast<ConstantInt>(amount);
    const auto* stride = dyn_cast<ConstantInt>(parts[0].stride);
    if (known_amount && stride && known_amount->getValue().ule(stride->getValue().countr_zero())) {
      // The shift undoes a multiplication, as when 64 bits are cut to an int and extended again.
      Affine result = repeat(shift, parts, builder_.CreateAShr(parts[0].stride, amount));
      bool overflows = false;
      const APInt growth = stride->getValue().smul_ov(APInt(stride->getBitWidth(), gang_.columns - 1), overflows);
      if (overflows || !growth.isSignedIntN(64)) return {};
      guard_against_wrap(result, parts[0], growth.getSExtValue(), shift->getOpcode() == Instruction::AShr);
      return result;
    }
    Affine result = repeat(shift, parts, zero_stride(shift));
    Value* low = plus(builder_.CreateShl(ConstantInt::get(amount->getType(), 1), amount), -1);
    return guard_against_carry(result, parts[0], low) ? Result(result) : Result();
  }

  // Rows that change only in the low bits in which the other operand is all zeros or all ones.
  Result derive_bitwise(Instruction* bitwise, const Parts& parts) {
    Value* mask = parts[1].first[0];
    const bool is_and = bitwise->getOpcode() == Instruction::And;
    const auto* known = dyn_cast<ConstantInt>(mask);
    const bool ones = known ? known->getValue()[0] : is_and;
    Value* low = ones ? builder_.CreateAnd(mask, builder_.CreateNot(plus(mask, 1)))
                      : builder_.CreateAnd(builder_.CreateNot(mask), plus(mask, -1));
    Value* stride = ones == is_and ? parts[0].stride : zero_stride(bitwise);
    if (ones && bitwise->getOpcode() == Instruction::Xor) stride = builder_.CreateNeg(parts[0].stride);
    Affine result = repeat(bitwise, parts, stride);
    return guard_against_carry(result, parts[0], low) ? Result(result) : Result();
  }

  // Rows whose lanes all get the same answer.
  Result compare(CmpInst::Predicate predicate, const Affine& left, const Affine& right) {
    const std::optional<int64_t> left_growth = span(left);
    const std::optional<int64_t> right_growth = span(right);
    if (!left_growth || !right_growth || left.first[0]->getType()->isPointerTy()) return {};
    Affine result = by_row({left, right}, builder_.getFalse(), [&](unsigned row) {
      return builder_.CreateICmp(predicate, left.first[row], right.first[row]);
    });
    if (ICmpInst::isEquality(predicate)) {
      const int64_t closing = *left_growth - *right_growth;
      if (!isIntN(left.stride->getType()->getIntegerBitWidth(), std::abs(closing))) return {};
      for (unsigned row = 0; row < gang_.rows && closing != 0; ++row) {
        Value* gap = closing > 0 ? builder_.CreateSub(right.first[row], left.first[row])
                                 : builder_.CreateSub(left.first[row], right.first[row]);
        result.guards.insert(builder_.CreateICmpUGT(gap, ConstantInt::get(gap->getType(), std::abs(closing))));
      }
      return result;
    }
    if (*left_growth != 0) guard_against_wrap(result, left, *left_growth, CmpInst::isSigned(predicate));
    if (*right_growth != 0) guard_against_wrap(result, right, *right_growth, CmpInst::isSigned(predicate));
    for (unsigned row = 0; row < gang_.rows; ++row) {
      Value* at_end =
          builder_.CreateICmp(predicate, plus(left.first[row], *left_growth), plus(right.first[row], *right_growth));
      result.guards.insert(builder_.CreateICmpEQ(result.first[row], at_end));
    }
    return result;
  }

  // Between a fixed value and a moving one, as in a clamped index, most rows take the moving one.
  Result choose(const Affine& condition, const Affine& yes, const Affine& no) {
    if (!condition.is_level()) return {};
    if (yes.stride == no.stride) {
      return by_row({condition, yes, no}, yes.stride, [&](unsigned row) {
        return builder_.CreateSelect(condition.first[row], yes.first[row], no.first[row]);
      });
    }
    if (!yes.is_level() && !no.is_level()) return {};
    Affine result = no.is_level() ? yes : no;
    result.guards.set_union(condition.guards);
    for (Value* first : condition.first) result.guards.insert(no.is_level() ? first : builder_.CreateNot(first));
    return result;
  }

  const Gang& gang_;
  const DataLayout& layout_;
  Divergence divergence_;
  IRBuilder<InstSimplifyFolder> builder_;
  std::map<std::pair<Value*, Reading>, Result> found_;
};

}  // namespace

std::optional<Strided> Strided::of(Value* value, const Gang& gang) {
  auto* call = dyn_cast<CallInst>(value);
  if (!call || !call->getCalledOperand()->getName().starts_with(kMarker)) return {};
  return Strided(call, gang.rows);
}

void find_strides(Function& region, const Gang& gang) {
  Finder finder(region, gang);
  for (Instruction* instruction : all(region)) {
    if (isa<LoadInst, StoreInst>(instruction)) {
      finder.mark(instruction->getOperandUse(instruction->getNumOperands() - 1));
    } else if (const auto* branch = dyn_cast<BranchInst>(instruction); branch && branch->isConditional()) {
      finder.mark(instruction->getOperandUse(0));
    }
  }
}

}  // namespace gpushim::hostc
