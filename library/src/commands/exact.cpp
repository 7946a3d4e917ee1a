#include "library/src/commands/table.hpp"

namespace knightwalk {

using namespace library_detail;

void report_exact(const Grid& grid, const ExactOptions& options, const Output& output,
                  const Progress& progress) {
  const auto writer = exact_writer(grid, options, with_sources(output, options.machine));
  solve_grid(grid, options, into(*writer), progress);
  writer->finish();
}

void report_distributions(const Grid& grid, const DistributionOptions& options,
                          const Output& output, const Progress& progress) {
  const auto writer = distribution_writer(grid, options, with_sources(output, options.machine));
  distribution_grid(grid, options, into(*writer), progress);
  writer->finish();
}

namespace library_detail {
namespace {

Status run_exact(Call& call) {
  require(call.given({"distribution", "visits"}) < 2,
          "`distribution` and `visits` are two tables; ask for each in a run of its own");
  require(call.given({"distribution", "visits", "reward"}) < 2,
          "`reward` asks for one total; ask for the table of states in a run of its own");
  Grid grid = grid_from(call, !call.has("visits"));
  if (call.has("visits") && call.given({"steps", "until"}) == 0 && call.operands.empty())
    grid.steps = {Horizon::ever()};
  const ExactOptions options{
      call.choice("method", kExactMethods, "exact method").value_or(ExactMethod::automatic),
      call.count("digits", 1, kMaxDigits), machine_from(call), confidence_from(call)};
  require(grid.steps.finite() || options.method == ExactMethod::automatic ||
              options.method == ExactMethod::markov || options.method == ExactMethod::fraction,
          "only the methods markov and fraction follow a walk to its end; leave out `method`");
  if (call.given({"distribution", "visits"}) > 0) {
    report_distributions(grid,
                         {options.digits, call.has("visits"), options.method, options.machine},
                         call.output, call.host.progress);
  } else {
    report_exact(grid, options, call.output, call.host.progress);
  }
  return Status::done;
}

}  // namespace

Command exact_entry() {
  const OptionGroup solving{
      "Solving",
      {{"method", "NAME", choices(kExactMethods), "auto"},
       {"digits", "D", "Give this many significant digits, all correct"},
       {"distribution", "",
        "Give the chance of each cell or state: the cohort trace or, with `steps inf`, the "
        "outcomes"},
       {"visits", "",
        "Give the expected time spent in each cell or state, until the walk ends or for `steps`"}}};
  return {.name = "exact",
          .summary = "Compute the probability, or the mean of a reward, exactly.",
          .operands = short_form(),
          .groups = {problem_options(), solving, layout_options(), running_options()},
          .usual = {"board", "chain", "model", "const", "target", "start", "steps", "until",
                    "reward", "distribution", "method", "format", "report"},
          .examples =
              {"8 5000 0 0", "8 1e12 0 0", "8 10 0 0 `method fraction`", "8 10 0 0 `distribution`",
               "`board 5x8` `steps 0..10` `start a1` `start center`",
               "`board 1..25` `steps 100` `start uniform` `moves king` `format csv`",
               "`board 64` `edges wrap` `moves wazir` `traps 0.1%,1%` `start center` `steps 100`"},
          .run = run_exact};
}

}  // namespace library_detail
}  // namespace knightwalk
