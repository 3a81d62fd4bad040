// The passes that turn a kernel into regions without barriers, still written for one thread of a gang.
// Each is described at the top of the file of its name.
#pragma once

#include "gang/gang.hpp"

namespace gpushim::hostc {

void fix_block_size(Function& kernel, const BlockSize& block);
void lower_thread_ids(Function& kernel, const Gang& gang);
void rebase_inductions(Function& kernel, const Cpu& cpu);
// Only for kernels whose threads are independent.
void interleave_grid_strides(Function& kernel, const Cpu& cpu);
void yield_in_spin_loops(Function& kernel, const Cpu& cpu);

// Returns the size of the static shared variables. Dynamic shared memory follows at dynamic_shared_offset().
uint64_t place_shared_variables(Function& kernel);
uint64_t dynamic_shared_offset(uint64_t static_bytes);

// A gang's private memory, handed out in pieces that have room for each lane.
class PrivateMemory {
 public:
  explicit PrivateMemory(const Gang& gang) : gang_(gang) {}
  uint64_t allocate(uint64_t bytes_per_lane, Align alignment);
  // The address of this thread's `element_bytes` at `offset`, where its neighbours' follow.
  Value* address(Builder& builder, Value* offset, uint64_t element_bytes) const;
  uint64_t bytes() const { return alignTo(bytes_, alignment_); }
  unsigned lanes() const { return gang_.width(); }

 private:
  Gang gang_;
  uint64_t bytes_ = 0;
  Align alignment_{64};
};

void place_private_arrays(Function& kernel, PrivateMemory& memory);
void let_lanes_meet(Function& kernel, const Gang& gang, PrivateMemory& memory, const Cpu& cpu);

// What a block keeps from one barrier to the next. The values that its threads agree on follow.
struct alignas(16) BlockState {
  uint64_t next;     // the region that the threads wait for; if they are out of step, a set of region_bit()
  uint64_t yielded;  // the regions to run again before the barrier opens
  uint32_t votes;    // for __syncthreads_count
  uint32_t parity;   // flips when a barrier opens
};
inline uint64_t region_bit(size_t region) { return uint64_t{1} << (region % 64); }

// The code from the start, or from one barrier, up to the next barriers.
struct Region {
  Function* function = nullptr;
  std::vector<unsigned> successors;
};

struct SplitKernel {
  std::vector<Region> regions;
  bool in_step = true;  // all threads that have not returned always wait at the same barrier
  uint64_t state_bytes = sizeof(BlockState);
};

// The kernel is used up. If blocks are interleaved, a barrier holds a whole run of them.
SplitKernel split_at_barriers(Function& kernel, PrivateMemory& memory, bool interleave_blocks, const Cpu& cpu);

}  // namespace gpushim::hostc
