#include <algorithm>
#include <mutex>
#include <utility>

#include "knightwalk/sim/executor.hpp"
#include "sim/src/passes.hpp"
#include "sim/src/run_kernel.hpp"
#include "sim/src/threads.hpp"
#include "sim/src/work.hpp"

namespace knightwalk {

using namespace sim_detail;

namespace {

/// Cuts pieces into tasks of a few blocks, and lets the threads take them in turn. The results are
/// held until all are done, so that no thread can change their order.
class Scheduler {
 public:
  explicit Scheduler(const WorkRequest& work) : work_(&work) {}

  void add(const WorkPiece& piece) {
    // Long enough to make taking a task cheap, and short enough to end all threads together.
    constexpr double kTaskSeconds = 5e-5;
    const std::uint64_t grain = work_->grain_of(piece.item);
    const double unit_seconds = work_->unit_seconds(piece.item);
    const auto blocks = static_cast<std::uint64_t>(
        std::min(1e6, kTaskSeconds / (unit_seconds * static_cast<double>(grain))));
    const std::uint64_t task_size = std::min(1 + blocks, 1 + piece.range.size() / grain) * grain;
    entries_.push_back({piece, tasks_, task_size, seconds_});
    tasks_ += (piece.range.size() + task_size - 1) / task_size;
    seconds_ += work_->seconds_of({&piece, 1});
    held_bytes_ += sizeof(Entry) + sizeof(Probability) * work_->values_of(piece.item);
  }

  [[nodiscard]] bool is_full() const {
    return held_bytes_ > 1U << 23U && entries_.size() % work_->machine.thread_count() == 0;
  }

  /// Does all that was added, and leaves this empty.
  void flush(const Executor::Take& take, Stages& stages) {
    on_threads(tasks_, work_->machine, stages.next(seconds_),
               [this](TaskCounter& counter, const Progress& part) { do_tasks(counter, part); });
    for (Entry& entry : entries_) take(entry.piece, result_of(entry.piece, std::move(entry.found)));
    *this = Scheduler(*work_);
  }

 private:
  struct Entry {
    WorkPiece piece;
    std::uint64_t first_task;
    std::uint64_t task_size;
    double seconds_before;
    BlockResult found{};
  };

  void do_tasks(TaskCounter& counter, const Progress& progress) {
    Kernel kernel;
    const SimJob* previous = nullptr;
    BlockResult found;
    double seconds_done = 0;
    double block_seconds = 0;
    Block block;
    if (progress)
      block.progress = [&](double done) {
        progress(std::min(1.0, (seconds_done + done * block_seconds) / seconds_));
      };
    for (std::uint64_t task = counter.take(); task < tasks_;) {
      const auto next =
          std::partition_point(entries_.begin(), entries_.end(),
                               [&](const Entry& each) { return each.first_task <= task; });
      Entry& entry = *std::prev(next);
      const WorkRequest::Item& item = work_->items[entry.piece.item];
      const SimJob& job = item.job;
      if (previous == nullptr || job.board != previous->board || job.moves != previous->moves)
        kernel = kernel_of(*work_->estimator, job.board, job.moves, work_->machine);
      previous = &job;
      block.key = stream_key(*work_, item, job.start);
      block.start = job.start;
      block.steps = &job.steps;

      const WalkRange range = entry.piece.range;
      const std::uint64_t grain = work_->grain_of(entry.piece.item);
      const double unit_seconds = work_->unit_seconds(entry.piece.item);
      block_seconds = unit_seconds * static_cast<double>(grain);
      for (; task < (next == entries_.end() ? tasks_ : next->first_task); task = counter.take()) {
        const std::uint64_t offset = (task - entry.first_task) * entry.task_size;
        seconds_done = entry.seconds_before + unit_seconds * static_cast<double>(offset);
        block.progress(0);
        const std::uint64_t end = std::min(range.first + offset + entry.task_size, range.end);
        for (std::uint64_t at = range.first + offset; at < end; at += grain) {
          block.key.block = at / grain;
          block.walks =
              work_->estimator->counts_survivors() ? std::min(grain, end - at) : job.walks;
          kernel(block, found);
        }
      }
      move_into(entry.found, found);
    }
  }

  void move_into(BlockResult& sum, BlockResult& found) const {
    const std::scoped_lock lock(*mutex_);
    for (std::size_t i = found.survivors.size(); i-- > 0;) sum.add_survivors(i, found.survivors[i]);
    found.survivors.clear();
    sum.estimates = std::exchange(found.estimates, {});
    sum.mean_squares = std::exchange(found.mean_squares, {});
  }

  [[nodiscard]] PieceResult result_of(const WorkPiece& piece, BlockResult found) const {
    const std::size_t listed = work_->items[piece.item].job.steps.size();
    if (work_->estimator->counts_survivors()) {
      found.survivors.resize(listed);
      std::vector<Tally> tallies(listed);
      for (std::size_t i = 0; i < listed; ++i)
        tallies[i] = {piece.range.size(), found.survivors[i]};
      return tallies;
    }
    found.estimates.resize(listed);
    found.estimates.insert(found.estimates.end(), found.mean_squares.begin(),
                           found.mean_squares.end());
    found.estimates.resize(work_->values_of(piece.item));
    return std::move(found.estimates);
  }

  const WorkRequest* work_;
  std::vector<Entry> entries_;
  std::uint64_t tasks_ = 0;
  double seconds_ = 0;
  std::size_t held_bytes_ = 0;
  std::unique_ptr<std::mutex> mutex_ = std::make_unique<std::mutex>();
};

class LocalExecutor final : public Executor {
 public:
  void execute(const WorkRequest& work, std::span<const WorkPiece> pieces, const Take& take,
               const Progress& progress) override {
    if (work.estimator->pass) return run_passes(work, pieces, take, progress);
    Stages stages(progress, work.seconds_of(pieces));
    Scheduler scheduler(work);
    for (const WorkPiece& piece : pieces) {
      // Counts add up in any order, but each run keeps a result of its own.
      const std::uint64_t size = work.estimator->counts_survivors() ? piece.range.size() : 1;
      for (std::uint64_t first = piece.range.first; first < piece.range.end; first += size) {
        scheduler.add({piece.item, {first, first + size}});
        if (scheduler.is_full()) scheduler.flush(take, stages);
      }
    }
    scheduler.flush(take, stages);
  }
};

}  // namespace

Executor& local_executor() {
  static LocalExecutor executor;
  return executor;
}

}  // namespace knightwalk
