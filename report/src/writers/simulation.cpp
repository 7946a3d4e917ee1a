#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "knightwalk/base/limits.hpp"
#include "report/src/writers/grid_writer.hpp"

namespace knightwalk::report_detail {
namespace {

std::string_view interval_name(const EstimatedCase& result) {
  if (result.over_layouts) return report_detail::interval_name(*result.over_layouts);
  const Estimate& found = result.estimate;
  if (const Quantity& quantity = result.problem.quantity(); quantity.is_total())
    return is_plain_mean(found.method, quantity) ? "bernstein" : "student-t";
  std::optional<IntervalMethod> method = found.interval;
  // Runs without a survivor have no spread, so their bound is that of a count.
  if (!method && found.value.is_zero() && !found.method->walks_are_per_run())
    method = IntervalMethod::clopper_pearson;
  return method ? name_in(kIntervalMethods, *method) : "student-t";
}

/// Whether a search of the model found the value, as it does for ever and for totals.
bool is_certain(const EstimatedCase& result) {
  return has_layers(result.problem.question) && result.estimate.low == result.estimate.high;
}

/// Whether an estimate of 0 says only that the value is below the interval's upper end.
bool is_only_a_bound(const EstimatedCase& result) {
  return result.estimate.value.is_zero() && !result.problem.quantity().is_total() &&
         !is_certain(result);
}

RoundedEstimate rounded_estimate(const EstimatedCase& result) {
  const Estimate& found = result.estimate;
  if (!is_certain(result)) return rounded(found.value, found.low, found.high);
  const std::string text = to_string(found.value, kMarkovDigits);
  return {text, text, text};
}

struct EstimateRow {
  /// Rounding is slow, so it is done once a row, and only for people.
  EstimateRow(const EstimatedCase& result, bool is_for_people)
      : problem(result.problem),
        found(result.estimate),
        interval(interval_name(result)),
        has_value(!is_only_a_bound(result)),
        shown(is_for_people ? rounded_estimate(result) : RoundedEstimate()) {}

