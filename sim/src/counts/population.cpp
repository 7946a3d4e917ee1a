#include "sim/src/counts/population.hpp"

#include "sim/src/cost.hpp"
#include "sim/src/counts/arrivals.hpp"
#include "sim/src/counts/multinomial_step.hpp"
#include "sim/src/threads.hpp"

namespace knightwalk {
namespace {

using Headcounts = Arrivals<std::uint64_t>;

/// Puts each walker on any of `cells` open cells, from the one numbered `first`.
void scatter(const Board& board, std::int64_t first, std::int64_t cells, std::uint64_t walkers,
             Binomial& binomial, Headcounts& arrivals) {
  if (walkers == 0) return;
  if (cells == 1) return arrivals.add(board.open_cell(first), walkers);
  const std::int64_t half = cells / 2;
  const std::uint64_t in_half = binomial(walkers, half, cells);
  scatter(board, first, half, in_half, binomial, arrivals);
  scatter(board, first + half, cells - half, walkers - in_half, binomial, arrivals);
}

Curve<Tally> run(const SimJob& job, const SimOptions& options, Headcounts& arrivals,
                 const Progress& progress) {
  Binomial binomial(stream_key(job, options, SimMethod::population));
  MultinomialStep multinomial(job.board, job.moves);
  Tally tally{walks_of(job, options), walks_of(job, options)};
  arrivals.begin(job.board);
  if (job.start.is_uniform()) {
    scatter(job.board, 0, job.board.open_cells(), tally.walks, binomial, arrivals);
  } else {
    arrivals.add(job.start.cell(), tally.walks);
  }

  const auto walkers = [](const auto& site) { return site.amount; };
  const auto land = [&](const auto&, Cell cell, std::uint64_t count) { arrivals.add(cell, count); };
  const auto lose = [&](const auto&, std::uint64_t count) { tally.survivors -= count; };
  Curve<Tally> curve{job.steps};
  std::vector<Site<std::uint64_t>> sites;
  std::int64_t step = 0;
  for (std::size_t listed = 0; listed < job.steps.size(); ++listed) {
    for (; step < job.steps[listed] && tally.survivors > 0; ++step) {
      if (progress) progress(static_cast<double>(step) / static_cast<double>(job.steps.last()));
      arrivals.move_into(sites);
      multinomial.step(sites, binomial, walkers, land, lose);
    }
    curve.values[listed] = tally;
  }
  return curve;
}

}  // namespace

std::vector<Curve<Tally>> simulate_population(std::span<const SimJob> jobs,
                                              const SimOptions& options, const Progress& progress) {
  const std::vector<double> seconds = checked_seconds(jobs, options, SimMethod::population);
  std::vector<Curve<Tally>> curves(jobs.size(), {Steps{0}});
  const auto make_worker = [&]() -> Worker {
    return [&, arrivals = Headcounts()](std::size_t job, const Progress& part) mutable {
      curves[job] = run(jobs[job], options, arrivals, part);
    };
  };
  share_tasks(seconds, options.machine, make_worker, progress);
  return curves;
}

}  // namespace knightwalk
