#include "knightwalk/model/chain_builder.hpp"
#include "model/src/chains/reading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <numeric>

#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/base/lines.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/resources.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk {

using namespace model_detail;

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

/// With any zeros at the end. More than 15 only show how a double was printed.
std::uint8_t digits_of(std::string_view decimal) {
  std::size_t digits = 0;
  for (const char letter : decimal) {
    if (letter > '9') break;
    if (letter > '0' || (letter == '0' && digits > 0)) ++digits;
  }
  return digits <= 15 ? static_cast<std::uint8_t>(digits) : kShortestDigits;
}

template <class Value>
void reorder(std::vector<Value>& values, const std::vector<std::uint32_t>& order) {
  std::vector<Value> sorted(values.empty() ? 0 : order.size());
  for (std::size_t i = 0; i < sorted.size(); ++i) sorted[i] = values[order[i]];
  values = std::move(sorted);
}

void require_room(double transitions, double states) {
  require_memory(40 * transitions + 24 * states, "this chain", "use a smaller one");
}

void drop_zeros(Chain::Matrix& all) {
  std::uint32_t kept = 0;
  for (std::uint32_t state = 0, i = 0; state + 1 < all.first.size(); ++state) {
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

void sum_rows(Chain::Matrix& all) {
  all.totals.resize(all.first.size() - 1);
  for (State state = 0; state < all.totals.size(); ++state) {
    const double total = std::accumulate(all.weights.begin() + all.first[state],
                                         all.weights.begin() + all.first[state + 1], 0.0);
    const double lack = 1 - sum_of_row(all, state);
    const bool leaks = total == 0 || lack > all.reading.least_leak.value_or(1);
    all.totals[state] = leaks ? 1 : total;
    if (!leaks) continue;
    all.leaks.resize(all.totals.size());
    all.leaks[state] = lack;
  }
}

/// Works out all that follows from the compressed rows and their reading.
MatrixPtr completed(Chain::Matrix all) {
  sum_rows(all);
  if (std::count(all.weights.begin(), all.weights.end(), 0.0) > 0) drop_zeros(all);
  Fingerprint hash;
  if (all.reading.has_rates) hash.add("rates");
  for (State state = 0; state < all.totals.size(); ++state) {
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

}  // namespace

void ChainBuilder::reserve(std::size_t transitions) {
  require_room(static_cast<double>(transitions), 0);
  from_.reserve(transitions);
  lines_.reserve(transitions);
  digits_.reserve(transitions);
  matrix_.to.reserve(transitions);
  matrix_.weights.reserve(transitions);
}

void ChainBuilder::add(State from, State to, double weight, std::uint32_t line) {
  push(from, to, weight, line);
}

void ChainBuilder::add_state(State state, std::uint32_t line) {
  const bool skipped = std::exchange(skips_zeros_, false);
  push(state, state, 0, line);
  skips_zeros_ = skipped;
}

void ChainBuilder::renumber(const std::function<State(State)>& new_number) {
  states_seen_ = 0;
  is_sorted_ = true;
  std::vector<State>& to = matrix_.to;
  for (std::size_t i = 0; i < size(); ++i) {
    from_[i] = new_number(from_[i]);
    to[i] = new_number(to[i]);
    states_seen_ = std::max({states_seen_, from_[i] + 1, to[i] + 1});
    is_sorted_ &= i == 0 || std::pair(from_[i - 1], to[i - 1]) < std::pair(from_[i], to[i]);
  }
}

std::string ChainBuilder::state_text(State state) const {
  return names_.empty() ? std::to_string(state + first_state_) : in_quotes(names_[state]);
}

bool ChainBuilder::push(State from, State to, double weight, std::uint32_t line) {
  if (weight == 0 && skips_zeros_) return false;
  // A generator's diagonal is negative.
  const double size_of_weight = from == to ? std::abs(weight) : weight;
  if (weight < 0 && from != to) {
    throw BadInput(
        fmt::format("the chance or rate {} is negative; give 0 or more, for only a generator's "
                    "diagonal is below",
                    weight));
  }
  if (!(size_of_weight >= kLeastChance && size_of_weight <= 1 / kLeastChance) && weight != 0)
    throw BadInput(
        fmt::format("the chance {} is out of range; give 0, or {} to 1", weight, kLeastChance));
  if (size() == kMaxTransitions)
    throw BadInput(fmt::format("a chain has at most {} transitions", grouped(kMaxTransitions)));
  if (size() == from_.capacity()) reserve(16 + size() + size() / 2);
  is_sorted_ &= size() == 0 || std::pair(from_.back(), matrix_.to.back()) < std::pair(from, to);
  states_seen_ = std::max({states_seen_, from + 1, to + 1});
  from_.push_back(from);
  lines_.push_back(line);
  digits_.push_back(kShortestDigits);
  matrix_.to.push_back(to);
  matrix_.weights.push_back(weight);
  return true;
}

void ChainBuilder::add(State from, State to, std::string_view weight, std::uint32_t line) {
  const std::optional<double> value = whole_double(weight);
  const std::optional<std::uint64_t> spelling = spelling_of(weight);
  if (!value || !spelling) return add_unusual(from, to, weight, line);
  if (!push(from, to, *value, line)) return;
  digits_.back() = digits_of(weight);
  if (*spelling != 0) set_spelling(*spelling);
}

/// A fraction, a percentage, a decimal comma, or very many digits.
void ChainBuilder::add_unusual(State from, State to, std::string_view weight, std::uint32_t line) {
  std::string text = folded(weight);
  const std::uint8_t digits = text.find('/') == std::string::npos ? digits_of(text) : kNotRounded;
  if (text.ends_with('%')) text = folded(text.substr(0, text.size() - 1)) + "/100";
  if (text.starts_with('+')) text.erase(0, 1);
  if (constexpr std::string_view kMinus = "−"; text.starts_with(kMinus))
    text.replace(0, kMinus.size(), "-");
  std::replace(text.begin(), text.end(), ',', '.');
  const std::size_t bar = std::min(text.find('/'), text.size());
  const std::optional<double> above = whole_double(text.substr(0, bar));
  const std::optional<double> below = bar < text.size() ? whole_double(text.substr(bar + 1)) : 1.0;
  if (!above || !below || !(*below > 0) || (*above != 0 && *above / *below == 0)) {
    throw BadInput(
        fmt::format("{} is no chance or rate; give 0, or {} to 1, as in 0.25, 2.5e-1 or 1/4",
                    in_quotes(weight), kLeastChance));
  }
  if (!push(from, to, *above / *below, line)) return;
  digits_.back() = digits;
  set_spelling(spelling_for(text));
}

std::uint64_t ChainBuilder::spelling_for(const std::string& text) {
  const auto [entry, is_new] =
      spelling_of_text_.try_emplace(text, kFirstText + matrix_.texts.size());
  if (is_new) matrix_.texts.push_back(text);
  return entry->second;
}

// Most chains need none, and then take no room for them.
void ChainBuilder::set_spelling(std::uint64_t spelling) {
  std::vector<std::uint64_t>& spellings = matrix_.spellings;
  spellings.reserve(from_.capacity());
  spellings.resize(size() - 1);
  spellings.push_back(spelling);
}

/// Takes room only for the transitions, however many states a header claims.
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
  throw LineFault(lines_[next - from_.begin()], fault);
}

std::vector<std::uint32_t> ChainBuilder::sorted_order() const {
  std::vector<std::uint32_t> order(size());
  std::vector<std::uint32_t> next = matrix_.first;
  for (std::uint32_t i = 0; i < size(); ++i) order[next[from_[i]]++] = i;
  const std::vector<State>& to = matrix_.to;
  for (State state = 0; state + 1 < matrix_.first.size(); ++state) {
    std::sort(order.begin() + matrix_.first[state], order.begin() + matrix_.first[state + 1],
              [&](auto a, auto b) { return std::pair(to[a], a) < std::pair(to[b], b); });
  }
  return order;
}

/// Leaves the first of each run of repeats in `order`, with their sum as its weight.
void ChainBuilder::merge_repeats(std::vector<std::uint32_t>& order) {
  std::size_t kept = 0;
  for (const std::uint32_t next : order) {
    const std::uint32_t last = order[kept > 0 ? kept - 1 : 0];
    if (kept == 0 || from_[last] != from_[next] || matrix_.to[last] != matrix_.to[next]) {
      order[kept++] = next;
      continue;
    }
    if (!sums_repeats_) {
      throw LineFault(
          lines_[next],
          fmt::format("the transition from {} to {} is repeated{}; give it once, with the sum",
                      state_text(from_[next]), state_text(matrix_.to[next]),
                      lines_[last] > 0 ? fmt::format(" from line {}", lines_[last]) : ""));
    }
    const std::string sum = written_weight(matrix_, last) + " + " + written_weight(matrix_, next);
    matrix_.spellings.resize(size());
    matrix_.spellings[last] = spelling_for(sum);
    matrix_.weights[last] += matrix_.weights[next];
  }
  order.resize(kept);
}

void ChainBuilder::compress(State states) {
  if (states == 0) throw BadInput("the chain has no state; give it a transition");
  require_room(static_cast<double>(size()), states);
  const auto find_rows = [&] {
    matrix_.first.assign(std::size_t{states} + 1, 0);
    for (const State from : from_) ++matrix_.first[from + 1];
    std::partial_sum(matrix_.first.begin(), matrix_.first.end(), matrix_.first.begin());
  };
  if (!matrix_.spellings.empty()) matrix_.spellings.resize(size());
  find_rows();
  if (is_sorted_) return;
  std::vector<std::uint32_t> order = sorted_order();
  merge_repeats(order);
  reorder(from_, order);
  reorder(digits_, order);
  reorder(lines_, order);
  reorder(matrix_.to, order);
  reorder(matrix_.weights, order);
  reorder(matrix_.spellings, order);
  find_rows();
}

void ChainBuilder::mark_gaps() {
  std::vector<bool> gaps(matrix_.first.size() - 1, true);
  for (std::size_t i = 0; i < size(); ++i) gaps[from_[i]] = gaps[matrix_.to[i]] = false;
  if (std::find(gaps.begin(), gaps.end(), true) != gaps.end()) matrix_.gaps = std::move(gaps);
}

MatrixPtr ChainBuilder::infer(State states, Source source, std::optional<Entries> entries,
                              std::span<const std::string> names) && {
  names_ = names;
  if (source == Source::model_checker) require_every_row(states);
  compress(states);
  if (source == Source::table || source == Source::numbered_matrix) mark_gaps();
  matrix_.reading = reading_of(
      {&matrix_, digits_, lines_, [&](State state) { return state_text(state); }}, source, entries);
  // The other rates of its row imply a diagonal.
  for (double& weight : matrix_.weights) weight = std::max(weight, 0.0);
  if (matrix_.reading.is_transposed) {
    std::swap(from_, matrix_.to);
    is_sorted_ = false;
    compress(states);
  }
  return completed(std::move(matrix_));
}

MatrixPtr ChainBuilder::finish(State states, const Chain::Reading& reading,
                               std::vector<bool> gaps) && {
  compress(states);
  if (std::ranges::any_of(matrix_.weights, [](double weight) { return weight < 0; }))
    throw BadInput("a weight of the chain is negative; give 0 or more");
  matrix_.reading = reading;
  matrix_.gaps = std::move(gaps);
  return completed(std::move(matrix_));
}

State state_in(std::string_view text, std::uint64_t states, State first) {
  std::uint64_t state = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), state);
  // R writes 1e+05, and NumPy 1.0.
  if (result.ec != std::errc() || result.ptr != text.data() + text.size())
    state = parse_count(text, "a state", first, states + first - 1);
  if (state - first < states) return static_cast<State>(state - first);
  throw BadInput(fmt::format("state {} is out of range; the states are {} to {}", state, first,
                             states + first - 1));
}

