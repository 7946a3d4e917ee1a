#include <fmt/format.h>

#include <algorithm>

#include "knightwalk/base/limits.hpp"
#include "report/src/writers/grid_writer.hpp"

namespace knightwalk::report_detail {
namespace {

std::string_view interval_name(const EstimatedCase& result) {
  if (result.over_layouts) return report_detail::interval_name(*result.over_layouts);
  const Estimate& found = result.estimate;
  std::optional<IntervalMethod> method = found.interval;
  // Runs without a survivor have no spread, so their bound is that of a count.
  if (!method && found.value.is_zero() && !found.method->walks_are_per_run())
    method = IntervalMethod::clopper_pearson;
  return method ? name_in(kIntervalMethods, *method) : "student-t";
}

struct EstimateRow {
  /// Rounding is slow, so it is done once a row, and only for people.
  EstimateRow(const EstimatedCase& result, bool is_for_people)
      : problem(result.problem),
        found(result.estimate),
        interval(interval_name(result)),
        shown(is_for_people ? rounded(found.value, found.low, found.high) : RoundedEstimate()) {}

  const Case& problem;
  const Estimate& found;
  std::string_view interval;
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
  const std::size_t width = std::to_string(most).size() / 2 + 10;
  const auto survivors = [](const EstimateRow& row) {
    return row.found.replicates > 0 ? std::nullopt : std::optional(row.found.tally.survivors);
  };
  const auto estimate = [](const char* none) {
    return [=](auto& r) { return r.found.value.is_zero() ? none : r.shown.estimate; };
  };

  const Formats if_weighted = method.noise->effective_size({}) ? kText | kHtml : 0;
  const Style weights{.formats = kData | (if_weighted != 0 ? kHtmlCsv : 0), .added = 2};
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
       {"log10", kLog10, [](auto& r) { return log10_of(r.found.value); }},
       {"estimate", {kText, width}, estimate("-")},
       {"estimate", {kHtml}, estimate("")},
       {"low", {kData | kHtmlCsv}, [](auto& r) { return r.found.low; }},
       {"low", {kText | kHtml, width}, [](auto& r) { return r.shown.low; }},
       {"high", {kData | kHtmlCsv}, [](auto& r) { return r.found.high; }},
       {"high", {kText | kHtml, width}, [](auto& r) { return r.shown.high; }},
       {"effective", {if_weighted, 11, Align::right}, size},
       {"vouched", {if_weighted}, [](auto& r) { return r.found.vouched ? "yes" : "NO"; }},
       {"survivors",
        {if_weighted == 0 && !has_layouts(grid) ? kText : 0},
        [=](auto& r) { return survivors(r) ? grouped(*survivors(r)) : "-"; }},
       {"interval", {kData}, [](auto& r) { return r.interval; }},
       {"confidence",
        {kData | kPage},
        [level = real(options.confidence)](auto& /*r*/) { return level; }},
       {"replicates", {kData}, [](auto& r) { return if_any(r.found.replicates); }},
       {"effective_sample_size", weights, size},
       {"vouched", weights, [](auto& r) { return r.found.vouched; }}});
}

std::string estimate_with_interval(const Estimate& found, double confidence) {
  const RoundedEstimate shown = rounded(found.value, found.low, found.high);
  const std::string level = percent_text(confidence);
  if (found.value.is_zero()) return fmt::format("below {} ({} confidence)", shown.high, level);
  return fmt::format("{} ({} interval {} to {}{})", shown.estimate, level, shown.low, shown.high,
                     found.vouched ? "" : ", not vouched for");
}

std::string lone_case_text(const EstimatedCase& result, const EstimateOptions& options) {
  const Estimate& found = result.estimate;
  const std::string work =
      found.replicates > 0
          ? fmt::format("{} {} {}", counted(found.replicates, "replicate"),
                        found.method->walks_are_per_run() ? "at a population of" : "that share",
                        found.method->walks_are_per_run() ? walks_text(found.tally.walks)
                                                          : counted(found.tally.walks, "walk"))
          : fmt::format("{} of {} {}", grouped(found.tally.survivors),
                        counted(found.tally.walks, "walk"), wording_for(result.problem.model).did);
  const std::string worth =
      found.effective_sample_size
          ? fmt::format(", effective sample size {:.1f}", *found.effective_sample_size)
          : "";
  return fmt::format("{}\n{}: {}.\nMethod {}{}, {} interval, seed {}.\n",
                     estimate_with_interval(found, options.confidence), work,
                     to_string(result.problem), found.method.name(), worth,
                     interval_name(result), options.seed);
}

