// Turns printf, failed asserts and traps into calls of the library's services.
//
//   vprintf(%format, %arguments)    =>    launch()->print(launch(), %format, %arguments)
//   llvm.trap()                     =>    launch()->fail(launch(), {null, null, null, 0, blockIdx, threadIdx})
#include "backends/host/kernel_abi.h"
#include "prepare/passes.hpp"
#include "primitives.hpp"

namespace gpushim::hostc {
namespace {

Value* call_service(Builder& builder, Value* launch, size_t service, Type* result, ArrayRef<Value*> arguments) {
  SmallVector<Value*> all_arguments = {launch};
  append_range(all_arguments, arguments);
  const SmallVector<Type*> types(all_arguments.size(), builder.getPtrTy());
  return builder.CreateCall(FunctionType::get(result, types, false),
                            load_field(builder, builder.getPtrTy(), launch, service), all_arguments);
}

// Takes the launch and then the fields of a gpushim_host_failure. Being out of line, it keeps an assert small.
Function* failure_function(Module& module, ArrayRef<Value*> arguments) {
  constexpr StringLiteral kName = "gpushim.fail";
  if (Function* existing = module.getFunction(kName)) return existing;
  Builder builder(module.getContext());
  SmallVector<Type*> types;
  for (const Value* argument : arguments) types.push_back(argument->getType());
  Function* function = Function::Create(FunctionType::get(builder.getVoidTy(), types, false),
                                        GlobalValue::InternalLinkage, kName, module);
  function->setDoesNotReturn();
  function->addFnAttr(Attribute::Cold);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
  StructType* record = StructType::get(module.getContext(), ArrayRef(types).drop_front());
  Value* failure = builder.CreateAlloca(record);
  for (unsigned i = 1; i < function->arg_size(); ++i) {
    builder.CreateStore(function->getArg(i), builder.CreateStructGEP(record, failure, i - 1));
  }
  call_service(builder, function->getArg(0), offsetof(gpushim_host_launch, fail), builder.getVoidTy(), failure);
  builder.CreateUnreachable();
  return function;
}

void report_failure(CallInst* site, Value* assertion, Value* file, Value* function, Value* line) {
  Builder builder(site);
  SmallVector<Value*> arguments = {call(builder, Primitive::kLaunch), assertion, file, function, line};
  for (const Primitive id : {Primitive::kBlockIdx, Primitive::kThreadIdx}) {
    for (unsigned axis = 0; axis < 3; ++axis) arguments.push_back(call(builder, id, axis));
  }
  builder.CreateCall(failure_function(*site->getModule(), arguments), arguments);
  site->eraseFromParent();
}

}  // namespace

void call_services(Module& module) {
  for (Function& function : module) {
    for (CallInst* site : all<CallInst>(function)) {
      Builder builder(site);
      const auto operand = [&](unsigned i) { return site->getArgOperand(i); };
      if (primitive_of(site) == Primitive::kFail) {
        report_failure(site, operand(0), operand(1), operand(3), operand(2));
      } else if (site->getIntrinsicID() == Intrinsic::trap || site->getIntrinsicID() == Intrinsic::debugtrap) {
        Value* none = ConstantPointerNull::get(builder.getPtrTy());
        report_failure(site, none, none, none, builder.getInt32(0));
      } else if (site->getCalledOperand()->getName() == "vprintf") {
        replace(site, call_service(builder, call(builder, Primitive::kLaunch), offsetof(gpushim_host_launch, print),
                                   site->getType(), {operand(0), operand(1)}));
      }
    }
  }
}

}  // namespace gpushim::hostc
