#include "report/src/web/figures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>

#include "report/src/web/tiling.hpp"

namespace knightwalk::report_detail {
namespace {

constexpr int kMostTilesPerSide = 40;
constexpr int kBoardColours = 64;
constexpr auto kZeroFill = "#fff";

/// A value for each tile; nothing where it is blocked.
struct BoardFrame {
  std::int64_t steps;
  std::vector<std::optional<Probability>> values;

  /// Each frame has its own, since survival decays geometrically.
  [[nodiscard]] ColourScale scale() const {
    ColourScale scale;
    for (const auto& value : values) scale.add(value.value_or(0.0));
    return scale;
  }
  [[nodiscard]] std::string label() const { return "after " + counted(steps, "step"); }

  [[nodiscard]] std::vector<std::string> texts() const {
    std::vector<std::string> texts;
    texts.reserve(values.size());
    for (const auto& value : values) texts.push_back(value ? to_string(*value, 6) : "blocked");
    return texts;
  }

  /// Indices into palette().
  [[nodiscard]] std::vector<int> fills(bool is_logarithmic) const {
    const ColourScale own = scale();
    std::vector<int> fills;
    for (const auto& value : values) {
      if (!value || value->is_zero()) {
        fills.push_back(value ? kBoardColours : kBoardColours + 1);
      } else {
        fills.push_back(static_cast<int>(
            std::lround(own.share_of(*value, is_logarithmic) * (kBoardColours - 1))));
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
  Tiling tiling;
  std::string quantity;
  std::vector<BoardFrame> frames{};

  [[nodiscard]] std::size_t tiles() const { return tiling.tiles(); }
  [[nodiscard]] Cell cell(std::size_t tile) const { return tiling.first_cell(tile); }
  [[nodiscard]] bool is_logarithmic() const { return frames.back().scale().needs_logarithms(); }
  [[nodiscard]] HeatMap::ColourBar bar(const BoardFrame& frame) const {
    return frame.scale().bar(ColourMap::viridis, quantity, is_logarithmic());
  }
};

std::string picture_of(const Animation& animation) {
  const BoardFrame& frame = animation.frames.back();
  HeatMap map = animation.tiling.blank_map();
  map.heading = frame.label();
  map.bar = animation.bar(frame);
  map.legend = {{kZeroFill, "exactly 0"}};
  if (std::count(frame.values.begin(), frame.values.end(), std::nullopt) > 0)
    map.legend.push_back({kBlockedFill, "blocked"});
  const std::vector<std::string> codes = palette();
  const std::vector<std::string> texts = frame.texts();
  for (const int fill : frame.fills(animation.is_logarithmic())) {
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
    frames.push_back(
        fmt::format(R"({{"label":"{}","low":"{}","top":"{}","fills":[{}],"values":["{}"]}})",
                    frame.label(), animation.bar(frame).low, animation.bar(frame).high,
                    fmt::join(frame.fills(animation.is_logarithmic()), ","),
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

Section section_of(const Animation& animation, const std::string& title) {
  Section section{"board", title, "", {}, picture_of(animation)};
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

/// Each tile has the mean of its open cells.
BoardFrame pooled_frame(const Tiling& tiling, const Batch& batch,
                        const std::vector<Curve<Probability>>& curves, std::size_t listed) {
  BoardFrame frame{curves.front().steps[listed],
                   std::vector<std::optional<Probability>>(tiling.tiles())};
  std::vector<double> cells(tiling.tiles());
  for (std::size_t start = 0; start < curves.size(); ++start) {
    const std::size_t tile = tiling.tile_of(batch.starts[start].cell());
    frame.values[tile] = frame.values[tile].value_or(0.0) + curves[start].values[listed];
    ++cells[tile];
  }
  for (std::size_t tile = 0; tile < cells.size(); ++tile) {
    if (std::optional<Probability>& value = frame.values[tile]) *value /= cells[tile];
  }
  return frame;
}

Section survival_map(const Problem& problem, const FigureSources& sources) {
  const Board& board = problem.board;
  Animation animation{Tiling::of_slice(problem, kMostTilesPerSide), wording_for(board).chance};
  const std::string title =
      fmt::format("{} from each cell of {}", board.has_targets() ? "Reaching a target" : "Survival",
                  to_string(board));
  const std::int64_t frames =
      std::min({std::int64_t{101}, 64'000 / static_cast<std::int64_t>(animation.tiles()),
                8'000'000 / (board.cells() / board.layers())});
  Batch batch{board, problem.moves};
  if (frames > 1) {
    batch.steps = frame_steps(problem.steps, frames);
    animation.tiling.for_each_cell([&](Cell cell) {
      if (!board.is_blocked(cell)) batch.starts.push_back(Start::on(board, cell));
    });
  }
  const auto curves =
      batch.starts.empty() ? std::vector<Curve<Probability>>() : sources.exact_curves(batch);
  if (curves.empty()) return {"board", title, "The board is too large to solve for a picture."};
  for (std::size_t listed = 0; listed < curves.front().steps.size(); ++listed)
    animation.frames.push_back(pooled_frame(animation.tiling, batch, curves, listed));
  Section section = section_of(animation, title);
  section.caption = "By the built-in exact solver. Each step has a colour scale of its own." +
                    animation.tiling.pooling_text("mean");
  if (animation.frames.back().steps < problem.steps)
    section.caption += " Later steps would take too long to draw.";
  return section;
}

}  // namespace

void add_survival_map(Page& page, const Problem& problem, const FigureSources& sources) {
  if (problem.board.chain() != nullptr) return;
  Problem shown = problem;
  shown.board = problem.board.layout(0, problem.start.fixed_cell());
  const Board& board = shown.board;
  std::string which;
  if (const std::optional<Traps>& traps = board.lattice().traps)
    which = fmt::format(" It shows the first layout of traps at {}.", traps->density);
  if (board.dimensions() == 3)
    which += fmt::format(" It shows layer {}.", Tiling::of_slice(shown, 1).layer());
  const bool hides_holes =
      board.has_blocked_cells() && Tiling::of_slice(shown, kMostTilesPerSide).side() > 1;
  if (hides_holes || !board.hazards().empty() || board.has_targets())
    page.sections.emplace_back(lattice_map(shown)).caption += which;
  if (sources.exact_curves)
    page.sections.emplace_back(survival_map(shown, sources)).caption += which;
}

Section distribution_map(const Distribution& found) {
  const Board& board = found.problem.board;
  const std::string title = "Where it stands if it survives";
  if (found.places.empty()) return {"board", title, "No walk survives."};
  Animation animation{{area_to_draw(found, kMostTilesPerSide), kMostTilesPerSide},
                      "share of the survivors"};
  BoardFrame& frame = animation.frames.emplace_back(
      BoardFrame{found.problem.steps,
                 std::vector<std::optional<Probability>>(animation.tiles(), Probability())});
  const bool is_pooled = animation.tiling.side() > 1 || board.layers() > 1;
  for (std::size_t tile = 0; tile < animation.tiles(); ++tile) {
    if (!is_pooled && board.is_blocked(animation.cell(tile))) frame.values[tile].reset();
  }
  for (const auto& place : found.places)
    *frame.values[animation.tiling.tile_of(place.cell)] += place.chance / found.survival;
  Section section = section_of(animation, title);
  section.caption =
      fmt::format("The {}.{}{}", to_string(found.problem), animation.tiling.pooling_text("sum"),
                  board.layers() > 1 ? " The layers are added up." : "");
  return section;
}

}  // namespace knightwalk::report_detail
