#include "library/src/commands/table.hpp"

namespace knightwalk {

using namespace library_detail;

Verdict library_detail::write_validation(const Cases& cases, const Solver& solver,
                                         ValidateOptions options, Coordinator* coordinator,
                                         Show show, const Output& output,
                                         const Progress& progress) {
  options.budgets = planned_budgets(cases, options.budgets);
  const auto writer = validation_writer({cases, {solver}, show, label_of(solver.arguments())},
                                        options, with_sources(output, options.machine));
  options.takes_passed = writer->needs_passed();
  Verdict verdict = conclude_with(*writer, [&] {
    return coordinator != nullptr
               ? coordinator->validate(cases, solver, options, into(*writer), progress)
               : validate(cases, solver, options, into(*writer), progress);
  });
  writer->finish();
  return verdict;
}

Verdict report_validation(const Cases& cases, const Solver& solver, const ValidateOptions& options,
                          Show show, const Output& output, const Progress& progress) {
  return write_validation(cases, solver, options, nullptr, show, output, progress);
}

namespace library_detail {
namespace {

Status run_validate(Call& call) {
  const Subject subject = subject_from(call, "exact_method");
  require(subject.solutions.empty(),
          "a validation is of one solver; name one file, or use check for several");
  ValidateOptions options{.budgets = budgets_from(call),
                          .seed = seed_from(call),
                          .resolve = call.ratio("resolve"),
                          .machine = machine_from(call)};
  options.alpha = call.ratio("alpha").value_or(options.alpha);
  options.tolerance = call.ratio("tolerance").value_or(options.tolerance);
  options.abs_tolerance = call.ratio("abs_tolerance").value_or(options.abs_tolerance);
  return carry_out({subject.cases, options, subject.solver}, call);
}

}  // namespace

Command validate_entry() {
  const OptionGroup solver = solver_options(
      {"exact_method", "NAME", choices(kExactMethods), "auto"}, tolerance_option("1e-12"));
  const OptionGroup judging{
      "Judging",
      {methods_option("auto: walkers, and the cheaper of mesh and splitting"),
       {"walks", "N",
        "Walks for each start, or METHOD=N for one method; a plain N is not for walkers if "
        "population, splitting or mesh runs too",
        "as many as `resolve` needs", true},
       {"resolve", "E", "The relative error that must be detectable in every case",
        "1e-5; with `walks`, or walkers alone, 0.5"},
       shared_option("alpha"),
       shared_option("seed"),
       {"show", "WHICH", "The cases to list: " + choices(kShows),
        "failed; as text, the ten smallest"}}};
  return {
      .name = "validate",
      .summary = "Test a solver against simulation on a whole grid of cases.",
      .operands = short_form(),
      .groups = {problem_options(), solver, judging, long_run_options(), running_options()},
      .usual = {"board", "chain", "model", "const", "target", "start", "steps", "until", "reward",
                "solver", "resolve", "report", "title"},
      .notes = "With no problem given, the grid is `board 1..25` `steps 0..100`.",
      .statuses = {{"pass", Status::done},
                   {"fail", Status::fail},
                   {"inconclusive", Status::inconclusive},
                   {"the solver crashed or hung", Status::solver_broke}},
      .examples = {"`board 3..12` `steps 0..50` `resolve 1e-6`",
                   "`board 5x8` `steps 0..5` `plant swapped-axes`", "`board 1..25` `reward time`",
                   "8 10 0 0 `method reference,walkers` `walks walkers=1e8`"},
      .run = run_validate};
}

}  // namespace library_detail
}  // namespace knightwalk
