// Kernel files, headers and PTX as people save them.
#include "support/harness.hpp"

namespace test {
namespace {

using namespace std::string_literals;

using SavedFiles = DeviceTest;
ON_EVERY_DEVICE(SavedFiles);

const std::string kMark = "\xEF\xBB\xBF";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

// Each way to save a text that is as good in C++ as in PTX. The last has several at once.
std::vector<std::string> saved_forms(const std::string& text) {
  const std::string unended = text.substr(0, text.size() - 1);
  return {kMark + text,
          replaced(text, "\n", "\r\n"),
          replaced(text, "\n", "\r"),
          replaced(text, "\n", " \t\n"),
          "// caf\xE9\n/* 5 \xB5m, 5 µm */\n" + text,
          unended,
          text + "\x1A",
          text + '\0',
          kMark + "// \xE9\r" + replaced(text, "\n", " \r\n") + "\x1A\r\n"};
}

std::string in_utf16(const std::string& text) {
  std::string wide = "\xFF\xFE";
  for (const char letter : text) wide += {letter, '\0'};
  return wide;
}

int result_of(const Module& module) {
  const Array<int> out(1);
  OK(launch(module["k"], {}, out));
  return out.read()[0];
}

gpushim_status compile_file(const std::string& path, gpushim_module* module) {
  const Module skips_without_a_compiler("");
  return gpushim_module_compile_file(path.c_str(), nullptr, 0, module);
}

int result_of_file(const std::string& path) {
  gpushim_module module = nullptr;
  OK(compile_file(path, &module));
  return result_of(Module(module));
}

std::string giving(const std::string& value) { return "\n__global__ void k(int* out) { *out = " + value + "; }\n"; }

TEST_P(SavedFiles, SourceGivesTheSameResultFromAFileAndFromAString) {
  const TempDir folder;
  const std::string source = "// nine\n#define NINE \\\n  9" + giving("NINE * __LINE__");
  for (const std::string& saved : saved_forms(source)) {
    const int expected = saved.starts_with("// caf") ? 54 : saved.contains('\xE9') ? 45 : 36;
    EXPECT_EQ(result_of_file(folder.write("k.cu", saved)), expected) << saved;
    EXPECT_EQ(result_of(Module(saved, {"--name=" + folder.path() + "/k.cu"})), expected) << saved;
  }
  EXPECT_EQ(result_of(Module(source + "#define LAST \\")), 36);
}

// A header that is misread may still compile, as one long comment.
TEST_P(SavedFiles, HeadersGiveTheSameResult) {
  const TempDir folder;
  const std::string header = "// more\n#define ONE \\\n  1\n+ ONE\n#undef ONE\n";
  std::vector<std::string> forms = saved_forms(header);
  forms.insert(forms.end(), {header + "\\", header + "\\\n"});
  std::string sum = "0\n";
  for (std::size_t i = 0; i < forms.size(); ++i) {
    folder.write(std::to_string(i) + ".h", forms[i]);
    sum += "#include \"" + std::to_string(i) + ".h\"\n";
  }
  EXPECT_EQ(result_of_file(folder.write("k.cu", giving(sum))), std::ssize(forms));
  EXPECT_EQ(result_of_file(folder.write("k.cu", giving("0\n#include \"2.h\"\n"))), 1);
}

TEST_P(SavedFiles, MarkedHeadersAreFoundAsPlainOnesAre) {
  const TempDir folder;
  folder.write("a/top.h", kMark + "#pragma once\n#include \"config.h\"\nconstexpr int a = kInA;\n");
  folder.write("a/config.h", kMark + "constexpr int kInA = 1;\n");
  folder.write("config.h", kMark + "constexpr int b = 20;\n");
  folder.write("first/layer.h", kMark + "#include_next <layer.h>\n");
  folder.write("second/layer.h", kMark + "constexpr int c = 300;\n");
  folder.write("named.h", kMark + "constexpr int d = 4000;\n");
  const Module module(R"(
    #include "a/top.h"
    #include "./a/../a/top.h"
    #include "config.h"
    #include <layer.h>
    #include NAME
    static_assert(sizeof("#include <layer.h>") == 19, "text stays text");
  )" + giving("a + b + c + d"),
                      {"--name=" + folder.path() + "/k.cu", "-I" + folder.path() + "/first",
                       "-I" + folder.path() + "/second", "-DNAME=\"named.h\""});
  EXPECT_EQ(result_of(module), 4321);
}

TEST_P(SavedFiles, AHeaderBesideTheSourceMayHaveAStandardName) {
  const TempDir folder;
  folder.write("float.h", "#define OWN 7\n");
  const std::string source = "#include <float.h>\n#include \"float.h\"" + giving("OWN + FLT_RADIX");
  EXPECT_EQ(result_of_file(folder.write("k.cu", source)), 9);
}

TEST_P(SavedFiles, PathsMayHaveAnyLetters) {
  const TempDir folder;
  for (const std::string name : {"it's \"é\" \\n $x ?\?-", "caf\xE9\t#1"}) {
    folder.write(name + "/my é.h", kMark + "#define NINE 9\n");
    EXPECT_EQ(result_of_file(folder.write(std::format("{0}/{0}.cu", name), "#include \"my é.h\"" + giving("NINE"))), 9);
  }
  EXPECT_EQ(result_of(Module(giving("9"), {"--name=-k.cu"})), 9);
}

TEST_P(SavedFiles, WhatIsNotTextIsNamed) {
  const TempDir folder;
  gpushim_module module = nullptr;
  for (const std::string& bad : {in_utf16("int i;\n"), "int i;\0\nint j;\n"s, std::string(512, '\0')}) {
    const std::string path = folder.write("bad.h", bad);
    EXPECT_FAILS(compile_file(path, &module), GPUSHIM_ERROR_INVALID_VALUE, "bad.h", "NUL byte in line 1", "UTF-16");
    EXPECT_FAILS(compile_file(folder.write("k.cu", "#include \"bad.h\"\n"), &module), GPUSHIM_ERROR_COMPILE_FAILED,
                 "bad.h", "UTF-16");
  }
  EXPECT_EQ(result_of_file(folder.write("k.cu", "#if 0\n#include \"bad.h\"\n#endif" + giving("9"))), 9);
}

TEST_P(SavedFiles, PtxGivesTheSameResult) {
  const std::string ptx = R"(// nine
.version 7.0
.target sm_52
.address_size 64
.file 1 "C:\José\"
.visible .entry k(.param .u64 out) {
  .reg .b64 %address;
  ld.param.u64 %address, [out]; // generic
  st.u32 [%address], 9;
  ret;
}
)";
  const TempDir folder;
  gpushim_module module = nullptr;
  EXPECT_FAILS(gpushim_module_load_file(folder.write("k.ptx", in_utf16(ptx)).c_str(), &module),
               GPUSHIM_ERROR_INVALID_IMAGE, "UTF-16");
  const bool runs_ptx = gpushim_module_load(ptx.data(), ptx.size(), &module) == GPUSHIM_OK;
  if (!runs_ptx) {
    ASSERT_THAT(gpushim_last_error(), testing::ContainsRegex("host cannot run PTX|for an NVIDIA GPU"));
    skip("only NVIDIA GPUs run PTX");
  }
  EXPECT_EQ(result_of(Module(module)), 9);
  for (const std::string& saved : saved_forms(ptx)) {
    OK(gpushim_module_load_file(folder.write("it's \"é\".ptx", saved).c_str(), &module));
    EXPECT_EQ(result_of(Module(module)), 9) << saved;
  }
}

}  // namespace
}  // namespace test
