#include "validate/src/check/failure_patterns.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace knightwalk::validate_detail {
namespace {

std::string size_text(std::pair<int, int> size) {
  return fmt::format("{}x{}", size.first, size.second);
}

/// The roundest number above `below` that is not above `most`.
std::string round_between(Probability below, Probability most) {
  const double decade = std::floor(most.log10());
  if (decade > below.log10()) return fmt::format("1e{:.0f}", decade);
  return to_string(most, 3);
}

}  // namespace

void FailurePatterns::add(const CheckedCase& checked) {
  Group& group = checked.passed ? passed_ : failed_;
  const Case& problem = checked.problem;
  // The first eight, and then four of each doubling.
  const auto spacing = std::max<std::uint64_t>(1, std::bit_floor(group.count) / 4);
  if (group.count++ % spacing == 0) group.sample.push_back(checked);
  group.steps.add(problem.horizon());
  const std::array extent = problem.model.extent();
  group.size.add({extent[0], extent[1]});
  group.start.add(problem.start);
  group.any_square |= extent[0] == extent[1];
  group.any_zero |= checked.expected.is_zero();
  if (!checked.expected.is_zero()) group.expected.add(checked.expected);
  if (decimals_.any()) add_rounding(checked);
  if (checked.passed) return;
  passes_as_written_ &= checked.right_digits.has_value();
  const double error =
      checked.expected.is_zero() ? 1 : std::abs((checked.got / checked.expected).to_double() - 1);
  largest_error_ = std::max(largest_error_, std::isnan(error) ? 1 : error);
}

void FailurePatterns::add_rounding(const CheckedCase& checked) {
  double scale = 1;
  for (int decimals = 0; decimals <= kMostDecimals; ++decimals) {
    const double got = checked.got.to_double() * scale;
    const bool is_round = std::abs(got - std::round(got)) <= 4e-16 * std::abs(got);
    const bool is_near =
        checked.passed || std::abs(got - checked.expected.to_double() * scale) <= 0.5 + 1e-13 * got;
    if (!is_round || !is_near || !checked.got.fits_double()) decimals_.reset(decimals);
    scale *= 10;
  }
}

std::vector<std::string> FailurePatterns::patterns() const {
  if (passed_.count == 0) return {};
  std::vector<std::string> found;
  if (failed_.expected.most && passed_.expected.least && failed_.count > 1) {
    const Probability least_right = *passed_.expected.least;
    if (!failed_.any_zero && *failed_.expected.most < least_right) {
      return {least_right == 1.0
                  ? "in every case that is not exactly 0 or 1"
                  : "in every case below " + round_between(*failed_.expected.most, least_right)};
    }
    if (least_right < 1e-6 && *failed_.expected.least * 1e3 < least_right) {
      return {fmt::format("in every case below {}, and in some above",
                          round_between(*failed_.expected.least, least_right))};
    }
  }

  const auto& steps = failed_.steps;
  if (steps.least == steps.most &&
      (passed_.steps.least != steps.least || passed_.steps.most != steps.most)) {
    found.push_back(fmt::format("only at k = {}", to_string(*steps.least)));
  } else if (steps.least > std::max<Horizon>(1, *passed_.steps.least)) {
    found.push_back(fmt::format("only from k = {} on", to_string(*steps.least)));
  }
  const auto& size = failed_.size;
  if (!failed_.any_square && passed_.any_square) {
    found.emplace_back("only on rectangles");
  } else if (size.least == size.most &&
             (passed_.size.least != size.least || passed_.size.most != size.most)) {
    found.push_back("only on " + size_text(*size.least));
  } else if (size.least > std::max(std::pair(3, 3), *passed_.size.least)) {
    found.push_back(fmt::format("only from {} up", size_text(*size.least)));
  }
  const auto& start = failed_.start;
  if (start.least == start.most &&
      (passed_.start.least != start.least || passed_.start.most != start.most)) {
    found.push_back("only from the start " + to_string(*start.least));
  }
  return found;
}

Diagnosis FailurePatterns::diagnosis() const {
  Diagnosis diagnosis{patterns(), {}, {}, {}};
  // An answer of 0 fits many roundings. Five decimals are the usual ones.
  for (int decimals = 0; decimals <= kMostDecimals && diagnosis.rounded_to_decimals.value_or(0) < 5;
       ++decimals) {
    if (decimals_[decimals]) diagnosis.rounded_to_decimals = decimals;
  }
  diagnosis.passes_as_written = passes_as_written_;
  if (diagnosis.rounded_to_decimals) return diagnosis;
  if (largest_error_ < 1e-4) diagnosis.largest_error = largest_error_;
  name_mistakes(diagnosis, failed_.sample, passed_.sample);
  return diagnosis;
}

}  // namespace knightwalk::validate_detail