std::string model_detail::written_weight(const Chain::Matrix& matrix, std::size_t transition) {
  const double weight = matrix.weights[transition];
  const std::uint64_t spelling = matrix.spellings.empty() ? 0 : matrix.spellings[transition];
  if (spelling == 0) return fmt::format("{}", weight);
  if (spelling >= kFirstText) return matrix.texts[spelling - kFirstText];
  return fmt::format("{}e{}", spelling,
                     std::lround(std::log10(weight) - std::log10(static_cast<double>(spelling))));
}

MatrixPtr model_detail::with_loops(const Chain::Matrix& matrix) {
  Chain::Matrix all;
  all.first = {0};
  all.texts = matrix.texts;
  all.gaps = matrix.gaps;
  all.reading = matrix.reading;
  const auto add = [&](State to, double weight, std::uint64_t spelling) {
    all.to.push_back(to);
    all.weights.push_back(weight);
    if (!matrix.spellings.empty()) all.spellings.push_back(spelling);
  };
  for (State state = 0; state < matrix.totals.size(); ++state) {
    for (std::uint32_t i = matrix.first[state]; i < matrix.first[state + 1]; ++i)
      add(matrix.to[i], matrix.weights[i], matrix.spellings.empty() ? 0 : matrix.spellings[i]);
    if (all.to.size() == all.first.back() && (all.gaps.empty() || !all.gaps[state]))
      add(state, all.reading.has_rates ? kLeastRate : 1, 0);
    all.first.push_back(static_cast<std::uint32_t>(all.to.size()));
  }
  return completed(std::move(all));
}

}  // namespace knightwalk
