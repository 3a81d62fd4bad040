// Removes what is particular to NVIDIA's target, so that the module can be compiled for a CPU.
//
//   @tile = addrspace(3) global [8 x float]             @tile = global [8 x float], section "gpushim.shared"
//   define ptx_kernel void @k(ptr byval(%S) %s)    =>   define void @k(ptr readonly %s) "gpushim-max-threads"="1024"
//                                                         %copy = alloca %S; memcpy(%copy, %s)
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "backends/host/kernel_abi.h"
#include "prepare/passes.hpp"
#include "primitives.hpp"

namespace gpushim::hostc {
namespace {

constexpr unsigned kSharedSpace = 3;

using Kernels = DenseMap<const Function*, uint64_t>;  // with the most threads that each takes

Kernels find_kernels(const Module& module) {
  Kernels kernels;
  for (const Function& function : module) {
    if (function.getCallingConv() != CallingConv::PTX_Kernel) continue;
    kernels[&function] = std::min<uint64_t>(GPUSHIM_HOST_MAX_THREADS,
                                            function.getFnAttributeAsParsedInteger("nvvm.maxntid", UINT64_MAX));
  }
  return kernels;
}

// Threads share the launch's copy of a struct. The optimiser removes a thread's own copy if it is only read.
void copy_by_value_parameter(Argument& parameter) {
  Function& kernel = *parameter.getParent();
  Type* type = parameter.getParamByValType();
  const Align alignment = parameter.getParamAlign().valueOrOne();
  const uint64_t bytes = bytes_of(*kernel.getParent(), type);
  Builder builder(&kernel.getEntryBlock(), kernel.getEntryBlock().begin());
  AllocaInst* copy = builder.CreateAlloca(type);
  copy->setAlignment(alignment);
  parameter.replaceAllUsesWith(copy);
  builder.CreateMemCpy(copy, alignment, &parameter, alignment, bytes);

  parameter.removeAttr(Attribute::ByVal);
  AttrBuilder attributes(kernel.getContext());
  attributes.addAttribute(kByValueAttribute).addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
  parameter.addAttrs(attributes.addDereferenceableAttr(bytes));
}

void retarget_function(Function& function, const Kernels& kernels) {
  LLVMContext& context = function.getContext();
  if (function.isIntrinsic()) return;
  function.setAttributes(function.getAttributes().removeFnAttributes(context));
  function.setCallingConv(CallingConv::C);
  function.setComdat(nullptr);
  function.setDoesNotThrow();
  if (function.isDeclaration()) return;
  for (CallInst* call : all<CallInst>(function)) call->setAttributes(call->getAttributes().removeFnAttributes(context));
  function.setConvergent();
  function.setVisibility(GlobalValue::DefaultVisibility);
  const auto kernel = kernels.find(&function);
  function.setLinkage(kernel == kernels.end() ? GlobalValue::InternalLinkage : GlobalValue::ExternalLinkage);
  if (kernel == kernels.end()) return;
  function.addFnAttr(kKernelAttribute, std::to_string(kernel->second));
  for (Argument& parameter : function.args()) {
    if (parameter.hasByValAttr()) copy_by_value_parameter(parameter);
  }
}

GlobalVariable* move_to_generic_space(GlobalVariable* old) {
  auto* variable = new GlobalVariable(*old->getParent(), old->getValueType(), old->isConstant(), old->getLinkage(),
                                      old->hasInitializer() ? old->getInitializer() : nullptr, "", old,
                                      GlobalValue::NotThreadLocal, 0, old->isExternallyInitialized());
  variable->takeName(old);
  variable->setAlignment(old->getAlign());
  old->replaceAllUsesWith(ConstantExpr::getPointerCast(variable, old->getType()));
  old->eraseFromParent();
  return variable;
}

// All `extern __shared__` arrays of a module are the same memory, so they become one variable.
void retarget_variables(Module& module) {
  GlobalVariable* dynamic_shared = nullptr;
  for (GlobalVariable& old : make_early_inc_range(module.globals())) {
    if (old.getSection() == "llvm.metadata") continue;
    const bool shared = old.getAddressSpace() == kSharedSpace;
    GlobalVariable* variable = move_to_generic_space(&old);
    if (shared) variable->setSection(kSharedSection);
    if (variable->isDeclaration()) {
      if (!shared) continue;
      if (dynamic_shared) variable->replaceAllUsesWith(dynamic_shared);
      if (!dynamic_shared) dynamic_shared = variable;
    } else if (variable->isExternallyInitialized()) {
      variable->setConstant(false);
      variable->setLinkage(GlobalValue::ExternalLinkage);
    } else {
      variable->setLinkage(GlobalValue::InternalLinkage);
    }
  }
}

}  // namespace

void retarget(Module& module) {
  const Kernels kernels = find_kernels(module);
  for (NamedMDNode& node : make_early_inc_range(module.named_metadata())) {
    if (node.getName().starts_with("nvvm") || node.getName() == "llvm.ident") node.eraseFromParent();
  }
  removeFromUsedLists(module, [](Constant*) { return true; });
  for (GlobalAlias& alias : make_early_inc_range(module.aliases())) {
    alias.replaceAllUsesWith(alias.getAliasee());
    alias.eraseFromParent();
  }
  for (Function& function : make_early_inc_range(module)) retarget_function(function, kernels);
  retarget_variables(module);
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    if (variable.getSection() == "llvm.metadata") variable.eraseFromParent();
  }
  describe_primitives(module);
}

}  // namespace gpushim::hostc
