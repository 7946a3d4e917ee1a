// Plain walks for totals, for times and for ever. Whatever rule cuts a walk off, the walk is then
// undecided, so no rule can bias a result.
#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <optional>

#include "sim/src/alias/timed_crowd.hpp"
#include "sim/src/ever/kernels.hpp"
#include "sim/src/ever/leaps.hpp"

namespace knightwalk::sim_detail {
namespace {

/// The discount at which a walk is followed no further.
constexpr double kLeastWeight = 0x1p-60;
/// The moves after which a walk is cut off, unless the model is large.
constexpr double kUsualMoves = 0x1p20;

/// The moves that the next walk of a block may take, after so many of those before it were cut off.
/// Each of those took the whole limit, so it falls as they mount, and to nothing once they are
/// most.
double moves_allowed(double most, double cut_off, double walks) {
  constexpr double kTolerated = 8;
  if (cut_off >= 3 && 2 * cut_off > walks) return 0;
  return cut_off <= kTolerated ? most : std::max(1024.0, most * kTolerated / cut_off);
}

/// What the threads that walk on one model share.
template <Stepper S>
struct Terrain {
  explicit Terrain(const Model& given) : model(given), stepper(given) {
    if constexpr (ListingStepper<S>) {
      const double mean = longest_mean_length(model);
      most_moves = std::max(kUsualMoves, 64 * (std::isfinite(mean) ? mean : model.size().states));
    } else {
      most_moves =
          S::is_serial(model) ? 0x1p14 : (stepper.program() != nullptr ? kUsualMoves : 0x1p17);
    }
  }

  [[nodiscard]] const TrapSearch& traps() const {
    return lazy_traps.get([&] { return TrapSearch(model, ListingStepper<S>); });
  }

  /// A crowd tells only how many still go, and takes every step of a stay.
  [[nodiscard]] bool suits_crowds(const Question& longest) const {
    const bool is_total = longest.quantity.is_total();
    if (!ListingStepper<S> ||
        (is_total && (!longest.quantity.reward().is_time() || model.has_rates())))
      return false;
    if constexpr (std::same_as<S, ChainStepper>) {
      if (stepper.has_long_stays(is_total)) return false;
    }
    return is_total || !traps().holds_crowds();
  }

  Model model;
  S stepper;
  double most_moves = 0;
  Lazy<TrapSearch> lazy_traps;
  Lazy<TimedRows> timed_rows;
};

/// The total that a walk has earned, and the discount of its next step.
class Earnings {
 public:
  explicit Earnings(double discount, bool has_rates = false)
      : factor_(has_rates ? 1 : 1 / (1 + discount)),
        fading_(has_rates || discount == 0 ? discount : portable_log1p(discount)),
        first_loss_(discount * factor_) {}

  void earn(double reward) {
    total += weight * reward;
    weight *= factor_;
  }

  /// In each of that many steps, or units of time. With a discount they may be infinitely many.
  void earn(double reward, double steps) {
    if (fading_ == 0) {
      total += reward * steps;
      return;
    }
    const double x = std::min(steps * fading_, 700.0);
    const double spent =
        x < 1e-3 ? x * (1 - x * (0.5 - x * (1.0 / 6 - x / 24))) : 1 - portable_exp(-x);
    total += weight * reward * spent / first_loss_;
    weight *= portable_exp(-x);
  }

  double total = 0;
  double weight = 1;

 private:
  double factor_;
  /// How fast the logarithm of the weight falls, and how fast the weight does at first.
  double fading_;
  double first_loss_;
};

/// Takes the walks of one block, one at a time, and adds them to the sums.
template <Stepper S>
class SingleWalks {
 public:
  SingleWalks(const Terrain<S>& terrain, const Block& block, WalkSums& sums)
      : terrain_(&terrain),
        block_(&block),
        sums_(&sums),
        reward_(block.quantity.is_total() ? block.quantity.reward() : Reward::time()),
        leaps_(terrain.stepper),
        traps_(block.steps->has_ever() ? &terrain.traps() : nullptr),
        most_moves_(terrain.most_moves),
        step_length_(terrain.model.has_rates() ? 0 : 1),
        nothing_earned_(block.quantity.discount(), terrain.model.has_rates()) {}

