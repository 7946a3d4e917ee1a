/// Random traps. An ensemble's value is the mean over its layouts, each of which is a lattice.
#pragma once

#include <optional>
#include <vector>

#include "exact/src/mixtures.hpp"
#include "exact/src/table.hpp"
#include "knightwalk/model/layouts.hpp"
#include "knightwalk/stats/layout_mean.hpp"

namespace knightwalk::exact_detail {

/// Mixes the value of layout number `count`, from 2, into that of the layouts before it. With the
/// last of all `layouts`, the mixture becomes the ensemble's value.
struct LayoutMixer {
  double count = 1;
  double layouts = 1;

  void mix(Probability& all, Probability one) const;
  void mix(Fraction& all, const Fraction& one) const;
  void mix(SurvivalAndVariance& all, const SurvivalAndVariance& one) const;
  void mix(Lifetime& all, const Lifetime& one) const;
  void mix(Total& all, const Total& one) const;
  static void mix(Certainty& all, Certainty one) {
    if (all != one) all = Certainty::uncertain;
  }

  template <class Value>
  void mix(Curve<Value>& all, const Curve<Value>& one) const {
    mix(all.values, one.values);
  }
  template <class Value>
  void mix(std::vector<Value>& all, const std::vector<Value>& one) const {
    for (std::size_t i = 0; i < all.size(); ++i) mix(all[i], one[i]);
  }
};

/// How each case's value varies between layouts, which gives its interval.
class LayoutSpread {
 public:
  void add(const Curves& curves);
  /// Takes the mean lifetimes, as one case for each start.
  void add(const std::vector<Lifetime>& lifetimes);

  /// Nothing if no layout was added. Cases are numbered by start and then by horizon, and no
  /// layout's value is above `most`.
  [[nodiscard]] std::optional<LayoutInterval> interval(const Case& problem, std::size_t number,
                                                       double confidence, Probability most) const;

 private:
  std::vector<LayoutMean> means_;
};

/// What `solve(batch, progress, machine)` gives, which is handed neither an ensemble nor a mixture
/// of starts. For an ensemble it is the mean over the layouts, each of which costs
/// `cost_of(batch)`.
template <class CostOf, class Solve>
[[nodiscard]] auto over_layouts(const Batch& batch, const Progress& progress,
                                const Machine& machine, CostOf cost_of, const Solve& solve,
                                [[maybe_unused]] LayoutSpread* spread = nullptr) {
  const bool is_mixed = has_mixture(batch.starts);
  if (!batch.model.sampling() && !is_mixed) return solve(batch, progress, machine);
  const Batch parts = is_mixed ? unmixed(batch) : batch;
  if (!batch.model.sampling())
    return mixed(batch.starts, parts.starts, solve(parts, progress, machine));
  decltype(solve(batch, progress, machine)) all;
  LayoutMixer mixer{0, static_cast<double>(layouts_of(batch.model))};
  const Cost cost = cost_of(parts);
  for_each_layout(parts, progress, machine, cost.seconds, cost.bytes, solve, [&](auto one) {
    if (is_mixed) one = mixed(batch.starts, parts.starts, one);
    if constexpr (requires { spread->add(one); }) {
      if (spread != nullptr) spread->add(one);
    }
    ++mixer.count == 1 ? all.swap(one) : mixer.mix(all, one);
  });
  return all;
}

/// An ensemble's batch on its bare lattice. Traps only shorten walks, so the values there bound
/// those of every layout.
[[nodiscard]] Batch without_traps(Batch batch);

}  // namespace knightwalk::exact_detail
