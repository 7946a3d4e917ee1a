#include "model/src/chains/reading.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/lines.hpp"
#include "knightwalk/base/npy.hpp"
#include "knightwalk/base/sums.hpp"

namespace knightwalk::model_detail {
namespace {

constexpr double kModelCheckersRounding = 1e-5;
/// Chances, and percentages.
constexpr std::array kWholes{1.0, 100.0};

/// How closely doubles sum to 1, also where R or a spreadsheet saved 15 digits of each.
double noise_of_doubles(std::size_t terms) { return 5e-15 + static_cast<double>(terms) * 0x1p-52; }

struct Decimal {
  int digits;
  int exponent;
};

Decimal shortest_decimal(double value) {
  std::array<char, 32> text{};
  char* const end =
      std::to_chars(text.data(), &text.back(), std::abs(value), std::chars_format::scientific).ptr;
  char* const mark = std::find(text.data(), end, 'e');
  Decimal found{std::max(1, static_cast<int>(mark - text.data()) - 1), 0};
  std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, found.exponent);
  return found;
}

int written_digits(const WrittenRows& rows, std::size_t transition) {
  const std::uint8_t digits = rows.digits[transition];
  return digits == kShortestDigits ? shortest_decimal(rows.matrix->weights[transition]).digits
                                   : digits;
}

/// Whether the weights are floats, widened or printed, and some have more digits than people type.
bool holds_floats(const WrittenRows& rows) {
  const std::vector<double>& weights = rows.matrix->weights;
  bool is_long = false;
  for (std::size_t i = 0; i < weights.size() && !is_long; ++i)
    is_long = rows.digits[i] != kNotRounded && written_digits(rows, i) >= 8;
  return is_long && std::all_of(weights.begin(), weights.end(), [](double weight) {
           if (std::abs(weight) > std::numeric_limits<float>::max()) return false;
           const auto narrow = static_cast<float>(weight);
           return narrow == weight || shortest_double(narrow) == weight;
         });
}

/// A sum of 0 is a state without transitions, which fits any reading.
bool are_whole(std::span<const double> sums, double whole, double error) {
  return std::all_of(sums.begin(), sums.end(), [&](double sum) {
    return sum == 0 || std::abs(sum - whole) <= error * whole;
  });
}

bool are_whole(std::span<const double> sums, double error) {
  return are_whole(sums, kWholes[0], error) || are_whole(sums, kWholes[1], error);
}

class RowSums {
 public:
  RowSums(const WrittenRows& written, Source source)
      : written_(written), matrix_(written.matrix), source_(source) {
    sums_.reserve(states());
    for (State state = 0; state < states(); ++state) {
      sums_.push_back(sum_of_row(*matrix_, state));
      longest_ = std::max(longest_, matrix_->first[state + 1] - matrix_->first[state]);
    }
    noise_ = noise_of_doubles(longest_);
  }

  [[nodiscard]] Chain::Reading of_a_model_checker() const {
    const auto is_off = [&](State s) { return std::abs(sums_[s] - 1) > kModelCheckersRounding; };
    if (const auto state = first_state_that(is_off))
      refuse(*state, "correct them, or give `entries rates` if they are rates");
    return {};
  }

  [[nodiscard]] Chain::Reading inferred() {
    if (are_whole(sums_, noise_)) return scaled();
    if (has_whole_columns(0)) {
      // Only a column of zeros lets the rows be short as well.
      if (first_above(noise_)) return transposed();
      refuse(first_off(1, noise_).value_or(0),
             "its columns do, so say which is meant with `entries`: chances by columns, or leaky "
             "rows");
    }
    find_floats();
    for (const double whole : kWholes) {
      const auto is_above = [&](State state) { return sums_[state] > whole * (1 + noise_); };
      if (!first_beyond_rounding(whole) &&
          (has_absorbing(whole) || has_empty_row() || first_state_that(is_above)))
        return scaled();
    }
    const std::optional<State> off = first_beyond_rounding(1);
    if (off && !first_above(noise_ + float_noise_) && !has_absorbing(1)) return leaking();
    refuse(worst_row(), !are_whole(sums_, kMostRounding) && has_whole_columns(kMostRounding)
                            ? "the columns nearly do, so if it is written by columns and rounded, "
                              "give `entries chances`"
                            : kChoices);
  }

