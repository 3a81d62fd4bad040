// gpushim beside the CUDA runtime and cuBLAS, with streams and pointers going both ways.
#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include "support/harness.hpp"

namespace test {
namespace {

constexpr int kCount = 1 << 22;

class Interop : public testing::Test {
 protected:
  void SetUp() override {
    if (gpushim_gpu_available() == 0) GTEST_SKIP() << "no GPU";
    ASSERT_EQ(cublasCreate(&blas_), CUBLAS_STATUS_SUCCESS);
  }
  void TearDown() override {
    if (blas_ != nullptr) cublasDestroy(blas_);
  }

  // Each library in turn, with no waiting between them: ((1 * 3) + 2 * 3) * 3.
  void take_turns(double* x, gpushim_stream stream, cudaStream_t native) {
    const Module module(common_kernels());
    const double one = 1;
    const double three = 3;
    ASSERT_EQ(cublasSetStream(blas_, native), CUBLAS_STATUS_SUCCESS);
    OK(gpushim_fill(x, &one, sizeof one, kCount, stream));
    ASSERT_EQ(cublasDscal(blas_, kCount, &three, x, 1), CUBLAS_STATUS_SUCCESS);
    OK(launch(module["axpy"], {kCount / 256, 256, 0, stream}, kCount, 2.0, x, x));
    ASSERT_EQ(cublasDscal(blas_, kCount, &three, x, 1), CUBLAS_STATUS_SUCCESS);
    EXPECT_EQ(download<double>(x, kCount, stream), std::vector<double>(kCount, 27));
  }

  cublasHandle_t blas_ = nullptr;
};

TEST_F(Interop, TheirLibrariesUseOurStreamAndMemory) {
  const Stream stream(GPUSHIM_STREAM_NON_BLOCKING);
  const Array<double> x(kCount);
  void* native = nullptr;
  OK(gpushim_stream_native(stream, &native));
  take_turns(x.get(), stream, static_cast<cudaStream_t>(native));
  double last = 0;
  ASSERT_EQ(cudaMemcpy(&last, x.get() + kCount - 1, sizeof last, cudaMemcpyDeviceToHost), cudaSuccess);
  EXPECT_EQ(last, 27);
}

TEST_F(Interop, WeUseTheirStreamAndMemory) {
  cudaStream_t native = nullptr;
  void* x = nullptr;
  gpushim_stream stream = nullptr;
  ASSERT_EQ(cudaStreamCreateWithFlags(&native, cudaStreamNonBlocking), cudaSuccess);
  ASSERT_EQ(cudaMalloc(&x, kCount * sizeof(double)), cudaSuccess);
  OK(gpushim_stream_wrap(native, &stream));
  take_turns(static_cast<double*>(x), stream, native);
  gpushim_pointer_info info{.size = sizeof info};
  OK(gpushim_pointer_query(static_cast<char*>(x) + 8, &info));
  EXPECT_EQ(std::pair(info.kind, info.base), std::pair(gpushim_memory_kind{GPUSHIM_MEMORY_DEVICE}, x));
  OK(gpushim_stream_destroy(stream));
  EXPECT_EQ(cudaFree(x), cudaSuccess);
  EXPECT_EQ(cudaStreamDestroy(native), cudaSuccess);
}

TEST_F(Interop, TheDefaultStreamIsShared) { take_turns(Array<double>(kCount).get(), nullptr, nullptr); }

}  // namespace
}  // namespace test
