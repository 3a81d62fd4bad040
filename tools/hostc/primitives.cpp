#include "primitives.hpp"

#include <llvm/IR/MDBuilder.h>

#include "backends/host/kernel_abi.h"

namespace gpushim::hostc {
namespace {

constexpr StringLiteral kPrefix = "__gpushim_";

// In the order of the enumeration.
constexpr StringLiteral kNames[] = {"",        "thread_idx",    "block_idx", "block_dim", "grid_dim",  "lane",
                                    "barrier", "barrier_count", "sync_warp", "shuffle32", "shuffle64", "ballot",
                                    "fail",    "yield",         "column",    "row",       "gang",      "launch",
                                    "shared",  "private",       "state_in",  "state_out"};

Primitive named(StringRef name) {
  if (!name.consume_front(kPrefix)) return Primitive::kNone;
  const auto* found = find(kNames, name);
  return found == std::end(kNames) ? Primitive::kNone : static_cast<Primitive>(found - kNames);
}

bool is_constant(Primitive primitive) { return primitive <= Primitive::kLane || primitive >= Primitive::kColumn; }

void describe(Function& function, Primitive primitive) {
  function.setAttributes({});
  function.setDoesNotThrow();
  if (primitive == Primitive::kFail) {
    function.setDoesNotReturn();
    function.addFnAttr(Attribute::Cold);
  } else if (is_constant(primitive)) {
    function.setDoesNotAccessMemory();
    function.setSpeculatable();
    function.setWillReturn();
  } else {
    function.setConvergent();
  }
}

void set_range(CallInst* call, uint32_t low, uint32_t end) {
  call->setMetadata(LLVMContext::MD_range, MDBuilder(call->getContext()).createRange(APInt(32, low), APInt(32, end)));
}

void set_range(CallInst* call, Primitive primitive) {
  constexpr uint32_t kThreads = GPUSHIM_HOST_MAX_THREADS;
  switch (primitive) {
    case Primitive::kThreadIdx:
    case Primitive::kGang: return set_range(call, 0, kThreads);
    case Primitive::kBlockDim: return set_range(call, 1, kThreads + 1);
    case Primitive::kBlockIdx: return set_range(call, 0, INT32_MAX);
    case Primitive::kGridDim: return set_range(call, 1, 1U << 31);
    case Primitive::kLane: return set_range(call, 0, 32);
    default: return;
  }
}

}  // namespace

Primitive primitive_of(const Value* call) {
  const auto* instruction = dyn_cast<CallInst>(call);
  const Function* callee = instruction ? instruction->getCalledFunction() : nullptr;
  return callee ? named(callee->getName()) : Primitive::kNone;
}

std::vector<CallInst*> calls_of(Function& function, Primitive primitive) {
  std::vector<CallInst*> calls = all<CallInst>(function);
  std::erase_if(calls, [&](const CallInst* call) { return primitive_of(call) != primitive; });
  return calls;
}

Value* call(Builder& builder, Primitive primitive, std::optional<unsigned> axis, uint32_t limit) {
  if (limit == 1) return builder.getInt32(0);
  Type* result = builder.getInt32Ty();
  if (primitive >= Primitive::kLaunch) result = builder.getPtrTy();
  if (primitive == Primitive::kYield || primitive == Primitive::kBarrier) result = builder.getVoidTy();
  FunctionType* type = axis ? FunctionType::get(result, builder.getInt32Ty(), false) : FunctionType::get(result, false);
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      (kPrefix + kNames[static_cast<int>(primitive)]).str(), type);
  describe(*cast<Function>(callee.getCallee()), primitive);
  CallInst* made = axis ? builder.CreateCall(callee, builder.getInt32(*axis)) : builder.CreateCall(callee);
  set_range(made, primitive);
  if (limit != 0) set_range(made, 0, limit);
  return made;
}

unsigned axis_of(const CallInst* call) { return cast<ConstantInt>(call->getArgOperand(0))->getZExtValue(); }

void describe_primitives(Module& module) {
  for (Function& function : module) {
    const Primitive primitive = named(function.getName());
    if (primitive == Primitive::kNone) continue;
    describe(function, primitive);
    for (User* user : function.users()) {
      if (auto* call = dyn_cast<CallInst>(user)) set_range(call, primitive);
    }
  }
}

bool is_barrier(const Value* value) {
  const Primitive primitive = primitive_of(value);
  return primitive == Primitive::kBarrier || primitive == Primitive::kBarrierCount;
}

bool is_warp_operation(const Value* value) {
  const Primitive primitive = primitive_of(value);
  return primitive >= Primitive::kSyncWarp && primitive <= Primitive::kBallot;
}

bool is_shared_variable(const Value* value) {
  const auto* variable = dyn_cast<GlobalVariable>(value);
  return variable && variable->getSection() == kSharedSection;
}

bool is_in_scratch(const Value* address) {
  return all_of(objects_of(address), [](const Value* object) {
    const Primitive primitive = primitive_of(object);
    return is_shared_variable(object) || isa<AllocaInst>(object) || primitive >= Primitive::kShared;
  });
}

}  // namespace gpushim::hostc
