/// The figures of a validation. Each keeps a summary of the cases, of bounded size.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "knightwalk/base/text.hpp"
#include "knightwalk/sim/estimator.hpp"
#include "knightwalk/stats/binomial_p_value.hpp"
#include "knightwalk/stats/distributions.hpp"
#include "knightwalk/validate/validate.hpp"
#include "report/src/rounding.hpp"
#include "report/src/web/curves.hpp"
#include "report/src/web/trial_page.hpp"

namespace knightwalk::report_detail {

inline constexpr double kMostDeviations = 12;

inline std::uint64_t scrambled(std::uint64_t number) {
  return Fingerprint().add(number).add(0).value();
}

/// The normal deviate that has this two-sided p-value.
inline double deviations_of(double p_value) {
  if (p_value >= 1) return 0;
  return std::min(kMostDeviations, normal_deviate(std::max(p_value, 1e-40) / 2));
}

/// The method that could see the smallest error. Null if all their work is missing.
inline const Evidence* sharpest_of(const JudgedCase& judged) {
  const Evidence* best = nullptr;
  for (const Evidence& evidence : judged.evidence) {
    if (!evidence.is_missing() && (best == nullptr || evidence.detectable < best->detectable))
      best = &evidence;
  }
  return best;
}

/// The relative difference of the answer from an estimate.
inline double difference_of(const JudgedCase& judged, const Evidence& evidence) {
  // Plain walks may all miss the place where they would never end.
  if (judged.got == HUGE_VAL && judged.outcome != Outcome::fail) return 0;
  return relative_error(
      judged.got, evidence.estimate,
      can_cancel(judged.problem.quantity()) ? std::optional(judged.scale) : std::nullopt);
}

/// A validation's cases, summed up for each model.
class BoardTable {
 public:
  void add(const JudgedCase& judged) {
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
    entry.worst_error = std::max(entry.worst_error, difference_of(judged, *best));
    if (judged.certainty == Certainty::uncertain)
      entry.detectable = std::max(entry.detectable, best->detectable);
  }

  /// For kPage.
  [[nodiscard]] std::vector<Fields> rows() const {
    std::vector<Fields> rows;
    rows.reserve(entries_.size());
    for (const Entry& entry : entries_) {
      rows.push_back({{model_noun(entry.model), short_name(entry.model)},
                      {"moves", piece_of(entry.model)},
                      {"cases", entry.cases},
                      {"rejected", entry.rejected},
                      {"worst_error", significant(entry.worst_error, 2)},
                      {"detectable_error", significant(entry.detectable, 2)}});
    }
    return rows;
  }

 private:
  struct Entry {
    Model model;
    std::uint64_t cases = 0;
    std::uint64_t rejected = 0;
    double worst_error = 0;
    Probability detectable{};
  };

  std::vector<Entry> entries_;
  std::size_t current_ = 0;
};

/// The errors in standard units, against the band beyond which a case is rejected.
class ErrorFigure {
 public:
  explicit ErrorFigure(const Cases& cases) : cases_(cases.count()) {
    const Grid outline = cases.outline();
    are_totals_ = outline.quantity.is_total();
    const auto differs = [&](const Grid& grid) { return grid.steps != outline.steps; };
    if (!outline.steps.has_ever() && std::ranges::any_of(cases.grids(), differs))
      last_step_ = outline.steps.longest().length();
    if (last_step_ > 0) axis_ = outline.models.front().has_rates() ? "time" : "steps";
  }

