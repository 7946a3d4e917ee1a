#include "knightwalk/sim/instruction_set.hpp"

#include <fmt/core.h>
#include <hwy/targets.h>

#include <stdexcept>

#include "knightwalk/model/wording.hpp"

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
  throw std::invalid_argument(fmt::format("no instruction set {} runs on this machine; choose {}",
                                          in_quotes(name), alternatives(names)));
}

std::string_view InstructionSet::name() const { return hwy::TargetName(target_); }

}  // namespace knightwalk
