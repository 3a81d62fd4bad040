#include <array>

#include "support/harness.hpp"

namespace test {
namespace {

using testing::ElementsAre;

using Modules = DeviceTest;
ON_EVERY_DEVICE(Modules);

int result_of(gpushim_kernel kernel) {
  const Array<int> out(1);
  OK(launch(kernel, {}, out));
  return out.read()[0];
}

int result_of_file(const std::string& path, std::vector<const char*> options = {}) {
  const Module skips_without_a_compiler("");
  gpushim_module module = nullptr;
  OK(gpushim_module_compile_file(path.c_str(), options.data(), options.size(), &module));
  return result_of(Module(module)["k"]);
}

TEST_P(Modules, KernelsAreFoundByTheNamesThatUsersWrite) {
  const Module module(R"(
    extern "C" __global__ void unmangled(int* out) { *out = 1; }
    __global__ void plain(int* out) { *out = 2; }
    namespace a { namespace b { __global__ void nested(int* out) { *out = 3; } } }
    template <class T, int N> __global__ void generic(T* out) { *out = N; }
    __global__ void twice(int* out) { *out = 6; }
    __global__ void twice(float* out, int) { *out = 0; }
    constexpr int kFive = 5;
  )",
                      {"--kernel=generic<int, 4>", "--kernel=generic<int,kFive>"});
  EXPECT_EQ(result_of(module["unmangled"]), 1);
  EXPECT_EQ(result_of(module["plain"]), 2);
  EXPECT_EQ(result_of(module["a::b::nested"]), 3);
  EXPECT_EQ(result_of(module["generic<int, 4>"]), 4);
  EXPECT_EQ(result_of(module["generic<int,kFive>"]), 5);
  EXPECT_EQ(result_of(module["twice(int *)"]), 6);
  EXPECT_EQ(module["_Z5plainPi"], module["plain"]);

  gpushim_kernel kernel = module["plain"];
  EXPECT_FAILS(gpushim_module_get_kernel(module.get(), "plane", &kernel), GPUSHIM_ERROR_NOT_FOUND, "'plane'", "plain",
               "a::b::nested", "generic<int, 4>");
  EXPECT_EQ(kernel, nullptr);
  EXPECT_FAILS(gpushim_module_get_kernel(module.get(), "twice", &kernel), GPUSHIM_ERROR_NOT_FOUND,
               "twice(float*, int)");
  EXPECT_FAILS(gpushim_module_get_kernel(module.get(), "generic<int, 9>", &kernel), GPUSHIM_ERROR_NOT_FOUND,
               "--kernel=");
}

TEST_P(Modules, VariablesCanBeWrittenAndRead) {
  const Module module(R"(
    namespace table { __constant__ double weights[3]; }
    __device__ double total = 100;
    __global__ void sum() { total += table::weights[0] + table::weights[1] + table::weights[2]; }
  )");
  void* weights = nullptr;
  void* total = nullptr;
  std::size_t bytes = 0;
  OK(gpushim_module_get_global(module.get(), "table::weights", &weights, &bytes));
  OK(gpushim_module_get_global(module.get(), "total", &total, nullptr));
  EXPECT_EQ(bytes, 24U);
  const std::array values = {1.0, 2.0, 4.0, 8.0};
  OK(gpushim_copy(weights, values.data(), 24, nullptr));
  EXPECT_FAILS(gpushim_copy(weights, values.data(), 32, nullptr), GPUSHIM_ERROR_OUT_OF_RANGE, "32", "24");
  OK(launch(module["sum"], {}));
  EXPECT_THAT(download<double>(total, 1), ElementsAre(107));
  EXPECT_FAILS(gpushim_module_get_global(module.get(), "sum", &total, nullptr), GPUSHIM_ERROR_NOT_FOUND,
               "table::weights");
}

TEST_P(Modules, OptionsReachTheCompiler) {
  const TempDir folder;
  folder.write("my \"h\" é/seven.h", "#define SEVEN 7\n");
  const Module module(R"(
    #include <seven.h>
    #ifdef GONE
    #error
    #endif
    __global__ void k(int* out) { *out = SEVEN * VALUE + FLAG + (__cplusplus > 201703L ? 100 : 0); }
  )",
                      {"-I" + folder.path() + "/my \"h\" é", "-DVALUE=(1 + 2)", "-D", "FLAG", "-DGONE", "-UGONE",
                       "--std=c++20", "--fast-math"});
  EXPECT_EQ(result_of(module["k"]), 122);
}

