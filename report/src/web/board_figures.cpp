#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/text.hpp"
#include "knightwalk/model/kinds.hpp"
#include "report/src/board.hpp"
#include "report/src/cases.hpp"
#include "report/src/web/drawing.hpp"

namespace knightwalk::report_detail {
namespace {

const Board& board_of(const Case& problem) { return problem.model.geometry()->board; }

/// An area of a board, cut into square tiles that each pool some cells.
class Tiling {
 public:
  Tiling(Area area, int most_per_side)
      : area_(area),
        side_(1 + std::max(area.last.row - area.first.row, area.last.col - area.first.col) /
                      most_per_side) {
    if (side_ > 1) side_ += side_ % 2;  // A tile of odd side would favour one square colour.
  }

  /// The layer of a box of the start or of a mixture's first part, or else its middle one.
  [[nodiscard]] static Tiling of_slice(const Case& problem, int most_per_side) {
    Area area = whole_area(board_of(problem));
    area.first.layer = area.last.layer =
        problem.start.is_uniform() ? board_of(problem).layers() / 2 : problem.start.cell().layer;
    return {area, most_per_side};
  }

  [[nodiscard]] int side() const { return side_; }
  [[nodiscard]] int layer() const { return area_.first.layer; }
  [[nodiscard]] std::size_t tiles() const { return rows() * cols(); }
  [[nodiscard]] std::size_t tile_of(Cell cell) const {
    return (cell.row - area_.first.row) / side_ * cols() + (cell.col - area_.first.col) / side_;
  }
  [[nodiscard]] Cell first_cell(std::size_t tile) const {
    return {area_.first.row + static_cast<int>(tile / cols()) * side_,
            area_.first.col + static_cast<int>(tile % cols()) * side_, layer()};
  }

  template <class Visit>
  void for_each_cell(Visit visit) const {
    for (int row = area_.first.row; row <= area_.last.row; ++row) {
      for (int col = area_.first.col; col <= area_.last.col; ++col) visit(Cell{row, col, layer()});
    }
  }

  /// Without tiles, but with its rows and columns named.
  [[nodiscard]] HeatMap blank_map() const {
    HeatMap map{.rows = {"row", {}}, .cols = {"column", {}}, .has_square_tiles = true};
    for (std::size_t row = 0; row < rows(); ++row)
      map.rows.names.push_back(std::to_string(first_cell(row * cols()).row));
    for (std::size_t col = 0; col < cols(); ++col)
      map.cols.names.push_back(std::to_string(first_cell(col).col));
    return map;
  }

  /// A sentence for a caption, with a space before it. `what` is what a tile shows of its cells.
  [[nodiscard]] std::string pooling_text(std::string_view what) const {
    return side_ == 1
               ? ""
               : fmt::format(" A tile shows the {0} of {1}x{1} cells, and is named by its first.",
                             what, side_);
  }

 private:
  [[nodiscard]] std::size_t rows() const { return (area_.last.row - area_.first.row) / side_ + 1; }
  [[nodiscard]] std::size_t cols() const { return (area_.last.col - area_.first.col) / side_ + 1; }

  Area area_;
  int side_;
};

constexpr int kMostTilesPerSide = 40;
constexpr int kBoardColours = 64;
constexpr auto kZeroFill = "#fff";
constexpr auto kInfiniteFill = kRejectedFill;

/// A value for each tile; nothing where it is blocked.
struct BoardFrame {
  Horizon steps;
  std::vector<std::optional<Probability>> values;
  /// The most that its colours span.
  std::optional<double> decades{};

  /// Each frame has its own, since survival decays geometrically.
  [[nodiscard]] ColourScale scale() const {
    ColourScale scale;
    for (const auto& value : values) scale.add(value.value_or(0.0));
    if (decades) scale.limit_decades(*decades);
    return scale;
  }
  [[nodiscard]] std::string label() const { return after_text(steps); }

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
      } else if (*value == HUGE_VAL) {
        fills.push_back(kBoardColours + 2);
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
  fills.insert(fills.end(), {kZeroFill, kBlockedFill, kInfiniteFill});
  return fills;
}

struct Animation {
  Tiling tiling;
  std::string quantity;
  bool can_be_negative = false;
  std::vector<BoardFrame> frames{};

