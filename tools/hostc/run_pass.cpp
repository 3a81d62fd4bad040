#include "run_pass.hpp"

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

#include <map>

#include "finish/passes.hpp"
#include "maths.hpp"
#include "prepare/passes.hpp"
#include "primitives.hpp"
#include "support/error.hpp"
#include "widen/lanes.hpp"

namespace gpushim::hostc {

std::string run_pass(const std::string& input, const Options& options) {
  LLVMContext context;
  SMDiagnostic problem;
  const std::unique_ptr<Module> module = parseAssemblyString(input, problem, context);
  Function* kernel = module ? module->getFunction("kernel") : nullptr;
  if (!kernel)
    fail(GPUSHIM_ERROR_COMPILE_FAILED, "the input is not IR with a function @kernel: ", problem.getMessage().str());
  const Cpu cpu(options.cpu);
  cpu.set_target(*module);
  describe_primitives(*module);
  const Gang gang{.block = options.blocks.empty() ? BlockSize{} : options.blocks[0], .columns = 8};
  PrivateMemory memory(gang);

  const std::map<std::string, std::function<void()>> passes = {
      {"retarget", [&] { retarget(*module); }},
      {"number_functions", [&] { number_functions(*module); }},
      {"mark_for_inlining", [&] { mark_for_inlining(*module); }},
      {"match_gpu_arithmetic", [&] { match_gpu_arithmetic(*kernel); }},
      {"expand_memory_calls", [&] { expand_memory_calls(*kernel); }},
      {"fuse_multiply_add", [&] { fuse_multiply_add(*kernel); }},
      {"call_services", [&] { call_services(*module); }},
      {"pass_thread_context", [&] { pass_thread_context(*module); }},
      {"fix_block_size", [&] { fix_block_size(*kernel, gang.block); }},
      {"lower_thread_ids", [&] { lower_thread_ids(*kernel, gang); }},
      {"rebase_inductions", [&] { rebase_inductions(*kernel, cpu); }},
      {"interleave_grid_strides", [&] { interleave_grid_strides(*kernel, cpu); }},
      {"yield_in_spin_loops", [&] { yield_in_spin_loops(*kernel, cpu); }},
      {"place_shared_variables", [&] { place_shared_variables(*kernel); }},
      {"place_private_arrays", [&] { place_private_arrays(*kernel, memory); }},
      {"let_lanes_meet", [&] { let_lanes_meet(*kernel, gang, memory, cpu); }},
      {"split_at_barriers", [&] { split_at_barriers(*kernel, memory, false, cpu); }},
      {"find_strides", [&] { prepare_to_widen(*kernel, gang, cpu); }},
      {"widen_region", [&] { widen_region(*kernel, gang, has_only_full_gangs(gang), cpu); }},
      {"cut_into_pieces", [&] { cut_into_pieces(*kernel); }},
      {"guard_division", [&] { guard_division(*kernel); }},
      {"unlock_scratch_atomics", [&] { unlock_scratch_atomics(*kernel); }},
      {"call_vector_maths", [&] { call_vector_maths(*module, cpu); }},
  };
  const auto pass = passes.find(options.pass);
  if (pass == passes.end()) fail(GPUSHIM_ERROR_INVALID_VALUE, "there is no pass ", options.pass);
  pass->second();
  if (verifyModule(*module, &errs())) fail(GPUSHIM_ERROR_INTERNAL, options.pass, " made invalid code");
  std::string output;
  raw_string_ostream(output) << *module;
  return output;
}

}  // namespace gpushim::hostc
