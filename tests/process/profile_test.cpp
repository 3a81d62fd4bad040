#include <fstream>
#include <nlohmann/json.hpp>

#include "support/child.hpp"
#include "support/harness.hpp"

namespace test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

constexpr const char* kOddName = "step \"1\"\n\\ é";

void work() {
  const Module module(common_kernels(), {"--name=mine.cu"});
  const Stream stream;
  OK(gpushim_stream_set_name(stream, "halo"));
  const Array<double> x(1 << 18, 1.0);
  OK(gpushim_range_push(kOddName));
  OK(gpushim_batch_begin(stream));
  for (int i = 0; i < 2500; ++i) OK(launch(module["axpy"], {1, 1, 0, stream}, 1, 0.0, x, x));
  OK(gpushim_batch_end(stream));
  OK(gpushim_range_pop());
  EXPECT_FAILS(gpushim_range_pop(), GPUSHIM_ERROR_INVALID_STATE, "no open range");
  EXPECT_EQ(x.read()[0], 1);
}

TEST(Profile, PrintsKernelsCopiesCompilesAndMemoryAtExit) {
  EXPECT_EQ(in_child({}, work), "");
  EXPECT_THAT(in_child({{"GPUSHIM_PROFILE", "1"}}, work),
              testing::AllOf(ContainsRegex(" 2500 [ .0-9]+axpy\n"), ContainsRegex("2 MiB [ .0-9]+host to device"),
                             ContainsRegex("2 MiB [ .0-9]+device to host"), HasSubstr("mine.cu"), HasSubstr(kOddName),
                             ContainsRegex("peak memory on .*: 2 MiB")));
}

TEST(Profile, WritesATraceForEachRank) {
  const TempDir folder;
  in_child({{"GPUSHIM_PROFILE", folder.path() + "/my trace.json"}, {"OMPI_COMM_WORLD_RANK", "3"}}, [] {
    work();
    in_child({}, [] {});  // a child's exit leaves the trace alone
  });
  std::map<std::string, int> counts;
  double last_end = 0;
  for (const auto& event : nlohmann::json::parse(std::ifstream(folder.path() + "/my trace.3.json"))) {
    ++counts[event["ph"] == "M" ? event["args"]["name"] : event["name"]];
    if (event["name"] != "axpy") continue;
    ASSERT_GE(event["ts"].get<double>(), last_end - 0.1);
    last_end = event["ts"].get<double>() + event["dur"].get<double>();
  }
  EXPECT_EQ(counts["axpy"], 2500);
  EXPECT_EQ(counts[kOddName], 1);
  EXPECT_THAT(counts, testing::Contains(testing::Key(testing::EndsWith(": halo"))));
}

TEST(Profile, ASettingThatCannotWorkIsReportedAtTheStart) {
  in_child({{"GPUSHIM_PROFILE", "/dev/null/trace.json"}},
           [] { EXPECT_FAILS(gpushim_load(), GPUSHIM_ERROR_FILE, "/dev/null/trace.json"); });
  in_child({{"GPUSHIM_PROFILE", "yes"}}, [] { EXPECT_FAILS(gpushim_load(), GPUSHIM_ERROR_INVALID_SETTING, "0, 1"); });
}

TEST(Profile, RangesReachAnNvtxTool) {
  if (!std::ifstream(NVTX_TOOL)) GTEST_SKIP() << "the stand-in for Nsight needs the toolkit's NVTX headers";
  const std::string calls = in_child({{"NVTX_INJECTION64_PATH", NVTX_TOOL}}, [] {
    OK(gpushim_range_push("outer"));
    OK(gpushim_range_push("inner"));
    OK(gpushim_range_pop());
    OK(gpushim_range_pop());
  });
  EXPECT_EQ(calls, "(outer(inner))");
}

}  // namespace
}  // namespace test
