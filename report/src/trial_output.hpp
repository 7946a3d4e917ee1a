#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/src/stopwatch.hpp"
#include "knightwalk/library/commands.hpp"
#include "report/src/fields.hpp"
#include "report/src/junit.hpp"
#include "report/src/smallest.hpp"
#include "report/src/text_table.hpp"

namespace knightwalk {

/// Its arguments on the command line, or else its name.
[[nodiscard]] std::string label_of(const Solver& solver);

/// The cases and the verdict of a solver on trial, in any format.
class TrialOutput {
 public:
  struct Layout {
    std::string_view command;
    Fields settings;
    /// The fields and the columns that follow a case's own.
    Fields example;
    std::vector<TextTable::Column> columns;
    Machine machine;
    /// The solver and how it is judged, which tell this run's JUnit tests from another's.
    std::string subject;
    bool has_several_solvers = false;
  };

  /// How the trial of one solver ended, if it came to a verdict.
  struct Ending {
    Outcome outcome;
    std::optional<SolverError> error;
  };

  struct Entry {
    Problem problem;
    Outcome outcome;
    /// The first if wants_fields(), and otherwise the second.
    std::vector<Fields> fields{};
    std::vector<std::vector<std::string>> rows{};
  };

  TrialOutput(const Output& output, const Cases& cases, Show show, Layout layout);

  [[nodiscard]] bool wants_fields() const { return writer_ != nullptr; }
  [[nodiscard]] const ProblemFields& problem_fields() const { return problem_fields_; }

  /// Takes note of every case. Returns whether to add() it.
  [[nodiscard]] bool count(const Problem& problem, Outcome outcome);
  void add(Entry entry);

  /// Calls `judge`, and tells the user what the solver said or did besides answering. If it throws
  /// SolverError, the output is finished first.
  void try_solver(const Solver& solver, const Progress& progress,
                  const std::function<Ending(const Progress&)>& judge);

  void finish(Outcome outcome, const std::string& verdict, Fields summary);

 private:
  void write_rows(const Entry& entry);

  Output output_;
  Show show_;
  Layout layout_;
  base_detail::Stopwatch stopwatch_;
  ProblemFields problem_fields_;
  bool names_pieces_;
  TextTable table_;
  std::unique_ptr<CaseWriter> writer_;
  JUnit junit_;
  /// For Show::automatic as text.
  Smallest<Entry> smallest_{10};
  std::uint64_t failed_ = 0;
  std::optional<SolverError> solver_error_;
};

}  // namespace knightwalk
