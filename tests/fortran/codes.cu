// Kernels of the kinds that the codes in docs/porting.md have.
#include <cuda_runtime.h>
#include <float.h>
#include <math.h>
#include <stdint.h>

#include <cassert>
#include <cstdio>

// Out, in, the integers, then the pointers: swaps the first two dimensions, and moves each plane to its own offset.
template <class T, int kTile>
__global__ void __launch_bounds__(256)
    transpose(T* __restrict__ out, const T* __restrict__ in, int nx, int ny, int nz, int in_plane, int out_row,
              const int* in_offsets, const int* out_offsets, const int* wanted) {
  __shared__ T tile[kTile][kTile + 1];
  const int z = blockIdx.z;
  assert(z < nz);
  if (__ldg(wanted + z) == 0) return;
  for (int row = threadIdx.y; row < kTile; row += blockDim.y) {
    const int x = blockIdx.x * kTile + threadIdx.x;
    const int y = blockIdx.y * kTile + row;
    if (x < nx && y < ny) tile[row][threadIdx.x] = in[in_offsets[z] * in_plane + y * nx + x];
  }
  __syncthreads();
  for (int row = threadIdx.y; row < kTile; row += blockDim.y) {
    const int x = blockIdx.x * kTile + row;
    const int y = blockIdx.y * kTile + threadIdx.x;
    if (x < nx && y < ny) out[out_offsets[z] + x * out_row + y] = tile[threadIdx.x][row];
  }
}

// Adds each block's product of two kSize by kSize matrices to one result.
template <int kSize>
__global__ void multiply(const double* a, const double* b, double* c) {
  const int at = blockIdx.x * kSize * kSize;
  double sum = 0;
  for (int k = 0; k < kSize; ++k) sum += a[at + k * kSize + threadIdx.x] * b[at + threadIdx.y * kSize + k];
  atomicAdd(c + threadIdx.y * kSize + threadIdx.x, sum);
}

__global__ void root(double* values) { values[threadIdx.x] = sqrt(fmin(values[threadIdx.x], DBL_MAX)); }

// A field of the shape (width, n, groups): each thread sums along its own line.
__global__ void running_sum(int64_t n, double* field) {
  double* line = field + blockIdx.x * n * blockDim.x + threadIdx.x;
  for (int64_t j = 1; j < n; ++j) line[j * blockDim.x] += line[(j - 1) * blockDim.x];
}
