// Cuts a long function into pieces that jump to each other. LLVM's optimiser and code generator take time with the
// square of a function's length, so this keeps the whole in proportion to the kernel.
//
//   define @run() { %x = f(); br %far         define @run() { %frame = alloca; @piece0(%frame, 0) }
//                   ...                  =>   define @piece0(%frame, %door) { %frame.x = f(); jump @piece1(%frame, 0) }
//            far:   g(%x) }                   define @piece1(%frame, %door) { switch %door; far: g(%frame.x) }
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "finish/passes.hpp"

namespace gpushim::hostc {
namespace {

// Lengths are in instructions, and a block counts as several.
constexpr size_t kBlockLength = 10;
constexpr size_t kLongestPiece = 2500;
constexpr size_t kLongestUncut = 2 * kLongestPiece;
constexpr size_t kLongestBlock = kLongestPiece / 4;
constexpr Align kFrameAlignment = Align::Constant<64>();

size_t length_of(const BasicBlock& block) { return block.size() + kBlockLength; }

void shorten_blocks(Function& function) {
  for (BasicBlock& block : make_early_inc_range(drop_begin(function))) {
    const SmallVector<Instruction*> body(make_pointer_range(make_range(block.getFirstNonPHIIt(), block.end())));
    // From the end, so that each instruction moves once.
    for (size_t left = body.size(); left > kLongestBlock;) block.splitBasicBlock(body[left -= kLongestBlock]);
  }
}

struct Place {
  BasicBlock* block;
  SmallVector<unsigned, 8> path;  // the ranks of the headers of the loops around it, and then its own
};

// Blocks come after their predecessors, and each loop is in one stretch.
std::vector<Place> in_order(Function& function, const LoopInfo& loops) {
  DenseMap<const BasicBlock*, unsigned> ranks;
  std::vector<Place> places;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
    Place place{block, {ranks[block] = places.size()}};
    for (const Loop* loop = loops.getLoopFor(block); loop; loop = loop->getParentLoop())
      place.path.insert(place.path.begin(), ranks[loop->getHeader()]);
    places.push_back(std::move(place));
  }
  sort(places, [](const Place& a, const Place& b) { return a.path < b.path; });
  return places;
}

// How many of the blocks make the next piece. It ends inside as few loops as it can, and then where paths join.
size_t next_piece(ArrayRef<Place> places) {
  size_t best = 1;
  size_t lowest = SIZE_MAX;
  size_t length = 0;
  for (size_t count = 1; count < places.size(); ++count) {
    length += length_of(*places[count - 1].block);
    if (length > kLongestPiece) return best;
    const auto& path = places[count].path;
    const size_t loops = std::ranges::mismatch(path, places[count - 1].path).in1 - path.begin();
    const size_t cost = 2 * loops + (places[count].block->hasNPredecessorsOrMore(2) ? 0 : 1);
    if (length < kLongestPiece / 3 || cost <= lowest) std::tie(best, lowest) = std::pair(count, cost);
  }
  return places.size();
}

class Cutter {
 public:
  explicit Cutter(Function& whole) : whole_(whole), loops_(DominatorTree(whole)), builder_(whole.getContext()) {}

  void run() {
    const std::vector<Place> places = in_order(whole_, loops_);
    for (ArrayRef<Place> rest = ArrayRef(places).drop_front(); !rest.empty();) {
      const size_t count = next_piece(rest);
      make_piece(rest.take_front(count));
      rest = rest.drop_front(count);
    }
    builder_.SetInsertPoint(&whole_.getEntryBlock().front());
    frame_ = builder_.CreateAlloca(builder_.getInt8Ty());
    frame_->setAlignment(kFrameAlignment);
    for (const Place& place : places) jump_out_of(place.block);
    move_temporaries();
    for (Function* piece : pieces_) fetch_operands(*piece);
    for (const auto& [value, offset] : slots_) {
      auto* instruction = dyn_cast<Instruction>(value);
      builder_.SetInsertPoint(instruction ? *instruction->getInsertionPointAfterDef() : ++frame_->getIterator());
      builder_.CreateAlignedStore(value, in_frame(offset), alignment_of(value));
    }
    frame_->setAllocatedType(ArrayType::get(builder_.getInt8Ty(), frame_bytes_));
  }

 private:
  // How a block is entered from other pieces.
  struct Door {
    ConstantInt* number = nullptr;
    SmallVector<uint64_t, 2> phis;  // where their values are in the frame
  };

  void make_piece(ArrayRef<Place> places) {
    auto* type = FunctionType::get(builder_.getVoidTy(), {builder_.getPtrTy(), builder_.getInt32Ty()}, false);
    Function* piece = Function::Create(type, GlobalValue::InternalLinkage, whole_.getName(), whole_.getParent());
    piece->addFnAttrs(AttrBuilder(whole_.getContext(), whole_.getAttributes().getFnAttrs()));
    builder_.SetInsertPoint(BasicBlock::Create(whole_.getContext(), "entry", piece));
    BasicBlock* no_door = new_block(builder_, "no.door");
    Builder(no_door).CreateUnreachable();
    builder_.CreateSwitch(piece->getArg(1), no_door);
    for (const Place& place : places) piece->splice(piece->end(), &whole_, place.block->getIterator());
    pieces_.push_back(piece);
  }

  Align alignment_of(const Value* value) const {
    return std::min(whole_.getParent()->getDataLayout().getABITypeAlign(value->getType()), kFrameAlignment);
  }

