// What is particular to launches on the host. The build runs this with GPUSHIM_THREADS=4.
#include <cfenv>
#include <chrono>
#include <thread>

#include "on_host.hpp"
#include "support/child.hpp"

namespace test {
namespace {

using namespace std::chrono_literals;

constexpr const char* kCounter = R"(
  __device__ unsigned long long total;
  __global__ void count(unsigned long long* out, int rounds) {
    unsigned x = threadIdx.x;
    for (int i = 0; i < rounds; ++i) x = x * x + 1;
    atomicAdd(&total, 1 + (x == 0xdeadbeef));
    atomicAdd(out, 1);
  })";

class HostLaunches : public HostTest {};

TEST_F(HostLaunches, ComeFromManyThreadsAtOnce) {
  const Module module(kCounter);
  const gpushim_kernel kernel = module["count"];
  const Array<std::uint64_t> out(1);
  {
    std::vector<std::jthread> callers;
    for (unsigned caller = 1; caller <= 10; ++caller) {
      callers.emplace_back([&, caller] {
        for (int round = 0; round < 100; ++round) EXPECT_EQ(launch(kernel, {50, caller}, out, round), GPUSHIM_OK);
      });
    }
  }
  EXPECT_EQ(out.read()[0], 100 * 50 * 55);
}

TEST_F(HostLaunches, WorkAfterAForkAndFromExitHandlers) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "ThreadSanitizer cannot start threads in a forked child";
#endif
  const Module module(kCounter);
  const Array<std::uint64_t> out(1);
  static gpushim_kernel kernel;
  static std::uint64_t* total;
  kernel = module["count"];
  total = out.get();
  OK(launch(kernel, {100, 64}, total, 100));
  const auto child = [] {
    std::atexit([] { std::_Exit(launch(kernel, {100, 64}, total, 100) == GPUSHIM_OK && *total == 12800 ? 7 : 1); });
    std::exit(0);
  };
  EXPECT_EXIT(child(), testing::ExitedWithCode(7), "");
}

TEST_F(HostLaunches, GoOnAfterAFailureOnAnyThread) {
  const Module module(R"(
    __global__ void k(int block) { assert(blockIdx.x != block || threadIdx.y != 2); }
    __global__ void trap() { if (threadIdx.x == 33) __trap(); })");
  for (const int block : {0, 500, 999}) {
    EXPECT_FAILS(launch(module["k"], {1000, {1, 3}}, block), GPUSHIM_ERROR_KERNEL_FAULT, "source.cu:2",
                 "thread (0, 2, 0) of block (" + std::to_string(block) + ", 0, 0)");
    OK(launch(module["k"], {1000, {1, 3}}, -1));
  }
  EXPECT_FAILS(launch(module["trap"], {1, 64}), GPUSHIM_ERROR_KERNEL_FAULT, "thread (33, 0, 0)", "trapped");
}

TEST_F(HostLaunches, NeitherUseNorChangeTheApplicationsFloatingPointModes) {
  const Module module("__global__ void k(float* x) { x[0] = 1 / x[0]; x[1] = 1 / x[1]; }");
  const Array<float> x(std::vector<float>{0, 3});
  const gpushim_kernel kernel = module["k"];
  std::feclearexcept(FE_ALL_EXCEPT);
  std::fesetround(FE_DOWNWARD);
  feenableexcept(FE_DIVBYZERO);
  const gpushim_status status = launch(kernel, {}, x);
  const int raised = std::fetestexcept(FE_DIVBYZERO);
  const volatile float three = 3;
  const volatile float third = 1 / three;
  std::fesetenv(FE_DFL_ENV);
  OK(status);
  EXPECT_EQ(raised, 0);
  EXPECT_LT(third, 1 / 3.0F);
  EXPECT_EQ(x.read(), (std::vector<float>{HUGE_VALF, 1 / 3.0F}));
}

TEST_F(HostLaunches, PrintStarredWidthsAndLeaveUnknownConversionsAlone) {
  const Module module(R"(__global__ void k() { printf("%*d|%*d|%.*f|%zu|%n|%", 3, 1, -3, 2, 1, 0.75, sizeof(int)); })");
  testing::internal::CaptureStdout();
  EXPECT_EQ(launch(module["k"], {}), GPUSHIM_OK);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "  1|2  |0.8|4|%n|%");
}

TEST_F(HostLaunches, ModulesStayApartAndHoldNoDescriptors) {
  const long before = count_entries("/proc/self/fd");
  const char* source = "__device__ int calls; __global__ void k(int* out) { *out = ++calls; }";
  const Module first(source);
  const Module second(source);
  const Array<int> out(1);
  OK(launch(first["k"], {}, out));
  OK(launch(second["k"], {}, out));
  EXPECT_EQ(out.read()[0], 1);
  EXPECT_EQ(count_entries("/proc/self/fd"), before);
}

class Specialisation : public HostTest {
 protected:
  void SetUp() override {
    HostTest::SetUp();
    const auto note = [](gpushim_log_level, const char* message, void* variants) {
      if (std::string_view(message).starts_with("specialised")) ++*static_cast<int*>(variants);
    };
    OK(gpushim_log_set(GPUSHIM_LOG_INFO, note, &variants_));
  }
  void TearDown() override { gpushim_log_set(GPUSHIM_LOG_WARNING, nullptr, nullptr); }

  // Launches until there are that many variants.
  void work(const Module& module, const Array<std::uint64_t>& out, unsigned block, int variants) const {
    const auto deadline = std::chrono::steady_clock::now() + 120s;
    while (variants_ < variants && std::chrono::steady_clock::now() < deadline) {
      OK(launch(module["count"], {20, block}, out, 1000));
      std::this_thread::sleep_for(100us);
    }
    EXPECT_EQ(variants_, variants);
  }

  int variants_ = 0;
};

TEST_F(Specialisation, ComesWithUseAndSharesTheModulesVariables) {
  const Module module(kCounter);
  const Array<std::uint64_t> out(1);
  work(module, out, 96, 1);
  work(module, out, 50, 2);
  for (const unsigned block : {96, 50, 51}) OK(launch(module["count"], {20, block}, out, 1));
  void* total = nullptr;
  OK(gpushim_module_get_global(module.get(), "total", &total, nullptr));
  EXPECT_EQ(download<std::uint64_t>(total, 1), out.read());
}

TEST_F(Specialisation, PassesOverSizesThatAreLittleUsed) {
  const Module module(kCounter);
  const Array<std::uint64_t> out(1);
  for (unsigned block = 1; block <= 1024; ++block) OK(launch(module["count"], {1, block}, out, 1));
  EXPECT_EQ(variants_, 0);
  work(module, out, 64, 1);
}

TEST_F(Specialisation, SurvivesAnUnloadWhileItCompiles) {
  const Array<std::uint64_t> out(1);
  const Module kept(kCounter);
  OK(launch(Module(kCounter)["count"], {100, 256}, out, 50000));
  work(kept, out, 64, 1);
}

}  // namespace
}  // namespace test
