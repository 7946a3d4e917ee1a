#include "exact/src/mixtures.hpp"

#include <algorithm>
#include <cmath>

namespace knightwalk::exact_detail {

Mixture::Mixture(const Start& start) {
  mpq_class sum = 0;
  for (const Start::Part& part : start.parts()) {
    chances_.push_back(written_value(part.weight_text()));
    sum += chances_.back();
  }
  for (mpq_class& chance : chances_) chance /= sum;
}

Probability Mixture::of(const std::vector<Probability>& parts) const {
  if (std::ranges::count(parts, HUGE_VAL) > 0) return HUGE_VAL;
  LongFloat sum;
  for (std::size_t i = 0; i < parts.size(); ++i)
    sum += LongFloat(chances_[i]) * LongFloat(parts[i]);
  return nearest(sum);
}

Fraction Mixture::of(const std::vector<Fraction>& parts) const {
  if (std::ranges::count(parts, HUGE_VAL, &Fraction::probability) > 0) return infinite_fraction();
  mpq_class sum = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) sum += chances_[i] * value_of(parts[i]);
  return fraction_of(sum);
}

// Each part's bound counts for as much as the part adds to the mean. That holds however the
// parts' errors are correlated.
SurvivalAndVariance Mixture::of(const std::vector<SurvivalAndVariance>& parts) const {
  std::vector<Probability> survivals;
  std::vector<Probability> bounds;
  for (const SurvivalAndVariance& part : parts) {
    survivals.push_back(part.survival);
    bounds.push_back(part.survival * part.variance_bound);
  }
  const Probability survival = of(survivals);
  return {survival, survival.is_zero() ? 0 : (of(bounds) / survival).to_double()};
}

Lifetime Mixture::of(const std::vector<Lifetime>& parts) const {
  Lifetime all = std::ranges::max(parts, {}, &Lifetime::mean);
  all.median.reset();
  all.lacks_median = all.can_end = std::ranges::any_of(parts, &Lifetime::can_end);
  all.decay = std::ranges::max(parts, {}, &Lifetime::decay).decay;
  if (all.mean == HUGE_VAL) return all;
  std::vector<Probability> terms(parts.size());
  std::ranges::transform(parts, terms.begin(), &Lifetime::mean);
  all.mean = of(terms).to_double();
  // The variance within the parts, and that between them.
  all.variance = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const double gap = parts[i].mean - all.mean;
    all.variance += chances_[i].get_d() * (parts[i].variance + gap * gap);
  }
  return all;
}

Total Mixture::of(const std::vector<Total>& parts) const {
  const auto mean_of = [&](auto term) {
    std::vector<Probability> terms(parts.size());
    std::ranges::transform(parts, terms.begin(), term);
    return of(terms);
  };
  Total all{mean_of(&Total::mean), mean_of(&Total::scale), parts.front().spread};
  if (!all.mean.is_finite()) return std::ranges::max(parts, {}, &Total::mean);
  all.spread.variance = mean_of([&](const Total& part) {
    return part.spread.variance + (part.mean - all.mean) * (part.mean - all.mean);
  });
  for (const Total& part : parts) all.spread.tail = std::max(all.spread.tail, part.spread.tail);
  return all;
}

Certainty Mixture::of(const std::vector<Certainty>& parts) {
  return std::ranges::count(parts, parts.front()) == std::ssize(parts) ? parts.front()
                                                                       : Certainty::uncertain;
}

}  // namespace knightwalk::exact_detail
