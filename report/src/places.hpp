/// The values of a Distribution, as every table and picture spells them. An index one past the last
/// place stands for the case's probability, or for the sum of the visits.
#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "knightwalk/exact/distribution.hpp"
#include "report/src/table.hpp"

namespace knightwalk::report_detail {

/// With the digits that were asked for, or else all that the method vouches for.
[[nodiscard]] inline Value exact_value(Probability value, const std::optional<Fraction>& fraction,
                                       ExactMethod method, std::optional<int> digits) {
  if (!digits && method == ExactMethod::markov) digits = kMarkovDigits;
  if (digits && fraction) return decimal(fraction->decimal(*digits));
  return significant(value, value == HUGE_VAL ? std::nullopt : digits);
}

[[nodiscard]] inline std::optional<Fraction> place_fraction(const Distribution& found,
                                                            std::size_t index) {
  return found.fractions.empty() ? std::nullopt : found.fractions.at(index);
}

[[nodiscard]] inline Value place_value(const Distribution& found, std::size_t index,
                                       std::optional<int> digits) {
  return exact_value(index < found.places.size() ? found.places[index].chance : found.survival,
                     place_fraction(found, index), found.method, digits);
}

/// The fraction if there is one and no digits were asked for.
[[nodiscard]] inline Value place_in_text(const Distribution& found, std::size_t index,
                                         std::optional<int> digits, int usual_digits) {
  const std::optional<Fraction> fraction = place_fraction(found, index);
  if (digits || !fraction) return place_value(found, index, digits.value_or(usual_digits));
  const std::string text = fraction->text();
  return text.ends_with("/1") ? text.substr(0, text.size() - 2) : text;
}

[[nodiscard]] inline bool is_an_end(const Distribution::Place& place) {
  return place.kind == PlaceKind::lost || place.kind == PlaceKind::target;
}

}  // namespace knightwalk::report_detail
