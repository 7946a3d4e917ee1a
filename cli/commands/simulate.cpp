#include "cli/commands/table.hpp"
#include "cli/long_runs.hpp"
#include "cli/simulator_options.hpp"

namespace knightwalk::cli {
namespace {

constexpr auto kSimulateFooter = R"(Examples:
  knightwalk simulate 8 10000 0 0
  knightwalk simulate 8 10 0 0 --method walkers --precision 0.1%
  knightwalk simulate --steps 0..20 --start corner --walks 1e6 --confidence 99%
  knightwalk simulate --board 20x30 --start center --moves="1:2 -1:0*3 0:0" --format json)";

ExitCode run_simulate(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  const Grid grid = grid_from(arguments);
  require(arguments.all("--walks").size() <= 1, "--walks is given twice; give it once");
  EstimateOptions options{.method = arguments.choice("--method", sim_methods(), "simulation method")
                                        .value_or(SimMethod::automatic),
                          .walks = arguments.count("--walks", 1, kMaxWalks),
                          .precision = arguments.ratio("--precision"),
                          .seconds = arguments.seconds("--time"),
                          .replicates = arguments.count("--replicates", 2, kMaxReplicates),
                          .confidence = confidence_from(arguments),
                          .interval = arguments.choice("--interval", kIntervalMethods, "interval"),
                          .seed = seed_from(arguments),
                          .machine = machine_from(arguments)};
  if (const auto engine = engine_from(arguments)) options.estimator = engine_estimator(*engine);
  return carry_out({grid, options}, call);
}

}  // namespace

Command simulate_entry() {
  const OptionGroup simulating{
      "Simulating",
      {{"--method", "NAME", choices(sim_methods()) + " [auto]"},
       {"--walks", "N",
        "Walks for each start: 1000000, 1e6 or 1_000_000\n[1e6; for population, stratified, "
        "splitting and mesh 1e18]",
        true},
       {"--precision", "E", "Stop at this relative half-width: 1e-4 or 1%"},
       {"--time", "SECONDS", "Stop after about this long"},
       {"--replicates", "R",
        "Independent runs, for methods other than reference, walkers\nand population\n[20; for "
        "stratified 10, for "
        "splitting and mesh 16]"},
       engine_option(),
       seed_option(),
       confidence_option(),
       interval_option()}};
  return {"simulate",      "Estimate the probability by Monte Carlo, with an interval.",
          short_form(),    {problem_options(), simulating, long_run_options(), running_options()},
          kSimulateFooter, run_simulate};
}

}  // namespace knightwalk::cli
