// Puts a kernel's regions into the loops that run a range of blocks.
//
//   for each block:                          for each line of threads, y and z:
//     for each gang: region 0                  for each block in a run along x:
//     for each gang: region 1                    for each gang in the line: the only region
//
// The order on the right is for kernels whose blocks keep nothing together. It walks memory in long lines.
//
// A worker's scratch memory holds: margin, static shared, dynamic shared, each gang's private memory, margin.
#include "backends/host/kernel_abi.h"
#include "finish/passes.hpp"
#include "primitives.hpp"

namespace gpushim::hostc {
namespace {

// A partly active row may be read and written back whole.
constexpr uint64_t kMargin = uint64_t{4} * GPUSHIM_HOST_SCRATCH_ALIGNMENT;

using Triple3 = std::array<Value*, 3>;

// The blocks that are under way at once, each with private memory of its own.
uint32_t blocks_at_once(const WidenedKernel& kernel) {
  return kernel.interleave_blocks && kernel.split.regions.size() > 1 ? 64 : 1;
}

Function* new_function(Module& module, Type* result, ArrayRef<Type*> parameters, const Twine& name) {
  Function* function =
      Function::Create(FunctionType::get(result, parameters, false), GlobalValue::ExternalLinkage, name, module);
  function->setVisibility(GlobalValue::HiddenVisibility);
  BasicBlock::Create(module.getContext(), "entry", function);
  return function;
}

Triple3 load_sizes(Builder& builder, Value* launch, size_t field) {
  Triple3 sizes;
  for (unsigned axis = 0; axis < 3; ++axis)
    sizes[axis] = load_field(builder, builder.getInt32Ty(), launch, field + axis * sizeof(uint32_t));
  return sizes;
}

// What both functions of an entry work out from the launch.
struct Geometry {
  Geometry(Builder& builder, Value* launch, const WidenedKernel& kernel)
      : block(load_sizes(builder, launch, offsetof(gpushim_host_launch, block))) {
    const Gang& gang = kernel.gang;
    Triple3 extents = block;
    for (unsigned axis = 0; axis < 3 && gang.knows_block(); ++axis) extents[axis] = builder.getInt32(gang.extent(axis));
    if (gang.layout == Gang::Layout::kLinear) {
      extents = {builder.CreateMul(builder.CreateMul(extents[0], extents[1]), extents[2]), builder.getInt32(1),
                 builder.getInt32(1)};
    }
    line = extents[0];
    gangs = {
        builder.CreateUDiv(builder.CreateAdd(line, builder.getInt32(gang.width() - 1)), builder.getInt32(gang.width())),
        extents[1], extents[2]};
    constexpr uint64_t kAlignment = GPUSHIM_HOST_SCRATCH_ALIGNMENT;
    Value* dynamic =
        load_field(builder, builder.getInt64Ty(), launch, offsetof(gpushim_host_launch, dynamic_shared_bytes));
    const uint64_t fixed = kMargin + dynamic_shared_offset(kernel.shared_bytes) + 2 * kAlignment;
    private_offset = builder.CreateAnd(builder.CreateAdd(dynamic, builder.getInt64(fixed)), ~(kAlignment - 1));
  }

  // Without barriers a gang is done when the next starts, and leaves it its private memory.
  static Value* private_bytes_before(Builder& builder, const WidenedKernel& kernel, Value* gang) {
    const uint64_t each = kernel.split.regions.size() > 1 ? kernel.private_bytes : 0;
    return builder.CreateMul(builder.CreateZExt(gang, builder.getInt64Ty()), builder.getInt64(each));
  }

  Triple3 block;
  Value* line;  // the threads that are cut into gangs
  Triple3 gangs;
  Value* private_offset;
};

Function* emit_scratch_bytes(Module& module, const WidenedKernel& kernel, const Twine& name) {
  Builder builder(module.getContext());
  Function* function = new_function(module, builder.getInt64Ty(), builder.getPtrTy(), name);
  builder.SetInsertPoint(&function->getEntryBlock());
  const Geometry geometry(builder, function->getArg(0), kernel);
  Value* count = builder.CreateMul(builder.CreateMul(geometry.gangs[0], geometry.gangs[1]), geometry.gangs[2]);
  count = builder.CreateMul(count, builder.getInt32(blocks_at_once(kernel)));
  Value* others = Geometry::private_bytes_before(builder, kernel, builder.CreateSub(count, builder.getInt32(1)));
  builder.CreateRet(builder.CreateAdd(builder.CreateAdd(geometry.private_offset, others),
                                      builder.getInt64(kernel.private_bytes + kMargin)));
  return function;
}

class BlockLoop {
 public:
  BlockLoop(Function* run, const Function& original, const WidenedKernel& kernel)
      : builder_(&run->getEntryBlock()),
        kernel_(kernel),
        launch_(run->getArg(0)),
        scratch_(run->getArg(3)),
        geometry_(builder_, launch_, kernel),
        grid_(load_sizes(builder_, launch_, offsetof(gpushim_host_launch, grid))) {
    load_arguments(original);
    for (AllocaInst** state : {&state_in_, &state_out_}) {
      *state = new_variable(builder_, ArrayType::get(builder_.getInt8Ty(), kernel.split.state_bytes), "state");
      (*state)->setAlignment(Align(alignof(BlockState)));
    }
  }

