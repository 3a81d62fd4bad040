// What a thread needs while it runs blocks.
#pragma once

#include <cstddef>

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace gpushim::host {

// This thread's memory for shared and private variables. It only grows, and lasts as long as the thread.
void* thread_scratch(std::size_t bytes);

// While it lives, arithmetic rounds to nearest, keeps subnormal numbers and never traps, whatever the application
// chose with -ffast-math or -ffpe-trap. Afterwards the application has its own modes and flags back.
class GpuArithmetic {
 public:
  GpuArithmetic(const GpuArithmetic&) = delete;
  GpuArithmetic& operator=(const GpuArithmetic&) = delete;

#ifdef __x86_64__
  // Setting the register is slow, and seldom needed.
  GpuArithmetic() {
    if ((before_ & ~_MM_EXCEPT_MASK) != _MM_MASK_MASK) _mm_setcsr(_MM_MASK_MASK);
  }
  ~GpuArithmetic() {
    if (_mm_getcsr() != before_) _mm_setcsr(before_);
  }

 private:
  unsigned before_ = _mm_getcsr();
#else
  GpuArithmetic() {
    std::fegetenv(&before_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~GpuArithmetic() { std::fesetenv(&before_); }

 private:
  std::fenv_t before_{};
#endif
};

}  // namespace gpushim::host
