#include <array>
#include <atomic>
#include <cstring>
#include <numeric>
#include <random>
#include <thread>

#include "support/harness.hpp"

namespace test {
namespace {

using testing::Each;
using testing::ElementsAre;

using Launches = DeviceTest;
ON_EVERY_DEVICE(Launches);

constexpr const char* kScale = R"(
__global__ void scale(int n, double a, double* x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= a;
})";

TEST_P(Launches, APackCanBeLaunchedManyTimes) {
  const Module module(kScale);
  const Array<double> x(1000, 1.0);
  gpushim_kernel_args args;
  gpushim_args_init(&args);
  gpushim_args_i32(&args, 1000);
  gpushim_args_f64(&args, 2);
  gpushim_args_ptr(&args, x.get());
  for (int i = 0; i < 3; ++i)
    OK(gpushim_launch(module["scale"], GPUSHIM_DIM3(4), GPUSHIM_DIM3(256), 0, nullptr, &args));
  EXPECT_THAT(x.read(), Each(8.0));
}

TEST_P(Launches, EachValueLandsAtTheKernelsOwnOffset) {
  const Module module(R"(
    struct Odd { char c[3]; };
    extern "C" __global__ void all(bool b, double2 v, signed char c, Odd o, float f, short s, long l, int i, double d,
                                   double* out) {
      double got[] = {1.0 * b, v.x, v.y, 1.0 * c, 1.0 * o.c[2], f, 1.0 * s, 1.0 * l, 1.0 * i, d};
      for (int k = 0; k < 10; ++k) out[k] = got[k];
    })");
  const Array<double> out(10);
  const std::array complex = {1.5, 2.5};  // aligned to 8, as Fortran's is
  OK(launch(module["all"], {}, true, complex, std::int8_t{-3}, std::array<char, 3>{1, 2, 7}, 0.25F, short{-300},
            1L << 40, -5, 1e100, out));
  EXPECT_THAT(out.read(), ElementsAre(1, 1.5, 2.5, -3, 7, 0.25, -300, 0x1p40, -5, 1e100));
}

// Seeded signatures of up to 128 arguments, whose bytes the kernel sums with weights.
TEST_P(Launches, AnyMixOfArgumentsArrivesWhole) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed)
  const std::vector<std::pair<std::string, std::size_t>> types = {{"char", 1},  {"short", 2},   {"int", 4},
                                                                  {"float", 4}, {"long", 8},    {"double", 8},
                                                                  {"char3", 3}, {"float4", 16}, {"int3", 12}};
  for (const int count : {1, 9, 127}) {
    std::string parameters = "unsigned* out";
    std::string body;
    const Array<unsigned> out(1);
    gpushim_kernel_args args;
    gpushim_args_init(&args);
    add(&args, out);
    unsigned expected = 0;
    for (int i = 0; i < count; ++i) {
      const auto& [type, bytes] = types[random() % types.size()];
      parameters += ", " + type + " p" + std::to_string(i);
      body += "add(sum, p" + std::to_string(i) + ");";
      std::array<unsigned char, 16> value{};
      for (std::size_t k = 0; k < bytes; ++k) expected = expected * 31 + (value.at(k) = random() % 64);
      const auto as = [&]<class T>(T scalar) {
        std::memcpy(&scalar, value.data(), sizeof scalar);
        add(&args, scalar);
      };
      if (type == "char") as(char{});
      if (type == "short") as(short{});
      if (type == "int") as(0);
      if (type == "float") as(0.0F);
      if (type == "long") as(0L);
      if (type == "double") as(0.0);
      if (std::isdigit(type.back()) != 0) gpushim_args_struct(&args, value.data(), bytes, 1);
    }
    const Module module(std::string(R"(template <class T> __device__ void add(unsigned& sum, T value) {
        unsigned char bytes[sizeof(T)];
        memcpy(bytes, &value, sizeof(T));
        for (unsigned char byte : bytes) sum = sum * 31 + byte;
      } __global__ void k()")
                            .append(parameters)
                            .append(") { unsigned sum = 0;")
                            .append(body)
                            .append("*out = sum; }"));
    OK(gpushim_launch(module["k"], Dim(), Dim(), 0, nullptr, &args));
    EXPECT_THAT(out.read(), ElementsAre(expected)) << parameters;
  }
}

