// Grids, C++, vector types, kinds of memory, qualifiers, printf and assert.
#include <array>
#include <cstdlib>
#include <iostream>

#include "language.hpp"

namespace test {
namespace {

using testing::HasSubstr;

class Grids : public DeviceTest {};

TEST_P(Grids, OfAnyShapeRunEachThreadOnce) {
  const Module module(R"(
    __device__ int flat(uint3 at, dim3 blockDim) { return at.x + blockDim.x * (at.y + blockDim.y * at.z); }
    __global__ void k(int* out) {
      const dim3 size = blockDim;
      const int i = flat(blockIdx, gridDim) * (size.x * size.y * size.z) + flat(threadIdx, size);
      out[i] += i + 1;
    })");
  for (const Dim grid : {Dim(1), Dim(3, 4, 5), Dim(1, 1, 7)}) {
    for (const Dim block :
         {Dim(1), Dim(31), Dim(33), Dim(1024), Dim(1, 1024), Dim(1, 1, 64), Dim(3, 5, 7), Dim(8, 8, 16)}) {
      const int count = static_cast<int>(grid.x * grid.y * grid.z * block.x * block.y * block.z);
      const Array<int> out(count + 64);
      OK(launch(module["k"], {grid, block}, out));
      expect_each(out.read(), [&](int i) { return i < count ? i + 1 : 0; });
    }
  }
}

TEST_P(Grids, MayBeLong) {
  const auto out = run(R"(
    __global__ void k(int* out) {
      if (blockIdx.x == gridDim.x - 1 && blockIdx.y == gridDim.y - 1) out[threadIdx.x] = blockIdx.x + blockIdx.y;
    })",
                       {{70000, 50}, 2}, std::vector<int>(2));
  expect_each(out, [](int) { return 69999 + 49; });
}

TEST_P(Grids, CoverAnArrayWithAStride) {
  const auto out = run(R"(
    __global__ void __launch_bounds__(128, 2) k(int* __restrict__ out) {
      for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < 10007; i += gridDim.x * blockDim.x) out[i] += i;
    })",
                       {7, 96}, std::vector<int>(10100, 1));
  expect_each(out, [](int i) { return i < 10007 ? i + 1 : 1; });
}

class Cpp : public DeviceTest {};

TEST_P(Cpp, TemplatesLambdasAndClasses) {
  check(
      50, R"(
    const auto scaled = [=](auto x) { return x * t; };
    auto [low, high] = Pair<int>{t, 2} + Pair<int>{1, t};
    for (const int step : {1, 2}) low += step;
    mine = fold([](int a, int b) { return a + b; }, low, high, scaled(3), power<3>(t), unmarked(std::move(low)) - low);)",
      [](int t) { return (t + 4) + (t + 2) + 3 * t + t * t * t + 1; }, R"(
    template <class T> struct Pair {
      T a, b;
      __host__ __device__ Pair operator+(const Pair& other) const { return {a + other.a, b + other.b}; }
    };
    template <int N> __device__ __forceinline__ int power(int x) {
      if constexpr (N == 0) return 1; else return x * power<N - 1>(x);
    }
    template <class F, class... Rest> __device__ int fold(F f, int first, Rest... rest) {
      ((first = f(first, rest)), ...);
      return first;
    }
    inline int unmarked(int x) { return x + 1; })");
}

TEST_P(Cpp, RecursionFunctionPointersAndVirtualCalls) {
  check(
      40, R"(
    int (*const table[])(int) = {fibonacci, negate};
    Square square;
    Cube cube;
    const Shape& shape = t % 3 ? static_cast<Shape&>(square) : cube;
    mine = table[t % 2](t % 8) + 100 * shape.size(t);)",
      [](int t) {
        return (t % 2 == 0 ? std::array{0, 1, 3, 8}.at(t % 8 / 2) : -(t % 8)) + 100 * t * t * (t % 3 != 0 ? 1 : t);
      },
      R"(
    __device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
    __device__ int negate(int n) { return -n; }
    struct Shape { __device__ virtual int size(int) const = 0; };
    struct Square : Shape { __device__ int size(int x) const override { return x * x; } };
    struct Cube : Shape { __device__ int size(int x) const override { return x * x * x; } };)");
}

