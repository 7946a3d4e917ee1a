#include "report/src/web/figures.hpp"
#include "report/src/web/tiling.hpp"

namespace knightwalk::report_detail {
namespace {

constexpr auto kTargetFill = "#e69f00";

struct Contents {
  double hazard = 0;
  std::uint64_t cells = 0;
  std::uint64_t blocked = 0;
  bool has_target = false;
};

double hazard_at(const Board& board, Cell cell) {
  double lost = 0;
  for (const auto& hazards : board.hazards())
    lost += (1 - lost) * hazards->at(board.index_of(cell)).chance();
  return lost;
}

}  // namespace

Section lattice_map(const Problem& problem) {
  const Board& board = problem.board;
  const Tiling tiling = Tiling::of_slice(problem, 100);
  std::vector<Contents> tiles(tiling.tiles());
  tiling.for_each_cell([&](Cell cell) {
    Contents& tile = tiles[tiling.tile_of(cell)];
    ++tile.cells;
    tile.blocked += board.is_blocked(cell) ? 1 : 0;
    tile.has_target |= board.is_target(cell);
    if (!board.is_blocked(cell)) tile.hazard = std::max(tile.hazard, hazard_at(board, cell));
  });
  ColourScale scale;
  for (const Contents& tile : tiles) scale.add(tile.hazard);

  Section section{"lattice", "The board",
                  "A hazard is the chance of being lost when a step ends on the cell." +
                      tiling.pooling_text("greatest hazard, or else any blocked cell,")};
  HeatMap map = tiling.blank_map();
  if (!scale.most().is_zero())
    map.bar = scale.bar(ColourMap::blues, "hazard", scale.needs_logarithms());
  if (board.has_blocked_cells()) map.legend.push_back({kBlockedFill, "blocked"});
  if (board.has_targets()) map.legend.push_back({kTargetFill, "target"});
  for (const Contents& tile : tiles) {
    const Cell cell = tiling.first_cell(map.tiles.size());
    std::pair<std::string, std::string> shown{"#fff", "open"};
    if (tile.blocked > 0) shown = {kBlockedFill, "blocked"};
    if (tile.hazard > 0) {
      shown = {colour_at(ColourMap::blues, scale.share_of(tile.hazard, scale.needs_logarithms())),
               fmt::format("hazard {:.6g}", tile.hazard)};
    }
    if (tile.has_target) shown = {kTargetFill, "target"};
    map.tiles.push_back(
        {shown.first,
         fmt::format("cell {}: {}", to_string(cell, board.dimensions()), shown.second)});
    if (shown.second == "open") continue;
    section.data.push_back({{"row", cell.row},
                            {"col", cell.col},
                            {"hazard", number(tile.hazard)},
                            {"blocked", tile.blocked},
                            {"target", tile.has_target ? 1 : 0}});
  }
  if (!problem.start.is_uniform()) {
    map.highlighted = tiling.tile_of(problem.start.cell());
    section.caption += " The ring marks the start.";
  }
  section.svg = map.svg();
  return section;
}

}  // namespace knightwalk::report_detail
