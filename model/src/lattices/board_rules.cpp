// The parts of Board that make it a lattice.
#include <fmt/format.h>

#include <algorithm>

#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/model/board.hpp"

namespace knightwalk {

namespace {

/// Each cell has one number in a layout, and holds a trap at every density above that.
bool is_below(Fingerprint layout, std::int64_t index, double density) {
  return static_cast<double>(static_cast<std::int64_t>(layout.add(index).add(0).value() >> 11U)) <
         density * 0x1p53;
}

void require_sound(const Traps& traps) {
  if (!(traps.density >= 0 && traps.density <= 1)) {
    throw BadInput(
        fmt::format("{} is no density of traps; give 0 to 1, as in 0.01 or 1%", traps.density));
  }
  if (!(traps.chance >= kLeastHazard && traps.chance <= 1)) {
    throw BadInput(fmt::format("a trap cannot have a chance of {}; give one above 0, and up to 1",
                               traps.chance));
  }
  if (traps.layouts < 1 || traps.layouts > kMaxLayouts) {
    throw BadInput(fmt::format("cannot take {} layouts; ask for 1 to {}", traps.layouts,
                               grouped(kMaxLayouts)));
  }
}

std::shared_ptr<const Hazards> traps_of_layout(const Traps& traps, std::uint64_t number,
                                               std::int64_t cells) {
  const Fingerprint layout = Fingerprint().add(traps.seed).add(number);
  const Hazard trap(traps.chance);
  Hazards hazards;
  for (std::int64_t index = 0; index < cells; ++index) {
    if (is_below(layout, index, traps.density) && index != traps.cleared) hazards.add(index, trap);
  }
  return std::make_shared<const Hazards>(std::move(hazards));
}

}  // namespace

bool Traps::holds(std::uint64_t number, std::int64_t index) const {
  return is_below(Fingerprint().add(seed).add(number), index, density);
}

const Lattice& Board::lattice() const {
  static const Lattice plain;
  return rules_ ? rules_->lattice : plain;
}

bool Board::is_target(Cell cell) const {
  return std::binary_search(targets().begin(), targets().end(), cell);
}

Board::Rules Board::rules() const { return rules_ ? *rules_ : Rules(); }

Board Board::with(Rules rules) const {
  const Lattice& lattice = rules.lattice;
  Fingerprint hash;
  hash.add(blocked_fingerprint()).add(dimensions_).add(layers_);
  hash.add(static_cast<int>(lattice.edges)).add(static_cast<int>(lattice.walls));
  hash.add(lattice.hazards ? lattice.hazards->fingerprint() : 0).add(rules.targets.size());
  for (const Cell cell : rules.targets) {
    require_on_board(cell, "target");
    if (is_blocked(cell)) {
      throw BadInput(fmt::format("target {} is a blocked cell; choose an open one",
                                 to_string(cell, dimensions_)));
    }
    hash.add(index_of(cell));
  }
  if (const std::optional<Traps>& traps = lattice.traps) {
    hash.add(std::bit_cast<std::uint64_t>(traps->density));
    hash.add(std::bit_cast<std::uint64_t>(traps->chance)).add(traps->seed).add(traps->cleared);
    // A layout is the same however many there are.
    hash.add(traps->layout ? *traps->layout : ~traps->layouts);
  }
  rules.fingerprint = hash.value();
  const bool is_plain = dimensions_ == 2 && rules.targets.empty() && !lattice.hazards &&
                        !lattice.traps && lattice.edges == Boundary::lose &&
                        lattice.walls == Boundary::lose;
  Board board = *this;
  board.rules_ = is_plain ? nullptr : std::make_shared<const Rules>(std::move(rules));
  return board;
}

Board Board::with_targets(std::vector<Cell> targets) const {
  Rules changed = rules();
  if (targets.empty()) throw BadInput("no target is given; write cells, as in \"3,0 3,2\"");
  std::sort(targets.begin(), targets.end());
  targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
  changed.targets = std::move(targets);
  return with(std::move(changed));
}

Board Board::with_rules(Lattice lattice) const {
  Rules changed = rules();
  if (lattice.walls == Boundary::wrap)
    throw BadInput("a wall cannot wrap; choose " + choices(kWallRules));
  if (!has_blocked_cells()) lattice.walls = Boundary::lose;
  if (lattice.hazards && lattice.hazards->count() == 0) lattice.hazards = nullptr;
  if (lattice.hazards && lattice.hazards->end() > cells()) {
    throw BadInput(fmt::format("there are hazards for more cells than the {} board has; give {}",
                               to_string(*this), grouped(cells())));
  }
  changed.hazards.clear();
  if (lattice.hazards) changed.hazards.push_back(lattice.hazards);
  if (const std::optional<Traps>& traps = lattice.traps) {
    require_sound(*traps);
    if (traps->layout) changed.hazards.push_back(traps_of_layout(*traps, *traps->layout, cells()));
  }
  changed.lattice = std::move(lattice);
  return with(std::move(changed));
}

}  // namespace knightwalk
