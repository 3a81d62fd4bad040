// LLVM obeys a count in `#pragma unroll` whatever the size of the result. Without one, it keeps to a limit.
//
//   br %loop, !{"llvm.loop.unroll.count", 1000000}    =>    br %loop, !{"llvm.loop.unroll.enable"}
#include <llvm/Analysis/LoopInfo.h>

#include "prepare/passes.hpp"

namespace gpushim::hostc {

void bound_unrolling(Function& function) {
  LLVMContext& context = function.getContext();
  DenseMap<MDNode*, MDNode*> bounded;  // a loop's latches must agree
  for (BranchInst* branch : all<BranchInst>(function)) {
    MDNode* loop = branch->getMetadata(LLVMContext::MD_loop);
    if (!findOptionMDForLoopID(loop, "llvm.loop.unroll.count") && !findOptionMDForLoopID(loop, "llvm.loop.unroll.full"))
      continue;
    MDNode*& replacement = bounded[loop];
    if (!replacement) {
      replacement =
          makePostTransformationMetadata(context, loop, {"llvm.loop.unroll."},
                                         {MDNode::get(context, MDString::get(context, "llvm.loop.unroll.enable"))});
    }
    branch->setMetadata(LLVMContext::MD_loop, replacement);
  }
}

}  // namespace gpushim::hostc
