#include "knightwalk/library/commands.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <ostream>
#include <set>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/library/figure_sources.hpp"

namespace knightwalk {

namespace {

Output with_sources(Output output, const Machine& machine = {}) {
  output.sources = figure_sources(machine);
  return output;
}

template <class Row>
std::function<void(const Row&)> into(RowSink<Row>& writer) {
  return [&writer](const Row& row) { writer.add(row); };
}

/// A subject as it is chosen on the command line, which is stable from run to run.
std::string label_of(const std::vector<std::string>& arguments) {
  return fmt::format("{}", fmt::join(arguments, " "));
}

/// Hands the writer the verdict of `judge`, or the error that kept it from giving one.
template <class Row, class Result, class Judge>
Result conclude_with(TrialWriter<Row, Result>& writer, const Judge& judge) {
  try {
    Result verdict = judge();
    writer.conclude(verdict);
    return verdict;
  } catch (const SolverError& error) {
    writer.abandon(error);
    throw;
  }
}

/// Also says once, after five seconds, how long a trial has left if it looks set to take over
/// `long_seconds`, and gives the advice on how to shorten it.
Progress with_pace_advice(const Progress& progress, std::ostream& remarks, double long_seconds,
                          std::string_view advice) {
  return
      [=, &remarks, has_advised = std::make_shared<bool>(), stopwatch = Stopwatch()](double done) {
        const double seconds = *has_advised ? 0 : stopwatch.seconds();
        if (seconds > 5 && done > 0 && seconds / done > long_seconds) {
          *has_advised = true;
          remarks << fmt::format("At this pace there may be {} left. {}\n",
                                 duration_text(seconds * (1 - done) / done), advice);
        }
        if (progress) progress(done);
      };
}

Verdict write_validation(const Cases& cases, const Solver& solver, ValidateOptions options,
                         Coordinator* coordinator, Show show, const Output& output,
                         const Progress& progress) {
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

Outcome write_run(const Run& run, Coordinator* coordinator, Show show, const Output& output,
                  const Progress& progress) {
  if (const auto* options = std::get_if<ValidateOptions>(&run.options)) {
    const Verdict verdict =
        write_validation(run.cases, run.solver, *options, coordinator, show, output, progress);
    if (bug_in(run.solver) && verdict.outcome != Outcome::fail && verdict.missing == 0) {
      output.remarks.get()
          << (verdict.differs_from_table
                  ? "The planted bug changes some answers, but by too little for these walks.\n"
                  : "The planted bug changes no answer of this grid; 'knightwalk power' names a "
                    "case that it does.\n");
    }
    return verdict.outcome;
  }
  const std::optional<Grid> whole = run.cases.as_one_grid();
  if (!whole)
    throw BadInput("only a validation takes several grids, or part of one; give one whole grid");
  const Grid& grid = *whole;
  const auto* options = std::get_if<EstimateOptions>(&run.options);
  const bool is_done =
      options != nullptr
          ? report_simulation(grid, *options, output, progress)
          : report_convergence(grid, std::get<ConvergeOptions>(run.options), output, progress);
  return is_done ? Outcome::pass : Outcome::inconclusive;
}

}  // namespace

void report_exact(const Grid& grid, const ExactOptions& options, const Output& output,
                  const Progress& progress) {
  const auto writer = exact_writer(grid, options, with_sources(output, options.machine));
  solve_grid(grid, options, into(*writer), progress);
  writer->finish();
}

void report_distributions(const Grid& grid, std::optional<int> digits, const Output& output,
                          const Progress& progress) {
  for (const Board& board : grid.boards) {
    // A share has the errors of its chance and of the sum.
    const double bound =
        2 * table_rounding({board, grid.moves, Start::uniform(), grid.steps.last()});
    if (digits && bound * std::pow(10.0, *digits) > 1) {
      throw BadInput(
          fmt::format("the distribution cannot vouch for {} digits; ask for at most {:.0f}",
                      *digits, std::floor(-std::log10(bound))));
    }
  }
  const auto writer = distribution_writer(grid, digits, with_sources(output));
  distribution_grid(grid, into(*writer), progress);
  writer->finish();
}

void report_lifetimes(const Grid& grid, const LifetimeOptions& options, const Output& output,
                      const Progress& progress) {
  const auto writer = lifetime_writer(grid, options, with_sources(output, options.machine));
  lifetime_grid(grid, options, into(*writer), progress);
  writer->finish();
}

bool report_simulation(const Grid& grid, const EstimateOptions& options, const Output& output,
                       const Progress& progress) {
  std::uint64_t missing = count_cases(grid);
  const auto writer = simulation_writer(grid, options, with_sources(output, options.machine));
  bool is_conclusive = true;
  const auto take = [&](const EstimatedCase& result) {
    --missing;
    is_conclusive &= !result.estimate.too_wide && result.estimate.vouched;
    writer->add(result);
  };
  estimate_grid(grid, options, take, progress);
  writer->finish(missing);
  return is_conclusive && missing == 0;
}

bool report_convergence(const Grid& grid, const ConvergeOptions& options, const Output& output,
                        const Progress& progress) {
  const auto writer = convergence_writer(grid, options, with_sources(output, options.machine));
  std::set<SimMethod> methods;
  for (const MethodBudget budget : options.budgets) methods.insert(chosen_method(budget.method));
  std::uint64_t missing =
      count_cases(grid) * (options.estimators.empty() ? methods.size() : options.estimators.size());
  if (options.simulator) missing += count_cases(grid);
  const auto take = [&](const Convergence& found) {
    --missing;
    writer->add(found);
  };
  converge(grid, options, take, progress);
  writer->finish(missing);
  return missing == 0;
}

void report_power(const Grid& grid, const PowerOptions& options, const Output& output,
                  const Progress& progress) {
  const auto writer = power_writer(grid, options, output);
  for (const BugPower& row : power(grid, options, progress)) writer->add(row);
  writer->finish();
}

Verdict report_validation(const Cases& cases, const Solver& solver, const ValidateOptions& options,
                          Show show, const Output& output, const Progress& progress) {
  return write_validation(cases, solver, options, nullptr, show, output, progress);
}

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
      part = with_pace_advice(part, output.remarks, 60,
                              "--quick checks a few hundred telling cases, and --fail-fast stops "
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

AuditVerdict report_audit(const Cases& cases, const Simulator& simulator,
                          const AuditOptions& options, Show show, const Output& output,
                          const Progress& progress) {
  const auto writer = audit_writer({cases, simulator.name(), simulator.parts().notes, show,
                                    label_of(simulator.parts().arguments)},
                                   options, output);
  const Progress paced = with_pace_advice(progress, output.remarks, 8,
                                          "--quick, or fewer --walks or --replicates, shorten it.");
  AuditVerdict verdict = conclude_with(
      *writer, [&] { return audit(cases, simulator, options, into(*writer), paced); });
  writer->finish();
  return verdict;
}

AuditVerdict report_audit(const RunTable& table, const AuditOptions& options, Show show,
                          const Output& output, const Progress& progress) {
  std::vector<Grid> grids;
  grids.reserve(table.cases.size());
  for (const CaseRuns& runs : table.cases) grids.push_back(grid_of(runs.problem));
  const auto writer = audit_writer({.cases = Cases(std::move(grids)),
                                    .name = table.name,
                                    .notes = std::make_shared<SolverNotes>(table.notes),
                                    .show = show,
                                    .label = label_of(table.arguments)},
                                   options, output);
  AuditVerdict verdict =
      conclude_with(*writer, [&] { return audit(table, options, into(*writer), progress); });
  writer->finish();
  return verdict;
}

Outcome report_run(const Run& run, Show show, const Output& output, const Progress& progress) {
  return write_run(run, nullptr, show, output, progress);
}

Outcome report_run(const Run& run, Coordinator& coordinator, Show show, const Output& output,
                   const Progress& progress) {
  const Outcome outcome =
      write_run(coordinator.take_over(run), &coordinator, show, output, progress);
  coordinator.finish();
  return outcome;
}

}  // namespace knightwalk
