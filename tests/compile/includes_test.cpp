#include "compile/includes.hpp"

#include <sys/inotify.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <thread>

#include "compile/compiler.hpp"
#include "support/files.hpp"
#include "support/harness.hpp"

namespace gpushim {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Scan : public testing::Test {
 protected:
  Options options(std::vector<std::string> words) const {
    words.push_back("--name=" + folder_.path() + "/source/k.cu");
    words.push_back("-I" + folder_.path() + "/first");
    words.push_back("-I" + folder_.path() + "/second");
    return parse_options(words);
  }

  Includes scan(const std::string& source, const std::vector<std::string>& words = {}) const {
    return scan_includes(source, options(words), [&] { return std::vector{folder_.path() + "/toolkit"}; });
  }

  test::TempDir folder_;
};

TEST_F(Scan, FindsEverySpellingOfADirective) {
  const std::string header = folder_.write("first/a.h", "");
  for (const char* source :
       {"#include <a.h>", "  #  include\t\"a.h\"\r\n", "#include<a.h>", "#inc\\\nlude \\\r\n<a.h>", "%:include <a.h>",
        "/* x */ # /* y\n */ include /* z */ <a.h>", "#include_next <a.h>", "#define A <a.h>\n#include A",
        "#import <a.h>", "#embed \"a.h\"", "#if __has_include ( <a.h> )", "#if 0\ndon't\n#endif\n#include <a.h>",
        "int x;\r#include <a.h>\r", "#define NAME \"a.h\"\n#include NAME",
        "#define B \"a.h\"\n#define A B // why\n#if __has_include(A)",
        "#ifndef __has_include\n#define __has_include(x) 0\n#endif\n// # include them all\n#include <a.h>"}) {
    const Includes found = scan(source);
    EXPECT_THAT(found.paths, ElementsAre(header)) << source;
    EXPECT_EQ(found.unknown, "") << source;
  }
}

TEST_F(Scan, FollowsOptionsThatNameHeaders) {
  const std::string header = folder_.write("other/a.h", "");
  const std::string other = folder_.path() + "/other";
  EXPECT_THAT(scan("#include NAME", {"-DNAME=\"" + header + '"'}).paths, ElementsAre(header));
  EXPECT_THAT(scan("", {"--nvrtc=--pre-include=" + header}).paths, ElementsAre(header));
  for (const char* flag : {"--nvrtc=-I", "--nvrtc=--include-path=", "--hostc=--clang=-isystem", "--hiprtc=-I"}) {
    EXPECT_THAT(scan("#include <a.h>", {flag + other}).paths, ElementsAre(header)) << flag;
  }
}

TEST_F(Scan, SaysWhenItCannotKnow) {
  folder_.write("first/clock.h", "const char* when = __DATE__;");
  for (const char* source : {"#include <clock.h>", "#include QUOTE(a.h)", "#define A QUOTE(a.h)\n#include A",
                             "#define DIR x\n#define A <DIR/a.h>\n#include A", "#define HAS(x) __has_include(x)",
                             "#define HAS __has_include\n", "#include \"/dev/null\""}) {
    EXPECT_NE(scan(source).unknown, "") << source;
  }
  for (const char* flag : {"--hostc=--clang=-include", "--nvrtc=@flags", "--nvrtc=--pch", "-DWHEN=__TIME__"}) {
    EXPECT_NE(scan("", {flag}).unknown, "") << flag;
  }
  EXPECT_EQ(scan("", {"--nvrtc=--maxrregcount=32", "--hostc=--block=32,8"}).unknown, "");
}

TEST_F(Scan, EndsOnCyclesAndFollowsLinks) {
  const std::string header = folder_.write("first/a.h", "#include \"../first/a.h\"\n#include \"b.h\"");
  folder_.write("linked/b.h", "");
  std::filesystem::create_symlink(header, folder_.path() + "/linked/a.h");
  EXPECT_THAT(scan("#include <a.h>\n#include <../linked/a.h>").paths,
              testing::Contains(testing::EndsWith("linked/b.h")));
  EXPECT_THAT(scan("#include <a.h>").paths, ElementsAre(header));
}

TEST_F(Scan, SeesThroughBuiltInHeadersAndIntoTheToolkit) {
  folder_.write("toolkit/cuda_runtime.h", "");
  EXPECT_THAT(scan("#include <cuda_runtime.h>").paths, IsEmpty());
  const std::string own = folder_.write("second/limits.h", "");
  const std::string toolkit = folder_.write("toolkit/half.h", "#include <climits>\n#include WRAP(x)");
  const Includes found = scan("#include <half.h>");
  EXPECT_THAT(found.paths, UnorderedElementsAre(toolkit, own));
  EXPECT_EQ(found.unknown, "");
}

TEST_F(Scan, ReadsTheToolkitAgainOnlyOnceItChanges) {
  setenv("GPUSHIM_CACHE_DIR", (folder_.path() + "/cache").c_str(), 1);
  const std::string half = folder_.write("toolkit/half.h", "#include <sub/a.h>\n#define NAME \"named.h\"");
  const std::string inner = folder_.write("toolkit/sub/a.h", "#include \"b.h\"");
  const std::string named = folder_.write("first/named.h", "");
  const std::string source = "#include <half.h>";
  const Descriptor openings(inotify_init1(IN_NONBLOCK));
  inotify_add_watch(openings.get(), half.c_str(), IN_OPEN);
  const auto opens_it = [&] {
    std::array<char, 4096> events{};
    while (read(openings.get(), events.data(), events.size()) > 0) continue;
    scan(source);
    return read(openings.get(), events.data(), events.size()) > 0;
  };
  // A file that is new may be written again within the same tick of the clock.
  const Includes first = scan(source);
  EXPECT_TRUE(opens_it());
  std::this_thread::sleep_for(std::chrono::milliseconds(3100));
  EXPECT_TRUE(opens_it());
  EXPECT_FALSE(opens_it());
  EXPECT_EQ(scan(source).contents, first.contents);
  EXPECT_THAT(scan(source + "\n#include NAME").paths, ElementsAre(half, inner, named));

  const std::string added = folder_.write("toolkit/sub/b.h", "");
  const std::string shadow = folder_.write("second/sub/a.h", "");
  EXPECT_THAT(scan(source).paths, UnorderedElementsAre(half, inner, added, shadow));
  const auto time = std::filesystem::last_write_time(inner);
  folder_.write("toolkit/sub/a.h", "#include \"c.h\"");
  std::filesystem::last_write_time(inner, time);
  EXPECT_THAT(scan(source).paths, UnorderedElementsAre(half, inner, shadow));
}

TEST_F(Scan, KnowsThatHiprtcSearchesCpath) {
  setenv("GPUSHIM_CACHE_DIR", (folder_.path() + "/cache").c_str(), 1);
  setenv("CPATH", ("/absent:" + folder_.path() + "/module").c_str(), 1);
  for (const std::string name : {"before", "after"}) {
    folder_.write("module/a.h", "__device__ int " + name + ";");
    try {
      EXPECT_THAT(
          compile("#include <a.h>\n__global__ void k() {}", {}, {GPUSHIM_BACKEND_HIP, "gfx90a"}).program.globals,
          testing::Contains(name));
    } catch (const Error& error) {
      if (error.status() != GPUSHIM_ERROR_LIBRARY_MISSING) throw;
      GTEST_SKIP() << error.what();
    }
  }
  unsetenv("CPATH");
}

// Whatever is done to the headers, a compile through the cache equals one without it.
class Edits : public Scan, public testing::WithParamInterface<const char*> {};

TEST_P(Edits, NeverGiveAStaleKernel) {
  const bool cuda = std::string_view(GetParam()) == "cuda";
  const Target target{cuda ? GPUSHIM_BACKEND_CUDA : GPUSHIM_BACKEND_HOST, cuda ? "compute_80" : ""};
  setenv("GPUSHIM_CACHE_DIR", (folder_.path() + "/cache").c_str(), 1);
  std::unique_ptr<Compiler> compiler;
  try {
    Attempts attempts;
    compiler = find_compiler(target, attempts);
  } catch (const Error& error) {
    GTEST_SKIP() << error.what();
  }
  // Each header gives a variable of its own, and looks for the next in one of the two ways.
  const auto look_for = [](const std::string& name) {
    return text("#if __has_include(", name, ")\n#include ", name, "\n#endif\n");
  };
  const std::vector<std::string> places = {"source", "first", "second", "first/sub", "source/sub", "working"};
  const std::string source = look_for("\"sub/0.h\"") + look_for("<1.h>") + "__global__ void k() {}\n";
  folder_.write("working/.keep", "");
  const auto before = std::filesystem::current_path();
  std::filesystem::current_path(folder_.path() + "/working");
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed)
  folder_.write("first/sub/0.h", look_for("<2.h>") + look_for("\"3.h\""));
  for (int round = 0; round < (cuda ? 100 : 12); ++round) {
    const unsigned number = 1 + random() % 4;
    const std::string next = random() % 2 == 0 ? text("<", number + 1, ".h>") : text("\"", number + 1, ".h\"");
    const std::string path = folder_.write(text(places[random() % places.size()], "/", number, ".h"),
                                           text("#pragma once\n__device__ int v", round, ";\n", look_for(next)));
    if (random() % 2 == 0) std::filesystem::remove(path);
    EXPECT_EQ(compile(source, options({}), target).program.globals,
              compiler->compile(source, options({})).program.globals)
        << "after " << path;
  }
  std::filesystem::current_path(before);
}

INSTANTIATE_TEST_SUITE_P(With, Edits, testing::Values("cuda", "host"), [](const auto& test) { return test.param; });

}  // namespace
}  // namespace gpushim
