#include "report/src/web/trial_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/sim/estimator.hpp"
#include "knightwalk/stats/binomial_p_value.hpp"
#include "knightwalk/stats/quantiles.hpp"
#include "report/src/rounding.hpp"
#include "report/src/web/curves.hpp"

namespace knightwalk::report_detail {
namespace {

constexpr double kMostDeviations = 12;

std::uint64_t scrambled(std::uint64_t number) { return Fingerprint().add(number).add(0).value(); }

/// The normal deviate that has this two-sided p-value.
double deviations_of(double p_value) {
  if (p_value >= 1) return 0;
  return std::min(kMostDeviations, normal_deviate(std::max(p_value, 1e-40) / 2));
}

template <class Container, class Key = typename Container::value_type>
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
  return std::upper_bound(firsts.begin(), firsts.end(), value) - firsts.begin() - 1;
}

}  // namespace

const Evidence* sharpest_of(const JudgedCase& judged) {
  const Evidence* best = nullptr;
  for (const Evidence& evidence : judged.evidence) {
    if (!evidence.is_missing() && (best == nullptr || evidence.detectable < best->detectable))
      best = &evidence;
  }
  return best;
}

double relative_error(Probability got, Probability truth) {
  if (got == truth) return 0;
  if (truth.is_zero() || !std::isfinite(got.mantissa())) return 1;
  return std::min(std::abs((got / truth).to_double() - 1), 1e300);
}

void BoardTable::add(const JudgedCase& judged) {
  const Model& model = judged.problem.model;
  if (entries_.empty() || entries_[current_].model != model) {
    current_ = std::ranges::find(entries_, model, &Entry::model) - entries_.begin();
    if (current_ == entries_.size()) entries_.push_back({model});
  }
  Entry& entry = entries_[current_];
  ++entry.cases;
  entry.rejected += judged.outcome == Outcome::fail ? 1 : 0;
  const Evidence* const best = sharpest_of(judged);
  if (best == nullptr) return;
  entry.worst_error = std::max(entry.worst_error, relative_error(judged.got, best->estimate));
  if (judged.certainty == Certainty::uncertain)
    entry.detectable = std::max(entry.detectable, best->detectable);
}

std::vector<Fields> BoardTable::rows() const {
  std::vector<Fields> rows;
  rows.reserve(entries_.size());
  for (const Entry& entry : entries_) {
    rows.push_back({{"board", short_name(entry.model)},
                    {"moves", piece_of(entry.model)},
                    {"cases", entry.cases},
                    {"rejected", entry.rejected},
                    {"worst_error", significant(entry.worst_error, 2)},
                    {"detectable_error", significant(entry.detectable, 2)}});
  }
  return rows;
}

GridMap::GridMap(const Cases& cases)
    : by_starts_(!has_labels(cases.grids().front().models.front())) {
  std::map<Label, std::string> rows;
  std::set<Horizon> steps;
  for (const Grid& grid : cases.grids()) {
    for (const Model& model : grid.models) {
      if (!by_starts_) {
        rows[model.extent()] = model.name();
        continue;
      }
      const StartList starts(model, grid.starts);
      for (const std::int64_t index :
           evenly_spaced(static_cast<std::int64_t>(starts.size()) - 1, 1000)) {
        const Start start = starts.part(index, 1).front();
        rows[row_of({model, start})] = to_string(start);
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
  if (!by_starts_) return problem.model.extent();
  return {problem.start.is_uniform() ? 1 : 0, problem.start.cell().row, 0};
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

Section GridMap::section(const std::string& quantity, const std::string& nothing,
                         const std::optional<Case>& highlighted) const {
  Section section{"grid-map", "The grid",
                  by_starts_ ? "Each tile shows a start at a step count."
                             : "Each tile shows the worst start of a board at a step count."};
  if (is_binned_) section.caption += " Neighbours share a tile, which is named by its first.";
  if (highlighted) section.caption += " The ring marks the smallest failure.";

  const char* const axis = by_starts_ ? "start" : "board";
  HeatMap map{{axis, names_}, {"steps", {}}};
  for (const Horizon steps : steps_)
    map.cols.names.push_back(steps.is_ever() ? "inf" : walks_text(steps.steps()));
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
        "", fmt::format("{}, {}: ", board,
                        steps.is_ever() ? "no limit on the steps" : in_words(steps))});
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
                            {"steps", to_string(steps)},
                            {"cases", tile.cases},
                            {"rejected", tile.rejected},
                            {"unresolved", tile.unresolved},
                            {"worst_of_passed", significant(tile.worst, 4)}});
  }
  for (const auto& key : legend) map.legend.push_back({key.second, key.first});
  section.svg = map.svg();
  return section;
}

ErrorFigure::ErrorFigure(const Cases& cases) : cases_(cases.count()) {
  const Steps& first = cases.grids().front().steps;
  for (const Grid& grid : cases.grids()) {
    if (grid.steps.size() > 1 || grid.steps != first)
      last_step_ = last_finite_step(cases.outline().steps);
    if (last_step_ > 0) break;
  }
}

