// Compiled by nvcc into each kind of image.
__device__ unsigned launches;

__global__ void scale(int n, double a, double* x) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= a;
  if (i == 0) ++launches;
}
