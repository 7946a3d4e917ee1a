#include <fmt/format.h>

#include <cmath>

#include "library/src/commands/table.hpp"

namespace knightwalk {

using namespace library_detail;

void report_exact(const Grid& grid, const ExactOptions& options, const Output& output,
                  const Progress& progress) {
  const auto writer = exact_writer(grid, options, with_sources(output, options.machine));
  solve_grid(grid, options, into(*writer), progress);
  writer->finish();
}

void report_distributions(const Grid& grid, std::optional<int> digits, const Output& output,
                          const Progress& progress) {
  for (const Model& model : digits ? models_of(grid) : std::vector<Model>()) {
    // A share has the errors of its chance and of the sum.
    const double bound = 2 * table_rounding({model, Start::uniform(), grid.steps.longest()});
    if (bound * std::pow(10.0, *digits) > 1) {
      throw BadInput(
          fmt::format("the distribution cannot vouch for {} digits; ask for at most {:.0f}",
                      *digits, std::floor(-std::log10(bound))));
    }
  }
  const auto writer = distribution_writer(grid, digits, with_sources(output));
  distribution_grid(grid, into(*writer), progress);
  writer->finish();
}

namespace library_detail {
namespace {

Status run_exact(Call& call) {
  const Grid grid = grid_from(call);
  const ExactOptions options{
      call.choice("method", kExactMethods, "exact method").value_or(ExactMethod::automatic),
      call.count("digits", 1, kMaxDigits), machine_from(call), confidence_from(call)};
  require(grid.steps.finite() || options.method == ExactMethod::automatic ||
              options.method == ExactMethod::markov || options.method == ExactMethod::fraction,
          "only the methods markov and fraction take `steps inf`; leave out `method`");
  if (call.has("distribution")) {
    require(options.method == ExactMethod::automatic || options.method == ExactMethod::table,
            "`distribution` has only the method table; leave out `method`");
    report_distributions(grid, options.digits, call.output, call.host.progress);
  } else {
    report_exact(grid, options, call.output, call.host.progress);
  }
  return Status::done;
}

}  // namespace

Command exact_entry() {
  const OptionGroup solving{"Solving",
                            {{"method", "NAME", choices(kExactMethods), "auto"},
                             {"digits", "D", "Give this many significant digits, all correct"},
                             {"distribution", "", "Say where the surviving piece stands"}}};
  return {.name = "exact",
          .summary = "Compute the probability exactly.",
          .operands = short_form(),
          .groups = {problem_options(), solving, layout_options(), running_options()},
          .examples =
              {"8 5000 0 0", "8 1e12 0 0", "8 10 0 0 `method fraction`", "8 10 0 0 `distribution`",
               "`board 5x8` `steps 0..10` `start a1` `start center`",
               "`board 1..25` `steps 100` `start uniform` `moves king` `format csv`",
               "`board 64` `edges wrap` `moves wazir` `traps 0.1%,1%` `start center` `steps 100`"},
          .run = run_exact};
}

}  // namespace library_detail
}  // namespace knightwalk
