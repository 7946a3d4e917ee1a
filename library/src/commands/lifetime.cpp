#include <fmt/format.h>

#include "library/src/commands/table.hpp"

namespace knightwalk {

using namespace library_detail;

void report_lifetimes(const Grid& grid, const LifetimeOptions& options, const Output& output,
                      const Progress& progress) {
  const auto writer = lifetime_writer(grid, options, with_sources(output, options.machine));
  lifetime_grid(grid, options, into(*writer), progress);
  writer->finish();
}

namespace library_detail {
namespace {

/// One number stands for all steps up to it. No walk ends in step 0.
Steps ending_steps(const Steps& listed) {
  require(listed.longest() > 0 && listed.longest() <= kMaxStepsOneByOne,
          "`steps` of lifetime must end at 1 to 1,000,000; leave it out for the mean alone");
  if (listed.size() == 1) return Steps::range(1, listed.last());
  return Steps(std::vector(listed.list().begin() + (listed[0] == 0 ? 1 : 0), listed.list().end()));
}

Status run_lifetime(Call& call) {
  const std::optional<Steps> steps = steps_from(call);
  call.set("steps", {});
  if (!call.operands.empty()) {
    if (call.operands.size() != 3) {
      throw BadInput(
          fmt::format("the short form takes 3 values here, N ROW COL as in 8 0 0, but found {} "
                      "beginning with {}",
                      call.operands.size(), in_quotes(call.words().front())));
    }
    call.operands.insert(call.operands.begin() + 1, 0);
  }
  Grid grid = grid_from(call, false);
  require(!steps || !grid.models.front().has_rates(),
          "a model with rates takes no `steps`; for the chance to last until a time, use "
          "'knightwalk exact' with `until`");
  if (steps) grid.steps = ending_steps(*steps);
  report_lifetimes(grid, {steps.has_value(), confidence_from(call), machine_from(call)},
                   call.output, call.host.progress);
  return Status::done;
}

}  // namespace

Command lifetime_entry() {
  OptionGroup problem = problem_options();
  std::erase_if(problem.options, [](const Option& each) { return each.name == "until"; });
  for (const Option& option : reward_options())
    std::erase_if(problem.options, [&](const Option& each) { return each.name == option.name; });
  *std::ranges::find(problem.options, "steps", &Option::name) = {
      "steps", "K",
      "Add the chance that the walk ends in exactly each step up to K, or in each of a list of "
      "steps"};
  return {.name = "lifetime",
          .summary = "Compute how long a walk lasts.",
          .operands = {"problem", "", "N ROW COL: an N x N board and the start", "", true},
          .groups = {problem, layout_options(), running_options()},
          .usual = {"board", "moves", "chain", "model", "const", "target", "start", "steps",
                    "format", "report"},
          .notes =
              "The lifetime is the number of moves, up to and including the one that loses the "
              "piece. With rates it is a time.",
          .examples = {"8 0 0", "8 0 0 `steps 20`", "`board 3..20` `start uniform` `moves king`"},
          .run = run_lifetime};
}

}  // namespace library_detail
}  // namespace knightwalk
