#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ostream>

#include "cli/commands/table.hpp"
#include "cli/long_runs.hpp"

namespace knightwalk::cli {
namespace {

constexpr auto kReportFooter = R"(The exit code is the run's, or 3 if work is missing.

Example: knightwalk report part-*.jsonl --report out)";

ExitCode run_report(const Invocation& call) {
  const Arguments& arguments = call.arguments;
  const RunStore store(stores_from(arguments));
  Coordinator coordinator(store);
  const Outcome outcome = report_run(store.run(machine_from(arguments)), coordinator,
                                     show_from(arguments), call.output, call.progress);
  if (coordinator.missing_share() > 0) {
    const std::vector<std::string> shards = store.unfinished_shards();
    call.output.remarks.get() << fmt::format(
        "About {:.3g}% of the work is missing. {}\n", 100 * coordinator.missing_share(),
        shards.empty()
            ? "The original command resumes it."
            : fmt::format("These shards have not finished: {}.", fmt::join(shards, ", ")));
  }
  return code_of(outcome);
}

}  // namespace

Command report_entry() {
  const OptionGroup listing{
      "Listing",
      {{"--show", "WHICH", "The cases of a validation: " + choices(kShows) + " [failed]"}}};
  return {"report",
          "Print or plot the results in a run's stores (checkpoint files).",
          {"stores", "", "The stores of one run", true},
          {listing, running_options()},
          kReportFooter,
          run_report};
}

}  // namespace knightwalk::cli
