/// The executors that a Coordinator stacks. Each wraps the next, which must outlive it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "knightwalk/store/coordinator.hpp"
#include "store/src/ledger.hpp"

namespace knightwalk::store_detail {

/// What a store holds of a job may overlap, for rounds end where the clock says.
/// These are those of `stored`, which are in order, that cover the most of `total` walks without
/// overlapping. A partial block counts only at the very end.
[[nodiscard]] std::vector<WalkRange> best_cover(std::vector<WalkRange> stored, std::uint64_t total,
                                                std::uint64_t grain);

/// What `cover`, which is in order, leaves of `wanted`. A partial block stands alone, so that the
/// rest is still of use if the walks are raised.
[[nodiscard]] std::vector<WalkRange> gaps_in(WalkRange wanted, const std::vector<WalkRange>& cover,
                                             std::uint64_t grain);

/// The same in every store. A count in blocks leaves its walks out, for more of them only add
/// blocks.
[[nodiscard]] std::string job_name(const WorkRequest& work, std::size_t item);

/// Hands over what the ledger holds, passes the rest on, and adds that to the ledger if it can.
class CachingExecutor final : public Executor {
 public:
  CachingExecutor(Ledger& ledger, Executor& next) : ledger_(&ledger), next_(&next) {}
  void execute(const WorkRequest& work, std::span<const WorkPiece> pieces, const Take& take,
               const Progress& progress) override;

 private:
  Ledger* ledger_;
  Executor* next_;
};

/// Passes on only one shard's part of the work, as the plan deals it.
class ShardingExecutor final : public Executor {
 public:
  /// Without a shard it passes on nothing.
  ShardingExecutor(std::optional<Shard> shard, Plan* plan, Executor& next)
      : shard_(shard), loads_(shard ? shard->count : 0), plan_(plan), next_(&next) {}
  void execute(const WorkRequest& work, std::span<const WorkPiece> pieces, const Take& take,
               const Progress& progress) override;
  [[nodiscard]] double local_share() const override {
    return shard_ ? next_->local_share() / static_cast<double>(shard_->count) : 0;
  }

  /// For a run that will ask only for the work of this shard's own cases.
  void pass_on_all() { shard_ = Shard(); }

 private:
  [[nodiscard]] Division deal(const WorkRequest& work) const;

  std::optional<Shard> shard_;
  /// The estimated cost that each shard has been dealt.
  std::vector<double> loads_;
  Plan* plan_;
  Executor* next_;
};

/// Works in rounds of about a second, here and on the workers, so that results arrive steadily.
class RemoteExecutor final : public Executor {
 public:
  RemoteExecutor(WorkerPool workers, Executor& local)
      : workers_(std::move(workers)), local_(&local) {}
  void execute(const WorkRequest& work, std::span<const WorkPiece> pieces, const Take& take,
               const Progress& progress) override;
  [[nodiscard]] double local_share() const override { return 1.0 / processes(); }
  [[nodiscard]] const WorkerPool& workers() const { return workers_; }

 private:
  struct Round;

  [[nodiscard]] int processes() const { return 1 + workers_.helpers; }
  void perform(const WorkRequest& work, const Round& round, const Take& take,
               const Progress& progress) const;

  WorkerPool workers_;
  Executor* local_;
  /// The estimated seconds that a thread gets in a round, which the clock corrects.
  double pace_ = 0.05;
};

/// A validation of a built-in solver, of which each process solves, simulates and judges a part.
/// `take` gets only the cases that do not pass.
[[nodiscard]] Verdict validate_on(const WorkerPool& workers, const Run& run,
                                  const std::function<void(const JudgedCase&)>& take,
                                  const Progress& progress);

}  // namespace knightwalk::store_detail
