/// The limits that Docker, Slurm or systemd put on this process, through Linux's control groups.
#pragma once

#include <filesystem>
#include <limits>

namespace knightwalk::base_detail {

/// Infinite where there is none.
struct CgroupLimits {
  double bytes = std::numeric_limits<double>::infinity();
  double cores = std::numeric_limits<double>::infinity();
};

/// The tightest of this process's groups and all groups above them, in version 1 or 2. `root`
/// stands for the root of the file system.
[[nodiscard]] CgroupLimits read_cgroup_limits(const std::filesystem::path& root);

/// The limits of this system, which are read once.
[[nodiscard]] const CgroupLimits& cgroup_limits();

}  // namespace knightwalk::base_detail
