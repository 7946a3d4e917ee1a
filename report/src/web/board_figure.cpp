#include "report/src/web/figures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>

#include "report/src/board_picture.hpp"
#include "report/src/web/heat_map.hpp"

namespace knightwalk::report_detail {
namespace {

constexpr std::int64_t kMostTilesPerSide = 40;
constexpr int kBoardColours = 64;
constexpr auto kZeroFill = "#fff";

/// A value for each tile; nothing where it is blocked.
struct BoardFrame {
  std::int64_t steps;
  std::vector<std::optional<Probability>> values;

  [[nodiscard]] Probability top() const {
    return std::max_element(values.begin(), values.end())->value_or(0.0);
  }
  [[nodiscard]] std::string label() const { return "after " + counted(steps, "step"); }

  [[nodiscard]] std::vector<std::string> texts() const {
    std::vector<std::string> texts;
    texts.reserve(values.size());
    for (const auto& value : values) texts.push_back(value ? to_string(*value, 6) : "blocked");
    return texts;
  }

  /// Indices into palette(). Each frame has its own scale, since survival decays geometrically.
  [[nodiscard]] std::vector<int> fills() const {
    const Probability most = top();
    std::vector<int> fills;
    for (const auto& value : values) {
      if (!value || value->is_zero()) {
        fills.push_back(value ? kBoardColours : kBoardColours + 1);
      } else {
        fills.push_back(
            static_cast<int>(std::lround((*value / most).to_double() * (kBoardColours - 1))));
      }
    }
    return fills;
  }
};

std::vector<std::string> palette() {
  std::vector<std::string> fills(kBoardColours);
  for (int i = 0; i < kBoardColours; ++i)
    fills[i] = colour_at(ColourMap::viridis, i / (kBoardColours - 1.0));
  fills.insert(fills.end(), {kZeroFill, kBlockedFill});
  return fills;
}

struct Animation {
  std::vector<std::int64_t> rows;
  std::vector<std::int64_t> cols;
  std::vector<BoardFrame> frames{};

  [[nodiscard]] std::size_t tiles() const { return rows.size() * cols.size(); }
  [[nodiscard]] Cell cell(std::size_t tile) const {
    return {static_cast<int>(rows[tile / cols.size()]), static_cast<int>(cols[tile % cols.size()])};
  }
};

std::string picture_of(const Animation& animation, const std::string& quantity,
                       const Board& board) {
  const BoardFrame& frame = animation.frames.back();
  HeatMap map{.rows = {"row", {}},
              .cols = {"column", {}},
              .heading = frame.label(),
              .bar = {{ColourMap::viridis, quantity, "0", to_string(frame.top(), 3)}},
              .legend = {{kZeroFill, "exactly 0"}},
              .has_square_tiles = true};
  if (board.has_blocked_cells()) map.legend.push_back({kBlockedFill, "blocked"});
  for (const std::int64_t row : animation.rows) map.rows.names.push_back(std::to_string(row));
  for (const std::int64_t col : animation.cols) map.cols.names.push_back(std::to_string(col));
  const std::vector<std::string> codes = palette();
  const std::vector<std::string> texts = frame.texts();
  for (const int fill : frame.fills()) {
    const std::size_t tile = map.tiles.size();
    map.tiles.push_back(
        {codes[fill], fmt::format("cell {}: {}", to_string(animation.cell(tile)), texts[tile])});
  }
  return map.svg();
}

/// The controls and data for player.js. It holds no text from the user, so nothing is escaped.
std::string player_of(const Animation& animation) {
  std::vector<std::string> places(animation.tiles());
  for (std::size_t tile = 0; tile < places.size(); ++tile)
    places[tile] = "cell " + to_string(animation.cell(tile));
  std::vector<std::string> frames;
  frames.reserve(animation.frames.size());
  for (const BoardFrame& frame : animation.frames) {
    frames.push_back(fmt::format(R"({{"label":"{}","top":"{}","fills":[{}],"values":["{}"]}})",
                                 frame.label(), to_string(frame.top(), 3),
                                 fmt::join(frame.fills(), ","),
                                 fmt::join(frame.texts(), R"(",")")));
  }
  return fmt::format(
      R"(<div class="player"><button type="button">Play</button><input type="range" aria-label="Steps" max="{0}" value="{0}"></div>
<p class="readout">Point at a cell for its value.</p>
<script type="application/json">{{"places":["{1}"],"palette":["{2}"],"frames":[{3}]}}</script>
)",
      frames.size() - 1, fmt::join(places, R"(",")"), fmt::join(palette(), R"(",")"),
      fmt::join(frames, ",\n"));
}

Section section_of(const Animation& animation, const std::string& title, std::string svg) {
  Section section{"board", title, "", {}, std::move(svg)};
  if (animation.frames.size() > 1) section.controls = player_of(animation);
  for (const BoardFrame& frame : animation.frames) {
    for (std::size_t tile = 0; tile < animation.tiles(); ++tile) {
      if (!frame.values[tile]) continue;
      section.data.push_back({{"steps", frame.steps},
                              {"row", animation.cell(tile).row},
                              {"col", animation.cell(tile).col},
                              {"value", significant(*frame.values[tile], 9)},
                              {"log10", log10_of(*frame.values[tile]), kLog10}});
    }
  }
  return section;
}

/// The step of each frame: consecutive at first, and then growing geometrically up to `last`.
Steps frame_steps(std::int64_t last, std::int64_t most_frames) {
  std::vector<std::int64_t> steps{0};
  for (std::int64_t left = most_frames - 1; steps.back() < last; --left) {
    const auto now = static_cast<double>(steps.back());
    const double growth =
        std::pow(static_cast<double>(last) / std::max(now, 1.0), 1 / static_cast<double>(left));
    const std::int64_t next = last < most_frames ? 0 : std::llround(now * growth);
    steps.push_back(left == 1 ? last : std::max(steps.back() + 1, next));
  }
  return Steps(steps);
}

}  // namespace

