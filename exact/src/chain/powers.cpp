#include "exact/src/chain/powers.hpp"

#include <bit>
#include <cmath>

#include "exact/src/methods.hpp"
#include "exact/src/totals/for_ever.hpp"

namespace knightwalk::exact_detail {
namespace {

constexpr double kBytesPerPrecise = sizeof(LongFloat);

/// Which listed steps are reached by powers of the matrix, and which from the one before them.
struct Leaps {
  Leaps(double states, double terms, const Steps& steps)
      : step_seconds(kSecondsPerPreciseTerm * (terms + states)),
        seconds(step_seconds * static_cast<double>(steps.last())) {
    const double squaring = squaring_seconds(states, steps.last());
    if (squaring >= seconds) return;
    double with_leaps = squaring;
    std::int64_t previous = 0;
    for (const std::int64_t step : steps.list()) {
      const double walking = static_cast<double>(step - previous) * step_seconds;
      if (walking > squaring / states) distant.push_back(step);
      with_leaps += std::min(walking, squaring / states);
      previous = step;
    }
    if (with_leaps >= seconds) distant.clear();
    if (distant.empty()) return;
    seconds = with_leaps;
    leaping_seconds = squaring * (1 + static_cast<double>(distant.size()) / states);
    bytes = kBytesPerPrecise * states * (2 * states + static_cast<double>(distant.size()));
  }

  double step_seconds;
  /// In all, and of that for the distant steps.
  double seconds;
  double leaping_seconds = 0;
  double bytes = 0;
  std::vector<std::int64_t> distant;
};

/// A matrix, given by its columns, times a vector.
LongVector times(const std::vector<LongVector>& columns, const LongVector& values) {
  LongVector sums(values.size());
  for (std::size_t column = 0; column < values.size(); ++column) {
    if (sgn(values[column]) == 0) continue;
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += values[column] * columns[column][i];
  }
  return sums;
}

/// The table's recurrence. A last value that stays at 1 carries the rewards.
PreciseMap backward_map(const Listing& listing, const Quantity& quantity) {
  const Chain& chain = listing.chain;
  const State one = chain.states();
  const LongFloat factor(discount_factor(quantity));
  PreciseMap map(one + 1);
  map[one].push_back({one, 1});
  ExactRows<LongFloat> rows(listing);
  for (State state = 0; state < one; ++state) {
    if (chain.kind(state) == StateKind::target) map[state].push_back({state, 1});
    if (chain.kind(state) != StateKind::open) continue;
    const ExactRow<LongFloat>& row = rows(state);
    const LongFloat scale = factor / row.total();
    for (std::size_t i = 0; i < row.to.size(); ++i)
      map[state].push_back({row.to[i], scale * row.weights[i]});
  }
  if (!quantity.is_total()) return map;
  const StepRewards<LongFloat> earned(listing, quantity.reward());
  for (State state = 0; state < one; ++state) {
    if (chain.kind(state) == StateKind::open) map[state].push_back({one, earned.net(state)});
  }
  return map;
}

}  // namespace

void apply(const PreciseMap& map, const LongVector& before, LongVector& now) {
  for (std::size_t row = 0; row < map.size(); ++row) {
    LongFloat sum;
    for (const PreciseTerm& term : map[row]) sum += before[term.index] * term.factor;
    now[row] = sum;
  }
}

std::vector<LongVector> by_squaring(const PreciseMap& map, const LongVector& first,
                                    std::span<const std::int64_t> steps, const Progress& progress) {
  std::vector<LongVector> found(steps.size(), first);
  if (steps.empty()) return found;
  std::vector<LongVector> power(map.size(), LongVector(map.size()));
  for (std::size_t row = 0; row < map.size(); ++row) {
    for (const PreciseTerm& term : map[row]) power[term.index][row] += term.factor;
  }
  const auto bits = static_cast<int>(std::bit_width<std::uint64_t>(steps.back()));
  const auto products = static_cast<double>(bits * (map.size() + steps.size()));
  double done = 0;
  const auto count_product = [&] {
    if (progress) progress(++done / products);
  };
  for (int bit = 0; bit < bits; ++bit) {
    for (std::size_t i = 0; i < steps.size(); ++i, count_product()) {
      if ((steps[i] >> bit) % 2 == 1) found[i] = times(power, found[i]);
    }
    std::vector<LongVector> square;
    for (; bit + 1 < bits && square.size() < power.size(); count_product())
      square.push_back(times(power, power[square.size()]));
    power.swap(square);
  }
  return found;
}

double squaring_seconds(double states, std::int64_t steps) {
  constexpr double kMostStates = 2'000;
  if (states > kMostStates) return HUGE_VAL;
  return kSecondsPerPreciseTerm * states * states * states *
         static_cast<double>(std::bit_width<std::uint64_t>(steps));
}

Cost powers_cost(const ModelSize& size, const Steps& steps, double results) {
  const Leaps leaps(size.states + 1, size.transitions, steps);
  return {leaps.seconds + 1.5e-6 * size.transitions + 2e-9 * size.bytes_to_build + 3e-7 * results,
          leaps.bytes + size.bytes_to_build +
              (kBytesPerPrecise + 24) * (size.transitions + 3 * size.states)};
}

void follow_powers(const PreciseMap& map, LongVector values, const Steps& steps,
                   const std::function<void(std::size_t, const LongVector&)>& take,
                   const Progress& progress) {
  double terms = 0;
  for (const auto& row : map) terms += static_cast<double>(row.size());
  const Leaps leaps(static_cast<double>(map.size()), terms, steps);
  require_memory(leaps.bytes, "the method markov", "list fewer steps, or choose a smaller model");
  const double seconds = leaps.seconds + leaps.step_seconds;
  Stages stages(progress, seconds);
  std::vector<LongVector> distant =
      by_squaring(map, values, leaps.distant, stages.next(leaps.leaping_seconds));

  LongVector before = values;
  std::size_t leaped = 0;
  double spent = leaps.leaping_seconds;
  const auto advance = [&](std::int64_t done, std::int64_t until) {
    if (progress) progress(spent / seconds);
    if (leaped < distant.size() && leaps.distant[leaped] == until) {
      values.swap(distant[leaped++]);
      return until;
    }
    values.swap(before);
    apply(map, before, values);
    spent += leaps.step_seconds;
    return done + 1;
  };
  follow_steps(steps, {}, advance, [&](std::size_t listed) { take(listed, values); });
}

Curves solve_by_powers(const Batch& batch, const Progress& progress) {
  const Listing listing = operator_of(batch)->whole_listing();
  LongVector first(listing.chain.states() + 1, 1);
  for (State state = 0; state < listing.chain.states(); ++state) {
    if (batch.quantity.is_total() || !begins_at_one(listing.chain, state)) first[state] = 0;
  }
  Curves curves(batch.starts.size(), {batch.steps});
  const auto take = [&](std::size_t listed, const LongVector& values) {
    for (std::size_t i = 0; i < curves.size(); ++i) {
      LongFloat sum;
      const State places =
          listing.for_each_first(batch.starts[i], [&](State state, int) { sum += values[state]; });
      curves[i].values[listed] = nearest(sum / places);
    }
  };
  follow_powers(backward_map(listing, batch.quantity), first, batch.steps, take, progress);
  return curves;
}

}  // namespace knightwalk::exact_detail
