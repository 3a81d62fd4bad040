// The passes that turn Clang's GPU module into the recipe: scalar CPU code for one thread, for any block size.
// Each is described at the top of the file of its name.
#pragma once

#include "ir.hpp"

namespace gpushim::hostc {

void retarget(Module& module);
void number_functions(Module& module);
void mark_for_inlining(Module& module);
void match_gpu_arithmetic(Function& function);
void bound_unrolling(Function& function);
void refuse_excess(const Module& module);
void refuse_unsupported(Module& module);
void call_services(Module& module);
void pass_thread_context(Module& module);
void fuse_multiply_add(Function& function);
void expand_memory_calls(Function& function);

}  // namespace gpushim::hostc
