#include "knightwalk/model/grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/model/kinds.hpp"
#include "knightwalk/model/parse.hpp"

namespace knightwalk {

std::vector<Model> models_of(const Grid& grid) {
  std::vector<Model> models = grid.models;
  if (models.empty()) {
    for (const Board& board : grid.boards) models.emplace_back(board, grid.moves);
  }
  return models;
}

Grid classic_grid() { return {.boards = parse_boards("1..25"), .steps = Steps::range(0, 100)}; }

Grid grid_of(const Case& problem) {
  return {.models = {problem.model},
          .starts = {problem.start},
          .steps = {problem.horizon()},
          .quantity = problem.question.quantity};
}

std::uint64_t count_cases(const Grid& grid) {
  std::uint64_t cases = 0;
  for (const Model& model : models_of(grid)) {
    model.require_question({grid.steps.horizon(0), grid.quantity});
    cases += StartList(model, grid.starts).size() * grid.steps.size();
    if (cases > kMaxCases) {
      throw BadInput(
          fmt::format("the grid has more than {} cases; ask for fewer boards, starts or steps",
                      grouped(kMaxCases)));
    }
  }
  if (cases == 0) throw BadInput("the grid is empty; give it a board and a start");
  return cases;
}

namespace {

/// Each constant is an option of its own, whose values follow its name.
std::string head_of(const Setting& setting) {
  const std::string value = setting.value.value_or("");
  return setting.name == "const" ? value.substr(0, value.find('=') + 1) : "";
}

/// The values of each option, by its name and its head.
std::map<std::string, std::vector<std::string>> values_in(const std::vector<Model>& models) {
  std::map<std::string, std::vector<std::string>> values;
  for (const Model& model : models) {
    for (const Setting& setting : model.settings()) {
      std::vector<std::string>& known = values[setting.name + head_of(setting)];
      const std::string value = setting.value.value_or("").substr(head_of(setting).size());
      if (std::ranges::count(known, value) == 0 && (setting.name != "start" || known.empty()))
        known.push_back(value);
    }
  }
  return values;
}

}  // namespace

Settings settings_of(const Grid& grid) {
  const std::vector<Model> models = models_of(grid);
  auto values = values_in(models);
  // The options give every combination of their values.
  std::size_t combinations = 1;
  for (const auto& listed : values) combinations *= listed.second.size();
  if (values.empty() || combinations != models.size()) return {};

  // A model that was read with its starts has no others.
  const bool has_own_starts =
      values.contains("start") && grid.starts == std::vector{StartRule::all()};
  Settings settings;
  for (const Setting& setting : models.front().settings()) {
    if (!setting.value || (setting.name == "start" && has_own_starts)) {
      settings.push_back(setting);
    } else if (setting.name != "moves" && setting.name != "start") {
      settings.push_back(
          {setting.name, fmt::format("{}{}", head_of(setting),
                                     fmt::join(values[setting.name + head_of(setting)], ","))});
    }
  }
  std::ranges::copy(grid.quantity.settings(), std::back_inserter(settings));
  settings.push_back({std::string(models.front().horizon_name()), to_string(grid.steps)});
  for (const StartRule& start : grid.starts) {
    if (!has_own_starts) settings.push_back({"start", start.text(models.front())});
  }
  if (values["moves"] != std::vector{to_string(Moves())}) {
    for (const std::string& piece : values["moves"]) settings.push_back({"moves", piece});
  }
  return settings;
}

StartList::StartList(Model model, std::span<const StartRule> rules) : model_(std::move(model)) {
  std::set<Start> named;
  for (const StartRule& rule : rules) {
    if (const std::optional<Start> start = rule.on(model_)) {
      named.insert(*start);
    } else {
      every_start_ = model_.start_count();
    }
  }
  for (const Start& start : named) {
    if (every_start_ == 0 || !start.is_fixed()) named_.push_back(start);
  }
}

std::vector<Start> StartList::part(std::uint64_t first, std::uint64_t most) const {
  std::vector<Start> starts;
  for (std::uint64_t index = first; index < size() && starts.size() < most; ++index)
    starts.push_back(index < every_start_ ? model_.start_at(index) : named_[index - every_start_]);
  return starts;
}

Cases::Cases(Grid grid) : Cases(std::vector{std::move(grid)}) {}

Cases::Cases(std::vector<Grid> grids) : grids_(std::move(grids)) {
  if (grids_.empty()) throw BadInput("there are no cases; give at least one grid");
  for (Grid& grid : grids_) {
    grid.models = models_of(grid);
    count_ += count_cases(grid);
  }
}

Cases::Cases(std::vector<Grid> grids, Filter filter, std::uint64_t count)
    : Cases(std::move(grids)) {
  if (count < count_) filter_ = std::move(filter);
  count_ = count;
}

Grid Cases::outline() const {
  Grid outline{.steps = {0}, .quantity = grids_.front().quantity};
  for (const Grid& grid : grids_) {
    outline.models.insert(outline.models.end(), grid.models.begin(), grid.models.end());
    outline.steps = {std::max(outline.steps.longest(), grid.steps.longest())};
  }
  return outline;
}

bool Cases::has_rectangles() const {
  return std::ranges::any_of(outline().models, [](const Model& model) {
    if (model.geometry() == nullptr) return false;
    const Board& board = model.geometry()->board;
    return board.rows() != board.cols() ||
           (board.dimensions() == 3 && board.rows() != board.layers());
  });
}

bool Cases::has_only_squares() const {
  const BoardModel* const first = grids_.front().models.front().geometry();
  return first != nullptr && first->board.dimensions() == 2 && !has_rectangles();
}

}  // namespace knightwalk
