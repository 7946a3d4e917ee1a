#pragma once

#include <algorithm>
#include <bitset>
#include <optional>
#include <utility>
#include <vector>

#include "knightwalk/validate/check.hpp"

namespace knightwalk::validate_detail {

/// Gathers what a diagnosis needs from the cases as they pass by, in constant memory.
class FailurePatterns {
 public:
  void add(const CheckedCase& checked);

  /// For a run with a failure.
  [[nodiscard]] Diagnosis diagnosis() const;

 private:
  template <class Value>
  struct Span {
    std::optional<Value> least;
    std::optional<Value> most;
    void add(const Value& value) {
      least = std::min(least.value_or(value), value);
      most = std::max(most.value_or(value), value);
    }
  };

  /// A summary of the cases that failed, or of those that passed.
  struct Group {
    std::uint64_t count = 0;
    Span<Horizon> steps;
    Span<std::pair<int, int>> size;
    Span<Start> start;
    /// The range of the expected probabilities above 0.
    Span<Probability> expected;
    bool any_zero = false;
    bool any_finite = false;
    bool any_square = false;
    /// The first few, and then ever fewer.
    std::vector<CheckedCase> sample;
  };

  void add_rounding(const CheckedCase& checked);
  [[nodiscard]] std::vector<std::string> patterns() const;
  /// Those in the size of the probabilities, and those in the steps, boards and starts.
  [[nodiscard]] std::vector<std::string> patterns_of_size() const;
  [[nodiscard]] std::vector<std::string> patterns_of_cases() const;

  static constexpr int kMostDecimals = 14;

  Group failed_;
  Group passed_;
  /// Bit d is set while every answer may have been rounded to d decimals.
  std::bitset<kMostDecimals + 1> decimals_{~3ULL};
  double largest_error_ = 0;
  bool passes_as_written_ = true;
};

/// Names the mistakes that give the failed answers, and leave the passed ones right.
void name_mistakes(Diagnosis& diagnosis, const std::vector<CheckedCase>& failed,
                   const std::vector<CheckedCase>& passed);

[[nodiscard]] LikelyMistake planted_mistake(Bug bug);

/// A stale memo shows only after the cases that came before.
[[nodiscard]] bool matches_stale_memo(const Cases& cases, const CheckFailure& failed);

}  // namespace knightwalk::validate_detail
