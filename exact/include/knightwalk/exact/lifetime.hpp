/// How long a piece lasts: the number of its moves, up to and including the one that loses it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "knightwalk/base/progress.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk {

struct Lifetime {
  /// Infinite, like the variance, for a piece that is never lost.
  double mean = 0;
  double variance = 0;
  /// The fewest steps after which at most half survive. Nothing if the piece is never lost.
  std::optional<std::int64_t> median;
  /// The factor by which survival falls with each step, in the long run: the limit of
  /// p(k)^(1 / k), and of p(k + 1) / p(k) where that has one. 0 if there is a number of steps
  /// that no walk survives.
  double decay = 0;

  [[nodiscard]] bool is_never_lost() const { return !median; }
};

/// One for each start; the batch's steps are ignored. Good to about 12 digits.
///
/// Throws std::invalid_argument for a start that is not an open cell, or a board that is too large:
/// for the knight, memory goes by the side cubed, and is about 200 MB at 500.
[[nodiscard]] std::vector<Lifetime> lifetimes(const Batch& batch, const Progress& progress = {});

[[nodiscard]] Lifetime lifetime(const Board& board, const Moves& moves, Start start);

/// A rough figure for lifetimes(). Throws what that would throw before it begins.
[[nodiscard]] double lifetime_seconds(const Batch& batch);

}  // namespace knightwalk
