#include "knightwalk/store/coordinator.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <numeric>
#include <variant>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/model/parse.hpp"
#include "sim/src/cost.hpp"
#include "store/src/codec.hpp"
#include "store/src/rounds.hpp"
#include "store/src/run_json.hpp"
#include "store/src/stored_solver.hpp"
#include "store/src/walk_ranges.hpp"

namespace knightwalk {
namespace {

constexpr std::uint64_t kMostShards = 100'000;

/// The whole of a job, and how it may be cut.
Task whole_task(std::size_t index, const SimJob& job, const SimOptions& options, double seconds) {
  if (job.first != 0) throw BadInput("a coordinator takes only whole jobs");
  const std::uint64_t total =
      options.method == SimMethod::splitting ? job.replicates : walks_of(job, options);
  std::uint64_t grain = block_walks(options.method);
  if (goes_by_cells(options.method)) grain = options.method == SimMethod::splitting ? 1 : total;
  return {index, {0, total}, grain, seconds / static_cast<double>(total)};
}

/// Walkers leave their number out, for more of them only add blocks.
std::string job_name(const SimJob& job, const SimOptions& options) {
  return fmt::format("{} {:016x} {} {}", name_in(kSimMethods, options.method),
                     fingerprint_of(job.board, job.moves, {&job.start, 1}, job.steps),
                     options.replicate + job.copy,
                     goes_by_cells(options.method) ? walks_of(job, options) : 0);
}

/// Cuts the task into parts of about `part_seconds`, deals each to the shard with the least so far,
/// and returns those of shard `own`. It goes by estimates alone, so every shard deals alike.
std::vector<WalkRange> dealt_to(std::uint64_t own, const Task& whole, double part_seconds,
                                std::vector<double>& loads) {
  const std::uint64_t grains = (whole.range.end + whole.grain - 1) / whole.grain;
  const std::uint64_t parts =
      std::min({grains, loads.size(),
                static_cast<std::uint64_t>(std::ceil(whole.seconds() / part_seconds))});
  const auto edge = [&](std::uint64_t part) {
    return std::min(whole.range.end, grains * part / parts * whole.grain);
  };
  std::vector<WalkRange> ranges;
  for (std::uint64_t part = 0; part < parts; ++part) {
    const Task task{whole.job, {edge(part), edge(part + 1)}, whole.grain, whole.unit_seconds};
    const auto lightest = std::min_element(loads.begin(), loads.end());
    *lightest += task.seconds();
    if (std::cmp_equal(lightest - loads.begin() + 1, own)) ranges.push_back(task.range);
  }
  return ranges;
}

/// Adds what is not stored of the `own` ranges. Returns how much of the whole will still lack.
std::uint64_t add_tasks(const Task& whole, const std::vector<WalkRange>& own,
                        const std::vector<WalkRange>& stored, std::deque<Task>& tasks) {
  std::uint64_t lacking = whole.range.end;
  for (const WalkRange range : stored) lacking -= range.end - range.first;
  for (const WalkRange range : own) {
    for (const WalkRange gap : gaps_in(range, stored, whole.grain)) {
      tasks.push_back({whole.job, gap, whole.grain, whole.unit_seconds});
      lacking -= gap.end - gap.first;
    }
  }
  return lacking;
}

void add_result(Curve<Tally>& curve, WalkRange range, std::string_view result) {
  const std::vector<std::uint64_t> survivors = decoded_counts(result, curve.values.size());
  for (std::size_t i = 0; i < survivors.size(); ++i)
    curve.values[i] += {range.end - range.first, survivors[i]};
}

void add_result(Curve<Replicates>& curve, WalkRange /*run*/, std::string_view result) {
  const std::vector<Probability> estimates = decoded_probabilities(result, curve.values.size());
  for (std::size_t i = 0; i < estimates.size(); ++i) curve.values[i].add(estimates[i]);
}

/// How far the adding up of one job has come. Runs of splitting must be added in order.
struct Account {
  std::string name;
  std::vector<WalkRange> stored;
  std::size_t added = 0;
  bool will_be_whole = false;
};

}  // namespace

Shard Shard::parse(std::string_view text) {
  const std::size_t bar = text.find('/');
  if (bar == std::string_view::npos) {
    throw BadInput(
        fmt::format("cannot read the shard {}; write the second of three as 2/3", in_quotes(text)));
  }
  const std::uint64_t count =
      parse_count(text.substr(bar + 1), "the number of shards", 1, kMostShards);
  return {parse_count(text.substr(0, bar), "the shard's number", 1, count), count};
}

Coordinator::Coordinator(const std::optional<RunStore>& store, Shard shard, Crew crew)
    : ledger_(store ? store->ledger_ : nullptr),
      shard_(Shard::parse(fmt::format("{}/{}", shard.number, shard.count))),
      shard_loads_(shard.count),
      rounds_(std::make_shared<Rounds>(std::move(crew))) {
  if (ledger_ && ledger_->can_write()) ledger_->shards = shard.count;
}

Run Coordinator::take_over(Run run) {
  const bool only_reads = ledger_ && !ledger_->can_write();
  std::visit(
      [&](auto& options) {
        options.dispatcher = this;
        // Work that is already done is never too long.
        options.machine.siblings = static_cast<int>(
            only_reads
                ? 1e9
                : std::min(1e9, 1.0 * rounds_->processes() * static_cast<double>(shard_.count)));
      },
      run.options);
  if (ledger_ && !is_our_own(run.solver)) run.solver = stored_solver(run.solver, ledger_);
  return run;
}

void Coordinator::finish() {
  if (ledger_ && ledger_->can_write() && !ledger_->solver_broke) ledger_->finish(shard_);
}

std::uint64_t Coordinator::reused_answers() const { return ledger_ ? ledger_->reused_answers : 0; }

CostModel Coordinator::cost_model() const {
  return ledger_ ? ledger_->settings().value(kCostModelSetting, CostModel::formula)
                 : CostModel::piloted;
}

template <class Value>
std::vector<Curve<Value>> Coordinator::gather(std::span<const SimJob> jobs,
                                              const SimOptions& options, const Progress& progress) {
  const std::vector<double> seconds = checked_seconds(jobs, options, options.method);
  const double total_seconds = std::accumulate(seconds.begin(), seconds.end(), 0.0);
  const bool may_walk = !ledger_ || ledger_->can_write();
  all_seconds_ += total_seconds;

  std::vector<Curve<Value>> curves;
  std::vector<Account> accounts;
  std::deque<Task> tasks;
  for (const SimJob& job : jobs) {
    const Task whole = whole_task(curves.size(), job, options, seconds[curves.size()]);
    curves.push_back({job.steps});
    Account& account = accounts.emplace_back(Account{job_name(job, options), {}});
    if (ledger_)
      account.stored = best_cover(ledger_->ranges_of(account.name), whole.range.end, whole.grain);

    std::vector<WalkRange> own;
    if (options.is_pilot) {
      own = {whole.range};
    } else if (may_walk) {
      own = dealt_to(shard_.number, whole, total_seconds / static_cast<double>(20 * shard_.count),
                     shard_loads_);
    }
    const std::uint64_t lacking = add_tasks(whole, own, account.stored, tasks);
    account.will_be_whole = lacking == 0;
    missing_seconds_ += static_cast<double>(lacking) * whole.unit_seconds;
  }

  const auto add_stored = [&](std::size_t job, std::uint64_t before) {
    Account& account = accounts[job];
    for (; account.added < account.stored.size() && account.stored[account.added].first < before;
         ++account.added) {
      const WalkRange range = account.stored[account.added];
      add_result(curves[job], range,
                 ledger_->record(account.name, range).at("values").get_ref<const std::string&>());
    }
  };
  const auto take = [&](const Task& task, const std::string& result) {
    if (ledger_ && may_walk)
      ledger_->add(accounts[task.job].name, task.range, {{"values", result}});
    if (!accounts[task.job].will_be_whole) return;
    add_stored(task.job, task.range.first);
    add_result(curves[task.job], task.range, result);
  };
  // Rounds should take about a second from the first, however far off the formula is.
  const double factor = tasks.empty() ? 1 : slowdown(jobs, options, options.method);
  for (Task& task : tasks) task.unit_seconds *= factor;
  rounds_->run(std::move(tasks), jobs, options, take, progress);
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    if (accounts[job].will_be_whole) add_stored(job, std::numeric_limits<std::uint64_t>::max());
  }
  return curves;
}

std::vector<Curve<Tally>> Coordinator::count(std::span<const SimJob> jobs,
                                             const SimOptions& options, const Progress& progress) {
  SimOptions here = options;
  here.method = chosen_method(options.method);
  here.dispatcher = nullptr;
  return gather<Tally>(jobs, here, progress);
}

std::vector<Curve<Replicates>> Coordinator::split(std::span<const SimJob> jobs,
                                                  const SimOptions& options,
                                                  const Progress& progress) {
  SimOptions here = options;
  here.method = SimMethod::splitting;
  here.dispatcher = nullptr;
  return gather<Replicates>(jobs, here, progress);
}

}  // namespace knightwalk
