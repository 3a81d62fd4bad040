// The C library's functions in kernels.
#pragma once

#include "cpu.hpp"

namespace gpushim::hostc {

// Whether kernels may call this function without defining it.
bool is_library_function(StringRef name);

// Tells the optimiser about the functions, and makes instructions of those that are.
void describe_maths(Module& module);

// Hides the functions that have vector forms from the optimiser, which would fold some calls in one variant of a
// kernel and not in another, with a different rounding.
void seal_maths(Module& module);
bool is_sealed_maths(const Value* call);

// The same sealed function on vectors.
Value* call_sealed_maths(Builder& builder, const CallInst* scalar, ArrayRef<Value*> vectors);

// Replaces the sealed functions, scalar or of any width, by glibc's vector functions.
void call_vector_maths(Module& module, const Cpu& cpu);

// The shared libraries that the finished module needs.
std::vector<std::string> needed_libraries(const Module& module);

}  // namespace gpushim::hostc
