// The CPU cores that this process may use.
#pragma once

#include <sched.h>

#include <array>
#include <optional>

namespace gpushim {

// How many threads parallel work should use, the caller included: GPUSHIM_THREADS, or else this rank's share of the
// cores. Worked out once.
unsigned thread_count();

struct CoreFacts {
  unsigned own_cores = 1;       // in this rank's affinity mask
  unsigned launcher_cores = 1;  // that the launcher had to deal out on this node
  unsigned local_ranks = 1;
  std::optional<double> quota;  // of the control group, in cores
};

unsigned share_of_cores(const CoreFacts& facts);

// An affinity mask for as many CPUs as Linux supports.
using CoreMask = std::array<cpu_set_t, 8192 / CPU_SETSIZE>;

// The cores of the whole rank, also where OpenMP has bound the calling thread to one of them.
const CoreMask& own_cores();

}  // namespace gpushim
