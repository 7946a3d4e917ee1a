// The methods that move walkers one by one: by the model's own chances, or steered and weighted.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "knightwalk/model/layouts.hpp"
#include "knightwalk/sim/single_walk.hpp"
#include "sim/src/ever/kernels.hpp"
#include "sim/src/methods/methods.hpp"

namespace knightwalk::sim_detail {
namespace {

/// Takes one walk, and adds it to each listed step at which it counts.
void add_single_walk(auto& walk, bool has_targets, const Block& block, auto& below,
                     BlockResult& found) {
  Fate fate = walk.begin(block.start(), below);
  follow(
      block, block.steps->list(), fate == Fate::goes_on,
      [&](std::int64_t /*taken*/) { return (fate = walk.step(below)) == Fate::goes_on; },
      [&](std::size_t listed) {
        if (fate == Fate::fails) return false;
        if (fate == Fate::succeeds || !has_targets) found.add_survivors(listed, 1);
        return true;
      });
}

/// One walk at a time: slow, and plainly right.
template <Stepper S>
struct Reference {
  const S* stepper = nullptr;
  Machine machine{};
  S::Walk walk{*stepper};

  void operator()(const Block& block, BlockResult& found) {
    for (std::uint64_t i = 0; i < block.walks; ++i) {
      if (i % 64 == 63) block.progress(static_cast<double>(i) / static_cast<double>(block.walks));
      // With a stream of its own, a walk is the same however far the one before it went.
      StreamDraws below{Stream(block.key, i)};
      add_single_walk(walk, stepper->has_targets(), block, below, found);
    }
  }

  static Cost cost(const Workload& work) { return S::Walk::cost(work); }
};

/// Follows a crowd that has just begun with that census, and adds those that count.
void add_crowd(auto& crowd, Census now, bool has_targets, const Block& block, BlockResult& found) {
  std::uint64_t succeeded = now.succeeded;
  follow(
      block, block.steps->list(), now.going > 0,
      [&](std::int64_t /*taken*/) {
        now = crowd.step();
        succeeded += now.succeeded;
        return now.going > 0;
      },
      [&](std::size_t listed) {
        found.add_survivors(listed, succeeded + (has_targets ? 0 : now.going));
        return succeeded + now.going > 0;
      });
}

/// Calls `visit(group, size)` for groups of `most` walks, and one of the rest.
void for_each_group(const Block& block, std::uint64_t walks, std::uint64_t most,
                    const auto& visit) {
  for (std::uint64_t done = 0; done < walks; done += most) {
    if (done > 0) block.progress(static_cast<double>(done) / static_cast<double>(walks));
    visit(done / most, std::min(most, walks - done));
  }
}

/// The walks of Reference, taken by whole crowds at a time.
template <Stepper S>
struct Walkers {
  const S* stepper = nullptr;
  Machine machine{};
  S::Crowd crowd{*stepper, machine};

  void operator()(const Block& block, BlockResult& found) {
    for_each_group(
        block, block.walks, S::Crowd::kMostWalks, [&](std::uint64_t group, std::uint64_t size) {
          add_crowd(crowd, crowd.begin(block, group, size), stepper->has_targets(), block, found);
        });
  }

  static Cost cost(const Workload& work) { return S::Crowd::cost(work); }
};

/// Pairs of walks from one start, in which the second takes the opposite of each move of the first.
template <std::same_as<BoardStepper> S>
struct Antithetic {
  using Use = SlicedCrowd::Use;

  const S* stepper = nullptr;
  Machine machine{};
  SlicedCrowd first{*stepper, machine, Use::paired};
  SlicedCrowd second{*stepper, machine, Use::mirrored};

  void operator()(const Block& block, BlockResult& found) {
    // The lost keep their places, and a group ends with its last walk, so it is small.
    constexpr std::uint64_t kPairsInAGroup = 4 * kPackWalks;
    for_each_group(block, (block.walks + 1) / 2, kPairsInAGroup,
                   [&](std::uint64_t group, std::uint64_t pairs) {
                     add_crowd(first, first.begin(block, group, pairs), false, block, found);
                     Census mirrored = second.begin(block, group, pairs);
                     if (group == 0 && block.walks % 2 != 0) {
                       second.drop_first();
                       --mirrored.going;
                     }
                     add_crowd(second, mirrored, false, block, found);
                   });
  }

  static Cost cost(const Workload& work) { return SlicedCrowd::cost(work, Use::paired); }
};

std::string why_no_mirror(const Model& model) {
  if (!is_plain_board(model)) return "it is only for a plain rectangle";
  const std::span<const Move> moves = model.geometry()->moves.list();
  for (const Move& move : moves) {
    const Move mirror{-move.rows, -move.cols, move.weight};
    if (std::find(moves.begin(), moves.end(), mirror) != moves.end()) continue;
    return fmt::format(
        "it pairs each move with its mirror, and {}:{} has no mirror {}:{} of the same weight",
        move.rows, move.cols, mirror.rows, mirror.cols);
  }
  return {};
}

/// A fixed number of walkers, of which each that is settled starts again where a survivor stands.
/// The product of the shares that survive each step is unbiased (Del Moral, 2004).
template <Stepper S>
struct FlemingViot {
  const S* stepper = nullptr;
  Machine machine{};
  S::RestartingCrowd crowd{*stepper, machine};