  [[nodiscard]] Chain::Reading of_chances() {
    for (const double error : {0.0, kMostRounding}) {
      if (are_whole(sums_, error + noise_)) return scaled();
      if (has_whole_columns(error)) return transposed();
    }
    refuse(first_off(likely_whole(), kMostRounding + noise_).value_or(0),
           "chances may miss that by 2% at most, so correct them");
  }

  [[nodiscard]] Chain::Reading of_leaky_rows() {
    find_floats();
    const auto is_too_large = [&](State state) {
      return sums_[state] - 1 > kModelCheckersRounding && sums_[state] - 1 > rounding_of(state, 1);
    };
    if (const auto state = first_state_that(is_too_large))
      refuse(*state, "a leaky row may only fall short of that, so correct them");
    return leaking();
  }

  [[nodiscard]] Chain::Reading of_rates(bool is_generator) {
    for (std::size_t i = 0; i < matrix_->weights.size(); ++i) {
      const double rate = matrix_->weights[i];
      if (rate <= 0 || (rate >= kLeastRate && rate <= kMaxRate)) continue;
      throw LineFault(written_.lines[i],
                      fmt::format("the rate {} is out of range; give 0, or {} to {}", rate,
                                  kLeastRate, kMaxRate));
    }
    Chain::Reading reading{.empty_rows_absorb = true, .has_rates = true};
    if (!is_generator) return reading;
    find_floats();
    const std::optional<State> off = first_off_zero(false);
    reading.is_transposed = off && is_matrix() && !first_off_zero(true);
    if (!off || reading.is_transposed) return reading;
    throw LineFault(
        written_.lines[matrix_->first[*off]],
        fmt::format("a negative diagonal marks a generator, whose rows sum to 0, but the rates "
                    "from state {} sum to {:.3g}; correct "
                    "them, add a state for what is lost, or put 0 on the whole diagonal and give "
                    "`entries rates`",
                    written_.state_text(*off), sums_[*off]));
  }

  [[nodiscard]] Chain::Reading scaled() const { return spelled({.empty_rows_absorb = true}); }

 private:
  static constexpr std::string_view kChoices =
      "correct them, or say what they are with `entries`: chances that were rounded, counts, "
      "rates, or leaky rows whose rest is the chance of being lost";

  [[nodiscard]] State states() const { return static_cast<State>(matrix_->first.size() - 1); }

  template <class Test>
  [[nodiscard]] std::optional<State> first_state_that(Test holds) const {
    for (State state = 0; state < states(); ++state) {
      if (holds(state)) return state;
    }
    return std::nullopt;
  }
  [[nodiscard]] std::optional<State> first_above(double error) const {
    return first_state_that([&](State state) { return sums_[state] > 1 + error; });
  }
  [[nodiscard]] std::optional<State> first_off(double whole, double error) const {
    return first_state_that([&](State state) {
      return !are_whole({&sums_[state], 1}, whole, error);
    });
  }
  [[nodiscard]] std::optional<State> first_beyond_rounding(double whole) const {
    return first_state_that([&](State state) {
      const double miss = std::abs(sums_[state] - whole);
      return sums_[state] > 0 && miss > noise_ * whole && miss > rounding_of(state, whole);
    });
  }

  [[nodiscard]] bool has_empty_row() const {
    const auto is_empty = [&](State state) {
      return sums_[state] == 0 && (matrix_->gaps.empty() || !matrix_->gaps[state]);
    };
    return first_state_that(is_empty).has_value();
  }

  [[nodiscard]] bool has_absorbing(double whole) const {
    const auto stays = [&](State state) {
      for (std::uint32_t i = matrix_->first[state]; i < matrix_->first[state + 1]; ++i) {
        if (matrix_->to[i] != state && matrix_->weights[i] > 0) return false;
      }
      return std::abs(sums_[state] - whole) <= noise_ * whole;
    };
    return first_state_that(stays).has_value();
  }

  /// A table says itself where each transition leads, so it is never read by columns.
  [[nodiscard]] bool is_matrix() const {
    return source_ == Source::matrix || source_ == Source::numbered_matrix;
  }

