#include "library/src/commands/table.hpp"

namespace knightwalk::library_detail {
namespace {

Status run_merge(Call& call) {
  const auto path = call.text("store");
  require(path.has_value(), "name the store to make with `store`");
  RunStore::merge(stores_from(call), *path);
  return Status::done;
}

}  // namespace

Command merge_entry() {
  return {.name = "merge",
          .summary = "Join the stores of a run.",
          .operands = {"stores", "", "The stores to join, which stay as they are", "", true},
          .groups = {{"Joining", {{"store", kFile, "The store to make, or to add to"}}}},
          .examples = {"part-*.jsonl `store whole.jsonl`"},
          .run = run_merge};
}

}  // namespace knightwalk::library_detail
