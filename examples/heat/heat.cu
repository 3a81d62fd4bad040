// The kernels of heat.f90. A slab is the Fortran array u(0:n+1, 0:n+1, 0:nz+1), whose outer layers are the cube's
// walls or the neighbours' planes. Each thread takes one inner point, and each layer of the grid one plane.
#include <math.h>

struct Slab {
  int n;      // inner points along each edge of the cube
  int below;  // planes that lower ranks have
};

struct Point {
  int i, j, k;
  long row, plane, at;
  bool inside;

  __device__ explicit Point(Slab slab)
      : i(blockIdx.x * blockDim.x + threadIdx.x + 1),
        j(blockIdx.y * blockDim.y + threadIdx.y + 1),
        k(blockIdx.z + 1),
        row(slab.n + 2),
        plane(row * row),
        at(i + j * row + k * plane),
        inside(i <= slab.n && j <= slab.n) {}
};

// Two standing modes on the unit cube, each of which decays at its own rate.
__device__ double solution(Slab slab, const Point& p, double time) {
  const double h = 1.0 / (slab.n + 1);
  const double x = p.i * h;
  const double y = p.j * h;
  const double z = (slab.below + p.k) * h;
  return sinpi(y) * (exp(-3 * M_PI * M_PI * time) * sinpi(x) * sinpi(z) +
                     exp(-14 * M_PI * M_PI * time) * sinpi(2 * x) * sinpi(3 * z));
}

__global__ void start(Slab slab, double* u) {
  const Point p(slab);
  if (p.inside) u[p.at] = solution(slab, p, 0);
}

// One explicit step, where r is dt / h^2.
__global__ void step(Slab slab, double r, const double* __restrict__ u, double* __restrict__ next) {
  const Point p(slab);
  if (!p.inside) return;
  const double* c = u + p.at;
  next[p.at] = c[0] + r * ((c[-1] + c[1]) + (c[-p.row] + c[p.row]) + (c[-p.plane] + c[p.plane]) - 6 * c[0]);
}

// The largest error, and a checksum of the field. Neither depends on the order, so any number of ranks gives the same.
// Doubles that are not negative are ordered as their bits are, with NaN above all. Blocks have 256 threads.
__global__ void measure(Slab slab, double time, const double* u, unsigned long long* error_and_checksum) {
  __shared__ unsigned long long errors[256];
  __shared__ unsigned long long sums[256];
  const Point p(slab);
  const int thread = threadIdx.y * blockDim.x + threadIdx.x;
  const unsigned long long place = p.at + slab.below * p.plane;
  errors[thread] = p.inside ? __double_as_longlong(fabs(u[p.at] - solution(slab, p, time))) : 0;
  sums[thread] = p.inside ? (2 * place + 1) * __double_as_longlong(u[p.at]) : 0;
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (thread < half) {
      errors[thread] = max(errors[thread], errors[thread + half]);
      sums[thread] ^= sums[thread + half];
    }
  }
  if (thread == 0) {
    atomicMax(&error_and_checksum[0], errors[0]);
    atomicXor(&error_and_checksum[1], sums[0]);
  }
}
