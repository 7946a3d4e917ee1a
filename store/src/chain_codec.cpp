#include "store/src/chain_codec.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/model/chain_builder.hpp"
#include "model/src/lines.hpp"

namespace knightwalk::store_detail {
namespace {

/// Removes it from `text`, with the separator before it.
std::string_view take_part(std::string_view& text, char separator) {
  const std::string_view part = text.substr(1, text.find(separator, 1) - 1);
  text.remove_prefix(1 + part.size());
  return part;
}

[[noreturn]] void refuse_chain() {
  throw BadInput("its chain cannot be read; the store is damaged");
}

/// In place of a StateKind's digit.
constexpr char kGap = '3';

std::string head_of(const Chain& chain) {
  const Chain::Reading& reading = chain.matrix().reading;
  const bool is_usual = reading.least_leak == kUsualLeastLeak;
  std::string head{is_usual ? '1' : '0', chain.has_targets() ? 't' : 's'};
  if (reading.is_transposed) head += 'c';
  if (chain.ends_by_absorption()) head += 'a';
  if (reading.least_leak && !is_usual) head += fmt::format(">{}", *reading.least_leak);
  return head;
}

Chain::Reading reading_in(std::string_view head) {
  if (head.find_first_of("012") != 0) refuse_chain();
  Chain::Reading reading{.is_transposed = head.find('c') != std::string_view::npos,
                         .empty_rows_absorb = head.find('a') != std::string_view::npos};
  if (head.front() == '1') reading.least_leak = kUsualLeastLeak;
  if (const std::size_t mark = head.find('>'); mark != std::string_view::npos)
    reading.least_leak = parse_ratio(head.substr(mark + 1), "a stored chain's least leak");
  return reading;
}

}  // namespace

std::string encoded(const Chain& chain) {
  std::string text = std::string(kChainMark) + head_of(chain);
  for (State state = 0; state < chain.states(); ++state) {
    text += ';';
    text +=
        chain.is_gap(state) ? kGap : static_cast<char>('0' + static_cast<int>(chain.kind(state)));
    const std::span<const State> to = chain.row(state).to;
    for (std::size_t i = 0; i < to.size(); ++i) {
      for (const std::string& term : split(chain.written_weight(state, i), " ")) {
        if (term != "+") text += fmt::format(",{}={}", to[i], term);
      }
    }
  }
  return text;
}

Chain decoded_chain(std::string_view text) {
  text.remove_prefix(kChainMark.size() - 1);
  const std::string_view head = take_part(text, ';');
  const Chain::Reading reading = reading_in(head);
  const auto states = static_cast<State>(std::count(text.begin(), text.end(), ';'));
  ChainBuilder builder;
  builder.sum_repeats();
  std::vector<State> lost;
  std::vector<State> targets;
  std::vector<bool> gaps;
  for (State state = 0; state < states; ++state) {
    std::string_view row = take_part(text, ';');
    if (row.find_first_of("0123") != 0) refuse_chain();
    if (row.front() == kGap) {
      gaps.resize(states);
      gaps[state] = true;
    } else if (const auto kind = static_cast<StateKind>(row.front() - '0');
               kind != StateKind::open) {
      (kind == StateKind::lost ? lost : targets).push_back(state);
    }
    for (row.remove_prefix(1); !row.empty();) {
      const std::string_view entry = take_part(row, ',');
      const std::size_t equals = entry.find('=');
      builder.add(state, state_in(entry.substr(0, equals), states), entry.substr(equals + 1), 0);
    }
  }
  if (!gaps.empty() && gaps.back()) refuse_chain();
  Chain chain(std::move(builder).finish(states, reading, std::move(gaps)));
  if (reading.empty_rows_absorb) return chain;
  const bool has_targets = head.find('t') != std::string_view::npos;
  return chain.with_ends(lost, has_targets ? std::optional(targets) : std::nullopt);
}

}  // namespace knightwalk::store_detail
