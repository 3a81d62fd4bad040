// Cuts a kernel into regions that run from one barrier to the next. The block loop runs a region for every gang
// before it starts another.
//
//   %x = load in[t]             region 0:  private.x[t] = load in[t]; state.next = 1
//   barrier()             =>    region 1:  store private.x[t], out[t]
//   store %x, out[t]
//
// If some threads may return or take another barrier, each also notes where it waits, and a region begins by
// turning away the others.
//
// Code that can be reached from several stops is copied into the region of each. Further stops keep the copies few.
#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetOperations.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "gang/carried_values.hpp"
#include "primitives.hpp"

namespace gpushim::hostc {
namespace {

constexpr size_t kMostCopies = 2;

bool is_stop(const Instruction& instruction) {
  return is_barrier(&instruction) || primitive_of(&instruction) == Primitive::kYield;
}

std::vector<CallInst*> stops_of(Function& kernel) {
  std::vector<CallInst*> stops = all<CallInst>(kernel);
  std::erase_if(stops, [](const CallInst* call) { return !is_stop(*call); });
  return stops;
}

Value* state_field(Builder& builder, Primitive state, size_t offset) {
  return field_address(builder, call(builder, state), offset);
}

void count_votes(Function& kernel) {
  for (CallInst* barrier : calls_of(kernel, Primitive::kBarrierCount)) {
    Builder builder(barrier);
    Value* vote = builder.CreateZExt(builder.CreateIsNotNull(barrier->getArgOperand(0)), builder.getInt32Ty());
    builder.CreateAtomicRMW(AtomicRMWInst::Add, state_field(builder, Primitive::kStateOut, offsetof(BlockState, votes)),
                            vote, {}, AtomicOrdering::Monotonic);
    call(builder, Primitive::kBarrier);
    replace(barrier,
            load_field(builder, builder.getInt32Ty(), call(builder, Primitive::kStateIn), offsetof(BlockState, votes)));
  }
}

// How the threads that reach a kernel's barriers and yields keep together.
class Stops {
 public:
  Stops(Function& kernel, const Divergence& divergence) : divergence_(divergence), calls_(stops_of(kernel)) {
    for (CallInst* stop : calls_) {
      for ([[maybe_unused]] BasicBlock* block : inverse_depth_first_ext(stop->getParent(), before_a_stop_)) continue;
    }
  }

  bool have_yields() const { return !all_of(calls_, is_barrier); }
  bool are_reached_by_all() const {
    return all_of(calls_, [&](const CallInst* stop) { return divergence_.waiting_during(stop->getParent()).empty(); });
  }
  bool keep_step() const {
    return !have_yields() && all_of(calls_, [&](CallInst* stop) { return parts_nobody(stop->getParent()); });
  }

  // Whether all threads that may yet stop are in this block when it runs.
  bool parts_nobody(BasicBlock* block) const {
    return none_of(divergence_.waiting_during(block), [&](BasicBlock* elsewhere) {
      return before_a_stop_.contains(elsewhere) || !before_a_stop_.contains(block);
    });
  }

  // The same, and the others have nothing left to do, so that no lanes were to meet again.
  bool leaves_nobody_behind(BasicBlock* block) const {
    const auto only_returns = [](BasicBlock* elsewhere) { return isa<ReturnInst>(*elsewhere->getFirstInsertionPt()); };
    return parts_nobody(block) && all_of(divergence_.waiting_during(block), only_returns);
  }