TEST_P(Cpp, SwitchesAndGotos) {
  check(70, R"(
    int x = 0, i = t;
    if (t % 2) goto inside;
    for (; i > 0; i -= 4) {
      x += 100;
    inside:
      ++x;
    }
    switch (t % 4) {
      case 0: x *= 2;
      case 1: mine = x; break;
      case 2: return;
      default: mine = -x;
    })",
        [](int t) {
          const int x = 101 * ((t + 3) / 4) - 100 * (t % 2);
          return std::array{2 * x, x, kUntouched, -x}.at(t % 4);
        });
}

TEST_P(Cpp, EachThreadOwnsItsCopyOfAStructArgument) {
  struct Table {
    char tag;
    std::array<double, 5> values;
  };
  for (const Options& form : forms({}, Dim(40))) {
    const Module module(R"(
      struct Table { char tag; double values[5]; };
      __global__ void k(Table table, const __grid_constant__ Table fixed, int* out) {
        table.values[threadIdx.x % 5] += threadIdx.x;
        __syncthreads();
        out[threadIdx.x] = table.tag + table.values[threadIdx.x % 3] + fixed.values[threadIdx.x % 2];
      })",
                        form);
    const Array<int> out(40);
    const Table table{1, {100, 200, 300, 400, 500}};
    OK(launch(module["k"], {2, 40}, table, table, out));
    expect_each(out.read(), [](int t) { return 201 + 100 * (t % 3 + t % 2) + (t % 5 == t % 3 ? t : 0); });
  }
}

TEST_P(Cpp, EveryStandardHasTheBuiltIns) {
  for (const char* standard : {"--std=c++11", "--std=c++14", "--std=c++20"}) {
    const auto out = run(R"(
      #include <cmath>
      __global__ void k(int* out) { atomicAdd(out, __float2int_rn(std::sqrt(16) + __shfl_sync(1, erfinvf(0), 0))); })",
                         {}, std::vector<int>{1}, {standard});
    EXPECT_EQ(out[0], 5) << standard;
  }
}

TEST_P(Cpp, MacrosNameTheCompiler) {
  check_values({{"__CUDA_ARCH__ >= 700 && __CUDACC_VER_MAJOR__ >= 11 && __CUDACC_VER_MINOR__ >= 0", 1},
                {"warpSize", 32},
                {"offsetof(float4, z) + sizeof(int64_t)", 16}},
               "#if defined(__CUDACC__) && defined(__CUDACC_RTC__)\n#include <stddef.h>\n#include <stdint.h>\n#endif");
}

class Storage : public DeviceTest {};

TEST_P(Storage, VectorTypesHaveCudasLayout) {
  check_values({{"LAYOUT(char1)", 101},
                {"LAYOUT(uchar2)", 202},
                {"LAYOUT(char3)", 301},
                {"LAYOUT(uchar4)", 404},
                {"LAYOUT(short2)", 404},
                {"LAYOUT(ushort3)", 602},
                {"LAYOUT(short4)", 808},
                {"LAYOUT(int2)", 808},
                {"LAYOUT(uint3)", 1204},
                {"LAYOUT(int4)", 1616},
                {"LAYOUT(float2)", 808},
                {"LAYOUT(float3)", 1204},
                {"LAYOUT(float4)", 1616},
                {"LAYOUT(long2)", 1616},
                {"LAYOUT(ulonglong3)", 2408},
                {"LAYOUT(double1)", 808},
                {"LAYOUT(double2)", 1616},
                {"LAYOUT(double4)", 3216},
                {"LAYOUT(dim3)", 1204},
                {"LAYOUT(Wide)", 3232},
                {"make_char2(in(-3), 1).x + make_double3(1, 2, in(4)).z + dim3(in(5)).z", 2}},
               "#define LAYOUT(T) 100 * sizeof(T) + alignof(T)\nstruct __align__(32) Wide { char c; };");
}