  /// The first row, or column, whose sum is not 0. What a row lacks may be a small rate that was
  /// left out, so only a number of many digits counts as rounded.
  [[nodiscard]] std::optional<State> first_off_zero(bool by_columns) const {
    constexpr int kFewestRounded = 6;
    std::vector<KahanSum> sums(states());
    std::vector<double> slack(states());
    for (State from = 0; from < states(); ++from) {
      for (std::uint32_t i = matrix_->first[from]; i < matrix_->first[from + 1]; ++i) {
        const State line = by_columns ? matrix_->to[i] : from;
        const double rate = matrix_->weights[i];
        if (rate == 0) continue;
        sums[line].add(rate);
        slack[line] += std::abs(rate) * (noise_ + float_noise_);
        const int digits = written_.digits[i] == kNotRounded ? 0 : written_digits(written_, i);
        if (digits >= kFewestRounded)
          slack[line] += std::pow(10.0, shortest_decimal(rate).exponent + 1 - digits) / 2;
      }
    }
    return first_state_that(
        [&](State state) { return std::abs(sums[state].value()) > slack[state]; });
  }

  [[nodiscard]] bool has_whole_columns(double error) const {
    if (!is_matrix()) return false;
    std::vector<double> sums(states());
    std::vector<std::uint32_t> sizes(states());
    for (std::size_t i = 0; i < matrix_->to.size(); ++i) {
      sums[matrix_->to[i]] += matrix_->weights[i];
      ++sizes[matrix_->to[i]];
    }
    return are_whole(sums, error + noise_of_doubles(*std::max_element(sizes.begin(), sizes.end())));
  }

  void find_floats() {
    if (!holds_floats(written_)) return;
    float_noise_ = std::min(static_cast<double>(longest_ + 2) * 0x1p-24, kModelCheckersRounding);
  }

  /// How far rounding may have moved the row's sum. Programs drop the zeros at the end of a number,
  /// so each counts as written to the row's most decimals or its most digits, whichever is coarser.
  [[nodiscard]] double rounding_of(State state, double whole) const {
    std::vector<int> exponents;
    int most_digits = 0;
    int finest_place = std::numeric_limits<int>::max();
    for (std::uint32_t i = matrix_->first[state]; i < matrix_->first[state + 1]; ++i) {
      if (matrix_->weights[i] == 0 || written_.digits[i] == kNotRounded) continue;
      const int exponent = shortest_decimal(matrix_->weights[i]).exponent;
      const int digits = written_digits(written_, i);
      most_digits = std::max(most_digits, digits);
      finest_place = std::min(finest_place, exponent + 1 - digits);
      exponents.push_back(exponent);
    }
    double rounding = float_noise_ * whole;
    for (const int exponent : exponents)
      rounding += std::pow(10.0, std::max(finest_place, exponent + 1 - most_digits)) / 2;
    return std::min(rounding, kMostRounding * whole) + noise_ * whole;
  }

  /// Floats that overshoot 1 by chance fall short of it by chance too, which is then no leak.
  [[nodiscard]] Chain::Reading leaking() const {
    return spelled({.least_leak = noise_ + (first_above(noise_) ? float_noise_ : 0)});
  }

  [[nodiscard]] static Chain::Reading transposed() {
    return {.is_transposed = true, .empty_rows_absorb = true};
  }

  [[nodiscard]] Chain::Reading spelled(Chain::Reading reading) const {
    const auto differs = [&](State state) {
      const double lack = 1 - sums_[state];
      return sums_[state] > 0 &&
             (lack > kUsualLeastLeak) != (lack > reading.least_leak.value_or(1));
    };
    if (!first_state_that(differs)) reading.least_leak = kUsualLeastLeak;
    return reading;
  }

  /// So that a refusal names a row with a slip, and not a sound row of percentages.
  [[nodiscard]] double likely_whole() const {
    const auto count = [&](double whole) {
      return std::count_if(sums_.begin(), sums_.end(),
                           [&](double sum) { return std::abs(sum / whole - 1) <= kMostRounding; });
    };
    return count(kWholes[1]) > count(kWholes[0]) ? kWholes[1] : kWholes[0];
  }

  [[nodiscard]] State worst_row() const {
    const double whole = likely_whole();
    const std::optional<State> off = first_beyond_rounding(whole);
    return off ? *off : first_off(whole, noise_).value_or(0);
  }