 private:
  const Divergence& divergence_;
  std::vector<CallInst*> calls_;
  df_iterator_default_set<BasicBlock*> before_a_stop_;
};

// A stop among lanes that have parted would keep them from meeting again. It is a last resort, for kernels in which
// yields do so already.
void stop_where_regions_crowd(Function& kernel, Divergence::Among threads, const Cpu& cpu) {
  simplify_control_flow(kernel, cpu);
  const Divergence divergence(kernel, threads);
  const Stops stops(kernel, divergence);
  const Primitive kind = stops.keep_step() ? Primitive::kBarrier : Primitive::kYield;
  const bool have_yields = stops.have_yields();
  using Regions = SmallPtrSet<const BasicBlock*, 4>;  // named by the blocks that they start in
  DenseMap<const BasicBlock*, Regions> leaving;
  DenseMap<const BasicBlock*, size_t> visited;
  for (size_t at = 0; at < divergence.order().size();) {
    BasicBlock* block = divergence.order()[at];
    visited[block] = at++;
    Regions regions;
    for (const BasicBlock* from : predecessors(block)) set_union(regions, leaving[from]);
    const bool crowded = regions.size() > kMostCopies && stops.leaves_nobody_behind(block);
    if ((crowded || (have_yields && regions.size() > 2 * kMostCopies)) && !succ_empty(block) &&
        !is_stop(*block->getFirstInsertionPt())) {
      Builder builder(block, block->getFirstInsertionPt());
      call(builder, kind);
    }
    if (any_of(*block, is_stop) || block->isEntryBlock()) regions = {block};
    if (regions == leaving[block]) continue;
    leaving[block] = std::move(regions);
    // A region that starts in a loop goes round to its header.
    for (const BasicBlock* successor : successors(block)) {
      if (visited.contains(successor)) at = std::min(at, visited[successor]);
    }
  }
}

class Splitter {
 public:
  Splitter(Function& kernel, PrivateMemory& memory, const Cpu& cpu)
      : kernel_(kernel), stops_(stops_of(kernel)), memory_(memory) {
    // From the end, so that each instruction moves once.
    for (CallInst* stop : reverse(stops_)) stop->getParent()->splitBasicBlock(stop->getNextNode());
    for (CallInst* stop : stops_) {
      resumes_.push_back(stop->getParent()->getSingleSuccessor());
      region_after_[stop->getParent()] = resumes_.size();
    }
    simplify_control_flow(kernel, cpu);
  }

  SplitKernel split(Divergence::Among threads) {
    const Divergence divergence(kernel_, threads);
    classify(divergence);
    CarriedValues carried(kernel_, resumes_, divergence, split_, memory_);
    for (size_t i = 0; i < stops_.size(); ++i) {
      Builder builder(stops_[i]);
      carried.save(builder, resumes_[i]);
      arrive(builder, i + 1, primitive_of(stops_[i]) == Primitive::kYield);
      stops_[i]->eraseFromParent();
    }
    for (size_t region = 0; region <= stops_.size(); ++region) split_.regions.push_back(extract(region, carried));
    kernel_.eraseFromParent();
    return split_;
  }

 private:
  void classify(const Divergence& divergence) {
    const Stops stops(kernel_, divergence);
    split_.in_step = stops.keep_step();
    if (split_.in_step && stops.are_reached_by_all()) return;
    ticket_type_ = IntegerType::get(kernel_.getContext(), stops_.size() < 127 ? 8 : 32);
    ticket_offset_ = memory_.allocate(ticket_type_->getBitWidth() / 8, Align(4));
  }

  // A thread's ticket names the region that it waits for, and whether the barrier before it is the open one.
  Value* ticket_address(Builder& builder) const {
    return memory_.address(builder, builder.getInt64(ticket_offset_), ticket_type_->getBitWidth() / 8);
  }

  Value* ticket(Builder& builder, size_t region, bool after_barrier) const {
    Value* parity =
        load_field(builder, builder.getInt32Ty(), call(builder, Primitive::kStateIn), offsetof(BlockState, parity));
    return builder.CreateTrunc(builder.CreateXor(parity, region * 2 + (after_barrier ? 1 : 0)), ticket_type_);
  }

  void arrive(Builder& builder, size_t region, bool yields) const {
    if (ticket_type_) {
      Value* address = ticket_address(builder);
      builder.CreateStore(ticket(builder, region, !yields), address);
    }
    Value* field =
        state_field(builder, Primitive::kStateOut, yields ? offsetof(BlockState, yielded) : offsetof(BlockState, next));
    builder.CreateStore(split_.in_step
                            ? builder.getInt64(region)
                            : builder.CreateOr(builder.CreateLoad(builder.getInt64Ty(), field), region_bit(region)),
                        field);
  }

