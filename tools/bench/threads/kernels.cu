// Each takes the same arguments, and leaves y[i] = 1 if x is all ones.
__global__ void empty(int, const float*, float*) {}

__global__ void stream(int n, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = 0.5f * (x[i] + y[i]);
}

__global__ void iterate(int n, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float value = x[i];
  for (int step = 0; step < 100; ++step) value = expf(value * value - 1);
  y[i] = value;
}

// Later blocks have more to do.
__global__ void uneven(int n, const float* x, float* y) {
  __shared__ float tile[256];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float value = x[i];
  for (int step = 0; step < blockIdx.x / 4; ++step) {
    tile[threadIdx.x] = value;
    __syncthreads();
    value = 0.5f * (value + tile[threadIdx.x ^ 32]);
    __syncthreads();
  }
  y[i] = value;
}
