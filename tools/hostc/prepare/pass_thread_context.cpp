// Recursive functions are not inlined, so they get the ids that they read from a record that the kernel fills.
//
//   define @f(%n) { thread_idx(0) }         define @f(%n, ptr %context) { load %context[0] }
//   define @kernel() { @f(3) }        =>    define @kernel() { %context[0] = thread_idx(0); @f(3, %context) }
#include "prepare/passes.hpp"
#include "primitives.hpp"

namespace gpushim::hostc {
namespace {

constexpr uint64_t kSlotBytes = 8;

void pass_context(CallInst* site, Function* callee, Value* context) {
  SmallVector<Value*> arguments(site->args());
  arguments.push_back(context);
  CallInst* longer = Builder(site).CreateCall(callee, arguments);
  longer->setAttributes(site->getAttributes());
  replace(site, longer);
}

Value* fill_context(Function& kernel, ArrayRef<CallInst*> reads) {
  Builder builder(&kernel.getEntryBlock(), kernel.getEntryBlock().begin());
  Value* context = builder.CreateAlloca(ArrayType::get(builder.getInt64Ty(), reads.size()));
  for (size_t slot = 0; slot < reads.size(); ++slot) {
    builder.CreateStore(builder.Insert(reads[slot]->clone()), field_address(builder, context, slot * kSlotBytes));
  }
  return context;
}

}  // namespace

void pass_thread_context(Module& module) {
  std::vector<Function*> functions;
  std::vector<CallInst*> reads;
  for (Function& function : module) {
    if (function.isDeclaration() || is_kernel(function)) continue;
    functions.push_back(&function);
    for (CallInst* site : all<CallInst>(function)) {
      if (primitive_of(site) != Primitive::kNone) reads.push_back(site);
    }
  }
  if (reads.empty()) return;

  std::vector<Function*> longer;
  longer.reserve(functions.size());
  for (Function* function : functions)
    longer.push_back(add_parameters(*function, PointerType::get(module.getContext(), 0)));
  DenseMap<Function*, Value*> contexts;
  for (Function* function : longer) contexts[function] = function->getArg(function->arg_size() - 1);
  for (const auto [function, replacement] : zip(functions, longer)) {
    for (User* user : make_early_inc_range(function->users())) {
      auto* site = cast<CallInst>(user);
      Value*& context = contexts[site->getFunction()];
      if (!context) context = fill_context(*site->getFunction(), reads);
      pass_context(site, replacement, context);
    }
    function->eraseFromParent();
  }
  for (size_t slot = 0; slot < reads.size(); ++slot) {
    Builder builder(reads[slot]);
    replace(reads[slot],
            load_field(builder, reads[slot]->getType(), contexts[reads[slot]->getFunction()], slot * kSlotBytes));
  }
}

}  // namespace gpushim::hostc
