#include "base/src/cgroup.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "support/shell.hpp"

namespace knightwalk::test {

using namespace base_detail;

namespace {

CgroupLimits limits_of(const std::map<std::string, std::string>& files) {
  const Shell shell;
  for (const auto& file : files) {
    std::filesystem::create_directories((shell.folder() / file.first).parent_path());
    shell.write(file.first, file.second);
  }
  return read_cgroup_limits(shell.folder());
}

TEST(Cgroup, OfVersionTwoHasTheTightestLimitOfItsAncestors) {
  const CgroupLimits limits = limits_of(
      {{"proc/self/mountinfo",
        "22 1 8:1 / / rw - ext4 /dev/sda rw\n30 22 0:26 / /cg rw shared:9 - cgroup2 cgroup2 rw\n"},
       {"proc/self/cgroup", "0::/slurm/job_7/step_0\n"},
       {"cg/slurm/cpu.max", "800000 100000\n"},
       {"cg/slurm/job_7/memory.max", "4000000000\n"},
       {"cg/slurm/job_7/step_0/memory.max", "max\n"},
       {"cg/slurm/job_7/step_0/cpu.max", "max 100000\n"},
       {"cg/slurm/job_8/memory.max", "1000\n"}});
  EXPECT_EQ(limits.bytes, 4e9);
  EXPECT_EQ(limits.cores, 8);
}

TEST(Cgroup, OfVersionOneIsFoundUnderAContainersOwnMounts) {
  const CgroupLimits limits = limits_of(
      {{"proc/self/mountinfo",
        "40 30 0:31 /docker/ab /cg/memory ro - cgroup cgroup rw,memory\n"
        "41 30 0:32 /docker/ab /cg/cpu ro - cgroup cgroup rw,cpu,cpuacct\n"},
       {"proc/self/cgroup", "5:memory:/docker/ab/inner\n3:cpu,cpuacct:/docker/ab/other\n"},
       {"cg/memory/memory.limit_in_bytes", "9223372036854771712\n"},
       {"cg/memory/inner/memory.limit_in_bytes", "500000000\n"},
       {"cg/memory/other/memory.limit_in_bytes", "1000\n"},
       {"cg/cpu/cpu.cfs_quota_us", "150000\n"},
       {"cg/cpu/cpu.cfs_period_us", "100000\n"},
       {"cg/cpu/other/cpu.cfs_quota_us", "-1\n"},
       {"cg/cpu/other/cpu.cfs_period_us", "100000\n"}});
  EXPECT_EQ(limits.bytes, 5e8);
  EXPECT_EQ(limits.cores, 1.5);
}

TEST(Cgroup, SetsNoLimitWhereThereIsNone) {
  EXPECT_TRUE(std::isinf(limits_of({}).bytes) && std::isinf(limits_of({}).cores));
}

}  // namespace
}  // namespace knightwalk::test
