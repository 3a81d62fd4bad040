// CUDA's warps on AMD's wavefronts. One of 64 lanes is two warps, so that 32-bit masks mean what they do in CUDA.
#pragma once

// 64 or 32. HIP's own __shfl, __ballot, __any and __all span that many lanes.
GPUSHIM_INLINE int gpushim_wavefront_size() { return warpSize; }

#define warpSize __gpushim_warp_size
constexpr int warpSize = 32;

GPUSHIM_INLINE unsigned __gpushim_lane() { return __lane_id() % 32; }
GPUSHIM_INLINE unsigned __gpushim_first_lane() { return __lane_id() & 32; }

GPUSHIM_INLINE unsigned __gpushim_ballot(int predicate) { return __ballot(predicate) >> __gpushim_first_lane(); }

// The lanes of a wavefront run in lockstep, so this only keeps the compiler from moving memory accesses across it.
GPUSHIM_INLINE void __gpushim_sync_warp(unsigned) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

GPUSHIM_INLINE unsigned __gpushim_shuffle32(unsigned, unsigned value, unsigned source) {
  return __builtin_amdgcn_ds_bpermute(4 * (__gpushim_first_lane() + source), value);
}
GPUSHIM_INLINE unsigned long long __gpushim_shuffle64(unsigned members, unsigned long long value, unsigned source) {
  const unsigned long long high = __gpushim_shuffle32(members, value >> 32, source);
  return high << 32 | __gpushim_shuffle32(members, value, source);
}
