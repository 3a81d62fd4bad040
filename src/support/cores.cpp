#include "support/cores.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "support/bytes.hpp"
#include "support/cgroup.hpp"
#include "support/once.hpp"
#include "support/settings.hpp"

namespace gpushim {
namespace {

constexpr pid_t kThisThread = 0;

unsigned count(const CoreMask& mask) { return static_cast<unsigned>(CPU_COUNT_S(sizeof mask, mask.data())); }

void add_cores_of(pid_t thread, CoreMask& mask) {
  CoreMask more{};
  if (sched_getaffinity(thread, sizeof more, more.data()) == 0) {
    CPU_OR_S(sizeof mask, mask.data(), mask.data(), more.data());
  }
}

// OpenMP narrows the main thread's mask before main, but its places still cover the mask that the process began with.
void add_openmp_places(void* runtime, CoreMask& mask) {
  const auto place_count = reinterpret_cast<int (*)()>(dlsym(runtime, "omp_get_num_places"));
  const auto core_count = reinterpret_cast<int (*)(int)>(dlsym(runtime, "omp_get_place_num_procs"));
  const auto get_cores = reinterpret_cast<void (*)(int, int*)>(dlsym(runtime, "omp_get_place_proc_ids"));
  if (place_count == nullptr || core_count == nullptr || get_cores == nullptr) return;
  for (int place = 0; place < place_count(); ++place) {
    std::vector<int> cores(static_cast<std::size_t>(core_count(place)));
    get_cores(place, cores.data());
    for (const int core : cores) CPU_SET_S(static_cast<std::size_t>(core), sizeof mask, mask.data());
  }
}

CoreMask find_own_cores() {
  CoreMask mask{};
  add_cores_of(kThisThread, mask);
  add_cores_of(getpid(), mask);
  constexpr std::array kBindings{"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"};
  if (std::ranges::any_of(kBindings, [](const char* name) { return environment(name).has_value(); })) {
    add_openmp_places(RTLD_DEFAULT, mask);
    // GCC's runtime binds as soon as it is loaded, even by a plug-in whose symbols are private.
    if (void* runtime = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD)) {
      add_openmp_places(runtime, mask);
      dlclose(runtime);
    }
  }
  return mask;
}

// Launchers start each rank as a process group, so this looks past any wrapper script.
pid_t launcher() { return static_cast<pid_t>(read_number(text("/proc/", getpgrp(), "/status"), "PPid").value_or(1)); }

unsigned count_launcher_cores() {
  CoreMask wanted = own_cores();
  add_cores_of(launcher(), wanted);
  // A batch system's daemon may stand outside the job's cpuset. Asking for its cores shows which are the job's.
  CoreMask before{};
  CoreMask granted{};
  add_cores_of(kThisThread, before);
  if (sched_setaffinity(kThisThread, sizeof wanted, wanted.data()) != 0) return count(wanted);
  add_cores_of(kThisThread, granted);
  sched_setaffinity(kThisThread, sizeof before, before.data());
  return count(granted);
}

unsigned find_thread_count() {
  if (const auto threads = settings().threads) return static_cast<unsigned>(*threads);
  CoreFacts facts{.own_cores = count(own_cores()), .quota = read_cgroup_limits().cores};
  if (const auto rank = local_rank(); rank && rank->count > 1) {
    facts.local_ranks = static_cast<unsigned>(rank->count);
    facts.launcher_cores = count_launcher_cores();
  }
  return share_of_cores(facts);
}

}  // namespace

const CoreMask& own_cores() { return once<find_own_cores>(); }

unsigned share_of_cores(const CoreFacts& facts) {
  // The launcher's cores make this many masks like ours. Only ranks beyond that number share one.
  const unsigned masks = std::max(1U, facts.launcher_cores / std::max(1U, facts.own_cores));
  unsigned share = facts.own_cores / static_cast<unsigned>(divide_up(facts.local_ranks, masks));
  if (facts.quota) share = std::min(share, static_cast<unsigned>(*facts.quota / facts.local_ranks));
  return std::max(1U, share);
}

unsigned thread_count() { return once<find_thread_count>(); }

}  // namespace gpushim
