#include "knightwalk/base/machine.hpp"

#include <fmt/format.h>
#include <hwy/targets.h>
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/src/cgroup.hpp"
#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk {

InstructionSet::InstructionSet() : InstructionSet(supported().front()) {}

std::vector<InstructionSet> InstructionSet::supported() {
  // Asking the processor is slow in a virtual machine. The portable target runs anywhere.
  static const std::int64_t targets =
      (hwy::SupportedTargets() | HWY_SCALAR | HWY_EMU128) & HWY_TARGETS;
  std::vector<InstructionSet> sets;
  for (std::int64_t rest = targets; rest != 0; rest &= rest - 1) {
    sets.push_back(InstructionSet(rest & -rest));
  }
  return sets;
}

InstructionSet InstructionSet::named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const InstructionSet set : supported()) {
    if (folded(set.name()) == folded(name)) return set;
    names.push_back(set.name());
  }
  throw BadInput(fmt::format("no instruction set {} runs on this machine; choose {}",
                             in_quotes(name), alternatives(names)));
}

std::string_view InstructionSet::name() const { return hwy::TargetName(target_); }

std::size_t InstructionSet::dispatch_index() const {
  hwy::ChosenTarget chosen;
  chosen.Update(target_);
  return chosen.GetIndex();
}

int Machine::thread_count() const {
  if (threads < 0 || threads > kMaxThreads) {
    throw BadInput(fmt::format("cannot run on {} threads; give 1 to {}, or 0 for every core",
                               threads, kMaxThreads));
  }
  if (threads != 0) return threads;
  // OpenMP sees the cores that this process may use, but not a quota of time on them. A number of
  // threads that the user has set is kept.
  const int offered = omp_get_max_threads();
  const double quota = std::getenv("OMP_NUM_THREADS") == nullptr
                           ? std::ceil(base_detail::cgroup_limits().cores)
                           : kMaxThreads;
  return static_cast<int>(std::min({static_cast<double>(offered), double{kMaxThreads}, quota}));
}

}  // namespace knightwalk
