// kernels.bundle was packed from this by gpushim 0.1.0, and stands for the bundles that users keep. Never rebuild it.
//   gpushim pack kernels.cu -o kernels.bundle --target=sm_80,compute_80,gfx90a,host --block=64 '--kernel=sum<double>'
#include <cassert>
#include <cstdio>

__constant__ double weight;
__device__ int launches;

struct Offset {
  char sign;
  double size;
};

template <class T>
__global__ void sum(const T* values, Offset offset, T* total) {
  extern __shared__ T partial[];
  partial[threadIdx.x] = weight * exp(values[blockIdx.x * blockDim.x + threadIdx.x]) + offset.sign * offset.size;
  for (unsigned step = blockDim.x / 2; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
  }
  if (threadIdx.x == 0) atomicAdd(total, partial[0]);
  if (threadIdx.x + blockIdx.x == 0) ++launches;
}

extern "C" __global__ void report(int code) {
  printf("code %d of %.1f\n", code, 2.5);
  assert(code != 13);
}
