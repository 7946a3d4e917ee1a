#include "knightwalk/sim/splitting.hpp"

#include <algorithm>
#include <numeric>

#include "knightwalk/sim/dispatcher.hpp"
#include "sim/src/cost.hpp"
#include "sim/src/counts/arrivals.hpp"
#include "sim/src/counts/dense_step.hpp"
#include "sim/src/counts/multinomial_step.hpp"
#include "sim/src/threads.hpp"

namespace knightwalk {
namespace {

using Weights = Arrivals<Probability>;

/// By halves, so that rounding does not grow with the number of cells.
Probability total_weight(std::span<const Site<Probability>> sites) {
  if (sites.size() > 8) {
    return total_weight(sites.first(sites.size() / 2)) +
           total_weight(sites.subspan(sites.size() / 2));
  }
  Probability sum;
  for (const auto& site : sites) sum += site.amount;
  return sum;
}

void place(const SimJob& job, Weights& arrivals) {
  arrivals.begin(job.board);
  if (!job.start.is_uniform()) return arrivals.add(job.start.cell(), 1.0);
  const std::int64_t cells = job.board.open_cells();
  for (std::int64_t index = 0; index < cells; ++index) {
    arrivals.add(job.board.open_cell(index), 1 / static_cast<double>(cells));
  }
}

std::vector<Probability> run(const SimJob& job, std::uint64_t population, const StreamKey& key,
                             Weights& arrivals, const Progress& progress) {
  Binomial binomial(key);
  MultinomialStep multinomial(job.board, job.moves);
  DenseStep dense(job.board, job.moves);
  DenseStep::Sites sites;
  place(job, arrivals);
  arrivals.move_into(sites);

  const double per_walker = 1 / static_cast<double>(population);
  const auto share = [&](std::uint64_t count) {
    return static_cast<double>(static_cast<std::int64_t>(count)) * per_walker;
  };
  KahanSum lost;
  const auto walkers = [&](const auto&) { return population; };
  const auto land = [&](const auto& site, Cell cell, std::uint64_t count) {
    arrivals.add(cell, site.amount * share(count));
  };
  const auto lose = [&](const auto& site, std::uint64_t count) {
    if (lost.value() < 0.5) lost.add(site.amount.to_double() * share(count));
  };

  std::vector<Probability> curve(job.steps.size());
  std::int64_t step = 0;
  for (std::size_t listed = 0; listed < job.steps.size(); ++listed) {
    for (; step < job.steps[listed] && !sites.empty(); ++step) {
      if (progress) progress(static_cast<double>(step) / static_cast<double>(job.steps.last()));
      if (dense.suits(sites)) {
        lost.add(dense.step(sites, population, multinomial, binomial, lost.value() < 0.5));
      } else {
        multinomial.step(sites, binomial, walkers, land, lose);
        arrivals.move_into(sites);
      }
    }
    // The two are equal but for rounding, and the first is exactly 1 until a walker is lost.
    curve[listed] = lost.value() < 0.5 ? 1 - lost.value() : total_weight(sites);
  }
  return curve;
}

/// Runs that are held until all are done, and then added in an order that no thread can change.
class Wave {
 public:
  void add(std::size_t job, std::uint64_t replicate, std::size_t cases, double seconds) {
    runs_.push_back({job, replicate, {}});
    seconds_.push_back(seconds);
    cases_ += cases + kCasesPerRun;
  }

  [[nodiscard]] bool is_full(const Machine& machine) const {
    return cases_ > kMostCases && runs_.size() % machine.thread_count() == 0;
  }

  void finish(std::span<const SimJob> jobs, const SimOptions& options, Stages& stages,
              std::vector<Curve<Replicates>>& curves) {
    const auto make_worker = [&]() -> Worker {
      return [&, arrivals = Weights()](std::size_t index, const Progress& part) mutable {
        const SimJob& job = jobs[runs_[index].job];
        StreamKey key = stream_key(job, options, SimMethod::splitting);
        key.block = job.first + runs_[index].replicate;
        runs_[index].curve = run(job, walks_of(job, options), key, arrivals, part);
      };
    };
    share_tasks(seconds_, options.machine, make_worker,
                stages.next(std::accumulate(seconds_.begin(), seconds_.end(), 0.0)));
    for (const Run& done : runs_) {
      for (std::size_t i = 0; i < done.curve.size(); ++i) {
        curves[done.job].values[i].add(done.curve[i]);
      }
    }
    *this = {};
  }

 private:
  static constexpr std::size_t kMostCases = 1U << 19U;
  static constexpr std::size_t kCasesPerRun = 4;  // The memory that a run takes by itself.

  struct Run {
    std::size_t job;
    std::uint64_t replicate;
    std::vector<Probability> curve;
  };

  std::vector<Run> runs_;
  std::vector<double> seconds_;
  std::size_t cases_ = 0;
};

}  // namespace

std::vector<Curve<Replicates>> simulate_by_splitting(std::span<const SimJob> jobs,
                                                     const SimOptions& options,
                                                     const Progress& progress) {
  if (options.dispatcher != nullptr) return options.dispatcher->split(jobs, options, progress);
  const std::vector<double> seconds = checked_seconds(jobs, options, SimMethod::splitting);
  Stages stages(progress, std::accumulate(seconds.begin(), seconds.end(), 0.0));
  std::vector<Curve<Replicates>> curves;
  Wave wave;
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const SimJob& job = jobs[index];
    curves.push_back({job.steps});
    for (std::uint64_t replicate = 0; replicate < job.replicates; ++replicate) {
      wave.add(index, replicate, job.steps.size(),
               seconds[index] / static_cast<double>(job.replicates));
      if (wave.is_full(options.machine)) wave.finish(jobs, options, stages, curves);
    }
  }
  wave.finish(jobs, options, stages, curves);
  return curves;
}

double splitting_difficulty(const Problem& problem) {
  const auto list = problem.moves.list();
  const auto is_rarer = [](const Move& a, const Move& b) { return a.weight < b.weight; };
  return static_cast<double>(problem.steps) * static_cast<double>(problem.moves.total_weight()) /
         std::min_element(list.begin(), list.end(), is_rarer)->weight;
}

std::uint64_t least_population(const Problem& problem) {
  return static_cast<std::uint64_t>(std::clamp(100 * splitting_difficulty(problem), 1.0, 1e18));
}

double splitting_rounding(const Problem& problem) {
  // A step rounds once for each move that is added, and five times for a share.
  const auto per_step = static_cast<double>(problem.moves.list().size() + 5);
  return 0x1p-53 * (static_cast<double>(problem.steps) * per_step + 64);
}

}  // namespace knightwalk