TEST_P(Modules, BadOptionsAreRefused) {
  gpushim_module module = nullptr;
  EXPECT_FAILS(try_compile("", {"-O3"}, &module), GPUSHIM_ERROR_INVALID_VALUE, "'-O3'", "--nvrtc=");
  EXPECT_FAILS(try_compile("", {"--std=c++98"}, &module), GPUSHIM_ERROR_INVALID_VALUE, "c++17");
  EXPECT_FAILS(try_compile("", {"-DA -DB"}, &module), GPUSHIM_ERROR_INVALID_VALUE, "of its own");
  EXPECT_FAILS(try_compile("", {"-DA=1\n#error"}, &module), GPUSHIM_ERROR_INVALID_VALUE, "line break");
  EXPECT_FAILS(try_compile("", {"--kernel=missing<3>"}, &module), GPUSHIM_ERROR_COMPILE_FAILED, "missing");
}

TEST_P(Modules, TheUsualIncludesNeedNoToolkit) {
  const Module module(R"(
    #include <cuda_runtime.h>
    #include <float.h>
    #include <math.h>
    #include <stdint.h>
    #include <cassert>
    #include <cmath>
    #include <cstdio>
    #include <cstdlib>
    #include <cstring>
    constexpr int half_of(int n) { return n / 2; }
    __global__ void k(int* out) {
      assert(out != NULL);
      const int64_t big = INT32_MAX + int64_t(1);
      *out = int(big >> 31) + int(std::sqrt(M_PI * 3)) + (DBL_EPSILON > 0) + isinf(INFINITY) + half_of(__CUDA_ARCH__ > 0 ? 20 : 0);
    })");
  EXPECT_EQ(result_of(module["k"]), 16);
}

TEST_P(Modules, TheLogHasTheUsersFilesAndLines) {
  const TempDir folder;
  folder.write("broken.h", "\n\nint broken = nowhere;\n");
  gpushim_module module = nullptr;
  const std::string source = "#include \"broken.h\"\n__global__ void k() {\n  undeclared();\n}";
  EXPECT_FAILS(try_compile(source, {"--name=" + folder.path() + "/mine.cu"}, &module), GPUSHIM_ERROR_COMPILE_FAILED);
  EXPECT_THAT(gpushim_last_error(),
              testing::AllOf(testing::ContainsRegex("broken\\.h[(:]3"), testing::ContainsRegex("mine\\.cu[(:]3")));

  const Module warned("#warning mind this\n");
  const char* log = nullptr;
  OK(gpushim_module_log(warned.get(), &log));
  EXPECT_THAT(log, testing::HasSubstr("mind this"));
}

TEST_P(Modules, FilesCompileAsPeopleSaveThem) {
  const TempDir folder;
  folder.write("it's \"é\"/nine.h", "\xEF\xBB\xBF// caf\xE9\r\n#define NINE \\\r\n 9");
  const std::string source =
      "\xEF\xBB\xBF#include \"nine.h\"\r\n/* \xB5m */\r\n__global__ void k(int* out) { *out = NINE; }";
  EXPECT_EQ(result_of_file(folder.write("it's \"é\"/my kernel.cu", source)), 9);

  gpushim_module module = nullptr;
  const std::string utf16 = folder.write("wide.cu", std::string("\xFF\xFE/\0/\0", 6));
  EXPECT_FAILS(gpushim_module_compile_file(utf16.c_str(), nullptr, 0, &module), GPUSHIM_ERROR_INVALID_VALUE, "UTF-16");
  EXPECT_FAILS(gpushim_module_compile_file("no/such.cu", nullptr, 0, &module), GPUSHIM_ERROR_FILE, "no/such.cu");
  EXPECT_FAILS(gpushim_module_compile_file("/dev/zero", nullptr, 0, &module), GPUSHIM_ERROR_LIMIT_EXCEEDED, "64 MiB");
}

TEST_P(Modules, WhatIsNoImageIsRefused) {
  gpushim_module module = nullptr;
  for (const std::string image : {"", "hello", "\177ELF", "\x50\xED\x55\xBA", ".version 7.0\n.entry k() {"}) {
    EXPECT_FAILS(gpushim_module_load(image.data(), image.size(), &module), GPUSHIM_ERROR_INVALID_IMAGE) << image;
  }
  const std::string source = "__global__ void k() {}";
  EXPECT_FAILS(gpushim_module_load(source.data(), source.size(), &module), GPUSHIM_ERROR_INVALID_IMAGE,
               "gpushim_module_compile");
}

TEST_P(Modules, ASecondUnloadIsRefused) {
  gpushim_module stale = Module("").get();
  const Module next("");
  EXPECT_FAILS(gpushim_module_unload(stale), GPUSHIM_ERROR_INVALID_HANDLE, "released");
  OK(gpushim_module_unload(nullptr));
}

}  // namespace
}  // namespace test
