#include <fmt/format.h>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/report/verdict_text.hpp"
#include "report/src/json_writer.hpp"
#include "report/src/trial_output.hpp"
#include "report/src/web/trial_page.hpp"

namespace knightwalk {
namespace {

Outcome outcome_of(bool passed) { return passed ? Outcome::pass : Outcome::fail; }

std::string method_name(const Solver& solver) {
  return solver.method() ? std::string(name_in(kExactMethods, *solver.method())) : "";
}

Fields checked_fields(const CheckedCase& checked, const Solver& solver) {
  Fields fields{probability_field("expected", checked.expected),
                probability_field("got", checked.got),
                text_field("verdict", name_in(kOutcomes, outcome_of(checked.passed)))};
  if (solver.method()) fields.push_back(text_field("method", method_name(solver)));
  return fields;
}

std::string check_failure_json(const CheckVerdict& verdict, const Solver& solver,
                               const ProblemFields& problem_fields) {
  const CheckFailure& failure = *verdict.first_failure;
  const Diagnosis& diagnosis = verdict.diagnosis;
  std::vector<std::string> bugs;
  bugs.reserve(diagnosis.likely_bugs.size());
  for (const Bug bug : diagnosis.likely_bugs) bugs.emplace_back(name_in(kBugs, bug));
  Fields fields = checked_fields({failure.problem, failure.expected, failure.got}, solver);
  fields.insert(
      fields.end(),
      {text_field("fraction", failure.fraction), text_field("replay", failure.replay),
       literal_field("passes_alone", failure.passes_alone ? "true" : "false"),
       literal_field("patterns", json_strings(diagnosis.patterns)),
       literal_field("rounded_to_decimals", diagnosis.rounded_to_decimals
                                                ? std::to_string(*diagnosis.rounded_to_decimals)
                                                : ""),
       literal_field("likely_bugs", json_strings(bugs))});
  return json_object(problem_fields(failure.problem, std::move(fields)));
}

/// The verdicts of several solvers as one.
struct Verdicts {
  std::vector<CheckVerdict> each;
  std::string text;
  std::uint64_t cases = 0;
  std::uint64_t rejected = 0;
  std::uint64_t blind = 0;
  std::optional<Problem> smallest;
  std::string smallest_json = "null";

  void add(const CheckVerdict& verdict, const Solver& solver, const ProblemFields& fields) {
    each.push_back(verdict);
    text += verdict_text(verdict, solver.name());
    cases = std::max(cases, verdict.cases);
    rejected += verdict.rejected;
    blind = std::max(blind, verdict.blind);
    if (!verdict.first_failure ||
        (smallest && !is_smaller(verdict.first_failure->problem, *smallest)))
      return;
    smallest = verdict.first_failure->problem;
    smallest_json = check_failure_json(verdict, solver, fields);
  }

  /// Empty for one solver, whose own verdict serves.
  [[nodiscard]] std::string headline(std::size_t solvers) const {
    if (solvers == 1) return {};
    if (rejected > 0)
      return fmt::format("FAIL: the solvers give {}.\n", counted(rejected, "wrong answer"));
    return fmt::format("PASS: all {} solvers are right in {}.\n", solvers, counted(cases, "case"));
  }
};

}  // namespace

std::vector<CheckVerdict> report_check(const Cases& cases, std::span<const Solver> solvers,
                                       const CheckOptions& options, Show show, const Output& output,
                                       const Progress& progress) {
  if (solvers.empty()) throw BadInput("there is no solver to check; give one");
  const bool names_methods = solvers.size() > 1;
  TrialOutput::Layout layout{"check",
                             {},
                             checked_fields({}, solvers.front()),
                             {{"expected", 23}, {"got", 23}, {"verdict"}},
                             options.machine,
                             names_methods ? "several solvers" : label_of(solvers.front()),
                             names_methods};
  if (names_methods) layout.columns.push_back({"method"});
  TrialOutput out(output, cases, show, layout);

  std::optional<TrialPage> page;
  if (output.folder != nullptr) page.emplace(cases, options.machine);
  Verdicts verdicts;
  Stages stages(progress, static_cast<double>(solvers.size()));
  for (const Solver& solver : solvers) {
    const auto write = [&](const CheckedCase& checked) {
      if (page) page->add(checked, solver);
      const Outcome outcome = outcome_of(checked.passed);
      if (!out.count(checked.problem, outcome)) return;
      if (out.wants_fields())
        return out.add({checked.problem, outcome, {checked_fields(checked, solver)}});
      std::vector cells{to_string(checked.expected),
                        solver.notes().answer_text(checked.problem, checked.got),
                        std::string(name_in(kOutcomes, outcome))};
      if (names_methods) cells.push_back(method_name(solver));
      out.add({checked.problem, outcome, {}, {cells}});
    };
    out.try_solver(solver, stages.next(1), [&](const Progress& watched) {
      const CheckVerdict verdict = check(cases, solver, options, write, watched);
      verdicts.add(verdict, solver, out.problem_fields());
      return TrialOutput::Ending{outcome_of(verdict.passed()), verdict.solver_error};
    });
    if (options.fail_fast && verdicts.rejected > 0) break;
  }

  const Outcome outcome = outcome_of(verdicts.rejected == 0);
  if (options.fail_fast && outcome == Outcome::fail && verdicts.cases < cases.count()) {
    verdicts.text += fmt::format("It stopped at the first failure, with {} left.\n",
                                 counted(cases.count() - verdicts.cases, "case"));
  }
  out.finish(
      outcome, verdicts.text,
      {text_field("verdict", name_in(kOutcomes, outcome)),
       literal_field(
           "summary",
           json_object({count_field("cases", verdicts.cases),
                        count_field("rejected", verdicts.rejected),
                        count_field("blind", verdicts.blind),
                        literal_field("only_squares", cases.has_rectangles() ? "false" : "true")})),
       literal_field("first_failure", verdicts.smallest_json)});
  if (page) {
    output.folder->write(
        page->page(outcome, options, verdicts.headline(solvers.size()) + verdicts.text));
  }
  return verdicts.each;
}

}  // namespace knightwalk
