// Prints the host's thread count and how many cores its workers may use, from a program that uses OpenMP.
#include <omp.h>

#include <cstdio>

#include "support/cores.hpp"

int main() {
  const gpushim::CoreMask& cores = gpushim::own_cores();
  std::printf("%u of %d\n", gpushim::thread_count(), CPU_COUNT_S(sizeof cores, cores.data()));
  return omp_get_max_threads() > 0 ? 0 : 1;
}