void add_survival_map(Page& page, const Problem& problem, const FigureSources& sources) {
  if (!sources.exact_curves || problem.board.chain() != nullptr) return;
  constexpr std::int64_t kMostValues = 64'000;
  const Board& board = problem.board;
  Animation animation{evenly_spaced(board.rows() - 1, kMostTilesPerSide),
                      evenly_spaced(board.cols() - 1, kMostTilesPerSide)};
  const auto tiles = static_cast<std::int64_t>(animation.tiles());
  Batch batch{board,
              problem.moves,
              {},
              frame_steps(problem.steps, std::min<std::int64_t>(101, kMostValues / tiles))};
  for (std::size_t tile = 0; tile < animation.tiles(); ++tile) {
    if (!board.is_blocked(animation.cell(tile))) batch.starts.emplace_back(animation.cell(tile));
  }
  const std::string title =
      fmt::format("{} from each cell of {}", board.has_targets() ? "Reaching a target" : "Survival",
                  to_string(board));
  const auto curves = sources.exact_curves(batch);
  if (curves.empty())
    return page.sections.push_back(
        {"board", title, "The board is too large to solve for a picture."});

  for (std::size_t step = 0; step < curves.front().steps.size(); ++step) {
    BoardFrame& frame = animation.frames.emplace_back(BoardFrame{curves.front().steps[step], {}});
    auto curve = curves.begin();
    for (std::size_t tile = 0; tile < animation.tiles(); ++tile) {
      frame.values.push_back(board.is_blocked(animation.cell(tile))
                                 ? std::nullopt
                                 : std::optional(curve++->values[step]));
    }
  }
  Section section =
      section_of(animation, title, picture_of(animation, wording_for(board).chance, board));
  section.caption =
      "By the built-in exact solver. The colours are scaled to the best cell of each step.";
  if (tiles < board.cells())
    section.caption += fmt::format(" It shows {} of the cells, evenly spaced.", grouped(tiles));
  if (animation.frames.back().steps < problem.steps)
    section.caption += " Later steps would take too long to draw.";
  page.sections.push_back(std::move(section));
}

Section distribution_map(const Distribution& found) {
  const Board& board = found.problem.board;
  const std::string title = "Where it stands if it survives";
  if (found.places.empty()) return {"board", title, "No walk survives."};
  const auto [first, last] = area_to_draw(found, kMostTilesPerSide);
  auto side = static_cast<int>(1 + std::max(last.row - first.row, last.col - first.col) /
                                       kMostTilesPerSide);
  if (side > 1) side += side % 2;  // A tile of odd side would favour one square colour.
  Animation animation;
  for (int row = first.row; row <= last.row; row += side) animation.rows.push_back(row);
  for (int col = first.col; col <= last.col; col += side) animation.cols.push_back(col);
  BoardFrame& frame = animation.frames.emplace_back(
      BoardFrame{found.problem.steps,
                 std::vector<std::optional<Probability>>(animation.tiles(), Probability())});
  for (std::size_t tile = 0; tile < animation.tiles(); ++tile) {
    if (side == 1 && board.is_blocked(animation.cell(tile))) frame.values[tile].reset();
  }
  for (const auto& place : found.places) {
    const std::size_t tile = (place.cell.row - first.row) / side * animation.cols.size() +
                             (place.cell.col - first.col) / side;
    *frame.values[tile] += place.chance / found.survival;
  }
  Section section =
      section_of(animation, title, picture_of(animation, "share of the survivors", board));
  section.caption = fmt::format("The {}.", to_string(found.problem));
  if (side > 1)
    section.caption += fmt::format(" A tile sums {0}x{0} cells, and is named by its first.", side);
  return section;
}

}  // namespace knightwalk::report_detail
