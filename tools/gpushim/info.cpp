// gpushim info. Each part adds to both forms of the report, and one that fails does not hide the others.
#include "backends/host/host.hpp"
#include "cache.hpp"
#include "commands.hpp"
#include "compile/compiler.hpp"
#include "core/runtime.hpp"
#include "json.hpp"
#include "support/settings.hpp"

namespace gpushim::command {
namespace {

struct Report {
  Json json = {{"version", GPUSHIM_VERSION}, {"backend", nullptr},         {"backends", Json::array()},
               {"devices", Json::array()},   {"compilers", Json::array()}, {"cache", nullptr},
               {"errors", Json::array()}};
  std::string lines = "gpushim " GPUSHIM_VERSION "\n";

  template <class Part>
  bool attempt(const Part& part) {
    try {
      part();
      return true;
    } catch (const Error& error) {
      json["errors"].push_back(error.what());
      lines += text("error: ", error.what(), "\n");
      return false;
    }
  }

  Json add_attempts(const Attempts& attempts) {
    Json list = Json::array();
    for (const Attempt& each : attempts) {
      list.push_back({{"path", each.path}, {"outcome", each.outcome}});
      lines += text("    tried ", each.path, ": ", each.outcome, "\n");
    }
    return list;
  }
};

void add_backends(Report& report, const Runtime* runtime) {
  report.lines += text("\nback end: ", runtime != nullptr ? backend_name(runtime->backend()) : "none", "\n");
  if (runtime != nullptr) report.json["backend"] = backend_name(runtime->backend());
  const auto asked = environment("GPUSHIM_BACKEND");
  if (asked) report.lines += text("  GPUSHIM_BACKEND is ", *asked, "\n");
  for (const gpushim_backend backend : {GPUSHIM_BACKEND_CUDA, GPUSHIM_BACKEND_HIP, GPUSHIM_BACKEND_HOST}) {
    const Runtime::Outcome& outcome = Runtime::outcome(backend);
    const bool chosen = runtime != nullptr && runtime->backend() == backend;
    report.lines +=
        text("  ", backend_name(backend), chosen ? ", chosen: " : ", passed over: ", outcome.probe.reason, "\n");
    report.json["backends"].push_back({{"name", backend_name(backend)},
                                       {"chosen", chosen},
                                       {"status", outcome.probe.status},
                                       {"reason", outcome.probe.reason},
                                       {"tried", report.add_attempts(outcome.attempts)}});
  }
}

// Gives the targets of the GPUs.
std::vector<Target> add_devices(Report& report, Runtime& runtime) {
  std::vector<Target> targets;
  const auto add = [&](int number) {
    Context& context = runtime.context(number);
    backend::Device& device = context.device();
    const Target target = device.target();
    report.lines += text("\n", context.summary(), "\n");
    report.json["devices"].push_back({{"number", context.number},
                                      {"name", context.name()},
                                      {"gpu", context.is_gpu()},
                                      {"target", target.architecture},
                                      {"memory_bytes", device.attribute(GPUSHIM_DEVICE_MEMORY_BYTES)},
                                      {"processors", device.attribute(GPUSHIM_DEVICE_PROCESSORS)},
                                      {"warp_size", device.attribute(GPUSHIM_DEVICE_WARP_SIZE)},
                                      {"wavefront_size", device.attribute(GPUSHIM_DEVICE_WAVEFRONT_SIZE)}});
    const auto same = [&](const Target& other) { return other.architecture == target.architecture; };
    if (context.is_gpu() && std::ranges::none_of(targets, same)) targets.push_back(target);
  };
  for (int number = 0; runtime.driver() != nullptr && number < runtime.device_count(); ++number) {
    report.attempt([&] { add(number); });
  }
  report.attempt([&] { add(GPUSHIM_DEVICE_HOST); });
  report.attempt([&] { report.json["default_device"] = runtime.context(GPUSHIM_DEVICE_CURRENT).number; });
  return targets;
}

// For a target that no device here has, a compiler serves only `gpushim pack`, and its lack is no fault.
void add_compiler(Report& report, const Target& target, bool needed) {
  Attempts attempts;
  Json entry = {{"backend", backend_name(target.backend)}, {"target", target.architecture}, {"name", nullptr}};
  std::string outcome;
  try {
    entry["name"] = outcome = find_compiler(target, attempts)->description();
  } catch (const Error& error) {
    outcome = needed ? error.what() : "none";
    entry["error"] = outcome;
  }
  report.lines += text("  for ", target.architecture, needed ? "" : " in bundles", ": ", outcome, "\n");
  entry["tried"] = report.add_attempts(attempts);
  report.json["compilers"].push_back(entry);
}

void add_compilers(Report& report, const std::vector<Target>& gpus) {
  report.lines += "\ncompilers:\n";
  for (const Target& target : gpus) add_compiler(report, target, true);
  add_compiler(report, {GPUSHIM_BACKEND_HOST, std::string(host::runnable_targets().front())}, true);
  for (const Target& usual : {Target{GPUSHIM_BACKEND_CUDA, "sm_80"}, Target{GPUSHIM_BACKEND_HIP, "gfx90a"}}) {
    if (gpus.empty() || gpus.front().backend != usual.backend) add_compiler(report, usual, false);
  }
}

void add_cache(Report& report) {
  const CacheFolder folder(CacheFolder::Missing::leave);
  const CacheFolder::Usage usage = folder.usage();
  report.lines += "\n" + describe_cache(folder, usage);
  report.json["cache"] = {{"path", folder.path()},
                          {"entries", usage.entries},
                          {"bytes", usage.bytes},
                          {"limit_bytes", folder.limit()},
                          {"problem", folder.problem().empty() ? Json() : Json(folder.problem())}};
}

}  // namespace

bool info(bool as_json) {
  Report report;
  Runtime* runtime = nullptr;
  report.attempt([&] { runtime = &Runtime::get(); });
  add_backends(report, runtime);
  const std::vector<Target> gpus = runtime != nullptr ? add_devices(report, *runtime) : std::vector<Target>();
  report.attempt([&] { add_cache(report); });
  leave_cache_alone();  // so that each compiler is really loaded
  add_compilers(report, gpus);
  if (as_json) {
    print_json(report.json);
  } else {
    std::cout << report.lines;
  }
  return report.json["errors"].empty();
}

}  // namespace gpushim::command
