#include "knightwalk/report/verdict_text.hpp"

#include <fmt/core.h>

#include <ostream>

#include "knightwalk/model/limits.hpp"
#include "knightwalk/report/rounding.hpp"
#include "knightwalk/validate/binomial_test.hpp"

namespace knightwalk {
namespace {

std::string some_of(std::uint64_t count, std::uint64_t cases) {
  if (cases == 1) return "the one case";
  if (count == cases) return fmt::format("all {} cases", grouped(cases));
  return fmt::format("{} of {} cases", grouped(count), grouped(cases));
}

std::string pass_text(const Verdict& verdict, std::string_view solver) {
  return fmt::format(
      "PASS: {} agrees with simulation on {}.\n"
      "{} in any one case would have been caught nine times in ten.\n",
      solver, some_of(verdict.cases, verdict.cases),
      verdict.worst_detectable.is_zero()
          ? "An error"
          : "A relative error of " + error_text(verdict.worst_detectable));
}

std::string expectation(const Failure& failure) {
  const Tally tally = failure.evidence.tally;
  const std::string seen =
      fmt::format("{} of {} survived", grouped(tally.survivors), counted(tally.walks, "walk"));
  if (failure.certainty == Certainty::always_lost) return "0, for no walk can survive; " + seen;
  if (failure.certainty == Certainty::always_survives) return "1, for no walk can be lost; " + seen;
  const RoundedEstimate allowed = rounded(tally.estimate(), failure.accepted);
  const double p_value = failure.evidence.p_value;
  return fmt::format("{} to {}, for {} (p {} {:.2g})", allowed.low, allowed.high, seen,
                     p_value == kSmallestPValue ? '<' : '=', p_value);
}

std::string failure_text(const Verdict& verdict, const Failure& failure, std::string_view solver) {
  return fmt::format(
      "FAIL: simulation rejects {} on {}.\n"
      "The smallest failing case is the {}.\n"
      "  got       {}\n"
      "  expected  {}\n"
      "  replay    {}\n",
      solver, some_of(verdict.rejected, verdict.cases), to_string(failure.problem),
      to_string(failure.got), expectation(failure), failure.replay);
}

std::string remedy(const Verdict& verdict, const Shortfall& shortfall) {
  std::string text = "Not even 1e18 walks would resolve it.";
  if (shortfall.walks_needed) {
    const std::string walks = walks_text(*shortfall.walks_needed);
    const std::string time = duration_text(shortfall.seconds_needed);
    text = shortfall.seconds_needed <= kMaxSeconds
               ? fmt::format("--walks {} would settle it, in roughly {}.", walks, time)
               : fmt::format("It needs {} walks, which would take roughly {}.", walks, time);
  }
  if (verdict.worst_detectable < 1.0) {
    text += fmt::format(" This run resolves an error of {}.", error_text(verdict.worst_detectable));
  }
  if (verdict.unresolved < verdict.cases && shortfall.fewest_steps > 1) {
    text +=
        fmt::format(" Every case of under {} steps is resolved.", grouped(shortfall.fewest_steps));
  }
  return text;
}

std::string shortfall_text(const Verdict& verdict, const Shortfall& shortfall) {
  return fmt::format(
      "INCONCLUSIVE: nothing was rejected, but too few walks survive in {} to expose an error of "
      "{}.\n"
      "{} is the {}, at {}.\n{}\n",
      some_of(verdict.unresolved, verdict.cases), error_text(verdict.resolve),
      verdict.unresolved == 1 ? "That" : "The rarest", to_string(shortfall.hardest),
      to_string(shortfall.probability, 3), remedy(verdict, shortfall));
}

}  // namespace

std::string verdict_text(const Verdict& verdict, std::string_view solver_name) {
  if (verdict.first_failure) return failure_text(verdict, *verdict.first_failure, solver_name);
  if (verdict.shortfall) return shortfall_text(verdict, *verdict.shortfall);
  return verdict.passed() ? pass_text(verdict, solver_name) : "INCONCLUSIVE: no case was judged.\n";
}

std::ostream& operator<<(std::ostream& out, const Verdict& verdict) {
  return out << verdict_text(verdict);
}

}  // namespace knightwalk
