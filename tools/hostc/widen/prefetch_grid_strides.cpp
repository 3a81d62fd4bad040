// A gang in a grid-stride loop touches a little memory in each of many distant places, which no CPU foresees. The
// gangs after it will want what lies next to each place, so it asks for that on their behalf.
//
//   for (i = thread; i < n; i += all threads) x[i]    =>    ... prefetch(&x[i] + 1024); x[i]
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "primitives.hpp"
#include "widen/lanes.hpp"

namespace gpushim::hostc {
namespace {

constexpr uint64_t kCacheLine = 64;

bool follows_grid_size(const Value* value) {
  const auto* instruction = dyn_cast<Instruction>(value);
  return primitive_of(value) == Primitive::kGridDim || (isa_and_nonnull<BinaryOperator, CastInst>(instruction) &&
                                                        any_of(instruction->operand_values(), follows_grid_size));
}

bool strides_by_grid(const Loop& loop) {
  return any_of(loop.getHeader()->phis(), [&](const PHINode& phi) {
    return follows_grid_size(phi.getIncomingValueForBlock(loop.getLoopLatch()));
  });
}

void prefetch(Instruction& access, const Gang& gang) {
  const auto strided = isa<LoadInst, StoreInst>(access) ? Strided::of(address_of(&access), gang) : std::nullopt;
  const auto* stride = strided ? dyn_cast<ConstantInt>(strided->stride()) : nullptr;
  if (!stride || stride->getValue().ugt(32) || is_in_scratch(strided->original())) return;
  Builder builder(&access);
  const uint64_t kAhead = atoi(getenv("AHEAD") ? getenv("AHEAD") : "1024");
  for (uint64_t offset = 0; offset < stride->getZExtValue() * gang.width(); offset += kCacheLine) {
    // For reading, as data, into the second level.
    builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::prefetch,
                            {field_address(builder, strided->first(0), kAhead + offset), builder.getInt32(0),
                             builder.getInt32(2), builder.getInt32(1)});
  }
}

}  // namespace

void prefetch_grid_strides(Function& region, const Gang& gang) {
  const DominatorTree dominators(region);
  const LoopInfo loops(dominators);
  for (BasicBlock& block : region) {
    const Loop* loop = loops.getLoopFor(&block);
    if (!loop || !strides_by_grid(*loop)) continue;
    for (Instruction& instruction : block) prefetch(instruction, gang);
  }
}

}  // namespace gpushim::hostc
