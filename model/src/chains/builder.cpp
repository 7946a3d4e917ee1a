#include "model/src/chains/builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <numeric>

#include "base/src/fingerprint.hpp"
#include "base/src/kahan_sum.hpp"
#include "base/src/resources.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk::model_detail {
namespace {

std::optional<double> whole_double(std::string_view text) {
  double value = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
  if (result.ec != std::errc() || result.ptr != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Nothing if the decimal has too many digits for a spelling.
std::optional<std::uint64_t> spelling_of(std::string_view decimal) {
  // Up to 15 digits come back from a double unchanged.
  constexpr std::uint64_t kLeastKept = 1'000'000'000'000'000;
  if (decimal.size() <= 15) return 0;
  std::uint64_t digits = 0;
  for (const char letter : decimal) {
    if (letter > '9') break;
    if (letter < '0') continue;
    if (digits >= kFirstText / 10) return std::nullopt;
    digits = 10 * digits + (letter - '0');
  }
  return digits < kLeastKept ? 0 : digits;
}

template <class Value>
void reorder(std::vector<Value>& values, const std::vector<std::uint32_t>& order) {
  std::vector<Value> sorted(values.empty() ? 0 : order.size());
  for (std::size_t i = 0; i < sorted.size(); ++i) sorted[i] = values[order[i]];
  values = std::move(sorted);
}

void require_room(double transitions, double states) {
  base_detail::require_memory(40 * transitions + 24 * states, "this chain", "use a smaller one");
}

}  // namespace

ChainBuilder::ChainBuilder(RowSum row_sum, State first_state) : first_state_(first_state) {
  matrix_.row_sum = row_sum;
}

void ChainBuilder::reserve(std::size_t transitions) {
  require_room(static_cast<double>(transitions), 0);
  from_.reserve(transitions);
  lines_.reserve(transitions);
  matrix_.to.reserve(transitions);
  matrix_.weights.reserve(transitions);
}

void ChainBuilder::add(State from, State to, double weight, std::uint32_t line) {
  if (!(weight >= kLeastChance && weight <= 1 / kLeastChance) && weight != 0) {
    throw BadInput(fmt::format("the chance {} is {}; give 0, or {} to 1", weight,
                               weight < 0 ? "negative" : "out of range", kLeastChance));
  }
  if (size() == kMaxTransitions)
    throw BadInput(fmt::format("a chain has at most {} transitions", grouped(kMaxTransitions)));
  if (size() == from_.capacity()) reserve(16 + size() + size() / 2);
  is_sorted_ &= size() == 0 || std::pair(from_.back(), matrix_.to.back()) < std::pair(from, to);
  states_seen_ = std::max({states_seen_, from + 1, to + 1});
  from_.push_back(from);
  lines_.push_back(line);
  matrix_.to.push_back(to);
  matrix_.weights.push_back(weight);
}

void ChainBuilder::add(State from, State to, std::string_view weight, std::uint32_t line) {
  const std::optional<double> value = whole_double(weight);
  const std::optional<std::uint64_t> spelling = spelling_of(weight);
  if (!value || !spelling) return add_unusual(from, to, weight, line);
  add(from, to, *value, line);
  if (*spelling != 0) set_spelling(*spelling);
}

/// A fraction, a percentage, a decimal comma, or very many digits.
void ChainBuilder::add_unusual(State from, State to, std::string_view weight, std::uint32_t line) {
  std::string text = folded(weight);
  if (text.ends_with('%')) text = folded(text.substr(0, text.size() - 1)) + "/100";
  if (text.starts_with('+')) text.erase(0, 1);
  std::replace(text.begin(), text.end(), ',', '.');
  const std::size_t bar = std::min(text.find('/'), text.size());
  const std::optional<double> above = whole_double(text.substr(0, bar));
  const std::optional<double> below = bar < text.size() ? whole_double(text.substr(bar + 1)) : 1.0;
  if (!above || !below || !(*below > 0) || (*above != 0 && *above / *below == 0)) {
    throw BadInput(fmt::format("{} is no chance; give 0, or {} to 1, as in 0.25, 2.5e-1 or 1/4",
                               in_quotes(weight), kLeastChance));
  }
  add(from, to, *above / *below, line);
  const auto [entry, is_new] =
      spelling_of_text_.try_emplace(text, kFirstText + matrix_.texts.size());
  if (is_new) matrix_.texts.push_back(text);
  set_spelling(entry->second);
}

/// Of the last transition. Most chains need none, and then take no room for them.
void ChainBuilder::set_spelling(std::uint64_t spelling) {
  std::vector<std::uint64_t>& spellings = matrix_.spellings;
  spellings.reserve(from_.capacity());
  spellings.resize(size() - 1);
  spellings.push_back(spelling);
}

/// It takes room only for the transitions, however many states a header claims.
void ChainBuilder::require_every_row(State states) const {
  std::vector<bool> has_row(std::min<std::size_t>(states, size() + 1));
  for (const State from : from_) {
    if (from < has_row.size()) has_row[from] = true;
  }
  const auto missing =
      static_cast<State>(std::find(has_row.begin(), has_row.end(), false) - has_row.begin());
  if (missing == states) return;
  const auto next = std::find_if(from_.begin(), from_.end(), [&](State s) { return s > missing; });
  const std::string fault = fmt::format(
      "state {} has no transition, {}give an absorbing state one to itself", missing + first_state_,
      next == from_.end() ? "so the file may be cut short; " : "but needs one; ");
  if (next == from_.end()) throw BadInput(fault);
  throw EarlierFault(lines_[next - from_.begin()], fault);
}

void ChainBuilder::sort() {
  std::vector<std::uint32_t> order(size());
  std::vector<std::uint32_t> next = matrix_.first;
  for (std::uint32_t i = 0; i < size(); ++i) order[next[from_[i]]++] = i;
  from_ = std::vector<State>();
  const std::vector<State>& to = matrix_.to;
  for (State state = 0; state + 1 < matrix_.first.size(); ++state) {
    const auto first = order.begin() + matrix_.first[state];
    const auto end = order.begin() + matrix_.first[state + 1];
    std::sort(first, end,
              [&](auto a, auto b) { return std::pair(to[a], a) < std::pair(to[b], b); });
    const auto twice =
        std::adjacent_find(first, end, [&](auto a, auto b) { return to[a] == to[b]; });
    if (twice == end) continue;
    const std::uint32_t line = lines_[*twice];
    throw EarlierFault(
        lines_[twice[1]],
        fmt::format("the transition from {} to {} is repeated{}; give it once, with the sum",
                    state + first_state_, to[*twice] + first_state_,
                    line > 0 ? fmt::format(" from line {}", line) : ""));
  }
  reorder(lines_, order);
  reorder(matrix_.to, order);
  reorder(matrix_.weights, order);
  reorder(matrix_.spellings, order);
}

void ChainBuilder::sum_row(State state) {
  constexpr double kRounded = 1e-5;
  constexpr double kLeastLeak = 1e-12;
  const std::uint32_t first = matrix_.first[state];
  const std::uint32_t end = matrix_.first[state + 1];
  base_detail::KahanSum sum;
  double total = 0;
  for (std::uint32_t i = first; i < end; ++i) {
    sum.add(matrix_.weights[i]);
    total += matrix_.weights[i];
  }
  const RowSum rule = matrix_.row_sum;
  const double lack = 1 - sum.value();
  if (rule == RowSum::any ? total == 0
                          : lack < -kRounded || (rule == RowSum::one && lack > kRounded)) {
    throw EarlierFault(
        lines_[first],
        fmt::format("the chances from state {} sum to {:.12g}; make them sum to {}1, for they can "
                    "be neither rates nor those of a column",
                    state + first_state_, sum.value(), rule == RowSum::one ? "" : "at most "));
  }
  matrix_.totals[state] = total;
  if (rule != RowSum::at_most_one || lack <= kLeastLeak) return;
  matrix_.leaks.resize(matrix_.totals.size());
  matrix_.leaks[state] = lack;
  matrix_.totals[state] = 1;
  ++matrix_.leaking_rows;
}

void ChainBuilder::drop_zeros() {
  Chain::Matrix& all = matrix_;
  std::uint32_t kept = 0;
  for (std::uint32_t state = 0, i = 0; state < all.totals.size(); ++state) {
    for (; i < all.first[state + 1]; ++i) {
      if (all.weights[i] == 0) continue;
      all.to[kept] = all.to[i];
      all.weights[kept] = all.weights[i];
      if (!all.spellings.empty()) all.spellings[kept] = all.spellings[i];
      ++kept;
    }
    all.first[state + 1] = kept;
  }
  all.to.resize(kept);
  all.weights.resize(kept);
}

std::shared_ptr<const Chain::Matrix> ChainBuilder::finish(State states) && {
  if (states == 0) throw BadInput("the chain has no state; give it a transition");
  if (matrix_.row_sum != RowSum::at_most_one) require_every_row(states);
  require_room(static_cast<double>(size()), states);
  Chain::Matrix& all = matrix_;
  if (!all.spellings.empty()) all.spellings.resize(size());
  all.first.resize(std::size_t{states} + 1);
  for (const State from : from_) ++all.first[from + 1];
  std::partial_sum(all.first.begin(), all.first.end(), all.first.begin());
  if (!is_sorted_) sort();
  all.totals.resize(states);
  for (State state = 0; state < states; ++state) sum_row(state);
  if (std::count(all.weights.begin(), all.weights.end(), 0.0) > 0) drop_zeros();

  base_detail::Fingerprint hash;
  for (State state = 0; state < states; ++state) {
    const double leak = all.leaks.empty() ? 0 : all.leaks[state];
    const std::size_t size = all.first[state + 1] - all.first[state];
    double least = HUGE_VAL;
    hash.add(2 * size + (leak > 0 ? 1 : 0));
    for (std::uint32_t i = all.first[state]; i < all.first[state + 1]; ++i) {
      least = std::min(least, all.weights[i]);
      hash.add(std::bit_cast<std::uint64_t>(all.weights[i]) + all.to[i] * 0x9E3779B97F4A7C15);
    }
    all.longest_row = std::max(all.longest_row, size);
    all.least_chance = std::min({all.least_chance, least / all.totals[state], leak > 0 ? leak : 1});
  }
  all.fingerprint = hash.value();
  return std::make_shared<const Chain::Matrix>(std::move(all));
}

}  // namespace knightwalk::model_detail
