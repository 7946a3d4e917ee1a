#pragma once

#include <functional>
#include <span>

#include "validate/src/audit/run_sample.hpp"

namespace knightwalk::validate_detail {

struct JudgedRuns {
  /// The verdict's failure has no replay command yet.
  AuditVerdict verdict;
  /// The level at which the bias of each case was tested, times the number of tests.
  double alpha_of_a_case = 0;
  /// Whether that case alone fails too, rather than only the cases together.
  bool fails_alone = false;
};

/// Runs the four tests. `were_asked` says that the audit chose the seeds, so that the cases are
/// independent, and a test that is too weak could have had more runs.
[[nodiscard]] JudgedRuns judge_runs(std::span<const CaseRuns> cases,
                                    std::span<const ExactCase> exact, const SolverNotes& notes,
                                    bool were_asked, const AuditOptions& options,
                                    const std::function<void(const AuditedCase&)>& take);

}  // namespace knightwalk::validate_detail
