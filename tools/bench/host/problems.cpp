#include "problems.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <random>

namespace bench {
namespace {

// In [0, 1).
template <class T>
std::vector<T> random_values(int count) {
  std::minstd_rand generator(count);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(generator() % 65536) / 65536;
  return values;
}

std::vector<float> floats(int count) { return random_values<float>(count); }
std::vector<double> doubles(int count) { return random_values<double>(count); }
uint32_t blocks(int threads, int size) { return (threads + size - 1) / size; }
std::string power(int n, int exponent) { return std::to_string(n) + "^" + std::to_string(exponent); }

// Lets a loop name its arrays as typed parameters.
template <class... Arrays>
std::function<void(void* const*)> loop(void (*function)(int, Arrays*...), int n) {
  return [=](void* const* arrays) {
    [&]<size_t... I>(std::index_sequence<I...>) {
      function(n, static_cast<Arrays*>(arrays[I])...);
    }(std::index_sequence_for<Arrays...>());
  };
}

void saxpy_loop(int n, const float* x, float* y) {
#pragma omp parallel for simd
  for (int i = 0; i < n; ++i) y[i] += 0.5F * x[i];
}
Problem saxpy(int n) {
  return {"saxpy",
          std::to_string(n),
          {blocks(n, 256), 1, 1},
          {256, 1, 1},
          {n, 0.5F, floats(n), floats(n)},
          loop(saxpy_loop, n),
          true};
}

void triad_loop(int n, const double* x, const double* y, double* z) {
#pragma omp parallel for simd
  for (int i = 0; i < n; ++i) z[i] = x[i] + 0.5 * y[i];
}
Problem triad(int n) {
  return {"triad",
          std::to_string(n),
          {std::min(blocks(n, 256), 1024U), 1, 1},
          {256, 1, 1},
          {n, 0.5, doubles(n), doubles(n), doubles(n)},
          loop(triad_loop, n),
          true};
}

void stencil_loop(int n, const double* u, double* v) {
#pragma omp parallel for collapse(2)
  for (int z = 1; z < n - 1; ++z) {
    for (int y = 1; y < n - 1; ++y) {
#pragma omp simd
      for (int i = (z * n + y) * n + 1; i < (z * n + y + 1) * n - 1; ++i) {
        v[i] = u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - n * n] + u[i + n * n] - 6 * u[i];
      }
    }
  }
}
Problem stencil(int n) {
  return {"stencil",
          power(n, 3),
          {blocks(n, 32), blocks(n, 4), blocks(n, 2)},
          {32, 4, 2},
          {n, doubles(n * n * n), doubles(n * n * n)},
          loop(stencil_loop, n),
          true};
}

void periodic_loop(int n, const float* u, float* v) {
#pragma omp parallel for
  for (int y = 0; y < n; ++y) {
    for (int x = 0; x < n; ++x) {
      v[y * n + x] = u[y * n + (x == n - 1 ? 0 : x + 1)] + u[y * n + (x == 0 ? n - 1 : x - 1)] +
                     u[(y + 1) % n * n + x] + u[(y + n - 1) % n * n + x];
    }
  }
}
Problem periodic(int n) {
  return {"periodic",
          power(n, 2),
          {blocks(n * n, 256), 1, 1},
          {256, 1, 1},
          {n, floats(n * n), floats(n * n)},
          loop(periodic_loop, n),
          true};
}

template <class T, int kTile>
void transpose_loop(int n, const T* in, T* out) {
#pragma omp parallel for collapse(2)
  for (int top = 0; top < n; top += kTile) {
    for (int left = 0; left < n; left += kTile) {
      for (int y = top; y < std::min(top + kTile, n); ++y) {
        for (int x = left; x < std::min(left + kTile, n); ++x) out[y * n + x] = in[x * n + y];
      }
    }
  }
}
Problem transpose(int n) {
  return {"transpose",
          power(n, 2),
          {blocks(n, 32), blocks(n, 32), 1},
          {32, 8, 1},
          {n, floats(n * n), floats(n * n)},
          loop(transpose_loop<float, 32>, n)};
}
Problem complex_transpose(int n) {
  return {"complex_transpose",
          power(n, 2),
          {blocks(n, 16), blocks(n, 16), 1},
          {16, 16, 1},
          {n, doubles(2 * n * n), doubles(2 * n * n)},
          loop(transpose_loop<std::complex<double>, 16>, n)};
}

void sum_loop(int n, const float* x, float* sums) {
#pragma omp parallel for
  for (int first = 0; first < n; first += 256) {
    const int end = std::min(first + 256, n);
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = first; i < end; ++i) sum += x[i];
    sums[first / 256] = sum;
  }
}
Problem tree_sum(int n) {
  return {
      "tree_sum",       std::to_string(n), {blocks(n, 256), 1, 1}, {256, 1, 1}, {n, floats(n), floats((n + 255) / 256)},
      loop(sum_loop, n)};
}
Problem shuffle_sum(int n) {
  Problem problem = tree_sum(n);
  problem.kernel = "shuffle_sum";
  return problem;
}