  const Case& problem;
  const Estimate& found;
  std::string_view interval;
  bool has_value;
  RoundedEstimate shown;
};

Table<EstimateRow> estimate_columns(const Grid& grid, const EstimateOptions& options) {
  const bool walks_known = !options.precision && !options.seconds;
  const Estimator& method = options.estimator ? *options.estimator : estimator_of(options.method);
  const bool plain =
      (options.estimator || options.method != SimMethod::automatic) && !method.budget.goes_by_cells;
  const std::uint64_t most =
      options.walks.value_or(plain && walks_known ? kDefaultWalks : kMaxWalks);
  const Style walks{kText | kHtml,
                    options.seconds ? 12 : std::max<std::size_t>(walks_text(most).size(), 6),
                    Align::right};
  const bool is_total = grid.quantity.is_total();
  const std::size_t width = std::to_string(most).size() / 2 + (is_total ? 11 : 10);
  const auto survivors = [](const EstimateRow& row) {
    return row.found.replicates > 0 ? std::nullopt : std::optional(row.found.tally.survivors);
  };
  const auto estimate = [](const char* none) {
    return [=](auto& r) { return r.has_value ? r.shown.estimate : none; };
  };

  const Formats if_weighted = method.noise->effective_size({}) ? kText | kHtml : 0;
  const Formats if_doubted =
      has_layers({grid.steps.longest(), grid.quantity}) ? kText | kHtml : if_weighted;
  const auto data_of = [](Formats shown) {
    return Style{.formats = kData | (shown != 0 ? kHtmlCsv : 0), .added = 2};
  };
  const auto size = [](const EstimateRow& row) {
    return fixed(row.found.effective_sample_size, 1);
  };
  return with_case<EstimateRow>(
      case_columns(grid),
      {{"method",
        {kAll, std::max<std::size_t>(10, method.name.size())},
        [](auto& r) { return r.found.method.name(); }},
       {"walks", {kData | kHtmlCsv}, [](auto& r) { return r.found.tally.walks; }},
       {"walks", walks, [](auto& r) { return walks_text(r.found.tally.walks); }},
       {"survivors", {kData}, survivors},
       {"estimate", {kData | kHtmlCsv}, [](auto& r) { return r.found.value; }},
       {"log10", kLog10, [](auto& r) { return log10_of(r.problem, r.found.value); }},
       {"estimate", {kText, width}, estimate("-")},
       {"estimate", {kHtml}, estimate("")},
       {"low", {kData | kHtmlCsv}, [](auto& r) { return r.found.low; }},
       {"low", {kText | kHtml, width}, [](auto& r) { return r.shown.low; }},
       {"high", {kData | kHtmlCsv}, [](auto& r) { return r.found.high; }},
       {"high", {kText | kHtml, width}, [](auto& r) { return r.shown.high; }},
       {"effective", {if_weighted, 11, Align::right}, size},
       {"vouched", {if_doubted}, [](auto& r) { return r.found.vouched ? "yes" : "NO"; }},
       {"survivors",
        {if_weighted == 0 && !has_layouts(grid) && !is_total ? kText : 0},
        [=](auto& r) { return survivors(r) ? grouped(*survivors(r)) : "-"; }},
       {"interval", {kData}, [](auto& r) { return r.interval; }},
       {"confidence",
        {kData | kPage},
        [level = real(options.confidence)](auto& /*r*/) { return level; }},
       {"replicates", {kData}, [](auto& r) { return if_any(r.found.replicates); }},
       {"effective_sample_size", data_of(if_weighted), size},
       {"vouched", data_of(if_doubted), [](auto& r) { return r.found.vouched; }},
       {"undecided", undecided_style(grid),
        [](auto& r) { return undecided_of(r.found.undecided); }}});
}

std::string estimate_with_interval(const EstimatedCase& result, double confidence) {
  const RoundedEstimate shown = rounded_estimate(result);
  const std::string level = percent_text(confidence);
  const char* const doubt = result.estimate.vouched ? "" : ", not vouched for";
  if (is_certain(result)) return shown.estimate;
  if (is_only_a_bound(result))
    return fmt::format("below {} ({} confidence{})", shown.high, level,
                       result.estimate.doubt.empty() ? "" : doubt);
  return fmt::format("{} ({} interval {} to {}{})", shown.estimate, level, shown.low, shown.high,
                     doubt);
}

std::string work_text(const EstimatedCase& result) {
  const Estimate& found = result.estimate;
  const std::string walks = counted(found.tally.walks, "walk");
  if (is_plain_mean(found.method, result.problem.quantity())) return "The mean of " + walks;
  if (found.replicates == 0)
    return fmt::format("{} of {} {}", grouped(found.tally.survivors), walks,
                       wording_for(result.problem).did);
  return counted(found.replicates, "replicate") +
         (found.method->walks_are_per_run() ? " at a population of " + walks_text(found.tally.walks)
                                            : " that share " + walks);
}

std::string lone_case_text(const EstimatedCase& result, const EstimateOptions& options) {
  const Estimate& found = result.estimate;
  const std::string worth =
      found.effective_sample_size
          ? fmt::format(", effective sample size {:.1f}", *found.effective_sample_size)
          : "";
  return fmt::format("{}\n{}: {}.\nMethod {}{}, {} interval, seed {}.\n",
                     estimate_with_interval(result, options.confidence), work_text(result),
                     to_string(result.problem), found.method.name(), worth, interval_name(result),
                     options.seed);
}

/// Counts the cases whose numbers a reader could misread, and words a warning for each kind.
class Caveats {
 public:
  void add(const EstimatedCase& result, std::optional<IntervalMethod> asked) {
    const Estimate& found = result.estimate;
    const bool is_sharp = found.method->walks_are_per_run();
    ++cases_;
    if (is_only_a_bound(result) && found.doubt.empty()) ++(is_sharp ? lost_ : without_survivors_);
    if (asked && found.interval != asked) ++(found.interval ? without_width_ : without_counts_);
    if (!found.doubt.empty()) {
      ++doubts_[found.doubt];
    } else if (!found.vouched) {
      ++(found.effective_sample_size.value_or(HUGE_VAL) < kLeastEffectiveSize ? unvouched_
                                                                              : without_routes_);
    } else if (!is_sharp && shows_cut_off(found)) {
      ++cut_off_;
    }
    may_last_ |= found.value == HUGE_VAL;
    too_wide_ += found.too_wide ? 1 : 0;
    if (found.too_wide) widest_ = std::max(widest_, found.relative_half_width());
  }

