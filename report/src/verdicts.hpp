/// Verdicts in words, as messages.
#pragma once

#include <string>
#include <vector>

#include "knightwalk/report/verdict_text.hpp"

namespace knightwalk::report_detail {

[[nodiscard]] std::string verdict_message(const Verdict& verdict, std::string_view solver);
[[nodiscard]] std::string verdict_message(const CheckVerdict& verdict, std::string_view solver);
[[nodiscard]] std::string verdict_message(const AuditVerdict& verdict, std::string_view simulator);

/// The line of a verdict about a population that was too small, or empty if none was.
[[nodiscard]] std::string population_warning(const Verdict& verdict);

/// What the test measured, with its p-value.
[[nodiscard]] std::string test_line(const TestResult& result);

/// What the audit could and could not have seen.
[[nodiscard]] std::vector<std::string> audit_limits(const AuditVerdict& verdict);

}  // namespace knightwalk::report_detail
