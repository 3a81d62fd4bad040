// gpushim pack.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <future>
#include <iostream>
#include <set>

#include "cache.hpp"
#include "commands.hpp"
#include "compile/bundle.hpp"
#include "compile/compiler.hpp"
#include "compile/image.hpp"
#include "compile/includes.hpp"
#include "compile/saved_text.hpp"
#include "compile/targets.hpp"
#include "embedding.hpp"
#include "output.hpp"
#include "support/cores.hpp"

namespace gpushim::command {
namespace {

namespace fs = std::filesystem;

// A build that is quicker than this says nothing until it is done.
constexpr std::chrono::seconds kLongBuild(1);

// A name that stands for several targets: those of them that the compilers found can build.
struct Set {
  std::string name;
  std::vector<std::string> targets;
};

// Each cubin also serves the later GPUs of its major version, and the PTX serves those that have none.
std::vector<Set> usual_sets() {
  std::vector<std::string> host(host_levels().begin(), host_levels().end());
  std::erase(host, "x86-64-v2");  // it gains little on the level below
  return {{"cuda", {"sm_60", "sm_70", "sm_75", "sm_80", "sm_90", "sm_100", "sm_120", "compute_90"}},
          {"hip", {"gfx908", "gfx90a", "gfx942", "gfx1030", "gfx1100"}},
          {"host", host}};
}

struct Job {
  Target target;
  std::unique_ptr<Compiler> compiler;
};

bool is_for_host(const Job& job) { return job.target.backend == GPUSHIM_BACKEND_HOST; }

class Plan {
 public:
  explicit Plan(const std::vector<std::string>& names) {
    const std::vector<Set> sets = usual_sets();
    for (const std::string& name : names) {
      const auto set = std::ranges::find(sets, name, &Set::name);
      if (set == sets.end()) {
        add(name);
      } else if (const auto lack = add_set(*set)) {
        fail(GPUSHIM_ERROR_LIBRARY_MISSING, "cannot build the target ", name, ": ", *lack);
      }
    }
    if (!names.empty()) return;
    std::string lacks;
    for (const Set& set : sets) {
      const auto lack = add_set(set);
      if (!lack) continue;
      left_out.push_back(set.name);
      lacks += text("\n", set.name, ": ", *lack);
    }
    if (jobs.empty()) fail(GPUSHIM_ERROR_LIBRARY_MISSING, "there is no compiler for any target", lacks);
  }

  std::vector<Job> jobs;
  std::vector<std::string> left_out;  // sets that have no compiler

 private:
  void add(const std::string& name) {
    const auto backend = backend_of(name);
    if (!backend) {
      fail(GPUSHIM_ERROR_INVALID_VALUE, "'", name, "' is not a target; valid ones: sm_NN, compute_NN, gfxNNN, ",
           join({host_levels().begin(), host_levels().end()}), ", and the sets cuda, hip and host");
    }
    if (std::ranges::any_of(jobs, [&](const Job& job) { return job.target.architecture == name; })) return;
    const Target target{*backend, name};
    Attempts attempts;
    jobs.push_back({target, find_compiler(target, attempts)});
  }

  // Gives the reason if none of it can be built.
  std::optional<std::string> add_set(const Set& set) {
    std::string reason;
    bool any = false;
    for (const std::string& name : set.targets) {
      try {
        add(name);
        any = true;
      } catch (const Error& error) {
        reason = error.what();
      }
    }
    return any ? std::nullopt : std::optional(reason);
  }
};

// "16x16" is "16,16". The host compiler checks the numbers.
std::string block_flag(std::string size) {
  std::ranges::replace(size, 'x', ',');
  if (size.empty() || size.find_first_not_of("0123456789,") != std::string::npos) {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "--block=", size, " is not a block size, such as 256 or 32,8");
  }
  return "--block=" + size;
}

class Builder {
 public:
  Builder(const PackRequest& request, const std::string& source, const Options& options, const std::vector<Job>& jobs)
      : request_(request), source_(source), options_(options), jobs_(jobs), parts_(jobs.size()) {}

  std::vector<BundlePart> run() {
    // Asking the host compiler for its version starts it, which takes a third as long as a small compile.
    if (const auto host = std::ranges::find_if(jobs_, is_for_host); host != jobs_.end()) {
      host_origin_ = std::async(std::launch::async, [this, host] {
        const std::string blocks = join(request_.blocks, " and ");
        return text(host->compiler->description(), blocks.empty() ? "" : ", with blocks of ", blocks);
      });
    }
    const std::size_t threads =
        std::min<std::size_t>(request_.jobs != 0 ? request_.jobs : thread_count(), jobs_.size());
    std::vector<std::future<void>> workers(threads);
    for (auto& worker : workers) worker = std::async(std::launch::async, [this] { work(); });
    const auto deadline = std::chrono::steady_clock::now() + kLongBuild;
    const auto late = [&](auto& worker) { return worker.wait_until(deadline) == std::future_status::timeout; };
    if (!request_.quiet && std::ranges::any_of(workers, late)) {
      const std::scoped_lock lock(mutex_);
      long_build_ = true;
      std::cerr << text("[", done_, "/", jobs_.size(), "] compiling ", request_.source, "\n");
    }
    for (auto& worker : workers) worker.get();
    return std::move(parts_);
  }

