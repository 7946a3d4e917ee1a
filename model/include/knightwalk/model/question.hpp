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

namespace knightwalk {

enum class Quantity : std::uint8_t {
  /// The chance that the walk is not lost. If the model has targets, that it has reached one.
  probability,
};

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

struct Question {
  // NOLINTBEGIN(*-explicit-*)
  Question(Horizon until, Quantity what = Quantity::probability) : horizon(until), quantity(what) {}
  Question(std::int64_t steps = 10) : horizon(steps) {}
  // NOLINTEND(*-explicit-*)

  Horizon horizon;
  Quantity quantity = Quantity::probability;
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
