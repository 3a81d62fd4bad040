// gpushim-hostc as the library and `gpushim pack` use it.
#include <sstream>

#include "run_hostc.hpp"
#include "support/program.hpp"

namespace test {
namespace {

using gpushim::Parameter;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view kBusy = R"(
  __constant__ double weights[4];
  __global__ void k(int n, const int* index, double2* x, short* flags) {
    __shared__ double part[64];
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
      x[i].x = exp(x[index[i]].y) * weights[i % 4] + tanh(x[i].y);
      if (flags[i] / n > 0) flags[i] = x[i].x;
    }
    part[threadIdx.x] = __shfl_down_sync(~0u, x[0].x, n);
    if (__syncthreads_or(n)) atomicAdd(&x[0].y, part[63 - threadIdx.x]);
  })";

gpushim::Program compiled(const std::vector<std::string>& options, std::string_view source) {
  const gpushim::Finished finished = run_hostc(options, source);
  EXPECT_EQ(finished.errors, "");
  return gpushim::decode_program(finished.output);
}

void expect_failure(const std::vector<std::string>& options, std::string_view source, int status, const char* message) {
  const gpushim::Finished finished = run_hostc(options, source);
  EXPECT_EQ(exit_status(finished), status);
  EXPECT_THAT(finished.errors, HasSubstr(message));
  EXPECT_EQ(finished.output, "");
}

TEST(Command, DescribesParametersAsCudaLaysThemOut) {
  const gpushim::Program program = compiled({}, R"(
    struct Odd { char c[3]; };
    extern "C" __global__ void k(bool, double, Odd, short, double2, float, int*) {})");
  ASSERT_EQ(program.kernels.size(), 1U);
  EXPECT_THAT(program.kernels[0].parameters,
              ElementsAre(Parameter{0, 1, gpushim::kInteger}, Parameter{8, 8, gpushim::kFloat},
                          Parameter{16, 3, gpushim::kStruct}, Parameter{20, 2, gpushim::kInteger},
                          Parameter{32, 16, gpushim::kStruct}, Parameter{48, 4, gpushim::kFloat},
                          Parameter{56, 8, gpushim::kPointer}));
}

TEST(Command, NamesInstancesAndVariables) {
  const gpushim::Program program =
      compiled({"--kernel=k<int, 2>", "--kernel=k<int, 1 + 1>"},
               "__device__ int unused; template <class T, int N> __global__ void k(T* x) { *x = N; }");
  ASSERT_EQ(program.kernels.size(), 1U);
  EXPECT_THAT(program.kernels[0].expressions, ElementsAre("k<int, 2>", "k<int, 1 + 1>"));
  EXPECT_THAT(program.globals, ElementsAre("unused"));
}

TEST(Command, GivesTheSameBytesEachTimeForEveryCpu) {
  for (const std::string cpu : {"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4", "aarch64"}) {
    const std::vector<std::string> options = {"--cpu=" + cpu, "--block=16,4"};
    const gpushim::Program program = compiled(options, kBusy);
    EXPECT_EQ(program.target, cpu);
    EXPECT_TRUE(program == compiled(options, kBusy)) << cpu;
  }
}

TEST(Command, RefusesABadCommandLine) {
  expect_failure({"--blocks=4"}, "", 2, "unknown option '--blocks=4'");
  expect_failure({"--block=64,32"}, "", 2, "1024 threads");
  expect_failure({"--block=0"}, "", 2, "--block=0");
  expect_failure({"--cpu=z80"}, "", 2, "x86-64-v3");
  expect_failure({"--specialize=k"}, "", 2, "--block");
}

TEST(Command, RefusesBadInput) {
  expect_failure({"--name=my file.cu"}, "\n__global__ void k() { oops; }", 1, "my file.cu:2");
  expect_failure({"--specialize=k", "--block=4"}, "not bitcode", 1, "not a recipe");
  expect_failure({"--kernel=f"}, "__device__ void f() {}", 1, "--kernel=f is not the name of a kernel");
  expect_failure({"--kernel=k; int x"}, "__global__ void k() {}", 1, "not the name of a kernel");
  expect_failure({}, "__device__ int f(int);\n__global__ void k(int* x) { *x = f(1); }", 1,
                 "kernel.cu:2:34: error: 'f(int)' is not defined");
  expect_failure({}, "__global__ void k(int* x) {\n*x = __nvvm_read_ptx_sreg_smid(); }", 1, "kernel.cu:2");
}

