/// The columns, the sentences and the page of a convergence experiment.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "knightwalk/experiments/converge.hpp"
#include "report/src/web/page.hpp"

namespace knightwalk::report_detail {

struct BudgetRow {
  const BudgetResult& budget;
  Probability exact;
};

[[nodiscard]] Table<Convergence> convergence_columns(const Grid& grid,
                                                     const ConvergeOptions& options);
[[nodiscard]] const Table<BudgetRow>& budget_columns();

/// The row of a text table or a page. It has the columns of a weighted method only for such a one.
[[nodiscard]] Fields short_budget_row(const BudgetRow& row, Formats formats, bool with_weights);

/// "0.241 +- 0.012": to the second digit of the standard error.
[[nodiscard]] std::string measured_text(const Measured<double>& measured);
[[nodiscard]] std::string measured_text(const Measured<Probability>& measured);

/// To five digits, since later ones depend on the system's log and may differ between machines.
[[nodiscard]] Value statistic(std::optional<double> value);

/// An interval falls short if it misses too often, and fails if it misses twice as often as its
/// confidence allows.
enum class CoverageGrade { holds, falls_short, fails };

inline constexpr std::array<Named<CoverageGrade>, 3> kCoverageGrades{
    {{"holds", CoverageGrade::holds},
     {"falls short", CoverageGrade::falls_short},
     {"fails", CoverageGrade::fails}}};

[[nodiscard]] CoverageGrade coverage_grade(double coverage, double confidence);

[[nodiscard]] std::string slope_sentence(const Convergence& found);
/// Which intervals reach their nominal coverage at these budgets. Empty without exact coverages.
[[nodiscard]] std::string coverage_sentence(const Convergence& found, double confidence);
/// Says where the method does not vouch for its intervals, or they cover too seldom; or is empty.
[[nodiscard]] std::string failure_sentence(const Convergence& found,
                                           const ConvergeOptions& options);
/// Empty if the walks needed are not known.
[[nodiscard]] std::string precision_sentence(const Convergence& found,
                                             const ConvergeOptions& options);

/// `shown` are the first few of `all` results. `is_timed` says whether their seconds mean anything.
[[nodiscard]] Page convergence_page(const std::vector<Convergence>& shown, std::uint64_t all,
                                    const ConvergeOptions& options, bool is_timed,
                                    const FigureSources& sources);

}  // namespace knightwalk::report_detail