  /// A run that is too large for one crowd is made of several populations of like size.
  void operator()(const Block& block, BlockResult& found) {
    const std::uint64_t groups = (block.walks - 1) / WalkerBlock::kMostWalks + 1;
    found.estimates.assign(block.steps->size(), 0.0);
    for (std::uint64_t group = 0; group < groups; ++group) {
      if (group > 0) block.progress(static_cast<double>(group) / static_cast<double>(groups));
      add_population(block, group, (block.walks + group) / groups, found);
    }
    for (Probability& sum : found.estimates) sum /= static_cast<double>(block.walks);
  }

  static Cost cost(const Workload& work) { return S::RestartingCrowd::cost(work); }

  /// Adds the estimates of one population, each times its size.
  void add_population(const Block& block, std::uint64_t group, std::size_t size,
                      BlockResult& found) {
    // The crowd's own streams count up from 0.
    RandomWords random(block.key, ~group);
    Census now = crowd.begin(block, group, size);
    // The weights of all that go on, and of all that have succeeded.
    Probability going = static_cast<double>(now.going);
    Probability succeeded = static_cast<double>(now.succeeded);
    const auto share = [&](std::uint64_t count) {
      return static_cast<double>(count) / static_cast<double>(size);
    };
    follow(
        block, block.steps->list(), now.going > 0,
        [&](std::int64_t /*taken*/) {
          // From a random first one, each survivor is as likely to be copied as any other.
          if (now.going < size) crowd.restart(random.below(now.going));
          now = crowd.step();
          if (now.succeeded > 0) succeeded += going * share(now.succeeded);
          going *= share(now.going);
          return now.going > 0;
        },
        [&](std::size_t listed) {
          found.estimates[listed] += stepper->has_targets() ? succeeded : succeeded + going;
          return true;
        });
  }
};

/// Sequential importance sampling. It gives the mean of the weights, and of their squares.
template <Stepper S, Steering kSteering>
struct WeightedWalks {
  const S* stepper = nullptr;
  Machine machine{};
  S::WeightedCrowd crowd{*stepper, kSteering};

  void operator()(const Block& block, BlockResult& found) {
    const std::span<const std::int64_t> listed = block.steps->list();
    found.estimates.assign(listed.size(), 0.0);
    found.mean_squares.assign(listed.size(), 0.0);
    const std::size_t together = kWalksForEachStep ? 1 : listed.size();
    for (std::size_t first = 0; first < listed.size(); first += together) {
      for_each_group(block, block.walks, S::WeightedCrowd::kMostWalks,
                     [&](std::uint64_t group, std::uint64_t size) {
                       crowd.begin(block, group, size, listed[first + together - 1]);
                       add_group(block, listed.subspan(first, together), first, found);
                     });
    }
    for (Probability& sum : found.estimates) sum /= static_cast<double>(block.walks);
    for (Probability& sum : found.mean_squares) sum /= static_cast<double>(block.walks);
  }

  static Cost cost(const Workload& work) {
    Cost cost = S::WeightedCrowd::cost(work, kSteering);
    if (kWalksForEachStep) cost.seconds *= static_cast<double>(work.batch->steps.size());
    return cost;
  }

  /// A guide steers for one number of steps.
  static constexpr bool kWalksForEachStep = kSteering == Steering::guide;

