// Writes struct copies and array initialisers as loads and stores, which can be vectorised across threads.
//
//   memcpy(align 8 %to, align 8 %from, 16)    =>    %to[0] = %from[0]; %to[1] = %from[1]    (as i64)
#include <llvm/Analysis/ValueTracking.h>

#include "prepare/passes.hpp"

namespace gpushim::hostc {
namespace {

constexpr uint64_t kMostUnrolledPieces = 16;

// The size of the elements of the private array that the pointer is in, or 0. Equal accesses keep such arrays fast.
uint64_t private_element_bytes(const Value* pointer) {
  const auto* array = dyn_cast<AllocaInst>(getUnderlyingObject(pointer));
  if (!array) return 0;
  Type* type = array->getAllocatedType();
  while (type->getNumContainedTypes() > 0) type = type->getContainedType(0);
  return PowerOf2Ceil(bytes_of(*array->getModule(), type));
}

void expand(MemIntrinsic* call, uint64_t bytes) {
  const auto* copy = dyn_cast<MemCpyInst>(call);
  uint64_t piece = MinAlign(MinAlign(8, bytes), call->getDestAlign().valueOrOne().value());
  uint64_t element = private_element_bytes(call->getRawDest());
  if (copy) {
    piece = MinAlign(piece, copy->getSourceAlign().valueOrOne().value());
    element = std::max(element, private_element_bytes(copy->getRawSource()));
  }
  piece = MinAlign(piece, element);
  const uint64_t count = bytes / piece;
  if (count > kMostUnrolledPieces && element == 0) return;

  Builder builder(call);
  Type* type = builder.getIntNTy(piece * 8);
  const auto move_piece = [&](Value* index) {
    Value* value = copy ? builder.CreateLoad(type, builder.CreateInBoundsGEP(type, copy->getRawSource(), index))
                        : builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(call)->getValue(), type),
                                            ConstantInt::get(type, APInt::getSplat(piece * 8, APInt(8, 1))));
    return std::pair(value, builder.CreateInBoundsGEP(type, call->getRawDest(), index));
  };
  if (count <= kMostUnrolledPieces) {
    // All loads come first, so that neighbouring ones can be merged.
    SmallVector<std::pair<Value*, Value*>> moves;
    for (uint64_t i = 0; i < count; ++i) moves.push_back(move_piece(builder.getInt64(i)));
    for (const auto& [value, to] : moves) builder.CreateStore(value, to);
  } else {
    BasicBlock* before = call->getParent();
    BasicBlock* after = before->splitBasicBlock(call);
    before->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(before);
    emit_loop(builder, builder.getInt64(0), builder.getInt64(count), 1, [&](Value* index) {
      const auto [value, to] = move_piece(index);
      builder.CreateStore(value, to);
    });
    builder.CreateBr(after);
  }
  call->eraseFromParent();
}

}  // namespace

void expand_memory_calls(Function& function) {
  for (MemIntrinsic* call : all<MemIntrinsic>(function)) {
    const auto* bytes = dyn_cast<ConstantInt>(call->getLength());
    if (bytes && isa<MemCpyInst, MemSetInst>(call) && !call->isVolatile()) expand(call, bytes->getZExtValue());
  }
}

}  // namespace gpushim::hostc
