#include "variant.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

#include "primitives.hpp"
#include "widen/lanes.hpp"

namespace gpushim::hostc {
namespace {

constexpr size_t kManyRegions = 24;

// They describe one thread, and would be wrong or in the way for a gang.
void drop_hints(Function& function) {
  for (Instruction* instruction : all(function)) {
    if (isa<AssumeInst, NoAliasScopeDeclInst>(instruction) || instruction->isLifetimeStartOrEnd()) {
      instruction->eraseFromParent();
    } else {
      instruction->dropUnknownNonDebugMetadata({LLVMContext::MD_range});
    }
  }
}

Function* clone(Function& function) {
  ValueToValueMapTy clones;
  return CloneFunction(&function, clones);
}

Function& copy_for_gang(Function& original, const Gang& gang, PrivateMemory& memory, const Cpu& cpu) {
  Function& kernel = *clone(original);
  lower_thread_ids(kernel, gang);
  cpu.run(kernel, "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg");
  drop_hints(kernel);
  rebase_inductions(kernel, cpu);
  place_private_arrays(kernel, memory);
  return kernel;
}

Cost try_gang(Function& original, const Gang& gang, const Cpu& cpu) {
  PrivateMemory memory(gang);
  Function& kernel = copy_for_gang(original, gang, memory, cpu);
  const Cost cost = estimate_cost(kernel, gang, cpu);
  kernel.eraseFromParent();
  return cost;
}

Gang narrow_if_scattered(Function& kernel, const Gang& widest, const Cpu& cpu) {
  if (widest.lockstep) return widest;
  Gang best = widest;
  Cost lowest = try_gang(kernel, widest, cpu);
  if (lowest.scattered < lowest.total / 2) return widest;
  // Where the estimates are close, the narrower gang has less code and touches fewer cache lines at a time.
  double allowance = 1.25;
  for (const Gang& gang : narrower_gangs(kernel, widest.block, cpu)) {
    const Cost cost = try_gang(kernel, gang, cpu);
    if (cost.total < lowest.total * std::exchange(allowance, 1)) std::tie(best, lowest) = std::pair(gang, cost);
  }
  return best;
}

WidenedKernel widen_kernel(Function& original, const Gang& gang, const Cpu& cpu) {
  WidenedKernel widened{.gang = gang};
  PrivateMemory memory(gang);
  Function& kernel = copy_for_gang(original, gang, memory, cpu);
  yield_in_spin_loops(kernel, cpu);
  let_lanes_meet(kernel, gang, memory, cpu);
  widened.shared_bytes = place_shared_variables(kernel);
  widened.interleave_blocks = !gang.lockstep && none_of(instructions(kernel), [](const Instruction& instruction) {
    return is_barrier(&instruction) ||
           is_contained({Primitive::kShared, Primitive::kYield}, primitive_of(&instruction));
  });
  if (widened.interleave_blocks && memory.bytes() == 0) interleave_grid_strides(kernel, cpu);
  widened.split = split_at_barriers(kernel, memory, widened.interleave_blocks, cpu);
  widened.private_bytes = memory.bytes();
  widened.gang.parted = !widened.split.in_step && widened.split.regions.size() > kManyRegions;
  for (Region& region : widened.split.regions) {
    region.function = widen_region(*region.function, widened.gang, has_only_full_gangs(gang), cpu);
    finish(*region.function);
  }
  return widened;
}

}  // namespace

// This leaves out the passes that copy code into branches or move loads across them. Where threads meet again, and
// what they see of each other's stores, must stay as the source has it.
void simplify(Function& function, const Cpu& cpu) {
  cpu.run(function,
          "sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm),"
          "instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-deletion,loop-unroll-full),sroa,early-cse<memssa>,"
          "instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),dse,adce");
}

void finish(Function& function) {
  guard_division(function);
  unlock_scratch_atomics(function);
}

void add_variant(CompiledKernel& compiled, Function& kernel, const BlockSize& block, const Cpu& cpu) {
  Function& sized = *clone(kernel);
  if (block[0] != 0) {
    fix_block_size(sized, block);
    simplify(sized, cpu);
  }
  SmallVector<Entry, 2> entries;
  for (const Gang& gang : choose_gangs(sized, block, cpu)) {
    const WidenedKernel widened = widen_kernel(sized, narrow_if_scattered(sized, gang, cpu), cpu);
    compiled.shared_bytes = std::max(compiled.shared_bytes, widened.shared_bytes);
    entries.push_back(loop_over_blocks(kernel, widened));
    cut_into_pieces(*entries.back().run);
  }
  sized.eraseFromParent();
  compiled.variants.emplace_back(block, entries.size() == 1 ? entries[0] : choose_by_block(entries[0], entries[1]));
}

}  // namespace gpushim::hostc