TEST_P(Launches, ArgumentsMayFillFourKibibytes) {
  const Module module("struct Big { int v[1022]; }; __global__ void last(int* out, Big big) { *out = big.v[1021]; }");
  std::array<int, 1022> big{};
  std::iota(big.begin(), big.end(), 0);
  const Array<int> out(1);
  OK(launch(module["last"], {}, out, big));
  EXPECT_THAT(out.read(), ElementsAre(1021));
  EXPECT_FAILS(launch(module["last"], {}, big, big), GPUSHIM_ERROR_ARGUMENT_MISMATCH, "more than 4096 bytes");
}

TEST_P(Launches, WrongArgumentsAreNamedAndTheNextLaunchWorks) {
  const Module module(kScale);
  gpushim_kernel scale = module["scale"];
  const Array<double> x(1, 1.0);
  constexpr auto kMismatch = GPUSHIM_ERROR_ARGUMENT_MISMATCH;
  EXPECT_FAILS(launch(scale, {}, 1, 2.0), kMismatch, "gpushim_launch", "scale takes 3 arguments, and 2 were");
  EXPECT_FAILS(launch(scale, {}, 1, 2.0, x, 4), kMismatch, "4 were");
  EXPECT_FAILS(launch(scale, {}, 1, 2.0F, x), kMismatch, "argument 2", "4-byte float", "8-byte float");
  EXPECT_FAILS(launch(scale, {}, 1.0F, 2.0, x), kMismatch, "argument 1", "4-byte integer");
  EXPECT_FAILS(launch(scale, {}, 1L, 2.0, x), kMismatch, "argument 1");
  EXPECT_FAILS(launch(scale, {}, 1, x, 2.0), kMismatch, "argument 2", "pointer");
  EXPECT_FAILS(launch(scale, {}, 1, 2.0, 64L), kMismatch, "argument 3", "8-byte pointer");
  EXPECT_FAILS(launch(scale, {}, 1, std::array{1.0F, 2.0F}, x), kMismatch, "argument 2", "struct");
  EXPECT_FAILS(gpushim_launch(scale, Dim(), Dim(), 0, nullptr, nullptr), kMismatch, "0 were");

  gpushim_kernel_args args{};
  gpushim_args_i32(&args, 1);
  EXPECT_FAILS(gpushim_launch(scale, Dim(), Dim(), 0, nullptr, &args), kMismatch, "gpushim_args_init");
  gpushim_args_init(&args);
  for (int i = 0; i <= GPUSHIM_MAX_ARGS; ++i) gpushim_args_i32(&args, i);
  EXPECT_FAILS(gpushim_launch(scale, Dim(), Dim(), 0, nullptr, &args), kMismatch, "more than 128");
  gpushim_args_init(&args);
  gpushim_args_struct(&args, nullptr, 8, 8);
  EXPECT_FAILS(gpushim_launch(scale, Dim(), Dim(), 0, nullptr, &args), kMismatch, "argument 1", "NULL");

  OK(launch(scale, {}, 1, 3.0, x));
  EXPECT_THAT(x.read(), ElementsAre(3.0));
}

TEST_P(Launches, AnUnmangledKernelTellsPointersFromIntegers) {
  const Module module(R"(extern "C" __global__ void __launch_bounds__(64) set(long n, long* x) { *x = n; })");
  const Array<long> x(1);
  EXPECT_FAILS(launch(module["set"], {}, x, 5L), GPUSHIM_ERROR_ARGUMENT_MISMATCH, "argument 1");
  OK(launch(module["set"], {}, 5L, x));
  EXPECT_THAT(x.read(), ElementsAre(5));
}

TEST_P(Launches, ShapesAreChecked) {
  const Module module("__global__ void __launch_bounds__(128) count(unsigned* n) { atomicAdd(n, 1U); }");
  gpushim_kernel count = module["count"];
  const Array<unsigned> n(1);
  for (const Dim empty : {Dim(0), Dim(4, 0), Dim(4, 4, 0), Dim(0, 0, 0)}) OK(launch(count, {empty, 32}, n));
  constexpr auto kInvalid = GPUSHIM_ERROR_INVALID_LAUNCH;
  EXPECT_FAILS(launch(count, {{4, 0, 0}, 32}, n), kInvalid, "(4, 0, 0)", "GPUSHIM_DIM3");
  EXPECT_FAILS(launch(count, {1, {32, 0, 0}}, n), kInvalid, "(32, 0, 0) is empty");
  EXPECT_FAILS(launch(count, {1, 2048}, n), kInvalid, "2048");
  EXPECT_FAILS(launch(count, {1, {16, 16}}, n), kInvalid, "256 threads", "128");
  EXPECT_FAILS(launch(count, {static_cast<std::uint32_t>(-1), 1}, n), kInvalid, "4294967295");
  EXPECT_FAILS(launch(count, {1, 1, 1 << 20}, n), kInvalid, "1048576 bytes");
  EXPECT_FAILS(launch(count, {1, 1, static_cast<std::size_t>(-8)}, n), GPUSHIM_ERROR_INVALID_VALUE, "-8");
  OK(launch(count, {{2, 3, 4}, {4, 2, 2}}, n));
  EXPECT_THAT(n.read(), ElementsAre(24 * 16));
}

