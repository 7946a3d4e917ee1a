// The methods that keep a number for each state, at a cost that goes by states and not by walks.
#include <algorithm>
#include <optional>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/threads.hpp"
#include "sim/src/ever/kernels.hpp"
#include "sim/src/methods/methods.hpp"

namespace knightwalk::sim_detail {
namespace {

/// As follow(), for steps that are long enough to report each one. `step(steps_taken, poll)` calls
/// `poll` if it takes very long.
void follow_slowly(const Block& block, bool is_moving, const auto& step, const auto& record) {
  double done = 0;
  const Progress poll = [&](double /*done*/) { block.progress(done); };
  const Block polled{.progress = poll};
  follow(
      polled, block.steps->list(), is_moving,
      [&](std::int64_t taken) {
        block.progress(done =
                           static_cast<double>(taken) / static_cast<double>(block.steps->last()));
        return step(taken, poll);
      },
      record);
}

/// A count for each state, which the Splitter shares among its successors.
template <Stepper S, class Splitter>
struct Counts {
  const S* stepper = nullptr;
  Machine machine{};
  S::Spread spread{*stepper};
  Occupancy<S, std::uint64_t> counts{*stepper};

  void operator()(const Block& block, BlockResult& found) {
    Splitter splitter(block.key);
    const auto starts = stepper->starts(block.start());
    counts.clear();
    scatter(0, static_cast<std::int64_t>(starts.size()), block.walks, splitter,
            [&](std::int64_t index, std::uint64_t count) { counts.land(starts[index], count); });
    counts.end_step();
    follow_slowly(
        block, !counts.sites.empty(),
        [&](std::int64_t /*taken*/, const Progress& poll) {
          spread.step(counts, splitter, poll);
          return !counts.sites.empty();
        },
        [&](std::size_t listed) {
          found.add_survivors(listed,
                              counts.succeeded + (stepper->has_targets() ? 0 : counts.going()));
          return counts.succeeded > 0 || !counts.sites.empty();
        });
  }

  static Cost cost(const Workload& work) { return S::Spread::cost(work, false); }
};

/// Binomial draws give the distribution of independent walks, at any number of them.
template <Stepper S>
using Population = Counts<S, Binomial>;

/// Each successor gets its share of a state's walkers, and only the remainder is left to chance. So
/// the error is a few walkers however many there are, and falls as 1/walks.
template <Stepper S>
using Stratified = Counts<S, RandomRounding>;

/// A population that is refilled before each step; knightwalk/sim/splitting.hpp describes it.
template <Stepper S>
struct Splitting {
  const S* stepper = nullptr;
  Machine machine{};
  S::Spread spread{*stepper};
  Occupancy<S, Probability> weights{*stepper};

  void operator()(const Block& block, BlockResult& found) {
    Binomial binomial(block.key);
    const auto starts = stepper->starts(block.start());
    weights.clear();
    for (std::size_t i = 0; i < starts.size(); ++i)
      weights.land(starts[i], 1 / static_cast<double>(starts.size()));
    weights.end_step();
    follow_slowly(
        block, !weights.sites.empty(),
        [&](std::int64_t /*taken*/, const Progress& poll) {
          spread.step(weights, block.walks, binomial, poll);
          return !weights.sites.empty();
        },
        [&](std::size_t /*listed*/) {
          found.estimates.push_back(weight_that_counts());
          return true;
        });
  }

  static Cost cost(const Workload& work) { return S::Spread::cost(work, true); }

  [[nodiscard]] Probability weight_that_counts() const {
    const bool has_targets = stepper->has_targets();
    const double rest = weights.failed.value() + (has_targets ? weights.going().to_double() : 0);
    // The two ways are equal but for rounding, and the first gives exactly 1 in a certain case.
    if (rest < 0.5) return 1 - rest;
    return has_targets ? weights.succeeded : weights.succeeded + weights.going();
  }
};

/// Splitting run backwards. A step of splitting multiplies the row of weights by a random matrix.
/// The matrices are independent and alike, so applying them to a column of ones gives each state an
/// estimate with the distribution of splitting from there.
template <ListingStepper S>
struct Mesh {
  const S* stepper = nullptr;
  Machine machine{};
  int threads = machine.thread_count();

  void operator()(const Block& block, BlockResult& found) const {
    const std::size_t listed = block.steps->size();
    found.estimates.resize(block.starts.size() * listed);
    const Batch batch{stepper->model(), {block.starts.begin(), block.starts.end()}, *block.steps};
    if (!cost_apart({&batch})) return run(block, found.estimates);
    Stages stages(block.progress, static_cast<double>(block.starts.size()));
    for (std::size_t i = 0; i < block.starts.size(); ++i) {
      run({block.key, block.starts.subspan(i, 1), block.walks, block.steps, stages.next(1)},
          std::span(found.estimates).subspan(i * listed, listed));
    }
  }

  static Cost cost(const Workload& work) {
    return cost_apart(work).value_or(S::Mesh::cost(work, work.batch->starts));
  }

  /// Of a mesh for each start, if they lie so far apart that this is cheaper than one for all.
  static std::optional<Cost> cost_apart(const Workload& work) {
    const double together = S::Mesh::cost(work, work.batch->starts).seconds;
    Cost apart;
    for (const Start& start : work.batch->starts) {
      const Cost alone = S::Mesh::cost(work, {&start, 1});
      apart = {apart.seconds + alone.seconds, std::max(apart.bytes, alone.bytes)};
      if (apart.seconds >= together) return std::nullopt;
    }
    return apart;
  }

  void run(const Block& block, std::span<Probability> estimates) const {
    typename S::Mesh mesh(*stepper, block);
    follow_slowly(
        block, true,
        [&](std::int64_t taken, const Progress& poll) {
          mesh.advance_to(taken + 1, threads, poll);
          return true;
        },
        [&](std::size_t listed) {
          parallel_for(block.starts.size(), 512, threads, [&](std::size_t first, std::size_t end) {
            for (std::size_t i = first; i < end; ++i)
              estimates[i * block.steps->size() + listed] = mesh.from(block.starts[i]);
          });
          return true;
        });
  }
};

constexpr Budgeting kByStates{.goes_by_cells = true, .largest_trial = kMaxWalks};

}  // namespace

Estimator population_method() {
  return {"population", sampler_of<Population>(), &binomial_noise(), kByStates};
}

Estimator stratified_method() {
  // At equal walks the error grows as the root of the runs, so there are few.
  return {"stratified",
          sampler_of<Stratified>(),
          &stratified_noise(),
          {.goes_by_cells = true, .runs = kEvenRuns / 2, .largest_trial = 1'000'000'000'000}};
}

Estimator splitting_method() {
  return {"splitting", for_any_question(sampler_of<Splitting>(), drawn_rows(false)),
          &splitting_noise(), kByStates};
}

Estimator mesh_method() {
  Sampler::Parts parts = for_any_question(sampler_of<Mesh>(), drawn_rows(true));
  parts.answers_all_starts = true;
  return {"mesh", parts, &splitting_noise(), kByStates};
}

}  // namespace knightwalk::sim_detail
