#include "knightwalk/validate/suites.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "knightwalk/model/board_file.hpp"
#include "knightwalk/model/parse.hpp"

namespace knightwalk {
namespace {

/// Up to `first_few` + `spread` places in a list: its first few, and then evenly up to its last.
std::set<std::uint64_t> picks_from(std::uint64_t size, std::uint64_t first_few,
                                   std::uint64_t spread) {
  std::set<std::uint64_t> picks;
  for (std::uint64_t i = 0; i < std::min(size, first_few); ++i) picks.insert(i);
  for (std::uint64_t i = 1; i <= spread; ++i) picks.insert((size - 1) * i / spread);
  return picks;
}

Grid with_few_starts(const Grid& grid, const Model& model, Steps steps, std::uint64_t most = 7) {
  const StartList starts(model, grid.starts);
  Grid few{.models = {model}, .starts = {}, .steps = std::move(steps), .quantity = grid.quantity};
  for (const std::uint64_t pick :
       picks_from(starts.size(), 2, std::max<std::uint64_t>(most, 7) - 2)) {
    few.starts.emplace_back(starts.part(pick, 1).front());
  }
  return few;
}

/// About `cases` of the grid's cases on one model, but no fewer than 7 starts at 8 horizons.
Grid with_few_cases(const Grid& grid, const Model& model, std::uint64_t cases) {
  const std::uint64_t starts =
      std::min(StartList(model, grid.starts).size(),
               std::max<std::uint64_t>(7, cases / std::min<std::uint64_t>(grid.steps.size(), 20)));
  std::vector<Horizon> steps;
  for (const std::uint64_t step :
       picks_from(grid.steps.size(), 4, std::max<std::uint64_t>(8, cases / starts) - 4))
    steps.push_back(grid.steps.horizon(step));
  return with_few_starts(grid, model, Steps(steps), starts);
}

/// In the order in which the pieces first appear. Models without a piece form one group.
std::vector<std::vector<Model>> by_piece(const std::vector<Model>& models) {
  std::map<std::optional<std::string>, std::size_t> group_of;
  std::vector<std::vector<Model>> groups;
  for (const Model& model : models) {
    const auto [place, is_new] = group_of.try_emplace(field_text(model, "moves"), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(model);
  }
  return groups;
}

}  // namespace

Cases thorough_cases() {
  std::vector<Board> boards = parse_boards("1x7,2x9,5x8,8x5,6x20");
  for (const char* drawing : {"...\n...\n...\n#.#", ".....\n.....\n..#..\n.....\n.....",
                              "...##....\n...##..#.\n...##....\n#..##...."}) {
    boards.push_back(parse_board_drawing(drawing));
  }
  std::vector grids{classic_grid()};
  for (const char* piece :
       {"knight", "king", "1:2*3 -1:0*2 0:-1*4 2:-1 0:0", "1:1 -1:0 0:-1", "0:1*9 0:-1"}) {
    grids.push_back({.boards = boards,
                     .moves = parse_moves(piece),
                     .starts = {StartRule::all(), Start::uniform()},
                     .steps = Steps::range(0, 100)});
  }
  return Cases(std::move(grids));
}

Cases quick_cases(bool with_rectangles) {
  std::vector<Grid> grids;
  for (const Board& board :
       parse_boards(with_rectangles ? "1..4,3x5,6x4,8,12,25" : "1..4,8,12,25")) {
    grids.push_back(with_few_starts({}, board, {0, 1, 2, 3, 11, 30, 99, 100}));
  }
  return Cases(std::move(grids));
}

Cases quick_cases_of(const Grid& grid) {
  constexpr std::uint64_t kFewCases = 500;
  if (count_cases(grid) <= kFewCases) return grid;
  std::vector<Grid> grids;
  // Each piece comes with the same list of boards, and so is tried on the same picks.
  for (const std::vector<Model>& models : by_piece(models_of(grid))) {
    const std::set<std::uint64_t> boards = picks_from(models.size(), 4, 4);
    for (const std::uint64_t board : boards)
      grids.push_back(with_few_cases(grid, models[board], kFewCases / boards.size()));
  }
  return Cases(std::move(grids));
}

}  // namespace knightwalk
