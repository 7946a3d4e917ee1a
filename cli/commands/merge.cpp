#include "cli/commands/table.hpp"
#include "cli/long_runs.hpp"

namespace knightwalk::cli {
namespace {

constexpr auto kMergeFooter = "Example: knightwalk merge part-*.jsonl --store whole.jsonl";

ExitCode run_merge(const Invocation& call) {
  const auto into = call.arguments.text("--store");
  require(into.has_value(), "name the store to make with --store");
  RunStore::merge(stores_from(call.arguments), *into);
  return ExitCode::done;
}

}  // namespace

Command merge_entry() {
  const OptionGroup joining{"Joining", {{"--store", kFile, "The store to make, or to add to"}}};
  return {"merge",
          "Join the stores of a run.",
          {"stores", "", "The stores to join, which stay as they are", true},
          {joining},
          kMergeFooter,
          run_merge};
}

}  // namespace knightwalk::cli
