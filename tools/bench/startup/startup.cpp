// From source or a bundle to a kernel that can be launched, on the default device, beside the bare compiler.
// Every sample is a fresh process whose context is open. Usage: startup PATH_OF_GPUSHIM [ROUNDS [small|large]]
#include <gpushim/gpushim.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

#include "compile/bundle.hpp"
#include "compile/cache.hpp"
#include "compile/compiler.hpp"
#include "compile/nvrtc_library.hpp"
#include "core/runtime.hpp"
#include "support/process.hpp"

namespace {

using namespace gpushim;
namespace fs = std::filesystem;

constexpr int kManyEntries = 10'000;
constexpr int kLargeKernels = 24;

constexpr std::string_view kSmall = R"(extern "C" __global__ void axpy(int n, double a, const double* x, double* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}
)";

constexpr std::string_view kLargeHeader = R"(#include <cmath>
template <int N> __device__ void smooth(int n, const double* from, double* to) {
  __shared__ double tile[256 + N];
  const int first = blockIdx.x * 256;
  for (int i = threadIdx.x; i < 256 + N; i += blockDim.x) tile[i] = first + i < n ? from[first + i] : 0;
  __syncthreads();
  double sum = 0;
  for (int k = 0; k <= N; ++k) sum += tile[threadIdx.x + k] / (1 + k);
  if (first + threadIdx.x < n) to[first + threadIdx.x] = sqrt(fabs(sum));
}
)";

template <class Work>
double milliseconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void require(bool condition, const char* what) {
  if (!condition) fail(GPUSHIM_ERROR_INTERNAL, what);
}

void check_axpy(gpushim_kernel axpy) {
  double value = 3;
  void* x = nullptr;
  gpushim_check(gpushim_malloc(sizeof value, nullptr, &x));
  gpushim_check(gpushim_copy(x, &value, sizeof value, nullptr));
  gpushim_kernel_args args;
  gpushim_args_init(&args);
  gpushim_args_i32(&args, 1);
  gpushim_args_f64(&args, 2);
  gpushim_args_ptr(&args, x);
  gpushim_args_ptr(&args, x);
  gpushim_check(gpushim_launch(axpy, {1, 1, 1}, {32, 1, 1}, 0, nullptr, &args));
  gpushim_check(gpushim_copy(&value, x, sizeof value, nullptr));
  require(value == 9, "the kernel gave a wrong result");
}

// `input` is source, or a bundle if there is no option.
double through_gpushim(const std::string& input, const char* option) {
  gpushim_module module = nullptr;
  gpushim_kernel axpy = nullptr;
  const double time = milliseconds([&] {
    gpushim_check(option != nullptr ? gpushim_module_compile(input.c_str(), &option, 1, &module)
                                    : gpushim_module_load(input.data(), input.size(), &module));
    gpushim_check(gpushim_module_get_kernel(module, "axpy", &axpy));
  });
  check_axpy(axpy);
  return time;
}

struct Driver {
  Driver() {
    gpushim_check(gpushim_backend_symbol("cuModuleLoadDataEx", reinterpret_cast<void**>(&load_module)));
    gpushim_check(gpushim_backend_symbol("cuModuleGetFunction", reinterpret_cast<void**>(&get_function)));
  }

  void load(const std::string& cubin) const {
    void* module = nullptr;
    void* function = nullptr;
    require(load_module(&module, cubin.data(), 0, nullptr, nullptr) == 0, "the driver refused the cubin");
    require(get_function(&function, module, "axpy") == 0, "the driver found no kernel");
  }

  int (*load_module)(void**, const void*, unsigned, int*, void**) = nullptr;
  int (*get_function)(void**, void*, const char*) = nullptr;
};

// The part of every way that is not gpushim's to shorten.
double driver_alone(const std::string& bundle, const std::string& target) {
  const std::string cubin = Bundle(bundle).entries_for({GPUSHIM_BACKEND_CUDA, target}).at(0).program().image;
  const Driver driver;
  return milliseconds([&] { driver.load(cubin); });
}

// What a program would do by itself: NVRTC and the driver, or the host compiler's process alone.
double bare(const std::string& compiler, const std::string& target, const std::string& source, const char* option) {
  if (!target.starts_with("sm_")) {
    return milliseconds([&] {
      require(run_program({compiler, "--cpu=" + target, option}, source).wait_status == 0, "the compiler failed");
    });
  }
  const Driver driver;
  return milliseconds([&] {
    const NvrtcLibrary& nvrtc = load_nvrtc(compiler);
    const std::string architecture = "--gpu-architecture=" + target;
    // From 12.9 NVRTC has a cache of its own, which would serve the later rounds.
    const char* flags[] = {architecture.c_str(), option, "--no-cache"};
    const char* header[] = {"", "cmath"};
    void* program = nullptr;
    std::size_t bytes = 0;
    nvrtc.create(&program, source.c_str(), "source.cu", 1, &header[0], &header[1]);
    nvrtc.compile(program, std::pair(nvrtc.major, nvrtc.minor) >= std::pair(12, 9) ? 3 : 2, flags);
    require(nvrtc.code_size(program, &bytes) == 0 && bytes > 0, "NVRTC failed");
    std::string cubin(bytes, '\0');
    nvrtc.code(program, cubin.data());
    nvrtc.destroy(&program);
    driver.load(cubin);
  });
}

