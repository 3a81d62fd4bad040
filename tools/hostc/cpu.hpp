// The processor that code is compiled for, and LLVM's optimiser and code generator set up for it.
#pragma once

#include <memory>
#include <string>

#include "ir.hpp"

namespace llvm {
class TargetMachine;
}

namespace gpushim::hostc {

struct CpuLevel {
  StringLiteral name;
  StringLiteral triple;
  StringLiteral llvm_name;
  unsigned vector_bytes;
  unsigned narrowest_masked_bytes;  // of an element that masked loads and stores take; 0 if there are none
  bool has_mask_registers;
  char libmvec_isa;  // its letter in the names of glibc's vector functions; 0 if they are not used
};

class Cpu : public CpuLevel {
 public:
  // An empty name asks for this machine's level.
  explicit Cpu(StringRef wanted);
  ~Cpu();

  void set_target(Module& module) const;

  // `pipeline` names LLVM's own passes, as for `opt -passes=`.
  void run(Function& function, StringRef pipeline) const;
  void run(Module& module, StringRef pipeline) const;

  std::string emit_object(Module& module) const;

 private:
  struct Optimizer;
  std::unique_ptr<TargetMachine> machine_;
  std::unique_ptr<Optimizer> optimizer_;
};

}  // namespace gpushim::hostc
