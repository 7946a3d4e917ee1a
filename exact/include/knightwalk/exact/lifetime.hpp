/// How long a piece lasts: the number of its moves, up to and including the one that loses it, or
/// that brings it to a target. With rates it is the time until then, and has no median.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "knightwalk/base/machine.hpp"
#include "knightwalk/base/probability.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/model/curve.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk {

struct Lifetime {
  /// Infinite, like the variance, if a walk may never end.
  double mean = 0;
  /// NaN if it is too small beside the mean to be proved.
  double variance = 0;
  /// The fewest steps after which at most half go on. Nothing if more than half never end.
  std::optional<std::int64_t> median;
  /// The factor by which survival falls with each step, in the long run: the limit of
  /// p(k)^(1 / k), and of p(k + 1) / p(k) where that has one. 0 if there is a number of steps
  /// that no walk survives. NaN unless has_decay().
  double decay = 0;
  bool can_end = false;
  /// Whether the median is unknown, as it lies too many steps off.
  bool lacks_median = false;
  /// With an infinite mean: sentences that name the places where walks from the batch's starts stay
  /// for ever, and say how to end them there. They name options in backticks.
  std::shared_ptr<const std::string> trapped{};

  [[nodiscard]] bool is_never_lost() const { return !median && !can_end; }
};

/// One for each start; the batch's steps are ignored. Good to about 12 digits. With random traps
/// it is the lifetime on a layout that is picked at random, and lacks its median.
///
/// Throws std::invalid_argument for a start that is not an open cell, or a model that is too large.
[[nodiscard]] std::vector<Lifetime> lifetimes(const Batch& batch, const Progress& progress = {});

[[nodiscard]] Lifetime lifetime(const Model& model, const Start& start);
[[nodiscard]] Lifetime lifetime(const Board& board, const Moves& moves, const Start& start);

/// Whether the model's lifetimes have a decay. Only those on a plain rectangle do.
[[nodiscard]] bool has_decay(const Model& model);

/// The first-passage distribution: for each start, the chance that the walk ends in exactly each
/// listed step, which must not be 0. It is computed without subtraction, and has the table's
/// limits.
[[nodiscard]] std::vector<Curve<Probability>> ending_chances(const Batch& batch,
                                                             const Progress& progress = {},
                                                             const Machine& machine = {});

}  // namespace knightwalk
