#include "report/src/web/grid_map.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "report/src/rounding.hpp"
#include "report/src/web/figures.hpp"
#include "report/src/web/heat_map.hpp"

namespace knightwalk::report_detail {
namespace {

template <class Key>
std::vector<Key> every_nth(const std::set<Key>& all, std::size_t most) {
  const std::size_t stride = (all.size() + most - 1) / most;
  std::vector<Key> kept;
  std::size_t index = 0;
  for (const Key& value : all) {
    if (index++ % stride == 0) kept.push_back(value);
  }
  return kept;
}

template <class Key>
std::size_t bin_of(const std::vector<Key>& firsts, Key value) {
  if (value < firsts.front())
    throw BadInput("a case lies outside the grids of its trial; list its board and steps");
  return std::upper_bound(firsts.begin(), firsts.end(), value) - firsts.begin() - 1;
}

std::string steps_in_words(std::int64_t steps) {
  return steps == kEndless ? "no limit on the steps" : counted(steps, "step");
}

}  // namespace

GridMap::GridMap(const Cases& cases)
    : is_chain_(cases.grids().front().boards.front().chain() != nullptr) {
  std::set<Label> sizes;
  std::set<std::int64_t> steps;
  for (const Grid& grid : cases.grids()) {
    for (const Board& board : grid.boards) {
      if (!is_chain_) {
        sizes.insert(row_of({board}));
        continue;
      }
      const StartList starts(board, grid.starts);
      for (const std::int64_t index :
           evenly_spaced(static_cast<std::int64_t>(starts.size()) - 1, 1000))
        sizes.insert(row_of({board, grid.moves, starts.part(index, 1).front()}));
    }
    steps.insert(grid.steps.list().begin(), grid.steps.list().end());
  }
  sizes_ = every_nth(sizes, 60);
  steps_ = every_nth(steps, 101);
  is_binned_ = sizes_.size() < sizes.size() || steps_.size() < steps.size();
  tiles_.resize(sizes_.size() * steps_.size());
}

GridMap::Label GridMap::row_of(const Problem& problem) const {
  const Board& board = problem.board;
  if (!is_chain_) return {board.rows(), board.cols(), board.dimensions() == 3 ? board.layers() : 0};
  return {problem.start.is_uniform() ? 1 : 0, problem.start.cell().row, 0};
}

std::string GridMap::name_of(Label row) const {
  if (is_chain_) return to_string(row[0] == 1 ? Start::uniform() : Start::state(row[1]));
  return to_string(row[2] == 0 ? Board(row[0], row[1]) : Board::box(row[0], row[1], row[2]));
}

std::size_t GridMap::tile_of(const Problem& problem) const {
  return bin_of(sizes_, row_of(problem)) * steps_.size() + bin_of(steps_, problem.steps);
}

void GridMap::add(const Problem& problem, Outcome outcome, Probability error) {
  Tile& tile = tiles_[tile_of(problem)];
  ++tile.cases;
  if (outcome == Outcome::fail) ++tile.rejected;
  if (outcome == Outcome::inconclusive) ++tile.unresolved;
  if (outcome == Outcome::pass) tile.worst = std::max(tile.worst, error);
}

Section GridMap::section(const std::string& quantity, const std::string& nothing,
                         const std::optional<Problem>& highlighted) const {
  Section section{"grid-map", "The grid",
                  is_chain_ ? "Each tile shows a start at a step count."
                            : "Each tile shows the worst start of a board at a step count."};
  if (is_binned_) section.caption += " Neighbours share a tile, which is named by its first.";
  if (highlighted) section.caption += " The ring marks the smallest failure.";

  const char* const axis = is_chain_ ? "start" : "board";
  HeatMap map{{axis, {}}, {"steps", {}}};
  for (const auto& size : sizes_) map.rows.names.push_back(name_of(size));
  for (const std::int64_t steps : steps_)
    map.cols.names.push_back(steps == kEndless ? "inf" : walks_text(steps));
  if (highlighted) map.highlighted = tile_of(*highlighted);

  std::set<double> decades;
  for (const Tile& tile : tiles_) {
    if (!tile.worst.is_zero() && tile.rejected + tile.unresolved == 0)
      decades.insert(tile.worst.log10());
  }
  const double high = decades.empty() ? 0 : std::ceil(*decades.rbegin());
  const double low = std::min(high - 1, decades.empty() ? 0 : std::floor(*decades.begin()));
  if (!decades.empty())
    map.bar = {ColourMap::blues, quantity, fmt::format("10^{}", low),
               fmt::format("10^{}", high + 0)};

  std::map<std::string, std::string> legend;

  for (const Tile& tile : tiles_) {
    const std::string& board = map.rows.names[map.tiles.size() / steps_.size()];
    const std::int64_t steps = steps_[map.tiles.size() % steps_.size()];
    HeatMap::Tile& drawn = map.tiles.emplace_back(
        HeatMap::Tile{"", fmt::format("{}, {}: ", board, steps_in_words(steps))});
    if (tile.rejected > 0) {
      drawn.fill = legend["rejected"] = kRejectedFill;
      drawn.tooltip += fmt::format("{} of {} rejected", tile.rejected, tile.cases);
    } else if (tile.unresolved > 0) {
      drawn.fill = legend["unresolved"] = kUnresolvedFill;
      drawn.tooltip += fmt::format("{} of {} unresolved", tile.unresolved, tile.cases);
    } else if (tile.cases == 0) {
      drawn.fill = legend["not judged"] = "#fff";
      drawn.tooltip += "not judged";
    } else if (tile.worst.is_zero()) {
      drawn.fill = legend[nothing] = "#bdbdbd";
      drawn.tooltip += nothing;
    } else {
      drawn.fill = colour_at(ColourMap::blues, (tile.worst.log10() - low) / (high - low));
      drawn.tooltip += error_text(tile.worst);
    }
    section.data.push_back({{axis, board},
                            {"steps", steps_text(steps)},
                            {"cases", tile.cases},
                            {"rejected", tile.rejected},
                            {"unresolved", tile.unresolved},
                            {"worst_of_passed", significant(tile.worst, 4)}});
  }
  for (const auto& key : legend) map.legend.push_back({key.second, key.first});
  section.svg = map.svg();
  return section;
}

}  // namespace knightwalk::report_detail