  void admit(Builder& builder, size_t region) const {
    if (!ticket_type_) return;
    Value* address = ticket_address(builder);
    if (region != 0) {
      BasicBlock* admitted = new_block(builder, "admitted");
      BasicBlock* elsewhere = new_block(builder, "elsewhere");
      Builder(elsewhere).CreateRetVoid();
      Value* held = builder.CreateLoad(ticket_type_, address);
      builder.CreateCondBr(builder.CreateICmpEQ(held, ticket(builder, region, false)), admitted, elsewhere);
      builder.SetInsertPoint(admitted);
    }
    builder.CreateStore(ConstantInt::get(ticket_type_, 0), address);
  }

  SmallVector<BasicBlock*> clone_blocks(BasicBlock* start, Region& region, ValueToValueMapTy& clones) const {
    SmallVector<BasicBlock*> copies;
    for (auto block = df_begin(start); block != df_end(start);) {
      BasicBlock* copy = CloneBasicBlock(*block, clones, "", region.function);
      clones[*block] = copy;
      copies.push_back(copy);
      if (const unsigned next = region_after_.lookup(*block)) {
        region.successors.push_back(next);
        copy->getTerminator()->eraseFromParent();
        Builder(copy).CreateRetVoid();
        block.skipChildren();
      } else {
        ++block;
      }
    }
    for (BasicBlock* copy : copies) {
      for (PHINode& phi : copy->phis()) {
        phi.removeIncomingValueIf([&](unsigned i) { return clones.count(phi.getIncomingBlock(i)) == 0; }, false);
      }
    }
    return copies;
  }

  // In a loop, a region has both the restored value and the code that makes the next.
  static void merge_definitions(Instruction* fresh, BasicBlock* entry, Value* restored) {
    SSAUpdater updater;
    updater.Initialize(fresh->getType(), "");
    updater.AddAvailableValue(entry, restored);
    updater.AddAvailableValue(fresh->getParent(), fresh);
    for (Use* use : SmallVector<Use*>(make_pointer_range(fresh->uses()))) updater.RewriteUseAfterInsertions(*use);
  }

  Region extract(size_t index, CarriedValues& carried) const {
    Region region;
    region.function = Function::Create(kernel_.getFunctionType(), GlobalValue::InternalLinkage,
                                       kernel_.getName() + ".region" + Twine(index), kernel_.getParent());
    Builder builder(BasicBlock::Create(kernel_.getContext(), "entry", region.function));
    admit(builder, index);
    BasicBlock* start = index == 0 ? &kernel_.getEntryBlock() : resumes_[index - 1];
    const auto restored = carried.restore(builder, start);

    ValueToValueMapTy clones;
    for (Argument& argument : kernel_.args()) clones[&argument] = region.function->getArg(argument.getArgNo());
    SmallVector<BasicBlock*> blocks = clone_blocks(start, region, clones);
    builder.CreateBr(start);
    blocks.push_back(builder.GetInsertBlock());
    for (const auto& [value, form] : restored) clones.insert({value, form});
    remapInstructionsInBlocks(blocks, clones);
    for (const auto& [value, form] : restored) {
      if (clones[value] != form) merge_definitions(cast<Instruction>(clones[value]), builder.GetInsertBlock(), form);
    }
    carried.drop_needless_saves(clones, restored);
    return region;
  }

  Function& kernel_;
  std::vector<CallInst*> stops_;  // barriers and yields; region i + 1 follows stop i
  PrivateMemory& memory_;
  std::vector<BasicBlock*> resumes_;
  DenseMap<const BasicBlock*, unsigned> region_after_;
  SplitKernel split_;
  IntegerType* ticket_type_ = nullptr;
  uint64_t ticket_offset_ = 0;
};

}  // namespace

SplitKernel split_at_barriers(Function& kernel, PrivateMemory& memory, bool interleave_blocks, const Cpu& cpu) {
  count_votes(kernel);
  const size_t stops = stops_of(kernel).size();
  if (stops == 0) return {.regions = {{&kernel, {}}}};
  const auto threads = interleave_blocks ? Divergence::Among::kRunOfBlocks : Divergence::Among::kBlock;
  if (stops > kMostCopies) stop_where_regions_crowd(kernel, threads, cpu);
  return Splitter(kernel, memory, cpu).split(threads);
}

}  // namespace gpushim::hostc