 private:
  void work() {
    for (std::size_t i = next_++; i < jobs_.size(); i = next_++) {
      try {
        parts_[i] = build(jobs_[i]);
      } catch (const Error& error) {
        next_ = jobs_.size();
        fail(error.status(), "cannot build the target ", jobs_[i].target.architecture, ": ", error.what());
      }
    }
  }

  BundlePart build(const Job& job) {
    Compiled compiled = job.compiler->compile(source_, options_);
    std::string origin = is_for_host(job) ? host_origin_.get() : job.compiler->description();
    const std::scoped_lock lock(mutex_);
    ++done_;
    if (long_build_) std::cerr << text("[", done_, "/", jobs_.size(), "] ", job.target.architecture, "\n");
    if (!compiled.log.empty() && warnings_.insert(compiled.log).second) std::cerr << compiled.log << '\n';
    return {std::move(origin), std::move(compiled.program)};
  }

  const PackRequest& request_;
  const std::string& source_;
  const Options& options_;
  const std::vector<Job>& jobs_;
  std::vector<BundlePart> parts_;
  std::shared_future<std::string> host_origin_;
  std::atomic<std::size_t> next_ = 0;

  std::mutex mutex_;  // for the rest, and for standard error
  std::size_t done_ = 0;
  bool long_build_ = false;
  std::set<std::string> warnings_;
};

// The source first, then the headers in order.
std::vector<std::string> list_inputs(const PackRequest& request, const std::string& source, const Options& options,
                                     const std::vector<Job>& jobs) {
  const Includes includes = scan_includes(source, options, [&] {
    std::vector<std::string> folders;
    for (const Job& job : jobs) std::ranges::copy(job.compiler->header_folders(), std::back_inserter(folders));
    return folders;
  });
  if (!request.depfile.empty() && !includes.unknown.empty()) {
    std::cerr << "gpushim: warning: the depfile may be incomplete: " << includes.unknown << '\n';
  }
  std::vector<std::string> inputs = includes.paths;
  std::ranges::sort(inputs);
  inputs.insert(inputs.begin(), request.source);
  return inputs;
}

void refuse_to_overwrite(const PackRequest& request, const std::vector<std::string>& inputs) {
  std::set<fs::path> outputs;
  std::vector<std::string> names = request.headers;
  names.push_back(request.output);
  if (!request.depfile.empty()) names.push_back(request.depfile);
  for (const std::string& output : names) {
    std::error_code absent;
    if (std::ranges::any_of(inputs, [&](const std::string& input) { return fs::equivalent(input, output, absent); })) {
      fail(GPUSHIM_ERROR_INVALID_VALUE, output, " is an input, and would be overwritten");
    }
    if (!outputs.insert(fs::absolute(output).lexically_normal()).second) {
      fail(GPUSHIM_ERROR_INVALID_VALUE, output, " is named as two outputs");
    }
  }
}

std::string declarations(const std::string& path, const std::string& symbol) {
  return path.ends_with(".f90") || path.ends_with(".F90") ? fortran_module(symbol) : c_header(symbol);
}

}  // namespace

void pack(const PackRequest& request) {
  // A package's build depends on its inputs alone, and writes nothing in the home folder.
  leave_cache_alone();
  const bool linked_in = request.output.ends_with(".c");
  if (!linked_in && (!request.headers.empty() || !request.symbol.empty())) {
    fail(GPUSHIM_ERROR_INVALID_VALUE, "--header and --symbol are for an output whose name ends in .c");
  }
  const std::string symbol = linked_in ? choose_symbol(request.symbol, request.output) : "";
  Options options = parse_options(request.options);
  if (options.name.empty()) options.name = request.source;
  for (const std::string& size : request.blocks) options.hostc_flags.push_back(block_flag(size));
  const std::string source = clean_source(read_file(request.source, kMaxSourceBytes), request.source);

  const Plan plan(request.targets);
  const std::vector<std::string> inputs = list_inputs(request, source, options, plan.jobs);
  refuse_to_overwrite(request, inputs);
  const OutputFile output(request.output);
  std::vector<std::pair<OutputFile, std::string>> others;
  others.reserve(request.headers.size() + 1);
  for (const std::string& header : request.headers) others.emplace_back(header, declarations(header, symbol));
  if (!request.depfile.empty()) others.emplace_back(request.depfile, depfile_text(request.output, inputs));

  const std::string bundle = make_bundle(Builder(request, source, options, plan.jobs).run());
  if (bundle.size() > kMaxImageBytes) {
    fail(GPUSHIM_ERROR_LIMIT_EXCEEDED, "the bundle is larger than the limit of ", readable_bytes(kMaxImageBytes));
  }
  for (const auto& [file, contents] : others) file.write(contents);
  output.write(linked_in ? c_source(symbol, bundle) : bundle);
  if (request.quiet) return;
  std::cerr << text("packed ", request.source, " for ", join(Bundle(bundle).targets()), " (",
                    readable_bytes(bundle.size()), ")",
                    plan.left_out.empty() ? "" : "; found no compiler for " + join(plan.left_out, " or "), "\n");
}

}  // namespace gpushim::command
