/// A stepper is how one kind of model moves a walker, and how it splits a count among successors.
/// Each method is written once, over the roles that the concept below lists.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "knightwalk/base/sums.hpp"
#include "knightwalk/sim/sampler.hpp"

namespace knightwalk::sim_detail {

/// Whether a walk is settled, as one that counts or one that does not.
enum class Fate : std::uint8_t { fails, succeeds, goes_on };

/// What the beginning, or one step, made of a crowd of walkers.
struct Census {
  std::uint64_t going = 0;
  /// Those that succeeded earlier are not among them.
  std::uint64_t succeeded = 0;
};

/// What steers weighted walks: only whether a successor is lost, or an estimate from a mesh.
enum class Steering { legal_moves, guide };

/// A stepper is immutable, and all threads share it. A role is a value that one thread works with.
/// rows.hpp builds roles from a state's row of successors; a stepper may bring faster ones. Each
/// role has a static cost().
template <class S>
concept Stepper = requires(const S stepper, const Model model, const S::Position at) {
  S(model);
  /// If so, only a walk that succeeds counts. Otherwise one that goes on counts too.
  { stepper.has_targets() } -> std::same_as<bool>;
  { stepper.fate(at) } -> std::same_as<Fate>;
  /// A walk begins on any one of these positions. They have size() and [].
  stepper.starts(Start());
  /// About how many states a walk from that start can be in, up to that many steps.
  { S::states_within(model, Start(), 1) } -> std::same_as<double>;
  /// Whether threads would only wait for each other.
  { S::is_serial(model) } -> std::same_as<bool>;

  /// One walker, with the caller's random numbers.
  typename S::Walk;
  /// Up to kMostWalks walkers that step together; and a kind whose settled ones can restart().
  typename S::Crowd;
  typename S::RestartingCrowd;
  /// Walkers that avoid being lost, and carry a weight to make up for it.
  typename S::WeightedCrowd;
  /// One step of an Occupancy, and the slots by which that finds equal positions.
  typename S::Spread;
  typename S::Slots;
};

/// A stepper whose states are known beforehand, so that it can also step backwards.
template <class S>
concept ListingStepper = Stepper<S> && requires {
  typename S::Mesh;
};

/// Walkers that are held as an Amount, a count or a weight, for each occupied state.
template <class S, class Amount>
class Occupancy {
 public:
  using Position = S::Position;
  struct Site {
    Position position;
    Amount amount;
  };

  explicit Occupancy(const S& stepper) : stepper_(&stepper), slots_(stepper) {}

  /// Forgets the run before.
  void clear() {
    slots_.clear();
    sites.clear();
    arrivals_.clear();
    succeeded = succeeding_ = {};
    failed = {};
  }

  void land(const Position& position, Amount amount) {
    if (amount == Amount()) return;
    const Fate fate = stepper_->fate(position);
    if (fate == Fate::goes_on) return arrive(position, amount);
    if (fate == Fate::fails) return fail(amount);
    succeeding_ += amount;
  }

  /// On a state whose walks are known to go on.
  void arrive(const Position& position, Amount amount) {
    std::uint32_t& slot = slots_[position];
    if (slot != 0) {
      arrivals_[slot - 1].amount += amount;
    } else {
      arrivals_.push_back({position, amount});
      slot = arrivals_.size();
    }
  }

  void fail([[maybe_unused]] Amount amount) {
    if constexpr (std::same_as<Amount, Probability>) {
      if (counts_failures()) failed.add(amount.to_double());
    }
  }
  /// Once half has failed, the rest tells the estimate more precisely.
  [[nodiscard]] bool counts_failures() const { return failed.value() < 0.5; }

  /// The arrivals become the sites, in the order in which they were first reached.
  void end_step() {
    slots_.release(arrivals_);
    sites.swap(arrivals_);
    arrivals_.clear();
    succeeded += std::exchange(succeeding_, {});
  }

  /// The sum over the sites.
  [[nodiscard]] Amount going() const { return sum_of(sites); }

  std::vector<Site> sites;
  Amount succeeded{};
  /// Only of weights.
  KahanSum failed;

 private:
  /// By halves, so that rounding does not grow with the number of sites.
  static Amount sum_of(std::span<const Site> some) {
    if (some.size() > 8)
      return sum_of(some.first(some.size() / 2)) + sum_of(some.subspan(some.size() / 2));
    Amount sum{};
    for (const Site& site : some) sum += site.amount;
    return sum;
  }

  const S* stepper_;
  S::Slots slots_;
  std::vector<Site> arrivals_;
  Amount succeeding_{};
};

/// A slot, at first 0, for each state of a stepper that numbers them. Time and memory go by the
/// states that are reached, and not by the model.
template <class S>
class PagedSlots {
 public:
  explicit PagedSlots(const S& stepper) : stepper_(&stepper) {}

  void clear() {
    for (const std::size_t page : used_pages_) page_starts_[page] = 0;
    used_pages_.clear();
    slots_.assign(1, 0);  // So that no page starts at 0.
    page_starts_.resize(stepper_->states() / kPageSlots + 1);
  }

  std::uint32_t& operator[](S::Position position) {
    const std::size_t index = stepper_->index_of(position);
    if (page_starts_[index / kPageSlots] == 0) add_page(index / kPageSlots);
    return slots_[page_starts_[index / kPageSlots] + index % kPageSlots];
  }

  /// Sets the slots of those sites to 0 again.
  void release(const auto& sites) {
    for (const auto& site : sites) (*this)[site.position] = 0;
  }

 private:
  static constexpr std::size_t kPageSlots = 256;

  [[gnu::noinline]] void add_page(std::size_t page) {
    page_starts_[page] = slots_.size();
    used_pages_.push_back(page);
    slots_.resize(slots_.size() + kPageSlots);
  }

  const S* stepper_;
  std::vector<std::uint32_t> page_starts_;
  std::vector<std::size_t> used_pages_;
  std::vector<std::uint32_t> slots_;
};

/// The runs of a method that shares its walks among them. Round budgets divide evenly.
inline constexpr std::uint64_t kEvenRuns = 20;

}  // namespace knightwalk::sim_detail
