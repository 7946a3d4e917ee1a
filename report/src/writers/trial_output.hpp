#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "knightwalk/report/writers.hpp"
#include "report/src/document.hpp"
#include "report/src/junit.hpp"
#include "report/src/smallest.hpp"

namespace knightwalk::report_detail {

/// Puts the problem's columns around a trial's own. Text names the piece last, if there are
/// several.
template <class Row>
[[nodiscard]] Table<Row> trial_columns(const Cases& cases, Table<Row> own) {
  if (cases.has_several_pieces())
    own.push_back({"moves", {kText}, [](const Row& row) { return to_string(row.problem.moves); }});
  return with_problem(problem_columns(cases.outline()), own);
}

/// What the writers of results with a verdict share: which cases are listed, JUnit, and what the
/// solvers did besides answering.
class TrialOutput {
 public:
  /// `judged_by` follows the trial's label in the name of its JUnit tests.
  TrialOutput(Trial trial, const Output& output, Document::Header header,
              std::string_view judged_by = {});

  [[nodiscard]] const Trial& trial() const { return trial_; }
  [[nodiscard]] const Output& output() const { return document_.output(); }
  /// The one whose cases are being added. Throws BadInput after the last has its verdict.
  [[nodiscard]] const Solver& solver() const;

  /// Counts a case, and calls `rows` only if it is listed.
  void add(const Problem& problem, Outcome outcome,
           const std::function<std::vector<Fields>(Formats)>& rows);
  /// Moves on to the next solver. `error` is how this one broke after a wrong answer.
  void conclude(Outcome outcome, const std::optional<SolverError>& error);
  /// `verdict` is in words, and `summary` is for JSON.
  void finish(Outcome outcome, const std::string& verdict, const Fields& summary);
  void abandon(const SolverError& error);

 private:
  void close(Outcome outcome, const std::string& verdict, Fields summary);

  Trial trial_;
  Document document_;
  std::optional<JUnit> junit_;
  std::size_t concluded_ = 0;
  /// The failures that Show::automatic lists as text.
  Smallest<std::vector<Fields>> smallest_{10};
  std::uint64_t failed_ = 0;
  std::optional<SolverError> solver_error_;
};

}  // namespace knightwalk::report_detail
