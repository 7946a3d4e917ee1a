/// Mixtures of starts. Each part is solved as a start of its own, so no method sees a mixture.
#pragma once

#include <vector>

#include "exact/src/numbers.hpp"
#include "knightwalk/exact/certainty.hpp"
#include "knightwalk/exact/lifetime.hpp"
#include "knightwalk/exact/totals.hpp"
#include "knightwalk/exact/variance.hpp"
#include "knightwalk/model/mixtures.hpp"

namespace knightwalk::exact_detail {

/// Makes the value from a mixture out of one for each of its parts. It adds only one rounding.
class Mixture {
 public:
  explicit Mixture(const Start& start);

  /// Exactly as the weights were written.
  [[nodiscard]] const std::vector<mpq_class>& chances() const { return chances_; }

  [[nodiscard]] Probability of(const std::vector<Probability>& parts) const;
  [[nodiscard]] Fraction of(const std::vector<Fraction>& parts) const;
  [[nodiscard]] SurvivalAndVariance of(const std::vector<SurvivalAndVariance>& parts) const;
  /// The parts' medians do not give that of their mixture, so it lacks one.
  [[nodiscard]] Lifetime of(const std::vector<Lifetime>& parts) const;
  [[nodiscard]] Total of(const std::vector<Total>& parts) const;
  [[nodiscard]] static Certainty of(const std::vector<Certainty>& parts);

  template <class Value>
  [[nodiscard]] Curve<Value> of(const std::vector<Curve<Value>>& parts) const {
    Curve<Value> mixed = parts.front();
    std::vector<Value> values(parts.size());
    for (std::size_t listed = 0; listed < mixed.values.size(); ++listed) {
      for (std::size_t i = 0; i < parts.size(); ++i) values[i] = parts[i].values[listed];
      mixed.values[listed] = of(values);
    }
    return mixed;
  }

 private:
  std::vector<mpq_class> chances_;
};

/// A value for each of `starts`, from one for each of `parts`, which unmixed() made of them.
template <class Value>
[[nodiscard]] std::vector<Value> mixed(std::span<const Start> starts, std::span<const Start> parts,
                                       const std::vector<Value>& values) {
  std::vector<Value> all;
  all.reserve(starts.size());
  for (const Start& start : starts) {
    std::vector<Value> own;
    own.reserve(start.parts().size());
    for (const Start::Part& part : start.parts())
      own.push_back(values[index_among(parts, part.start)]);
    all.push_back(own.empty() ? values[index_among(parts, start)] : Mixture(start).of(own));
  }
  return all;
}

/// What `solve(starts)` gives, a value for each start. It is given no mixture.
template <class Solve>
[[nodiscard]] auto over_mixtures(const std::vector<Start>& starts, const Solve& solve) {
  if (!has_mixture(starts)) return solve(starts);
  const std::vector<Start> parts = unmixed(starts);
  return mixed(starts, parts, solve(parts));
}

}  // namespace knightwalk::exact_detail
