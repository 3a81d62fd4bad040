// A dot product, on a GPU if the node has one.
#include <gpushim/gpushim.hpp>
#include <iostream>
#include <vector>

constexpr const char* kSource = R"(
__global__ void dot(size_t n, const double* x, const double* y, double* sum) {
  const size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  double product = i < n ? x[i] * y[i] : 0;
  for (int step = 16; step > 0; step /= 2) product += __shfl_down_sync(~0U, product, step, 32);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, product);
})";

int main() try {
  const auto module = gpushim::Module::compile(kSource);
  const gpushim::Buffer x(std::vector(1000, 2.0));
  const gpushim::Buffer y(std::vector(1000, 3.0));
  const gpushim::Buffer<double> sum(1);
  sum.zero();

  gpushim::launch(module["dot"], {gpushim::grid_for(x.size(), 256), 256}, x.size(), x, y, sum);

  const double result = sum.to_vector()[0];
  std::cout << result << " on " << gpushim::Device::current().name() << '\n';
  return result == 6000 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
