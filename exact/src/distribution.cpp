// The forward recurrence: each state hands its chance on to its successors.
#include "knightwalk/exact/distribution.hpp"

#include <tuple>
#include <utility>

#include "exact/src/lattice/lattice.hpp"

namespace knightwalk {

using namespace exact_detail;

namespace {

template <class Graph>
void spread(const Graph& graph, const Batch& one_start,
            const std::function<void(const Distribution&)>& take, const Progress& progress) {
  const Start start = one_start.starts.front();
  const Probability each = start.is_uniform() ? 1 / static_cast<double>(graph.uniform_starts()) : 0;
  std::vector<Probability> now = graph.first_values(each, Probability());
  if (!start.is_uniform()) now[graph.state_of(start)] = 1.0;
  std::vector<Probability> before(now.size());
  const auto step = [&](std::int64_t number) {
    now.swap(before);
    graph.for_each_row(number - 1, 1, [&](const auto& row) {
      // Taking the chance clears its place for the next step. A blocked cell is never read.
      const Probability chance = std::exchange(before[row.state], Probability());
      if (chance.is_zero()) return;
      const Probability share = chance / row.total();
      row.for_each([&](std::size_t to, double weight) { now[to] += share * weight; });
    });
  };
  follow_steps(one_start.steps, progress, one_by_one(step), [&](std::size_t listed) {
    const Probability sum = graph.sum([&](std::size_t state) { return now[state]; });
    Distribution found{one_start.problem(0, listed), std::min<Probability>(sum, 1.0), {}};
    graph.for_each_row(one_start.steps[listed], 1, [&](const auto& row) {
      if (!now[row.state].is_zero()) found.places.push_back({row.cell, now[row.state]});
    });
    take(found);
  });
}

}  // namespace

std::string Distribution::name_of(const Place& place) const {
  if (place.kind == PlaceKind::leak) return "(lost)";
  const std::string name = problem.model.place_text(place.cell);
  return place.size > 1 ? name + " (class of " + std::to_string(place.size) + ")" : name;
}

double distribution_seconds(const Batch& batch, const DistributionOptions& /*options*/) {
  constexpr std::string_view kJob = "the distribution";
  constexpr std::string_view kRemedy = "ask for fewer steps, fewer starts or a smaller board";
  if (batch.model.geometry() == nullptr || batch.model.has_targets() || batch.model.sampling()) {
    throw BadInput(
        "the distribution is not for a chain, targets or random traps; ask for the chance alone");
  }
  require_steps_one_by_one(batch.steps.last(), kJob);
  require_starts(batch);
  const GraphSize size = operator_of(batch)->graph_size(batch);
  // No transition is listed. A state has two values, and a place in the result.
  const Cost pass = GraphSize{size.states, size.transitions}.cost(batch.steps.last(), 64);
  require_memory(pass.bytes, kJob, kRemedy);
  const double seconds = pass.seconds * static_cast<double>(batch.starts.size());
  require_time(seconds, kJob, kRemedy);
  return seconds;
}

void distributions(const Batch& batch, const DistributionOptions& options,
                   const std::function<void(const Distribution&)>& take, const Progress& progress) {
  std::ignore = distribution_seconds(batch, options);
  Stages stages(progress, static_cast<double>(batch.starts.size()));
  for (const Start& start : batch.starts) {
    const Batch one{batch.model, {start}, batch.steps, batch.quantity};
    operator_of(one)->is_rectangle() ? spread(RectangleGraph(one), one, take, stages.next(1))
                                     : spread(LatticeGraph(one), one, take, stages.next(1));
  }
}

Distribution distribution(const Case& problem, const DistributionOptions& options) {
  Distribution only;
  distributions(batch_of(problem), options, [&](const Distribution& found) { only = found; });
  return only;
}

Distribution distribution(const Problem& problem, const DistributionOptions& options) {
  return distribution(Case(problem), options);
}

}  // namespace knightwalk
