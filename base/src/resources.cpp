#include "knightwalk/base/resources.hpp"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "base/src/cgroup.hpp"
#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk {
namespace {

constexpr double kMegabyte = 1e6;

double usable_bytes() {
  double bytes =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
  }
  // In a container or a batch job, the physical memory is the host's.
  bytes = std::min(bytes, base_detail::cgroup_limits().bytes);
  return bytes;
}

}  // namespace

double thread_cpu_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

double process_cpu_seconds() {
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  return static_cast<double>(children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
         1e-6 * static_cast<double>(children.ru_utime.tv_usec + children.ru_stime.tv_usec) +
         static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

bool fits_memory(double bytes) {
  return bytes < 10 * kMegabyte || bytes <= 0.9 * usable_bytes();  // Small jobs need not ask.
}

void require_steps_one_by_one(std::int64_t steps, std::string_view job, std::string_view remedy) {
  if (steps <= kMaxStepsOneByOne) return;
  throw TooExpensive(fmt::format("{} takes at most {} steps, not {}", job,
                                 grouped(kMaxStepsOneByOne), grouped(steps)),
                     remedy);
}

void require_time(double estimated_seconds, std::string_view job, std::string_view remedy) {
  if (estimated_seconds <= kMaxSeconds) return;
  throw TooExpensive(fmt::format("{} would take about {}, and the limit is {}", job,
                                 duration_text(estimated_seconds), duration_text(kMaxSeconds)),
                     remedy);
}

void require_memory(double bytes, std::string_view job, std::string_view remedy) {
  if (fits_memory(bytes)) return;
  throw TooExpensive(fmt::format("{} needs {:.0f} MB of memory, too much of the {:.0f} MB here",
                                 job, bytes / kMegabyte, usable_bytes() / kMegabyte),
                     remedy);
}

}  // namespace knightwalk