  uint64_t make_room(const Value* value) {
    const uint64_t offset = alignTo(frame_bytes_, alignment_of(value));
    frame_bytes_ = offset + bytes_of(*whole_.getParent(), value->getType());
    return offset;
  }

  Value* frame() {
    Function* function = builder_.GetInsertBlock()->getParent();
    return function == &whole_ ? static_cast<Value*>(frame_) : function->getArg(0);
  }
  Value* in_frame(uint64_t offset) { return field_address(builder_, frame(), offset); }
  Value* load(const Value* value, uint64_t offset) {
    return builder_.CreateAlignedLoad(value->getType(), in_frame(offset), alignment_of(value));
  }

  const Door& door_to(BasicBlock* block) {
    Door& door = doors_[block];
    if (door.number) return door;
    auto* choice = cast<SwitchInst>(block->getParent()->getEntryBlock().getTerminator());
    door.number = builder_.getInt32(choice->getNumCases());
    builder_.SetInsertPoint(BasicBlock::Create(block->getContext(), "door", block->getParent(), block));
    choice->addCase(door.number, builder_.GetInsertBlock());
    for (PHINode& phi : block->phis()) {
      door.phis.push_back(make_room(&phi));
      phi.addIncoming(load(&phi, door.phis.back()), builder_.GetInsertBlock());
    }
    builder_.CreateBr(block);
    return door;
  }

  void jump_out_of(BasicBlock* from) {
    for (BasicBlock* to : SmallSetVector<BasicBlock*, 2>(succ_begin(from), succ_end(from))) {
      if (to->getParent() == from->getParent()) continue;
      const Door& door = door_to(to);
      builder_.SetInsertPoint(BasicBlock::Create(from->getContext(), "leave", from->getParent()));
      from->getTerminator()->replaceSuccessorWith(to, builder_.GetInsertBlock());
      for (auto [phi, offset] : zip(to->phis(), door.phis)) {
        builder_.CreateAlignedStore(phi.getIncomingValueForBlock(from), in_frame(offset), alignment_of(&phi));
        while (phi.getBasicBlockIndex(from) >= 0) phi.removeIncomingValue(from, false);
      }
      CallInst* jump = builder_.CreateCall(to->getParent(), {frame(), door.number});
      if (from->getParent() != &whole_) jump->setTailCallKind(CallInst::TCK_MustTail);
      builder_.CreateRetVoid();
    }
  }

  // Pieces take turns with one stretch of the stack. What is there is lost in each turn of a loop that is cut.
  void move_temporaries() {
    SmallPtrSet<const Loop*, 8> cut;
    for (const Loop* loop : loops_.getLoopsInPreorder()) {
      const auto is_elsewhere = [&](BasicBlock* block) { return block->getParent() != loop->getHeader()->getParent(); };
      if (any_of(loop->blocks(), is_elsewhere)) cut.insert(loop);
    }
    const auto place_of = [&](User* user) {
      BasicBlock* block = cast<Instruction>(user)->getParent();
      const Loop* loop = loops_.getLoopFor(block);
      while (loop && !cut.contains(loop)) loop = loop->getParentLoop();
      return std::pair(block->getParent(), loop);
    };
    for (AllocaInst* variable : all<AllocaInst>(whole_)) {
      if (!variable->hasMetadata(kTemporary) || variable->use_empty()) continue;
      const auto place = place_of(variable->user_back());
      const auto is_access = [&](User* user) { return isa<LoadInst, StoreInst>(user) && place_of(user) == place; };
      const auto stays = [&](User* user) {
        return is_access(user) || (place_of(user) == place && all_of(user->users(), is_access));
      };
      BasicBlock& entry = place.first->getEntryBlock();
      if (all_of(variable->users(), stays)) variable->moveBefore(entry, entry.begin());
    }
  }

  // A piece may be left and entered again between a value and its use.
  void fetch_operands(Function& piece) {
    const DominatorTree dominators(piece);
    for (Instruction* user : all(piece)) {
      for (Use& use : user->operands()) {
        const auto* argument = dyn_cast<Argument>(use);
        const auto* instruction = dyn_cast<Instruction>(use);
        if (instruction ? instruction->getFunction() == &piece && dominators.dominates(instruction, use)
                        : !argument || argument->getParent() == &piece) {
          continue;
        }
        auto* phi = dyn_cast<PHINode>(user);
        builder_.SetInsertPoint(phi ? phi->getIncomingBlock(use)->getTerminator() : user);
        if (!slots_.contains(use)) slots_[use] = make_room(use);
        if (phi) {
          phi->setIncomingValueForBlock(builder_.GetInsertBlock(), load(use, slots_[use]));
        } else {
          user->replaceUsesOfWith(use, load(use, slots_[use]));
        }
      }
    }
  }

  Function& whole_;
  const LoopInfo loops_;  // as they were before the cuts
  Builder builder_;
  std::vector<Function*> pieces_;
  AllocaInst* frame_ = nullptr;
  uint64_t frame_bytes_ = 0;
  DenseMap<const BasicBlock*, Door> doors_;
  MapVector<Value*, uint64_t> slots_;
};

}  // namespace

void cut_into_pieces(Function& function) {
  size_t length = 0;
  for (const BasicBlock& block : function) length += length_of(block);
  if (length <= kLongestUncut) return;
  EliminateUnreachableBlocks(function);
  shorten_blocks(function);
  Cutter(function).run();
}

}  // namespace gpushim::hostc
