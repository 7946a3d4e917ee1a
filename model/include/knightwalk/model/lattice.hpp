/// The rules that make a lattice of a board: its edges, walls, hazards and random traps.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "knightwalk/base/named.hpp"
#include "knightwalk/model/hazards.hpp"

namespace knightwalk {

/// What a move off the board, or onto a blocked cell, does.
enum class Boundary : std::uint8_t {
  lose,
  /// The piece comes in on the opposite side. It is only for edges.
  wrap,
  /// The step is spent in place.
  stay,
  /// The move is not among those that are drawn. A piece with none left stays.
  redraw,
};

inline constexpr std::array<Named<Boundary>, 4> kEdgeRules{{{"lose", Boundary::lose},
                                                            {"wrap", Boundary::wrap},
                                                            {"stay", Boundary::stay},
                                                            {"redraw", Boundary::redraw}}};
inline constexpr std::array<Named<Boundary>, 3> kWallRules{
    {{"lose", Boundary::lose}, {"stay", Boundary::stay}, {"redraw", Boundary::redraw}}};

/// In each layout, each cell but a fixed start holds a trap with the chance `density`. A problem's
/// value is the mean over the layouts. A layout's traps are among those of any greater density.
struct Traps {
  double density = 0;
  /// A trap is a hazard of this much, besides any that its cell has.
  double chance = 1;
  std::uint64_t layouts = 100;
  std::uint64_t seed = 1;
  /// Model::layout() sets these: which one layout it is, and the index of a start whose trap is
  /// left out.
  std::optional<std::uint64_t> layout{};
  std::int64_t cleared = -1;

  /// Whether that layout has a trap on the cell with that index, unless it is the start.
  [[nodiscard]] bool holds(std::uint64_t number, std::int64_t index) const;
};

struct Lattice {
  Boundary edges = Boundary::lose;
  Boundary walls = Boundary::lose;
  /// A step that ends on a target counts, whatever the hazard there.
  std::shared_ptr<const Hazards> hazards{};
  std::optional<Traps> traps{};
  /// Where the hazards were read from, for replay commands.
  std::string hazard_file{};
};

}  // namespace knightwalk
