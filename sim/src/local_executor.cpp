#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/sim/cost.hpp"
#include "knightwalk/sim/executor.hpp"
#include "knightwalk/sim/passes.hpp"
#include "knightwalk/sim/threads.hpp"
#include "sim/src/kernel.hpp"

namespace knightwalk {

using namespace sim_detail;

namespace {

/// Gives the threads that work on one model copies of one kernel, so that they share its tables.
class KernelSource {
 public:
  /// The kernel lasts only while some thread holds it, since a run may have many large models.
  std::shared_ptr<const Kernel> get(const WorkRequest& work, const Model& model) {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<const Kernel> kernel = kernel_.lock();
    if (!kernel)
      kernel_ = kernel =
          std::make_shared<const Kernel>(kernel_of(*work.estimator, model, {1, work.machine.simd}));
    return kernel;
  }

 private:
  std::mutex mutex_;
  std::weak_ptr<const Kernel> kernel_;
};

/// Cuts pieces into tasks of a few blocks, and lets the threads take them in turn. The results are
/// held until all are done, so that no thread can change their order.
class Scheduler {
 public:
  explicit Scheduler(const WorkRequest& work) : work_(&work), machine_(work.machine) {}

  void add(const WorkPiece& piece) {
    // Long enough to make taking a task cheap, and short enough to end all threads together.
    constexpr double kTaskSeconds = 5e-5;
    const std::uint64_t grain = work_->grain_of(piece.item);
    const double unit_seconds = work_->unit_seconds(piece.item);
    const auto blocks = static_cast<std::uint64_t>(
        std::min(1e6, kTaskSeconds / (unit_seconds * static_cast<double>(grain))));
    const std::uint64_t task_size = std::min(1 + blocks, 1 + piece.range.size() / grain) * grain;
    const Model& model = work_->items[piece.item].job.model;
    if (entries_.empty() || model != work_->items[entries_.back().piece.item].job.model) {
      sources_.emplace_back();
      if (is_serial(model)) machine_.threads = 1;
    }
    entries_.push_back({piece, &sources_.back(), tasks_, task_size, seconds_});
    tasks_ += (piece.range.size() + task_size - 1) / task_size;
    seconds_ += work_->seconds_of({&piece, 1});
    held_bytes_ += sizeof(Entry) + sizeof(Probability) * work_->values_of(piece.item);
  }

  [[nodiscard]] bool is_full() const {
    return held_bytes_ > 1U << 23U && entries_.size() % work_->machine.thread_count() == 0;
  }

  /// Does all that was added, and leaves this empty.
  void flush(const Executor::Take& take, Stages& stages) {
    on_threads(tasks_, machine_, stages.next(seconds_),
               [this](TaskCounter& counter, const Progress& part) { do_tasks(counter, part); });
    for (Entry& entry : entries_) take(entry.piece, result_of(entry.piece, std::move(entry.found)));
    *this = Scheduler(*work_);
  }

 private:
  struct Entry {
    WorkPiece piece;
    KernelSource* source;
    std::uint64_t first_task;
    std::uint64_t task_size;
    double seconds_before;
    BlockResult found{};
  };

  void do_tasks(TaskCounter& counter, const Progress& progress) {
    Kernel kernel;
    const KernelSource* source = nullptr;
    std::shared_ptr<const Kernel> original;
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
      if (std::exchange(source, entry.source) != entry.source) {
        // The tables of the model before go first.
        kernel = nullptr;
        original = nullptr;
        original = entry.source->get(*work_, job.model);
        kernel = *original;
      }
      block.key = stream_key(*work_, item, job.start);
      block.starts = {&job.start, 1};
      block.steps = &job.steps;
      block.quantity = job.quantity;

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
    const std::size_t listed = work_->values_of(piece.item);
    if (work_->estimator->counts_survivors()) {
      found.survivors.resize(listed);
      std::vector<Tally> tallies(listed);
      for (std::size_t i = 0; i < listed; ++i)
        tallies[i] = {piece.range.size(), found.survivors[i]};
      return tallies;
    }
    if (!found.mean_squares.empty())
      found.estimates.resize(work_->items[piece.item].job.steps.size());
    found.estimates.insert(found.estimates.end(), found.mean_squares.begin(),
                           found.mean_squares.end());
    found.estimates.resize(listed);
    return std::move(found.estimates);
  }

