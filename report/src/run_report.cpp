#include <ostream>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/library/commands.hpp"

namespace knightwalk {

Outcome report_run(const Run& run, Show show, const Output& output, const Progress& progress) {
  if (const auto* options = std::get_if<ValidateOptions>(&run.options)) {
    const Verdict verdict =
        report_validation(run.cases, run.solver, *options, show, output, progress);
    if (bug_in(run.solver) && verdict.outcome != Outcome::fail && verdict.missing == 0) {
      output.remarks.get()
          << (verdict.differs_from_table
                  ? "The planted bug changes some answers, but by too little for these walks.\n"
                  : "The planted bug changes no answer of this grid; 'knightwalk power' names a "
                    "case that it does.\n");
    }
    return verdict.outcome;
  }
  if (run.cases.grids().size() > 1 || run.cases.is_filtered())
    throw BadInput("only a validation takes several grids, or part of one; give one whole grid");
  const Grid& grid = run.cases.grids().front();
  const auto* options = std::get_if<EstimateOptions>(&run.options);
  const bool is_done =
      options != nullptr
          ? report_simulation(grid, *options, output, progress)
          : report_convergence(grid, std::get<ConvergeOptions>(run.options), output, progress);
  return is_done ? Outcome::pass : Outcome::inconclusive;
}

Outcome report_run(const Run& run, Coordinator& coordinator, Show show, const Output& output,
                   const Progress& progress) {
  const Outcome outcome = report_run(coordinator.take_over(run), show, output, progress);
  coordinator.finish();
  return outcome;
}

}  // namespace knightwalk
