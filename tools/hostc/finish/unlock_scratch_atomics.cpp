// One CPU thread runs a whole block, so atomic operations on shared memory need no lock.
//
//   %old = atomicrmw add shared(), 1    =>    %old = load shared(); store %old + 1, shared()
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "finish/passes.hpp"
#include "primitives.hpp"

namespace gpushim::hostc {

void unlock_scratch_atomics(Function& function) {
  for (Instruction* instruction : all(function)) {
    if (!isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) || !is_in_scratch(address_of(instruction))) continue;
    if (auto* update = dyn_cast<AtomicRMWInst>(instruction)) {
      lowerAtomicRMWInst(update);
    } else {
      lowerAtomicCmpXchgInst(cast<AtomicCmpXchgInst>(instruction));
    }
  }
}

}  // namespace gpushim::hostc
