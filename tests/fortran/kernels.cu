// Kernels for the tests of the Fortran module and the C++ header.
#include <stdint.h>

#ifndef OFFSET
#define OFFSET 0
#endif

struct Body {
  int id;
  double position[3];
  float mass;
};

__constant__ double weights[4];
__device__ int counter;

__global__ void axpy(int n, double a, const double* x, double* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i] + OFFSET;
}

__global__ void every_kind(double* out, int8_t tiny, bool yes, int16_t small, float2 c, int i, double2 z, bool no,
                           int64_t large, float f, Body body, double d) {
  const double values[] = {
      double(tiny),    double(yes),      double(small), c.x, c.y, double(i), z.x, z.y, double(no), double(large), f,
      double(body.id), body.position[2], body.mass,     d};
  for (int k = 0; k < 15; ++k) out[k] = values[k];
}

template <class... Values>
__global__ void list(int* out, Values... values) {
  ((*out++ = values), ...);
}

__global__ void count() { counter += 1; }

__global__ void weigh(double* out) { out[threadIdx.x] = 10 * weights[threadIdx.x]; }

__global__ void reverse(int* values) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}
