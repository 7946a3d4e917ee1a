#include "report/src/web/sweep_pages.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "report/src/rounding.hpp"
#include "report/src/web/board_figure.hpp"

namespace knightwalk {
namespace {

std::string subject_of(CaseSample& sample) {
  if (sample.cases() == 1) return "For the " + to_string(sample.traces().front().problem);
  return "Over " + counted(sample.cases(), "case");
}

}  // namespace

void Extremes::add(Probability value) {
  least = std::min(least.value_or(value), value);
  most = std::max(most, value);
}

std::string Extremes::text(int digits) const {
  if (least == most) return "is " + to_string(most, digits);
  return fmt::format("runs from {} to {}", to_string(least.value_or(0.0), 3), to_string(most, 3));
}

void ExactPage::add(const SolvedCase& solved) {
  values_.add(solved.probability);
  sample_.add_point(solved.problem, {0.0, solved.probability});
  sample_.add_row(solved.problem, [&]() -> Fields {
    return {text_field("method", name_in(kExactMethods, solved.method)),
            probability_field("probability", solved.probability, kMarkovDigits)};
  });
  const bool takes_each_step =
      solved.method != ExactMethod::markov && solved.method != ExactMethod::fraction;
  if (takes_each_step && solved.problem.steps == grid_->steps.last())
    rounding_ = std::max(rounding_, table_rounding(solved.problem));
}

Page ExactPage::page() {
  const std::vector<Trace>& traces = sample_.traces();
  return {.title = "exact values",
          .headline =
              fmt::format("{}, the chance of survival {}.", subject_of(sample_), values_.text(9)),
          .reach = {fmt::format("The values are computed, not sampled. Rounding changes none by "
                                "more than a share of {}.",
                                error_text(rounding_)),
                    "One method cannot show its own mistakes; 'knightwalk check' and 'knightwalk "
                    "validate' hold it against others."},
          .sections = {
              survival_figure(
                  traces, "The marks are the cases that were asked for." + sample_.selection_text(),
                  machine_),
              survival_map(traces.back().problem, machine_), sample_.table()}};
}

void SimulationPage::add(const EstimatedCase& result) {
  const Estimate& found = last_ = result.estimate;
  if (!found.value.is_zero()) {
    values_.add(found.value);
    widest_ = std::max(widest_, found.relative_half_width());
  }
  sample_.add_point(result.problem, {0.0, found.value, found.low, found.high});
  sample_.add_row(result.problem, [&]() -> Fields {
    const RoundedEstimate shown = rounded(found.value, found.low, found.high);
    return {text_field("method", name_in(kSimMethods, found.method)),
            text_field("walks", walks_text(found.tally.walks)),
            text_field("estimate", found.value.is_zero() ? "" : shown.estimate),
            text_field("low", shown.low), text_field("high", shown.high)};
  });
}

Page SimulationPage::page(const std::string& caveats) {
  const std::string confidence = percent_text(options_->confidence);
  std::string finding = "the estimate, where any walk survived, " + values_.text(3);
  if (values_.most.is_zero()) finding = "no walk survived";
  if (sample_.cases() == 1) {
    const RoundedEstimate shown = rounded(last_.value, last_.low, last_.high);
    finding = last_.value.is_zero()
                  ? fmt::format("the chance of survival is below {} ({} confidence)", shown.high,
                                confidence)
                  : fmt::format("the chance of survival is {} ({} interval {} to {})",
                                shown.estimate, confidence, shown.low, shown.high);
  }
  Page page{"simulation",
            fmt::format("{}, {}.", subject_of(sample_), finding),
            {fmt::format("Each interval is made to hold its true value in {} of all runs. That is "
                         "no promise for all of them at once.",
                         confidence)}};
  if (widest_ > 0) {
    page.reach.push_back(
        fmt::format("The widest interval of an estimate reaches {} of it either way, and a smaller "
                    "difference may go unseen.",
                    error_text(widest_)));
  }
  if (!caveats.empty()) page.reach.push_back(caveats);

  const std::vector<Trace>& traces = sample_.traces();
  page.sections.push_back(survival_figure(traces,
                                          fmt::format("The estimates, with their {} intervals.{}",
                                                      confidence, sample_.selection_text()),
                                          options_->machine));
  if (const auto figure = deviation_figure(traces, options_->machine))
    page.sections.push_back(*figure);
  page.sections.push_back(survival_map(traces.back().problem, options_->machine));
  page.sections.push_back(sample_.table());
  return page;
}

void LifetimePage::add(const Problem& problem, const Lifetime& found) {
  means_.add(found.mean);
  if (!found.is_never_lost())
    horizon_ = std::max(horizon_, found.mean + 4 * std::sqrt(found.variance));
  sample_.add_row(problem, [&]() -> Fields {
    return {probability_field("mean", found.mean, 12),
            probability_field("variance", found.variance, 12),
            text_field("median", found.median ? std::to_string(*found.median) : "inf"),
            probability_field("decay", found.decay, 12)};
  });
}

Page LifetimePage::page() {
  std::vector<Trace>& traces = sample_.traces();
  for (Trace& trace : traces)
    trace.problem.steps = std::llround(std::min<double>(std::ceil(horizon_), kMaxSteps));
  Section table = sample_.table();
  for (Fields& row : table.data) row.erase(row.begin() + ProblemFields::kSteps);
  const std::string subject = sample_.cases() == 1 ? "On " + traces.front().name
                                                   : "Over " + counted(sample_.cases(), "start");
  return {.title = "lifetime",
          .headline = std::isinf(means_.most.mantissa())
                          ? "This piece is never lost."
                          : fmt::format("{}, the mean lifetime {} moves.", subject, means_.text(6)),
          .reach = {"The values are computed, not sampled, and are good to about 12 digits.",
                    "A lifetime includes the move that loses the piece."},
          .sections = {survival_figure(
                           traces, "By the built-in exact solver." + sample_.selection_text(), {}),
                       survival_map(traces.back().problem, {}), table}};
}

Page distribution_page(const Distribution& found, std::uint64_t cases) {
  Page page{
      .title = "distribution",
      .headline = fmt::format("For the {}, the chance of survival is {}, over {}.",
                              to_string(found.problem), to_string(found.survival, 6),
                              counted(found.places.size(), "cell")),
      .reach = {"The values are computed, not sampled."},
      .sections = {distribution_map(found), survival_figure({{found.problem, "exact"}},
                                                            "By the built-in exact solver.", {})}};
  if (cases > 1)
    page.reach.push_back(
        fmt::format("This page shows only the last of {}.", counted(cases, "case")));
  return page;
}

}  // namespace knightwalk
