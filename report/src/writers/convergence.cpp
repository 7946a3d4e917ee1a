#include "report/src/writers/convergence.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "report/src/writers/grid_writer.hpp"

namespace knightwalk::report_detail {
namespace {

Fields convergence_columns(const Grid& grid, const ConvergeOptions& options) {
  return shown_in(
      kCsv, joined(joined(fields_of(case_columns(grid), kCsv), convergence_fields({}, options)),
                   budget_fields({}, {}, false)));
}

class ConvergenceWriter final : public GridWriter<Convergence> {
 public:
  ConvergenceWriter(const Grid& grid, const ConvergeOptions& options, const Output& output)
      : GridWriter(grid, output, "convergence",
                   {"converge", convergence_columns(grid, options), options.seed}, options.machine),
        case_columns_(case_columns(grid)),
        shares_(fmt::format("Bias, RMSE and width are shares of {}; +- is one standard error.\n",
                            unit_text(grid.quantity))),
        options_(options) {
    // A kept page must not keep a user's functions alive.
    options_.simulator.reset();
    options_.estimators.clear();
    options_.budgets.clear();
  }

 private:
  static constexpr std::size_t kMostCompared = 10'000;

  // Work that came from a store took no time here.
  [[nodiscard]] bool is_timed() const { return options_.dispatcher == nullptr; }

  void write(const Convergence& found) override {
    if (found.budgets.empty()) throw BadInput("a convergence result has no budgets; give it one");
    if (document().wants(kText | kHtml)) hold(found);
    const Fields problem = fields_of(case_columns_, kAll, found.problem);
    if (count() <= kMostCompared)
      timings_.push_back(joined(shown_in(kJson, problem), timing_fields(found)));
    const Fields fields = joined(problem, convergence_fields(found, options_));
    std::vector<Fields> nested;
    for (const BudgetResult& budget : found.budgets) {
      const Fields row = budget_fields(found, budget, false);
      nested.push_back(shown_in(kJson, row));
      document().add(kCsv | kArrays, joined(fields, row));
    }
    document().add(kJson, joined(fields, {{"budgets", table_of(nested)}}));
  }

  /// The comparison comes first, so text and typeset tables wait for it.
  void hold(const Convergence& found) {
    if (count() > kMostCompared) return write_text(found);
    held_.push_back(found);
    if (count() == kMostCompared) write_held();
  }

  void write_held() {
    if (held_.size() > 1) {
      const Comparison comparison(held_);
      if (!comparison.headline.empty())
        document().print(fmt::format("For the {}:\n{}\n\n", to_string(held_.front().problem),
                                     comparison.headline));
      document().print(fmt::format("{}{}\n\n", text_table(comparison.rows), comparison.caption));
      for (const Fields& row : comparison.rows) document().add(kHtml, row);
      document().begin_table(kHtml);
      document().remark(comparison.caption + '\n', kHtml);
    }
    for (const Convergence& found : held_) write_text(found);
    held_.clear();
  }

  void write_text(const Convergence& found) {
    const Fields fields =
        joined(fields_of(case_columns_, kHtml, found.problem), convergence_fields(found, options_));
    // A table for a paper has the columns of text.
    for (const BudgetResult& budget : found.budgets)
      document().add(kHtml, joined(fields, shown_in(kText, budget_fields(found, budget, false))));
    std::vector<Fields> budgets;
    budgets.reserve(found.budgets.size());

    for (const BudgetResult& budget : found.budgets)
      budgets.push_back(budget_fields(found, budget, budget.effective_sample_size.has_value()));
    document().print(fmt::format("Method {} for the {}, which is {}.\n{}", found.method_name,
                                 to_string(found.problem), to_string(found.exact, 6),
                                 text_table(budgets)));
    for (const std::string& sentence :
         {slope_sentence(found), coverage_sentence(found, options_.confidence),
          failure_sentence(found, options_), cut_off_sentence(found),
          precision_sentence(found, options_)}) {
      if (!sentence.empty()) document().print(message(sentence + '\n'));
    }
    if (found.has_own_intervals)
      document().print(
          "The width and the coverage in the table are those of the simulator's own intervals.\n");
    if (!found.has_theory)
      document().print(
          "Its own variance is not known, so the column of theory is that of as many plain "
          "walks.\n");
    document().print("\n");
  }

  void end_rows() override {
    write_held();
    if (count() > 0) document().print(shares_);
    document().remark(shares_, kHtml);
    document().print(fmt::format("{} at each budget, {} intervals, seed {}.\n",
                                 counted(options_.replicates, "replicate"),
                                 percent_text(options_.confidence), options_.seed));
  }

  [[nodiscard]] Value timings() const override { return is_timed() ? table_of(timings_) : Value(); }

  void sample(const Convergence& found) override {
    if (drawn_.size() < kPaletteSize) drawn_.push_back(found);
  }

  Draft draft() override {
    return [drawn = drawn_, all = count(), options = options_, has_times = is_timed(),
            sources = document().sources()] {
      return convergence_page(drawn, all, options, has_times, sources);
    };
  }

