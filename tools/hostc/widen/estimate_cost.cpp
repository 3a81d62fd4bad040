// Guesses the time that a kernel takes for each thread, in scalar instructions. It is only good enough to tell when
// scattered accesses make a narrower gang, or none, the better choice.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <cmath>

#include "maths.hpp"
#include "primitives.hpp"
#include "widen/lanes.hpp"

namespace gpushim::hostc {
namespace {

constexpr double kTurnsOfALoop = 8;
constexpr double kGather = 1.5;
// Lanes that leave a loop one by one make the rest run lane by lane, and the branches hard to predict.
constexpr double kGatherWhileLanesLeave = 4;

double scalar_cost(const Instruction& instruction) {
  if (is_sealed_maths(&instruction)) return 30;
  if (instruction.getOpcode() == Instruction::FDiv) return 4;
  if (instruction.isIntDivRem()) return 4;
  if (isa<PHINode>(instruction) || Lanes::is_address_step(&instruction)) return 0;
  return instruction.getType()->isIntOrPtrTy() && !address_of(&instruction) ? 0.5 : 1;
}

bool is_scattered(const Lanes& lanes, Instruction& instruction) {
  Value* address = address_of(&instruction);
  if (!address || !lanes.varies(address)) return false;
  const auto strided = Strided::of(address, lanes.gang);
  const auto* stride = strided ? dyn_cast<ConstantInt>(strided->stride()) : nullptr;
  return !stride || stride->getValue().abs().ugt(32);
}

bool lanes_leave_one_by_one(const Lanes& lanes, const Loop* loop) {
  SmallVector<BasicBlock*> exits;
  if (loop) loop->getExitingBlocks(exits);
  return any_of(exits, [&](BasicBlock* exit) {
    return lanes.divergence.diverges(exit) && !Strided::of(exit->getTerminator()->getOperand(0), lanes.gang);
  });
}

}  // namespace

Cost estimate_cost(Function& kernel, const Gang& gang, const Cpu& cpu) {
  prepare_to_widen(kernel, gang, cpu);
  const Lanes lanes(kernel, gang, cpu);
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  Cost cost;
  for (BasicBlock& block : kernel) {
    const double turns = std::pow(kTurnsOfALoop, loops.getLoopDepth(&block));
    const double gather = lanes_leave_one_by_one(lanes, loops.getLoopFor(&block)) ? kGatherWhileLanesLeave : kGather;
    for (Instruction& instruction : block) {
      if (is_scattered(lanes, instruction)) {
        cost.total += turns * gather;
        cost.scattered += turns * gather;
      } else if (!lanes.is_deferred(&instruction)) {
        const unsigned register_lanes =
            cpu.vector_bytes * 8 / std::max(instruction.getType()->getScalarSizeInBits(), 32U);
        const unsigned share = lanes.varies(&instruction) ? std::min(gang.width(), register_lanes) : gang.width();
        cost.total += turns * scalar_cost(instruction) / share;
      }
    }
  }
  return cost;
}

}  // namespace gpushim::hostc