  // The range is taken in runs of blocks that differ only in x.
  void emit(Value* first, Value* end) {
    const auto wide = [&](Value* value) { return builder_.CreateZExt(value, builder_.getInt64Ty()); };
    const auto narrow = [&](Value* value) { return builder_.CreateTrunc(value, builder_.getInt32Ty()); };
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* next_run = new_block(builder_, "run");
    BasicBlock* done = new_block(builder_, "done");
    builder_.CreateCondBr(builder_.CreateICmpULT(first, end), next_run, done);
    builder_.SetInsertPoint(next_run);
    PHINode* start = builder_.CreatePHI(builder_.getInt64Ty(), 2);
    start->addIncoming(first, before);
    Value* x = builder_.CreateURem(start, wide(grid_[0]));
    Value* line = builder_.CreateUDiv(start, wide(grid_[0]));
    block_[1] = narrow(builder_.CreateURem(line, wide(grid_[1])));
    block_[2] = narrow(builder_.CreateUDiv(line, wide(grid_[1])));
    Value* count = builder_.CreateBinaryIntrinsic(Intrinsic::umin, builder_.CreateSub(end, start),
                                                  builder_.CreateSub(wide(grid_[0]), x));
    if (const uint32_t most = blocks_at_once(kernel_); most > 1)
      count = builder_.CreateBinaryIntrinsic(Intrinsic::umin, count, builder_.getInt64(most));
    run_ = {narrow(x), narrow(builder_.CreateAdd(x, count))};
    kernel_.interleave_blocks ? emit_block() : each_block([&] { emit_block(); });
    Value* next = builder_.CreateAdd(start, count);
    start->addIncoming(next, builder_.GetInsertBlock());
    builder_.CreateCondBr(builder_.CreateICmpULT(next, end), next_run, done);
    builder_.SetInsertPoint(done);
    builder_.CreateRetVoid();
  }

 private:
  using Body = function_ref<void()>;

  void load_arguments(const Function& original) {
    Value* parameters = load_field(builder_, builder_.getPtrTy(), launch_, offsetof(gpushim_host_launch, parameters));
    for (const auto& [argument, place] : zip(original.args(), parameters_of(original))) {
      Value* address = field_address(builder_, parameters, place.offset);
      if (original.getAttributes().hasParamAttr(argument.getArgNo(), kByValueAttribute)) {
        AllocaInst* copy = new_variable(builder_, ArrayType::get(builder_.getInt8Ty(), place.size));
        copy->setAlignment(argument.getParamAlign().valueOrOne());
        builder_.CreateMemCpy(copy, copy->getAlign(), address, Align(1), place.size);
        arguments_.push_back(copy);
      } else if (argument.getType()->isIntegerTy(1)) {
        arguments_.push_back(builder_.CreateIsNotNull(builder_.CreateLoad(builder_.getInt8Ty(), address)));
      } else {
        arguments_.push_back(builder_.CreateAlignedLoad(argument.getType(), address, Align(1)));
      }
    }
  }

  void count_up(Value*& index, Value* first, Value* end, Body body) {
    emit_loop(builder_, first, end, 1, [&](Value* value) {
      index = value;
      body();
    });
  }
  void each_gang_along(unsigned axis, Body body) {
    count_up(gang_[axis], builder_.getInt32(0), geometry_.gangs[axis], body);
  }
  void each_line(Body body) {
    each_gang_along(2, [&] { each_gang_along(1, body); });
  }
  void each_block(Body body) { count_up(block_[0], run_.first, run_.second, body); }

  void run_for_all_gangs(unsigned region) {
    const auto body = [&] { inline_region(region); };
    if (!kernel_.interleave_blocks) return each_line([&] { each_gang_along(0, body); });
    if (kernel_.gang.layout == Gang::Layout::kAlongX)
      return each_line([&] { each_block([&] { each_gang_along(0, body); }); });
    each_gang_along(0, [&] { each_line([&] { each_block(body); }); });
  }

  void emit_block() {
    if (kernel_.split.regions.size() == 1) return run_for_all_gangs(0);
    for (Value* state : {state_in_, state_out_})
      builder_.CreateMemSet(state, builder_.getInt8(0), sizeof(BlockState), Align(alignof(BlockState)));
    kernel_.split.in_step ? emit_in_step() : emit_out_of_step();
  }

