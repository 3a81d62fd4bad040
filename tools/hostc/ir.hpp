// Small tools for reading and writing LLVM's IR that several passes need.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace gpushim::hostc {

using namespace llvm;
using Builder = IRBuilder<>;

// A snapshot, so that the caller may change the function while it walks the list.
template <class Kind = Instruction>
std::vector<Kind*> all(Function& function) {
  std::vector<Kind*> found;
  for (Instruction& instruction : instructions(function)) {
    if (auto* match = dyn_cast<Kind>(&instruction)) found.push_back(match);
  }
  return found;
}

void replace(Instruction* old, Value* replacement);

// Whether the instruction may run anywhere, for any thread. Division counts, since a later pass makes it harmless.
bool is_pure(const Instruction* instruction);

// The address that a load, a store or an atomic operation uses; null for other instructions.
Value* address_of(const Instruction* instruction);

// The variables, arguments and allocations that a pointer may point into.
SmallVector<const Value*, 4> objects_of(const Value* pointer);

// The size in memory, padding included.
uint64_t bytes_of(const Module& module, Type* type);

// A block at the end of the builder's function.
BasicBlock* new_block(Builder& builder, const Twine& name);

// Ends the builder's block with a branch whose first way is nearly always taken.
void branch_likely(Builder& builder, Value* condition, BasicBlock* likely, BasicBlock* unlikely);

// Stack space in the entry block of the builder's function.
AllocaInst* new_variable(Builder& builder, Type* type, const Twine& name = "");

// Metadata for stack space that holds nothing for long: only a loop over lanes lies between writing and reading.
inline constexpr StringLiteral kTemporary = "gpushim.temporary";

// Emits `for (i = first; i < end; i += step) body(i)` for a loop known to run at least once.
void emit_loop(Builder& builder, Value* first, Value* end, uint64_t step, function_ref<void(Value*)> body);

Value* field_address(Builder& builder, Value* base, uint64_t offset);
Value* load_field(Builder& builder, Type* type, Value* base, uint64_t offset);

// Gives `function` instructions of its own in place of constant expressions built on a variable, then replaces the
// variable there by `address`.
void replace_variable_in(Function& function, GlobalVariable* variable, function_ref<Value*(Builder&)> address);

// Moves the body into a new function with further parameters at the end. The old one is left as a declaration.
Function* add_parameters(Function& function, ArrayRef<Type*> extra);

}  // namespace gpushim::hostc
