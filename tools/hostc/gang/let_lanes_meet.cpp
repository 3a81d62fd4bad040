// Lockstep brings a warp's lanes to a *_sync function together. That fails if they call it at different places, in
// both arms of a branch, or if some have yielded. In such kernels, lanes that are not all there wait for the rest.
//
//   %y = shuffle(%members, %x, %source)    =>    if (all members are active) %y = shuffle(%members, %x, %source)
//                                                else post (%members, %x, %source); while (!meet()) yield(); %y = ...
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "gang/divergence.hpp"
#include "gang/passes.hpp"
#include "primitives.hpp"

namespace gpushim::hostc {
namespace {

// A warp's notice board has three arrays with an entry for each lane.
constexpr uint64_t kMembers = 0;                 // whom the lane waits for; 0 once it has its answer
constexpr uint64_t kSources = 4ULL * kWarpSize;  // the lane that it reads, or one of the constants below
constexpr uint64_t kValues = 8ULL * kWarpSize;   // what it offers, and then what it gets
constexpr uint64_t kBytesPerLane = 16;
constexpr uint32_t kWantsVotes = UINT32_MAX;
constexpr uint32_t kAway = UINT32_MAX - 1;  // it has returned or is at a barrier, and nobody waits for it

bool takes_members(const Value* value) { return is_warp_operation(value) && primitive_of(value) != Primitive::kBallot; }

using Blocks = SmallPtrSet<const BasicBlock*, 16>;

// Without going round a loop.
void add_later_blocks(const BasicBlock* start, const Divergence& divergence, Blocks& blocks) {
  blocks.insert(start);
  for (auto at = find(divergence.order(), start); at != divergence.order().end(); ++at) {
    if (!blocks.contains(*at)) continue;
    for (const BasicBlock* successor : successors(*at)) {
      if (std::find(at, divergence.order().end(), successor) != divergence.order().end()) blocks.insert(successor);
    }
  }
}

bool comes_from_ballot(const Value* mask, unsigned depth = 6) {
  if (primitive_of(mask) == Primitive::kBallot) return true;
  return depth > 0 && isa<BinaryOperator>(mask) && any_of(cast<User>(mask)->operand_values(), [&](const Value* part) {
           return comes_from_ballot(part, depth - 1);
         });
}

// Calls meet only if their masks are equal. Different masks made from ballots are each arm's own lanes.
bool may_meet(const CallInst* first, const CallInst* second) {
  const Value* a = first->getArgOperand(0);
  const Value* b = second->getArgOperand(0);
  if (primitive_of(first) != primitive_of(second)) return false;
  if (a == b) return true;
  if (!comes_from_ballot(a) || !comes_from_ballot(b)) return !isa<Constant>(a) || !isa<Constant>(b);
  return isa<BinaryOperator>(a) && cast<Instruction>(a)->isIdenticalTo(cast<Instruction>(b));
}

bool meet_in_different_places(Function& kernel, ArrayRef<CallInst*> calls) {
  const Divergence divergence(kernel, Divergence::Among::kGang);
  return any_of(calls, [&](const CallInst* first) {
    Blocks theirs;
    for (const BasicBlock* waiting : divergence.waiting_during(first->getParent()))
      add_later_blocks(waiting, divergence, theirs);
    if (theirs.empty()) return false;
    Blocks ours;
    add_later_blocks(first->getParent(), divergence, ours);
    return any_of(calls, [&](const CallInst* second) {
      return theirs.contains(second->getParent()) && !ours.contains(second->getParent()) && may_meet(first, second);
    });
  });
}

// bool meet(board, lane): whether the lane has its answer. The one that finds everybody there answers them all.
Function* define_meet(Module& module) {
  Builder builder(module.getContext());
  Type* word = builder.getInt32Ty();
  Type* value = builder.getInt64Ty();
  Function* meet = Function::Create(FunctionType::get(builder.getInt1Ty(), {builder.getPtrTy(), word}, false),
                                    GlobalValue::InternalLinkage, "gpushim.meet", module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", meet));
  const auto entry = [&](Type* type, uint64_t array, Value* lane) {
    return builder.CreateGEP(type, field_address(builder, meet->getArg(0), array), lane);
  };
  const auto whole = [&](Type* type, uint64_t array) {
    return builder.CreateAlignedLoad(FixedVectorType::get(type, kWarpSize),
                                     field_address(builder, meet->getArg(0), array), Align(4));
  };
  const auto lanes_with = [&](uint64_t array, Value* wanted) {
    return builder.CreateBitCast(builder.CreateICmpEQ(whole(word, array), builder.CreateVectorSplat(kWarpSize, wanted)),
                                 word);
  };
  Value* members = builder.CreateLoad(word, entry(word, kMembers, meet->getArg(1)));
  Value* here = builder.CreateAnd(lanes_with(kMembers, members), members);
  Value* missing = builder.CreateAnd(
      members, builder.CreateNot(builder.CreateOr(here, lanes_with(kSources, builder.getInt32(kAway)))));
  BasicBlock* answer = new_block(builder, "answer");
  BasicBlock* wait = new_block(builder, "wait");
  builder.CreateCondBr(builder.CreateIsNull(missing), answer, wait);
  Builder(wait).CreateRet(builder.getFalse());

  builder.SetInsertPoint(answer);
  Value* is_here = builder.CreateBitCast(here, FixedVectorType::get(builder.getInt1Ty(), kWarpSize));
  Value* posted = whole(value, kValues);
  Value* offered = builder.CreateSelect(is_here, posted, Constant::getNullValue(posted->getType()));
  Value* votes = builder.CreateZExt(builder.CreateBitCast(builder.CreateIsNotNull(offered), word), value);
  emit_loop(builder, builder.getInt32(0), builder.getInt32(kWarpSize), 1, [&](Value* lane) {
    const auto update = [&](Type* type, uint64_t array, Value* fresh) {
      Value* old = builder.CreateLoad(type, entry(type, array, lane));
      builder.CreateStore(
          builder.CreateSelect(builder.CreateTrunc(builder.CreateLShr(here, lane), builder.getInt1Ty()), fresh, old),
          entry(type, array, lane));
    };
    Value* source = builder.CreateLoad(word, entry(word, kSources, lane));
    Value* read = builder.CreateExtractElement(offered, builder.CreateAnd(source, kWarpSize - 1));
    update(value, kValues,
           builder.CreateSelect(builder.CreateICmpEQ(source, builder.getInt32(kWantsVotes)), votes, read));
    update(word, kMembers, builder.getInt32(0));
  });
  builder.CreateRet(builder.getTrue());
  return meet;
}

class Board {
 public:
  Board(Function& kernel, const Gang& gang, PrivateMemory& memory)
      : gang_(gang),
        memory_(memory),
        start_(memory.allocate(kBytesPerLane, Align(8))),
        meet_(define_meet(*kernel.getParent())) {
    Builder builder(&kernel.getEntryBlock(), kernel.getEntryBlock().begin());
    existing_ = call(builder, Primitive::kBallot, 1);
    post(builder, kMembers, builder.getInt32(0));
    post(builder, kSources, builder.getInt32(0));
    for (Instruction* instruction : all(kernel)) {
      if (!isa<ReturnInst>(instruction) && !is_barrier(instruction)) continue;
      builder.SetInsertPoint(instruction);
      post(builder, kSources, builder.getInt32(kAway));
      if (isa<ReturnInst>(instruction)) continue;
      builder.SetInsertPoint(instruction->getNextNode());
      post(builder, kSources, builder.getInt32(0));
    }
  }

  void add_waiting(CallInst* site) {
    CallInst* operation = site;
    // The prelude's votes are a sync_warp and then a ballot.
    Instruction* next = site->getNextNode();
    while (is_pure(next)) next = next->getNextNode();
    if (primitive_of(site) == Primitive::kSyncWarp && primitive_of(next) == Primitive::kBallot)
      operation = cast<CallInst>(next);

    Builder builder(operation);
    Value* own = builder.CreateShl(builder.getInt32(1), lane_in_gang(builder, gang_));
    Value* members = builder.CreateOr(builder.CreateAnd(site->getArgOperand(0), existing_), own);
    Value* absent = builder.CreateAnd(members, builder.CreateNot(call(builder, Primitive::kBallot, 1)));
    Instruction* together = nullptr;
    Instruction* apart = nullptr;
    SplitBlockAndInsertIfThenElse(builder.CreateIsNull(absent), operation->getIterator(), &together, &apart);
    BasicBlock* after = operation->getParent();
    operation->moveBefore(*together->getParent(), together->getIterator());
    builder.SetInsertPoint(apart->getParent());
    apart->eraseFromParent();
    wait_for(builder, members, operation);
    if (!operation->getType()->isVoidTy()) {
      PHINode* result = Builder(after, after->begin()).CreatePHI(operation->getType(), 2);
      operation->replaceAllUsesWith(result);
      result->addIncoming(operation, operation->getParent());
      Value* answer =
          builder.CreateLoad(builder.getInt64Ty(), memory_.address(builder, builder.getInt64(start_ + kValues), 8));
      result->addIncoming(builder.CreateTrunc(answer, operation->getType()), builder.GetInsertBlock());
    }
    builder.CreateBr(after);
  }

 private:
  void post(Builder& builder, uint64_t array, Value* value) const {
    builder.CreateStore(
        value, memory_.address(builder, builder.getInt64(start_ + array), value->getType()->getIntegerBitWidth() / 8));
  }

  void wait_for(Builder& builder, Value* members, const CallInst* operation) const {
    const bool shuffles = operation->arg_size() == 3;
    post(builder, kMembers, members);
    post(builder, kSources,
         shuffles ? builder.CreateAnd(operation->getArgOperand(2), kWarpSize - 1) : builder.getInt32(kWantsVotes));
    post(builder, kValues, builder.CreateZExt(operation->getArgOperand(shuffles ? 1 : 0), builder.getInt64Ty()));
    BasicBlock* ask = new_block(builder, "ask");
    BasicBlock* wait = new_block(builder, "wait");
    BasicBlock* met = new_block(builder, "met");
    builder.CreateBr(ask);
    builder.SetInsertPoint(wait);
    call(builder, Primitive::kYield);
    builder.CreateBr(ask);
    builder.SetInsertPoint(ask);
    Value* board = field_address(builder, call(builder, Primitive::kPrivate), start_);
    builder.CreateCondBr(builder.CreateCall(meet_, {board, lane_in_gang(builder, gang_)}), met, wait);
    builder.SetInsertPoint(met);
  }

  const Gang& gang_;
  PrivateMemory& memory_;
  uint64_t start_;
  Function* meet_;
  Value* existing_;  // a block's last warp may be short
};

}  // namespace

void let_lanes_meet(Function& kernel, const Gang& gang, PrivateMemory& memory, const Cpu& cpu) {
  std::vector<CallInst*> calls = all<CallInst>(kernel);
  std::erase_if(calls, std::not_fn(takes_members));
  if (calls.empty()) return;
  simplify_control_flow(kernel, cpu);
  if (calls_of(kernel, Primitive::kYield).empty() && !meet_in_different_places(kernel, calls)) return;
  Board board(kernel, gang, memory);
  for (CallInst* site : calls) board.add_waiting(site);
}

}  // namespace gpushim::hostc
