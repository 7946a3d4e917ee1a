/// The sentences and the page of an audit.
#pragma once

#include <string>
#include <vector>

#include "knightwalk/validate/audit.hpp"
#include "report/src/web/page.hpp"

namespace knightwalk::report_detail {

/// What the test measured, with its p-value.
[[nodiscard]] std::string test_line(const TestResult& result);

/// What the audit could and could not have seen.
[[nodiscard]] std::vector<std::string> audit_limits(const AuditVerdict& verdict);

/// `shown` are some of the verdict's cases, and `text` is the verdict in words.
[[nodiscard]] Page audit_page(const std::vector<AuditedCase>& shown,
                              const Table<AuditedCase>& columns, const AuditVerdict& verdict,
                              const AuditOptions& options, const std::string& text);

}  // namespace knightwalk::report_detail