  [[nodiscard]] std::size_t tiles() const { return tiling.tiles(); }
  [[nodiscard]] Cell cell(std::size_t tile) const { return tiling.first_cell(tile); }
  [[nodiscard]] bool is_logarithmic() const {
    return !can_be_negative && frames.back().scale().needs_logarithms();
  }
  [[nodiscard]] HeatMap::ColourBar bar(const BoardFrame& frame) const {
    return frame.scale().bar(ColourMap::viridis, quantity, is_logarithmic());
  }
};

std::string picture_of(const Animation& animation, std::string heading) {
  const BoardFrame& frame = animation.frames.back();
  HeatMap map = animation.tiling.blank_map();
  map.heading = std::move(heading);
  if (animation.frames.size() > 1 || !frame.scale().is_empty()) map.bar = animation.bar(frame);
  map.legend = {{kZeroFill, "exactly 0"}};
  if (std::ranges::count(frame.values, std::optional<Probability>()) > 0)
    map.legend.push_back({kBlockedFill, "blocked"});
  if (std::ranges::count(frame.values, std::optional<Probability>(HUGE_VAL)) > 0)
    map.legend.push_back({kInfiniteFill, "infinite"});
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
  Section section{"board", title, "", {}, picture_of(animation, animation.frames.back().label())};
  if (animation.frames.size() > 1) section.controls = player_of(animation);
  for (const BoardFrame& frame : animation.frames) {
    for (std::size_t tile = 0; tile < animation.tiles(); ++tile) {
      if (!frame.values[tile]) continue;
      section.data.push_back({{"steps", to_string(frame.steps)},
                              {"row", animation.cell(tile).row},
                              {"col", animation.cell(tile).col},
                              {"value", significant(frame.values[tile], 9)},
                              {"log10", log10_of(*frame.values[tile]), kLog10}});
    }
  }
  return section;
}

/// The step of each frame: consecutive at first, and then growing geometrically up to `last`.
Steps frame_steps(Horizon horizon, std::int64_t most_frames, bool and_ever) {
  if (horizon.is_ever()) return {horizon};
  const std::int64_t last = horizon.steps();
  std::vector<std::int64_t> steps{0};
  for (std::int64_t left = most_frames - 1; steps.back() < last; --left) {
    const auto now = static_cast<double>(steps.back());
    const double growth =
        std::pow(static_cast<double>(last) / std::max(now, 1.0), 1 / static_cast<double>(left));
    const std::int64_t next = last < most_frames ? 0 : std::llround(now * growth);
    steps.push_back(left == 1 ? last : std::max(steps.back() + 1, next));
  }
  return Steps(steps, and_ever);
}

/// Each tile has the mean of its open cells.
BoardFrame pooled_frame(const Tiling& tiling, const Batch& batch,
                        const std::vector<Curve<Probability>>& curves, std::size_t listed) {
  BoardFrame frame{curves.front().steps.horizon(listed),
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

Section survival_map(const Case& problem, const FigureSources& sources, bool and_ever) {
  const Board& board = board_of(problem);
  const Wording words = wording_for(problem);
  Animation animation{Tiling::of_slice(problem, kMostTilesPerSide),
                      Canvas::fitted(words.label, Canvas::kWidth / 2),
                      problem.until(1).least() < 0};
  const std::string title = fmt::format("{} from each cell of {}", words.title, to_string(board));
  const std::int64_t frames =
      std::min({std::int64_t{101}, 64'000 / static_cast<std::int64_t>(animation.tiles()),
                8'000'000 / (board.cells() / board.layers())});
  Batch batch{.model = problem.model, .quantity = problem.question.quantity};
  if (frames > 1) {
    batch.steps = frame_steps(problem.horizon(), frames, and_ever);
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
  section.caption =
      fmt::format("By the built-in exact solver.{}{}",
                  problem.horizon().is_ever() ? "" : " Each step has a colour scale of its own.",
                  animation.tiling.pooling_text("mean"));
  if (curves.front().steps != batch.steps)
    section.caption += " Later steps would take too long to draw.";
  return section;
}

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

/// The walls, hazards and targets in the layer of the start.
Section lattice_map(const Case& problem) {
  const Board& board = board_of(problem);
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
                            {"hazard", real(tile.hazard)},
                            {"blocked", tile.blocked},
                            {"target", tile.has_target ? 1 : 0}});
  }
  if (problem.start.is_fixed()) {
    map.highlighted = tiling.tile_of(problem.start.cell());
    section.caption += " The ring marks the start.";
  }
  section.svg = map.svg();
  return section;
}

Section conductance_map(const Case& problem) {
  const Board& board = board_of(problem);
  Animation map{Tiling::of_slice(problem, 100), "conductance"};
  auto& values = map.frames.emplace_back(BoardFrame{0, {}}).values;
  values.resize(map.tiles());
  std::vector<double> cells(map.tiles());
  map.tiling.for_each_cell([&](Cell cell) {
    if (board.is_blocked(cell)) return;
    const std::size_t tile = map.tiling.tile_of(cell);
    values[tile] = values[tile].value_or(0.0) + board.conductance_at(board.index_of(cell));
    ++cells[tile];
  });
  Section section{"conductance", "Conductances",
                  "A move's weight is multiplied by the conductance of the cell that it lands on." +
                      map.tiling.pooling_text("mean")};
  for (std::size_t tile = 0; tile < map.tiles(); ++tile) {
    std::optional<Probability>& value = values[tile];
    if (!value) continue;
    *value /= cells[tile];
    section.data.push_back({{"row", map.cell(tile).row},
                            {"col", map.cell(tile).col},
                            {"conductance", significant(value, 9)}});
  }
  section.svg = picture_of(map, "");
  return section;
}

Tiling failure_tiling(const Board& board) { return {whole_area(board), kMostTilesPerSide}; }

}  // namespace

void add_survival_map(Page& page, const Case& problem, const FigureSources& sources,
                      bool and_ever) {
  if (problem.model.geometry() == nullptr) return;
  Case shown = problem;
  shown.model = problem.model.layout(0, problem.start);
  const Board& board = board_of(shown);
  std::string which;
  if (const std::optional<Traps>& traps = board.lattice().traps)
    which = fmt::format(" It shows the first layout of traps at {}.", traps->density);
  if (board.dimensions() == 3)
    which += fmt::format(" It shows layer {}.", Tiling::of_slice(shown, 1).layer());
  const bool hides_holes =
      board.has_blocked_cells() && Tiling::of_slice(shown, kMostTilesPerSide).side() > 1;
  if (hides_holes || !board.hazards().empty() || board.has_targets())
    page.sections.emplace_back(lattice_map(shown)).caption += which;
  if (board.lattice().conductances)
    page.sections.emplace_back(conductance_map(shown)).caption += which;
  if (sources.exact_curves)
    page.sections.emplace_back(survival_map(shown, sources, and_ever)).caption += which;
}

Section distribution_map(const Distribution& found, bool are_visits) {
  const Board& board = board_of(found.problem);
  const bool as_shares = !are_visits && !board.has_targets() && !found.problem.horizon().is_ever();
  std::pair<const char*, const char*> title_and_quantity("Where it stands", "chance");
  if (found.problem.horizon().is_ever()) title_and_quantity.first = "Where it ends";
  if (as_shares) title_and_quantity = {"Where it stands if it survives", "share of the survivors"};
  if (are_visits) title_and_quantity = {"Visits", "expected visits"};
  const auto [title, quantity] = title_and_quantity;
  const char* const name = are_visits ? "visits" : "board";
  if (found.places.empty() || found.places.front().kind == PlaceKind::leak)
    return {name, title, are_visits ? "The walk takes no step." : "No walk survives."};
  Animation animation{{area_to_draw(found, kMostTilesPerSide), kMostTilesPerSide}, quantity};
  BoardFrame& frame = animation.frames.emplace_back(
      BoardFrame{found.problem.horizon(),
                 std::vector<std::optional<Probability>>(animation.tiles(), Probability())});
  // A walk's tails fall by hundreds of decades, and would leave one colour for all its likely
  // cells.
  frame.decades = 6;
  const bool is_pooled = animation.tiling.side() > 1 || board.layers() > 1;
  for (std::size_t tile = 0; tile < animation.tiles(); ++tile) {
    if (!is_pooled && board.is_blocked(animation.cell(tile))) frame.values[tile].reset();
  }
  for (const auto& place : found.places) {
    if (place.kind == PlaceKind::leak) continue;
    *frame.values[animation.tiling.tile_of(place.cell)] +=
        as_shares ? place.chance / found.survival : place.chance;
  }
  Section section = section_of(animation, title);
  section.name = name;
  section.caption =
      fmt::format("The {}.{}{}", to_string(found.problem), animation.tiling.pooling_text("sum"),
                  board.layers() > 1 ? " The layers are added up." : "");
  return section;
}

void FailureMap::add(const Case& problem, bool is_rejected, double error) {
  constexpr std::size_t kMostTiles = 4'000'000;
  if (problem.model.geometry() == nullptr || !problem.start.is_fixed()) return;
  const Key key{problem.model.hash().value(), problem.horizon()};
  const Tiling tiling = failure_tiling(board_of(problem));
  auto frame = frames_.find(key);
  if (frame == frames_.end()) {
    if (tiles_ > kMostTiles) return;
    // A frame costs some tiles' worth besides its own.
    tiles_ += tiling.tiles() + 16;
    frame = frames_.try_emplace(key, tiling.tiles()).first;
  }
  Tile& tile = frame->second[tiling.tile_of(problem.start.cell())];
  tile.is_tried = true;
  tile.is_rejected |= is_rejected;
  if (is_rejected)
    tile.worst = std::max(tile.worst, static_cast<float>(std::clamp(error, 1e-30, 1e30)));
}

std::optional<Section> FailureMap::section(const Case& failure) const {
  constexpr auto kAcceptedFill = "#cfe3f3";
  const auto frame = frames_.find({failure.model.hash().value(), failure.horizon()});
  if (frame == frames_.end() || !failure.start.is_fixed()) return std::nullopt;
  const Board& board = board_of(failure);
  const Tiling tiling = failure_tiling(board);
  ColourScale scale;
  for (const Tile& tile : frame->second) scale.add(tile.worst);
  HeatMap map = tiling.blank_map();
  map.heading = after_text(failure.horizon());
  map.bar = scale.bar(ColourMap::oranges, "relative error of a rejected answer",
                      scale.needs_logarithms());
  map.highlighted = tiling.tile_of(failure.start.cell());
  Section section{"board", "The solver's error on " + short_name(failure.model),
                  "At the step of the smallest failure, which the ring marks. Where the truth is "
                  "0" +
                      std::string(failure.quantity().is_total() ? " or inf" : "") +
                      ", an error counts as 1." + tiling.pooling_text("worst") +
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
