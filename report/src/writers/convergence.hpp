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

struct BudgetRow {
  const BudgetResult& budget;
  Probability exact;
};

[[nodiscard]] Table<Convergence> convergence_columns(const Grid& grid,
                                                     const ConvergeOptions& options);
[[nodiscard]] const Table<BudgetRow>& budget_columns();

/// The row of a text table or a page. It has the columns of a weighted method only for such a one.
[[nodiscard]] Fields short_budget_row(const BudgetRow& row, Formats formats, bool with_weights);

/// To five digits, since later ones depend on the system's log and may differ between machines.
[[nodiscard]] inline Value statistic(std::optional<double> value) { return real(value, 5); }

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

/// Nothing if it cannot be trusted.
[[nodiscard]] std::optional<Measured<Probability>> reduction_at_equal_walks(
    const BudgetResult& budget);

/// Against the plain walks that take the CPU time of a replicate. Nothing if it was not timed, or
/// cannot be trusted.
[[nodiscard]] std::optional<Measured<Probability>> reduction_at_equal_time(
    const BudgetResult& budget);

/// Which parts of their cases differ among some results.
struct Varying {
  explicit Varying(std::span<const Convergence> results);

  bool pieces = false;
  bool models = false;
  bool starts = false;
  bool steps = false;
};

/// Holds each result against the others for its problem, at the largest budget that they share, or
/// else at its own largest. The results must outlive it.
class Comparison {
 public:
  explicit Comparison(std::span<const Convergence> results);

  /// Whether the first problem has several methods.
  [[nodiscard]] bool has_rivals() const;
  /// What each method came to on the first problem.
  [[nodiscard]] std::string headline() const;
  /// People get each error beside its figure, and a CSV file a column of its own.
  [[nodiscard]] std::vector<Fields> rows(Formats formats) const;
  /// What the columns mean.
  [[nodiscard]] std::string caption() const;

 private:
  struct Entry {
    const Convergence* found;
    const BudgetResult* budget;
  };

  Varying varying_;
  std::vector<Entry> entries_;
};

/// `shown` are the first few of `all` results. `is_timed` says whether their seconds mean anything.
[[nodiscard]] Page convergence_page(const std::vector<Convergence>& shown, std::uint64_t all,
                                    const ConvergeOptions& options, bool is_timed,
                                    const FigureSources& sources);

}  // namespace knightwalk::report_detail