/// Counts the cases whose numbers a reader could misread, and words a warning for each kind.
class Caveats {
 public:
  void add(const Estimate& found, std::optional<IntervalMethod> asked) {
    ++cases_;
    if (found.value.is_zero()) ++(found.method->walks_are_per_run() ? lost_ : without_survivors_);
    if (asked && found.interval != asked) ++(found.interval ? without_width_ : without_counts_);
    if (!found.vouched)
      ++(found.effective_sample_size.value_or(HUGE_VAL) < kLeastEffectiveSize ? unvouched_
                                                                              : without_routes_);
    too_wide_ += found.too_wide ? 1 : 0;
    if (found.too_wide) widest_ = std::max(widest_, found.relative_half_width());
  }

  [[nodiscard]] std::string text(const Model& model) const {
    const Wording words = wording_for(model);
    const std::string method = rare_event_method(model);
    const bool can_split = method == "splitting";
    const std::string unvouched =
        "so the interval cannot be vouched for, and the truth may lie far above it; ";
    const auto line = [&](std::uint64_t count, std::string_view fact, std::string_view result) {
      const auto where = fmt::format(" in {} of the {} cases", grouped(count), grouped(cases_));
      return count == 0 ? "" : fmt::format("{}{}, {}.\n", fact, cases_ == 1 ? "" : where, result);
    };
    return line(without_survivors_, "No walk " + words.did,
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
                            widest_ < 1 ? " at a half-width of " + error_text(widest_) : ""));
  }

 private:
  std::uint64_t cases_ = 0;
  std::uint64_t without_survivors_ = 0;
  std::uint64_t lost_ = 0;
  std::uint64_t without_width_ = 0;
  std::uint64_t without_counts_ = 0;
  std::uint64_t unvouched_ = 0;
  std::uint64_t without_routes_ = 0;
  std::uint64_t too_wide_ = 0;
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
        model_(first_model(grid)),
        sample_(grid),
        is_alone_(is_one_number(grid)),
        footer_(layouts_footer(grid, options.confidence)) {}

 private:
  void write(const EstimatedCase& result) override {
    caveats_.add(result.estimate, options_.interval);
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

  [[nodiscard]] std::string caveats() const override { return caveats_.text(model_); }

  void sample(const EstimatedCase& result) override {
    const Estimate& found = last_ = result.estimate;
    sample_.add_row(columns_, EstimateRow(result, sample_.has_room()));
    sample_.add_point(result.problem, {0.0, found.value, found.low, found.high, !found.vouched});
    any_unvouched_ |= !found.vouched;
    if (result.over_layouts || !found.value.is_zero())
      sample_.add_value(found.value, result.over_layouts);
    if (!found.value.is_zero()) widest_ = std::max(widest_, found.relative_half_width());
  }

  Draft draft() override {
    const std::string level = percent_text(options_.confidence);
    const Wording words = wording_for(model_);
    std::string finding = "no walk " + words.did;
    if (sample_.has_values())
      finding = "the estimate, where any walk " + words.did + ", " +
                sample_.range_text(3, options_.confidence);
    if (count() == 1)
      finding = "the " + words.chance + " is " + estimate_with_interval(last_, options_.confidence);
    if (!footer_.empty())
      finding = "the " + words.chance + ' ' + sample_.range_text(3, options_.confidence);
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
  Model model_;
  CaseSample sample_;
  bool is_alone_;
  std::string footer_;
  Caveats caveats_;
  std::vector<std::string_view> intervals_;
  Estimate last_;
  double widest_ = 0;
  bool any_unvouched_ = false;
};

}  // namespace
}  // namespace knightwalk::report_detail

auto knightwalk::simulation_writer(const Grid& grid, const EstimateOptions& options,
                                   const Output& output) -> WriterPtr<EstimatedCase> {
  return std::make_unique<report_detail::SimulationWriter>(grid, options, output);
}
