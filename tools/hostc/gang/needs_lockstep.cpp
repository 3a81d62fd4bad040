// Decides whether a kernel could tell a gang from a warp. It can if it has warp operations or volatile accesses, or if
// threads may exchange data with no barrier in between:
//
//   tile[t] = x;
//   y = tile[31 - t];
#include <llvm/ADT/SmallSet.h>

#include "gang/gang.hpp"
#include "primitives.hpp"

namespace gpushim::hostc {
namespace {

bool depends_on_block(const Value* value, SmallPtrSetImpl<const Value*>& seen) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || !seen.insert(value).second) return false;
  return primitive_of(value) == Primitive::kBlockIdx ||
         any_of(instruction->operands(), [&](const Value* operand) { return depends_on_block(operand, seen); });
}

// Such an address differs from thread to thread all over the grid, as a rule.
bool is_in_own_part(const Value* address, ArrayRef<const Value*> objects) {
  SmallPtrSet<const Value*, 16> seen;
  return none_of(objects, is_shared_variable) && depends_on_block(address, seen);
}

SmallVector<const Value*, 4> exchange_objects(const Instruction& access) {
  const Value* address = address_of(&access);
  if (!address) return {};
  SmallVector<const Value*, 4> objects = objects_of(address);
  erase_if(objects, [](const Value* object) { return isa<AllocaInst>(object); });
  return objects;
}

using Accesses = DenseMap<const Instruction*, SmallVector<const Value*, 4>>;

bool conflict(const Instruction* first, const Instruction* second, const Accesses& accesses) {
  const auto other = accesses.find(second);
  if (other == accesses.end() || first->getOpcode() == second->getOpcode()) return false;
  // A thread that updates its own element of a large array in place is not exchanging data through it.
  if (address_of(first) == address_of(second) && is_in_own_part(address_of(first), other->second)) return false;
  // Threads that use one address, and not each its own, may have a writer and readers among them.
  if (address_of(first) == address_of(second) && first->getParent() == second->getParent() && !first->isAtomic()) {
    return false;
  }
  return any_of(accesses.at(first), [&](const Value* object) { return is_contained(other->second, object); });
}

bool conflicts_before_barrier(const Instruction* access, const Accesses& accesses) {
  SmallVector<const Instruction*> starts = {access->getNextNode()};
  SmallPtrSet<const BasicBlock*, 16> seen;
  while (!starts.empty()) {
    for (const Instruction* next = starts.pop_back_val(); next && !is_barrier(next); next = next->getNextNode()) {
      if (conflict(access, next, accesses)) return true;
      if (!next->isTerminator()) continue;
      for (const BasicBlock* successor : successors(next)) {
        if (seen.insert(successor).second) starts.push_back(&successor->front());
      }
    }
  }
  return false;
}

}  // namespace

bool needs_lockstep(Function& kernel) {
  Accesses accesses;
  for (const Instruction& instruction : instructions(kernel)) {
    if (is_warp_operation(&instruction) || instruction.isVolatile()) return true;
    if (auto objects = exchange_objects(instruction); !objects.empty()) accesses[&instruction] = std::move(objects);
  }
  // Most arrays are only read or only written, and need no search.
  DenseMap<const Value*, SmallSet<unsigned, 4>> kinds;
  for (const auto& [access, objects] : accesses) {
    for (const Value* object : objects) kinds[object].insert(access->getOpcode());
  }
  return any_of(accesses, [&](const auto& entry) {
    return any_of(entry.second, [&](const Value* object) { return kinds[object].size() > 1; }) &&
           conflicts_before_barrier(entry.first, accesses);
  });
}

}  // namespace gpushim::hostc
