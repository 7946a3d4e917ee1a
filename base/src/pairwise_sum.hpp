#pragma once

#include <cstddef>

namespace knightwalk::base_detail {

/// Of `term(i)` from `first` up to `end`, which must be greater. It adds by halves, so that
/// rounding grows only with the logarithm of their number.
template <class Term>
[[nodiscard]] auto pairwise_sum(std::size_t first, std::size_t end, const Term& term)
    -> decltype(term(first)) {
  if (end - first == 1) return term(first);
  const std::size_t middle = first + (end - first) / 2;
  return pairwise_sum(first, middle, term) + pairwise_sum(middle, end, term);
}

}  // namespace knightwalk::base_detail