  void take(auto& below) {
    begin(below);
    if (!add_finite_horizons(below)) return;
    if (!block_->steps->has_ever()) return;
    const double last_move =
        moves_ + (sums_->is_endless ? 0 : moves_allowed(most_moves_, cut_off_, walks_));
    block_->quantity.is_total() ? end_total(last_move, below) : end_chance(last_move, below);
  }

  /// Follows a walk that does not count, for at most that many moves. Returns the share of the time
  /// that they took it through, which is 1 if it ended.
  double share_of(double time, double most_moves, auto& below) {
    begin(below);
    for (const double last = moves_ + most_moves; fate_ == Fate::goes_on && clock_ < time;) {
      if (moves_ >= last) return clock_ / time;
      advance(time, below);
    }
    return 1;
  }

  void limit_moves(double most) { most_moves_ = std::min(most_moves_, most); }
  [[nodiscard]] double moves() const { return moves_; }
  [[nodiscard]] bool has_cut_off() const { return cut_off_ > 0; }

 private:
  void begin(auto& below) {
    fate_ = leaps_.begin(block_->start(), below);
    earned_ = nothing_earned_;
    leap_.reset();
    clock_ = 0;
    ++walks_;
  }

  Leap& leap(auto& below) {
    if (leap_) return *leap_;
    ++moves_;
    poll();
    leap_ = leaps_.leap(reward_, below);
    due_ = clock_ + leap_->stays;
    return *leap_;
  }

  /// A leap of which only the fate counts, and whether it stays for ever.
  Leap dash(auto& below) {
    if constexpr (!std::same_as<Leaps<S>, GeneratorLeaps>) {
      return leap(below);
    } else {
      poll();
      return leap_ ? *leap_ : leaps_.dash(reward_, moves_, below);
    }
  }

  void poll() {
    if (moves_ < next_poll_) return;
    next_poll_ = moves_ + 65'536;
    block_->progress(walks_ / static_cast<double>(block_->walks));
  }

  /// Takes the stays of a leap, but none past `until`, or else its last step. What a stay earns
  /// goes by its own length, which the clock may be too coarse to show.
  void advance(double until, auto& below) {
    Leap& next = leap(below);
    if (next.stays > 0) {
      const double length = due_ <= until ? next.stays : until - clock_;
      earned_.earn(next.of_a_stay, length);
      if (std::isfinite(next.stays)) next.stays -= length;
      clock_ = std::min(due_, until);
      return;
    }
    earned_.earn(next.of_the_step);
    fate_ = next.fate;
    leap_.reset();
    clock_ += step_length_;
  }

  /// Returns whether the walk outlasts them.
  bool add_finite_horizons(auto& below) {
    const bool is_total = block_->quantity.is_total();
    const Fate counting = terrain_->stepper.has_targets() ? Fate::succeeds : Fate::goes_on;
    const double last_move = moves_ + 10 * kMostEvents * (S::is_serial(terrain_->model) ? 0.01 : 1);
    for (std::size_t index = 0; index < block_->steps->finite_size(); ++index) {
      const double until = block_->steps->horizon(index).length();
      while (fate_ == Fate::goes_on && clock_ < until) {
        if (moves_ > last_move) refuse_events();
        advance(until, below);
      }
      const double value = is_total ? earned_.total : (fate_ == counting ? 1 : 0);
      if (fate_ != Fate::goes_on) {
        sums_->add_from(index, value);
        return false;
      }
      sums_->add(index, value, value * value);
    }
    return true;
  }

  void end_total(double last_move, auto& below) {
    // The square of a longer stay's total could overflow.
    constexpr double kLongestStay = 1e40;
    const bool has_discount = block_->quantity.discount() > 0;
    if (!has_discount && fate_ == Fate::goes_on && traps_->may_last(leaps_.state())) {
      sums_->is_endless = true;
      return;
    }
    while (fate_ == Fate::goes_on && earned_.weight > kLeastWeight &&
           (leap_ || moves_ < last_move)) {
      if (!has_discount && leap(below).stays > kLongestStay) {
        sums_->is_endless = sums_->is_endless || std::isinf(leap_->stays);
        break;
      }
      advance(HUGE_VAL, below);
    }
    sums_->add_from(block_->steps->size() - 1, earned_.total);
    if (fate_ != Fate::goes_on) return;
    sums_->cut_off += earned_.weight;
    cut_off_ += earned_.weight > kLeastWeight ? 1 : 0;
  }

