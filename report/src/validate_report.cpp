#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "knightwalk/library/commands.hpp"
#include "knightwalk/report/verdict_text.hpp"
#include "knightwalk/stats/binomial_p_value.hpp"
#include "report/src/json_writer.hpp"
#include "report/src/rounding.hpp"
#include "report/src/trial_output.hpp"
#include "report/src/web/trial_page.hpp"

namespace knightwalk {
namespace {

// These come from the system's log and exp, so their last digits may differ between machines.
constexpr int kStatisticDigits = 4;

Fields evidence_fields(Probability answer, const Evidence& evidence) {
  return {text_field("method", name_in(kSimMethods, evidence.method)),
          probability_field("exact", answer),
          probability_field("estimate", evidence.estimate),
          count_field("walks", evidence.tally.walks),
          survivors_field(evidence.method, evidence.tally),
          probability_field("p_value", evidence.p_value, kStatisticDigits),
          probability_field("detectable", evidence.detectable, kStatisticDigits),
          text_field("verdict", name_in(kOutcomes, evidence.outcome))};
}

std::string failure_json(const Failure& failure, const ProblemFields& fields) {
  Fields more = evidence_fields(failure.got, failure.evidence);
  more.insert(more.end(),
              {probability_field("expected", failure.expected),
               probability_field("got", failure.got), text_field("replay", failure.replay),
               literal_field("passes_alone", failure.passes_alone ? "true" : "false")});
  return json_object(fields(failure.problem, std::move(more)));
}

Fields verdict_fields(const Verdict& verdict, double alpha, const ProblemFields& fields) {
  Fields summary{count_field("cases", verdict.cases),
                 count_field("rejected", verdict.rejected),
                 count_field("unresolved", verdict.unresolved),
                 probability_field("worst_detectable", verdict.worst_detectable, kStatisticDigits),
                 probability_field("resolve", verdict.resolve),
                 probability_field("alpha", alpha),
                 literal_field("only_squares", verdict.only_squares ? "true" : "false")};
  if (verdict.missing > 0) summary.push_back(count_field("missing", verdict.missing));
  if (verdict.shortfall && verdict.shortfall->walks_needed) {
    summary.push_back(count_field("walks_needed", *verdict.shortfall->walks_needed));
  }
  if (verdict.shortfall) {
    summary.push_back(
        probability_field("finest_resolve", verdict.shortfall->finest_resolve, kStatisticDigits));
  }
  return {
      text_field("verdict", name_in(kOutcomes, verdict.outcome)),
      literal_field("summary", json_object(summary)),
      literal_field("first_failure",
                    verdict.first_failure ? failure_json(*verdict.first_failure, fields) : "null")};
}

/// To the digits that the evidence supports.
std::string estimate_text(const Evidence& evidence, Certainty certainty) {
  const Probability value = evidence.estimate;
  if (certainty != Certainty::uncertain) return to_string(value, 6);
  if (value.is_zero()) return "-";
  // An error is detectable from about three times the half-width of a 95% interval.
  const double reach = std::min(0.9, evidence.detectable.to_double() / 3);
  return rounded(value, value * (1 - reach), value * (1 + reach)).estimate;
}

std::vector<std::string> evidence_cells(const JudgedCase& judged, const Evidence& evidence) {
  return {std::string(name_in(kSimMethods, evidence.method)),
          to_string(judged.got, 12),
          estimate_text(evidence, judged.certainty),
          fmt::format("{}{:.2g}", evidence.p_value == kSmallestPValue ? "<" : "", evidence.p_value),
          error_text(evidence.detectable),
          std::string(name_in(kOutcomes, evidence.outcome))};
}

std::string methods_text(const ValidateOptions& options) {
  std::string text;
  for (const MethodBudget budget : options.budgets)
    text.append(text.empty() ? ", by " : " and ").append(name_in(kSimMethods, budget.method));
  return text;
}

std::string settings_text(const Verdict& verdict, const ValidateOptions& options) {
  std::string effort;
  for (const Effort& spent : verdict.effort) {
    effort += fmt::format(
        "{} at {}{}, ", name_in(kSimMethods, spent.method),
        spent.fewest_walks < spent.most_walks ? walks_text(spent.fewest_walks) + " to " : "",
        walks_text(spent.most_walks));
  }
  return fmt::format("Run with {}seed {}, alpha {}.\n", effort, options.seed, options.alpha);
}

}  // namespace

Verdict report_validation(const Cases& cases, const Solver& solver, const ValidateOptions& options,
                          Show show, const Output& output, const Progress& progress) {
  TrialOutput out(output, cases, show,
                  {.command = "validate",
                   .settings = {count_field("seed", options.seed)},
                   .example = evidence_fields({}, {}),
                   .columns = {{"method", 10},
                               {"answer", 17},
                               {"estimate", 16},
                               {"p-value", 8},
                               {"detectable"},
                               {"verdict"}},
                   .machine = options.machine,
                   .subject = label_of(solver) + methods_text(options)});
  std::optional<TrialPage> page;
  if (output.folder != nullptr) page.emplace(cases, options.machine);
  const auto write = [&](const JudgedCase& judged) {
    if (page) page->add(judged);
    if (!out.count(judged.problem, judged.outcome)) return;
    TrialOutput::Entry entry{judged.problem, judged.outcome};
    for (const Evidence& evidence : judged.evidence) {
      if (evidence.is_missing()) continue;
      if (out.wants_fields()) {
        entry.fields.push_back(evidence_fields(judged.got, evidence));
      } else {
        entry.rows.push_back(evidence_cells(judged, evidence));
      }
    }
    out.add(std::move(entry));
  };
  Verdict verdict;
  out.try_solver(solver, progress, [&](const Progress& watched) {
    verdict = validate(cases, solver, options, write, watched);
    return TrialOutput::Ending{verdict.outcome, verdict.solver_error};
  });
  const std::string text = verdict_text(verdict, solver.name()) + settings_text(verdict, options);
  out.finish(verdict.outcome, text, verdict_fields(verdict, options.alpha, out.problem_fields()));
  if (output.format == Format::json) output.remarks.get() << population_warning(verdict);
  if (page) output.folder->write(page->page(verdict, options, text));
  return verdict;
}

}  // namespace knightwalk
