// Puts a known block size into a kernel.
//
//   block_dim(0), thread_idx(0), thread_idx(1)    =>    256, thread_idx(0) in [0, 256), 0        for (256, 1, 1)
#include "gang/passes.hpp"
#include "primitives.hpp"

namespace gpushim::hostc {

void fix_block_size(Function& kernel, const BlockSize& block) {
  for (CallInst* size : calls_of(kernel, Primitive::kBlockDim)) {
    replace(size, ConstantInt::get(size->getType(), block.at(axis_of(size))));
  }
  for (CallInst* id : calls_of(kernel, Primitive::kThreadIdx)) {
    Builder builder(id);
    replace(id, call(builder, Primitive::kThreadIdx, axis_of(id), block.at(axis_of(id))));
  }
}

}  // namespace gpushim::hostc