  void end_chance(double last_move, auto& below) {
    const Fate of_the_trapped = terrain_->stepper.has_targets() ? Fate::fails : Fate::succeeds;
    while (fate_ == Fate::goes_on) {
      if (traps_->is_settled(leaps_.state())) {
        fate_ = of_the_trapped;
      } else if (moves_ < last_move) {
        const Leap next = dash(below);
        fate_ = std::isinf(next.stays) ? of_the_trapped : next.fate;
        leap_.reset();
      } else {
        ++sums_->cut_off;
        ++cut_off_;
        return;
      }
    }
    if (fate_ == Fate::succeeds) sums_->add_from(block_->steps->size() - 1, 1);
  }

  const Terrain<S>* terrain_;
  const Block* block_;
  WalkSums* sums_;
  Reward reward_;
  Leaps<S> leaps_;
  const TrapSearch* traps_;
  double most_moves_;
  double step_length_;
  Earnings nothing_earned_;
  double walks_ = 0;
  double moves_ = 0;
  double cut_off_ = 0;
  double next_poll_ = 65'536;

  // Of the walk that is under way.
  Fate fate_ = Fate::goes_on;
  Earnings earned_{0};
  std::optional<Leap> leap_;
  /// The steps or the time so far, and those by the end of the leap's stays.
  double clock_ = 0;
  double due_ = 0;
};

struct WordDraws {
  RandomWords words;
  std::int64_t operator()(std::int64_t count) {
    return static_cast<std::int64_t>(words.below(count));
  }
};

/// Whether the graph shows that some walks of the block's total never end.
template <Stepper S>
bool is_endless(const Terrain<S>& terrain, const Block& block) {
  if (!block.quantity.is_total() || block.quantity.discount() > 0 || !block.steps->has_ever())
    return false;
  // On a plain board either all walks end or none does.
  if constexpr (std::same_as<S, BoardStepper>) {
    return std::isinf(longest_mean_length(terrain.model));
  } else if constexpr (ListingStepper<S>) {
    const ListedStarts starts = terrain.stepper.starts(block.start());
    for (std::size_t i = 0; i < starts.size(); ++i) {
      if (terrain.traps().may_last(starts[i])) return true;
    }
  }
  return false;
}

/// Follows a crowd that has just begun with that census, for `time` or for the probability. Each
/// walk that still goes adds a step's discount to its total. Returns how many were cut off.
std::uint64_t add_long_crowd(auto& crowd, Census now, double most_steps, const Block& block,
                             WalkSums& sums) {
  const bool is_total = block.quantity.is_total();
  Earnings of_one(block.quantity.discount());
  KahanSum totals;
  KahanSum squares;
  if (!is_total) totals.add(static_cast<double>(now.succeeded));
  double taken = 0;
  const auto step = [&] {
    if (static_cast<std::int64_t>(++taken) % 256 == 0) block.progress(0);
    const double earned = static_cast<double>(now.going) * of_one.weight;
    now = crowd.step();
    totals.add(is_total ? earned : static_cast<double>(now.succeeded));
    squares.add(earned * (2 * of_one.total + of_one.weight));
    of_one.earn(1);
  };
  const std::span<const std::int64_t> listed = block.steps->list();
  for (std::size_t index = 0; is_total && index < listed.size(); ++index) {
    while (now.going > 0 && taken < static_cast<double>(listed[index])) step();
    sums.add(index, totals.value(), squares.value());
  }
  if (!block.steps->has_ever() || sums.is_endless) return 0;
  while (now.going > 0 && taken < most_steps && of_one.weight > kLeastWeight) step();
  sums.add(listed.size(), totals.value(), squares.value());
  sums.cut_off += static_cast<double>(now.going) * of_one.weight;
  return of_one.weight > kLeastWeight ? now.going : 0;
}

template <Stepper S>
struct LongWalks {
  std::shared_ptr<const Terrain<S>> terrain;
  Machine machine{};
  bool takes_crowds = false;
  std::optional<typename S::Crowd> crowd{};
  TimedCrowd timed_crowd{machine};