  void add(const JudgedCase& judged) {
    constexpr std::uint64_t kSampled = 500;
    constexpr double kRanges = 50;
    const double place =
        last_step_ > 0 ? judged.problem.horizon().length() : static_cast<double>(seen_);
    const auto range = static_cast<int>(
        place * kRanges / (last_step_ > 0 ? last_step_ : static_cast<double>(cases_)));
    const bool is_sampled = scrambled(seen_++) % cases_ < kSampled;
    if (judged.certainty != Certainty::uncertain && judged.outcome != Outcome::fail) return;
    for (const Evidence& evidence : judged.evidence) {
      auto method = std::ranges::find(methods_, evidence.method, &Method::method);
      if (method == methods_.end()) method = methods_.insert(method, {evidence.method});
      if (evidence.is_missing()) continue;
      const Error error{place, evidence.p_value, judged.got > evidence.estimate, is_sampled};
      if (is_sampled) method->sampled.push_back(error);
      Error& worst = method->worst.try_emplace({range, error.is_above}, error).first->second;
      if (error.p_value < worst.p_value) worst = error;
    }
  }

  [[nodiscard]] std::optional<Section> section(double alpha) const {
    if (methods_.empty()) return std::nullopt;
    const double band =
        deviations_of(alpha / static_cast<double>(cases_) / static_cast<double>(methods_.size()));
    Section section{
        "errors", "Errors in standard units",
        fmt::format(
            "The solver's answer minus the estimate, as the normal deviate of its p-value, for a "
            "sample of the cases and the worst ones. A case beyond {:.1f} is rejected, and larger "
            "errors are drawn at {}. {}",
            band, kMostDeviations,
            are_totals_ ? "The p-values of a total are upper bounds, so most cases lie near 0."
                        : "A case in which no survivor is expected is drawn at 0.")};
    Plot plot{std::string(axis_), Scale::linear, "error in standard units", Scale::linear};
    for (const Method& method : methods_) {
      std::vector<Error> errors = method.sampled;
      for (const auto& range : method.worst) {
        if (!range.second.is_sampled) errors.push_back(range.second);
      }
      Series series{std::string(method.method.name()), Series::Style::dots,
                    static_cast<int>(plot.series.size())};
      for (const Error& error : errors) {
        const double units = (error.is_above ? 1 : -1) * deviations_of(error.p_value) + 0;
        series.points.push_back({error.place, units});
        section.data.push_back({{"method", series.name},
                                {axis_, real(error.place)},
                                {"standard_units", fixed(units, 3)}});
      }
      plot.series.push_back(series);
    }
    if (section.data.empty()) return std::nullopt;
    const double last =
        std::max(1.0, last_step_ > 0 ? last_step_ : static_cast<double>(cases_ - 1));
    plot.series.push_back(level_line("rejected beyond", band, 0.0, last));
    plot.series.push_back(level_line("", -band, 0.0, last));
    section.svg = plot.svg();
    return section;
  }

 private:
  struct Error {
    double place;
    double p_value;
    bool is_above;
    bool is_sampled;
  };
  /// A sample of the cases, and the worst either way in each of some ranges.
  struct Method {
    SimMethod method;
    std::vector<Error> sampled{};
    std::map<std::pair<int, bool>, Error> worst{};
  };

