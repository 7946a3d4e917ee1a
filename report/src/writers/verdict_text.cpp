#include "knightwalk/report/verdict_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ostream>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/stats/binomial_p_value.hpp"
#include "report/src/rounding.hpp"
#include "report/src/writers/trial_output.hpp"

namespace knightwalk::report_detail {
namespace {

std::string some_of(std::uint64_t count, std::uint64_t cases) {
  if (cases == 1) return "the one case";
  if (count == cases) return fmt::format("all {} cases", grouped(cases));
  return fmt::format("{} of {} cases", grouped(count), grouped(cases));
}

std::string pass_text(const Verdict& verdict, std::string_view solver) {
  return fmt::format(
      "PASS: {} agrees with simulation on {}.\n"
      "{} in any one case would have been caught nine times in ten.\n{}",
      solver, some_of(verdict.cases, verdict.cases),
      verdict.worst_detectable.is_zero()
          ? "An error"
          : "A relative error of " + error_text(verdict.worst_detectable),
      verdict.has_both_signs ? scale_sentence() + '\n' : "");
}

std::string expectation(const Failure& failure) {
  const Evidence& evidence = failure.evidence;
  const RoundedEstimate allowed =
      rounded(evidence.estimate, failure.accepted.low, failure.accepted.high);
  const Wording words = wording_for(failure.problem);
  std::string seen = !evidence.counts_survivors
                         ? fmt::format("{} gave {}", evidence.method.name(), allowed.estimate)
                         : fmt::format("{} of {} {}", grouped(evidence.tally.survivors),
                                       counted(evidence.tally.walks, "walk"), words.did);
  if (evidence.counts_survivors && !evidence.undecided.is_zero()) seen += " and some were cut off";
  if (failure.certainty == Certainty::always_survives && failure.problem.quantity().is_total())
    return "inf, for a walk may never end";
  if (failure.certainty == Certainty::always_lost)
    return fmt::format("0, for no walk can {}; {}", words.verb, seen);
  if (failure.certainty == Certainty::always_survives)
    return fmt::format("1, for no walk can {}; {}", words.opposite, seen);
  const double p_value = failure.evidence.p_value;
  return fmt::format("{} to {}, for {} (p {} {:.2g})", allowed.low, allowed.high, seen,
                     p_value == kSmallestPValue ? '<' : '=', p_value);
}

constexpr std::string_view kOnlySquares =
    "Every board was square, so swapped rows and columns went untested.\n";

/// For a Failure or a CheckFailure.
template <class Failed>
std::string smallest_case_text(const Failed& failed, const std::string& expected) {
  std::string text =
      fmt::format("The smallest failing case is the {}.\n  got       {}\n  expected  {}\n",
                  case_in_message(failed.problem), failed.got_text, expected);
  if (!failed.replay.empty()) text += fmt::format("  replay    {}\n", verbatim(failed.replay));
  if (failed.looks_random) {
    text +=
        "Its answers vary, or look like sampling noise. If it is a simulator, 'knightwalk audit' "
        "is made for it.\n";
  }
  if (failed.passes_alone) {
    text +=
        "It passes when it is asked alone, so the solver keeps something from earlier cases, such "
        "as a memo.\n";
  }
  return text;
}

std::string later_error_text(const std::optional<SolverError>& error) {
  if (!error) return {};
  return fmt::format("Later, {}. Only the cases that it answered were judged.\n", error->what());
}

std::string diagnosis_text(const Diagnosis& diagnosis) {
  std::string text;
  if (!diagnosis.patterns.empty())
    text += fmt::format("It fails {}.\n", fmt::join(diagnosis.patterns, ", and "));
  if (const auto decimals = diagnosis.rounded_to_decimals) {
    text += fmt::format(
        "Rounding to {0} decimals explains every failure; `abs_tolerance 1e-{0}` allows for that, "
        "but then any answer passes where the value is smaller.\n",
        *decimals);
  }
  for (const Bug bug : diagnosis.likely_bugs) {
    text += fmt::format("The answers match the planted bug {}: {}.\n", name_in(kBugs, bug),
                        description_of(bug));
  }
  for (std::size_t i = diagnosis.likely_bugs.size(); i < diagnosis.likely_mistakes.size(); ++i) {
    const auto& [name, description, remedy] = diagnosis.likely_mistakes[i];
    text += fmt::format("The likely mistake is {}: {}.{}{}\n", name, description,
                        remedy.empty() ? "" : " ", remedy);
  }
  if (diagnosis.passes_as_written) {
    text +=
        "Every wrong answer is right to the digits that it shows; `as_written` asks no more than "
        "that.\n";
  } else if (diagnosis.largest_error && diagnosis.likely_bugs.empty()) {
    text += fmt::format(
        "No answer has a relative error above {}; print more digits, or raise `tolerance`.\n",
        error_text(*diagnosis.largest_error));
  }
  return text;
}

std::string cut_off_remedy(const Verdict& verdict, const Shortfall& shortfall) {
  return fmt::format(
      "In {} the walks last too long to follow, and more would not help; ask for a finite "
      "`{}`{}{}.",
      some_of(shortfall.cut_off, verdict.cases), shortfall.hardest.model.horizon_name(),
      shortfall.hardest.quantity().is_total() ? " or a `discount`" : "",
      shortfall.method->walks_are_per_run() ? "" : ", or try `method splitting`");
}

std::string remedy(const Verdict& verdict, const Shortfall& shortfall) {
  if (shortfall.cut_off > 0) return cut_off_remedy(verdict, shortfall);
  std::string text = "Not even 1e18 walks would resolve it.";
  if (shortfall.walks_needed) {
    const std::string walks = walks_text(*shortfall.walks_needed);
    const std::string time = duration_text(std::max(1.0, shortfall.seconds_needed));
    text = shortfall.seconds_needed <= kMaxSeconds
               ? fmt::format("`walks {}` would settle it, in roughly {}.", walks, time)
               : fmt::format("It needs {} walks, which would take roughly {}.", walks, time);
  }
  if (!shortfall.walks_needed && shortfall.finest_resolve < 0.99) {
    text += fmt::format(" The best that they can reach is `resolve {}`.",
                        error_text(shortfall.finest_resolve));
  } else if (verdict.worst_detectable < 1.0) {
    text += fmt::format(" This run resolves an error of {}.", error_text(verdict.worst_detectable));
  }
  if (const Horizon fewest = shortfall.fewest_steps;
      verdict.unresolved < verdict.cases && fewest > 1 && !fewest.is_time()) {
    text +=
        fewest.is_ever()
            ? " Only cases " + in_words(fewest, shortfall.hardest.model.has_rates()) +
                  " are unresolved."
            : fmt::format(" Every case of under {} steps is resolved.", grouped(fewest.steps()));
  }
  if (verdict.has_both_signs) text += '\n' + scale_sentence();
  if (verdict.tolerance >= verdict.resolve) {
    text +=
        fmt::format("\nAn error within the tolerance, {}, is never rejected.", verdict.tolerance);
  } else if (is_plain_mean(shortfall.method, shortfall.hardest.quantity())) {
    text += "\n`method splitting` is far sharper than plain walks.";
  } else if (shortfall.method->counts_survivors()) {
    text += fmt::format("\n`method {}` is far sharper, however rare the case.",
                        rare_event_method(shortfall.hardest));
  }
  return text;
}

std::string shortfall_text(const Verdict& verdict, const Shortfall& shortfall) {
  return fmt::format(
      "INCONCLUSIVE: nothing was rejected, but in {} an error of {} could go unseen.\n"
      "{} is the {}, at {}.\n{}\n",
      some_of(verdict.unresolved, verdict.cases), error_text(verdict.resolve),
      verdict.unresolved == 1 ? "That" : "The hardest", case_in_message(shortfall.hardest),
      count_text(shortfall.probability, 3), remedy(verdict, shortfall));
}

std::string outcome_text(const Verdict& verdict, std::string_view solver) {
  if (const auto& failure = verdict.first_failure) {
    return fmt::format("FAIL: simulation rejects {} on {}.\n{}", solver,
                       some_of(verdict.rejected, verdict.cases),
                       smallest_case_text(*failure, expectation(*failure)));
  }
  if (verdict.missing > 0) {
    return fmt::format("INCONCLUSIVE: nothing was rejected, but work is missing for {}.\n",
                       some_of(verdict.missing, verdict.cases));
  }
  if (verdict.shortfall) return shortfall_text(verdict, *verdict.shortfall);
  if (!verdict.passed()) return "INCONCLUSIVE: no case was judged.\n";
  return pass_text(verdict, solver)
      .append(verdict.only_squares && verdict.cases > 1 ? kOnlySquares : "");
}

std::string rounded_text(const CheckVerdict& verdict) {
  const RoundedAnswers& rounded = verdict.rounded;
  if (rounded.count == 0) return {};
  const std::string fewest = rounded.fewest_digits < rounded.most_digits
                                 ? fmt::format("{} to ", rounded.fewest_digits)
                                 : "";
  return fmt::format(
      "In {} the answer is right only as written, to {}{}.{}\n",
      some_of(rounded.count, verdict.cases), fewest,
      counted(rounded.most_digits, "significant digit"),
      rounded.fewest_digits == 0 ? " An answer of 0 hides any value that rounds to it." : "");
}

/// "bias", or "spread and independence".
std::string tests_that(const AuditVerdict& verdict, Outcome outcome) {
  std::vector<std::string_view> names;
  for (const TestResult& result : verdict.tests) {
    if (result.outcome == outcome) names.push_back(name_in(kAuditTests, result.test));
  }
  std::string text = alternatives(names);
  if (const std::size_t at = text.rfind(" or "); at != std::string::npos)
    text.replace(at, 4, " and ");
  return fmt::format("the test{} of {}", names.size() == 1 ? "" : "s", text);
}

std::string audit_headline(const AuditVerdict& verdict, std::string_view name) {
  if (verdict.outcome == Outcome::fail)
    return fmt::format("FAIL: {} fails {}.\n", name, tests_that(verdict, Outcome::fail));
  if (verdict.passed())
    return fmt::format("PASS: {} passes {}, in {} of {}.\n", name,
                       tests_that(verdict, Outcome::pass), counted(verdict.runs, "run"),
                       counted(verdict.cases, "case"));
  return fmt::format("INCONCLUSIVE: nothing was rejected, but the runs are too weak for {}.\n",
                     tests_that(verdict, Outcome::inconclusive));
}

std::string audit_failure_text(const AuditVerdict& verdict, const AuditFailure& failure) {
  std::string text;
  for (const std::string& sentence : verdict.diagnosis) text += sentence + '\n';
  text += fmt::format("The {} case is the {}.\n",
                      failure.test == AuditTest::bias ? "smallest failing" : "clearest",
                      case_in_message(failure.problem));
  const int digits = digits_to_tell_apart(failure.got, failure.expected, 6);
  if (failure.test == AuditTest::bias)
    text += fmt::format("  got       {}\n  expected  {}\n", to_string(failure.got, digits),
                        to_string(failure.expected, digits));
  if (!failure.replay.empty()) text += fmt::format("  replay    {}\n", verbatim(failure.replay));
  if (verdict.solver_error)
    text += fmt::format("Later, {}. Only the runs before that were judged.\n",
                        verdict.solver_error->what());
  return text;
}

}  // namespace

std::string verdict_message(const Verdict& verdict, std::string_view solver) {
  return outcome_text(verdict, solver) + later_error_text(verdict.solver_error) +
         population_warning(verdict);
}

std::string verdict_message(const CheckVerdict& verdict, std::string_view solver) {
  if (!verdict.first_failure && verdict.solver_error)
    return fmt::format("NO VERDICT: {}.\n", verdict.solver_error->what());
  if (!verdict.first_failure) {
    const std::string blind =
        fmt::format("But in {} the value is within `abs_tolerance`, so 0 would have passed.\n",
                    some_of(verdict.blind, verdict.cases));
    return fmt::format("PASS: {} is right in {}.\n{}{}{}", solver,
                       some_of(verdict.cases, verdict.cases), rounded_text(verdict),
                       verdict.blind > 0 ? blind : "", verdict.only_squares ? kOnlySquares : "");
  }
  const CheckFailure& failure = *verdict.first_failure;
  std::string expected = to_string(failure.expected);
  if (!failure.fraction.empty() && failure.expected.is_finite())
    expected += fmt::format(" ({})", failure.fraction);
  return fmt::format("FAIL: {} is wrong in {}.\n{}{}", solver,
                     some_of(verdict.rejected, verdict.cases),
                     smallest_case_text(failure, expected),
                     diagnosis_text(verdict.diagnosis) + later_error_text(verdict.solver_error));
}

std::string verdict_message(const AuditVerdict& verdict, std::string_view simulator) {
  if (!verdict.first_failure && verdict.solver_error)
    return fmt::format("NO VERDICT: {}.\n", verdict.solver_error->what());
  std::string text = audit_headline(verdict, simulator);
  for (const TestResult& result : verdict.tests)
    text += fmt::format("  {:<14}{:<14}{}\n", name_in(kAuditTests, result.test),
                        name_in(kOutcomes, result.outcome), test_line(result));
  if (verdict.first_failure) return text + audit_failure_text(verdict, *verdict.first_failure);
  for (const std::string& sentence : verdict.diagnosis) text += sentence + '\n';
  for (const std::string& sentence : audit_limits(verdict)) text += sentence + '\n';
  if (!verdict.passed())
    text +=
        fmt::format("It takes more walks or replicates, more digits in the replies, or cases {}.\n",
                    verdict.quantity.is_total()
                        ? "whose walks differ in their totals, but not by rare excursions"
                        : "whose probability lies well inside (0, 1)");
  return text;
}

std::string population_warning(const Verdict& verdict) {
  if (!verdict.population_wanted) return {};
  return fmt::format(
      "Warning: below a population of {}, the runs are too erratic to catch much at these steps.\n",
      grouped(*verdict.population_wanted));
}

std::string test_line(const TestResult& result) {
  constexpr double kTiny = 1e-100;
  if (result.p_value == 0 || result.outcome == Outcome::inconclusive) return result.finding;
  return fmt::format("{} (p {} {:.2g})", result.finding, result.p_value < kTiny ? '<' : '=',
                     std::max(result.p_value, kTiny));
}

std::vector<std::string> audit_limits(const AuditVerdict& verdict) {
  std::vector<std::string> sentences;
  const bool may_hide_bias =
      verdict.outcome == Outcome::fail &&
      std::ranges::any_of(verdict.tests, [](const TestResult& result) {
        return result.test == AuditTest::bias && result.outcome == Outcome::inconclusive;
      });
  if (may_hide_bias) {
    sentences.emplace_back("The test of bias is inconclusive, so a bias could have gone unseen.");
  } else if (verdict.detectable < 1.0) {
    sentences.push_back(fmt::format(
        "A relative bias of {} in any one case would have been caught nine times in ten.",
        error_text(verdict.detectable)));
  } else {
    sentences.push_back(fmt::format("In some case, even a bias as large as its {} could go unseen.",
                                    verdict.quantity.noun()));
  }
  if (can_cancel(verdict.quantity)) sentences.push_back(scale_sentence());
  if (verdict.dependent)
    sentences.push_back(fmt::format(
        "Its estimates were not taken for {} of independent walks, so they were judged by "
        "their own spread, which heavy tails can hide.",
        verdict.quantity.is_total() ? "means" : "counts"));
  return sentences;
}

}  // namespace knightwalk::report_detail

namespace knightwalk {

std::string verdict_text(const Verdict& verdict, std::string_view solver_name) {
  return report_detail::spell_text(report_detail::verdict_message(verdict, solver_name), as_flag);
}

std::ostream& operator<<(std::ostream& out, const Verdict& verdict) {
  return out << verdict_text(verdict);
}

std::string verdict_text(const CheckVerdict& verdict, std::string_view solver_name) {
  return report_detail::spell_text(report_detail::verdict_message(verdict, solver_name), as_flag);
}

std::ostream& operator<<(std::ostream& out, const CheckVerdict& verdict) {
  return out << verdict_text(verdict);
}

std::string verdict_text(const AuditVerdict& verdict, std::string_view simulator_name) {
  return report_detail::spell_text(report_detail::verdict_message(verdict, simulator_name),
                                   as_flag);
}

std::ostream& operator<<(std::ostream& out, const AuditVerdict& verdict) {
  return out << verdict_text(verdict);
}

}  // namespace knightwalk
