// The functions that stand for a GPU's features in the IR until a pass gives them a meaning on the CPU.
#pragma once

#include "ir.hpp"

namespace gpushim::hostc {

enum class Primitive {
  kNone,

  // Called by the prelude, and described in prelude/primitives.h.
  kThreadIdx,
  kBlockIdx,
  kBlockDim,
  kGridDim,
  kLane,
  kBarrier,
  kBarrierCount,
  kSyncWarp,
  kShuffle32,
  kShuffle64,
  kBallot,
  kFail,

  // Made by the passes.
  kYield,     // lets the block's other threads run
  kColumn,    // the thread's place in its row of the gang
  kRow,       // the thread's row in the gang
  kGang,      // (axis) the gang's place in the block
  kLaunch,    // the gpushim_host_launch
  kShared,    // the block's shared memory
  kPrivate,   // the gang's private memory
  kStateIn,   // the block's state as it was at the last barrier
  kStateOut,  // the block's state for after the next one
};

Primitive primitive_of(const Value* call);
std::vector<CallInst*> calls_of(Function& function, Primitive primitive);
// A `limit` promises that the result is less.
Value* call(Builder& builder, Primitive primitive, std::optional<unsigned> axis = std::nullopt, uint32_t limit = 0);
unsigned axis_of(const CallInst* call);

// Tells the optimiser what the primitives that the prelude declared do and don't do.
void describe_primitives(Module& module);

bool is_barrier(const Value* value);
bool is_warp_operation(const Value* value);

// Shared variables and kernels are marked, so that they stay recognisable in an ordinary CPU module.
inline constexpr StringLiteral kSharedSection = "gpushim.shared";
inline constexpr StringLiteral kKernelAttribute = "gpushim-max-threads";
inline constexpr StringLiteral kByValueAttribute = "gpushim-by-value";

bool is_shared_variable(const Value* value);
inline bool is_kernel(const Function& function) { return function.hasFnAttribute(kKernelAttribute); }

// Whether an address is in shared or private memory, which only one CPU thread ever touches.
bool is_in_scratch(const Value* address);

}  // namespace gpushim::hostc
