/// The loops that are compiled once for each instruction set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "knightwalk/model/machine.hpp"
#include "walkers/herd.hpp"
#include "walkers/plan.hpp"

namespace knightwalk {

/// The most steps that a pack takes while it is in the registers.
inline constexpr std::size_t kLongestRun = 16;

/// What a thread's kernels work on.
struct Workspace {
  Generators generators{};
  Herd herd;
  std::vector<Plane> wires;
};

struct Kernels {
  /// Takes one step for each entry of `alive`, and writes there how many walkers it left.
  void (*advance)(const Plan& plan, Workspace& work, std::span<std::uint64_t> alive);
  /// Puts every walker at one position.
  void (*place)(std::uint32_t position, Herd& herd);
  /// Puts each walker at the position that it draws.
  void (*scatter)(const Lottery& positions, Workspace& work);
  /// Copies the living, in order, to the front of `to`.
  void (*compact)(const Herd& from, Herd& to);
};

[[nodiscard]] Kernels kernels_for(const Plan& plan, InstructionSet set);

}  // namespace knightwalk
