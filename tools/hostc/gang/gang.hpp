// A gang is the threads of a block that run together, one in each lane of the CPU's vectors.
#pragma once

#include "cpu.hpp"
#include "options.hpp"

namespace gpushim::hostc {

inline constexpr unsigned kWarpSize = 32;

struct Gang {
  enum class Layout {
    kAlongX,  // each line of the block is cut into gangs, of which the last may be part empty
    kLinear,  // the whole block is cut into gangs, as a GPU cuts it into warps
  };

  BlockSize block = {};
  Layout layout = Layout::kAlongX;
  // The lanes form rows. Addresses are analysed along a row, in which threadIdx.x counts up.
  unsigned columns = 1;
  unsigned rows = 1;
  bool lockstep = false;  // the gang is a warp, and the kernel can tell
  bool compact = false;   // the code is seldom run, and should above all compile quickly
  bool parted = false;  // the lanes wait for each other in so many places that code for a full gang is not worth having

  unsigned width() const { return columns * rows; }
  uint32_t all_lanes() const { return UINT32_MAX >> (kWarpSize - width()); }
  bool knows_block() const { return block[0] != 0; }

  // In a block such as (1, 64, 4), y plays the part of x.
  unsigned first_axis() const { return block[0] != 1 ? 0 : block[1] != 1 ? 1 : 2; }
  uint32_t extent(unsigned axis) const { return axis + first_axis() < 3 ? block[axis + first_axis()] : 1; }
};

// A second gang, if any, takes the blocks whose lines are not whole warps.
SmallVector<Gang, 2> choose_gangs(Function& kernel, const BlockSize& block, const Cpu& cpu);

// One register's worth of lanes, and a single lane.
std::array<Gang, 2> narrower_gangs(Function& kernel, const BlockSize& block, const Cpu& cpu);

bool needs_lockstep(Function& kernel);

// The thread's lane in its gang.
Value* lane_in_gang(Builder& builder, const Gang& gang);

}  // namespace gpushim::hostc