  /// `problem` is one at the grid's shortest horizon.
  [[nodiscard]] std::string text(const Case& problem) const {
    const Wording words = wording_for(problem);
    const std::string method = rare_event_method(problem);
    const bool can_split = method == "splitting";
    const std::string unvouched =
        "so the interval cannot be vouched for, and the truth may lie far above it; ";
    const auto line = [&](std::uint64_t count, std::string_view fact, std::string_view result) {
      const auto where = fmt::format(" in {} of the {} cases", grouped(count), grouped(cases_));
      return count == 0 ? "" : fmt::format("{}{}, {}.\n", fact, cases_ == 1 ? "" : where, result);
    };
    std::string doubts;
    for (const auto& [doubt, count] : doubts_)
      doubts += line(count, "The interval cannot be vouched for", fmt::format("because {}", doubt));
    return doubts +
           line(cut_off_, "Some walks were cut off before their end",
                "so the interval is wider to allow for them; `method splitting` or a finite "
                "`steps` avoids that") +
           line(without_survivors_, "No walk " + words.did,
                "so there is only an upper bound; `method " + method +
                    "` can estimate so small a chance, unless it is 0") +
           line(lost_, "No walk " + words.did,
                "though this method finds any that can, so the value is all but surely 0") +
           line(without_width_, "Wald's interval has no width",
                "so Clopper-Pearson's is given instead") +
           line(without_counts_, "Too few walks " + words.verb + " to be counted",
                "so splitting gives Student's interval instead") +
           line(unvouched_,
                fmt::format("The effective sample size is below {}", kLeastEffectiveSize),
                unvouched + "take more walks" + (can_split ? ", or `method splitting`" : "")) +
           line(without_routes_, "The walks may have missed a rare route",
                unvouched + (can_split ? "`method splitting` or importance visits every route"
                                       : "validate the method on a smaller case")) +
           line(too_wide_, "The precision was not reached",
                fmt::format("for the walks or the time ran out{}",
                            widest_ < 1 ? " at a half-width of " + error_text(widest_) : "")) +
           (may_last_ ? fmt::format("{}\n", kNeverEnds) : "");
  }

 private:
  /// Any walk that is missing from a count, or enough of a total to widen its interval.
  static bool shows_cut_off(const Estimate& found) {
    return !found.undecided.is_zero() &&
           (found.replicates == 0 || found.undecided.width() * 100.0 > found.high - found.low);
  }

  std::uint64_t cases_ = 0;
  std::uint64_t without_survivors_ = 0;
  std::uint64_t lost_ = 0;
  std::uint64_t without_width_ = 0;
  std::uint64_t without_counts_ = 0;
  std::uint64_t unvouched_ = 0;
  std::uint64_t without_routes_ = 0;
  std::uint64_t too_wide_ = 0;
  std::uint64_t cut_off_ = 0;
  std::map<std::string_view, std::uint64_t> doubts_;
  bool may_last_ = false;
  double widest_ = 0;
};

class SimulationWriter final : public GridWriter<EstimatedCase> {
 public:
  SimulationWriter(const Grid& grid, const EstimateOptions& options, const Output& output)
      : GridWriter(grid, output, "simulation",
                   {"simulate", fields_of(estimate_columns(grid, options), kCsv), options.seed},
                   options.machine),
        columns_(estimate_columns(grid, options)),
        options_(options),
        first_(first_case(grid)),
        sample_(grid),
        is_alone_(is_one_number(grid)),
        footer_(layouts_footer(grid, options.confidence)) {}

