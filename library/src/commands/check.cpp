#include <algorithm>

#include "library/src/commands/table.hpp"

namespace knightwalk {

using namespace library_detail;

std::vector<CheckVerdict> report_check(const Cases& cases, std::span<const Solver> solvers,
                                       const CheckOptions& options, Show show, const Output& output,
                                       const Progress& progress) {
  const auto writer =
      check_writer({cases,
                    {solvers.begin(), solvers.end()},
                    show,
                    solvers.size() == 1 ? label_of(solvers.front().arguments()) : ""},
                   options, with_sources(output, options.machine));
  std::vector<CheckVerdict> verdicts;
  Stages stages(progress, static_cast<double>(solvers.size()));
  for (const Solver& solver : solvers) {
    Progress part = stages.next(1);
    if (!solver.method() && cases.count() > 1'000)
      part = with_pace_advice(part, output, 60,
                              "`quick` checks a few hundred telling cases, and `fail_fast` stops "
                              "at the first failure.");
    verdicts.push_back(
        conclude_with(*writer, [&] { return check(cases, solver, options, into(*writer), part); }));
    if (options.fail_fast && verdicts.back().rejected > 0) break;
  }
  writer->finish();
  return verdicts;
}

std::vector<CheckVerdict> report_grades(const Cases& cases, std::span<const Solver> solvers,
                                        const CheckOptions& options, const Output& output,
                                        const Progress& progress) {
  const auto write = grades_writer({cases, {solvers.begin(), solvers.end()}}, options, output);
  std::vector<CheckVerdict> verdicts = check_each(cases, solvers, options, progress);
  write(verdicts);
  return verdicts;
}

std::vector<FamilyVerdict> report_families(std::span<const ChainSolver> solvers,
                                           const FamilyOptions& options, Show show,
                                           const Output& output, const Progress& progress) {
  const auto write = families_writer(options, show, output);
  std::vector<FamilyVerdict> verdicts;
  Stages stages(with_pace_advice(progress, output, 60,
                                 "`count 10` takes fewer chains, and `fail_fast` stops at the "
                                 "first failure."),
                static_cast<double>(solvers.size()));
  for (const ChainSolver& solver : solvers)
    verdicts.push_back(check_families(solver, options, stages.next(1)));
  write(verdicts);
  return verdicts;
}

namespace library_detail {
namespace {

Status run_families(const Call& call, Show show) {
  const FamilyOptions options = family_options_from(call);
  const std::vector<FamilyVerdict> verdicts =
      report_families(chain_solvers_from(call), options, show, call.output, call.host.progress);
  if (std::ranges::all_of(verdicts, &FamilyVerdict::passed)) return Status::done;
  const auto failed = [](const FamilyVerdict& verdict) { return !verdict.failures.empty(); };
  return std::ranges::any_of(verdicts, failed) ? Status::fail : Status::solver_broke;
}

Status run_check(Call& call) {
  const Show show = show_from(call);
  require(show != Show::unresolved, "a check leaves no case unresolved; show all, failed or none");
  if (call.given({"family", "matrix"}) > 0) return run_families(call, show);
  const auto* const command = call.object<std::string>("solver");
  require(!call.has("count") && call.values("solver").size() <= 1 &&
              (command == nullptr || command->find(" {chain}") == std::string::npos),
          "`count`, {chain} and several of `solver` are for generated chains; add `family all`");
  CheckOptions options{.fail_fast = call.has("fail_fast"),
                       .machine = machine_from(call),
                       .as_written = call.has("as_written")};
  options.tolerance = call.ratio("tolerance").value_or(options.tolerance);
  options.abs_tolerance = call.ratio("abs_tolerance").value_or(options.abs_tolerance);

  Subject subject = subject_from(call, "method");
  std::vector solvers{subject.solver};
  if (subject.solver.method() && !call.has("solver")) {
    if (!call.has("method")) {
      solvers = built_in_solvers(options.machine);
      const Grid& grid = subject.cases.grids().front();
      std::erase_if(solvers, [&](const Solver& solver) {
        const ExactMethod method = solver.method().value();
        // A time has no fractions, so markov is what the table is checked against.
        if (grid.steps.has_times()) return method != ExactMethod::table;
        // For ever, every method solves the equations of markov.
        return grid.steps.finite() ? !takes_model(method, grid.models.front(), grid.quantity)
                                   : method != ExactMethod::markov;
      });
    }
    if (!call.has("quick") && !names_a_problem(call)) subject.cases = thorough_cases();
  }
  if (call.has("quick") && names_a_problem(call) &&
      subject.cases.count() < count_cases(grid_from(call)))
    remark(call.output, "`quick` takes only a sample of these cases, and may miss a rare fault.");
  require(subject.solutions.empty() || !call.has("show"),
          "`show` lists the cases of one solver; name one file, or leave it out");
  const Progress& progress = call.host.progress;
  const std::vector<CheckVerdict> verdicts =
      subject.solutions.empty()
          ? report_check(subject.cases, solvers, options, show, call.output, progress)
          : report_grades(subject.cases, subject.solutions, options, call.output, progress);
  if (std::ranges::all_of(verdicts, &CheckVerdict::passed)) return Status::done;
  const auto is_wrong = [](const CheckVerdict& verdict) { return verdict.rejected > 0; };
  return std::ranges::any_of(verdicts, is_wrong) ? Status::fail : Status::solver_broke;
}

}  // namespace

Command check_entry() {
  OptionGroup solver = solver_options(
      {"method", "NAME", "One built-in method", "all of them", false, "exact_method"},
      tolerance_option("1e-9"));
  std::ranges::find(solver.options, "solver", &Option::name)->repeats = true;
  const OptionGroup judging{
      "Judging",
      {{"quick", "", "A few hundred cases that expose every planted bug"},
       {"as_written", "", "Each answer need only be right to the digits that it shows"},
       {"fail_fast", "", "Stop at the first failure"},
       {"show", "WHICH", "The cases to list: all, failed or none",
        "failed; as text, the ten smallest"}}};
  return {
      .name = "check",
      .summary = "Test a solver against the exact answers, digit for digit.",
      .operands = short_form(),
      .groups = {problem_options(),
                 solver,
                 judging,
                 family_options(),
                 {"With `family` or `traps`", {shared_option("seed")}},
                 running_options()},
      .usual = {"solution", "solver", "answers", "family", "ask", "quick", "tolerance", "chain",
                "target", "steps", "format", "report"},
      .notes =
          "With no problem given, the grid is `board 1..25` `steps 0..100`. With no solver "
          "either, each built-in method is checked on that, and on other boards and pieces. A "
          "`solution` gets the cases of `quick`, and runs in a sandbox. With `family`, `steps` is "
          "inf "
          "by default, and a crash or a hang is a failure.",
      .statuses = {{"pass", Status::done},
                   {"fail", Status::fail},
                   {"the solver crashed, hung or printed what is no answer", Status::solver_broke}},
      .examples = {"`quick` `plant tiny-cut`", "`family well,sticky` `count 10` `plant early-stop`",
                   "`board 3..5` `steps 0..3` `solver 'knightwalk exact {n} {k} {row} {col}'`"},
      .run = run_check};
}

}  // namespace library_detail
}  // namespace knightwalk