  std::uint64_t cases_;
  bool are_totals_ = false;
  /// 0 if the cases have one step count or include ever, and are placed by their number instead.
  double last_step_ = 0;
  std::string_view axis_ = "case";
  std::uint64_t seen_ = 0;
  /// In the order of the evidence, which gives a method the same colour in every figure.
  std::vector<Method> methods_;
};

/// Whether the p-values of counted walks are uniform, as they are if the solver is right.
///
/// The steps of one start share their walks, so each start gives one. A count is discrete, so its
/// p-value is spread at random over the chance of that count.
class CalibrationFigure {
 public:
  void add(const JudgedCase& judged) {
    constexpr std::size_t kMostStarts = 20'000;
    const std::uint64_t draw = scrambled(seen_++);
    const auto counted_walks = std::ranges::find_if(judged.evidence, [](const Evidence& one) {
      return !one.is_missing() && one.counts_survivors && one.undecided.is_zero();
    });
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

  [[nodiscard]] std::optional<Section> section() const {
    if (counts_.size() < 10) return std::nullopt;
    std::vector<double> values;
    values.reserve(counts_.size());
    for (const Count& count : counts_) {
      const auto [walks, survivors] = count.tally;
      const double spread = static_cast<double>(scrambled(count.draw) >> 11U) * 0x1p-53;
      values.push_back((survivors > 0 ? binomial_mass(walks, 0, survivors - 1, count.chance) : 0) +
                       spread * binomial_mass(walks, survivors, survivors, count.chance));
    }
    std::ranges::sort(values);
    const auto size = static_cast<double>(values.size());
    // By the inequality of Dvoretzky, Kiefer and Wolfowitz.
    const double band = std::sqrt(std::log(2 / 0.05) / (2 * size));
    Section section{
        "calibration", "Calibration of the counted walks",
        fmt::format("Randomised p-values of {}, one horizon of each. If the solver is right they "
                    "are uniform, and the line stays inside the band in 19 runs of 20. The "
                    "verdict does not depend on it.",
                    counted(values.size(), "start"))};
    Series line{"measured", Series::Style::line, 0};
    for (int i = 0; i <= 200; ++i) {
      const double level = i / 200.0;
      const double share =
          static_cast<double>(std::ranges::upper_bound(values, level) - values.begin()) / size;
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

 private:
  struct Count {
    Tally tally;
    double chance;
    /// Of the cases of a start, the one with the least is kept.
    std::uint64_t draw;
  };

  std::optional<Case> start_;
  std::uint64_t seen_ = 0;
  std::vector<Count> counts_;
};

/// An estimate, with the 95% interval of a count, or else with its detectable error.
inline Point estimate_point(const JudgedCase& judged, const Evidence& evidence,
                            const FigureSources& sources) {
  Point point{0.0, evidence.estimate};
  if (judged.problem.quantity().is_total()) {
    if (judged.certainty != Certainty::uncertain) return point;
    point.low = point.y - judged.scale * evidence.detectable;
    point.high = point.y + judged.scale * evidence.detectable;
  } else if (!evidence.counts_survivors) {
    point.low = point.y * std::max(0.0, 1 - evidence.detectable.to_double());
    point.high = std::min<Probability>(point.y * (evidence.detectable + 1.0), 1.0);
  } else if (sources.interval) {
    const Interval ends = sources.interval(evidence.tally);
    point.low = ends.low;
    point.high = std::min<Probability>(ends.high + evidence.undecided.above, 1.0);
  }
  return point;
}

/// The answer, and what one method says of it.
inline Fields value_fields(const JudgedCase& judged, const Evidence& evidence,
                           const FigureSources& sources) {
  const Point point = estimate_point(judged, evidence, sources);
  const bool has_interval =
      point.low != point.high && (evidence.counts_survivors || evidence.detectable < 0.5);
  const std::string plain = to_string(point.y, 6);
  const RoundedEstimate shown =
      has_interval ? rounded(point.y, point.low, point.high) : RoundedEstimate{plain, "", ""};
  return {{"answer", significant(judged.got, 12)},
          {"method", evidence.method.name()},
          {"estimate", shown.estimate, {kHtml}},
          {"low", shown.low, {kHtml}},
          {"high", shown.high, {kHtml}},
          {"estimate", point.y, {kHtmlCsv}},
          {"low", has_interval ? point.low : Value(), {kHtmlCsv}},
          {"high", has_interval ? point.high : Value(), {kHtmlCsv}},
          {"verdict", name_in(kOutcomes, judged.outcome)},
          {"log10", log10_of(judged.got), kLog10}};
}

inline std::vector<Trace> traces_of(const std::vector<JudgedCase>& curve,
                                    const FigureSources& sources) {
  std::vector<Trace> traces;
  const bool ends_in_ever = curve.size() > 1 && curve.back().problem.horizon().is_ever();
  const Case& last = curve[curve.size() - (ends_in_ever ? 2 : 1)].problem;
  for (const Evidence& evidence : curve.front().evidence)
    traces.push_back({last, std::string(evidence.method.name())});
  Trace rejected{last, "rejected answer"};
  Trace accepted{last, ""};
  for (const JudgedCase& judged : curve) {
    const Horizon horizon = judged.problem.horizon();
    for (std::size_t method = 0; method < traces.size(); ++method) {
      const Evidence& evidence = judged.evidence.at(method);
      if (!evidence.is_missing())
        traces[method].add(horizon, estimate_point(judged, evidence, sources));
    }
    if (last.quantity().is_total() ? judged.got.is_finite()
                                   : judged.got >= 0.0 && judged.got <= 1e3)
      (judged.outcome == Outcome::fail ? rejected : accepted).add(horizon, {0.0, judged.got});
  }
  traces.push_back(rejected);
  std::erase_if(traces, [](const Trace& trace) { return trace.points.empty() && !trace.ever; });
  if (traces.empty()) traces.push_back({last, "exact"});
  traces.front().answers = accepted.points;
  return traces;
}

/// What the run could have detected, as a sentence. `certain` says what a case without noise is.
inline std::string sensitivity_of(const Verdict& verdict, std::string_view certain) {
  if (verdict.missing > 0)
    return fmt::format("Work is missing for {}, so any error there could have gone unseen.",
                       counted(verdict.missing, "case"));
  if (verdict.unresolved > 0) {
    return fmt::format("In {} of {}, a relative error of {} could have gone unseen.",
                       grouped(verdict.unresolved), counted(verdict.cases, "case"),
                       error_text(verdict.resolve));
  }
  if (verdict.worst_detectable.is_zero())
    return fmt::format("Every case is {}, so any error would have been caught.", certain);
  return fmt::format(
      "A relative error of {} in any one case would have been caught nine times in ten. A smaller "
      "one may have passed.",
      error_text(verdict.worst_detectable));
}

class ValidationPage {
 public:
  ValidationPage(const Cases& cases, double alpha, FigureSources sources)
      : alpha_(alpha),
        are_totals_(cases.outline().quantity.is_total()),
        sources_(std::move(sources)),
        columns_(case_columns(cases)),
        left_(cases.count()),
        trial_(cases),
        errors_(cases) {
    for (const Grid& grid : cases.grids())
      stride_ = std::max(stride_, 1 + grid.steps.size() / kMostPoints);
  }

  /// `row` is as for TrialPage::add().
  void add(const JudgedCase& judged, const std::function<Fields()>& row) {
    if (!curve_.empty() && !is_same_start(curve_.back().problem, judged.problem)) end_curve();
    if (seen_++ % stride_ == 0 || judged.problem.horizon().is_ever() ||
        (judged.outcome == Outcome::fail && curve_.size() < kMostPoints))
      curve_.push_back(judged);
    trial_.add_values([&] {
      std::vector<Fields> rows;
      for (const Evidence& evidence : judged.evidence) {
        if (!evidence.is_missing())
          rows.push_back(joined(fields_of(columns_, kPage, judged.problem),
                                value_fields(judged, evidence, sources_)));
      }
      return rows;
    });
    errors_.add(judged);
    calibration_.add(judged);
    const Evidence* const best = sharpest_of(judged);
    if (best == nullptr) return trial_.add(judged.problem, judged.outcome, 0.0, std::nullopt, row);
    if (--left_ == 0) last_value_ = last_value_text(judged, *best);
    if (!judged.problem.model.constants().empty())
      sweep_.add(judged.problem, estimate_point(judged, *best, sources_));
    trial_.add(judged.problem, judged.outcome,
               judged.certainty == Certainty::uncertain ? best->detectable : 0.0,
               difference_of(judged, *best), row);
  }

  /// `settings` says how it was run, and `boards` are the rows of a BoardTable.
  [[nodiscard]] Page page(const Judgement& judgement, const Verdict& verdict,
                          const std::string& settings, const std::vector<Fields>& boards) {
    end_curve();
    const char* const certain = are_totals_ ? "exactly 0 or inf" : "exactly 0 or 1";
    Page page = trial_.opening(
        judgement,
        {sensitivity_of(verdict, certain),
         fmt::format("A correct solver fails such a run with a chance of at most {}.", alpha_)});
    if (verdict.has_both_signs) page.limits.push_back(scale_sentence());
    page.limits.push_back(settings);
    page.question = last_value_;
    page.add(trial_.values(fmt::format(
        "The solver's answer, and each estimate. {}",
        are_totals_ ? "An interval reaches as far as the error that its method could detect."
                    : "Counted walks have their 95% interval. That of another method reaches as "
                      "far as the error that it could detect.")));
    sweep_.add_to(page, sources_, true);
    page.add(errors_.section(alpha_));
    page.add(calibration_.section());
    page.add(trial_.map("detectable relative error", certain));
    if (shown_.empty()) return page;
    const std::vector<Trace> traces = traces_of(shown_, sources_);
    const Case& shown = traces.front().problem;
    const char* const bars =
        are_totals_
            ? " Each method has its detectable error."
            : " Counted walks have their 95% interval, and other methods their detectable error.";
    add_survival_figure(
        page, traces,
        fmt::format("On {}{} from {}.{}", has_labels(shown.model) ? "" : "the ", shown.model.name(),
                    start_in_message(shown), shown.horizon().is_ever() ? "" : bars),
        sources_);
    trial_.close(page, shown, sources_, shown_.back().problem.horizon().is_ever());
    page.sections.push_back({"boards", std::string("By ") + model_noun(shown.model),
                             "The worst error is the largest relative difference from the sharpest "
                             "simulation. The detectable one would be caught nine times in ten.",
                             boards});
    return page;
  }

 private:
  [[nodiscard]] std::string last_value_text(const JudgedCase& judged,
                                            const Evidence& evidence) const {
    const Fields fields = value_fields(judged, evidence, sources_);
    const auto shown = [&](std::string_view name) {
      return std::ranges::find(fields, name, &Field::name)->value.text();
    };
    return fmt::format(
        " For the {}, the solver's answer is {}, and {} gives {}{}.", to_string(judged.problem),
        shown("answer"), shown("method"), shown("estimate"),
        shown("low").empty() ? "" : fmt::format(" ({} to {})", shown("low"), shown("high")));
  }

  void end_curve() {
    if (curve_.empty()) return;
    const Case& problem = curve_.back().problem;
    const std::optional<Case> failure = trial_.smallest_failure();
    // For ever and for totals, a start from which nothing can happen gives a dull picture.
    const auto interest = [](const JudgedCase& last) {
      return std::pair(last.problem.model.size().states,
                       has_layers(last.problem.question) && last.certainty == Certainty::uncertain);
    };
    const bool is_larger = shown_.empty() || interest(curve_.back()) > interest(shown_.back());
    if (failure ? is_same_start(*failure, problem) : is_larger) shown_.swap(curve_);
    curve_.clear();
    seen_ = 0;
  }

  double alpha_;
  bool are_totals_;
  FigureSources sources_;
  Table<Case> columns_;
  /// The cases that are still to come, and the last one's values in words.
  std::uint64_t left_;
  std::string last_value_;
  TrialPage trial_;
  SweepFigures sweep_;
  ErrorFigure errors_;
  CalibrationFigure calibration_;
  /// Every `stride_`-th case of the present start, and its failures while there are few.
  std::vector<JudgedCase> curve_;
  std::size_t seen_ = 0;
  std::size_t stride_ = 1;
  /// The curve to draw: that of the smallest failure, or else of the largest model.
  std::vector<JudgedCase> shown_;
};

}  // namespace knightwalk::report_detail