  Value* read(Value* state, size_t field) { return load_field(builder_, builder_.getInt64Ty(), state, field); }
  void write(Value* state, size_t field, Value* value) {
    builder_.CreateStore(value, field_address(builder_, state, field));
  }

  // Returns where the threads were waiting.
  Value* open_barrier() {
    Value* parity = load_field(builder_, builder_.getInt32Ty(), state_out_, offsetof(BlockState, parity));
    write(state_out_, offsetof(BlockState, parity), builder_.CreateXor(parity, 1));
    builder_.CreateMemCpy(state_in_, state_in_->getAlign(), state_out_, state_out_->getAlign(),
                          kernel_.split.state_bytes);
    write(state_out_, offsetof(BlockState, next), builder_.getInt64(0));
    write(state_out_, offsetof(BlockState, votes), builder_.getInt32(0));
    return read(state_in_, offsetof(BlockState, next));
  }

  void emit_in_step() {
    const std::vector<Region>& regions = kernel_.split.regions;
    std::vector<BasicBlock*> starts(regions.size());
    for (BasicBlock*& start : starts) start = new_block(builder_, "region");
    BasicBlock* done = new_block(builder_, "block.done");
    builder_.CreateBr(starts[0]);
    for (unsigned region = 0; region < regions.size(); ++region) {
      builder_.SetInsertPoint(starts[region]);
      run_for_all_gangs(region);
      SwitchInst* next = builder_.CreateSwitch(open_barrier(), done);
      for (const unsigned successor : regions[region].successors)
        next->addCase(builder_.getInt64(successor), starts[successor]);
    }
    builder_.SetInsertPoint(done);
  }

  // Threads that yielded run again before the barrier opens for the others.
  void emit_out_of_step() {
    run_for_all_gangs(0);
    BasicBlock* round = new_block(builder_, "round");
    BasicBlock* open = new_block(builder_, "open");
    BasicBlock* resume = new_block(builder_, "resume");
    BasicBlock* done = new_block(builder_, "block.done");
    builder_.CreateBr(round);
    builder_.SetInsertPoint(round);
    Value* yielded = read(state_out_, offsetof(BlockState, yielded));
    write(state_out_, offsetof(BlockState, yielded), builder_.getInt64(0));
    builder_.CreateCondBr(builder_.CreateIsNotNull(yielded), resume, open);
    builder_.SetInsertPoint(open);
    Value* waiting = open_barrier();
    builder_.CreateCondBr(builder_.CreateIsNotNull(waiting), resume, done);
    builder_.SetInsertPoint(resume);
    PHINode* due = builder_.CreatePHI(builder_.getInt64Ty(), 2);
    due->addIncoming(yielded, round);
    due->addIncoming(waiting, open);
    for (unsigned region = 1; region < kernel_.split.regions.size(); ++region) {
      BasicBlock* start = new_block(builder_, "region");
      BasicBlock* after = new_block(builder_, "region.done");
      builder_.CreateCondBr(builder_.CreateIsNotNull(builder_.CreateAnd(due, region_bit(region))), start, after);
      builder_.SetInsertPoint(start);
      run_for_all_gangs(region);
      builder_.CreateBr(after);
      builder_.SetInsertPoint(after);
    }
    builder_.CreateBr(round);
    builder_.SetInsertPoint(done);
  }

  Value* mask() {
    const Gang& gang = kernel_.gang;
    Value* width = builder_.getInt32(gang.width());
    Value* left = builder_.CreateSub(geometry_.line, builder_.CreateMul(gang_[0], width));
    Value* some = builder_.CreateNot(builder_.CreateShl(builder_.getInt32(UINT32_MAX), left));
    return builder_.CreateSelect(builder_.CreateICmpUGE(left, width), builder_.getInt32(gang.all_lanes()), some);
  }

  Value* private_memory() {
    Value* block = blocks_at_once(kernel_) > 1 ? builder_.CreateSub(block_[0], run_.first) : builder_.getInt32(0);
    Value* plane = builder_.CreateAdd(builder_.CreateMul(block, geometry_.gangs[2]), gang_[2]);
    Value* line = builder_.CreateAdd(builder_.CreateMul(plane, geometry_.gangs[1]), gang_[1]);
    Value* index = builder_.CreateAdd(builder_.CreateMul(line, geometry_.gangs[0]), gang_[0]);
    return builder_.CreatePtrAdd(builder_.CreatePtrAdd(scratch_, geometry_.private_offset),
                                 Geometry::private_bytes_before(builder_, kernel_, index));
  }

