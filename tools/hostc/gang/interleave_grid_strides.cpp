// A gang that ran a grid-stride loop to its end would touch a little memory in each of many distant places. With a
// barrier after each turn, which a whole run of blocks takes together, memory is walked in long lines instead.
//
//   for (i = thread; i < n; i += all threads) f(i);    =>    for (...) { f(i); barrier(); }
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "gang/divergence.hpp"
#include "gang/passes.hpp"
#include "primitives.hpp"

namespace gpushim::hostc {
namespace {

bool follows_grid_size(const Value* value, unsigned depth) {
  if (primitive_of(value) == Primitive::kGridDim) return axis_of(cast<CallInst>(value)) == 0;
  return depth > 0 && isa<BinaryOperator, CastInst>(value) &&
         any_of(cast<User>(value)->operand_values(),
                [&](const Value* part) { return follows_grid_size(part, depth - 1); });
}

// A turn with loops of its own has enough to do in one place.
bool strides_by_grid(const Loop* loop) {
  return loop->isInnermost() && any_of(loop->getHeader()->phis(), [&](const PHINode& phi) {
           return follows_grid_size(phi.getIncomingValueForBlock(loop->getLoopLatch()), 8);
         });
}

}  // namespace

void interleave_grid_strides(Function& kernel, const Cpu& cpu) {
  if (calls_of(kernel, Primitive::kGridDim).empty()) return;
  simplify_control_flow(kernel, cpu);
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  // With two barriers the threads could get out of step, which costs more than this gains.
  const auto loop = find_if(loops, strides_by_grid);
  if (loop == loops.end()) return;
  Builder builder(SplitEdge((*loop)->getLoopLatch(), (*loop)->getHeader())->getTerminator());
  call(builder, Primitive::kBarrier);
}

}  // namespace gpushim::hostc