// Prints the time of the process's first call, and of a second one with another option.
void sample(const std::string& way, const std::string& salt, const std::string& compiler, const std::string& target) {
  const std::string input = read_file(way == "bundle" || way == "driver" ? "k.bundle" : "k.cu", kGiB);
  gpushim_check(gpushim_device_set(GPUSHIM_DEVICE_CURRENT));
  gpushim_check(gpushim_device_sync());
  for (const std::string& option : {"-DFIRST" + salt, "-DSECOND" + salt}) {
    std::cout << (way == "driver" ? driver_alone(input, target)
                  : way == "bare" ? bare(compiler, target, input, option.c_str())
                                  : through_gpushim(input, way == "bundle" ? nullptr : option.c_str()))
              << ' ';
  }
}

class Study {
 public:
  explicit Study(std::string command) : command_(std::move(command)) {
    Context& context = thread_context();
    context.sync();  // an open context here spares each sample the driver's start from cold
    Attempts attempts;
    const Target target = context.device().target();
    const std::string name = find_compiler(target, attempts)->description();
    compiler_ = attempts.back().path;
    target_ = target.architecture;
    std::cout << context.name() << " (" << target_ << "), " << name << "; medians in ms\n";
    setenv("GPUSHIM_CACHE_DIR", "full", 1);
    for (int i = 0; i < kManyEntries; ++i) cached(text(i), [] { return Made{std::string(4000, 'x')}; });
  }

  void run(const std::string& size, int rounds) {
    write_source(size == "large");
    const Finished packed = run_program({command_, "pack", "k.cu", "-o", "k.bundle"}, "");
    require(packed.wait_status == 0, packed.errors.c_str());
    for (const char* cache : {"few", "full"}) take("", "source", cache, "");
    times_.clear();
    for (int round = 0; round < rounds; ++round) {
      take("bare", "bare", "few", text(round));
      take("cold", "source", "full", text(round));
      take("warm", "source", "few", "");
      take("full", "source", "full", "");
      take("bundle", "bundle", "few", "");
      if (target_.starts_with("sm_")) take("driver", "driver", "few", "");
    }
    std::cout << size << ": " << packed.errors.substr(packed.errors.rfind("packed "));
    const double loaded = median("bare again");
    row("bare compiler, first in its process", median("bare"), "");
    row("bare compiler, second", loaded, "");
    row("cold compile, first", median("cold"), "x the bare compiler (target 1.1)", median("cold") / median("bare"));
    row("cold compile, second", median("cold again"), "x the bare compiler (target 1.1)",
        median("cold again") / loaded);
    row("warm cache (target 0.5)", median("warm"), "x faster than the second (target 25)", loaded / median("warm"));
    row("  among 10,000 entries", median("full"), "x faster", loaded / median("full"));
    row("  second in its process", median("full again"), "");
    row("bundle (target 0.5)", median("bundle"), "");
    if (times_.contains("driver")) row("the driver loading the cubin alone", median("driver"), "");
  }

 private:
  static void write_source(bool large) {
    std::ofstream("smooth.h") << kLargeHeader;
    std::ofstream source("k.cu");
    source << kSmall << (large ? "#include \"smooth.h\"\n" : "");
    for (int i = 0; large && i < kLargeKernels; ++i) {
      source << text("__global__ void smooth", i, "(int n, const double* a, double* b) { smooth<", i,
                     ">(n, a, b); }\n");
    }
  }

  void take(const std::string& label, const char* way, const char* cache, const std::string& salt) {
    setenv("GPUSHIM_CACHE_DIR", cache, 1);
    const Finished finished = run_program({fs::canonical("/proc/self/exe"), way, salt, compiler_, target_}, "");
    require(finished.wait_status == 0, finished.errors.c_str());
    std::istringstream(finished.output) >> times_[label].emplace_back() >> times_[label + " again"].emplace_back();
  }

  double median(const std::string& label) {
    std::vector<double>& times = times_.at(label);
    std::ranges::sort(times);
    return times[times.size() / 2];
  }

  static void row(const char* name, double time, const char* meaning, double ratio = 0) {
    std::printf("  %-38s %9.3f", name, time);
    if (ratio > 0) std::printf("  %8.2f%s", ratio, meaning);
    std::printf("\n");
    std::fflush(stdout);
  }

  std::string command_;
  std::string compiler_;
  std::string target_;
  std::map<std::string, std::vector<double>> times_;
};

void study(const std::vector<std::string>& words) {
  const std::string command = fs::absolute(words[0]);
  std::string folder = fs::temp_directory_path() / "gpushim-startup-XXXXXX";
  require(mkdtemp(folder.data()) != nullptr, "cannot make a folder");
  const std::unique_ptr<std::string, void (*)(std::string*)> remover(&folder, [](std::string* path) {
    std::error_code ignored;
    fs::remove_all(*path, ignored);
  });
  fs::current_path(folder);
  setenv("GPUSHIM_CACHE_DIR", "few", 1);
  Study study(command);
  for (const char* size : {"small", "large"}) {
    if (words.size() < 3 || words[2] == size) study.run(size, words.size() > 1 ? std::max(std::stoi(words[1]), 1) : 5);
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    require(!words.empty(), "usage: startup PATH_OF_GPUSHIM [ROUNDS [small|large]]");
    if (words.size() == 4) {
      sample(words[0], words[1], words[2], words[3]);
    } else {
      study(words);
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
