// The environment.
#pragma once

#include <optional>
#include <string>

#include "gpushim/device.h"

namespace gpushim {

// A variable's value; nothing if it is unset or empty, or if the process runs with raised privileges.
std::optional<std::string> environment(const char* name);

// This process's place among the MPI ranks of its node, as the launcher tells it.
struct LocalRank {
  int index = 0;
  int count = 0;  // 0 if the launcher does not say
};
std::optional<LocalRank> local_rank();

// The rank in the whole job.
std::optional<int> world_rank();

struct Settings {
  gpushim_backend backend = GPUSHIM_BACKEND_AUTO;
  std::optional<int> device;
  std::optional<int> threads;
  gpushim_log_level log = GPUSHIM_LOG_WARNING;
  bool check = false;
  bool profile = false;  // GPUSHIM_PROFILE is 1 or names a file
};

// Read at first use. Throws if a value is not understood, and then reads again the next time.
const Settings& settings();

}  // namespace gpushim
