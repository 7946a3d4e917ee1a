/// What is asked of a model: a quantity, and how far the walk is followed.
#pragma once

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

/// A number of steps, or ever. Ever comes last in their order.
class Horizon {
 public:
  constexpr Horizon(std::int64_t steps) : steps_(steps) {}  // NOLINT(*-explicit-*)
  [[nodiscard]] static constexpr Horizon ever() {
    Horizon horizon(0);
    horizon.is_ever_ = true;
    return horizon;
  }

  [[nodiscard]] constexpr bool is_ever() const { return is_ever_; }
  /// Throws TooExpensive for ever, so a method that counts steps refuses it without a test.
  [[nodiscard]] std::int64_t steps() const {
    if (is_ever_) refuse_ever();
    return steps_;
  }

  friend constexpr auto operator<=>(const Horizon&, const Horizon&) = default;

 private:
  [[noreturn]] static void refuse_ever();

  bool is_ever_ = false;
  std::int64_t steps_;
};

/// What a walk comes to, whose mean is sought. Immutable, cheap to copy, and compared by its
/// values.
class Quantity {
 public:
  /// The probability that the walk is not lost. If the model has targets, that it has reached one.
  Quantity() = default;
  /// The total of the reward until the walk ends or the horizon comes. What is earned j steps from
  /// the start counts (1 + discount)^-j. Without a horizon or a discount, the mean is infinite if
  /// the walk may never end.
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

  /// Bounds on what one walk comes to, which may be infinite. They are 0 and 1 for a probability.
  [[nodiscard]] double least(Horizon horizon) const;
  [[nodiscard]] double most(Horizon horizon) const;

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

  /// At least the sum of the discounts of all steps up to the horizon.
  [[nodiscard]] double weight_of(Horizon horizon) const;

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
/// The constructors throw BadInput for a negative count, one above kMaxSteps, or more than
/// kMaxListedSteps of them.
class Steps {
 public:
  explicit Steps(std::vector<std::int64_t> counts, bool has_ever = false);
  explicit Steps(std::span<const Horizon> horizons);
  Steps(std::initializer_list<Horizon> horizons) : Steps(std::span(horizons)) {}

  /// From `first` to `last`, both included.
  [[nodiscard]] static Steps range(std::int64_t first, std::int64_t last);

  [[nodiscard]] std::size_t size() const { return counts_->size() + (has_ever_ ? 1 : 0); }
  [[nodiscard]] Horizon horizon(std::size_t index) const {
    return index < counts_->size() ? (*counts_)[index] : Horizon::ever();
  }
  [[nodiscard]] Horizon longest() const { return horizon(size() - 1); }
  [[nodiscard]] bool has_ever() const { return has_ever_; }
  /// The same without ever, unless that is all there is.
  [[nodiscard]] std::optional<Steps> finite() const;
  /// Throws std::out_of_range if the horizon is not listed.
  [[nodiscard]] std::size_t index_of(Horizon horizon) const;

  /// The finite counts.
  [[nodiscard]] std::span<const std::int64_t> list() const { return *counts_; }
  /// These two throw as Horizon::steps() does.
  [[nodiscard]] std::int64_t operator[](std::size_t index) const { return horizon(index).steps(); }
  [[nodiscard]] std::int64_t last() const { return longest().steps(); }

  friend bool operator==(const Steps& a, const Steps& b) {
    return a.has_ever_ == b.has_ever_ && (a.counts_ == b.counts_ || *a.counts_ == *b.counts_);
  }

 private:
  std::shared_ptr<const std::vector<std::int64_t>> counts_;
  bool has_ever_;
};

/// "10", or "inf" for ever.
[[nodiscard]] std::string to_string(Horizon horizon);
/// "10 steps", or "without a limit on the steps".
[[nodiscard]] std::string in_words(Horizon horizon);
/// As parse_steps() reads them: "0..10,20,inf".
[[nodiscard]] std::string to_string(const Steps& steps);

}  // namespace knightwalk
