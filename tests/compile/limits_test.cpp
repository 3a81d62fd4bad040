#include "compile/limits.hpp"

#include <sys/stat.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "compile/includes.hpp"
#include "support/harness.hpp"

namespace gpushim {
namespace {

class Limits : public testing::Test {
 protected:
  void SetUp() override { OK(gpushim_device_set(GPUSHIM_DEVICE_HOST)); }

  std::string sparse(const std::string& name, std::size_t bytes) const {
    const std::string path = folder_.write(name, "");
    std::filesystem::resize_file(path, bytes);
    return path;
  }

  std::string pipe(const std::string& name) const {
    const std::string path = folder_.path() + "/" + name;
    EXPECT_EQ(mkfifo(path.c_str(), S_IRWXU), 0);
    return path;
  }

  gpushim_status compile(const std::string& source, std::vector<std::string> options = {}) {
    options.push_back("-I" + folder_.path());
    return test::try_compile(source, options, &module_);
  }
  gpushim_status compile_file(const std::string& path) {
    return gpushim_module_compile_file(path.c_str(), nullptr, 0, &module_);
  }
  gpushim_status load(const std::string& path) { return gpushim_module_load_file(path.c_str(), &module_); }

  test::TempDir folder_;
  gpushim_module module_ = nullptr;
};

TEST_F(Limits, OnSource) {
  EXPECT_FAILS(compile(std::string(kMaxSourceBytes + 1, ' ')), GPUSHIM_ERROR_LIMIT_EXCEEDED, "64 MiB");
  EXPECT_FAILS(compile_file(sparse("k.cu", 100 * kGiB)), GPUSHIM_ERROR_LIMIT_EXCEEDED, "k.cu", "64 MiB");
}

TEST_F(Limits, OnTheSizeOfHeaders) {
  sparse("huge.h", 100 * kGiB);
  EXPECT_FAILS(compile("#include <huge.h>"), GPUSHIM_ERROR_LIMIT_EXCEEDED, "huge.h", "256 MiB");
}

TEST_F(Limits, OnTheDepthOfIncludes) {
  for (std::size_t i = 0; i < kMaxIncludeDepth; ++i) folder_.write(text(i, ".h"), text("#include <", i + 1, ".h>\n"));
  folder_.write(text(kMaxIncludeDepth, ".h"), "#include <cstdlib>\n");
  EXPECT_FAILS(compile("#include <0.h>"), GPUSHIM_ERROR_LIMIT_EXCEEDED, "190.h", "deeper");
  const test::Module at_the_limit("#include <1.h>", {"-I" + folder_.path()});

  folder_.write("cycle.h", "#include <cycle.h>\n#include <cycle.h>\n");
  EXPECT_FAILS(compile("#include <cycle.h>"), GPUSHIM_ERROR_COMPILE_FAILED, "cycle.h", "too deeply");
}

TEST_F(Limits, OnTheNumberOfHeaders) {
  std::string source;
  for (std::size_t i = 0; i <= kMaxHeaders; ++i) {
    const std::ofstream empty(text(folder_.path(), "/", i));
    source += text("#include <", i, ">\n");
  }
  EXPECT_FAILS(compile(source), GPUSHIM_ERROR_LIMIT_EXCEEDED, "more headers", "50000");
}

TEST_F(Limits, ALongChainOfMacrosTakesNoStack) {
  constexpr int kMacros = 200'000;
  std::string source = text("#define M", kMacros, " \"", folder_.write("a.h", ""), "\"\n#include M0\n");
  for (int i = 0; i < kMacros; ++i) source += text("#define M", i, " M", i + 1, "\n");
  EXPECT_THAT(scan_own_includes(source, {}).paths, testing::SizeIs(1));
}

TEST_F(Limits, OnOptions) {
  const std::string longest = "-DA=" + std::string(kMaxOptionBytes - 4, '1');
  EXPECT_FAILS(compile("", {longest + "1"}), GPUSHIM_ERROR_LIMIT_EXCEEDED, "-DA=1", "120 KiB");
  EXPECT_FAILS(compile("", std::vector(9, longest)), GPUSHIM_ERROR_LIMIT_EXCEEDED, "together", "1 MiB");
  EXPECT_FAILS(compile("", std::vector<std::string>(kMaxOptions, "-DA")), GPUSHIM_ERROR_LIMIT_EXCEEDED, "20000");
  std::vector<std::string> most(kMaxOptions, "-DA");
  std::fill_n(most.begin(), 8, longest);
  const test::Module at_the_limits("", most);
}

TEST_F(Limits, OnImages) {
  EXPECT_FAILS(load(sparse("huge", kMaxImageBytes + 1)), GPUSHIM_ERROR_LIMIT_EXCEEDED, "huge", "2 GiB");
  EXPECT_FAILS(load(sparse("zeros", kMaxImageBytes)), GPUSHIM_ERROR_INVALID_IMAGE, "zeros is not PTX");
  EXPECT_FAILS(load("/dev/zero"), GPUSHIM_ERROR_INVALID_IMAGE, "/dev/zero is not PTX");
}

TEST_F(Limits, APipeIsReadUpToTheLimit) {
  const std::string path = pipe("k.cu");
  const auto handler = std::signal(SIGPIPE, SIG_IGN);
  std::jthread writer([&] {
    const std::string lines(64 * kKiB, '\n');
    for (std::ofstream file(path); file << lines;) continue;
  });
  EXPECT_FAILS(compile_file(path), GPUSHIM_ERROR_LIMIT_EXCEEDED, "64 MiB");
  writer.join();
  std::signal(SIGPIPE, handler);

  writer = std::jthread([&] { std::ofstream(path) << "#error it came through"; });
  EXPECT_FAILS(compile_file(path), GPUSHIM_ERROR_COMPILE_FAILED, "it came through");
}

TEST_F(Limits, NothingWaitsForEverOnAPipe) {
  EXPECT_FAILS(compile_file(pipe("k.cu")), GPUSHIM_ERROR_FILE, "nothing writes");
  EXPECT_FAILS(compile("#include <k.cu>"), GPUSHIM_ERROR_FILE, "is a pipe");
}

}  // namespace
}  // namespace gpushim
