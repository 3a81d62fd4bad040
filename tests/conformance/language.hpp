// Running a small kernel and checking what it leaves. On the host each runs in its general and its specialised form.
#pragma once

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "support/harness.hpp"

namespace test {

using Options = std::vector<std::string>;

// `options` as they are and, on the host, also with the kernels compiled for this block size.
std::vector<Options> forms(const Options& options, const gpushim_dim3& block);

// Runs `__global__ void k(T*)` on a copy of `data`, and returns that.
template <class T>
std::vector<T> run(const std::string& source, const Shape& shape, const std::vector<T>& data,
                   const Options& options = {});

using Expected = std::function<int(int)>;

void expect_each(const std::vector<int>& values, const Expected& expected);

// Runs statements in three blocks, where they have `t` for threadIdx.x, `lane`, the mask `all`, the shared int array
// `s`, and their result `mine`, which starts as kUntouched. `before` stands before the kernel.
inline constexpr int kUntouched = -1;
void check(unsigned threads, const std::string& statements, const Expected& expected, const std::string& before = "");

// An expression, in which in(x) is x hidden from the optimiser.
struct Value {
  const char* expression;
  double expected;
  double relative_error = 0;
};
void check_values(const std::vector<Value>& values, const std::string& before = "");

// Zeros differ by sign, and all NaNs are one.
inline bool same_number(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

constexpr int sum_below(int n) { return n * (n - 1) / 2; }

}  // namespace test
