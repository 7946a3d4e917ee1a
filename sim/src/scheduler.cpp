#include "sim/src/scheduler.hpp"

#include <algorithm>
#include <mutex>

#include "sim/src/block.hpp"
#include "sim/src/cost.hpp"
#include "sim/src/reference.hpp"
#include "sim/src/threads.hpp"
#include "sim/src/walkers/walkers.hpp"

namespace knightwalk {
namespace {

/// Cuts the jobs into tasks of a few blocks, and lets the threads take them in turn.
class Scheduler {
 public:
  Scheduler(std::span<const SimJob> jobs, const SimOptions& options)
      : jobs_(jobs),
        options_(options),
        method_(chosen_method(options.method)),
        block_walks_(block_walks(method_)) {
    const std::vector<double> seconds = checked_seconds(jobs, options, method_);
    curves_.reserve(jobs.size());
    for (std::size_t index = 0; index < jobs.size(); ++index) {
      const SimJob& job = jobs[index];
      const std::uint64_t walks = walks_of(job, options);
      add_share(walks, seconds[index]);
      curves_.push_back({job.steps, std::vector<Tally>(job.steps.size(), {walks, 0})});
    }
  }

  std::vector<Curve<Tally>> run(const Progress& progress) && {
    on_threads(tasks_, options_.machine, progress,
               [this](TaskCounter& counter, const Progress& part) { work(counter, part); });
    return std::move(curves_);
  }

 private:
  /// Long enough to make taking a task cheap, and short enough to end all threads together.
  static constexpr double kTaskSeconds = 5e-5;

  /// A job's place in the whole.
  struct Share {
    std::uint64_t first_task;
    std::uint64_t task_walks;
    double seconds_before;
    double task_seconds;
  };

  void add_share(std::uint64_t walks, double seconds) {
    const double block_seconds =
        seconds / static_cast<double>(walks) * static_cast<double>(block_walks_);
    const auto blocks = 1 + static_cast<std::uint64_t>(kTaskSeconds / block_seconds);
    const std::uint64_t task_walks = blocks * block_walks_;
    shares_.push_back({tasks_, task_walks, seconds_, block_seconds * static_cast<double>(blocks)});
    tasks_ += (walks + task_walks - 1) / task_walks;
    seconds_ += seconds;
  }

  [[nodiscard]] std::size_t job_of(std::uint64_t task) const {
    const auto has_begun = [task](const Share& share) { return share.first_task <= task; };
    return std::partition_point(shares_.begin(), shares_.end(), has_begun) - shares_.begin() - 1;
  }

  [[nodiscard]] BlockWalker walker_for(const SimJob& job) const {
    return method_ == SimMethod::reference
               ? reference_walker(job.board, job.moves)
               : sliced_walker(job.board, job.moves, options_.machine.simd);
  }

  void work(TaskCounter& counter, const Progress& progress) {
    BlockWalker walker;
    const SimJob* previous = nullptr;
    SurvivorCounts counts;
    double done = 0;
    Block block;
    if (progress) block.poll = [&] { progress(done); };
    for (std::uint64_t task = counter.take(); task < tasks_;) {
      const std::size_t index = job_of(task);
      const SimJob& job = jobs_[index];
      if (previous == nullptr || job.board != previous->board || job.moves != previous->moves) {
        walker = walker_for(job);
      }
      previous = &job;

      const Share& share = shares_[index];
      const std::uint64_t end = index + 1 < shares_.size() ? shares_[index + 1].first_task : tasks_;
      for (; task < end; task = counter.take()) {
        const std::uint64_t part = task - share.first_task;
        done = (share.seconds_before + share.task_seconds * static_cast<double>(part)) / seconds_;
        block.poll();
        walk(job, part * share.task_walks, share.task_walks, walker, block, counts);
      }
      const std::scoped_lock lock(mutex_);
      counts.move_into(curves_[index]);
    }
  }

  void walk(const SimJob& job, std::uint64_t first, std::uint64_t most, const BlockWalker& walker,
            Block& block, SurvivorCounts& counts) const {
    const std::uint64_t end = std::min(first + most, walks_of(job, options_));
    block.key = stream_key(job, options_, method_);
    block.start = job.start;
    block.steps = &job.steps;
    for (std::uint64_t done = first; done < end; done += block_walks_) {
      block.key.block = (job.first + done) / block_walks_;
      block.walks = std::min(block_walks_, end - done);
      walker(block, counts);
    }
  }

  std::span<const SimJob> jobs_;
  SimOptions options_;
  SimMethod method_;
  std::uint64_t block_walks_;
  std::vector<Share> shares_;
  std::uint64_t tasks_ = 0;
  double seconds_ = 0;

  std::mutex mutex_;
  std::vector<Curve<Tally>> curves_;
};

}  // namespace

std::vector<Curve<Tally>> simulate_in_blocks(std::span<const SimJob> jobs,
                                             const SimOptions& options, const Progress& progress) {
  return Scheduler(jobs, options).run(progress);
}

}  // namespace knightwalk
