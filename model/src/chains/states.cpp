// States by their names, labels and numbers.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <numeric>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/table.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/chains/named_rows.hpp"
#include "model/src/chains/reading.hpp"
#include "model/src/ranges.hpp"

namespace knightwalk {

using namespace model_detail;

namespace {

constexpr std::string_view kBetweenStates = ", \t;";

/// Levenshtein's.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t changed = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({changed, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

[[noreturn]] void refuse_state(std::string_view text, const Chain& chain) {
  if (!chain.names().empty()) {
    throw BadInput(fmt::format("unknown state {}; the nearest names are {}", in_quotes(text),
                               nearest_names(text, chain.names())));
  }
  constexpr std::size_t kMostListed = 50;
  std::string known;
  std::size_t listed = 0;
  for (const auto& label : chain.labels()) {
    if (listed++ < kMostListed) known += (known.empty() ? "" : ", ") + in_quotes(label.first);
  }
  throw BadInput(
      known.empty()
          ? fmt::format("unknown state {}; the chain has no names or labels, so give states by "
                        "number, or name a file with `labels`",
                        in_quotes(text))
          : fmt::format("unknown label {}; the chain has {}{}{}", in_quotes(text), known,
                        listed > kMostListed ? " and more" : "", encoding_hint(known)));
}

/// A name comes before a label, and a label before a number.
std::optional<std::vector<State>> states_called(std::string_view text, const Chain& chain) {
  const std::optional<State> state = chain.find_state(text);
  const auto label = chain.labels().find(text);
  if (label != chain.labels().end() && (!state || chain.names().empty())) return label->second;
  return state ? std::optional(std::vector{*state}) : std::nullopt;
}

/// Among names, a range picks those that are numbers. Throws BadInput if there are none.
std::vector<State> states_in_range(std::string_view item, const Chain& chain) {
  const bool are_named = !chain.names().empty();
  if (item.find_first_of(are_named ? "0123456789" : "-0123456789") != 0 ||
      (are_named && item.find("..") == std::string_view::npos))
    refuse_state(item, chain);
  const bool are_places =
      !are_named || (chain.find_state("0") && std::ranges::count(chain.names(), "0") == 0);
  const Range range = parse_range(item, "a state of this chain", 0,
                                  are_places ? chain.states() - 1 : 1'000'000'000'000'000'000);
  std::vector<State> states;
  for (auto state = static_cast<State>(are_places ? range.first : 0);
       state < (are_places ? range.last + 1 : chain.states()); ++state) {
    const auto number = are_places ? state : whole_number_in(chain.names()[state]);
    if (number && std::cmp_greater_equal(*number, range.first) &&
        std::cmp_less_equal(*number, range.last) && !chain.is_gap(state))
      states.push_back(state);
  }
  if (states.empty() && !are_named) require_no_gap(chain, static_cast<State>(range.last));
  if (states.empty()) refuse_state(item, chain);
  return states;
}

/// Takes a quoted item from the front of the text, or else the longest name that is there.
std::vector<State> take_states(std::string_view& text, const Chain& chain) {
  if (text.starts_with('"')) {
    std::size_t end = 0;
    while (end < text.size() && text[end] == '"')
      end = std::min(text.find('"', end + 1), text.size() - 1) + 1;
    const std::string item(Splitter().split(text.substr(0, end), ',').front());
    text.remove_prefix(end);
    auto states = states_called(item, chain);
    return states ? *std::move(states) : states_in_range(item, chain);
  }
  constexpr std::size_t kMostWords = 16;
  std::vector<std::size_t> ends{std::min(text.find_first_of(kBetweenStates), text.size())};
  while (!chain.names().empty() && ends.size() < kMostWords && ends.back() < text.size()) {
    const std::size_t next = text.find_first_not_of(kBetweenStates, ends.back());
    ends.push_back(std::min(text.find_first_of(kBetweenStates, next), text.size()));
  }
  for (std::size_t words = ends.size(); words > 0; --words) {
    if (auto states = states_called(text.substr(0, ends[words - 1]), chain)) {
      text.remove_prefix(ends[words - 1]);
      return *std::move(states);
    }
  }
  const std::string_view item = text.substr(0, ends.front());
  if (!chain.names().empty() && item.find("..") == std::string_view::npos)
    refuse_state(text.substr(0, text.find_first_of(",;")), chain);
  text.remove_prefix(item.size());
  return states_in_range(item, chain);
}

}  // namespace

void model_detail::require_name(std::string_view name) {
  if (trimmed(name).empty()) throw BadInput("a state's name is an empty field; give it one");
  if (std::ranges::any_of(name, [](unsigned char byte) { return byte < ' '; }))
    throw BadInput(
        fmt::format("the name {} holds a control character; remove it", in_quotes(name)));
  if (!encoding_hint(name).empty())
    throw BadInput(fmt::format("the name {} {}", in_quotes(name), kNotUtf8));
}

std::string model_detail::nearest_names(std::string_view text, std::span<const std::string> names) {
  constexpr std::size_t kMostListed = 5;
  constexpr std::size_t kLongest = 64;
  const std::string sought = folded(text.substr(0, kLongest));
  std::vector<std::pair<std::size_t, std::size_t>> ranked;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string name = folded(names[i]);
    // A name that was cut short is as near as one with a slip.
    const std::size_t distance = edit_distance(sought, std::string_view(name).substr(0, kLongest));
    ranked.emplace_back(
        name.find(sought) == std::string::npos ? 2 * distance : std::min<std::size_t>(distance, 3),
        i);
  }
  const auto end =
      ranked.begin() + static_cast<std::ptrdiff_t>(std::min(kMostListed, names.size()));
  std::partial_sort(ranked.begin(), end, ranked.end());
  std::vector<std::string> nearest;
  for (auto each = ranked.begin(); each != end; ++each)
    nearest.push_back(in_quotes(names[each->second]));
  return fmt::to_string(fmt::join(nearest, ", "));
}

