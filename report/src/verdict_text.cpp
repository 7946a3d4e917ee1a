#include "knightwalk/report/verdict_text.hpp"

#include <fmt/core.h>

#include <algorithm>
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
  const Evidence& evidence = failure.evidence;
  const RoundedEstimate allowed =
      rounded(evidence.estimate, failure.accepted.low, failure.accepted.high);
  const std::string seen = evidence.method == SimMethod::splitting
                               ? "splitting gave " + allowed.estimate
                               : fmt::format("{} of {} survived", grouped(evidence.tally.survivors),
                                             counted(evidence.tally.walks, "walk"));
  if (failure.certainty == Certainty::always_lost) return "0, for no walk can survive; " + seen;
  if (failure.certainty == Certainty::always_survives) return "1, for no walk can be lost; " + seen;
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
      "  replay    {}\n{}",
      solver, some_of(verdict.rejected, verdict.cases), to_string(failure.problem),
      to_string(failure.got), expectation(failure), failure.replay,
      failure.needs_earlier_cases
          ? "This solver remembers earlier boards, so the case may pass when it is asked alone.\n"
          : "");
}

std::string remedy(const Verdict& verdict, const Shortfall& shortfall) {
  std::string text = "Not even 1e18 walks would resolve it.";
  if (shortfall.walks_needed) {
    const std::string walks = walks_text(*shortfall.walks_needed);
    const std::string time = duration_text(std::max(1.0, shortfall.seconds_needed));
    text = shortfall.seconds_needed <= kMaxSeconds
               ? fmt::format("--walks {} would settle it, in roughly {}.", walks, time)
               : fmt::format("It needs {} walks, which would take roughly {}.", walks, time);
  }
  if (!shortfall.walks_needed && shortfall.finest_resolve < 0.99) {
    text += fmt::format(" The best that they can reach is --resolve {}.",
                        error_text(shortfall.finest_resolve));
  } else if (verdict.worst_detectable < 1.0) {
    text += fmt::format(" This run resolves an error of {}.", error_text(verdict.worst_detectable));
  }
  if (verdict.unresolved < verdict.cases && shortfall.fewest_steps > 1) {
    text +=
        fmt::format(" Every case of under {} steps is resolved.", grouped(shortfall.fewest_steps));
  }
  if (verdict.tolerance >= verdict.resolve) {
    text +=
        fmt::format("\nAn error within the tolerance, {}, is never rejected.", verdict.tolerance);
  } else if (shortfall.method != SimMethod::splitting) {
    text += "\n--method splitting is far sharper, however rare the case.";
  }
  return text;
}

std::string shortfall_text(const Verdict& verdict, const Shortfall& shortfall) {
  return fmt::format(
      "INCONCLUSIVE: nothing was rejected, but in {} an error of {} could go unseen.\n"
      "{} is the {}, at {}.\n{}\n",
      some_of(verdict.unresolved, verdict.cases), error_text(verdict.resolve),
      verdict.unresolved == 1 ? "That" : "The hardest", to_string(shortfall.hardest),
      to_string(shortfall.probability, 3), remedy(verdict, shortfall));
}

std::string outcome_text(const Verdict& verdict, std::string_view solver) {
  if (verdict.first_failure) return failure_text(verdict, *verdict.first_failure, solver);
  if (verdict.shortfall) return shortfall_text(verdict, *verdict.shortfall);
  return verdict.passed() ? pass_text(verdict, solver) : "INCONCLUSIVE: no case was judged.\n";
}

}  // namespace

std::string verdict_text(const Verdict& verdict, std::string_view solver_name) {
  return outcome_text(verdict, solver_name) + population_warning(verdict);
}

std::string population_warning(const Verdict& verdict) {
  if (!verdict.population_wanted) return {};
  return fmt::format(
      "Warning: below a population of {}, splitting is too erratic to catch much at these steps.\n",
      grouped(*verdict.population_wanted));
}

std::ostream& operator<<(std::ostream& out, const Verdict& verdict) {
  return out << verdict_text(verdict);
}

}  // namespace knightwalk
