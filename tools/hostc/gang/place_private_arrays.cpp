// Moves the arrays that are left in a thread's stack frame to the gang's private memory. Where it can, it interleaves
// the lanes' elements, so that one vector holds the same element of each.
//
//   %a = alloca [100 x float]
//   load %a[%k]                    =>    load private() + (%k * 4) * 32 + lane * 4           for 32 lanes
//   call @f(%a)                    =>    call @f(private() + lane * 400)                     and no interleaving
#include <llvm/Analysis/Utils/Local.h>

#include "gang/passes.hpp"
#include "primitives.hpp"

namespace gpushim::hostc {
namespace {

// Collects the loads and stores through a pointer. False if it has any other use.
bool collect_accesses(Value* pointer, std::vector<Instruction*>& accesses) {
  return all_of(pointer->uses(), [&](Use& use) {
    auto* user = cast<Instruction>(use.getUser());
    if (isa<GetElementPtrInst>(user)) return collect_accesses(user, accesses);
    accesses.push_back(user);
    return isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1);
  });
}

// The size of every access, if they all use whole elements of one size; otherwise 0.
uint64_t common_element_bytes(ArrayRef<Instruction*> accesses) {
  uint64_t common = 0;
  for (Instruction* access : accesses) {
    const uint64_t bytes = bytes_of(*access->getModule(), getLoadStoreType(access));
    if (!isPowerOf2_64(bytes) || getLoadStoreAlignment(access) < bytes || (common != 0 && common != bytes)) return 0;
    common = bytes;
  }
  return common;
}

Value* offset_in_array(Builder& builder, Value* pointer) {
  auto* element = dyn_cast<GetElementPtrInst>(pointer);
  if (!element) return builder.getInt64(0);
  Value* outer = offset_in_array(builder, element->getPointerOperand());
  return builder.CreateAdd(outer, emitGEPOffset(&builder, element->getModule()->getDataLayout(), element, true));
}

void place(AllocaInst* array, PrivateMemory& memory) {
  const uint64_t bytes = alignTo(*array->getAllocationSize(array->getModule()->getDataLayout()), array->getAlign());
  const uint64_t start = memory.allocate(bytes, array->getAlign());
  std::vector<Instruction*> accesses;
  const uint64_t element = collect_accesses(array, accesses) ? common_element_bytes(accesses) : 0;
  if (element != 0) {
    for (Instruction* access : accesses) {
      Builder builder(access);
      Value* offset = builder.CreateMul(offset_in_array(builder, address_of(access)), builder.getInt64(memory.lanes()));
      Value* address = memory.address(builder, builder.CreateAdd(offset, builder.getInt64(start)), element);
      access->setOperand(access->getNumOperands() - 1, address);
      // The optimiser may have found a stricter alignment for the old address.
      if (auto* load = dyn_cast<LoadInst>(access)) load->setAlignment(Align(element));
      if (auto* store = dyn_cast<StoreInst>(access)) store->setAlignment(Align(element));
    }
  }
  Builder builder(array);
  replace(array, memory.address(builder, builder.getInt64(start), bytes));
}

}  // namespace

uint64_t PrivateMemory::allocate(uint64_t bytes_per_lane, Align alignment) {
  alignment_ = std::max(alignment_, alignment);
  const uint64_t bytes = bytes_per_lane * lanes();
  const uint64_t start = alignTo(bytes_, std::max(alignment, Align(MinAlign(bytes, 64))));
  bytes_ = start + bytes;
  return start;
}

Value* PrivateMemory::address(Builder& builder, Value* offset, uint64_t element_bytes) const {
  Value* lane = builder.CreateZExt(lane_in_gang(builder, gang_), builder.getInt64Ty());
  Value* own = builder.CreatePtrAdd(call(builder, Primitive::kPrivate),
                                    builder.CreateMul(lane, builder.getInt64(element_bytes)));
  return builder.CreatePtrAdd(own, offset);
}

void place_private_arrays(Function& kernel, PrivateMemory& memory) {
  for (AllocaInst* array : all<AllocaInst>(kernel)) place(array, memory);
}

}  // namespace gpushim::hostc