  /// `listed` are the block's listed steps from the one with the index `first` on.
  void add_group(const Block& block, std::span<const std::int64_t> listed, std::size_t first,
                 BlockResult& found) {
    follow(
        block, listed, true,
        [&](std::int64_t taken) { return crowd.step(listed.back() - taken - 1); },
        [&](std::size_t index) {
          Probability sum;
          Probability squares;
          crowd.for_each_weight([&](Probability weight) {
            sum += weight;
            squares += weight * weight;
          });
          found.estimates[first + index] += sum;
          found.mean_squares[first + index] += squares;
          return true;
        });
  }
};

/// Rosenbluth and Rosenbluth (1955): a walk picks among the moves that are not lost, and its weight
/// is multiplied by their share.
template <Stepper S>
using Rosenbluth = WeightedWalks<S, Steering::legal_moves>;

/// A guide steers the walks towards the states from which they are likely to count.
template <ListingStepper S>
using Importance = WeightedWalks<S, Steering::guide>;

/// A count of plain walks, which for a total becomes their mean.
Estimator counting(std::string name, const Sampler& sampler, Budgeting budget) {
  const Estimator mean{
      name, sampler, &total_noise(), {.runs = kEvenRuns, .largest_trial = budget.largest_trial}};
  return {std::move(name), sampler, &binomial_noise(), budget,
          std::make_shared<const Estimator>(mean)};
}

/// Deals the walks to the parts of a mixture and to the layouts, and calls `take(case, walks)` for
/// each that gets any.
void deal_walks(const Case& problem, std::uint64_t walks, const DrawBelow& below,
                const std::function<void(const Case&, std::uint64_t)>& take) {
  if (const std::span<const Start::Part> parts = problem.start.parts(); !parts.empty()) {
    std::vector<double> bounds(parts.size());
    std::transform_inclusive_scan(parts.begin(), parts.end(), bounds.begin(), std::plus(),
                                  std::mem_fn(&Start::Part::chance));
    std::vector<std::uint64_t> walks_by_part(parts.size());
    for (std::uint64_t i = 0; i < walks; ++i) {
      const double drawn = static_cast<double>(below(std::int64_t{1} << 53)) * 0x1p-53;
      ++walks_by_part[std::upper_bound(bounds.begin(), bounds.end() - 1, drawn) - bounds.begin()];
    }
    for (std::size_t i = 0; i < parts.size(); ++i)
      deal_walks({problem.model, parts[i].start, problem.question}, walks_by_part[i], below, take);
    return;
  }
  const auto layouts = static_cast<std::int64_t>(layouts_of(problem.model));
  std::map<std::int64_t, std::uint64_t> walks_by_layout;
  if (layouts == 1) walks_by_layout[0] = walks;
  for (std::uint64_t i = 0; layouts > 1 && i < walks; ++i) ++walks_by_layout[below(layouts)];
  for (const auto& [layout, share] : walks_by_layout)
    take({problem.model.layout(layout, problem.start), problem.start, problem.question}, share);
}

}  // namespace

Estimator reference_method() {
  return counting("reference", for_any_question(sampler_of<Reference>(), long_walks(false)),
                  {.block_walks = 4096});
}

Estimator walkers_method() {
  return counting("walkers", for_any_question(sampler_of<Walkers>(), long_walks(true)),
                  {.block_walks = WalkerBlock::kMostWalks, .largest_trial = 10'000'000});
}

Estimator antithetic_method() {
  Sampler::Parts parts = sampler_of<Antithetic>();
  parts.why_not_for = why_no_mirror;
  return {"antithetic", parts, &paired_noise(), {.runs = kEvenRuns, .largest_trial = 1'000'000}};
}

Estimator fleming_viot_method() {
  return {"fleming-viot", sampler_of<FlemingViot>(), &unguided_noise(), {.runs = kEvenRuns}};
}

Estimator rosenbluth_method() {
  Sampler::Parts parts = sampler_of<Rosenbluth>();
  parts.weighs_walks = true;
  return {"rosenbluth", parts, &unguided_noise(), {.runs = kEvenRuns}};
}

Estimator importance_method() {
  Sampler::Parts parts = sampler_of<Importance>();
  parts.weighs_walks = true;
  return {"importance", parts, &guided_noise(), {.runs = kEvenRuns}};
}

}  // namespace knightwalk::sim_detail

namespace knightwalk {

using namespace sim_detail;

Sample sample_single_walks(const Case& problem, std::uint64_t walks, const DrawBelow& below) {
  if (has_layers(problem.question)) {
    problem.model.require_question(problem.question);
    WalkSums sums(1);
    deal_walks(problem, walks, below, [&](const Case& part, std::uint64_t share) {
      add_long_walks(part, share, below, sums);
    });
    return sums.samples(problem, walks).front();
  }
  const Steps steps{problem.steps()};
  BlockResult found{.survivors = {0}};
  deal_walks(problem, walks, below, [&](const Case& part, std::uint64_t share) {
    const Block block{.starts = {&part.start, 1}, .steps = &steps};
    with_stepper(part.model, [&]<class S>() {
      const S stepper(part.model);
      typename S::Walk walk(stepper);
      for (std::uint64_t i = 0; i < share; ++i)
        add_single_walk(walk, stepper.has_targets(), block, below, found);
    });
  });
  return Sample::of(Tally{walks, found.survivors.front()});
}

Tally count_single_walks(const Case& problem, std::uint64_t walks, const DrawBelow& below) {
  if (problem.quantity().is_total())
    throw BadInput("a total cannot be counted; call sample_single_walks()");
  const Sample sample = sample_single_walks(problem, walks, below);
  if (sample.undecided.is_zero()) return {walks, sample.survivors.value()};
  throw TooExpensive("some walks last too long to follow", "give a number of `steps`");
}

Estimator plain_walks(std::string name,
                      std::function<Sample(const Case&, std::uint64_t, Stream&)> run,
                      std::uint64_t block_walks) {
  const auto put = [run = std::move(run)](const Case& problem, const Block& block,
                                          std::size_t listed, BlockResult& found) {
    Stream random(block.key);
    record(run(problem, block.walks, random), block, listed, found);
  };
  return counting(std::move(name), case_by_case(put), {.block_walks = block_walks});
}

}  // namespace knightwalk
