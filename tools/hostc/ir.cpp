#include "ir.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ReplaceConstant.h>

namespace gpushim::hostc {

void replace(Instruction* old, Value* replacement) {
  old->replaceAllUsesWith(replacement);
  old->eraseFromParent();
}

bool is_pure(const Instruction* instruction) {
  if (instruction->isIntDivRem()) return true;
  return !isa<PHINode>(instruction) && !instruction->mayReadOrWriteMemory() &&
         isSafeToSpeculativelyExecute(instruction);
}

Value* address_of(const Instruction* instruction) {
  if (isa<StoreInst>(instruction)) return instruction->getOperand(1);
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction) ? instruction->getOperand(0) : nullptr;
}

SmallVector<const Value*, 4> objects_of(const Value* pointer) {
  SmallVector<const Value*, 4> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  return objects;
}

uint64_t bytes_of(const Module& module, Type* type) { return module.getDataLayout().getTypeAllocSize(type); }

BasicBlock* new_block(Builder& builder, const Twine& name) {
  return BasicBlock::Create(builder.getContext(), name, builder.GetInsertBlock()->getParent());
}

void branch_likely(Builder& builder, Value* condition, BasicBlock* likely, BasicBlock* unlikely) {
  builder.CreateCondBr(condition, likely, unlikely, MDBuilder(builder.getContext()).createBranchWeights(64, 1));
}

AllocaInst* new_variable(Builder& builder, Type* type, const Twine& name) {
  BasicBlock& entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  AllocaInst* variable = Builder(&entry, entry.begin()).CreateAlloca(type, nullptr, name);
  variable->setAlignment(std::min(variable->getAlign(), Align(64)));
  return variable;
}

void emit_loop(Builder& builder, Value* first, Value* end, uint64_t step, function_ref<void(Value*)> body) {
  const auto* known_first = dyn_cast<ConstantInt>(first);
  const auto* known_end = dyn_cast<ConstantInt>(end);
  if (known_first && known_end && known_first->getZExtValue() + step >= known_end->getZExtValue()) {
    body(first);
    return;
  }
  BasicBlock* before = builder.GetInsertBlock();
  BasicBlock* loop = new_block(builder, "loop");
  builder.CreateBr(loop);
  builder.SetInsertPoint(loop);
  PHINode* index = builder.CreatePHI(first->getType(), 2);
  index->addIncoming(first, before);
  body(index);
  Value* next = builder.CreateAdd(index, ConstantInt::get(first->getType(), step), "", true, true);
  index->addIncoming(next, builder.GetInsertBlock());
  BasicBlock* after = new_block(builder, "after");
  builder.CreateCondBr(builder.CreateICmpULT(next, end), loop, after);
  builder.SetInsertPoint(after);
}

Value* field_address(Builder& builder, Value* base, uint64_t offset) {
  return builder.CreateConstGEP1_64(builder.getInt8Ty(), base, offset);
}

Value* load_field(Builder& builder, Type* type, Value* base, uint64_t offset) {
  return builder.CreateLoad(type, field_address(builder, base, offset));
}

void replace_variable_in(Function& function, GlobalVariable* variable, function_ref<Value*(Builder&)> address) {
  convertUsersOfConstantsToInstructions({variable}, &function);
  const auto is_inside = [&](const Use& use) {
    const auto* user = dyn_cast<Instruction>(use.getUser());
    return user && user->getFunction() == &function;
  };
  if (none_of(variable->uses(), is_inside)) return;
  Builder builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  variable->replaceUsesWithIf(address(builder), is_inside);
}

Function* add_parameters(Function& function, ArrayRef<Type*> extra) {
  SmallVector<Type*> types(function.getFunctionType()->params());
  types.append(extra.begin(), extra.end());
  Function* longer = Function::Create(FunctionType::get(function.getReturnType(), types, false),
                                      GlobalValue::InternalLinkage, "", function.getParent());
  longer->takeName(&function);
  longer->setAttributes(function.getAttributes());
  longer->splice(longer->begin(), &function);
  for (Argument& argument : function.args()) argument.replaceAllUsesWith(longer->getArg(argument.getArgNo()));
  return longer;
}

}  // namespace gpushim::hostc