  /// A probability takes other walks for ever than for its times, so that neither depends on
  /// whether the other is listed.
  void operator()(const Block& block, BlockResult& found) {
    const auto answer = [&](const Steps& steps, std::size_t first) {
      Block part = block;
      part.steps = &steps;
      for (const Sample& sample : samples_of(part)) record(sample, block, first++, found);
    };
    if (block.quantity.is_total()) return answer(*block.steps, 0);
    if (block.steps->has_times()) answer(block.steps->finite().value(), 0);
    if (block.steps->has_ever()) answer({Horizon::ever()}, block.steps->size() - 1);
  }

  std::vector<Sample> samples_of(const Block& block) {
    WalkSums sums(block.steps->size());
    sums.is_endless = is_endless(*terrain, block);
    if (!add_timed_crowds(block, sums) && (!sums.is_endless || block.steps->size() > 1)) {
      const bool by_crowds = takes_crowds && !block.steps->has_times() &&
                             terrain->suits_crowds(block.longest()) &&
                             (sums.is_endless || walks_end(block));
      by_crowds ? add_crowds(block, sums) : add_singly(block, sums);
    }
    return sums.samples({terrain->model, block.start(), block.longest()}, block.walks);
  }

  /// Returns whether they can take the block.
  bool add_timed_crowds([[maybe_unused]] const Block& block, [[maybe_unused]] WalkSums& sums) {
    if constexpr (std::same_as<S, ChainStepper>) {
      if (!takes_crowds || !block.steps->has_times() || block.quantity.is_total()) return false;
      const S& stepper = terrain->stepper;
      const TimedRows& rows = terrain->timed_rows.get([&] { return TimedRows(stepper); });
      std::size_t listed = 0;
      for (const std::uint64_t count :
           timed_crowd.count(rows, stepper.starts(block.start()), block))
        sums.add(listed++, static_cast<double>(count), 0);
      return true;
    }
    return false;
  }

  void add_singly(const Block& block, WalkSums& sums) const {
    SingleWalks<S> walks(*terrain, block, sums);
    for (std::uint64_t i = 0; i < block.walks; ++i) {
      if (i % 4096 == 4095)
        block.progress(static_cast<double>(i) / static_cast<double>(block.walks));
      // With numbers of its own, a walk is the same however far the one before it went.
      WordDraws below{RandomWords(block.key, i)};
      walks.take(below);
    }
  }

  /// A crowd would take thousands of walks to the limit before it gave up, so a walk that does not
  /// count goes first.
  [[nodiscard]] bool walks_end(const Block& block) const {
    if (!block.steps->has_ever() || std::isfinite(longest_mean_length(terrain->model))) return true;
    WalkSums ignored(block.steps->size());
    SingleWalks<S> walks(*terrain, block, ignored);
    WordDraws below{RandomWords(block.key, ~std::uint64_t{0})};
    for (int i = 0; i < 3 && !walks.has_cut_off(); ++i) walks.take(below);
    return !walks.has_cut_off();
  }

