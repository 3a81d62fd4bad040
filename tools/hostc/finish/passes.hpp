// The passes that make an image's module of widened regions. Each is described at the top of the file of its name.
#pragma once

#include "gang/passes.hpp"
#include "support/program.hpp"

namespace gpushim::hostc {

// Where a kernel's arguments are in the launch's parameter block.
std::vector<Parameter> parameters_of(const Function& kernel);

// The two functions of a gpushim_host_variant.
struct Entry {
  Function* scratch_bytes;
  Function* run;
};

struct WidenedKernel {
  Gang gang;
  SplitKernel split;
  uint64_t shared_bytes = 0;   // static, for a block
  uint64_t private_bytes = 0;  // for a gang
  bool interleave_blocks = false;
};

// Whether the block loop always runs gangs with all their lanes.
bool has_only_full_gangs(const Gang& gang);

// The regions are used up. `kernel` is the recipe's, for its parameters.
Entry loop_over_blocks(const Function& kernel, const WidenedKernel& widened);

// An entry that runs `whole_warps` if no warp spans two lines of the block, and else `other`.
Entry choose_by_block(const Entry& whole_warps, const Entry& other);

// For functions that return nothing.
void cut_into_pieces(Function& function);

void guard_division(Function& function);
void unlock_scratch_atomics(Function& function);

struct CompiledKernel {
  std::string symbol;
  uint32_t max_threads = 0;
  uint64_t shared_bytes = 0;
  std::vector<std::pair<BlockSize, Entry>> variants;
};

// The variables that all images of a module have in common.
std::vector<GlobalVariable*> module_variables(Module& module);

// Adds the gpushim_host_module. A specialised image uses the original's variables.
void describe_module(Module& module, ArrayRef<CompiledKernel> kernels, ArrayRef<GlobalVariable*> variables,
                     bool is_original, StringRef recipe);

}  // namespace gpushim::hostc
