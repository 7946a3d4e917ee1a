#include "knightwalk/sim/executor.hpp"

#include <algorithm>
#include <utility>

#include "knightwalk/base/resources.hpp"
#include "knightwalk/sim/cost.hpp"
#include "knightwalk/sim/passes.hpp"

namespace knightwalk {
namespace {

void add_piece(PieceResult& sum, const PieceResult& piece) {
  if (auto* const tallies = std::get_if<std::vector<Tally>>(&sum)) {
    for (std::size_t i = 0; i < tallies->size(); ++i)
      (*tallies)[i] += std::get<std::vector<Tally>>(piece)[i];
    return;
  }
  std::vector<Replicates>& runs = as_replicates(sum);
  for (std::size_t i = 0; i < runs.size(); ++i)
    runs[i].add(std::get<std::vector<Probability>>(piece)[i]);
}

/// Sets the items' seconds, and returns the most memory that any run needs. A cost may take a pilot
/// of its own, so in a large request each stands for a few neighbouring starts.
Cost cost_items(WorkRequest& work) {
  const Estimator& estimator = *work.estimator;
  const std::size_t stride = work.items.size() / 200 | 1U;
  const SimJob* costed = nullptr;
  Cost cost;
  Cost most;
  for (std::size_t i = 0; i < work.items.size(); ++i) {
    const SimJob& job = work.items[i].job;
    require_runnable(job.longest(), estimator, job.walks);
    if (estimator.for_totals && job.quantity.is_total())
      throw BadInput("these jobs mix totals with counts; give each kind in a request of its own");
    const bool is_alike = costed != nullptr && costed->model == job.model &&
                          costed->walks == job.walks && costed->steps == job.steps &&
                          costed->quantity == job.quantity;
    const bool stands_in = is_alike && (i % stride != 0 || costed->start == job.start ||
                                        estimator.run->answers_all_starts);
    if (!stands_in) {
      const SimulationCost of_job(job);
      of_job.require_few_events(estimator);
      cost = of_job.of(estimator, job.walks);
      costed = &job;
    }
    work.items[i].seconds =
        cost.seconds * (estimator.counts_survivors() ? 1 : static_cast<double>(job.replicates));
    most.bytes = std::max(most.bytes, cost.bytes);
    most.shared_bytes = std::max(most.shared_bytes, cost.shared_bytes);
  }
  if (!work.items.empty() && estimator.run->answers_all_starts) most.bytes = share_pass_costs(work);
  return most;
}

void require_feasible(const WorkRequest& work, const Cost& most, const Executor& executor) {
  constexpr double kBytesPerCase = 40;
  double seconds = 0;
  double cases = 0;
  for (const WorkRequest::Item& item : work.items) {
    seconds += item.seconds;
    const bool is_layered = has_layers({item.job.steps.longest(), item.job.quantity});
    cases += static_cast<double>(item.job.steps.size() * (is_layered ? kLayers : 1));
  }
  require_simulation_time(wall_seconds(seconds, work.machine, executor), *work.estimator);
  double runs = 0;
  for (std::size_t first = 0; first < work.items.size(); first = group_end(work, first))
    runs += static_cast<double>(work.items[first].job.replicates);
  require_memory(cases * kBytesPerCase + most.shared_bytes +
                     most.bytes * std::min<double>(runs, work.machine.thread_count()),
                 "this simulation", "ask for fewer starts, steps or threads");
}

JobSamples::Rest rest_of(const Estimator& estimator, const SimJob& job) {
  using enum JobSamples::Rest;
  if (!has_layers({job.steps.longest(), job.quantity}))
    return estimator.run->weighs_walks ? squares : nothing;
  return estimator.noise == &total_noise() ? layers_with_squares : layers;
}

}  // namespace

std::vector<Replicates>& as_replicates(PieceResult& result) {
  if (const auto* const run = std::get_if<std::vector<Probability>>(&result)) {
    std::vector<Replicates> runs(run->size());
    for (std::size_t i = 0; i < runs.size(); ++i) runs[i].add((*run)[i]);
    result = std::move(runs);
  }
  return std::get<std::vector<Replicates>>(result);
}

StreamKey stream_key(const WorkRequest& work, const WorkRequest::Item& item, const Start& start) {
  Fingerprint hash = item.job.model.hash();
  if (!start.is_uniform()) start.add_to(hash);
  return {work.seed, hash.value(), 0, item.replicate, stream_of(*work.estimator)};
}

Sample JobSamples::operator[](std::size_t listed) const {
  const auto* const tallies = std::get_if<std::vector<Tally>>(&values);
  const auto* const run = std::get_if<std::vector<Probability>>(&values);
  const auto* const runs = std::get_if<std::vector<Replicates>>(&values);
  const auto of_layer = [&](auto layer) -> Probability {
    const std::size_t slot = static_cast<std::size_t>(layer) * steps + listed;
    if (tallies != nullptr) return (*tallies)[slot].estimate();
    return run != nullptr ? (*run)[slot] : (*runs)[slot].mean();
  };
  Sample sample = tallies != nullptr ? Sample::of((*tallies)[listed])
                  : run != nullptr   ? Sample{walks, (*run)[listed]}
                                     : Sample::of((*runs)[listed], walks);
  if (rest == Rest::squares && runs != nullptr) sample.mean_square = of_layer(1);
  if (rest == Rest::nothing || rest == Rest::squares || !sample.estimate.is_finite()) return sample;
  sample.undecided.above = of_layer(Layer::above);
  if (tallies != nullptr) return sample;
  sample.undecided.below = of_layer(Layer::below);
  (rest == Rest::layers ? sample.scale : sample.mean_square.emplace()) = of_layer(Layer::size);
  return sample;
}

std::vector<std::optional<JobSamples>> run_work(WorkRequest work, Executor& executor,
                                                const Progress& progress) {
  const auto is_total = [](const WorkRequest::Item& item) { return item.job.quantity.is_total(); };
  if (!work.items.empty() && std::ranges::all_of(work.items, is_total))
    work.estimator = &work.estimator->serving(work.items.front().job.quantity);
  require_feasible(work, cost_items(work), executor);
  std::vector<WorkPiece> pieces;
  for (std::size_t item = 0; item < work.items.size(); ++item) {
    if (work.range_of(item).size() > 0) pieces.push_back({item, work.range_of(item)});
  }
  std::vector<std::optional<JobSamples>> sums(work.items.size());
  std::vector<std::uint64_t> done(work.items.size());
  const auto take = [&](const WorkPiece& piece, PieceResult result) {
    done[piece.item] += piece.range.size();
    if (auto& sum = sums[piece.item]) {
      add_piece(sum->values, result);
    } else {
      const SimJob& job = work.items[piece.item].job;
      sum = {job.walks, std::move(result), job.steps.size(), rest_of(*work.estimator, job)};
    }
  };
  executor.execute(work, pieces, take, progress);
  for (std::size_t item = 0; item < sums.size(); ++item) {
    if (done[item] != work.range_of(item).size()) sums[item].reset();
  }
  return sums;
}

}  // namespace knightwalk