std::string times(int count, const std::string& piece) {
  std::string all;
  while (count-- > 0) all += piece;
  return all;
}

// Each of 40 levels has the one below twice. In `level`, @ stands for its number and $ for that one's.
std::string doubling(const std::string& level) {
  std::string all;
  for (int i = 1; i <= 40; ++i) {
    for (const char letter : level)
      all += letter == '@' || letter == '$' ? std::to_string(letter == '@' ? i : i - 1) : std::string(1, letter);
  }
  return all;
}

TEST(Command, TakesLongExpressionsAndDeepNesting) {
  for (const std::string& statement : {"*x = n" + times(30000, " + n") + ";", times(5000, "if (false) {} else ") + ";",
                                       "*x = " + times(1000, "(") + "n" + times(1000, ")") + ";"}) {
    EXPECT_EQ(compiled({}, "__global__ void k(int* x, int n) {" + statement + "}").kernels.size(), 1U);
  }
}

TEST(Command, RefusesWhatWouldOverflowOrNeverEnd) {
  expect_failure({}, "int x = " + times(1000000, "!") + "1;", 1, "too deeply nested");
  expect_failure({}, "#define A0 ;\n" + doubling("#define A@ A$ A$\n") + "A40", 1, "20 million tokens");
  expect_failure({},
                 "void f0(int* x) { ++*x; }" + doubling("void f@(int* x) { f$(x); f$(x + 1); }") +
                     "__global__ void k(int* x) { f40(x); }",
                 1, "2 million instructions");
}

TEST(Command, RefusesHugeVariablesAndValues) {
  expect_failure({}, "__device__ char a[1L << 30], b[1L << 30];", 1, "more than 2000 MiB");
  expect_failure({}, "__device__ int a[1L << 28] = {1};", 1, "more than 256 MiB");
  expect_failure({}, "__global__ void k(int* x) { __shared__ char a[1L << 40]; *x = a[*x]; }", 1, "__shared__");
  expect_failure({}, "__global__ void k(int* x) { char a[1L << 58]; *x = a[*x]; }", 1, "variables of 'k(int*)'");
  expect_failure({}, "struct B { int a[99999]; }; B f(B* x) { return *x; } __global__ void k(B* x) { x[1] = f(x); }", 1,
                 "64 KiB");
  expect_failure({}, "__global__ void k(int __attribute__((vector_size(65536)))* x) { x[1] += *x; }", 1, "1 KiB");
  expect_failure({}, "__global__ void k(int* x) { void* to[] = {&&a, &&b}; goto* to[*x]; a: ++*x; b:; }", 1, "label");
}

TEST(Command, CompilesUnderALowLimitOnMemory) {
  const gpushim::Finished finished =
      gpushim::run_program({"/bin/sh", "-c", R"(ulimit -d 400000; exec "$0")", HOSTC}, kBusy);
  EXPECT_EQ(exit_status(finished), 0) << finished.errors;
}

TEST(Command, UnrollsWithinReason) {
  const std::string source =
      "__global__ void k(int* x) {\n#pragma unroll 1000000\nfor (int i = 0; i < 1000000; ++i) x[i] += i; }";
  EXPECT_LT(compiled({}, source).image.size(), 100000U);
}

// LLVM takes time with the square of a function's length, so the longest function stands for the time.
TEST(Command, KeepsFunctionsShortAndTheCodeInProportion) {
  const auto measure = [](int count) {
    const std::string turn =
        "if (x[threadIdx.x] > 0) a += __shfl_xor_sync(~0u, a, 1); else a ^= __shfl_sync(~0u, a, 2);";
    std::istringstream code(
        run_hostc({"--print-ir", "--cpu=x86-64-v4"},
                  "__global__ void k(int* x) { int a = threadIdx.y;" + times(count, turn) + "*x = a; }")
            .errors);
    int total = 0;
    int start = 0;
    for (std::string line; std::getline(code, line); ++total) {
      if (line.starts_with("define")) start = total;
      if (line == "}") {
        EXPECT_LT(total - start, 4000);
      }
    }
    EXPECT_GT(start, 0) << "no function was printed";
    return total;
  };
  EXPECT_LT(measure(12), 4 * measure(4));
}

TEST(Command, AcceptsWhatNoKernelReaches) {
  EXPECT_EQ(compiled({}, R"(__device__ void f() { asm("trap;"); } __global__ void k() { if (sizeof(int) == 2) f(); })")
                .kernels.size(),
            1U);
}

}  // namespace
}  // namespace test
