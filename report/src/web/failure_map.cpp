#include "report/src/web/failure_map.hpp"

#include "knightwalk/base/limits.hpp"
#include "knightwalk/model/problem.hpp"
#include "report/src/web/tiling.hpp"

namespace knightwalk::report_detail {
namespace {

Tiling failure_tiling(const Board& board) { return {whole_area(board), 40}; }

}  // namespace

void FailureMap::add(const Problem& problem, bool is_rejected, double error) {
  constexpr std::size_t kMostTiles = 4'000'000;
  if (problem.board.chain() != nullptr || problem.start.is_uniform()) return;
  if (!last_ || last_->board != problem.board || last_->moves != problem.moves) {
    last_ = problem;
    hash_ = hash_of(problem.board, problem.moves).value();
  }
  const Tiling tiling = failure_tiling(problem.board);
  auto frame = frames_.find({hash_, problem.steps});
  if (frame == frames_.end()) {
    if (tiles_ > kMostTiles) return;
    // A frame costs some tiles' worth besides its own.
    tiles_ += tiling.tiles() + 16;
    frame = frames_.try_emplace({hash_, problem.steps}, tiling.tiles()).first;
  }
  Tile& tile = frame->second[tiling.tile_of(problem.start.cell())];
  tile.is_tried = true;
  tile.is_rejected |= is_rejected;
  if (is_rejected)
    tile.worst = std::max(tile.worst, static_cast<float>(std::clamp(error, 1e-30, 1e30)));
}

std::optional<Section> FailureMap::section(const Problem& failure) const {
  constexpr auto kAcceptedFill = "#cfe3f3";
  const Board& board = failure.board;
  const auto frame = frames_.find({hash_of(board, failure.moves).value(), failure.steps});
  if (frame == frames_.end() || failure.start.is_uniform()) return std::nullopt;
  const Tiling tiling = failure_tiling(board);
  ColourScale scale;
  for (const Tile& tile : frame->second) scale.add(tile.worst);
  HeatMap map = tiling.blank_map();
  map.heading = "after " + steps_text(failure.steps) + (failure.steps == 1 ? " step" : " steps");
  map.bar = scale.bar(ColourMap::oranges, "relative error of a rejected answer",
                      scale.needs_logarithms());
  map.highlighted = tiling.tile_of(failure.start.cell());
  Section section{"board", "The solver's error on " + board_name(board),
                  "At the step of the smallest failure, which the ring marks. Where the truth is "
                  "0, an error counts as 1." +
                      tiling.pooling_text("worst") +
                      (board.layers() > 1 ? " Each tile shows its worst layer." : "")};
  std::map<std::string, std::string> legend;
  for (const Tile& tile : frame->second) {
    const Cell cell = tiling.first_cell(map.tiles.size());
    std::string state = tile.is_tried ? "accepted" : "not tried";
    if (!tile.is_tried && tiling.side() == 1 && board.layers() == 1 && board.is_blocked(cell))
      state = "blocked";
    std::string fill = tile.is_tried ? kAcceptedFill : "#fff";
    if (state == "blocked") fill = kBlockedFill;
    if (tile.is_rejected) {
      state = "rejected";
      fill = colour_at(ColourMap::oranges, scale.share_of(tile.worst, scale.needs_logarithms()));
    } else {
      legend[state] = fill;
    }
    const Value error = tile.is_rejected ? significant(tile.worst, 3) : Value();
    map.tiles.push_back(
        {fill, fmt::format("cell {}: {} {}", to_string(cell), state, error.text())});
    section.data.push_back(
        {{"row", cell.row}, {"col", cell.col}, {"state", state}, {"relative_error", error}});
  }
  for (const auto& entry : legend) map.legend.push_back({entry.second, entry.first});
  section.svg = map.svg();
  return section;
}

}  // namespace knightwalk::report_detail
