/// What is probably wrong with a simulator that failed. No verdict rests on it.
#pragma once

#include <span>

#include "validate/src/audit/statistics.hpp"

namespace knightwalk::validate_detail {

/// Each adds to the verdict's diagnosis and likely bugs, for a failure of that test.
void diagnose_bias(std::span<const RunSample> samples, std::span<const Bias> biases,
                   AuditVerdict& verdict);
void diagnose_spread(const RunSample& worst, const Spread& spread,
                     std::span<const RunSample> samples, AuditVerdict& verdict);
void diagnose_independence(const Independence& independence, AuditVerdict& verdict);
void diagnose_short_period(AuditVerdict& verdict);
void diagnose_coverage(const Coverage& coverage, AuditVerdict& verdict);

}  // namespace knightwalk::validate_detail
