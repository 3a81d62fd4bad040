#include "support/settings.hpp"

#include <strings.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <initializer_list>
#include <utility>

#include "support/error.hpp"
#include "support/once.hpp"

namespace gpushim {
namespace {

constexpr int kMaxThreads = 4096;

// The count that `value` starts with; with `whole`, nothing may follow it.
std::optional<int> parse_count(const std::optional<std::string>& value, bool whole = true) {
  if (!value) return std::nullopt;
  int number = 0;
  const char* end = value->data() + value->size();
  const auto [stop, error] = std::from_chars(value->data(), end, number);
  if (error != std::errc() || number < 0 || (whole && stop != end)) return std::nullopt;
  return number;
}

int choice(const char* name, int fallback, std::initializer_list<std::pair<const char*, int>> choices) {
  const auto value = environment(name);
  if (!value) return fallback;
  std::vector<std::string> valid;
  for (const auto& [word, meaning] : choices) {
    if (strcasecmp(value->c_str(), word) == 0) return meaning;
    valid.emplace_back(word);
  }
  fail(GPUSHIM_ERROR_INVALID_SETTING, name, "=", *value, " is not understood; valid values: ", join(valid));
}

std::optional<int> read_device() {
  const auto value = environment("GPUSHIM_DEVICE");
  if (value && strcasecmp(value->c_str(), "host") == 0) return GPUSHIM_DEVICE_HOST;
  const auto number = parse_count(value);
  if (value && !number) {
    fail(GPUSHIM_ERROR_INVALID_SETTING, "GPUSHIM_DEVICE=", *value,
         " is not understood; valid values: a device number from 0, host");
  }
  return number;
}

std::optional<int> read_threads() {
  const auto value = environment("GPUSHIM_THREADS");
  const auto number = parse_count(value);
  if (value && (!number || *number < 1 || *number > kMaxThreads)) {
    fail(GPUSHIM_ERROR_INVALID_SETTING, "GPUSHIM_THREADS=", *value, " is not understood; valid values: 1 to ",
         kMaxThreads);
  }
  return number;
}

bool read_profile() {
  const auto value = environment("GPUSHIM_PROFILE");
  if (!value || value == "0" || value == "1") return value == "1";
  const auto is_it = [&](const char* word) { return strcasecmp(value->c_str(), word) == 0; };
  if (parse_count(value) || std::ranges::any_of(std::array{"on", "off", "yes", "no", "true", "false"}, is_it)) {
    fail(GPUSHIM_ERROR_INVALID_SETTING, "GPUSHIM_PROFILE=", *value,
         " is not understood; valid values: 0, 1, the name of a trace file");
  }
  return true;
}

Settings read_settings() {
  return {
      .backend = choice("GPUSHIM_BACKEND", GPUSHIM_BACKEND_AUTO,
                        {{"auto", GPUSHIM_BACKEND_AUTO},
                         {"gpu", GPUSHIM_BACKEND_GPU},
                         {"cuda", GPUSHIM_BACKEND_CUDA},
                         {"hip", GPUSHIM_BACKEND_HIP},
                         {"host", GPUSHIM_BACKEND_HOST}}),
      .device = read_device(),
      .threads = read_threads(),
      .log = choice("GPUSHIM_LOG", GPUSHIM_LOG_WARNING,
                    {{"0", GPUSHIM_LOG_OFF},
                     {"off", GPUSHIM_LOG_OFF},
                     {"warning", GPUSHIM_LOG_WARNING},
                     {"error", GPUSHIM_LOG_ERROR},
                     {"info", GPUSHIM_LOG_INFO},
                     {"1", GPUSHIM_LOG_INFO}}),
      .check = choice("GPUSHIM_CHECK", 0, {{"0", 0}, {"1", 1}}) == 1,
      .profile = read_profile(),
  };
}

}  // namespace

std::optional<std::string> environment(const char* name) {
  const char* value = secure_getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::optional<LocalRank> local_rank() {
  // Slurm comes last: mpirun inside a Slurm job inherits a SLURM_LOCALID that is the same for all its ranks.
  constexpr std::pair<const char*, const char*> kLaunchers[] = {
      {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
      {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
      {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},  // MPICH and Intel MPI
      {"PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"},
      {"SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE"},  // a list such as "4(x2),3", whose first is the largest
  };
  for (const auto& [index_name, count_name] : kLaunchers) {
    if (const auto index = parse_count(environment(index_name))) {
      return LocalRank{*index, parse_count(environment(count_name), false).value_or(0)};
    }
  }
  return std::nullopt;
}

std::optional<int> world_rank() {
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID", "SLURM_PROCID"}) {
    if (const auto rank = parse_count(environment(name))) return rank;
  }
  return std::nullopt;
}

const Settings& settings() { return once<read_settings>(); }

}  // namespace gpushim