void ErrorFigure::add(const JudgedCase& judged) {
  constexpr std::uint64_t kSampled = 500;
  constexpr double kRanges = 50;
  const double place =
      last_step_ > 0 ? static_cast<double>(judged.problem.steps()) : static_cast<double>(seen_);
  const auto range = static_cast<int>(
      place * kRanges /
      (last_step_ > 0 ? static_cast<double>(last_step_) : static_cast<double>(cases_)));
  const bool is_sampled = scrambled(seen_++) % cases_ < kSampled;
  if (judged.certainty != Certainty::uncertain && judged.outcome != Outcome::fail) return;
  for (const Evidence& evidence : judged.evidence) {
    if (evidence.is_missing()) continue;
    const Error error{place, evidence.p_value, judged.got > evidence.estimate, is_sampled};
    if (is_sampled) sampled_[evidence.method].push_back(error);
    Error& worst =
        worst_[evidence.method].try_emplace({range, error.is_above}, error).first->second;
    if (error.p_value < worst.p_value) worst = error;
  }
}

std::optional<Section> ErrorFigure::section(double alpha, std::size_t methods) const {
  if (worst_.empty()) return std::nullopt;
  const double band =
      deviations_of(alpha / static_cast<double>(cases_) / static_cast<double>(methods));
  Section section{
      "errors", "Errors in standard units",
      fmt::format(
          "The solver's answer minus the estimate, as the normal deviate of its p-value, for a "
          "sample of the cases and the worst ones. A case beyond {:.1f} is rejected, and larger "
          "errors are drawn at {}. A case in which no survivor is expected is drawn at 0.",
          band, kMostDeviations)};
  const std::string_view axis = last_step_ > 0 ? "steps" : "case";
  Plot plot{std::string(axis), Scale::linear, "error in standard units", Scale::linear};
  for (const auto& method : worst_) {
    std::vector<Error> errors =
        sampled_.contains(method.first) ? sampled_.at(method.first) : std::vector<Error>();
    for (const auto& range : method.second) {
      if (!range.second.is_sampled) errors.push_back(range.second);
    }
    Series series{std::string(method.first.name()), Series::Style::dots,
                  static_cast<int>(plot.series.size())};
    for (const Error& error : errors) {
      const double units = (error.is_above ? 1 : -1) * deviations_of(error.p_value) + 0;
      series.points.push_back({error.place, units});
      section.data.push_back({{"method", series.name},
                              {axis, real(error.place)},
                              {"standard_units", fixed(units, 3)}});
    }
    plot.series.push_back(series);
  }
  const double last = std::max(
      1.0, last_step_ > 0 ? static_cast<double>(last_step_) : static_cast<double>(cases_ - 1));
  plot.series.push_back(level_line("rejected beyond", band, 0.0, last));
  plot.series.push_back(level_line("", -band, 0.0, last));
  section.svg = plot.svg();
  return section;
}

void CalibrationFigure::add(const JudgedCase& judged) {
  constexpr std::size_t kMostStarts = 20'000;
  const std::uint64_t draw = scrambled(seen_++);
  const auto counted_walks = std::find_if(
      judged.evidence.begin(), judged.evidence.end(),
      [](const Evidence& one) { return !one.is_missing() && one.method->counts_survivors(); });
  if (counted_walks == judged.evidence.end() || counts_.size() == kMostStarts) return;
  // The step is chosen without a look at the count. One that expects no survivor would show
  // nothing.
  const double chance = judged.got.to_double();
  if (!(std::min(chance, 1 - chance) * static_cast<double>(counted_walks->tally.walks) >= 1))
    return;
  const Case& now = judged.problem;
  if (!start_ || !is_same_start(*start_, now)) {
    start_ = now;
    counts_.push_back({counted_walks->tally, chance, draw});
  }
  if (draw < counts_.back().draw) counts_.back() = {counted_walks->tally, chance, draw};
}

std::optional<Section> CalibrationFigure::section() const {
  if (counts_.size() < 10) return std::nullopt;
  std::vector<double> values;
  values.reserve(counts_.size());
  for (const Count& count : counts_) {
    const auto [walks, survivors] = count.tally;
    const double spread = static_cast<double>(scrambled(count.draw) >> 11U) * 0x1p-53;
    values.push_back((survivors > 0 ? binomial_mass(walks, 0, survivors - 1, count.chance) : 0) +
                     spread * binomial_mass(walks, survivors, survivors, count.chance));
  }
  std::sort(values.begin(), values.end());
  const auto size = static_cast<double>(values.size());
  // By the inequality of Dvoretzky, Kiefer and Wolfowitz.
  const double band = std::sqrt(std::log(2 / 0.05) / (2 * size));
  Section section{
      "calibration", "Calibration of the counted walks",
      fmt::format("Randomised p-values of {}, one step of each. If the solver is right they "
                  "are uniform, and the line stays inside the band in 19 runs of 20. The "
                  "verdict does not depend on it.",
                  counted(values.size(), "start"))};
  Series line{"measured", Series::Style::line, 0};
  for (int i = 0; i <= 200; ++i) {
    const double level = i / 200.0;
    const double share = static_cast<double>(std::upper_bound(values.begin(), values.end(), level) -
                                             values.begin()) /
                         size;
    line.points.push_back({level, i == 200 ? 0 : share - level});
    section.data.push_back(
        {{"p_value", real(level)}, {"share_at_or_below", significant(share, 6)}});
  }
  section.svg =
      Plot{"p-value",
           Scale::percent,
           "share below it, less the uniform's",
           Scale::linear,
           {line, level_line("95% band", band, 0.0, 1.0), level_line("", -band, 0.0, 1.0)}}
          .svg();
  return section;
}

}  // namespace knightwalk::report_detail
