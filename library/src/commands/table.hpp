/// What every file in this folder includes. library/CMakeLists.txt lists them, and so makes
/// table(). Each has the options of one command, and the functions of commands.hpp that do its job.
#pragma once

#include "library/src/call.hpp"

namespace knightwalk::library_detail {

[[nodiscard]] const std::vector<Command>& table();

[[nodiscard]] inline Status status_of(Outcome outcome) {
  if (outcome == Outcome::pass) return Status::done;
  return outcome == Outcome::fail ? Status::fail : Status::inconclusive;
}

void remark(const Output& output, std::string_view sentence);
[[nodiscard]] Output with_sources(Output output, const Machine& machine = {});

/// Also says once, after five seconds, how long a trial has left if it looks set to take over
/// `long_seconds`, and gives the advice on how to shorten it. The output must outlive the result.
[[nodiscard]] Progress with_pace_advice(const Progress& progress, const Output& output,
                                        double long_seconds, std::string_view advice);

/// A subject's name in JUnit, which is stable from run to run.
[[nodiscard]] std::string label_of(const Settings& arguments);

template <class Row>
[[nodiscard]] std::function<void(const Row&)> into(RowSink<Row>& writer) {
  return [&writer](const Row& row) { writer.add(row); };
}

/// Hands the writer the verdict of `judge`, or the error that kept it from giving one.
template <class Row, class Judgement, class Judge>
Judgement conclude_with(TrialWriter<Row, Judgement>& writer, const Judge& judge) {
  try {
    Judgement verdict = judge();
    writer.conclude(verdict);
    return verdict;
  } catch (const SolverError& error) {
    writer.abandon(error);
    throw;
  }
}

/// report_validation(), with the coordinator doing the work if there is one.
Verdict write_validation(const Cases& cases, const Solver& solver, ValidateOptions options,
                         Coordinator* coordinator, Show show, const Output& output,
                         const Progress& progress);

}  // namespace knightwalk::library_detail