TEST_P(Storage, VectorsAreLoadedAndStoredWithHints) {
  std::vector<int> data(800);
  for (int i = 0; i < 400; ++i) data[i] = i;
  const auto out = run(R"(
    __global__ void k(int* out) {
      const int4* from = (const int4*)out + threadIdx.x;
      const int4 v = __ldg(from);
      __stcs((int4*)out + 100 + threadIdx.x, make_int4(v.w, __ldcs(from).z, __ldca(&from->y), __ldcg(from).x));
    })",
                       {1, 100}, data);
  expect_each(out, [](int i) { return i < 400 ? i : (i - 400) ^ 3; });
}

TEST_P(Storage, SharedArraysOfBothKindsLieApart) {
  const auto out = run(R"(
    extern __shared__ char bytes[];
    __global__ void k(int* out) {
      __shared__ short tile[8][9];
      extern __shared__ __align__(16) double2 pairs[];
      const int t = threadIdx.x + 8 * threadIdx.y;
      tile[threadIdx.y][threadIdx.x] = t + blockIdx.x;
      pairs[t] = make_double2(t, -t);
      __syncthreads();
      out[64 * blockIdx.x + t] =
          tile[threadIdx.x][threadIdx.y] + 1000 * ((double*)bytes)[2 * (63 - t)] + size_t(pairs) % 16;
    })",
                       {20, {8, 8}, 1024}, std::vector<int>(1280));
  expect_each(out, [](int i) { return i % 8 * 8 + i % 64 / 8 + i / 64 + 1000 * (63 - i % 64); });
}

TEST_P(Storage, SharedMemoryMayFillTheDevices) {
  const auto bytes = static_cast<std::size_t>(attribute(GPUSHIM_DEVICE_MAX_SHARED_BYTES));
  EXPECT_GE(bytes, (on_gpu() ? 48U : 228U) * 1024);
  const int words = static_cast<int>(bytes - 40000) / 4;
  const auto out = run(R"(
    __global__ void k(int* out) {
      __shared__ int fixed[10000];
      extern __shared__ int rest[];
      for (int i = threadIdx.x; i < 10000; i += 256) fixed[i] = 1;
      for (int i = threadIdx.x; i < WORDS; i += 256) rest[i] = blockIdx.x;
      __syncthreads();
      int sum = 0;
      for (int i = threadIdx.x; i < WORDS + 10000; i += 256) sum += i < WORDS ? rest[WORDS - 1 - i] : fixed[i - WORDS];
      atomicAdd(out + blockIdx.x, sum);
    })",
                       {9, 256, bytes - 40000}, std::vector<int>(9), {"-DWORDS=" + std::to_string(words)});
  expect_each(out, [&](int block) { return block * words + 10000; });
}

// Together, the arrays of a block are larger than a thread's stack.
TEST_P(Storage, PrivateArraysMayBeLarge) {
  check(1024, R"(
    int own[3000];
    for (int i = 0; i < 3000; ++i) own[(i + t) % 3000] = i;
    __syncthreads();
    mine = own[2 * t];)",
        [](int t) { return t; });
}

TEST_P(Storage, VariablesStartAsInitialisedAndLast) {
  const Module module(R"(
    __constant__ int weights[3] = {1, 10, 100};
    __device__ int total = 5, zeros[64];
    __device__ int* where = &total;
    __managed__ int step = 2;
    __global__ void k(int* out) {
      static const int offsets[] = {0, 1000};
      out[threadIdx.x] = weights[threadIdx.x % 3] + offsets[threadIdx.x % 2] + zeros[threadIdx.x]++ + total;
      __syncthreads();
      atomicAdd(where, step);
    })");
  const Array<int> out(64);
  for (int round = 0; round < 2; ++round) {
    OK(launch(module["k"], {1, 64}, out));
    expect_each(out.read(), [&](int t) { return std::array{1, 10, 100}.at(t % 3) + 1000 * (t % 2) + 5 + 129 * round; });
  }
}