 private:
  void write(const EstimatedCase& result) override {
    caveats_.add(result, options_.interval);
    const EstimateRow row(result, document().wants(kText | kHtml));
    document().add(is_alone_ ? kAll & ~kText : kAll, columns_, row);
    if (is_alone_) return document().print(lone_case_text(result, options_));
    if (std::ranges::count(intervals_, row.interval) == 0) intervals_.push_back(row.interval);
  }

  void end_rows() override {
    if (intervals_.empty()) return;
    if (!footer_.empty()) return document().print(footer_);
    document().print(fmt::format("\n{} {} intervals, seed {}.\n", percent_text(options_.confidence),
                                 alternatives(intervals_), options_.seed));
  }

  [[nodiscard]] std::string caveats() const override { return caveats_.text(first_); }

  void sample(const EstimatedCase& result) override {
    const Estimate& found = (last_ = result).estimate;
    sample_.add_row(columns_, EstimateRow(result, sample_.has_room()));
    sample_.add_point(result.problem, {0.0, found.value, found.low, found.high, !found.vouched});
    any_unvouched_ |= !found.vouched;
    if (result.over_layouts || !is_only_a_bound(result))
      sample_.add_value(found.value, result.over_layouts);
    if (const double width = found.relative_half_width(); std::isfinite(width))
      widest_ = std::max(widest_, width);
  }

  Draft draft() override {
    const std::string level = percent_text(options_.confidence);
    const Wording words = wording_for(first_);
    std::string finding = "no walk " + words.did;
    if (sample_.has_values())
      finding =
          (first_.quantity().is_total() ? "the estimate of the " + words.value + ' '
                                        : "the estimate, where any walk " + words.did + ", ") +
          sample_.range_text(3, options_.confidence);
    if (count() == 1)
      finding = "the " + words.value + " is " + estimate_with_interval(last_, options_.confidence);
    if (!footer_.empty())
      finding = "the " + words.value + ' ' + sample_.range_text(3, options_.confidence);
    Page page{fmt::format("{}, {}.", sample_.subject(), finding),
              {fmt::format("Each interval{} is made to hold its true value in {} of all runs. That "
                           "is no promise for all of them at once.",
                           any_unvouched_ ? " that is vouched for" : "", level)}};
    if (widest_ > 0) {
      page.limits.push_back(
          fmt::format("The widest interval has a relative half-width of {}, so a smaller "
                      "difference may go unseen.",
                      error_text(widest_)));
    }
    if (!caveats().empty()) page.limits.push_back(caveats());
    return sample_.draft(
        page,
        fmt::format("The estimates, with their {} intervals.{}", level,
                    any_unvouched_
                        ? " The interval of a hollow mark is not vouched for, and may be far off."
                        : ""),
        document().sources(), true);
  }

  Table<EstimateRow> columns_;
  EstimateOptions options_;
  Case first_;
  CaseSample sample_;
  bool is_alone_;
  std::string footer_;
  Caveats caveats_;
  std::vector<std::string_view> intervals_;
  EstimatedCase last_;
  double widest_ = 0;
  bool any_unvouched_ = false;
};

}  // namespace
}  // namespace knightwalk::report_detail

auto knightwalk::simulation_writer(const Grid& grid, const EstimateOptions& options,
                                   const Output& output) -> WriterPtr<EstimatedCase> {
  return std::make_unique<report_detail::SimulationWriter>(grid, options, output);
}