template <class T>
void multiply_row(int n, const T* a_row, const T* b, T* c_row) {
  std::fill_n(c_row, n, T{0});
  for (int k = 0; k < n; ++k, b += n) {
#pragma omp simd
    for (int j = 0; j < n; ++j) c_row[j] += a_row[k] * b[j];
  }
}

void matmul_loop(int n, const float* a, const float* b, float* c) {
#pragma omp parallel for
  for (int row = 0; row < n * n; row += n) multiply_row(n, a + row, b, c + row);
}
Problem matmul(int n) {
  return {"matmul",
          power(n, 2),
          {blocks(n, 16), blocks(n, 16), 1},
          {16, 16, 1},
          {n, floats(n * n), floats(n * n), floats(n * n)},
          loop(matmul_loop, n)};
}

void small_products_loop(int n, const double* a, const double* b, double* c) {
#pragma omp parallel for
  for (int first = 0; first < n * 529; first += 529) {
    for (int row = first; row < first + 529; row += 23) multiply_row(23, a + row, b + first, c + row);
  }
}
Problem small_products(int n) {
  return {"small_products",
          std::to_string(n),
          {blocks(n, 1), 1, 1},
          {128, 1, 1},
          {doubles(n * 529), doubles(n * 529), doubles(n * 529)},
          loop(small_products_loop, n)};
}

void spectral_loop(int n, const double* d, const double* f, double* df) {
#pragma omp parallel for
  for (int first = 0; first < n * 512; first += 512) {
    const double* u = f + first;
    for (int line = 0; line < 64; ++line) {
      const int j = line % 8;
      const int k = line / 8;
#pragma omp simd
      for (int i = 0; i < 8; ++i) {
        double sum = 0;
        for (int m = 0; m < 8; ++m) {
          sum += d[m * 8 + i] * u[line * 8 + m] + d[m * 8 + j] * u[(k * 8 + m) * 8 + i] +
                 d[m * 8 + k] * u[(m * 8 + j) * 8 + i];
        }
        df[first + line * 8 + i] = sum;
      }
    }
  }
}
Problem spectral(int n) {
  return {"spectral",
          std::to_string(n),
          {blocks(n, 1), 1, 1},
          {8, 8, 8},
          {doubles(64), doubles(n * 512), doubles(n * 512)},
          loop(spectral_loop, n)};
}

constexpr int kUnknowns = 256;