TEST_P(Storage, KernelsHaveAHeapAndCopyBytes) {
  check(40, R"(
    int* own = new int[t + 1];
    memset(own, 1, 4 * (t + 1));
    int* copy = (int*)malloc(4 * (t + 1));
    memcpy(copy, own, 4 * (t + 1));
    const long long start = clock64();
    __nanosleep(10);
    mine = copy[t] + (clock64() >= start);
    delete[] own;
    free(copy);)",
        [](int) { return 0x01010102; });
}

class Reports : public DeviceTest {};

TEST_P(Reports, PrintfFormatsEachThreadsLineWhole) {
  const Module module(R"(
    __global__ void k(int* out) {
      if (threadIdx.x % 20 == 1) {
        *out = printf("[%u.%02d %c %lld %+8.3f %-4s| %#x %hd %.2e %lu 100%%]\n", blockIdx.x, threadIdx.x, 'q', -1LL << 40,
                      1.5f, "ab", 255, short(-2), 1e100, ~0UL);
      }
      if (blockIdx.x + threadIdx.x == 0) printf("plain\n");
    })");
  const Array<int> out(1);
  testing::internal::CaptureStdout();
  const gpushim_status launched = launch(module["k"], {2, 40}, out);
  const gpushim_status synchronised = gpushim_stream_sync(nullptr);
  const std::string printed = testing::internal::GetCapturedStdout();
  OK(launched);
  OK(synchronised);
  const std::string rest = " q -1099511627776   +1.500 ab  | 0xff -2 1.00e+100 18446744073709551615 100%]\n";
  for (const char* thread : {"[0.01", "[0.21", "[1.01", "[1.21"}) EXPECT_THAT(printed, HasSubstr(thread + rest));
  EXPECT_THAT(printed, HasSubstr("plain\n"));
  EXPECT_EQ(printed.size(), 4 * (5 + rest.size()) + 6);
  EXPECT_EQ(out.read()[0], 10);
}

constexpr const char* kAsserts = "#include <cassert>\n__global__ void k(int n) { assert(threadIdx.x != n); }";

TEST_P(Reports, AFailedAssertFailsTheLaunchAndNotTheProcess) {
  // In a process of its own, since a GPU's context does not recover.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const Module module(kAsserts);
  const auto launch_twice = [&] {
    OK(launch(module["k"], {2, 64}, 64));
    OK(gpushim_stream_sync(nullptr));
    gpushim_status status = launch(module["k"], {1, 64}, 37);
    if (status == GPUSHIM_OK) status = gpushim_stream_sync(nullptr);
    std::cerr << gpushim_last_error();
    std::_Exit(status);
  };
  EXPECT_EXIT(launch_twice(), testing::ExitedWithCode(GPUSHIM_ERROR_KERNEL_FAULT), "source.cu:2.*threadIdx.x != n");
}

TEST_P(Reports, NdebugRemovesAsserts) {
  OK(launch(Module(kAsserts, {"-DNDEBUG"})["k"], {1, 64}, 37));
  OK(launch(Module(std::string("#define NDEBUG\n") + kAsserts)["k"], {1, 64}, 37));
  EXPECT_EQ(gpushim_stream_sync(nullptr), GPUSHIM_OK);
}

ON_EVERY_DEVICE(Grids);
ON_EVERY_DEVICE(Cpp);
ON_EVERY_DEVICE(Storage);
ON_EVERY_DEVICE(Reports);

}  // namespace
}  // namespace test
