/// The executors that a Coordinator stacks. Each wraps the next, which must outlive it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "knightwalk/store/coordinator.hpp"
#include "store/src/ledger.hpp"

namespace knightwalk::store_detail {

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

/// Passes on only one shard's part of the work, and all pilots, on which every shard depends.
class ShardingExecutor final : public Executor {
 public:
  /// Without a shard it passes on only pilots.
  ShardingExecutor(std::optional<Shard> shard, Executor& next)
      : shard_(shard), loads_(shard ? shard->count : 0), next_(&next) {}
  void execute(const WorkRequest& work, std::span<const WorkPiece> pieces, const Take& take,
               const Progress& progress) override;
  [[nodiscard]] double local_share() const override {
    return shard_ ? next_->local_share() / static_cast<double>(shard_->count) : 0;
  }

  /// For a run that will ask only for the work of this shard's own cases.
  void pass_on_all() {
    shard_ = Shard();
    loads_ = {0};
  }

 private:
  std::vector<WalkRange> deal(const WorkRequest& work, std::size_t item, std::size_t together,
                              double part_seconds);

  std::optional<Shard> shard_;
  /// The estimated cost that each shard has been dealt.
  std::vector<double> loads_;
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

}  // namespace knightwalk::store_detail
