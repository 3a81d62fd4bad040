// What the host cannot run is refused by name and line.
#include "on_host.hpp"

namespace test {
namespace {

class Refusals : public HostTest {};

// The source's second line is the one at fault.
void expect_refused(const std::string& source, const std::string& name) {
  gpushim_module module = nullptr;
  EXPECT_FAILS(try_compile("\n" + source, {}, &module), GPUSHIM_ERROR_COMPILE_FAILED, "source.cu:2", name,
               "does not support");
}

TEST_F(Refusals, InlinePtx) {
  expect_refused(R"(__global__ void k(unsigned* x) { asm("mov.u32 %0, %%laneid;" : "=r"(*x)); })", "inline PTX");
}

TEST_F(Refusals, TexturesAndSurfaces) {
  expect_refused("__global__ void k(cudaTextureObject_t texture) {}", "cudaTextureObject_t");
  expect_refused("__global__ void k(float* x, long texture) { *x = tex2D<float>(texture, 0.5f, 0.5f); }", "tex2D");
  expect_refused("__global__ void k(long surface) { surf1Dwrite(1.f, surface, 0); }", "surf1Dwrite");
}

TEST_F(Refusals, TensorCores) { expect_refused("#include <mma.h>", "tensor cores"); }

TEST_F(Refusals, GridWideSync) { expect_refused("#include <cooperative_groups.h>", "grid-wide sync"); }

TEST_F(Refusals, DeviceSideLaunch) {
  gpushim_module module = nullptr;
  EXPECT_FAILS(try_compile("__global__ void inner() {}\n__global__ void k() { inner<<<1, 1>>>(); }", {}, &module),
               GPUSHIM_ERROR_COMPILE_FAILED, "source.cu:2", "kernel launch");
}

TEST_F(Refusals, ClustersAndAddressSpaces) {
  expect_refused("__global__ void __cluster_dims__(2) k() {}", "__cluster_dims__");
  expect_refused("__global__ void k(int* x) { *x = __isShared(x); }", "__isShared");
}

TEST_F(Refusals, ABarrierInARecursiveFunction) {
  expect_refused(
      "__device__ int f(int n) { __syncthreads(); return n < 2 ? 1 : f(n - 1) * f(n - 2); }"
      "__global__ void k(int* x) { *x = f(*x); }",
      "recursive");
}

TEST_F(Refusals, CodeForAGpu) {
  const std::string ptx = ".version 7.0\n.target sm_70\n.address_size 64\n.visible .entry k() { ret; }\n";
  gpushim_module module = nullptr;
  EXPECT_FAILS(gpushim_module_load(ptx.data(), ptx.size(), &module), GPUSHIM_ERROR_INVALID_IMAGE, "PTX", "host");
}

}  // namespace
}  // namespace test
