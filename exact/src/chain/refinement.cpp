#include "exact/src/chain/refinement.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "knightwalk/base/portable_math.hpp"

namespace knightwalk::exact_detail {
namespace {

/// A concave function of a solution has M z >= 0 by Jensen's inequality, and mostly with room to
/// spare. That saves solving for z, which would take as long as for x itself.
LongVector concave_in(const LongVector& x) {
  const Probability most = nearest(std::ranges::max(x));
  LongVector z(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    const Probability ratio = most / nearest(x[i]);
    z[i] = x[i] * (2 + portable_log(ratio.mantissa()) +
                   std::numbers::ln2 * static_cast<double>(ratio.exponent()));
  }
  return z;
}

}  // namespace

/// The solution for one right-hand side.
struct Refinement::Attempt {
  /// A residual, and the size that it may have.
  using Miss = std::pair<Probability, Probability>;

  /// Corrects the values until no `miss(index)` is too large. `update` follows each round.
  ///
  /// A round in doubles gains digits only beside the largest residual. So those that are small
  /// enough by a `margin` are left out, and the next round reaches values 1e14 times smaller.
  bool refine(LongVector& values, double margin, const auto& miss, const auto& update) {
    Probability before = HUGE_VAL;
    for (int setbacks = 0;;) {
      Probability largest = 0.0;
      Probability strictest = HUGE_VAL;
      for (std::size_t i = 0; i < values.size(); ++i) {
        const auto [residual, allowed] = miss(i);
        if (abs(residual) * margin > allowed)
          largest = std::max(largest, abs(residual) * owner.scale(i));
        if (abs(residual) > allowed) strictest = std::min(strictest, allowed * owner.scale(i));
      }
      if (strictest == HUGE_VAL) return true;
      if (largest * 4 > std::exchange(before, largest) && ++setbacks == 3) return false;
      if (!go_on(owner.multigrid_.work() - first_work)) return false;
      const double wanted = strictest > 0.0 ? (strictest / largest).to_double() / 2 : error;
      if (!correct(values, margin, miss, largest, std::max(1e-14, wanted))) return false;
      update();
    }
  }

  /// One round. The tolerance is a share of the largest residual.
  bool correct(LongVector& values, double margin, const auto& miss, Probability largest,
               double tolerance) {
    Doubles change(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto [residual, allowed] = miss(i);
      if (abs(residual) * margin > allowed)
        change[i] = (residual * owner.scale(i) / largest).to_double();
    }
    residuals = Sizes();
    change = owner.multigrid_.solve(std::move(change), tolerance, progress);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!(std::abs(change[i]) < 1e100)) return false;
      values[i] += LongFloat(largest * change[i] / owner.scale(i));
    }
    return true;
  }

  bool refine_solution(double margin, const auto& allowed) {
    return refine(
        x, margin,
        [&](std::size_t i) {
          return Miss{residuals[i], allowed(i)};
        },
        [&] { residuals = owner.residuals(&b, x); });
  }

  /// M z over the largest z / x, for some z. Empty if none is found that makes it positive.
  Sizes slack() {
    // The guess may leave 1e10 times less room than a solution would, which takes spare digits.
    const bool guesses = owner.direction_ == Direction::backwards && error > 1e-22;
    const double least = guesses ? 1e-10 : 1;
    LongVector z = guesses ? concave_in(x) : LongVector(x.size());
    Sizes room = guesses ? owner.residuals(nullptr, z) : Sizes(x.size());
    const auto lack = [&](std::size_t i) {
      const Probability wanted = nearest(x[i]) * least;
      return Miss{std::max<Probability>(wanted + room[i], 0.0), wanted * 0.5};
    };
    Sizes kept = std::move(residuals);
    if (!refine(z, 16, lack, [&] { room = owner.residuals(nullptr, z); })) return {};
    residuals = std::move(kept);
    Probability most = 0.0;
    for (std::size_t i = 0; i < z.size(); ++i) most = std::max(most, nearest(z[i]) / nearest(x[i]));
    for (Probability& each : room) each /= -most;
    return room;
  }

  bool run() {
    // A value of 0 allows no residual, so these prove nothing.
    residuals = owner.rough_residuals(b);
    const double rough = std::max(1e-13, 1e-4 * error);
    // A residual that is left for later would spoil all smaller values when its turn came.
    const double margin = rough / std::max(1e-33, 1e-9 * error);
    if (!refine_solution(margin,
                         [&](std::size_t i) { return nearest(sgn(x[i]) > 0 ? x[i] : 0) * rough; }))
      return false;
    const std::size_t terms = owner.direction_ == Direction::forwards
                                  ? x.size()
                                  : owner.component_.equations->chain().matrix().longest_row;
    const double rounding = 8 * static_cast<double>(terms + 8) * LongFloat::kRounding;
    // The slack is scaled by x, so it counts only if it proves that x was nearly right.
    for (int round = 0; round < 3; ++round) {
      if (std::ranges::any_of(x, [](const LongFloat& value) { return sgn(value) <= 0; })) break;
      const Sizes room = slack();
      if (room.empty()) break;
      bool is_near = true;
      for (std::size_t i = 0; i < x.size(); ++i) {
        if (room[i] * (error / 4) < nearest(x[i]) * rounding) return false;
        is_near = is_near && abs(residuals[i]) < room[i] * 0.2;
      }
      if (!refine_solution(16, [&](std::size_t i) { return room[i] * (error / 2); })) break;
      if (is_near) return true;
    }
    return false;
  }

  Refinement& owner;
  const LongVector& b;
  double error;
  const Progress& progress;
  const GoOn& go_on;
  double first_work = owner.multigrid_.work();
  LongVector x = LongVector(owner.component_.size());
  Sizes residuals{};
};

