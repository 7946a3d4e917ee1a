#include <fmt/format.h>
#include <fmt/ranges.h>

#include "library/src/commands/table.hpp"

namespace knightwalk::library_detail {
namespace {

Status run_report(Call& call) {
  const RunStore store(stores_from(call));
  Coordinator coordinator(store);
  const Outcome outcome = report_run(store.run(machine_from(call)), coordinator, show_from(call),
                                     call.output, call.host.progress);
  if (coordinator.missing_share() > 0) {
    const std::vector<std::string> shards = store.unfinished_shards();
    remark(call.output,
           fmt::format(
               "About {:.3g}% of the work is missing. {}", 100 * coordinator.missing_share(),
               shards.empty()
                   ? "The original command resumes it."
                   : fmt::format("These shards have not finished: {}.", fmt::join(shards, ", "))));
  }
  return status_of(outcome);
}

}  // namespace

Command report_entry() {
  const OptionGroup listing{
      "Listing", {{"show", "WHICH", "The cases of a validation: " + choices(kShows), "failed"}}};
  return {.name = "report",
          .summary = "Print or plot the results in a run's stores (checkpoint files).",
          .operands = {"stores", "", "The stores of one run", "", true},
          .groups = {listing, running_options()},
          .statuses = {{"the run passed or is done", Status::done},
                       {"it failed", Status::fail},
                       {"it is inconclusive, or work is missing", Status::inconclusive}},
          .examples = {"part-*.jsonl `report out`"},
          .run = run_report};
}

}  // namespace knightwalk::library_detail
