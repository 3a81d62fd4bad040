// Kernels for tests of ordering and memory. They have no barriers, so the fake driver runs them too, as plain C++.

extern "C" __global__ void axpy(int n, double a, const double* x, double* y) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < static_cast<unsigned>(n)) y[i] += a * x[i];
}

// Depends on the order of its launches, and on the grid.
extern "C" __global__ void mix(unsigned* to, const unsigned* from, unsigned n, unsigned salt) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) to[i] = to[i] * 2654435761U + from[i] + salt + gridDim.x;
}

// One block that takes about `rounds` times 10 ns before it writes.
extern "C" __global__ void fill_late(unsigned* to, unsigned n, unsigned value, unsigned rounds) {
  unsigned state = value | 1U;
  for (unsigned round = 0; round < rounds && threadIdx.x == 0; ++round) {
    state ^= state << 13U;
    state ^= state >> 17U;
    state ^= state << 5U;
  }
  // The generator never reaches 0, which the compiler cannot know.
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x) to[i] = state == 0 ? 0 : value;
}

extern "C" __global__ void count_unequal(const unsigned* values, unsigned n, unsigned expected, unsigned* count) {
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x) {
    if (values[i] != expected) atomicAdd(count, 1U);
  }
}

extern "C" __global__ void poke(char* block, long offset) { block[offset] = 1; }

extern "C" __global__ void nothing() {}