Refinement::Refinement(const Component& component, Direction direction, int threads)
    : component_(component),
      direction_(direction),
      threads_(threads),
      multigrid_(network(), direction == Direction::forwards, threads) {}

Network Refinement::network() {
  const Equations& equations = *component_.equations;
  const double discount = equations.discount.get_d();
  Network found;
  found.links.reserve(component_.size(), component_.links());
  found.leaks.reserve(component_.size());
  Doubles factors(component_.size());
  for (State from = 0; from < component_.size(); ++from) {
    const Chain::Row row = equations.chain().row(component_.state(from));
    double& leak = found.leaks.emplace_back(
        row.leak + discount * (equations.chain().has_rates() ? 1 : row.total));
    for (std::size_t i = 0; i < row.to.size(); ++i) {
      const State to = component_.index_of(row.to[i]);
      if (to >= component_.size()) {
        leak += row.weights[i];
      } else if (to != from) {
        found.links.add(to, row.weights[i]);
      }
    }
    found.links.end_row();
    factors[from] = 1 / found.outflow(from);
    if (direction_ == Direction::forwards) outflows_.push_back(found.outflow(from));
  }
  found.scale_rows(factors);
  return found;
}

Refinement::Sizes Refinement::rough_residuals(const LongVector& values) const {
  const double discount = component_.equations->discount.get_d();
  Sizes found(component_.size());
  for (State from = 0; from < found.size(); ++from) {
    const State state = component_.state(from);
    found[from] = nearest(values[state]) / scale(from);
    if (direction_ == Direction::forwards) continue;
    const Chain::Row row = component_.equations->chain().row(state);
    const bool has_rates = component_.equations->chain().has_rates();
    double outflow = row.leak + discount * (has_rates ? 1 : row.total);
    if (!has_rates) found[from] *= row.total * (1 + discount);
    for (std::size_t i = 0; i < row.to.size(); ++i) {
      if (row.to[i] != state) outflow += row.weights[i];
      if (!component_.holds(row.to[i])) found[from] += nearest(values[row.to[i]]) * row.weights[i];
    }
    found[from] /= outflow;
  }
  return found;
}

Refinement::Sizes Refinement::residuals(const LongVector* values, const LongVector& x) const {
  const Equations& equations = *component_.equations;
  const LongFloat discount(equations.discount);
  Sizes found(x.size());
  if (direction_ == Direction::forwards) {
    ExactRows<LongFloat> rows(*equations.listing, discount);
    LongVector sums(x.size());
    for (State from = 0; from < x.size(); ++from) {
      const State state = component_.state(from);
      const ExactRow<LongFloat>& row = rows(state);
      sums[from] += (values != nullptr ? (*values)[state] : 0) - row.outflow * x[from];
      for (std::size_t i = 0; i < row.to.size(); ++i) {
        if (row.to[i] != state && component_.holds(row.to[i]))
          sums[component_.index_of(row.to[i])] += row.weights[i] * x[from];
      }
      found[from] = nearest(row.outflow);
    }
    for (std::size_t i = 0; i < x.size(); ++i) found[i] = nearest(sums[i]) / found[i];
    return found;
  }
  parallel_for(x.size(), 4096, threads_, [&](std::size_t first, std::size_t end) {
    ExactRows<LongFloat> rows(*equations.listing, discount);
    for (State from = first; from < end; ++from) {
      const ExactRow<LongFloat>& row = rows(component_.state(from));
      found[from] =
          nearest(inflow(row, from, values, x) - row.outflow * x[from]) / nearest(row.outflow);
    }
  });
  return found;
}

LongFloat Refinement::inflow(const ExactRow<LongFloat>& row, State from, const LongVector* values,
                             const LongVector& x) const {
  LongFloat sum = values != nullptr ? (*values)[component_.state(from)] * row.unit : 0;
  for (std::size_t i = 0; i < row.to.size(); ++i) {
    const State to = component_.index_of(row.to[i]);
    if (to < x.size()) {
      if (to != from) sum += row.weights[i] * x[to];
    } else if (values != nullptr) {
      sum += row.weights[i] * (*values)[row.to[i]];
    }
  }
  return sum;
}

std::optional<LongVector> Refinement::solve(const LongVector& values, double error,
                                            const Progress& progress, const GoOn& go_on) {
  Attempt attempt{*this, values, error, progress, go_on};
  return attempt.run() ? std::optional(std::move(attempt.x)) : std::nullopt;
}

}  // namespace knightwalk::exact_detail