  Table<Case> case_columns_;
  std::string shares_;
  ConvergeOptions options_;
  std::vector<Convergence> held_;
  std::vector<Fields> timings_;
  std::vector<Convergence> drawn_;
};

}  // namespace

std::string slope_sentence(const Convergence& found) {
  if (!found.slope) return fmt::format("No slope is fitted: {}.", found.why_no_slope);
  const Slope& slope = *found.slope;
  const double theory = found.theory_slope.value_or(-0.5);
  std::string_view finding = slope.low <= theory && slope.high >= theory ? "agrees with" : "is not";
  if (slope.low < theory && slope.high > 0) finding = "is too uncertain to test";
  return fmt::format(
      "The error falls with a slope of {:.3f} ({} interval {:.3f} to {:.3f}), which {} {} {}.",
      slope.value, percent_text(slope.confidence), std::floor(slope.low * 1e3) / 1e3,
      std::ceil(slope.high * 1e3) / 1e3, finding,
      found.has_theory || found.theory_slope ? "theory's" : "plain walks'", theory);
}

CoverageGrade coverage_grade(double coverage, double confidence) {
  const double misses = (1 - coverage) / (1 - confidence);
  if (misses < 1.01) return CoverageGrade::holds;
  return misses < 2 ? CoverageGrade::falls_short : CoverageGrade::fails;
}

std::string coverage_sentence(const Convergence& found, double confidence) {
  if (found.budgets.front().exact_coverages.empty()) return {};
  std::vector<std::string> parts;
  for (std::size_t interval = 0; interval < kIntervalMethods.size(); ++interval) {
    const auto is_worse = [&](const BudgetResult& a, const BudgetResult& b) {
      return a.exact_coverages[interval] < b.exact_coverages[interval];
    };
    const BudgetResult& worst = *std::ranges::min_element(found.budgets, is_worse);
    const double coverage = worst.exact_coverages[interval];
    const CoverageGrade grade = coverage_grade(coverage, confidence);
    parts.push_back(fmt::format(
        "{} {} ({:.4g}%{})", kIntervalMethods[interval].name, name_in(kCoverageGrades, grade),
        100 * coverage,
        grade == CoverageGrade::fails ? fmt::format(" at {} walks", walks_text(worst.walks)) : ""));
  }
  return fmt::format("Exact coverage of the {} intervals, at the worst of these budgets: {}.",
                     percent_text(confidence), fmt::join(parts, ", "));
}

std::string failure_sentence(const Convergence& found, const ConvergeOptions& options) {
  const auto replicates = static_cast<double>(options.replicates);
  const auto covers_too_seldom = [&](const BudgetResult& budget) {
    const auto covered =
        static_cast<std::uint64_t>(std::llround(budget.coverage.value * replicates));
    return budget.has_intervals &&
           confidence_interval({options.replicates, covered}, 0.999).high < options.confidence;
  };
  const auto percent = [](double share) { return fmt::format("{:.3g}%", 100 * share); };
  // The largest such budget, since that is the one which a reader would trust most.
  auto worst = std::find_if(found.budgets.rbegin(), found.budgets.rend(), covers_too_seldom);
  const bool fails = worst != found.budgets.rend();
  if (!fails) {
    worst = std::find_if(found.budgets.rbegin(), found.budgets.rend(),
                         [](const BudgetResult& budget) { return budget.vouched < 0.5; });
    if (worst == found.budgets.rend()) return {};
  }
  std::string text =
      fmt::format("At {} walks, {}{} of the {} intervals of {} cover.", walks_text(worst->walks),
                  fails ? "only " : "", percent(worst->coverage.value),
                  percent_text(options.confidence), found.method_name);
  if (!worst->effective_sample_size) return text;
  text += fmt::format(" Its effective sample size is {}, and it vouches for ",
                      count_text(*worst->effective_sample_size, 3));
  if (worst->vouched == 0) return text + "none of them.";
  return text + fmt::format("{} of them, and {} of all are vouched for and miss.",
                            percent(worst->vouched), percent(worst->vouched_misses));
}

std::string cut_off_sentence(const Convergence& found) {
  const BudgetResult& last = found.budgets.back();
  if (found.walks_are_per_run || !(last.undecided > last.relative_rmse.value / 10)) return {};
  return fmt::format(
      "Walks that were cut off leave a relative error of up to {} open; `method splitting` or a "
      "finite `steps` avoids that.",
      error_text(last.undecided));
}

std::string precision_sentence(const Convergence& found, const ConvergeOptions& options) {
  if (!found.walks_needed) return {};
  const std::string walks = to_string(*found.walks_needed, 2);
  return fmt::format(
      "A half-width of {} takes about {}{}.", error_text(options.precision),
      found.walks_are_per_run ? walks + " walkers a cell" : walks + " walks",
      *found.walks_needed > static_cast<double>(kMaxWalks) ? ", which is past the limit" : "");
}

}  // namespace knightwalk::report_detail

auto knightwalk::convergence_writer(const Grid& grid, const ConvergeOptions& options,
                                    const Output& output) -> WriterPtr<Convergence> {
  return std::make_unique<report_detail::ConvergenceWriter>(grid, options, output);
}
