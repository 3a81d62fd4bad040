#include "usual_way.hpp"

namespace bench {
namespace {

template <bool kWaits>
__global__ void axpy(int n, double a, const double* x, double* y) {
#if __CUDA_ARCH__ >= 900
  if (kWaits) asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

}  // namespace

void launch_usually(const Axpy& call, void* stream) {
  axpy<false><<<(call.n + 255) / 256, 256, 0, static_cast<cudaStream_t>(stream)>>>(call.n, call.a, call.x, call.y);
}

void* capture(const Axpy& call, int launches, bool programmatic, void* stream) {
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = programmatic;
  const cudaLaunchConfig_t shape{(call.n + 255) / 256, 256, 0, static_cast<cudaStream_t>(stream), &early, 1};
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t instance = nullptr;
  cudaStreamBeginCapture(shape.stream, cudaStreamCaptureModeRelaxed);
  for (int i = 0; i < launches; ++i) {
    cudaLaunchKernelEx(&shape, programmatic ? axpy<true> : axpy<false>, call.n, call.a, call.x, call.y);
  }
  cudaStreamEndCapture(shape.stream, &graph);
  cudaGraphInstantiate(&instance, graph);
  cudaGraphDestroy(graph);
  return instance;
}

}  // namespace bench
