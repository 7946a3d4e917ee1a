#include "exact/src/layouts.hpp"

#include <cmath>

#include "exact/src/numbers.hpp"

namespace knightwalk::exact_detail {

void LayoutMixer::mix(Probability& all, Probability one) const {
  all = all.is_finite() && one.is_finite() ? all + one : HUGE_VAL;
  if (count == layouts) all /= layouts;
}

void LayoutMixer::mix(Fraction& all, const Fraction& one) const {
  if (!one.probability().is_finite()) all = one;
  if (!all.probability().is_finite()) return;
  const mpq_class sum = value_of(all) + value_of(one);
  all = fraction_of(sum / (count == layouts ? layouts : 1));
}

// Each layout's bound counts for as much as the layout adds to the mean.
void LayoutMixer::mix(SurvivalAndVariance& all, const SurvivalAndVariance& one) const {
  if (!one.survival.is_zero()) {
    all.variance_bound += (one.variance_bound - all.variance_bound) *
                          (one.survival / (all.survival + one.survival)).to_double();
  }
  mix(all.survival, one.survival);
}

void LayoutMixer::mix(Lifetime& all, const Lifetime& one) const {
  all.lacks_median = all.can_end = all.can_end || one.can_end;
  if (!all.trapped) all.trapped = one.trapped;
  // The variance within the layouts, and Welford's between them.
  const double gap = one.mean - all.mean;
  all.mean += gap / count;
  all.variance += (one.variance + gap * (one.mean - all.mean) - all.variance) / count;
  if (!std::isfinite(all.mean)) all.mean = all.variance = HUGE_VAL;
}

void LayoutMixer::mix(Total& all, const Total& one) const {
  if (!one.mean.is_finite()) all = one;
  if (!all.mean.is_finite()) return;
  const Probability gap = one.mean - all.mean;
  all.mean += gap / count;
  all.scale += (one.scale - all.scale) / count;
  all.spread.variance +=
      (one.spread.variance + gap * (one.mean - all.mean) - all.spread.variance) / count;
  all.spread.tail = std::max(all.spread.tail, one.spread.tail);
}

void LayoutSpread::add(const Curves& curves) {
  means_.resize(curves.size() * curves.front().values.size());
  auto mean = means_.begin();
  for (const Curve<Probability>& curve : curves) {
    for (const Probability value : curve.values) (mean++)->add(value);
  }
}

void LayoutSpread::add(const std::vector<Lifetime>& lifetimes) {
  means_.resize(lifetimes.size());
  for (std::size_t i = 0; i < lifetimes.size(); ++i) means_[i].add(lifetimes[i].mean);
}

std::optional<LayoutInterval> LayoutSpread::interval(const Case& problem, std::size_t number,
                                                     double confidence, Probability most) const {
  if (means_.empty()) return std::nullopt;
  const LayoutMean& found = means_[number];
  const double density = problem.model.as<Ensemble>()->traps().density;
  // Only a case on which the layout has no bearing gets an interval without width.
  if (density == 0 || density == 1 || problem.horizon() == 0 || found.mean() == HUGE_VAL)
    return LayoutInterval{found.mean(), found.mean()};
  return found.interval(confidence, most);
}

Batch without_traps(Batch batch) {
  const Ensemble& ensemble = *batch.model.as<Ensemble>();
  Lattice rules = ensemble.board.lattice();
  rules.traps = Traps{.layout = 0};
  batch.model = {ensemble.board.with_rules(rules), ensemble.moves};
  return batch;
}

}  // namespace knightwalk::exact_detail
