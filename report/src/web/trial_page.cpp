#include "report/src/web/trial_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/text.hpp"
#include "knightwalk/sim/estimator.hpp"
#include "report/src/rounding.hpp"
#include "report/src/web/curves.hpp"

namespace knightwalk::report_detail {
namespace {

std::vector<Trace> traces_of(const std::vector<JudgedCase>& curve, const FigureSources& sources) {
  std::vector<Trace> traces;
  const Case& last = curve.back().problem;
  for (const Evidence& evidence : curve.front().evidence)
    traces.push_back({last, std::string(evidence.method.name())});
  Trace rejected{last, "rejected answer"};
  for (const JudgedCase& judged : curve) {
    const auto steps = static_cast<double>(judged.problem.steps());
    for (std::size_t method = 0; method < traces.size(); ++method) {
      const Evidence& evidence = judged.evidence.at(method);
      if (evidence.is_missing()) continue;
      Point point{steps, evidence.estimate};
      if (!evidence.method->counts_survivors()) {
        point.low = point.y * std::max(0.0, 1 - evidence.detectable.to_double());
        point.high = std::min<Probability>(point.y * (evidence.detectable + 1.0), 1.0);
      } else if (sources.interval) {
        const Interval ends = sources.interval(evidence.tally);
        point.low = ends.low;
        point.high = ends.high;
      }
      traces[method].points.push_back(point);
    }
    if (judged.outcome == Outcome::fail && judged.got >= 0.0 && judged.got <= 1e3)
      rejected.points.push_back({steps, judged.got});
  }
  traces.push_back(rejected);
  std::erase_if(traces, [](const Trace& trace) { return trace.points.empty(); });
  if (traces.empty()) traces.push_back({last, "exact"});
  return traces;
}

std::size_t stride_of(const Cases& cases) {
  std::size_t most = 0;
  for (const Grid& grid : cases.grids()) most = std::max(most, grid.steps.size());
  return 1 + most / kMostPoints;
}

}  // namespace

TrialPage::TrialPage(const Cases& cases, FigureSources sources)
    : has_only_squares_(cases.has_only_squares()),
      last_{cases.grids().back().models.back(), Start::uniform(),
            last_finite_step(cases.outline().steps)},
      sources_(std::move(sources)),
      map_(cases),
      errors_(cases),
      stride_(stride_of(cases)) {}

std::optional<Case> TrialPage::smallest_failure() const {
  if (failures_.entries().empty()) return std::nullopt;
  return failures_.entries().front().first;
}

void TrialPage::add(const JudgedCase& judged, const std::function<Fields(const Evidence&)>& row) {
  if (!curve_.empty() && !is_same_start(curve_.back().problem, judged.problem)) end_curve();
  const bool has_failed = judged.outcome == Outcome::fail;
  if (seen_++ % stride_ == 0 || (has_failed && curve_.size() < kMostPoints))
    curve_.push_back(judged);

  errors_.add(judged);
  calibration_.add(judged);
  boards_.add(judged);
  const Evidence* const best = sharpest_of(judged);
  map_.add(judged.problem, judged.outcome,
           best != nullptr && judged.certainty == Certainty::uncertain ? best->detectable : 0.0);
  if (best != nullptr)
    failure_map_.add(judged.problem, has_failed, relative_error(judged.got, best->estimate));
  if (!has_failed) return;
  ++failed_;
  const auto first = std::find_if(judged.evidence.begin(), judged.evidence.end(),
                                  [](const Evidence& one) { return one.outcome == Outcome::fail; });
  if (first != judged.evidence.end() && failures_.wants(judged.problem))
    failures_.add(judged.problem, row(*first));
}

void TrialPage::add(const CheckedCase& checked, const std::function<Fields()>& row) {
  const double error = relative_error(checked.got, checked.expected);
  map_.add(checked.problem, checked.passed ? Outcome::pass : Outcome::fail,
           checked.expected.is_zero() ? 0 : std::min(1.0, error));
  failure_map_.add(checked.problem, !checked.passed, error);
  if (checked.passed) return;
  ++failed_;
  if (failures_.wants(checked.problem)) failures_.add(checked.problem, row());
}

void TrialPage::end_curve() {
  if (curve_.empty()) return;
  const Case& problem = curve_.back().problem;
  const std::optional<Case> failure = smallest_failure();
  const bool is_larger =
      shown_.empty() || problem.model.size().states > shown_.back().problem.model.size().states;
  if (failure ? is_same_start(*failure, problem) : is_larger) shown_.swap(curve_);
  curve_.clear();
  seen_ = 0;
}

Page TrialPage::opening(const Judgement& judgement) const {
  const std::string text = judgement.whole_text();
  const std::size_t line_end = text.find('\n');
  Page page{text.substr(0, line_end),
            {},
            judgement.outcome,
            text.substr(judgement.outcome == Outcome::pass ? judgement.text.size() : line_end + 1)};
  std::string& limit = page.limits.emplace_back("It says nothing of cases outside the grid.");
  if (has_only_squares_) limit += " Every board was square, which hides swapped rows and columns.";
  return page;
}

void TrialPage::close(Page& page, const Case& shown) const {
  if (failed_ == 0) return add_survival_map(page, shown, sources_);
  page.add(failure_map_.section(smallest_failure().value_or(shown)));
  const std::size_t listed = failures_.entries().size();
  Section& table = page.sections.emplace_back(Section{"failures", "Failures", "Smallest first."});
  if (listed < failed_)
    table.caption = fmt::format("The smallest {} of {}; `show failed` lists them all.", listed,
                                grouped(failed_));
  for (const auto& entry : failures_.entries()) table.data.push_back(entry.second);
}

Page TrialPage::page(const Judgement& judgement, const Verdict& verdict, double alpha,
                     std::size_t methods) {
  end_curve();
  Page page = opening(judgement);
  std::string sensitivity = fmt::format(
      "A relative error of {} in any one case would have been caught nine times in ten. A smaller "
      "one may have passed.",
      error_text(verdict.worst_detectable));
  if (verdict.worst_detectable.is_zero())
    sensitivity = "Every case is exactly 0, so any error would have been caught.";
  if (verdict.unresolved > 0) {
    sensitivity = fmt::format("In {} of {}, a relative error of {} could have gone unseen.",
                              grouped(verdict.unresolved), counted(verdict.cases, "case"),
                              error_text(verdict.resolve));
  }
  if (verdict.missing > 0) {
    sensitivity = fmt::format("Work is missing for {}, so any error there could have gone unseen.",
                              counted(verdict.missing, "case"));
  }
  page.limits.insert(
      page.limits.begin(),
      {sensitivity,
       fmt::format("A correct solver fails such a run with a chance of at most {}.", alpha)});
  page.add(errors_.section(alpha, methods));
  page.add(calibration_.section());
  page.sections.push_back(
      map_.section("detectable relative error", "exactly 0 or 1", smallest_failure()));
  if (shown_.empty()) return page;
  const Case& shown = shown_.back().problem;
  add_survival_figure(page, traces_of(shown_, sources_),
                      fmt::format("On {}{} from {}. Counted walks have their 95% interval, and "
                                  "other methods their detectable error.",
                                  has_labels(shown.model) ? "" : "the ", shown.model.name(),
                                  to_string(shown.start)),
                      sources_);
  close(page, shown);
  page.sections.push_back({"boards", "By board",
                           "The worst error is the largest relative difference from the sharpest "
                           "simulation. The detectable one would be caught nine times in ten.",
                           boards_.rows()});
  return page;
}

Page TrialPage::page(const Judgement& judgement, std::string sensitivity) const {
  Page page = opening(judgement);
  page.limits.insert(page.limits.begin(), std::move(sensitivity));
  page.sections.push_back(map_.section("largest relative error", "no error", smallest_failure()));
  Case shown = smallest_failure().value_or(last_);
  shown.question = last_.question;
  close(page, shown);
  return page;
}

std::string check_sensitivity(const CheckOptions& options) {
  const std::string opening = "Each answer was held against the proven value";
  if (options.as_written) return opening + " only to the digits that it shows.";
  const std::string caught =
      fmt::format("{}, so any relative error above {} was caught", opening, options.tolerance);
  if (options.abs_tolerance <= 0) return caught + ", however rare the case.";
  return fmt::format(
      "{}, unless it was under {} in all. Where the value is smaller than that, an answer of 0 "
      "passes.",
      caught, options.abs_tolerance);
}

}  // namespace knightwalk::report_detail
