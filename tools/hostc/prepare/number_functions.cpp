// Makes every call direct, so that it can be inlined and vectorised. A function's address becomes a number, which
// also means the same in every image that is compiled from the module.
//
//   store ptr @twice, ptr %slot        store ptr inttoptr (i64 16), ptr %slot
//   %y = call %pointer(%x)        =>   %y = %pointer == 16 ? call @twice(%x) : %pointer == 32 ? call @half(%x) : trap
#include "prepare/passes.hpp"
#include "primitives.hpp"

namespace gpushim::hostc {
namespace {

using Numbered = std::vector<std::pair<Function*, Constant*>>;

void call_directly(CallInst* call, const Numbered& functions) {
  BasicBlock* before = call->getParent();
  BasicBlock* after = before->splitBasicBlock(call);
  before->getTerminator()->eraseFromParent();
  Builder builder(call);
  PHINode* result = call->getType()->isVoidTy() ? nullptr : builder.CreatePHI(call->getType(), 2);
  builder.SetInsertPoint(before);
  for (const auto& [function, number] : functions) {
    if (function->getFunctionType() != call->getFunctionType()) continue;
    BasicBlock* match = new_block(builder, "match");
    BasicBlock* other = new_block(builder, "other");
    builder.CreateCondBr(builder.CreateICmpEQ(call->getCalledOperand(), number), match, other);
    builder.SetInsertPoint(match);
    auto* direct = cast<CallInst>(builder.Insert(call->clone()));
    direct->setCalledFunction(function);
    builder.CreateBr(after);
    if (result) result->addIncoming(direct, match);
    builder.SetInsertPoint(other);
  }
  builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::trap, {});
  builder.CreateUnreachable();
  if (result) call->replaceAllUsesWith(result);
  call->eraseFromParent();
}

bool is_called_by(const Use& use) {
  const auto* call = dyn_cast<CallInst>(use.getUser());
  return call && call->isCallee(&use);
}

}  // namespace

void number_functions(Module& module) {
  // A pointer to a member function keeps a flag in the address's lowest bit.
  constexpr uint64_t kSpacing = 16;
  Builder builder(module.getContext());
  Numbered functions;
  for (Function& function : module) {
    function.removeDeadConstantUsers();
    if (all_of(function.uses(), is_called_by)) continue;
    Constant* number =
        ConstantExpr::getIntToPtr(builder.getInt64((functions.size() + 1) * kSpacing), function.getType());
    function.replaceUsesWithIf(number, [](const Use& use) { return !is_called_by(use); });
    functions.emplace_back(&function, number);
  }
  std::erase_if(functions, [](const auto& entry) {
    return is_kernel(*entry.first) || entry.first->getName().starts_with("__cxa_");
  });
  for (Function& function : make_early_inc_range(module)) {
    for (CallInst* call : all<CallInst>(function)) {
      if (!call->isInlineAsm() && !isa<Function>(call->getCalledOperand())) call_directly(call, functions);
    }
  }
}

}  // namespace gpushim::hostc