TEST_P(Launches, AllOfTheSharedMemoryNeedsNoOptIn) {
  const Module module(R"(__global__ void ends(int words, int* out) {
    extern __shared__ int dynamic[];
    __shared__ int fixed[256];
    fixed[threadIdx.x] = 1;
    for (int i = threadIdx.x; i < words; i += blockDim.x) dynamic[i] = i;
    __syncthreads();
    if (threadIdx.x == 0) *out = dynamic[words - 1] + fixed[words % 256];
  })");
  std::int64_t fixed = 0;
  std::int64_t most = 0;
  std::uint32_t threads = 0;
  OK(gpushim_kernel_get_attribute(module["ends"], GPUSHIM_KERNEL_STATIC_SHARED_BYTES, &fixed));
  OK(gpushim_kernel_get_attribute(module["ends"], GPUSHIM_KERNEL_MAX_DYNAMIC_SHARED_BYTES, &most));
  OK(gpushim_kernel_suggest_block(module["ends"], static_cast<std::size_t>(most), &threads));
  EXPECT_EQ(fixed, 1024);
  EXPECT_EQ(fixed + most, attribute(GPUSHIM_DEVICE_MAX_SHARED_BYTES));
  EXPECT_THAT(threads, testing::AllOf(testing::Ge(32U), testing::Le(1024U)));
  const Array<int> out(1);
  const auto words = static_cast<int>(most / 4);
  OK(launch(module["ends"], {1, 256, static_cast<std::size_t>(most)}, words, out));
  EXPECT_THAT(out.read(), ElementsAre(words));
}

TEST_P(Launches, BadHandlesAreRefused) {
  gpushim_kernel stale = Module(kScale)["scale"];
  const Module module(kScale);
  gpushim_stream gone = Stream();
  constexpr auto kInvalid = GPUSHIM_ERROR_INVALID_HANDLE;
  EXPECT_FAILS(launch(nullptr, {}), kInvalid, "kernel is NULL");
  EXPECT_FAILS(launch(stale, {}), kInvalid, "module was unloaded");
  EXPECT_FAILS(launch(reinterpret_cast<gpushim_kernel>(module.get()), {}), kInvalid, "not a gpushim kernel");
  EXPECT_FAILS(launch(module["scale"], {1, 1, 0, gone}, 0, 1.0, nullptr), kInvalid, "stream was released");
  OK(launch(module["scale"], {}, 0, 1.0, nullptr));
}

TEST_P(Launches, WorkFromThreadsThatChoseNoDevice) {
  const Module module(kScale);
  gpushim_kernel scale = module["scale"];
  const Array<double> x(8, 1.0);
  std::vector<std::thread> threads;
  threads.reserve(8);
  for (int t = 0; t < 8; ++t) {
    threads.emplace_back([&, t] {
      for (int i = 0; i < 20; ++i)
        EXPECT_EQ(launch(scale, {}, 1, 2.0, x.get() + t), GPUSHIM_OK) << gpushim_last_error();
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_THAT(x.read(), Each(0x1p20));
}

TEST_P(Launches, AnUnloadMayRaceWithThem) {
  gpushim_module module = nullptr;
  gpushim_kernel kernel = nullptr;
  OK(try_compile(kScale, {}, &module));
  OK(gpushim_module_get_kernel(module, "scale", &kernel));
  std::atomic<int> launches = 0;
  gpushim_status last = GPUSHIM_OK;
  std::thread launcher([&] {
    while ((last = launch(kernel, {}, 0, 1.0, nullptr)) == GPUSHIM_OK) ++launches;
    launches = INT32_MAX;
  });
  while (launches < 100) std::this_thread::yield();
  EXPECT_EQ(gpushim_module_unload(module), GPUSHIM_OK);
  launcher.join();
  EXPECT_EQ(last, GPUSHIM_ERROR_INVALID_HANDLE);
}

}  // namespace
}  // namespace test
