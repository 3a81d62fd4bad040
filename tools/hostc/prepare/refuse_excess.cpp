// Refuses what the later passes could not take, before they try.
//
//   %a = alloca [2^58 x i8]    =>    error: the local variables of 'k()' take more than 1024 MiB
#include <llvm/Demangle/Demangle.h>

#include "prepare/passes.hpp"
#include "primitives.hpp"
#include "support/error.hpp"

namespace gpushim::hostc {
namespace {

constexpr uint64_t kMebibyte = 1 << 20;
constexpr uint64_t kLargestStructValue = 64 << 10;
constexpr uint64_t kLargestVector = 1 << 10;

class Allowance {
 public:
  Allowance(std::string what, uint64_t mebibytes) : what_(std::move(what)), mebibytes_(mebibytes) {}

  void take(uint64_t bytes) {
    taken_ = SaturatingAdd(taken_, bytes);
    if (taken_ > mebibytes_ * kMebibyte)
      fail(GPUSHIM_ERROR_COMPILE_FAILED, what_, " take more than ", mebibytes_, " MiB");
  }

 private:
  std::string what_;
  uint64_t mebibytes_;
  uint64_t taken_ = 0;
};

void check_function(const Function& function) {
  const Module& module = *function.getParent();
  const std::string name = text("'", demangle(function.getName()), "'");
  Allowance locals("the local variables of " + name, 1024);
  for (const Instruction& instruction : instructions(function)) {
    if (const auto* variable = dyn_cast<AllocaInst>(&instruction))
      locals.take(bytes_of(module, variable->getAllocatedType()));
    Type* type = instruction.getType();
    if (type->isAggregateType() && bytes_of(module, type) > kLargestStructValue)
      fail(GPUSHIM_ERROR_COMPILE_FAILED, name, " returns or receives a result of more than 64 KiB; use a reference");
    if (type->isVectorTy() && bytes_of(module, type) > kLargestVector)
      fail(GPUSHIM_ERROR_COMPILE_FAILED, name, " has a vector of more than 1 KiB");
    if (instruction.getParent()->hasAddressTaken())
      fail(GPUSHIM_ERROR_COMPILE_FAILED, name,
           " takes the address of a label, which the host back end does not support");
  }
}

}  // namespace

void refuse_excess(const Module& module) {
  Allowance shared("the __shared__ variables", 1024);
  Allowance globals("the __device__ and __constant__ variables", 2000);  // code reaches 2 GiB
  Allowance initialised("the variables with initialisers", 256);
  for (const GlobalVariable& variable : module.globals()) {
    if (variable.isDeclaration()) continue;
    const uint64_t bytes = bytes_of(module, variable.getValueType());
    (is_shared_variable(&variable) ? shared : globals).take(bytes);
    if (!variable.getInitializer()->isNullValue() && !isa<UndefValue>(variable.getInitializer()))
      initialised.take(bytes);
  }
  for (const Function& function : module) check_function(function);
}

}  // namespace gpushim::hostc
