// Stores and shards, for the commands that simulate.
#include <fmt/format.h>

#include "library/src/commands/table.hpp"

namespace knightwalk {

using namespace library_detail;

namespace {

Outcome write_run(const Run& run, Coordinator* coordinator, Show show, const Output& output,
                  const Progress& progress) {
  if (const auto* options = std::get_if<ValidateOptions>(&run.options)) {
    const Verdict verdict =
        write_validation(run.cases, run.solver, *options, coordinator, show, output, progress);
    if (bug_in(run.solver) && verdict.outcome != Outcome::fail && verdict.missing == 0) {
      remark(output,
             verdict.differs_from_table
                 ? "The planted bug changes some answers, but by too little for these walks."
                 : "The planted bug changes no answer of this grid; 'knightwalk power' "
                   "names a case that it does.");
    }
    return verdict.outcome;
  }
  require(run.cases.grids().size() == 1 && !run.cases.is_filtered(),
          "only a validation takes several grids, or part of one; give one whole grid");
  const Grid& grid = run.cases.grids().front();
  const auto* options = std::get_if<EstimateOptions>(&run.options);
  const bool is_done =
      options != nullptr
          ? report_simulation(grid, *options, output, progress)
          : report_convergence(grid, std::get<ConvergeOptions>(run.options), output, progress);
  return is_done ? Outcome::pass : Outcome::inconclusive;
}

}  // namespace

Outcome report_run(const Run& run, Show show, const Output& output, const Progress& progress) {
  return write_run(run, nullptr, show, output, progress);
}

Outcome report_run(const Run& run, Coordinator& coordinator, Show show, const Output& output,
                   const Progress& progress) {
  const Outcome outcome =
      write_run(coordinator.take_over(run, progress), &coordinator, show, output, progress);
  coordinator.finish();
  return outcome;
}

OptionGroup library_detail::long_run_options() {
  return {"Long runs",
          {{"store", kFile, "Keep finished work there; the same command resumes"},
           {"shard", "I/N", "Do only part I of N, from 1, into a store of its own"}}};
}

Status library_detail::carry_out(const Run& run, const Call& call) {
  const auto path = call.text("store");
  require(path || !call.has("shard"), "a shard's work must be kept; give it a `store` of its own");
  const Shard shard = Shard::parse(call.text("shard").value_or("1/1"));
  const Show show = show_from(call);
  if (!path && call.host.workers.helpers == 0)
    return status_of(report_run(run, show, call.output, call.host.progress));

  std::optional<RunStore> store;
  if (path) store.emplace(*path, run);
  Coordinator coordinator(store, shard, call.host.workers);
  const Outcome outcome = report_run(run, coordinator, show, call.output, call.host.progress);
  if (shard.count == 1) return status_of(outcome);
  remark(
      call.output,
      fmt::format(
          "Shard {}/{} is done. 'knightwalk report' on the stores of all shards gives the result.",
          shard.number, shard.count));
  return outcome == Outcome::fail ? Status::fail : Status::done;
}

std::vector<std::filesystem::path> library_detail::stores_from(const Call& call) {
  require(!call.operands.empty(), "name one or more stores, as `store` wrote them");
  const std::vector<std::string> paths = call.words();
  return {paths.begin(), paths.end()};
}

}  // namespace knightwalk
