#include "report/src/web/distribution_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "knightwalk/base/text.hpp"
#include "report/src/board.hpp"
#include "report/src/places.hpp"
#include "report/src/web/curves.hpp"

namespace knightwalk::report_detail {
namespace {

constexpr std::size_t kMostNamedBars = 20;

/// Whether the walk has not left its start, which then gives a dull picture.
bool stays_put(const Distribution& found, bool are_visits) {
  if (are_visits && found.survival != HUGE_VAL) return found.survival.is_zero();
  return std::ranges::all_of(found.places, [&](const Distribution::Place& place) {
    return place.chance.is_zero() ||
           (place.kind != PlaceKind::leak && place.cell == found.problem.start.fixed_cell());
  });
}

/// For a headline, as a message.
std::string finding_of(const Distribution& found, bool are_visits) {
  const std::string total = to_string(found.survival, 6);
  if (are_visits) return "the expected visits sum to " + total;
  if (!found.problem.horizon().is_ever() || found.places.empty())
    return fmt::format("the {} is {}", wording_for(found.problem).value, total);
  const auto likeliest =
      std::max_element(found.places.begin(), found.places.end(),
                       [](const auto& a, const auto& b) { return a.chance < b.chance; });
  return fmt::format("the likeliest outcome is {}, with a chance of {}",
                     verbatim(found.name_of(*likeliest)), to_string(likeliest->chance, 6));
}

/// A bare number beside a bar would be taken for its value.
std::string bar_name(const Model& model, const std::string& name) {
  const bool is_number = name.find_first_not_of("0123456789,") == std::string::npos;
  return is_number ? fmt::format("{} {}", model.place_noun(), name) : name;
}

/// Marks the `most` greatest weights, or one fewer if some must be left to be summed as the rest.
std::vector<bool> greatest_of(const std::vector<Probability>& weights, std::size_t most) {
  std::vector<bool> is_chosen(weights.size(), weights.size() <= most);
  if (weights.size() <= most) return is_chosen;
  std::vector<std::size_t> order(weights.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return weights[a] > weights[b]; });
  for (std::size_t i = 0; i + 1 < most; ++i) is_chosen[order[i]] = true;
  return is_chosen;
}

std::string rest_name(const std::vector<bool>& is_chosen) {
  return fmt::format("the other {} together", grouped(std::ranges::count(is_chosen, false)));
}

}  // namespace

void DistributionFigures::add(const Distribution& found) {
  const Case& problem = found.problem;
  const bool is_ever = problem.horizon().is_ever();
  const bool is_board = is_on_a_board(problem.model);
  if (!shown_ || std::exchange(is_dull_, false)) {
    shown_ = problem;
    trace_.clear();
    chart_.clear();
    bars_ = {};
  }
  const bool is_shown = is_same_start(*shown_, problem);
  if (is_shown && !is_board && !is_ever && !are_visits_) add_to_trace(found);
  const bool has_bars = is_board ? is_ever && !are_visits_ : is_ever || trace_.size() < 2;
  ++seen_;
  if (problem.horizon() != steps_.longest()) return;
  const bool is_dull = stays_put(found, are_visits_);
  is_dull_ = is_shown && is_dull;
  if (has_bars && (is_shown || !is_dull)) add_bars(found);
  if (is_board && seen_ == cases_ && (!has_bars || found.places.size() > kMostNamedBars))
    map_ = distribution_map(found, are_visits_);
  if (!is_shown && !map_) return;
  shown_ = problem;
  finding_ = finding_of(found, are_visits_);
}

void DistributionFigures::add_bars(const Distribution& found) {
  std::vector<std::size_t> listed;
  std::vector<Probability> values;
  for (std::size_t index = 0; index < found.places.size(); ++index) {
    const Distribution::Place& place = found.places[index];
    if (are_visits_ && is_an_end(place) && place.chance.is_zero()) continue;
    listed.push_back(index);
    values.push_back(place.chance);
  }
  if (!chart_.empty() && chart_.size() + listed.size() >= kMostNamedBars) {
    bars_.caption = "It shows only the first few starts.";
    return;
  }
  const std::vector<bool> is_chosen = greatest_of(values, kMostNamedBars);
  const Model& model = found.problem.model;
  const auto add_bar = [&](const std::string& name, Probability value, PlaceKind kind) {
    const int colour = kind == PlaceKind::lost || kind == PlaceKind::leak ? 1 : 0;
    chart_.push_back({bar_name(model, name), value, kind == PlaceKind::target ? 2 : colour});
    bars_.data.push_back({{"start", start_of(found.problem)},
                          {model.horizon_name(), steps_of(found.problem)},
                          {model.place_noun(), name},
                          {are_visits_ ? "visits" : "chance", significant(value, 12)},
                          {"log10", log10_of(value), kLog10}});
  };
  chart_.push_back(
      {(has_labels(model) ? short_name(model) + " from " : "From ") + start_of(found.problem)});
  Probability rest;
  for (std::size_t i = 0; i < listed.size(); ++i) {
    const Distribution::Place& place = found.places[listed[i]];
    if (is_chosen[i]) add_bar(found.name_of(place), place.chance, place.kind);
    if (!is_chosen[i]) rest += place.chance;
  }
  if (listed.size() > kMostNamedBars) add_bar(rest_name(is_chosen), rest, PlaceKind::open);
}

