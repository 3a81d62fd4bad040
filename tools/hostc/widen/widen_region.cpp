// Turns a region's control flow into that of a gang. A branch on which all lanes agree stays a branch. Otherwise each
// target gets a mask, and the earliest block with any lanes runs next.
//
//   br %varying, %then, %join            %mask.then = %mask & bits(%varying); %mask.join = %mask & ~bits(%varying)
//                                        br %mask.then != 0, %then, %join
//   then: br %join                =>     then: %x = select %mask.then, %a, %x; %mask.join |= %mask.then; br %join
//   join: %x = phi [%a], [%b]            join:
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "widen/lanes.hpp"

namespace gpushim::hostc {
namespace {

class RegionWidener {
 public:
  RegionWidener(Lanes& lanes, Function* wide, Value* entry_mask)
      : lanes_(lanes), builder_(lanes.builder), entry_mask_(entry_mask) {
    builder_.SetInsertPoint(BasicBlock::Create(wide->getContext(), "entry", wide));
    for (BasicBlock* old : order()) {
      Target& target = targets_[old];
      target.block = new_block(builder_, old->getName());
      target.mask = new_variable(builder_, builder_.getInt32Ty(), "mask");
      builder_.CreateStore(builder_.getInt32(0), target.mask);
      for (PHINode& phi : old->phis()) {
        if (!lanes.varies(&phi)) {
          phis_[&phi].push_back(new_variable(builder_, phi.getType()));
          continue;
        }
        for (Type* field : field_types(phi.getType()))
          phis_[&phi].push_back(new_variable(builder_, lanes.vector_of(field)));
      }
    }
    builder_.CreateBr(targets_[order().front()].block);
  }

  void run() {
    clear_variables();
    for (BasicBlock* old : order()) {
      Value* mask = enter(old);
      widen_block(lanes_, old, mask);
      leave(old, mask);
    }
  }

 private:
  struct Target {
    BasicBlock* block = nullptr;
    AllocaInst* mask = nullptr;  // the lanes that wait here
  };

  const std::vector<BasicBlock*>& order() const { return lanes_.divergence.order(); }

  // A block's variables hold nothing until lanes can be waiting there. Saying so keeps their lives short.
  void clear_variables() {
    const DominatorTree dominators(*order().front()->getParent());
    for (BasicBlock* old : drop_begin(order())) {
      const DomTreeNode* before = dominators[old]->getIDom();
      while (meets_others(before->getBlock(), old)) before = before->getIDom();
      builder_.SetInsertPoint(targets_[before->getBlock()].block);
      builder_.CreateStore(builder_.getInt32(0), targets_[old].mask);
      for (const PHINode& phi : old->phis()) {
        for (AllocaInst* variable : phis_[&phi])
          builder_.CreateStore(UndefValue::get(variable->getAllocatedType()), variable);
      }
    }
  }

  Value* enter(BasicBlock* old) {
    const Target& target = targets_[old];
    builder_.SetInsertPoint(target.block);
    for (PHINode& phi : old->phis()) {
      Fields fields;
      for (AllocaInst* variable : phis_[&phi])
        fields.push_back(builder_.CreateLoad(variable->getAllocatedType(), variable));
      lanes_.define(&phi, fields);
    }
    Value* mask = lanes_.divergence.waiting_during(old).empty()
                      ? entry_mask_
                      : builder_.CreateLoad(builder_.getInt32Ty(), target.mask);
    builder_.CreateStore(builder_.getInt32(0), target.mask);
    return mask;
  }

  void leave(BasicBlock* old, Value* mask) {
    auto* branch = dyn_cast<BranchInst>(old->getTerminator());
    if (!branch) {
      builder_.Insert(old->getTerminator()->clone());
    } else if (all_equal(successors(old))) {
      go(old, branch->getSuccessor(0), mask);
    } else if (!lanes_.divergence.diverges(old)) {
      const std::array ways = {new_block(builder_, "yes"), new_block(builder_, "no")};
      builder_.CreateCondBr(lanes_.scalar(branch->getCondition()), ways[0], ways[1]);
      for (unsigned i = 0; i < 2; ++i) {
        builder_.SetInsertPoint(ways[i]);
        go(old, branch->getSuccessor(i), mask);
      }
    } else {
      Value* taken = builder_.CreateAnd(mask, lanes_that_take(branch->getCondition()));
      send_if_any(old, branch->getSuccessor(0), taken);
      send_if_any(old, branch->getSuccessor(1), builder_.CreateXor(mask, taken));
      run_next(old, {branch->getSuccessor(0), branch->getSuccessor(1)});
    }
  }

  // Where each row is of one mind, the vector comparison is skipped.
  Value* lanes_that_take(Value* condition) {
    const auto strided = Strided::of(condition, lanes_.gang);
    if (!strided) return lanes_.to_mask(lanes_.vector(condition));
    const uint32_t row_lanes = UINT32_MAX >> (kWarpSize - lanes_.gang.columns);
    Value* by_rows = builder_.getInt32(0);
    for (unsigned row = 0; row < lanes_.gang.rows; ++row) {
      Value* own = builder_.getInt32(row_lanes << (row * lanes_.gang.columns));
      by_rows = builder_.CreateOr(builder_.CreateSelect(lanes_.scalar(strided->first(row)), own, builder_.getInt32(0)),
                                  by_rows);
    }
    if (strided->guards().empty()) return by_rows;
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* mixed = new_block(builder_, "mixed");
    BasicBlock* after = new_block(builder_, "decided");
    branch_likely(builder_, lanes_.all_hold(SmallVector<Value*>(strided->guards())), after, mixed);
    builder_.SetInsertPoint(mixed);
    Value* by_lanes = lanes_.to_mask(lanes_.vector(condition));
    builder_.CreateBr(after);
    builder_.SetInsertPoint(after);
    PHINode* result = builder_.CreatePHI(builder_.getInt32Ty(), 2);
    result->addIncoming(by_rows, before);
    result->addIncoming(by_lanes, mixed);
    return result;
  }

