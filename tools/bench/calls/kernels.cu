__device__ float table[16];

extern "C" __global__ void axpy(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

extern "C" __global__ void mixed(bool a, signed char b, short c, long long d, double e, float2 f, float* y) {
  y[0] += table[0] + a + b + c + d + e + f.x * f.y;
}
