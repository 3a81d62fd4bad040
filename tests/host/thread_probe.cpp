// Prints the host's thread count and how many cores its workers may use, from a program that uses OpenMP.
#include <cstdio>

#include "support/cores.hpp"

// The linter's compiler may lack omp.h.
extern "C" int omp_get_max_threads();

int main() {
  const gpushim::CoreMask& cores = gpushim::own_cores();
  std::printf("%u of %d\n", gpushim::thread_count(), CPU_COUNT_S(sizeof cores, cores.data()));
  return omp_get_max_threads() > 0 ? 0 : 1;
}
