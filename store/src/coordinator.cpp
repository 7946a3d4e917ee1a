#include "knightwalk/store/coordinator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <variant>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/validate/parts.hpp"
#include "store/src/codec.hpp"
#include "store/src/executors.hpp"
#include "store/src/run_json.hpp"

namespace knightwalk {

using namespace store_detail;

struct Coordinator::State {
  State(std::shared_ptr<Ledger> stored, Shard own, WorkerPool workers)
      : ledger(std::move(stored)),
        shard(own),
        needs_built_in(ledger || workers.helpers > 0),
        remote(std::move(workers), local_executor()),
        sharding(ledger && !ledger->can_write() ? std::nullopt : std::optional(own), plan(),
                 remote) {
    if (ledger) caching.emplace(*ledger, sharding);
  }

  [[nodiscard]] bool can_write() const { return ledger && ledger->can_write(); }
  [[nodiscard]] Plan* plan() const { return ledger ? &ledger->plan() : nullptr; }
  [[nodiscard]] Executor& outermost() {
    return caching ? static_cast<Executor&>(*caching) : sharding;
  }

  std::shared_ptr<Ledger> ledger;
  Shard shard;
  bool needs_built_in;
  RemoteExecutor remote;
  ShardingExecutor sharding;
  std::optional<CachingExecutor> caching;
};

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
    : state_(std::make_shared<State>(store ? store->ledger_ : nullptr,
                                     Shard::parse(fmt::format("{}/{}", shard.number, shard.count)),
                                     std::move(workers))) {
  if (state_->can_write()) state_->ledger->shards = shard.count;
}

Run Coordinator::take_over(Run run) {
  if (state_->needs_built_in) require_encodable(run.cases);
  std::visit([&](auto& options) { options.dispatcher = this; }, run.options);
  if (state_->ledger && !run.solver.is_our_own())
    run.solver = stored_solver(run.solver, state_->ledger);
  auto* const options = std::get_if<ValidateOptions>(&run.options);
  if (options == nullptr) return run;
  const Ledger* const ledger = state_->ledger.get();
  options->budgets =
      planned_budgets(run.cases, options->budgets,
                      ledger != nullptr ? budgets_of(ledger->header(), ledger->settings())
                                        : std::vector<MethodBudget>());
  const Shard shard = state_->shard;
  const auto by_cases = [&] {
    return Division{is_best_divided(run.cases, run.solver, *options, shard.count) ? 1U : 0U};
  };
  if (shard.count > 1 && (ledger == nullptr || ledger->can_write()) &&
      planned(plan(), {"by cases", shard.count}, by_cases) == Division{1}) {
    options->part = {shard.number - 1, shard.count};
    state_->sharding.pass_on_all();
  }
  return run;
}

Verdict Coordinator::validate(const Cases& cases, const Solver& solver,
                              const ValidateOptions& options,
                              const std::function<void(const JudgedCase&)>& take,
                              const Progress& progress) {
  const WorkerPool& workers = state_->remote.workers();
  // Helpers cannot write to the store, ask the user's solver, or list their cases.
  if (workers.helpers > 0 && !state_->ledger && state_->shard.count == 1 &&
      options.part.count == 1 && solver.method() && !cases.is_filtered() &&
      !(take && options.takes_passed) &&
      is_best_divided(cases, solver, options, workers.helpers + 1))
    return validate_on(workers, {cases, options, solver}, take, progress);
  return knightwalk::validate(cases, solver, options, take, progress);
}

void Coordinator::finish() {
  if (state_->can_write() && !state_->ledger->solver_broke) state_->ledger->finish(state_->shard);
}

double Coordinator::local_share() const { return state_->sharding.local_share(); }

Plan* Coordinator::plan() { return state_->plan(); }

void Coordinator::execute(const WorkRequest& work, std::span<const WorkPiece> pieces,
                          const Take& take, const Progress& progress) {
  if (state_->needs_built_in && !is_built_in(*work.estimator)) {
    throw BadInput(fmt::format(
        "the estimator {} exists only in this process; run it without a store or helpers",
        in_quotes(work.estimator->name)));
  }
  if (work.is_pilot) {
    // Pilots of a large grid take long, so the plan that earlier ones made is saved first.
    if (state_->can_write()) state_->ledger->save_plan();
    return state_->remote.execute(work, pieces, take, progress);
  }
  std::vector<std::uint64_t> missing(work.items.size());
  for (const WorkPiece& piece : pieces) missing[piece.item] += piece.range.size();
  const auto count_and_take = [&](const WorkPiece& piece, PieceResult result) {
    missing[piece.item] -= piece.range.size();
    take(piece, std::move(result));
  };
  state_->outermost().execute(work, pieces, count_and_take, progress);
  double seconds = 0;
  for (std::size_t item = 0; item < missing.size(); ++item) {
    seconds += work.items[item].seconds;
    if (missing[item] > 0)
      missing_seconds_ += static_cast<double>(missing[item]) * work.unit_seconds(item);
  }
  all_seconds_ += seconds;
}

}  // namespace knightwalk
