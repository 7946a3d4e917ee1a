#include "library/src/commands/table.hpp"

namespace knightwalk {

using namespace library_detail;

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

namespace library_detail {
namespace {

Status run_simulate(Call& call) {
  const Grid grid = grid_from(call);
  require(call.values("walks").size() <= 1, "`walks` is given twice; give it once");
  EstimateOptions options{.method = method_from(call, sim_methods()).value_or(SimMethod::automatic),
                          .walks = call.count("walks", 1, kMaxWalks),
                          .precision = call.ratio("precision"),
                          .seconds = call.seconds("time"),
                          .replicates = call.count("replicates", 2, kMaxReplicates),
                          .confidence = confidence_from(call),
                          .interval = call.choice("interval", kIntervalMethods, "interval"),
                          .seed = seed_from(call),
                          .machine = machine_from(call)};
  if (const auto engine = engine_from(call)) options.estimator = engine_estimator(*engine);
  return carry_out({grid, options}, call);
}

}  // namespace

Command simulate_entry() {
  const OptionGroup simulating{
      "Simulating",
      {{"method", "NAME", choices(sim_methods()), "auto"},
       {"walks", "N", "Walks for each start: 1000000, 1e6 or 1_000_000",
        "1e6; for population, stratified, splitting and mesh 1e18", true},
       {"precision", "E", "Stop at this relative half-width: 1e-4 or 1%"},
       {"time", "SECONDS", "Stop after about this long"},
       {"replicates", "R",
        "Independent runs, for methods other than reference, walkers and population",
        "20; for stratified 10, for splitting and mesh 16"},
       shared_option("engine"),
       shared_option("seed"),
       shared_option("confidence"),
       shared_option("interval")}};
  return {.name = "simulate",
          .summary = "Estimate the probability or a mean by Monte Carlo, with an interval.",
          .operands = short_form(),
          .groups = {problem_options(), simulating, long_run_options(), running_options()},
          .usual = {"board", "chain", "model", "const", "target", "start", "steps", "until",
                    "reward", "method", "walks", "precision", "report"},
          .examples = {"8 10000 0 0", "8 10 0 0 `method walkers` `precision 0.1%`",
                       "`steps 0..20` `start corner` `walks 1e6` `confidence 99%`",
                       "`board 20x30` `start center` `moves '1:2 -1:0*3 0:0'` `format json`"},
          .run = run_simulate};
}

}  // namespace library_detail
}  // namespace knightwalk