void DistributionFigures::add_to_trace(const Distribution& found) {
  constexpr std::size_t kMostKept = 1'000'000;
  const std::size_t points = std::min(kMostPoints, kMostKept / (found.places.size() + 1));
  if (points < 2) return;
  const std::size_t index = steps_.index_of(found.problem.horizon());
  // An odd stride, for many chains stand in a state only in even steps, or only in odd ones.
  if (index % ((1 + steps_.size() / points) | 1U) == 0 || index + 1 == steps_.finite_size())
    trace_.emplace_back(Distribution{found.problem, found.survival, found.places});
}

void DistributionFigures::add_trace_figures(Page& page) const {
  const Distribution& first = trace_.front();
  std::vector<Probability> sums(first.places.size());
  for (const Distribution& found : trace_) {
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += found.places.at(i).chance;
  }
  const std::vector<bool> is_chosen =
      greatest_of(sums, sums.size() <= kPaletteSize ? kPaletteSize : 7);
  const Model& model = first.problem.model;
  Plot plot{axis_name(model), Scale::linear, "chance", Scale::real};
  const auto add_line = [&](std::string name, int colour, auto includes) {
    Series& line = plot.series.emplace_back(Series{std::move(name), Series::Style::dashed, colour});
    for (const Distribution& found : trace_) {
      Probability chance;
      for (std::size_t i = 0; i < sums.size(); ++i)
        chance += includes(i) ? found.places[i].chance : 0.0;
      line.points.push_back({found.problem.horizon().length(), chance});
    }
  };
  for (std::size_t place = 0; place < sums.size(); ++place) {
    if (!is_chosen[place]) continue;
    add_line(first.name_of(first.places[place]), static_cast<int>(plot.series.size()),
             [&](std::size_t i) { return i == place; });
  }
  Section section{
      "cohort-trace", "Cohort trace",
      fmt::format("The chance of each state, from {}.", start_in_message(first.problem))};
  if (plot.series.size() < sums.size()) {
    add_line(rest_name(is_chosen), -1, [&](std::size_t i) { return !is_chosen[i]; });
    section.caption += " The states that hold the walk longest have lines of their own.";
  }
  ColourScale peaks;
  for (const Series& line : plot.series) {
    Probability peak;
    for (const Point& point : line.points) {
      peak = std::max(peak, point.y);
      section.data.push_back({{model.horizon_name(), steps_of(first.problem.until(
                                                         model.horizon_at(point.x.to_double())))},
                              {"state", line.name},
                              {"chance", point.y},
                              {"log10", log10_of(point.y), kLog10}});
    }
    peaks.add(peak);
  }
  section.svg = plot.svg();
  page.sections.push_back(section);
  if (!peaks.needs_logarithms()) return;
  plot.y_scale = Scale::logarithmic;
  page.sections.push_back({"cohort-trace-log", "Cohort trace, on a logarithmic axis",
                           "It shows the states whose chance is too small to see on a linear axis.",
                           section.data, plot.svg()});
}

Page DistributionFigures::page(const FigureSources& sources) const {
  if (!shown_ || seen_ < cases_)
    return {"The last case of the grid is missing.", {"Nothing is drawn without it."}};
  const bool is_ever = shown_->horizon().is_ever();
  Page page{fmt::format("For the {}, {}.", case_in_message(*shown_), finding_),
            {"The values are computed, not sampled."}};
  if (are_visits_)
    page.limits.emplace_back(shown_->model.has_rates()
                                 ? "The visits are the time that is spent in each state."
                                 : "A visit is a step that begins in that place.");
  if (map_ && cases_ > 1)
    page.limits.push_back(
        fmt::format("The map shows only the last of {}.", counted(cases_, "case")));
  if (trace_.size() > 1) add_trace_figures(page);
  if (!bars_.data.empty()) {
    Section& section = page.sections.emplace_back(bars_);
    section.name = is_ever ? "outcomes" : "distribution";
    section.title =
        is_ever ? "Outcomes"
                : (shown_->horizon().is_time() ? "At " : "After ") + in_words(shown_->horizon());
    if (are_visits_) std::tie(section.name, section.title) = std::pair("visits", "Visits");
    section.svg = BarChart{are_visits_ ? "expected visits" : "chance", chart_}.svg();
  }
  page.add(map_);
  // Without sources, this draws only the board's walls, hazards and targets.
  add_survival_map(page, *shown_, {});
  if (map_ && !is_ever && !are_visits_)
    add_survival_figure(page, {{*shown_, "exact"}}, "By the built-in exact solver.", sources);
  return page;
}

}  // namespace knightwalk::report_detail
