/// The tables, the sentences and the page of a convergence experiment.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "knightwalk/experiments/converge.hpp"
#include "report/src/cases.hpp"
#include "report/src/web/page.hpp"

namespace knightwalk::report_detail {

/// The fields of a result after those of its case, of one of its budgets, and of its timing. People
/// see the columns of a weighted method only if `shows_weights`.
[[nodiscard]] Fields convergence_fields(const Convergence& found, const ConvergeOptions& options);
[[nodiscard]] Fields budget_fields(const Convergence& found, const BudgetResult& budget,
                                   bool shows_weights);
[[nodiscard]] Fields timing_fields(const Convergence& found);

/// An interval falls short if it misses too often, and fails if it misses twice as often as its
/// confidence allows.
enum class CoverageGrade { holds, falls_short, fails };

inline constexpr std::array<Named<CoverageGrade>, 3> kCoverageGrades{
    {{"holds", CoverageGrade::holds},
     {"falls short", CoverageGrade::falls_short},
     {"fails", CoverageGrade::fails}}};

[[nodiscard]] CoverageGrade coverage_grade(double coverage, double confidence);

/// What bias, RMSE and width are shares of.
[[nodiscard]] inline std::string_view unit_text(const Quantity& quantity) {
  return can_cancel(quantity) ? kScale : "the exact value";
}

[[nodiscard]] std::string slope_sentence(const Convergence& found);
/// Which intervals reach their nominal coverage at these budgets. Empty without exact coverages.
[[nodiscard]] std::string coverage_sentence(const Convergence& found, double confidence);
/// Says where the method does not vouch for its intervals, or they cover too seldom; or is empty.
[[nodiscard]] std::string failure_sentence(const Convergence& found,
                                           const ConvergeOptions& options);
/// Empty unless walks that were cut off add to the error.
[[nodiscard]] std::string cut_off_sentence(const Convergence& found);
/// Empty if the walks needed are not known.
[[nodiscard]] std::string precision_sentence(const Convergence& found,
                                             const ConvergeOptions& options);

/// Nothing if it cannot be trusted.
[[nodiscard]] inline auto reduction_at_equal_walks(const BudgetResult& budget) {
  return budget.shows_error ? budget.variance_reduction : std::nullopt;
}

/// Which parts of their cases differ among some results.
struct Varying {
  explicit Varying(std::span<const Convergence> results);

  bool pieces = false;
  bool models = false;
  bool starts = false;
  bool steps = false;
};

/// The methods side by side.
struct Comparison {
  explicit Comparison(std::span<const Convergence> results);

  /// What each method came to in the first case. Empty unless that has several.
  std::string headline;
  /// People get each error beside its figure, and a CSV file a column of its own.
  std::vector<Fields> rows;
  std::string caption;
};

/// `shown` are the first few of `all` results. `is_timed` says whether their seconds mean anything.
[[nodiscard]] Page convergence_page(const std::vector<Convergence>& shown, std::uint64_t all,
                                    const ConvergeOptions& options, bool is_timed,
                                    const FigureSources& sources);

}  // namespace knightwalk::report_detail
