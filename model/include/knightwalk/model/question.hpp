/// What is asked of a model: a quantity, and how far the walk is followed.
#pragma once

#include <bit>
#include <cmath>
#include <compare>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/base/setting.hpp"
#include "knightwalk/model/reward.hpp"

namespace knightwalk {

/// A number of steps; a time, for a model with rates; or ever. They are ordered in that way too.
class Horizon {
 public:
  constexpr Horizon(std::int64_t steps) : value_(steps) {}  // NOLINT(*-explicit-*)
  /// The time stands for its shortest decimal, and infinity for ever. Throws BadInput unless it is
  /// one of those, 0, or from kLeastTime to kMaxTime.
  [[nodiscard]] static Horizon at(double time);
  [[nodiscard]] static constexpr Horizon ever() { return {Kind::ever, 0}; }

  [[nodiscard]] constexpr bool is_steps() const { return kind_ == Kind::steps; }
  [[nodiscard]] constexpr bool is_time() const { return kind_ == Kind::time; }
  [[nodiscard]] constexpr bool is_ever() const { return kind_ == Kind::ever; }
  /// Throws for a time and for ever, so a method that counts steps refuses those without a test.
  [[nodiscard]] std::int64_t steps() const {
    if (!is_steps()) refuse();
    return value_;
  }
  /// The steps, the time, or infinity.
  [[nodiscard]] double length() const {
    if (is_time()) return std::bit_cast<double>(value_);
    return is_ever() ? HUGE_VAL : static_cast<double>(value_);
  }

  friend constexpr auto operator<=>(const Horizon&, const Horizon&) = default;

 private:
  enum class Kind : std::uint8_t { steps, time, ever };

  constexpr Horizon(Kind kind, std::int64_t value) : kind_(kind), value_(value) {}
  [[noreturn]] void refuse() const;

  Kind kind_ = Kind::steps;
  /// A time is held as its bits, which are in the same order.
  std::int64_t value_;
};

/// What a walk comes to, whose mean is sought. Immutable, cheap to copy, and compared by its
/// values.
class Quantity {
 public:
  /// The probability that the walk is not lost. If the model has targets, that it has reached one.
  Quantity() = default;
  /// The total of the reward until the walk ends or the horizon comes. What is earned j steps from
  /// the start counts (1 + discount)^-j, and at the time t it counts exp(-discount t). Without a
  /// horizon or a discount, the mean is infinite if the walk may never end.
  ///
  /// `origin` is the value of the option that chooses the reward again, if that is not its name.
  /// Throws BadInput unless the discount is 0, or from kLeastDiscount to kMaxDiscount.
  Quantity(Reward reward, double discount = 0, std::string origin = {});  // NOLINT(*-explicit-*)

  /// Whether it is the total of a reward, and no probability.
  [[nodiscard]] bool is_total() const { return total_ != nullptr; }
  /// Only for a total.
  [[nodiscard]] const Reward& reward() const { return total_->reward; }
  /// It stands for its shortest decimal.
  [[nodiscard]] double discount() const { return total_ ? total_->discount : 0; }
  /// "probability" or "mean".
  [[nodiscard]] std::string_view noun() const { return total_ ? "mean" : "probability"; }

  /// The options that choose it again. Empty for the probability.
  [[nodiscard]] Settings settings() const;
  /// 0 for the probability.
  [[nodiscard]] std::uint64_t fingerprint() const { return total_ ? total_->fingerprint : 0; }
  /// The probability adds nothing, since stores hold hashes of its cases.
  void add_to(Fingerprint& hash) const {
    if (total_) hash.add(fingerprint());
  }

  friend bool operator==(const Quantity& a, const Quantity& b) {
    return a.fingerprint() == b.fingerprint();
  }
  friend std::strong_ordering operator<=>(const Quantity& a, const Quantity& b) {
    return a.fingerprint() <=> b.fingerprint();
  }

 private:
  struct Total {
    Reward reward;
    double discount = 0;
    std::string origin;
    std::uint64_t fingerprint = 0;
  };

  std::shared_ptr<const Total> total_;
};

struct Question {
  // NOLINTBEGIN(*-explicit-*)
  Question(Horizon until, Quantity what = {}) : horizon(until), quantity(std::move(what)) {}
  Question(std::int64_t steps = 10) : horizon(steps) {}
  // NOLINTEND(*-explicit-*)

  Horizon horizon;
  Quantity quantity{};
  friend auto operator<=>(const Question&, const Question&) = default;
};

/// The horizons that a run reports: ascending, distinct, never empty. Cheap to copy.
///
/// The constructors throw BadInput for a negative count, one above kMaxSteps, more than
/// kMaxListedSteps horizons, or both steps and times.
class Steps {
 public:
  explicit Steps(std::vector<std::int64_t> counts, bool has_ever = false);
  explicit Steps(std::span<const Horizon> horizons);
  Steps(std::initializer_list<Horizon> horizons) : Steps(std::span(horizons)) {}
  /// From `first` to `last`, both included.
  [[nodiscard]] static Steps range(std::int64_t first, std::int64_t last);
  /// Each is as Horizon::at() takes it.
  [[nodiscard]] static Steps at(std::span<const double> times);

  [[nodiscard]] std::size_t size() const { return finite_size() + (has_ever_ ? 1 : 0); }
  [[nodiscard]] std::size_t finite_size() const { return counts_->size() + times().size(); }
  [[nodiscard]] Horizon horizon(std::size_t index) const {
    if (index < counts_->size()) return (*counts_)[index];
    return index < times().size() ? Horizon::at(times()[index]) : Horizon::ever();
  }
  [[nodiscard]] Horizon longest() const { return horizon(size() - 1); }
  [[nodiscard]] bool has_ever() const { return has_ever_; }
  [[nodiscard]] bool has_times() const { return times_ != nullptr; }
  /// The same without ever, unless that is all there is.
  [[nodiscard]] std::optional<Steps> finite() const;
  /// Throws std::out_of_range if the horizon is not listed.
  [[nodiscard]] std::size_t index_of(Horizon horizon) const;

  /// The finite counts, and the finite times. At least one of the two is empty.
  [[nodiscard]] std::span<const std::int64_t> list() const { return *counts_; }
  [[nodiscard]] std::span<const double> times() const {
    return times_ ? *times_ : std::span<const double>();
  }
  /// These two throw as Horizon::steps() does.
  [[nodiscard]] std::int64_t operator[](std::size_t index) const { return horizon(index).steps(); }
  [[nodiscard]] std::int64_t last() const { return longest().steps(); }

  friend bool operator==(const Steps& a, const Steps& b) {
    return a.has_ever_ == b.has_ever_ && (a.counts_ == b.counts_ || *a.counts_ == *b.counts_) &&
           (a.times_ == b.times_ || (a.times_ && b.times_ && *a.times_ == *b.times_));
  }

 private:
  std::shared_ptr<const std::vector<std::int64_t>> counts_;
  std::shared_ptr<const std::vector<double>> times_;
  bool has_ever_ = false;
};

/// "10", "0.5", or "inf" for ever.
[[nodiscard]] std::string to_string(Horizon horizon);
/// "10 steps", "time 0.5", or for ever "without a limit on the steps" or "on the time".
[[nodiscard]] std::string in_words(Horizon horizon, bool has_rates = false);
/// As parse_steps() or parse_times() reads them: "0..10,20,inf".
[[nodiscard]] std::string to_string(const Steps& steps);

}  // namespace knightwalk
