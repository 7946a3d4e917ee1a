#include "library/src/commands/table.hpp"

namespace knightwalk {

using namespace library_detail;

void report_power(const Grid& grid, const PowerOptions& options, const Output& output,
                  const Progress& progress) {
  const auto writer = power_writer(grid, options, output);
  for (const BugPower& row : power(grid, options, progress)) writer->add(row);
  writer->finish();
}

namespace library_detail {
namespace {

Status run_power(Call& call) {
  const Grid grid = names_a_problem(call) ? grid_from(call) : power_grid();
  PowerOptions options{.seed = seed_from(call), .machine = machine_from(call)};
  options.budgets = budget_lists_from(call, usual_power_budgets(grid), power_budgets);
  for (const std::string& name : split(call.text("plant").value_or(""), ","))
    options.bugs.push_back(value_named(kBugs, name, "bug"));
  options.replicates = call.count("replicates", 1, kMaxReplicates).value_or(options.replicates);
  options.alpha = call.ratio("alpha").value_or(options.alpha);
  options.tolerance = call.ratio("tolerance").value_or(options.tolerance);
  Coordinator coordinator({}, {}, call.host.workers);
  if (call.host.workers.helpers > 0) options.dispatcher = &coordinator;
  report_power(grid, options, call.output, call.host.progress);
  return Status::done;
}

}  // namespace

Command power_entry() {
  const OptionGroup judging{"Judging",
                            {{"plant", "BUGS", "Only these of the planted bugs", "all that apply"},
                             methods_option("walkers,splitting; for ever, walkers,mesh"),
                             budget_lists_option("1e6"),
                             {"replicates", "R", "Independent validations at each budget", "5"},
                             shared_option("alpha"),
                             tolerance_option("1e-12"),
                             shared_option("seed")}};
  return {.name = "power",
          .summary = "Find which planted bugs a validation catches, by budget.",
          .operands = short_form(),
          .groups = {problem_options(), judging, running_options()},
          .usual = {"plant", "method", "walks", "replicates", "board", "steps", "seed", "format",
                    "report"},
          .notes =
              "With no problem given, the grid is a small one on which every planted bug of a "
              "probability after some steps shows.",
          .examples = {"`replicates 1`",
                       "8 30 0 0 `method population` `walks 1e3..1e12` `plant slight-bias`",
                       "`board 8` `start center` `reward time` `replicates 1`"},
          .run = run_power};
}

}  // namespace library_detail
}  // namespace knightwalk