  void add_crowds(const Block& block, WalkSums& sums) {
    if (!crowd) crowd.emplace(terrain->stepper, machine);
    constexpr std::uint64_t kMost = S::Crowd::kMostWalks;
    std::uint64_t cut_off = 0;
    for (std::uint64_t done = 0; done < block.walks; done += kMost) {
      block.progress(static_cast<double>(done) / static_cast<double>(block.walks));
      const Census first = crowd->begin(block, done / kMost, std::min(kMost, block.walks - done));
      const double allowed = moves_allowed(terrain->most_moves, static_cast<double>(cut_off),
                                           static_cast<double>(done));
      cut_off += add_long_crowd(*crowd, first, allowed, block, sums);
    }
  }
};

template <Stepper S>
WalkPilot run_walk_pilot(const Model& model, const Quantity& quantity) {
  constexpr int kWalks = 64;
  const Terrain<S> terrain(model);
  const Start start = model.can_start(Start::uniform()) ? Start::uniform() : model.start_at(0);
  const Steps ever{Horizon::ever()};
  const Block block{.starts = {&start, 1}, .walks = kWalks, .steps = &ever, .quantity = quantity};
  WalkSums sums(1);
  SingleWalks<S> walks(terrain, block, sums);
  const double budget = std::min(terrain.most_moves, 8 * kUsualMoves);
  walks.limit_moves(budget);
  WordDraws below{RandomWords({})};
  int taken = 0;
  bool may_last = false;
  for (; taken < kWalks && walks.moves() < budget * (taken < 4 ? 2.5 : 0.125); ++taken) {
    sums.is_endless = false;
    walks.take(below);
    may_last = may_last || sums.is_endless;
  }
  // A few long walks among many short ones leave little undecided, but a long mean does.
  const double mean = walks.moves() / taken;
  return {mean, mean > budget / 8, terrain.suits_crowds(block.longest()), may_last};
}

template <Stepper S>
double run_event_pilot(const Case& problem) {
  constexpr int kWalks = 32;
  const Terrain<S> terrain(problem.model);
  const Steps steps{problem.horizon()};
  const Block block{.starts = {&problem.start, 1}, .walks = kWalks, .steps = &steps};
  WalkSums sums(1);
  SingleWalks<S> walks(terrain, block, sums);
  const double budget = S::is_serial(problem.model) ? 0x1p12 : 0x1p15;
  WordDraws below{RandomWords({})};
  double events = 0;
  int taken = 0;
  for (; taken < kWalks && walks.moves() < budget / 4; ++taken) {
    const double before = walks.moves();
    const double share = walks.share_of(problem.horizon().length(), budget, below);
    events += (walks.moves() - before) / std::max(share, 1e-30);
  }
  events /= taken;
  if (events <= budget) return events;
  // The pace of a walk that was cut short says nothing of when it would have ended.
  const WalkPilot to_the_end = walk_pilot(problem.model, {Reward::time()});
  const bool ends = !to_the_end.is_too_long && !to_the_end.may_last;
  return ends ? std::min(events, std::max(budget, to_the_end.moves)) : events;
}

/// Costs are asked for start after start, so pilots are remembered. A pilot follows from its model
/// and its key, so no result depends on what ran before.
template <class Run>
auto remembered(const Model& model, std::uint64_t key, Run run) {
  constexpr std::size_t kMostKept = 1U << 14U;
  struct Kept {
    std::invoke_result_t<Run> found{};
    /// Two generators may share a hash, but not the object that is their start.
    std::weak_ptr<const void> start;
  };
  thread_local std::map<std::pair<std::uint64_t, std::uint64_t>, Kept> kept;
  const auto* const generator = model.as<GeneratorModel>();
  const AnyState start = generator != nullptr ? generator->starts().front() : nullptr;
  const std::pair both{model.hash().value(), key};
  if (const auto known = kept.find(both);
      known != kept.end() && known->second.start.lock() == start)
    return known->second.found;
  const auto found = run();
  if (kept.size() >= kMostKept) kept.clear();
  kept[both] = {found, start};
  return found;
}

/// No walk is followed past kLeastWeight.
WalkLength discounted(WalkLength length, double discount) {
  if (discount == 0) return length;
  const double most = 42 / portable_log1p(discount);
  return {std::min(length.mean, most), std::min(length.decay, most / 10)};
}

template <Stepper S>
Cost cost_of_leaps(const Workload& work) {
  return work.batch->model.as<PrismModel>() != nullptr ? PrismCrowd::cost(work)
                                                       : S::Walk::cost(work);
}

template <Stepper S>
Cost cost_in_steps(Workload work, bool takes_crowds) {
  const Batch& batch = *work.batch;
  const Quantity& quantity = batch.quantity;
  const ModelSize size = batch.model.size();
  bool by_crowds = ListingStepper<S> && (!quantity.is_total() || quantity.reward().is_time());
  Cost search;
  if (batch.steps.has_ever()) {
    const double bound = longest_mean_length(batch.model);
    if (!std::same_as<S, BoardStepper> || std::isinf(bound)) {
      // A pilot may end before walks of a large lattice do.
      const bool is_too_large = std::isfinite(bound) && bound > kUsualMoves;
      const WalkPilot pilot =
          is_too_large ? WalkPilot{bound / 4, false, by_crowds} : walk_pilot(batch.model, quantity);
      // A pilot's walk stops in a trap, but a total follows it through the listed steps.
      const bool has_steps = quantity.is_total() && !batch.steps.list().empty();
      const double moves =
          std::max(pilot.moves, has_steps ? static_cast<double>(batch.steps.list().back()) : 0);
      work.length = {moves, moves};
      by_crowds = pilot.suits_crowds && !pilot.is_too_long;
    }
    if (!batch.model.has_rates()) work.length = discounted(work.length, quantity.discount());
    if (ListingStepper<S> && std::isinf(bound))
      search.shared_bytes = 30 * std::min(size.transitions, TrapSearch::kMostTransitions);
  }
  constexpr double kSecondsOfALeap = std::same_as<S, ChainStepper> ? 3e-8 : 0;
  by_crowds = by_crowds && takes_crowds;
  Cost cost = by_crowds ? S::Crowd::cost(work) : cost_of_leaps<S>(work);
  if (by_crowds) {
    // A crowd goes on until its last walk ends.
    cost.seconds += std::ceil(work.walks / S::Crowd::kMostWalks) *
                    (3e-6 + 1e-7 * std::min(work.steps(), 10 * work.length.decay));
  } else {
    cost.seconds += 2e-6 + 4e-8 * work.walks + kSecondsOfALeap * work.walk_steps();
  }
  cost.shared_bytes += search.shared_bytes;
  return cost;
}

template <Stepper S>
Cost cost_of_long_walks(Workload work, bool takes_crowds) {
  const Batch& batch = *work.batch;
  if (!batch.steps.has_times()) return cost_in_steps<S>(work, takes_crowds);
  const double events = events_of_a_walk(batch);
  work.length = {events, events};
  Cost cost = cost_of_leaps<S>(work);
  cost.seconds = 2e-6 + 4e-8 * work.walks + cost.seconds + 3e-8 * work.walk_steps();
  if (std::same_as<S, ChainStepper> && takes_crowds && !batch.quantity.is_total())
    cost = TimedCrowd::cost(work);
  if (!batch.steps.has_ever()) return cost;
  const Batch for_ever{batch.model, batch.starts, {Horizon::ever()}, batch.quantity};
  const Cost more = cost_in_steps<S>({&for_ever, work.walks, work.length}, takes_crowds);
  return {cost.seconds + more.seconds, cost.bytes + more.bytes,
          cost.shared_bytes + more.shared_bytes};
}

}  // namespace

Sampler::Parts long_walks(bool takes_crowds) {
  const auto kernel = [=](const Model& model, const Machine& machine) {
    return with_stepper(model, [&]<class S>() -> Kernel {
      return LongWalks<S>{std::make_shared<const Terrain<S>>(model), machine, takes_crowds};
    });
  };
  const auto cost = [=](const Workload& work) {
    return with_stepper(work.batch->model,
                        [&]<class S>() { return cost_of_long_walks<S>(work, takes_crowds); });
  };
  return {kernel, cost};
}

void add_long_walks(const Case& problem, std::uint64_t walks, const DrawBelow& below,
                    WalkSums& sums) {
  const Steps steps{problem.horizon()};
  const Block block{.starts = {&problem.start, 1},
                    .walks = walks,
                    .steps = &steps,
                    .quantity = problem.quantity()};
  with_stepper(problem.model, [&]<class S>() {
    const Terrain<S> terrain(problem.model);
    sums.is_endless = sums.is_endless || is_endless(terrain, block);
    SingleWalks<S> single(terrain, block, sums);
    for (std::uint64_t i = 0; i < walks && !sums.is_endless; ++i) single.take(below);
  });
}

WalkPilot walk_pilot(const Model& model, const Quantity& quantity) {
  return remembered(model, quantity.fingerprint(), [&] {
    const Model layout = model.layout(0);
    return with_stepper(layout, [&]<class S>() { return run_walk_pilot<S>(layout, quantity); });
  });
}

double events_of_a_walk(const Batch& batch) {
  if (!batch.steps.has_times()) return 0;
  const Model& model = batch.model;
  const double time = batch.steps.times().back();
  // A pilot would read the whole of a large model, for each start.
  const ModelSize size = model.size();
  if (std::isfinite(size.states) && size.states > 1e3 && size.fastest * time <= kMostEvents &&
      batch.starts.front().is_fixed())
    return events_of_a_walk({model, {Start::uniform()}, batch.steps});
  const Start& first = batch.starts.front();
  const Case problem{model, first.is_mixture() ? first.parts().front().start : first,
                     Horizon::at(time)};
  Fingerprint key = Fingerprint().add(std::bit_cast<std::uint64_t>(time));
  problem.start.add_to(key);
  return remembered(model, key.value(), [&] {
    return with_stepper(model, [&]<class S>() { return run_event_pilot<S>(problem); });
  });
}

}  // namespace knightwalk::sim_detail
