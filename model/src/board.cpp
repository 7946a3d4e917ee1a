#include "knightwalk/model/board.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk {
namespace {

/// Each cell has one number in a layout, and holds a trap at every density above that.
bool is_below(Fingerprint layout, std::int64_t index, double density) {
  return static_cast<double>(static_cast<std::int64_t>(layout.add(index).add(0).value() >> 11U)) <
         density * 0x1p53;
}

/// Saved fingerprints hold the number of the one rule of edges that are alike.
int number_of(Edges edges) {
  const auto rows = static_cast<int>(edges.rows);
  if (edges.are_alike()) return rows;
  return 64 + 16 * rows + 4 * static_cast<int>(edges.cols) + static_cast<int>(edges.layers);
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

Board::Board(int rows, int cols, const std::vector<Cell>& blocked) : rows_(rows), cols_(cols) {
  if (std::min(rows, cols) < 1 || std::max(rows, cols) > kMaxSide) {
    throw BadInput(fmt::format("a board cannot be {}x{}; give each side 1 to {} cells", rows, cols,
                               grouped(kMaxSide)));
  }
  if (!blocked.empty()) *this = with_blocked(blocked);
}

Board Board::from_mask(int rows, int cols, const std::vector<bool>& blocked) {
  return Board(rows, cols).with_mask(blocked);
}

Board Board::box(int rows, int cols, int layers) {
  Board board(rows, cols);
  board.layers_ = layers;
  board.dimensions_ = 3;
  if (layers < 1 || layers > kMaxSide || board.cells() > kMaxCells) {
    throw BadInput(fmt::format("a board cannot be {}; give each side 1 to {} cells, and {} in all",
                               to_string(board), grouped(kMaxSide), grouped(kMaxCells)));
  }
  return board.with({});
}

void Board::require_on_board(Cell cell, std::string_view what) const {
  if (std::min({cell.row, cell.col, cell.layer}) >= 0 && cell.row < rows_ && cell.col < cols_ &&
      cell.layer < layers_)
    return;
  throw BadInput(fmt::format(
      "{} {} is off the {} board; rows and columns count from 0, so the last cell is {}", what,
      to_string(cell, cell.layer == 0 ? dimensions_ : 3), to_string(*this),
      to_string(cell_at(cells() - 1), dimensions_)));
}

Board Board::with_blocked(const std::vector<Cell>& blocked) const {
  std::vector<bool> mask(cells());
  for (const Cell cell : blocked) {
    require_on_board(cell, "blocked cell");
    mask[index_of(cell)] = true;
  }
  return with_mask(mask);
}

Board Board::with_mask(const std::vector<bool>& blocked) const {
  if (std::ssize(blocked) != cells()) {
    throw BadInput(fmt::format("a {} board needs a mask of {} cells, not {}", to_string(*this),
                               cells(), blocked.size()));
  }
  Board board = *this;
  board.set_holes(blocked);
  return board.with(rules());
}

void Board::set_holes(const std::vector<bool>& blocked) {
  Holes holes;
  Fingerprint fingerprint;
  fingerprint.add(rows_).add(cols_);
  for (std::size_t first = 0; first < blocked.size(); first += 64) {
    std::uint64_t word = 0;
    for (std::size_t bit = 0; bit < 64; ++bit) {
      const bool closed =
          first + bit >= blocked.size() || blocked[first + bit] || is_blocked_at(first + bit);
      word |= static_cast<std::uint64_t>(closed) << bit;
    }
    holes.blocked_bits.push_back(word);
    holes.open_before_word.push_back(static_cast<std::int32_t>(holes.open_cells));
    holes.open_cells += std::popcount(~word);
    fingerprint.add(word);
  }
  if (holes.open_cells == 0) {
    throw BadInput("every cell of the board is blocked; leave at least one open");
  }
  holes.fingerprint = fingerprint.value();
  if (holes.open_cells < cells()) holes_ = std::make_shared<const Holes>(std::move(holes));
}

Cell Board::open_cell(std::int64_t index) const {
  if (holes_) {
    const auto& before = holes_->open_before_word;
    const auto word = std::upper_bound(before.begin(), before.end(), index) - before.begin() - 1;
    std::uint64_t open = ~holes_->blocked_bits[word];
    for (std::int64_t skip = index - before[word]; skip > 0; --skip) open &= open - 1;
    index = word * 64 + std::countr_zero(open);
  }
  return cell_at(index);
}

std::vector<Cell> Board::blocked_cells() const {
  std::vector<Cell> blocked;
  for (std::int64_t index = 0; holes_ && index < cells(); ++index) {
    if (is_blocked_at(index)) blocked.push_back(cell_at(index));
  }
  return blocked;
}

bool operator==(const Board& a, const Board& b) {
  if (a.rows_ != b.rows_ || a.cols_ != b.cols_ || a.fingerprint() != b.fingerprint()) return false;
  return a.holes_ == b.holes_ ||
         (a.holes_ && b.holes_ && a.holes_->blocked_bits == b.holes_->blocked_bits);
}

std::string to_string(Cell cell) { return fmt::format("{},{}", cell.row, cell.col); }

std::string to_string(Cell cell, int coordinates) {
  if (coordinates == 1) return std::to_string(cell.row);
  return coordinates == 2 ? to_string(cell) : fmt::format("{},{}", to_string(cell), cell.layer);
}

std::string to_string(const Board& board) {
  if (board.dimensions() == 2) return fmt::format("{}x{}", board.rows(), board.cols());
  return fmt::format("{}x{}x{}", board.rows(), board.cols(), board.layers());
}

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
  hash.add(number_of(lattice.edges)).add(static_cast<int>(lattice.walls));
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
  if (lattice.conductances) hash.add(lattice.conductances->fingerprint());
  if (lattice.first_return) hash.add("first return");
  rules.fingerprint = hash.value();
  const bool is_plain = dimensions_ == 2 && rules.targets.empty() && !lattice.hazards &&
                        !lattice.traps && !lattice.conductances && !lattice.first_return &&
                        lattice.edges == Boundary::lose && lattice.walls == Boundary::lose;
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
  if (dimensions_ == 2) lattice.edges.layers = lattice.edges.cols;
  if (!has_blocked_cells()) lattice.walls = Boundary::lose;
  if (lattice.hazards && lattice.hazards->count() == 0) lattice.hazards = nullptr;
  if (lattice.hazards && lattice.hazards->end() > cells()) {
    throw BadInput(fmt::format("there are hazards for more cells than the {} board has; give {}",
                               to_string(*this), grouped(cells())));
  }
  if (lattice.conductances && std::ssize(lattice.conductances->values()) != cells()) {
    throw BadInput(fmt::format("there are {} for the {} board; give {}",
                               counted(lattice.conductances->values().size(), "conductance"),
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
