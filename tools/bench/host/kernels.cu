// The benchmark's kernels, one to a paragraph, written as for a GPU. PoCL compiles the same text after opencl.h.
#ifndef GLOBAL
#define GLOBAL
#endif

__global__ void empty(int n) {}

__global__ void saxpy(int n, float a, GLOBAL const float* x, GLOBAL float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

__global__ void triad(int n, double a, GLOBAL const double* x, GLOBAL const double* y, GLOBAL double* z) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) z[i] = x[i] + a * y[i];
}

__global__ void stencil(int n, GLOBAL const double* u, GLOBAL double* v) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
  int i = (z * n + y) * n + x;
  v[i] = u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - n * n] + u[i + n * n] - 6 * u[i];
}

__global__ void periodic(int n, GLOBAL const float* u, GLOBAL float* v) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n * n) return;
  int x = i % n, y = i / n;
  v[i] = u[y * n + (x + 1) % n] + u[y * n + (x + n - 1) % n] + u[(y + 1) % n * n + x] + u[(y + n - 1) % n * n + x];
}

__global__ void transpose(int n, GLOBAL const float* in, GLOBAL float* out) {
  __shared__ float tile[32][33];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8) {
    if (x < n && y + j < n) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * n + x];
  }
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x, y = blockIdx.x * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += 8) {
    if (x < n && y + j < n) out[(y + j) * n + x] = tile[threadIdx.x][threadIdx.y + j];
  }
}

__global__ void complex_transpose(int n, GLOBAL const double2* in, GLOBAL double2* out) {
  __shared__ double2 tile[16][17];
  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
  if (x < n && y < n) tile[threadIdx.y][threadIdx.x] = in[y * n + x];
  __syncthreads();
  x = blockIdx.y * 16 + threadIdx.x, y = blockIdx.x * 16 + threadIdx.y;
  if (x < n && y < n) out[y * n + x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void tree_sum(int n, GLOBAL const float* x, GLOBAL float* sums) {
  __shared__ float part[256];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? x[i] : 0;
  __syncthreads();
  for (int half_way = blockDim.x / 2; half_way > 0; half_way /= 2) {
    if (t < half_way) part[t] += part[t + half_way];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = part[0];
}

__global__ void shuffle_sum(int n, GLOBAL const float* x, GLOBAL float* sums) {
  __shared__ float part[32];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  float sum = i < n ? x[i] : 0;
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0u, sum, distance);
  if (t % 32 == 0) part[t / 32] = sum;
  __syncthreads();
  if (t == 0) {
    for (int warp = 1; warp < blockDim.x / 32; ++warp) sum += part[warp];
    sums[blockIdx.x] = sum;
  }
}

__global__ void matmul(int n, GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* c) {
  __shared__ float a_tile[16][16], b_tile[16][16];
  int tx = threadIdx.x, ty = threadIdx.y, column = blockIdx.x * 16 + tx, row = blockIdx.y * 16 + ty;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    a_tile[ty][tx] = row < n && start + tx < n ? a[row * n + start + tx] : 0;
    b_tile[ty][tx] = column < n && start + ty < n ? b[(start + ty) * n + column] : 0;
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += a_tile[ty][k] * b_tile[k][tx];
    __syncthreads();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}

// The divergence of a field on spectral elements of 8 x 8 x 8 points.
__global__ void spectral(GLOBAL const double* matrix, GLOBAL const double* f, GLOBAL double* df) {
  __shared__ double d[64], u[512];
  int i = threadIdx.x, j = threadIdx.y, k = threadIdx.z, point = (k * 8 + j) * 8 + i;
  if (k == 0) d[point] = matrix[point];
  u[point] = f[blockIdx.x * 512 + point];
  __syncthreads();
  double sum = 0;
  for (int m = 0; m < 8; ++m) {
    sum += d[m * 8 + i] * u[(k * 8 + j) * 8 + m] + d[m * 8 + j] * u[(k * 8 + m) * 8 + i] +
           d[m * 8 + k] * u[(m * 8 + j) * 8 + i];
  }
  df[blockIdx.x * 512 + point] = sum;
}

// One product of 23 x 23 matrices to a block.
__global__ void small_products(GLOBAL const double* a, GLOBAL const double* b, GLOBAL double* c) {
  __shared__ double left[529], right[529];
  for (int i = threadIdx.x; i < 529; i += blockDim.x) {
    left[i] = a[blockIdx.x * 529 + i];
    right[i] = b[blockIdx.x * 529 + i];
  }
  __syncthreads();
  for (int i = threadIdx.x; i < 529; i += blockDim.x) {
    double sum = 0;
    for (int k = 0; k < 23; ++k) sum += left[i / 23 * 23 + k] * right[k * 23 + i % 23];
    c[blockIdx.x * 529 + i] = sum;
  }
}

// Each thread solves one factorised system. Those of a block are interleaved.
__global__ void tridiagonal(int n, GLOBAL const double* factors, GLOBAL const double* rhs, GLOBAL double* x) {
  int first = blockIdx.x * n * 32 + threadIdx.x;
  double value = 0;
  for (int j = 0; j < n; ++j) x[first + j * 32] = value = rhs[first + j * 32] - 0.25 * factors[j] * value;
  value = 0;
  for (int j = n - 1; j >= 0; --j) x[first + j * 32] = value = (x[first + j * 32] - 0.25 * value) * factors[n + j];
}

__global__ void flux(int n, GLOBAL const double* state, GLOBAL double* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  double density = 1 + state[i], speed = state[n + i] / density, pressure = pow(density, 1.4);
  double sound = sqrt(1.4 * pressure / density), source = exp(-speed * speed) * sin(state[2 * n + i]);
  out[i] = density * speed + log(pressure + 1);
  out[n + i] = density * speed * speed + pressure + (fabs(speed) + sound) * source;
}

__global__ void histogram(int n, GLOBAL const float* x, GLOBAL int* counts) {
  __shared__ int own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&own[(int)(x[i] * 256)], 1);
  }
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], own[threadIdx.x]);
}

// Rows of 1 to 16 entries, one to a thread.
__global__ void sparse(int n, GLOBAL const int* starts, GLOBAL const int* columns, GLOBAL const double* values,
                       GLOBAL const double* x, GLOBAL double* y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n) return;
  double sum = 0;
  for (int entry = starts[row]; entry < starts[row + 1]; ++entry) sum += values[entry] * x[columns[entry]];
  y[row] = sum;
}
