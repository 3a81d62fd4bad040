// How many threads a rank takes.
#include "support/cores.hpp"

#include "support/cgroup.hpp"
#include "support/harness.hpp"
#include "support/process.hpp"

namespace gpushim {
namespace {

TEST(Cores, AreDividedOnlyAmongRanksThatShareThem) {
  EXPECT_EQ(share_of_cores({.own_cores = 16, .launcher_cores = 16, .local_ranks = 1}), 16);
  EXPECT_EQ(share_of_cores({.own_cores = 16, .launcher_cores = 16, .local_ranks = 3}), 5);   // not bound
  EXPECT_EQ(share_of_cores({.own_cores = 4, .launcher_cores = 16, .local_ranks = 4}), 4);    // four cores each
  EXPECT_EQ(share_of_cores({.own_cores = 4, .launcher_cores = 16, .local_ranks = 2}), 4);    // half the node is idle
  EXPECT_EQ(share_of_cores({.own_cores = 8, .launcher_cores = 16, .local_ranks = 4}), 4);    // two to a socket
  EXPECT_EQ(share_of_cores({.own_cores = 8, .launcher_cores = 16, .local_ranks = 3}), 4);    // as the fuller socket
  EXPECT_EQ(share_of_cores({.own_cores = 16, .launcher_cores = 16, .local_ranks = 40}), 1);  // oversubscribed
}

TEST(Cores, StayWithinTheQuota) {
  EXPECT_EQ(share_of_cores({.own_cores = 64, .quota = 4.5}), 4);
  EXPECT_EQ(share_of_cores({.own_cores = 64, .quota = 0.2}), 1);
  EXPECT_EQ(share_of_cores({.own_cores = 2, .quota = 8}), 2);
  EXPECT_EQ(share_of_cores({.own_cores = 16, .launcher_cores = 64, .local_ranks = 4, .quota = 8}), 2);
}

TEST(Cgroups, TheTightestLimitOnTheWayUpCounts) {
  const test::TempDir root;
  root.write("proc/self/cgroup", "0::/job/step:0\n");
  root.write("sys/fs/cgroup/job/step:0/cpu.max", "max 100000\n");
  root.write("sys/fs/cgroup/job/step:0/memory.max", "max\n");
  root.write("sys/fs/cgroup/job/cpu.max", "250000 100000\n");
  root.write("sys/fs/cgroup/job/memory.max", "1000\n");
  root.write("sys/fs/cgroup/job/memory.current", "700\n");
  root.write("sys/fs/cgroup/job/memory.stat", "anon 500\ninactive_file 100\n");
  root.write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  const CgroupLimits limits = read_cgroup_limits(root.path());
  EXPECT_EQ(limits.cores, 2.5);
  EXPECT_EQ(limits.memory_bytes, 1000);
  EXPECT_EQ(limits.free_memory_bytes, 400);
}

TEST(Cgroups, VersionOneIsReadInAContainer) {
  const test::TempDir root;
  root.write("proc/self/cgroup", "5:pids:/docker/1\n4:cpu,cpuacct:/docker/1\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "50000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(read_cgroup_limits(root.path()).cores, std::nullopt);
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "150000\n");
  EXPECT_EQ(read_cgroup_limits(root.path()).cores, 3);
}

// Each starts the probe on two of this machine's cores.
class Launched : public testing::Test {
 protected:
  void SetUp() override {
    if (std::string_view(THREAD_PROBE).empty()) GTEST_SKIP() << "the compiler has no OpenMP";
    std::vector<std::string> cores;
    for (std::size_t core = 0; core < 8 * sizeof(CoreMask); ++core) {
      if (CPU_ISSET_S(core, sizeof(CoreMask), own_cores().data())) cores.push_back(std::to_string(core));
    }
    if (cores.size() < 2 || read_cgroup_limits().cores.value_or(2) < 2) GTEST_SKIP() << "needs two cores";
    first_ = cores[0];
    both_ = cores[0] + "," + cores[1];
  }

  std::string probe(std::vector<std::string> command) const {
    command.insert(command.begin(), {"/usr/bin/env", "-u", "GPUSHIM_THREADS", "taskset", "-c", both_, "env"});
    command.emplace_back(THREAD_PROBE);
    const Finished finished = run_program(command, "");
    EXPECT_EQ(finished.wait_status, 0) << finished.errors;
    return finished.output;
  }

  std::string under_mpirun(std::vector<std::string> command) const {
    if (!run_program({"/usr/bin/env", "mpirun", "--version"}, "").output.contains("Open MPI")) {
      test::skip("needs Open MPI's mpirun");
    }
    command.insert(command.begin(), {"mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n"});
    return probe(command);
  }

  std::string first_;
  std::string both_;
};

TEST_F(Launched, AloneItTakesItsMaskUnlessTold) {
  EXPECT_EQ(probe({}), "2 of 2\n");
  EXPECT_EQ(probe({"taskset", "-c", first_}), "1 of 1\n");
  EXPECT_EQ(probe({"GPUSHIM_THREADS=5"}), "5 of 2\n");
}

TEST_F(Launched, OpenMpBindingDoesNotHideTheOtherCores) {
  EXPECT_EQ(probe({"OMP_PROC_BIND=true"}), "2 of 2\n");
  EXPECT_EQ(probe({"OMP_PLACES=threads"}), "2 of 2\n");
  EXPECT_EQ(probe({"OMP_PROC_BIND=true", "taskset", "-c", first_}), "1 of 1\n");
}

TEST_F(Launched, RanksDivideAMaskThatTheyShare) {
  EXPECT_EQ(under_mpirun({"1", "env", "OMP_PROC_BIND=close"}), "2 of 2\n");
  EXPECT_EQ(under_mpirun({"2"}), "1 of 2\n1 of 2\n");
  EXPECT_EQ(under_mpirun({"2", "env", "OMP_PROC_BIND=close"}), "1 of 2\n1 of 2\n");
  EXPECT_EQ(under_mpirun({"2", "taskset", "-c", first_}), "1 of 1\n1 of 1\n");
}

}  // namespace
}  // namespace gpushim
