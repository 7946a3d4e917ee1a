// The methods that move each walker by the chain's own chances.
#include <algorithm>
#include <functional>

#include "sim/src/chains/methods.hpp"
#include "sim/src/chains/single_walk.hpp"

namespace knightwalk::sim_detail {
namespace {

void count_single_walks(const Transitions& transitions, const Block& block, BlockResult& found) {
  const Steps& steps = *block.steps;
  for (std::uint64_t i = 0; i < block.walks; ++i) {
    if (steps.last() >= 256) block.progress(0);
    Stream stream(block.key, i);
    SingleWalk walk(transitions, block.start, stream);
    for (std::size_t listed = 0; listed < steps.size(); ++listed) {
      if (walk.counts_after(steps[listed])) found.add_survivors(listed, 1);
    }
  }
}

void count_alias_walks(const Transitions& transitions, const Block& block, BlockResult& found) {
  // So many fit the first cache.
  constexpr std::uint64_t kTogether = 4096;
  const AliasRows& rows = transitions.alias_rows();
  const Steps& steps = *block.steps;
  std::vector<AliasRows::Walker> room(std::min(kTogether, block.walks));
  State start = 0;
  for (std::uint64_t done = 0; done < block.walks; done += kTogether) {
    RandomWords random(block.key, done / kTogether);
    AliasRows::Stepped now =
        rows.begin(std::span(room).first(std::min(kTogether, block.walks - done)),
                   transitions.states_of(block.start, start), random);
    std::int64_t step = 0;
    for (std::size_t listed = 0; listed < steps.size(); ++listed) {
      for (; step < steps[listed] && now.going > 0; ++step) {
        if (step % 256 == 255) block.progress(0);
        const AliasRows::Stepped next = rows.step(std::span(room).first(now.going), random);
        now = {next.going, now.succeeded + next.succeeded};
      }
      found.add_survivors(listed, now.succeeded + (transitions.counts_going() ? now.going : 0));
    }
  }
}

void count_walks(const Transitions& transitions, const Block& block, BlockResult& found) {
  if (transitions.board().chain() != nullptr) return count_alias_walks(transitions, block, found);
  State start = 0;
  transitions.lattice_walkers().count(block, transitions.states_of(block.start, start), found);
}

/// Those that succeed leave their weight behind, and start again like the lost.
void add_restarted_walks(const Transitions& transitions, const Block& block, std::uint64_t group,
                         std::span<AliasRows::Walker> walkers, BlockResult& found) {
  const AliasRows& rows = transitions.alias_rows();
  const Steps& steps = *block.steps;
  RandomWords random(block.key, group);
  State start = 0;
  AliasRows::Stepped now = rows.begin(walkers, transitions.states_of(block.start, start), random);
  Probability weight = 1.0;
  Probability succeeded = static_cast<double>(now.succeeded);
  std::int64_t step = 0;
  for (std::size_t listed = 0; listed < steps.size(); ++listed) {
    for (; step < steps[listed] && now.going > 0; ++step) {
      if (step % 256 == 255) block.progress(0);
      weight *= static_cast<double>(now.going) / static_cast<double>(walkers.size());
      std::size_t copied = random.below(now.going);
      for (AliasRows::Walker& place : walkers.subspan(now.going)) {
        place = walkers[copied];
        copied = copied + 1 < now.going ? copied + 1 : 0;
      }
      now = rows.step(walkers, random);
      succeeded += weight * static_cast<double>(now.succeeded);
    }
    found.estimates[listed] +=
        succeeded + weight * static_cast<double>(transitions.counts_going() ? now.going : 0);
  }
}

void run_restarted_walks(const Transitions& transitions, const Block& block, BlockResult& found) {
  constexpr std::uint64_t kLargestPopulation = 65'536;
  const std::uint64_t groups = (block.walks - 1) / kLargestPopulation + 1;
  found.estimates.assign(block.steps->size(), 0.0);
  for (std::uint64_t group = 0; group < groups; ++group) {
    block.progress(static_cast<double>(group) / static_cast<double>(groups));
    std::vector<AliasRows::Walker> walkers((block.walks + group) / groups);
    add_restarted_walks(transitions, block, group, walkers, found);
  }
  for (Probability& sum : found.estimates) sum /= static_cast<double>(block.walks);
}

RunCost alias_walks_cost(const RunSize& size) {
  const Problem& problem = *size.problem;
  const double transitions = ChainSize(problem.board, problem.moves).transitions;
  const double per_step = transitions < 1e6 ? 1.5e-9 : 5e-9;
  return {1e-6 + size.walks * (1 + static_cast<double>(problem.steps)) * per_step, 0,
          shared_bytes(problem, true)};
}

RunCost walks_cost(const RunSize& size) {
  const Problem& problem = *size.problem;
  if (problem.board.chain() != nullptr) return alias_walks_cost(size);
  // On a small board every cell is near an edge.
  const double per_step = problem.board.cells() < 10'000 ? 1e-8 : 2e-9;
  return {1e-6 + size.walks * (1 + static_cast<double>(problem.steps)) * per_step, 0,
          shared_bytes(problem, false)};
}

}  // namespace

double shared_bytes(const Problem& problem, bool with_alias_rows) {
  const ChainSize size(problem.board, problem.moves);
  return (problem.start.is_uniform() ? 10 : 2) * size.states +
         (with_alias_rows ? size.bytes_to_build + 4 * size.states + 28 * size.transitions : 0);
}

OnChains reference_on_chains() {
  return {with_transitions(count_single_walks), [](const RunSize& size) {
            return RunCost{2 * size.walks * (1 + static_cast<double>(size.problem->steps)) * 1e-8,
                           0, shared_bytes(*size.problem, false)};
          }};
}

OnChains walkers_on_chains() { return {with_transitions(count_walks), walks_cost}; }

OnChains fleming_viot_on_chains() {
  return {with_transitions(run_restarted_walks), alias_walks_cost};
}

}  // namespace knightwalk::sim_detail