  bool meets_others(const BasicBlock* from, const BasicBlock* to) const {
    return is_contained(lanes_.divergence.waiting_during(from), to);
  }

  void send(BasicBlock* from, BasicBlock* to, Value* mask) {
    const bool meets = meets_others(from, to);
    for (PHINode& phi : to->phis()) {
      Value* incoming = phi.getIncomingValueForBlock(from);
      const Fields fields = lanes_.varies(&phi) ? lanes_.vectors(incoming) : Fields{lanes_.scalar(incoming)};
      for (const auto [field, variable] : zip(fields, phis_[&phi])) {
        builder_.CreateStore(meets ? lanes_.blend(mask, field, builder_.CreateLoad(field->getType(), variable)) : field,
                             variable);
      }
    }
    AllocaInst* waiting = targets_[to].mask;
    builder_.CreateStore(meets ? builder_.CreateOr(builder_.CreateLoad(builder_.getInt32Ty(), waiting), mask) : mask,
                         waiting);
  }

  // In most turns of a loop no lane leaves, and the blends can be skipped.
  void send_if_any(BasicBlock* from, BasicBlock* to, Value* mask) {
    if (to->phis().empty() || !meets_others(from, to)) return send(from, to, mask);
    BasicBlock* some = new_block(builder_, "some");
    BasicBlock* after = new_block(builder_, "sent");
    builder_.CreateCondBr(builder_.CreateIsNotNull(mask), some, after);
    builder_.SetInsertPoint(some);
    send(from, to, mask);
    builder_.CreateBr(after);
    builder_.SetInsertPoint(after);
  }

  void go(BasicBlock* from, BasicBlock* to, Value* mask) {
    send(from, to, mask);
    run_next(from, to);
  }

  void run_next(BasicBlock* from, ArrayRef<BasicBlock*> targets) {
    const SmallVector<BasicBlock*> candidates = lanes_.divergence.next_after(from, targets);
    for (BasicBlock* candidate : drop_end(candidates)) {
      BasicBlock* empty = new_block(builder_, "empty");
      Value* waiting = builder_.CreateLoad(builder_.getInt32Ty(), targets_[candidate].mask);
      builder_.CreateCondBr(builder_.CreateIsNotNull(waiting), targets_[candidate].block, empty);
      builder_.SetInsertPoint(empty);
    }
    builder_.CreateBr(targets_[candidates.back()].block);
  }

  Lanes& lanes_;
  Builder& builder_;
  Value* entry_mask_;
  DenseMap<const BasicBlock*, Target> targets_;
  DenseMap<const PHINode*, SmallVector<AllocaInst*, 2>> phis_;
};

// The new branches have paths, never taken, on which a block runs without one that used to dominate it.
void repair_dominance(Function& function) {
  const DominatorTree dominators(function);
  for (Instruction* instruction : all(function)) {
    if (any_of(instruction->uses(), [&](const Use& use) { return !dominators.dominates(instruction, use); }))
      DemoteRegToStack(*instruction);
  }
}

// For each variable, mem2reg takes time with the length of the function, and this with that of the variable's life.
void promote_variables(Function& function) {
  for (AllocaInst* variable : all<AllocaInst>(function)) {
    if (!isAllocaPromotable(variable)) continue;
    SmallVector<Instruction*> accesses;
    for (User* user : variable->users()) accesses.push_back(cast<Instruction>(user));
    SSAUpdater updater;
    LoadAndStorePromoter(SmallVector<const Instruction*>(accesses.begin(), accesses.end()), updater).run(accesses);
    variable->eraseFromParent();
  }
}

// Values that leave a loop for all lanes at once need no phi, and one would hide their strides.
void remove_exit_phis(Function& region) {
  const Divergence divergence(region, Divergence::Among::kGang);
  for (PHINode* phi : all<PHINode>(region)) {
    const bool together = !is_contained(divergence.waiting_during(phi->getIncomingBlock(0)), phi->getParent());
    if (phi->getNumIncomingValues() == 1 && together) replace(phi, phi->getIncomingValue(0));
  }
}

}  // namespace

void prepare_to_widen(Function& region, const Gang& gang, const Cpu& cpu) {
  cpu.run(region, gang.width() == 1 ? "adce" : "early-cse,adce,load-store-vectorizer");
  simplify_control_flow(region, cpu);
  remove_exit_phis(region);
  if (!gang.compact) find_strides(region, gang);
  cpu.run(region, "dce");
}

Function* widen_region(Function& region, const Gang& gang, bool always_full, const Cpu& cpu) {
  prepare_to_widen(region, gang, cpu);

  SmallVector<Type*> parameters(region.getFunctionType()->params());
  parameters.push_back(Type::getInt32Ty(region.getContext()));
  Function* wide = Function::Create(FunctionType::get(region.getReturnType(), parameters, false),
                                    GlobalValue::InternalLinkage, "", region.getParent());
  wide->takeName(&region);
  Lanes lanes(region, gang, cpu);
  for (Argument& argument : region.args()) lanes.define(&argument, {wide->getArg(argument.getArgNo())});
  RegionWidener(lanes, wide, always_full ? lanes.all_lanes() : wide->getArg(region.arg_size())).run();
  region.eraseFromParent();
  repair_dominance(*wide);
  promote_variables(*wide);
  cpu.run(*wide, "adce");
  return wide;
}

}  // namespace gpushim::hostc
