#include "base/src/cgroup.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "knightwalk/base/text.hpp"

namespace knightwalk::base_detail {
namespace {

namespace fs = std::filesystem;

/// "max" in version 2, and -1 in version 1, mean that there is no limit.
void heed_limits_in(const fs::path& group, CgroupLimits& limits) {
  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    if (double bytes = 0; std::ifstream(group / name) >> bytes && bytes > 0)
      limits.bytes = std::min(limits.bytes, bytes);
  }
  double quota = 0;
  double period = 0;
  const bool has_quota = std::ifstream(group / "cpu.max") >> quota >> period ||
                         (std::ifstream(group / "cpu.cfs_quota_us") >> quota &&
                          std::ifstream(group / "cpu.cfs_period_us") >> period);
  if (has_quota && quota > 0 && period > 0) limits.cores = std::min(limits.cores, quota / period);
}

struct Mount {
  /// The group that is seen at `folder`. In a container it may be the container's own.
  fs::path group;
  fs::path folder;
  /// For version 1, they include the controllers. Empty for version 2.
  std::vector<std::string> options;
};

std::vector<Mount> cgroup_mounts(const fs::path& root) {
  std::vector<Mount> mounts;
  std::ifstream table(root / "proc/self/mountinfo");
  // ID PARENT DEVICE ROOT FOLDER OPTIONS... - TYPE SOURCE OPTIONS
  for (std::string line; std::getline(table, line);) {
    std::istringstream fields(line);
    std::string word;
    std::string group;
    std::string folder;
    fields >> word >> word >> word >> group >> folder;
    while (fields >> word && word != "-") {
    }
    std::string type;
    fields >> type >> word >> word;
    if (type != "cgroup" && type != "cgroup2") continue;
    mounts.push_back(
        {group, root / fs::path(folder).relative_path(), split(type == "cgroup" ? word : "", ",")});
  }
  return mounts;
}

}  // namespace

CgroupLimits read_cgroup_limits(const fs::path& root) {
  CgroupLimits limits;
  const std::vector<Mount> mounts = cgroup_mounts(root);
  std::ifstream memberships(root / "proc/self/cgroup");
  // ID:CONTROLLERS:GROUP
  for (std::string id, names, group; std::getline(memberships, id, ':') &&
                                     std::getline(memberships, names, ':') &&
                                     std::getline(memberships, group);) {
    const std::vector<std::string> controllers = split(names, ",");
    for (const Mount& mount : mounts) {
      const bool holds_group =
          controllers.empty()
              ? mount.options.empty()
              : std::count(mount.options.begin(), mount.options.end(), controllers.front()) > 0;
      if (!holds_group) continue;
      fs::path folder = mount.folder;
      heed_limits_in(folder, limits);
      for (const fs::path& part : fs::path(group).lexically_relative(mount.group)) {
        if (part == "..") break;
        heed_limits_in(folder /= part, limits);
      }
    }
  }
  return limits;
}

const CgroupLimits& cgroup_limits() {
  static const CgroupLimits limits = read_cgroup_limits("/");
  return limits;
}

}  // namespace knightwalk::base_detail