  Value* meaning_of(const CallInst* call) {
    switch (primitive_of(call)) {
      case Primitive::kBlockIdx: return block_.at(axis_of(call));
      case Primitive::kBlockDim: return geometry_.block.at(axis_of(call));
      case Primitive::kGridDim: return grid_.at(axis_of(call));
      case Primitive::kGang: return gang_.at(axis_of(call));
      case Primitive::kLaunch: return launch_;
      case Primitive::kShared: return field_address(builder_, scratch_, kMargin);
      case Primitive::kPrivate: return private_memory();
      case Primitive::kStateIn: return state_in_;
      case Primitive::kStateOut: return state_out_;
      default: return nullptr;
    }
  }

  // Each region is used once, so its blocks are moved and not copied.
  void inline_region(unsigned index) {
    Function* region = kernel_.split.regions[index].function;
    Function* run = builder_.GetInsertBlock()->getParent();
    for (const auto [parameter, argument] : zip(region->args(), arguments_)) parameter.replaceAllUsesWith(argument);
    region->getArg(arguments_.size())->replaceAllUsesWith(mask());
    BasicBlock* after = new_block(builder_, "gang.done");
    for (Instruction* instruction : all(*region)) {
      if (isa<AllocaInst>(instruction)) {
        instruction->moveBefore(run->getEntryBlock(), run->getEntryBlock().begin());
      } else if (isa<ReturnInst>(instruction)) {
        Builder(instruction).CreateBr(after);
        instruction->eraseFromParent();
      } else if (auto* call = dyn_cast<CallInst>(instruction)) {
        if (Value* meaning = meaning_of(call)) replace(call, meaning);
      }
    }
    builder_.CreateBr(&region->getEntryBlock());
    run->splice(after->getIterator(), region);
    region->eraseFromParent();
    builder_.SetInsertPoint(after);
  }

  Builder builder_;
  const WidenedKernel& kernel_;
  Value* launch_;
  Value* scratch_;
  Geometry geometry_;
  Triple3 grid_;
  std::pair<Value*, Value*> run_;  // its first x, and the one after its last
  Triple3 block_ = {};
  Triple3 gang_ = {};
  std::vector<Value*> arguments_;
  AllocaInst* state_in_ = nullptr;
  AllocaInst* state_out_ = nullptr;
};

Function* forward_by_block(Function* whole_warps, Function* other) {
  Function* function =
      new_function(*other->getParent(), other->getReturnType(), other->getFunctionType()->params(), other->getName());
  Builder builder(&function->getEntryBlock());
  const Triple3 block = load_sizes(builder, function->getArg(0), offsetof(gpushim_host_launch, block));
  Value* one_line = builder.CreateICmpEQ(builder.CreateMul(block[1], block[2]), builder.getInt32(1));
  Value* whole = builder.CreateOr(one_line, builder.CreateIsNull(builder.CreateAnd(block[0], kWarpSize - 1)));
  CallInst* result = builder.CreateCall(function->getFunctionType(), builder.CreateSelect(whole, whole_warps, other),
                                        SmallVector<Value*>(make_pointer_range(function->args())));
  result->getType()->isVoidTy() ? builder.CreateRetVoid() : builder.CreateRet(result);
  return function;
}

}  // namespace

bool has_only_full_gangs(const Gang& gang) {
  const uint32_t line =
      gang.layout == Gang::Layout::kLinear ? gang.block[0] * gang.block[1] * gang.block[2] : gang.extent(0);
  return gang.width() == 1 || (gang.knows_block() && line % gang.width() == 0);
}

Entry loop_over_blocks(const Function& kernel, const WidenedKernel& widened) {
  Module& module = *widened.split.regions[0].function->getParent();
  Builder builder(module.getContext());
  Function* run = new_function(module, builder.getVoidTy(),
                               {builder.getPtrTy(), builder.getInt64Ty(), builder.getInt64Ty(), builder.getPtrTy()},
                               kernel.getName() + ".run");
  if (widened.gang.compact) {
    run->addFnAttr(Attribute::OptimizeNone);
    run->addFnAttr(Attribute::NoInline);
  }
  run->addParamAttr(3, Attribute::NoAlias);
  run->addParamAttr(3, Attribute::getWithAlignment(module.getContext(), Align(GPUSHIM_HOST_SCRATCH_ALIGNMENT)));
  BlockLoop(run, kernel, widened).emit(run->getArg(1), run->getArg(2));
  return {emit_scratch_bytes(module, widened, kernel.getName() + ".scratch_bytes"), run};
}

Entry choose_by_block(const Entry& whole_warps, const Entry& other) {
  return {forward_by_block(whole_warps.scratch_bytes, other.scratch_bytes),
          forward_by_block(whole_warps.run, other.run)};
}

}  // namespace gpushim::hostc
