/// Where an estimator's work is done. Executors that cache, shard or spread it wrap the local one.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "knightwalk/sim/estimator.hpp"

namespace knightwalk {

/// Some of a job's walks if it counts survivors, and otherwise some of its runs.
struct WalkRange {
  std::uint64_t first = 0;
  std::uint64_t end = 0;

  [[nodiscard]] std::uint64_t size() const { return end - first; }
  friend auto operator<=>(const WalkRange&, const WalkRange&) = default;
};

/// A part of one item of a WorkRequest.
struct WorkPiece {
  std::size_t item = 0;
  WalkRange range;
};

/// Jobs for one estimator.
struct WorkRequest {
  struct Item {
    /// Its walks are given, and are those of one run.
    SimJob job;
    /// Items that differ only in this are independent.
    std::uint64_t replicate = 0;
    /// The whole job on one core, or its share of the passes that answer it.
    double seconds = 0;
  };

  const Estimator* estimator = nullptr;
  std::vector<Item> items{};
  std::uint64_t seed = 1;
  Machine machine{};
  /// Whether the results only serve to make a plan. No pilot is stored, or left to other shards.
  bool is_pilot = false;

  /// The whole of an item.
  [[nodiscard]] WalkRange range_of(std::size_t item) const {
    return {0, estimator->counts_survivors() ? items[item].job.walks : items[item].job.replicates};
  }
  /// How many values a piece of it has: one for each listed step, and then their mean squares or
  /// their other layers.
  [[nodiscard]] std::size_t values_of(std::size_t item) const {
    const SimJob& job = items[item].job;
    if (has_layers({job.steps.longest(), job.quantity}))
      return job.steps.size() * (estimator->counts_survivors() ? 2 : kLayers);
    return job.steps.size() * (estimator->run->weighs_walks ? 2 : 1);
  }
  /// Its range may be cut at multiples of this.
  [[nodiscard]] std::uint64_t grain_of(std::size_t item) const {
    return estimator->counts_survivors()
               ? estimator->budget.block_walks.value_or(items[item].job.walks)
               : 1;
  }
  /// The item's seconds for one walk, or one run.
  [[nodiscard]] double unit_seconds(std::size_t item) const {
    return items[item].seconds / static_cast<double>(range_of(item).end);
  }
  [[nodiscard]] double seconds_of(std::span<const WorkPiece> pieces) const {
    double seconds = 0;
    for (const WorkPiece& piece : pieces)
      seconds += unit_seconds(piece.item) * static_cast<double>(piece.range.size());
    return seconds;
  }
};

/// What a piece came to at each listed step: its count, its one run, or all runs of its item.
using PieceResult =
    std::variant<std::vector<Tally>, std::vector<Probability>, std::vector<Replicates>>;

/// Turns a single run into the first of several.
std::vector<Replicates>& as_replicates(PieceResult& result);

/// For the first block of the item, from `start`. The uniform one adds nothing to the key.
[[nodiscard]] StreamKey stream_key(const WorkRequest& work, const WorkRequest::Item& item,
                                   const Start& start);

class Executor {
 public:
  using Take = std::function<void(const WorkPiece&, PieceResult)>;

  Executor() = default;
  Executor(const Executor&) = delete;
  Executor(Executor&&) = delete;
  Executor& operator=(const Executor&) = delete;
  Executor& operator=(Executor&&) = delete;
  virtual ~Executor() = default;

  /// Does the pieces, and hands them to `take`. It may cut them further, or leave some to others.
  /// The pieces of one item come, and are handed over, in the order of their ranges. Runs go one by
  /// one or a whole item at once, since the last bits of their mean depend on how they are added.
  virtual void execute(const WorkRequest& work, std::span<const WorkPiece> pieces, const Take& take,
                       const Progress& progress) = 0;

  /// How much of the work's time falls on this machine, by which jobs are refused as too long.
  [[nodiscard]] virtual double local_share() const { return 1; }
};

/// Does all pieces on this machine's threads. It keeps no state, so any thread may use it.
[[nodiscard]] Executor& local_executor();

/// The time on the clock of work that would take one core `seconds`.
[[nodiscard]] inline double wall_seconds(double seconds, const Machine& machine,
                                         const Executor& executor) {
  return seconds * executor.local_share() / machine.thread_count();
}

/// The samples of one job.
struct JobSamples {
  /// Of one run.
  std::uint64_t walks = 0;
  PieceResult values;
  /// How many steps are listed, and what follows their estimates among the values.
  std::size_t steps = 0;
  enum class Rest : std::uint8_t { nothing, squares, layers, layers_with_squares } rest{};

  /// At the listed step with that index.
  [[nodiscard]] Sample operator[](std::size_t listed) const;
};

/// Hands whole jobs to an executor, and adds up the pieces that come back. An item of which the
/// executor left any to others gives nothing. It sets the items' seconds, and throws BadInput or
/// TooExpensive before any work. Totals go to the estimator that is serving() them.
[[nodiscard]] std::vector<std::optional<JobSamples>> run_work(WorkRequest work, Executor& executor,
                                                              const Progress& progress);

}  // namespace knightwalk
