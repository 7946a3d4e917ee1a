/// The shell commands that repeat a failure. Each is empty for a subject or a model that no option
/// names.
#pragma once

#include <string>

#include "knightwalk/validate/audit.hpp"
#include "knightwalk/validate/check.hpp"
#include "knightwalk/validate/validate.hpp"

namespace knightwalk::validate_detail {

/// The command that repeats one test of a grid. It pins the walks and the test's share of alpha,
/// because both depend on the grid.
[[nodiscard]] std::string validate_replay(const Failure& failure, const Solver& solver,
                                          const ValidateOptions& options, double test_alpha);

[[nodiscard]] std::string check_replay(const Case& problem, const Solver& solver,
                                       const CheckOptions& options);

/// The whole audit again, at the walks and replicates of the options. It is empty for cases that no
/// options name: several grids other than audit_cases(), or part of one.
[[nodiscard]] std::string audit_replay(const Cases& cases, const Simulator::Parts& simulator,
                                       const AuditOptions& options);
[[nodiscard]] std::string audit_replay(const RunTable& table, const AuditOptions& options);

}  // namespace knightwalk::validate_detail