  const WorkRequest* work_;
  Machine machine_;
  std::deque<KernelSource> sources_;
  std::vector<Entry> entries_;
  std::uint64_t tasks_ = 0;
  double seconds_ = 0;
  std::size_t held_bytes_ = 0;
  std::unique_ptr<std::mutex> mutex_ = std::make_unique<std::mutex>();
};

bool share_passes(const WorkRequest::Item& a, const WorkRequest::Item& b) {
  return a.replicate == b.replicate && a.job.walks == b.job.walks &&
         a.job.replicates == b.job.replicates && a.job.model == b.job.model &&
         a.job.steps == b.job.steps && a.job.quantity == b.job.quantity;
}

/// The values of each piece, one after the other.
std::vector<Probability> run_pass(const WorkRequest& work, std::span<const WorkPiece> pieces,
                                  const Machine& machine, const Progress& progress) {
  const WorkRequest::Item& item = work.items[pieces.front().item];
  std::vector<Start> starts;
  for (const WorkPiece& piece : pieces) starts.push_back(work.items[piece.item].job.start);
  Block block{stream_key(work, item, Start::uniform()), starts, item.job.walks, &item.job.steps};
  block.key.block = pieces.front().range.first;
  block.quantity = item.job.quantity;
  if (progress) block.progress = progress;
  BlockResult found;
  kernel_of(*work.estimator, item.job.model, machine)(block, found);
  found.estimates.resize(starts.size() * block.width());
  return std::move(found.estimates);
}

void run_passes(const WorkRequest& work, std::span<const WorkPiece> pieces,
                const Executor::Take& take, const Progress& progress) {
  constexpr std::size_t kMostHeldCases = 1U << 20U;
  Stages stages(progress, work.seconds_of(pieces));
  std::vector<std::vector<WorkPiece>> passes;
  std::vector<SteppedTask> tasks;
  std::size_t held = 0;
  double seconds = 0;
  const auto flush = [&] {
    std::vector<std::vector<Probability>> found(passes.size());
    run_stepped_tasks(tasks, work.machine, stages.next(std::exchange(seconds, 0)),
                      [&](std::size_t task, const Machine& machine, const Progress& part) {
                        found[task] = run_pass(work, passes[task], machine, part);
                      });
    for (std::size_t task = 0; task < passes.size(); ++task) {
      const std::ptrdiff_t listed = std::ssize(found[task]) / std::ssize(passes[task]);
      auto first = found[task].begin();
      for (const WorkPiece& piece : passes[task]) {
        take(piece, std::vector(first, first + listed));
        first += listed;
      }
    }
    passes.clear();
    tasks.clear();
    held = 0;
  };
  for_each_pass(work, pieces, [&](std::vector<WorkPiece> pass) {
    const SteppedTask task = tasks.emplace_back(task_of(work, pass));
    seconds += task.seconds;
    // Each curve takes as much room as a few more cases.
    held += pass.size() * (work.values_of(pass.front().item) + 8);
    passes.push_back(std::move(pass));
    const int threads = work.machine.thread_count();
    if (held > kMostHeldCases && (tasks.size() % threads == 0 || task.width() >= threads)) flush();
  });
  flush();
}

class LocalExecutor final : public Executor {
 public:
  void execute(const WorkRequest& work, std::span<const WorkPiece> pieces, const Take& take,
               const Progress& progress) override {
    if (work.estimator->run->answers_all_starts) return run_passes(work, pieces, take, progress);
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

std::size_t group_end(const WorkRequest& work, std::size_t first) {
  std::size_t end = first + 1;
  while (work.estimator->run->answers_all_starts && end < work.items.size() &&
         share_passes(work.items[first], work.items[end]))
    ++end;
  return end;
}

double share_pass_costs(WorkRequest& work) {
  double most_bytes = 0;
  for (std::size_t first = 0; first < work.items.size();) {
    const std::span group = std::span(work.items).subspan(first, group_end(work, first) - first);
    const SimJob& job = group.front().job;
    Batch batch{job.model, {}, job.steps, job.quantity};
    for (const WorkRequest::Item& item : group) batch.starts.push_back(item.job.start);
    const Cost cost = cost_of(batch, *work.estimator, std::max<std::uint64_t>(job.walks, 1));
    for (WorkRequest::Item& item : group)
      item.seconds =
          cost.seconds * static_cast<double>(job.replicates) / static_cast<double>(group.size());
    most_bytes = std::max(most_bytes, cost.bytes + cost.shared_bytes);
    first += group.size();
  }
  return most_bytes;
}

SteppedTask task_of(const WorkRequest& work, std::span<const WorkPiece> pass) {
  const Steps& steps = work.items[pass.front().item].job.steps;
  // Threads share only the work of steps.
  return {work.seconds_of(pass), steps.longest().is_steps() ? steps.last() : kMaxSteps};
}

void for_each_pass(const WorkRequest& work, std::span<const WorkPiece> pieces,
                   const std::function<void(std::vector<WorkPiece>)>& visit) {
  while (!pieces.empty()) {
    const auto is_apart = [&](const WorkPiece& piece) {
      return !share_passes(work.items[pieces.front().item], work.items[piece.item]);
    };
    std::vector group(pieces.begin(), std::find_if(pieces.begin(), pieces.end(), is_apart));
    pieces = pieces.subspan(group.size());
    // A store may hold different runs of different items.
    std::stable_sort(group.begin(), group.end(), [](const WorkPiece& a, const WorkPiece& b) {
      return a.range.first < b.range.first;
    });
    std::vector<WorkPiece> begun;
    std::uint64_t run = 0;
    for (auto next = group.begin(); next != group.end() || !begun.empty(); ++run) {
      if (begun.empty()) run = next->range.first;
      for (; next != group.end() && next->range.first == run; ++next) begun.push_back(*next);
      std::vector<WorkPiece> pass = begun;
      for (WorkPiece& piece : pass) piece.range = {run, run + 1};
      visit(std::move(pass));
      std::erase_if(begun, [&](const WorkPiece& piece) { return piece.range.end == run + 1; });
    }
  }
}

Executor& local_executor() {
  static LocalExecutor executor;
  return executor;
}

}  // namespace knightwalk