  [[noreturn]] void refuse(State state, std::string_view remedy) const {
    throw LineFault(written_.lines[matrix_->first[state]],
                    fmt::format("the numbers from state {} sum to {:.15g}, not to {}; {}",
                                written_.state_text(state), sums_[state], likely_whole(), remedy));
  }

  WrittenRows written_;
  const Chain::Matrix* matrix_;
  Source source_;
  std::vector<double> sums_;
  std::uint32_t longest_ = 0;
  double noise_ = 0;
  double float_noise_ = 0;
};

/// "2 of the chain's 7 rows were".
std::string rows_were(std::size_t count, const Chain& chain) {
  if (chain.states_without_gaps() == 1) return "The chain's one row was";
  return fmt::format("{} of the chain's {} {}", grouped(count),
                     counted(chain.states_without_gaps(), "row"), count == 1 ? "was" : "were");
}

std::string scaling_text(const Chain& chain) {
  const double noise = 2 * noise_of_doubles(chain.matrix().longest_row);
  std::size_t count = 0;
  double least = HUGE_VAL;
  double most = 0;
  for (const double total : chain.matrix().totals) {
    if (std::abs(total - 1) <= noise) continue;
    ++count;
    least = std::min(least, total);
    most = std::max(most, total);
  }
  if (count == 0) return {};
  const std::string scaled = rows_were(count, chain) + " scaled to sum to 1";
  if (const double miss = std::max(1 - least, most - 1); miss <= kMostRounding + noise)
    return fmt::format("{}, by at most {:.3g}.", scaled, miss);
  return most - least <= noise * most
             ? fmt::format("{}, from a sum of {:.12g}.", scaled, most)
             : fmt::format("{}, from sums of {:.12g} to {:.12g}.", scaled, least, most);
}

std::string leak_text(const Chain& chain) {
  if (chain.leaking_rows() == 0) return {};
  double most = 0;
  for (State state = 0; state < chain.states(); ++state) {
    if (counts_as_leaking(chain.row(state), chain.kind(state)))
      most = std::max(most, chain.row(state).leak);
  }
  return fmt::format(
      "{} taken to leak, by at most {:.3g}: what a row lacks of 1 is the chance of being lost.",
      rows_were(chain.leaking_rows(), chain), most);
}

}  // namespace

double sum_of_row(const Chain::Matrix& matrix, State state) {
  KahanSum sum;
  for (std::uint32_t i = matrix.first[state]; i < matrix.first[state + 1]; ++i)
    sum.add(matrix.weights[i]);
  return sum.value();
}

Chain::Reading reading_of(const WrittenRows& rows, Source source, std::optional<Entries> entries) {
  RowSums sums(rows, source);
  const std::vector<double>& weights = rows.matrix->weights;
  const auto negative = std::ranges::find_if(weights, [](double weight) { return weight < 0; });
  const bool is_generator = negative != weights.end();
  if (entries == Entries::rates || (is_generator && !entries)) return sums.of_rates(is_generator);
  if (is_generator) {
    throw LineFault(rows.lines[negative - weights.begin()],
                    fmt::format("{} is negative, as only a generator's diagonal is; correct it, or "
                                "give `entries rates`",
                                *negative));
  }
  if (!entries)
    return source == Source::model_checker ? sums.of_a_model_checker() : sums.inferred();
  if (entries == Entries::chances) return sums.of_chances();
  return entries == Entries::leaky ? sums.of_leaky_rows() : sums.scaled();
}

}  // namespace knightwalk::model_detail

std::string knightwalk::reading_text(const Chain& chain) {
  std::vector<std::string> sentences{
      chain.matrix().reading.is_transposed
          ? fmt::format(
                "The matrix was transposed, because its columns sum to {} and its rows do not.",
                chain.has_rates() ? 0 : 1)
          : "",
      chain.has_rates() ? "The numbers are rates, and times are in their unit."
                        : model_detail::scaling_text(chain),
      model_detail::leak_text(chain)};
  if (chain.ends_by_absorption()) {
    const State lost = chain.states_without_gaps() - chain.states_not_lost();
    sentences.push_back(fmt::format(
        "A walk is lost in {}, for nothing else would end it.",
        lost == 1 ? "the absorbing state" : fmt::format("the {} absorbing states", grouped(lost))));
  }
  std::erase(sentences, "");
  return fmt::format("{}", fmt::join(sentences, " "));
}
