/// Verdicts in words, for people. The wording may change.
#pragma once

#include <iosfwd>
#include <string>
#include <string_view>

#include "knightwalk/validate/audit.hpp"
#include "knightwalk/validate/check.hpp"
#include "knightwalk/validate/families.hpp"
#include "knightwalk/validate/verdict.hpp"

namespace knightwalk {

/// The verdict in a sentence, and then its smallest failure or what would settle it. Ends in a
/// line break.
[[nodiscard]] std::string verdict_text(const Verdict& verdict,
                                       std::string_view solver_name = "the solver");

/// The same for a check, with what its failures have in common.
[[nodiscard]] std::string verdict_text(const CheckVerdict& verdict,
                                       std::string_view solver_name = "the solver");

std::ostream& operator<<(std::ostream& out, const Verdict& verdict);
std::ostream& operator<<(std::ostream& out, const CheckVerdict& verdict);
/// Its matrices are written in C++.
std::ostream& operator<<(std::ostream& out, const FamilyVerdict& verdict);

/// The same for an audit.
[[nodiscard]] std::string verdict_text(const AuditVerdict& verdict,
                                       std::string_view simulator_name = "the simulator");
std::ostream& operator<<(std::ostream& out, const AuditVerdict& verdict);

}  // namespace knightwalk
