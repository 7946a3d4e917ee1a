#include <array>

#include "knightwalk/sim/threads.hpp"
#include "library/src/commands/table.hpp"
#include "library/src/saved_json.hpp"

namespace knightwalk::library_detail {
namespace {

/// Reads those of two operands that name JSON, each on a thread. A store can use all the threads.
std::array<std::optional<SavedResult>, 2> parse_side_by_side(const Input::List& operands,
                                                             const Machine& machine,
                                                             const Progress& progress) {
  std::array<std::optional<SavedResult>, 2> parsed;
  on_threads(parsed.size(), machine, progress, [&](TaskCounter& sides, const Progress& own) {
    for (std::uint64_t side = sides.take(); side < parsed.size(); side = sides.take()) {
      if (operands[side].as<Result>() == nullptr)
        parsed.at(side) = read_saved_json(text_of(operands[side], "results"), own);
    }
  });
  return parsed;
}

Status run_compare(Call& call) {
  require(call.operands.size() == 2,
          "name two results, the old one first: JSON files from `format json`, or stores");
  CompareOptions options;
  options.alpha = call.ratio("alpha").value_or(options.alpha);
  options.tolerance = call.ratio("tolerance").value_or(options.tolerance);
  const Machine machine = machine_from(call);
  Stages stages(call.host.progress, 3);
  auto parsed = parse_side_by_side(call.operands, machine, stages.next(1));
  const auto read = [&](std::size_t side, const std::string& name) {
    const Progress progress = stages.next(1);
    if (parsed.at(side)) return *std::move(parsed.at(side));
    const Input& operand = call.operands[side];
    if (const auto* const result = operand.as<Result>()) return saved_result_of(*result, name);
    return read_saved_result(text_of(operand, "results"), machine, progress);
  };
  const SavedResult before = read(0, "the old result");
  const SavedResult after = read(1, "the new result");
  const Changes found = compare(before, after, options);
  write_changes(found, before, after, options, call.output);
  return status_of(found.outcome);
}

}  // namespace

Command compare_entry() {
  const OptionGroup judging{
      "Judging",
      {{"alpha", "A", "The chance that two runs of correct code are said to differ", "1e-3"},
       tolerance_option("1e-9")}};
  return {
      .name = "compare",
      .summary = "Compare a saved run with an earlier one.",
      .operands = {"results", "", "OLD NEW: two saved JSON results, or two stores", "", true},
      .groups = {judging, running_options()},
      .statuses = {{"nothing changed", Status::done},
                   {"a verdict got worse, a case or a value went missing, or a value moved by more "
                    "than rounding or chance explains",
                    Status::fail},
                   {"a run is incomplete, or a value went unjudged", Status::inconclusive}},
      .examples = {"last-week.json today.json `report changes`"},
      .run = run_compare};
}

}  // namespace knightwalk::library_detail
