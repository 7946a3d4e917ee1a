#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "knightwalk/report/writers.hpp"
#include "report/src/document.hpp"

namespace knightwalk::report_detail {

/// Verdicts in words, as messages.
[[nodiscard]] std::string verdict_message(const Verdict& verdict, std::string_view solver);
[[nodiscard]] std::string verdict_message(const CheckVerdict& verdict, std::string_view solver);
[[nodiscard]] std::string verdict_message(const AuditVerdict& verdict, std::string_view simulator);

/// The line of a verdict about a population that was too small, or empty if none was.
[[nodiscard]] std::string population_warning(const Verdict& verdict);

/// What the test measured, with its p-value.
[[nodiscard]] std::string test_line(const TestResult& result);

/// What the audit could and could not have seen.
[[nodiscard]] std::vector<std::string> audit_limits(const AuditVerdict& verdict);

/// Another's lines as a message, indented, and without control characters that a terminal would
/// obey. Empty if they are blank.
[[nodiscard]] std::string quoted_lines(std::string heading, const std::string& lines);
/// The same for a program's standard error.
[[nodiscard]] std::string errors_text(std::string_view noun, const SolverError& error);
[[nodiscard]] Value error_details(const SolverError& error, const Cases& cases);

/// What the writers of results with a verdict share: which cases are listed, JUnit, and what the
/// solvers did besides answering.
class TrialOutput {
 public:
  /// What is on trial, such as the solvers of a check.
  struct Subjects {
    /// "solver" or "simulator".
    std::string_view noun;
    std::vector<std::string> names;
    /// Tells this run's JUnit tests from another's.
    std::string label;
    bool leaves_out = false;
    /// With Show::automatic: the formats that list every case, and those that list none.
    Formats lists_all = 0;
    Formats lists_none = 0;

    /// `judged_by` follows the trial's label in the name of its JUnit tests.
    [[nodiscard]] static Subjects of(const Trial& trial, std::string_view judged_by = {});
  };

  TrialOutput(Cases cases, Show show, Subjects subjects, const Output& output, Opening opening,
              Machine machine);

  [[nodiscard]] const Cases& cases() const { return cases_; }
  [[nodiscard]] Document& document() { return document_; }
  [[nodiscard]] JUnit& junit() { return junit_; }
  /// The index of the subject whose cases are being added. Throws BadInput after the last has its
  /// verdict.
  [[nodiscard]] std::size_t subject() const;

  [[nodiscard]] bool needs_passed() const {
    return document_.wants(kJunit | listing(Outcome::pass)) || document_.wants_page();
  }
  /// Counts a case, and calls `rows` only if it is listed.
  void add(const Case& problem, Outcome outcome,
           const std::function<std::vector<Fields>(Formats)>& rows);
  /// Moves on to the next subject. `error` is how this one broke after a wrong answer.
  void conclude(Outcome outcome, const SolverNotes& notes, const std::optional<SolverError>& error);
  /// A verdict in those words, with the warnings of all subjects.
  [[nodiscard]] Judgement judgement(Outcome outcome, std::string text) const {
    return {outcome, std::move(text), warnings_};
  }
  /// `details` are for JSON.
  void finish(const Judgement& judgement, Fields details);
  void abandon(const SolverError& error);

 private:
  /// The formats that list a case as it comes.
  [[nodiscard]] Formats listing(Outcome outcome) const;
  [[nodiscard]] bool lists_smallest() const {
    return show_ == Show::automatic && (subjects_.lists_all & kText) == 0;
  }

  Cases cases_;
  Show show_;
  Subjects subjects_;
  std::string command_;
  Document document_;
  JUnit junit_;
  std::size_t concluded_ = 0;
  /// The failures that Show::automatic lists as text.
  Smallest<std::vector<Fields>> smallest_{10};
  std::uint64_t failed_ = 0;
  std::optional<SolverError> solver_error_;
  std::vector<std::string> warnings_;
};

}  // namespace knightwalk::report_detail
