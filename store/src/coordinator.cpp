#include "knightwalk/store/coordinator.hpp"

#include <fmt/format.h>

#include <tuple>
#include <variant>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/validate/parts.hpp"
#include "store/src/codec.hpp"
#include "store/src/executors.hpp"
#include "store/src/run_json.hpp"

namespace knightwalk {

using namespace store_detail;

Shard Shard::parse(std::string_view text) {
  constexpr std::uint64_t kMostShards = 100'000;
  const std::size_t bar = text.find('/');
  if (bar == std::string_view::npos) {
    throw BadInput(
        fmt::format("cannot read the shard {}; write the second of three as 2/3", in_quotes(text)));
  }
  const std::uint64_t count =
      parse_count(text.substr(bar + 1), "the number of shards", 1, kMostShards);
  return {parse_count(text.substr(0, bar), "the shard's number", 1, count), count};
}

Coordinator::Coordinator(const std::optional<RunStore>& store, Shard shard, WorkerPool workers)
    : ledger_(store ? store->ledger_ : nullptr),
      shard_(Shard::parse(fmt::format("{}/{}", shard.number, shard.count))),
      workers_(std::move(workers)),
      loads_(shard_.count) {
  if (can_write()) ledger_->shards = shard.count;
}

Run Coordinator::take_over(Run run, const Progress& progress) {
  if (ledger_ || workers_.helpers > 0) require_encodable(run.cases);
  std::visit([&](auto& options) { options.dispatcher = this; }, run.options);
  if (auto* const options = std::get_if<ValidateOptions>(&run.options))
    plan_validation(run, *options);
  if (can_write() && loads_.size() > 1) rehearse(run, Stages(progress, 1).next(0));
  return run;
}

void Coordinator::plan_validation(Run& run, ValidateOptions& options) {
  if (ledger_ && !run.solver.is_our_own()) run.solver = stored_solver(run.solver, ledger_);
  options.budgets = planned_budgets(run.cases, options.budgets,
                                    ledger_ ? ledger_->budgets() : std::vector<MethodBudget>());
  const auto by_cases = [&] {
    return Division{is_best_divided(run.cases, run.solver, options, shard_.count) ? 1U : 0U};
  };
  if (shard_.count > 1 && !only_reads() &&
      planned(plan(), {"by cases", shard_.count}, by_cases) == Division{1}) {
    options.part = {shard_.number - 1, shard_.count};
    loads_.resize(1);
  }
}

// Goes through the run without any work, and so deals all of it. Otherwise a shard that is resumed
// after the costs have changed would deal the rest differently from the other shards.
void Coordinator::rehearse(const Run& run, const Progress& progress) {
  const auto ignore = [](const auto& /*row*/) {};
  const Grid& grid = run.cases.grids().front();
  is_rehearsing_ = true;
  if (const auto* const simulation = std::get_if<EstimateOptions>(&run.options)) {
    estimate_grid(grid, *simulation, ignore, progress);
  } else if (const auto* const experiment = std::get_if<ConvergeOptions>(&run.options)) {
    converge(grid, *experiment, ignore, progress);
  } else {
    const Solver silent("no solver", [](const Batch& batch, const Progress& /*none*/) {
      return Solver::Answers(batch.starts.size(), {batch.steps});
    });
    std::ignore = knightwalk::validate(run.cases, silent, std::get<ValidateOptions>(run.options),
                                       {}, progress);
  }
  is_rehearsing_ = false;
}

Verdict Coordinator::validate(const Cases& cases, const Solver& solver,
                              const ValidateOptions& options,
                              const std::function<void(const JudgedCase&)>& take,
                              const Progress& progress) {
  // Helpers cannot write to the store, ask the user's solver, or list their cases.
  if (workers_.helpers > 0 && !ledger_ && shard_.count == 1 && options.part.count == 1 &&
      solver.method() && !cases.is_filtered() && !(take && options.takes_passed) &&
      is_best_divided(cases, solver, options, workers_.helpers + 1))
    return validate_on(workers_, {cases, options, solver}, take, progress);
  return knightwalk::validate(cases, solver, options, take, progress);
}

void Coordinator::finish() {
  if (can_write() && !ledger_->solver_broke) ledger_->finish(shard_);
}

bool Coordinator::can_write() const { return ledger_ && ledger_->can_write(); }

double Coordinator::local_share() const {
  return only_reads() ? 0 : 1 / static_cast<double>(loads_.size() * (1 + workers_.helpers));
}

Plan* Coordinator::plan() { return ledger_ ? &ledger_->plan() : nullptr; }

void Coordinator::execute(const WorkRequest& work, std::span<const WorkPiece> pieces,
                          const Take& take, const Progress& progress) {
  if (ledger_ || workers_.helpers > 0) require_built_in(*work.estimator);
  if (work.is_pilot) {
    // Pilots of a large grid take long, so the plan that earlier ones made is saved first.
    if (can_write()) ledger_->save_plan();
    return run_in_rounds(workers_, pace_, work, pieces, take, progress);
  }
  if (is_rehearsing_) {
    std::ignore = dealt_to(shard_.number, loads_, plan(), work, {});
    return;
  }
  std::vector<std::uint64_t> missing(work.items.size());
  for (const WorkPiece& piece : pieces) missing[piece.item] += piece.range.size();
  const auto count_and_take = [&](const WorkPiece& piece, PieceResult result) {
    missing[piece.item] -= piece.range.size();
    take(piece, std::move(result));
  };
  const auto do_own = [&](std::span<const WorkPiece> lacking, const Take& keep) {
    if (only_reads()) return;
    run_in_rounds(workers_, pace_, work, dealt_to(shard_.number, loads_, plan(), work, lacking),
                  keep, progress);
  };
  ledger_ ? run_cached(*ledger_, work, pieces, count_and_take, do_own)
          : do_own(pieces, count_and_take);
  all_seconds_ += work.seconds_of(pieces);
  for (std::size_t item = 0; item < missing.size(); ++item) {
    if (missing[item] > 0)
      missing_seconds_ += static_cast<double>(missing[item]) * work.unit_seconds(item);
  }
}

}  // namespace knightwalk