void tridiagonal_loop(int n, const double* factors, const double* rhs, double* x) {
#pragma omp parallel for
  for (int first = 0; first < n * kUnknowns; first += 32 * kUnknowns) {
    double values[32] = {};
    for (int j = 0; j < kUnknowns; ++j) {
#pragma omp simd
      for (int i = 0; i < 32; ++i)
        x[first + j * 32 + i] = values[i] = rhs[first + j * 32 + i] - 0.25 * factors[j] * values[i];
    }
    std::ranges::fill(values, 0);
    for (int j = kUnknowns - 1; j >= 0; --j) {
#pragma omp simd
      for (int i = 0; i < 32; ++i)
        x[first + j * 32 + i] = values[i] = (x[first + j * 32 + i] - 0.25 * values[i]) * factors[kUnknowns + j];
    }
  }
}
Problem tridiagonal(int n) {
  return {"tridiagonal",
          std::to_string(n) + "x256",
          {blocks(n, 32), 1, 1},
          {32, 1, 1},
          {kUnknowns, doubles(2 * kUnknowns), doubles(n * kUnknowns), doubles(n * kUnknowns)},
          loop(tridiagonal_loop, n),
          true};
}

void flux_loop(int n, const double* state, double* out) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    const double density = 1 + state[i];
    const double speed = state[n + i] / density;
    const double pressure = std::pow(density, 1.4);
    const double source = std::exp(-speed * speed) * std::sin(state[2 * n + i]);
    out[i] = density * speed + std::log(pressure + 1);
    out[n + i] = density * speed * speed + pressure + (std::abs(speed) + std::sqrt(1.4 * pressure / density)) * source;
  }
}
Problem flux(int n) {
  return {"flux",
          std::to_string(n),
          {blocks(n, 128), 1, 1},
          {128, 1, 1},
          {n, doubles(3 * n), doubles(2 * n)},
          loop(flux_loop, n)};
}

void histogram_loop(int n, const float* x, int* counts) {
#pragma omp parallel for reduction(+ : counts[ : 256])
  for (int i = 0; i < n; ++i) ++counts[static_cast<int>(x[i] * 256)];
}
Problem histogram(int n) {
  return {"histogram",
          std::to_string(n),
          {std::min(blocks(n, 4096), 256U), 1, 1},
          {256, 1, 1},
          {n, floats(n), std::vector<int>(256)},
          loop(histogram_loop, n)};
}

void sparse_loop(int n, const int* starts, const int* columns, const double* values, const double* x, double* y) {
#pragma omp parallel for
  for (int row = 0; row < n; ++row) {
    double sum = 0;
    for (int entry = starts[row]; entry < starts[row + 1]; ++entry) sum += values[entry] * x[columns[entry]];
    y[row] = sum;
  }
}
Problem sparse(int n) {
  std::minstd_rand generator(n);
  std::vector<int> starts = {0};
  std::vector<int> columns;
  for (int row = 0; row < n; ++row) {
    for (auto left = generator() % 16 + 1; left > 0; --left)
      columns.push_back(static_cast<int>((row + generator() % 1000) % n));
    starts.push_back(static_cast<int>(columns.size()));
  }
  return {"sparse",
          std::to_string(n),
          {blocks(n, 128), 1, 1},
          {128, 1, 1},
          {n, starts, columns, doubles(starts.back()), doubles(n), doubles(n)},
          loop(sparse_loop, n)};
}

}  // namespace

std::vector<std::pair<std::string, std::function<Problem()>>> problems() {
  std::vector<std::pair<std::string, std::function<Problem()>>> all;
  const auto add = [&](const char* name, Problem (*make)(int), int small, int large) {
    for (const int n : {small, large}) all.emplace_back(name, [=] { return make(n); });
  };
  add("saxpy", saxpy, 131072, 32000000);
  add("triad", triad, 50000, 10000000);
  add("stencil", stencil, 60, 250);
  add("periodic", periodic, 300, 3000);
  add("transpose", transpose, 300, 3000);
  add("complex_transpose", complex_transpose, 150, 1500);
  add("tree_sum", tree_sum, 100000, 4000000);
  add("shuffle_sum", shuffle_sum, 100000, 4000000);
  add("matmul", matmul, 100, 500);
  add("spectral", spectral, 64, 8000);
  add("small_products", small_products, 64, 4000);
  add("tridiagonal", tridiagonal, 256, 32768);
  add("flux", flux, 10000, 1000000);
  add("histogram", histogram, 100000, 8000000);
  add("sparse", sparse, 10000, 1000000);
  return all;
}

}  // namespace bench
