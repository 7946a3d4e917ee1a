/// A listing's rows as they were written, in fractions or long floats.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "exact/src/graphs.hpp"
#include "exact/src/numbers.hpp"

namespace knightwalk::exact_detail {

/// A transition's chance is its weight over the total.
template <class Number>
struct ExactRow {
  std::span<const State> to;
  std::vector<Number> weights;
  Number leak;
  /// The weight of the state's loop, and that of all else. Kept apart, nothing large cancels.
  Number loop;
  Number outflow;
  /// What turns an amount for one step, or for one unit of time, into the scale of the weights:
  /// the total, or with rates 1.
  Number unit;

  [[nodiscard]] Number total() const { return outflow + loop; }
};

/// It serves one thread.
template <class Number>
class ExactRows {
 public:
  /// A discount is one more leak: of that share of each row, or at that rate.
  explicit ExactRows(const Listing& listing, Number discount = 0)
      : listing_(&listing), discount_(std::move(discount)) {}

  /// The row lasts until the next call.
  const ExactRow<Number>& operator()(State state);

 private:
  void read_weights(State state, const Chain::Row& row);

  /// Most chains have few different weights, and spelling one out takes long.
  struct Known {
    double weight = 0;
    std::uint64_t spelling = 0;
    Number value{};
  };

  const Listing* listing_;
  Number discount_;
  ExactRow<Number> row_{};
  std::array<Known, 256> known_{};
};

/// A row as whole numbers over one total. What the weights lack of that is the leak.
struct WholeRow {
  explicit WholeRow(const ExactRow<mpq_class>& row);

  std::vector<mpz_class> weights;
  /// The least that serves.
  mpz_class total = 1;
};

/// The leak of a state that has one, with all its digits, of which 1 minus a sum of doubles keeps
/// few.
[[nodiscard]] mpq_class leak_of(const Chain& chain, State state);

}  // namespace knightwalk::exact_detail
