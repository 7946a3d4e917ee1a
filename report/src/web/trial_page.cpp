#include "report/src/web/trial_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/text.hpp"
#include "report/src/rounding.hpp"
#include "report/src/web/curves.hpp"

namespace knightwalk::report_detail {
namespace {

template <class Container, class Key = Container::value_type>
std::vector<Key> every_nth(const Container& all, std::size_t most) {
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
  return std::ranges::upper_bound(firsts, value) - firsts.begin() - 1;
}

}  // namespace

double relative_error(Probability got, Probability truth, std::optional<Probability> scale) {
  if (got == truth) return 0;
  if (scale.value_or(truth).is_zero() || !got.is_finite() || !truth.is_finite()) return 1;
  if (scale) return std::min((abs(got - truth) / *scale).to_double(), 1e300);
  return std::min(std::abs((got / truth).to_double() - 1), 1e300);
}

GridMap::GridMap(const Cases& cases)
    : by_starts_(!has_labels(cases.grids().front().models.front())),
      model_(cases.grids().front().models.front()) {
  std::map<Label, std::string> rows;
  std::set<Horizon> steps;
  for (const Grid& grid : cases.grids()) {
    for (const Model& model : grid.models) {
      if (!by_starts_) {
        if (!model.constants().empty()) order_.try_emplace(model.hash().value(), order_.size());
        rows[row_of({model})] = order_.empty() ? model.name() : short_name(model);
        continue;
      }
      const StartList starts(model, grid.starts);
      for (const std::int64_t index :
           evenly_spaced(static_cast<std::int64_t>(starts.size()) - 1, 1000)) {
        const Start start = starts.part(index, 1).front();
        rows[row_of({model, start})] = model.start_text(start);
      }
    }
    for (std::size_t index = 0; index < grid.steps.size(); ++index)
      steps.insert(grid.steps.horizon(index));
  }
  for (const auto& [label, name] : every_nth(rows, 60)) {
    sizes_.push_back(label);
    names_.push_back(name);
  }
  steps_ = every_nth(steps, 101);
  is_binned_ = sizes_.size() < rows.size() || steps_.size() < steps.size();
  tiles_.resize(sizes_.size() * steps_.size());
}

GridMap::Label GridMap::row_of(const Case& problem) const {
  if (!order_.empty()) return {order_.at(problem.model.hash().value()), 0, 0};
  if (!by_starts_) return problem.model.extent();
  if (problem.start.is_fixed()) return {0, problem.start.cell().row, 0};
  Fingerprint hash;
  problem.start.add_to(hash);
  return {problem.start.is_uniform() ? 2 : 1, static_cast<int>(hash.value() >> 33U), 0};
}

std::size_t GridMap::tile_of(const Case& problem) const {
  return bin_of(sizes_, row_of(problem)) * steps_.size() + bin_of(steps_, problem.horizon());
}

void GridMap::add(const Case& problem, Outcome outcome, Probability error) {
  Tile& tile = tiles_[tile_of(problem)];
  ++tile.cases;
  if (outcome == Outcome::fail) ++tile.rejected;
  if (outcome == Outcome::inconclusive) ++tile.unresolved;
  if (outcome == Outcome::pass) tile.worst = std::max(tile.worst, error);
}

std::string GridMap::caption() const {
  std::string text =
      by_starts_ ? std::string("Each tile shows a start at a ") +
                       (model_.has_rates() ? "time." : "step count.")
                 : fmt::format("Each tile shows the worst start of a {} at a {}.",
                               model_noun(model_), model_.has_rates() ? "time" : "step count");
  if (steps_.size() > 1 && steps_.back().is_ever())
    text += " The last column is without a limit on the " + axis_name(model_) + ".";
  if (is_binned_) text += " Neighbours share a tile, which is named by its first.";
  return text;
}

Section GridMap::section(const std::string& quantity, const std::string& nothing,
                         const std::optional<Case>& highlighted) const {
  Section section{"grid-map", "The grid", caption()};
  if (highlighted) section.caption += " The ring marks the smallest failure.";

  const char* const axis = by_starts_ ? "start" : model_noun(model_);
  HeatMap map{{axis, names_}, {axis_name(model_), {}}};
  for (const Horizon steps : steps_)
    map.cols.names.push_back(steps.is_steps() ? walks_text(steps.steps()) : to_string(steps));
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
    const Horizon steps = steps_[map.tiles.size() % steps_.size()];
    HeatMap::Tile& drawn = map.tiles.emplace_back(HeatMap::Tile{
        "",
        fmt::format("{}, {}: ", board,
                    steps.is_ever() ? "no limit on the " + axis_name(model_) : in_words(steps))});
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
                            {model_.horizon_name(), to_string(steps)},
                            {"cases", tile.cases},
                            {"rejected", tile.rejected},
                            {"unresolved", tile.unresolved},
                            {"worst_of_passed", significant(tile.worst, 4)}});
  }
  for (const auto& key : legend) map.legend.push_back({key.second, key.first});
  section.svg = map.svg();
  return section;
}

void TrialPage::add(const Case& problem, Outcome outcome, Probability mapped,
                    std::optional<double> error, const std::function<Fields()>& row) {
  map_.add(problem, outcome, mapped);
  if (error) failure_map_.add(problem, outcome == Outcome::fail, *error);
  if (outcome != Outcome::fail) return;
  ++failed_;
  if (failures_.wants(problem)) failures_.add(problem, row());
}

void TrialPage::add_values(const std::function<std::vector<Fields>()>& rows) {
  constexpr std::uint64_t kMostCases = 101;
  if (++seen_ * kMostCases < (sampled_ + 1) * cases_ || sampled_ == kMostCases) return;
  ++sampled_;
  std::ranges::move(rows(), std::back_inserter(values_));
}

Section TrialPage::values(const std::string& caption) const {
  return {"cases", "The values",
          sampled_ >= seen_
              ? caption
              : fmt::format("{} These are {} of the {}, evenly spread; `show all` lists every one.",
                            caption, sampled_, counted(seen_, "case")),
          values_};
}

std::optional<Case> TrialPage::smallest_failure() const {
  if (failures_.entries().empty()) return std::nullopt;
  return failures_.entries().front().first;
}

Page TrialPage::opening(const Judgement& judgement, std::vector<std::string> limits) const {
  const std::string text = judgement.whole_text();
  const std::size_t line_end = text.find('\n');
  Page page{text.substr(0, line_end), std::move(limits), judgement.outcome,
            text.substr(judgement.outcome == Outcome::pass ? judgement.text.size() : line_end + 1)};
  std::string& limit = page.limits.emplace_back("It says nothing of cases outside the grid.");
  if (has_only_squares_) limit += " Every board was square, which hides swapped rows and columns.";
  return page;
}

void TrialPage::close(Page& page, const Case& shown, const FigureSources& sources,
                      bool and_ever) const {
  if (failed_ == 0) return add_survival_map(page, shown, sources, and_ever);
  page.add(failure_map_.section(smallest_failure().value_or(shown)));
  const std::size_t listed = failures_.entries().size();
  Section& table = page.sections.emplace_back(Section{"failures", "Failures", "Smallest first."});
  if (listed < failed_)
    table.caption = fmt::format("The smallest {} of {}; `show failed` lists them all.", listed,
                                grouped(failed_));
  for (const auto& entry : failures_.entries()) table.data.push_back(entry.second);
}

}  // namespace knightwalk::report_detail