Chain Chain::with_names(std::vector<std::string> names) const {
  if (names.size() != states()) {
    throw BadInput(fmt::format("the chain has {}, but {}; give one name for each state",
                               counted(states(), "state"), counted(names.size(), "name")));
  }
  std::ranges::for_each(names, require_name);
  const auto has_a_digit = [](const std::string& name) {
    return name.find_first_of("0123456789") != std::string::npos;
  };
  Names all{{}, std::vector<State>(states()), std::ranges::any_of(names, has_a_digit)};
  std::iota(all.in_order.begin(), all.in_order.end(), 0);
  const auto name = [&](State state) -> const std::string& { return names[state]; };
  std::ranges::stable_sort(all.in_order, {}, name);
  if (const auto twice = std::ranges::adjacent_find(all.in_order, {}, name);
      twice != all.in_order.end())
    throw BadInput(fmt::format("two states are named {}; rename one", in_quotes(names[*twice])));
  all.list = std::move(names);
  Chain chain = *this;
  chain.names_ = std::make_shared<const Names>(std::move(all));
  chain.set_ends({ends_->kinds, has_targets(), ends_by_absorption(), is_first_return()});
  return chain;
}

std::optional<State> Chain::find_state(std::string_view text) const {
  if (names_) {
    const auto named = [&](std::string_view sought) -> std::optional<State> {
      const auto name = [&](State state) { return std::string_view(names_->list[state]); };
      const auto found = std::ranges::lower_bound(names_->in_order, sought, {}, name);
      if (found == names_->in_order.end() || name(*found) != sought) return std::nullopt;
      return *found;
    };
    if (const std::optional<State> state = named(text)) return state;
    // The name as a file's reader would have given it.
    if (const std::optional<State> state = named(plain_number(trimmed(plain_text(text)))))
      return state;
    if (names_->have_digits) return std::nullopt;
  }
  const std::optional<std::uint64_t> number = whole_number_in(text);
  if (!number || *number >= states() || is_gap(static_cast<State>(*number))) return std::nullopt;
  return static_cast<State>(*number);
}

State Chain::state(std::string_view text) const {
  if (const std::optional<State> found = find_state(text)) return *found;
  if (names_) refuse_state(text, *this);
  const auto number =
      static_cast<State>(parse_count(text, "a state of this chain", 0, states() - 1));
  require_no_gap(*this, number);
  return number;
}

std::vector<State> parse_states(std::string_view text, const Chain& chain) {
  if (auto states = states_called(text, chain)) return *std::move(states);
  if (text.find_first_not_of(kBetweenStates) == std::string_view::npos)
    throw BadInput("no states are given; write names, a label, or numbers such as 3,7..9");
  std::vector<bool> is_listed(chain.states());
  for (std::size_t at = 0;
       (at = text.find_first_not_of(kBetweenStates)) != std::string_view::npos;) {
    text.remove_prefix(at);
    for (const State state : take_states(text, chain)) is_listed[state] = true;
  }
  std::vector<State> states;
  for (State state = 0; state < chain.states(); ++state) {
    if (is_listed[state] && !chain.is_gap(state)) states.push_back(state);
  }
  return states;
}

std::string states_text(std::span<const State> states, const Chain& chain) {
  // Where a name holds a comma, two plain ones in a row could spell it.
  const bool may_run_together =
      states.size() > 1 && std::ranges::any_of(chain.names(), [](const std::string& name) {
        return name.find(',') != std::string::npos;
      });
  std::vector<std::string> items;
  for (const State state : states) {
    const std::string name = chain.name_of(state);
    const bool is_plain = !may_run_together && name.find_first_of(",;*\"") == std::string::npos &&
                          std::ranges::count(name, ' ') < 8 && !is_among(name, "|all|uniform|");
    items.push_back(is_plain ? name : '"' + boost::replace_all_copy(name, "\"", "\"\"") + '"');
  }
  return fmt::to_string(fmt::join(items, ","));
}

}  // namespace knightwalk
