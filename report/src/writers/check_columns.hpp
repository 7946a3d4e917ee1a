/// What the writers of one check, and of a table of checks, share.
#pragma once

#include "knightwalk/report/writers.hpp"
#include "report/src/table.hpp"

namespace knightwalk::report_detail {

[[nodiscard]] inline Outcome outcome_of(bool passed) {
  return passed ? Outcome::pass : Outcome::fail;
}

struct CheckedRow : CheckedCase {
  const Solver& solver;
};

[[nodiscard]] Table<CheckedRow> checked_columns(const Trial& trial);
[[nodiscard]] Value summary_json(const CheckVerdict& verdict, const Cases& cases);
/// For a verdict that has a failure.
[[nodiscard]] Value failure_json(const Table<CheckedRow>& columns, const CheckVerdict& verdict,
                                 const Solver& solver);

}  // namespace knightwalk::report_detail
