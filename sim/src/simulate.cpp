#include "knightwalk/sim/simulate.hpp"

#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <stdexcept>

#include "block.hpp"
#include "knightwalk/model/limits.hpp"
#include "knightwalk/sim/cost.hpp"
#include "reference.hpp"
#include "walkers/walkers.hpp"

namespace knightwalk {
namespace {

/// Cuts the jobs into tasks of a few blocks, and lets the threads take them in turn.
class Scheduler {
 public:
  Scheduler(std::span<const SimJob> jobs, const SimOptions& options)
      : jobs_(jobs),
        options_(options),
        method_(chosen(options.method)),
        block_walks_(method_ == SimMethod::reference ? kReferenceBlockWalks : kWalkersBlockWalks) {
    double cases = 0;
    for (const SimJob& job : jobs) {
      add_share(job);
      cases += static_cast<double>(job.steps.size());
    }
    require_simulation_time(seconds_, options.machine);
    require_memory(cases * sizeof(Tally), "this simulation", "ask for fewer starts or steps");
    curves_.reserve(jobs.size());
    for (const SimJob& job : jobs) {
      curves_.push_back({job.steps, std::vector<Tally>(job.steps.size(), {walks_of(job), 0})});
    }
  }

  std::vector<Curve<Tally>> run(const Progress& progress) && {
    const auto threads =
        static_cast<int>(std::clamp<std::uint64_t>(tasks_, 1, options_.machine.thread_count()));
#pragma omp parallel num_threads(threads)
    {
      try {
        work(omp_get_thread_num() == 0 ? progress : Progress());
      } catch (...) {  // An exception must not leave an OpenMP region.
        next_task_ = tasks_;
        const std::scoped_lock lock(mutex_);
        failure_ = std::current_exception();
      }
    }
    if (failure_) std::rethrow_exception(failure_);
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

  [[nodiscard]] std::uint64_t walks_of(const SimJob& job) const {
    return job.walks != 0 ? job.walks : options_.walks;
  }

  void add_share(const SimJob& job) {
    const std::uint64_t walks = walks_of(job);
    require_walks(walks);
    const double per_walk =
        seconds_per_walk({job.board, job.moves, job.start, job.steps.last()}, method_);
    const double block_seconds = per_walk * static_cast<double>(block_walks_);
    const auto blocks = 1 + static_cast<std::uint64_t>(kTaskSeconds / block_seconds);
    const std::uint64_t task_walks = blocks * block_walks_;
    shares_.push_back({tasks_, task_walks, seconds_, block_seconds * static_cast<double>(blocks)});
    tasks_ += (walks + task_walks - 1) / task_walks;
    seconds_ += per_walk * static_cast<double>(walks);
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

  void work(const Progress& progress) {
    BlockWalker walker;
    const SimJob* previous = nullptr;
    SurvivorCounts counts;
    for (std::uint64_t task = next_task_++; task < tasks_;) {
      const std::size_t index = job_of(task);
      const SimJob& job = jobs_[index];
      if (previous == nullptr || job.board != previous->board || job.moves != previous->moves) {
        walker = walker_for(job);
      }
      previous = &job;

      const Share& share = shares_[index];
      const std::uint64_t end = index + 1 < shares_.size() ? shares_[index + 1].first_task : tasks_;
      for (; task < end; task = next_task_++) {
        const std::uint64_t part = task - share.first_task;
        if (progress) {
          progress((share.seconds_before + share.task_seconds * static_cast<double>(part)) /
                   seconds_);
        }
        walk(job, part * share.task_walks, share.task_walks, walker, counts);
      }
      const std::scoped_lock lock(mutex_);
      counts.move_into(curves_[index]);
    }
  }

  void walk(const SimJob& job, std::uint64_t first, std::uint64_t most, const BlockWalker& walker,
            SurvivorCounts& counts) const {
    const std::uint64_t end = std::min(first + most, walks_of(job));
    Block block{.key = {.seed = options_.seed,
                        .problem = problem_fingerprint(job),
                        .replicate = options_.replicate,
                        .method = method_},
                .start = job.start,
                .steps = &job.steps};
    for (std::uint64_t done = first; done < end; done += block_walks_) {
      block.key.block = done / block_walks_;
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

  alignas(64) std::atomic<std::uint64_t> next_task_ = 0;
  std::mutex mutex_;
  std::vector<Curve<Tally>> curves_;
  std::exception_ptr failure_;
};

}  // namespace

SimMethod chosen(SimMethod method) {
  return method == SimMethod::automatic ? SimMethod::walkers : method;
}

int Machine::thread_count() const {
  if (threads < 0 || threads > kMaxThreads) {
    throw std::invalid_argument(fmt::format(
        "cannot run on {} threads; give 1 to {}, or 0 for every core", threads, kMaxThreads));
  }
  return threads != 0 ? threads : std::min(omp_get_max_threads(), kMaxThreads);
}

std::vector<SimJob> jobs_of(const Batch& batch) {
  std::vector<SimJob> jobs;
  jobs.reserve(batch.starts.size());
  for (const Start start : batch.starts) {
    jobs.push_back({batch.board, batch.moves, start, batch.steps});
  }
  return jobs;
}

std::vector<Curve<Tally>> simulate(std::span<const SimJob> jobs, const SimOptions& options,
                                   const Progress& progress) {
  return Scheduler(jobs, options).run(progress);
}

std::vector<Curve<Tally>> simulate(const Batch& batch, const SimOptions& options,
                                   const Progress& progress) {
  return simulate(jobs_of(batch), options, progress);
}

Tally simulate(const Problem& problem, const SimOptions& options) {
  return simulate(batch_of(problem), options).front().values.front();
}

}  // namespace knightwalk
