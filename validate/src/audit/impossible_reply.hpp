#pragma once

#include <functional>
#include <optional>
#include <span>

#include "validate/src/audit/run_sample.hpp"

namespace knightwalk::validate_detail {

/// The verdict on the first reply that no simulator could rightly give, if there is one. Its case
/// goes to `take`.
[[nodiscard]] std::optional<AuditVerdict> impossible_reply(
    std::span<const CaseRuns> cases, std::span<const ExactCase> exact, const SolverNotes& notes,
    bool were_asked, const std::function<void(const AuditedCase&)>& take);

}  // namespace knightwalk::validate_detail
