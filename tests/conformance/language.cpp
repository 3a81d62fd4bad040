#include "language.hpp"

#include <cstring>

namespace test {

std::vector<Options> forms(const Options& options, const gpushim_dim3& block) {
  if (on_gpu()) return {options};
  Options specialised = options;
  specialised.push_back("--hostc=--block=" + std::to_string(block.x) + "," + std::to_string(block.y) + "," +
                        std::to_string(block.z));
  return {options, specialised};
}

template <class T>
std::vector<T> run(const std::string& source, const Shape& shape, const std::vector<T>& data, const Options& options) {
  std::vector<std::vector<T>> results;
  for (const Options& form : forms(options, shape.block)) {
    const Module module(source, form);
    const Array<T> array(data);
    OK(launch(module["k"], shape, array));
    results.push_back(array.read());
  }
  EXPECT_EQ(std::memcmp(results.front().data(), results.back().data(), data.size() * sizeof(T)), 0)
      << "the specialised form differs: " << testing::PrintToString(results.back());
  return results.front();
}

template std::vector<int> run(const std::string&, const Shape&, const std::vector<int>&, const Options&);
template std::vector<long> run(const std::string&, const Shape&, const std::vector<long>&, const Options&);
template std::vector<float> run(const std::string&, const Shape&, const std::vector<float>&, const Options&);
template std::vector<double> run(const std::string&, const Shape&, const std::vector<double>&, const Options&);

void expect_each(const std::vector<int>& values, const Expected& expected) {
  int index = 0;
  for (const int value : values) {
    ASSERT_EQ(value, expected(index)) << "at " << index;
    ++index;
  }
}

void check(unsigned threads, const std::string& statements, const Expected& expected, const std::string& before) {
  const auto out = run(before + R"(
    __global__ void k(int* out) {
      __shared__ int s[1024];
      const int t = threadIdx.x, lane = t % 32;
      const unsigned all = ~0u;
      int& mine = out[blockIdx.x * blockDim.x + t];
      )" + statements + "\n}",
                       {3, threads}, std::vector<int>(std::size_t{3} * threads, kUntouched));
  expect_each(out, [&](int index) { return expected(index % static_cast<int>(threads)); });
}

void check_values(const std::vector<Value>& values, const std::string& before) {
  // Arguments that may differ by thread take the host's vector paths, and 40 threads end in a partial vector.
  constexpr unsigned kThreads = 40;
  std::string source = R"(
    __device__ unsigned limit = 1024;
    template <class T> __device__ T in(T x) { return threadIdx.x < limit ? x : T(); }
    )" + before + "\n__global__ void k(double* out) { out += threadIdx.x;\n";
  for (const Value& value : values) source.append("*out = ").append(value.expression).append("; out += blockDim.x;\n");
  const auto out = run(source + "}", {1, kThreads}, std::vector<double>(values.size() * kThreads, 777));
  for (std::size_t first = 0; first < out.size(); first += kThreads) {
    const auto& [expression, expected, error] = values[first / kThreads];
    for (std::size_t i = first; i < first + kThreads; ++i) {
      if (same_number(out[i], expected) || std::abs(out[i] - expected) < error * std::abs(expected)) continue;
      ADD_FAILURE() << expression << " is " << out[i] << " in thread " << i - first << ", not " << expected;
      break;
    }
  }
}

}  // namespace test
