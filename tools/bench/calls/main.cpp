// Times every public function through C, C++ and Fortran, in turn with the CUDA driver's call that does the same.
//
//   calls-bench --kernels=kernels.cu [--image=FILE] [--seconds=S] [PATTERN]
//   calls-bench --list
//
// FILE is a cubin, fatbin or PTX of kernels.cu, or with no GPU, a bundle. Each line takes about S seconds; 0 only
// checks the results, at the smallest size. PATTERN, a regular expression, picks rows by name.
#include <regex.h>

#include <array>
#include <bit>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <map>
#include <span>
#include <sstream>

#include "calls.hpp"

// False if it has no such row.
extern "C" bool repeat_in_fortran(const char* name, std::size_t length, const bench::Objects* objects, int times,
                                  std::int64_t* answer);

namespace bench {
namespace {

enum Column : std::uint8_t { kDriver, kC, kCpp, kFortran };
using Repeat = std::function<std::int64_t(int)>;
using Ways = std::array<Repeat, 4>;

std::string contents_of(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

double seconds_of(const Repeat& way, int times) {
  const auto start = std::chrono::steady_clock::now();
  way(times);
  gpushim::device_sync();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// A digest of one run's answer and of all the memory that it may have written.
std::uint64_t outcome_of(const Repeat& way, const Objects& c, Owners& cpp) {
  const std::size_t count = std::min(c.count + 16, kMostFloats);
  const std::span host(c.host, count);
  const std::span pinned(c.pinned, count);
  float value = 0;
  const auto next = [&] { return value = value < 65'520 ? value + 1 : 0; };
  for (const auto& device : {cpp.x.subspan(0), cpp.y.subspan(0)}) {
    std::ranges::generate(host, next);
    device.upload(host);
  }
  std::ranges::generate(host, next);
  std::ranges::generate(pinned, next);
  gpushim::device_sync();
  auto digest = static_cast<std::uint64_t>(way(1));
  gpushim::device_sync();
  const auto add = [&](std::span<const float> values) {
    for (const float each : values) digest = digest * 31 + std::bit_cast<std::uint32_t>(each);
  };
  add(host);
  add(pinned);
  cpp.y.download(host);
  add(host);
  return digest;
}

// Drops the driver's way if the driver lacks a function.
void check_outcomes(Ways& ways, const Objects& c, Owners& cpp) {
  const std::uint64_t expected = outcome_of(ways[kC], c, cpp);
  for (const auto& [column, name] : {std::pair(kDriver, "the driver"), {kCpp, "C++"}, {kFortran, "Fortran"}}) {
    try {
      if (ways[column] && outcome_of(ways[column], c, cpp) != expected)
        throw std::runtime_error(std::string("the results of C and ") + name + " differ");
    } catch (const NotInDriver&) {
      ways[column] = nullptr;
    }
  }
}

// The ways take turns in ever new orders, with up to 200 calls at a time unless those are very quick. The first way's
// time is a median; each other's is that times the median of its ratios within a round, which cancels drift.
std::array<double, 4> time_calls(const Ways& ways, double seconds) {
  std::vector<std::size_t> order;
  for (std::size_t column = 0; column < ways.size(); ++column) {
    if (ways[column]) order.push_back(column);
  }
  const std::size_t first = order.front();
  for (const std::size_t column : order) seconds_of(ways[column], 3);
  int times = 1;
  while (seconds_of(ways[first], times) < (times < 200 ? 1e-3 : 2e-4))
    times = times < 200 ? std::min(200, 2 * times) : 2 * times;

  std::array<std::vector<double>, 4> samples;
  for (double spent = 0; spent < seconds || samples[first].size() < 5; std::ranges::next_permutation(order)) {
    for (const std::size_t column : order) spent += samples[column].emplace_back(seconds_of(ways[column], times));
  }
  std::array<double, 4> each{};
  for (const std::size_t column : order) {
    std::vector<double> ratios(samples[first].size());
    std::ranges::transform(samples[column], samples[first], ratios.begin(), std::divides());
    each[column] = median(ratios) * median(samples[first]) / times;
  }
  return each;
}

const char* verdict_on(const Row& row, const std::array<double, 4>& times) {
  const double slowest = std::ranges::max(times);
  if (times[kDriver] == 0) return "no peer";
  if (slowest <= 1.05 * times[kDriver]) return "met";
  return slowest <= 1.05 * times[kDriver] + row.extra.nanoseconds / 1e9 ? row.extra.reason : "MISSED";
}

void print_line(const Row& row, const Size& size, const std::array<double, 4>& times, const char* verdict) {
  std::printf("%-44.44s %-14s", row.name, size.label);
  for (const double time : times) time > 0 ? std::printf(" %11.1f", time * 1e9) : std::printf(" %11s", "-");
  for (const Column column : {kC, kCpp, kFortran}) {
    times[kDriver] * times[column] > 0 ? std::printf(" %6.3f", times[column] / times[kDriver])
                                       : std::printf(" %6s", "-");
  }
  std::printf("  %s\n", verdict);
  std::fflush(stdout);
}

struct Settings {
  std::string kernels, image, pattern;
  double seconds = 0.25;
};

void run(const Rows& rows, Objects& c, Owners& cpp, const Settings& settings) {
  regex_t pattern;
  if (regcomp(&pattern, settings.pattern.c_str(), REG_EXTENDED) != 0) throw std::runtime_error("bad pattern");
  const std::unique_ptr<regex_t, void (*)(regex_t*)> freer(&pattern, regfree);
  std::printf("%-59s %11s %11s %11s %11s %20s\n", "nanoseconds", "driver", "C", "C++", "Fortran", "over the driver's");
  std::map<std::string, int> verdicts;
  for (const Row& row : rows) {
    if (regexec(&pattern, row.name, 0, nullptr, 0) != 0) continue;
    if ((row.needs_gpu && !gpushim::gpu_available()) || (settings.image.empty() && std::strstr(row.name, "_load"))) {
      ++verdicts["skipped"];
      continue;
    }
    const Repeat fortran = [&](int times) {
      std::int64_t answer = 0;
      if (repeat_in_fortran(row.name, std::strlen(row.name), &c, times, &answer)) return answer;
      throw std::runtime_error("Fortran lacks the row");
    };
    for (const Size& size : std::span(row.sizes).first(settings.seconds > 0 ? row.sizes.size() : 1)) try {
        c.count = size.count;
        c.width = size.width;
        Ways ways = {row.driver.repeat, row.c.repeat, row.cpp.repeat, fortran};
        check_outcomes(ways, c, cpp);
        if (settings.seconds == 0) {
          ++verdicts["checked"];
          continue;
        }
        const std::array<double, 4> times = time_calls(ways, settings.seconds);
        print_line(row, size, times, verdict_on(row, times));
        ++verdicts[verdict_on(row, times)];
      } catch (const std::exception& error) {
        std::printf("%s %s FAILED: %s\n", row.name, size.label, error.what());
        ++verdicts["FAILED"];
      }
  }
  for (const auto& [verdict, count] : verdicts) std::printf("%s: %d\n", verdict.c_str(), count);
  if (verdicts.contains("FAILED")) throw std::runtime_error("some rows failed");
}

Objects objects_of(Owners& cpp) {
  return {.host = cpp.host.data(),
          .pinned = cpp.pinned.data(),
          .managed = cpp.managed.data(),
          .x_address = cpp.x.data(),
          .y_address = cpp.y.data(),
          .x = cpp.x.handle(),
          .y = cpp.y.handle(),
          .stream = cpp.stream,
          .first = cpp.first.handle(),
          .last = cpp.last.handle(),
          .module = cpp.module.handle(),
          .axpy = cpp.axpy.handle(),
          .mixed = cpp.mixed.handle(),
          .pool = cpp.pool.handle(),
          .field = cpp.field.handle(),
          .native_context = gpushim::Device(0).native(),
          .native_stream = cpp.stream.native(),
          .native_first = cpp.first.native(),
          .native_last = cpp.last.native(),
          .native_axpy = cpp.axpy.native(),
          .native_mixed = cpp.mixed.native()};
}

void start(std::span<char*> arguments) {
  Objects c{};
  Owners* cpp = nullptr;
  const Rows rows = joined({device_rows(c, cpp), memory_rows(c, cpp), code_rows(c, cpp)});
  Settings settings;
  for (const std::string argument : arguments) {
    const std::string value = argument.substr(argument.find('=') + 1);
    if (argument == "--list") {
      for (const Row& row : rows) std::printf("%s\t%s\n", row.name, row.peer);
      return;
    }
    if (argument.starts_with("--seconds=")) {
      settings.seconds = std::stod(value);
    } else {
      (argument.starts_with("--kernels=") ? settings.kernels
       : argument.starts_with("--image=") ? settings.image
                                          : settings.pattern) = value;
    }
  }
  gpushim::Device(0).make_current();
  Owners owners{gpushim::Module::compile_file(settings.kernels)};
  owners.stream.allow_shared_batches();
  owners.first.record(owners.stream);
  owners.last.record(owners.stream);
  cpp = &owners;
  c = objects_of(owners);
  const std::string source = contents_of(settings.kernels);
  const std::string image = contents_of(settings.image);
  const auto view = [](const std::string& text) { return std::pair(text.c_str(), text.size()); };
  std::tie(c.source, c.source_bytes) = view(source);
  std::tie(c.source_path, c.source_path_bytes) = view(settings.kernels);
  std::tie(c.image, c.image_bytes) = view(image);
  std::tie(c.image_path, c.image_path_bytes) = view(settings.image);
  run(rows, c, owners, settings);
}

}  // namespace

void* find_in_driver(const char* name) noexcept {
  void* function = nullptr;
  gpushim_backend_symbol(name, &function);
  return function;
}

void driver_failed(const char* name, int result) {
  throw std::runtime_error(std::string(name) + " gave " + std::to_string(result));
}

}  // namespace bench

int main(int count, char** arguments) try {
  bench::start(std::span(arguments, count).subspan(1));
} catch (const std::exception& error) {
  std::fprintf(stderr, "calls-bench: %s\n", error.what());
  return 1;
}
