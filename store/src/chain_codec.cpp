#include "store/src/chain_codec.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/src/chains/builder.hpp"
#include "model/src/lines.hpp"

namespace knightwalk::store_detail {
namespace {

/// Removes it from `text`, with the separator before it.
std::string_view take_part(std::string_view& text, char separator) {
  const std::string_view part = text.substr(1, text.find(separator, 1) - 1);
  text.remove_prefix(1 + part.size());
  return part;
}

template <class Kind>
Kind digit_in(std::string_view text) {
  if (text.find_first_of("012") != 0)
    throw BadInput("its chain cannot be read; the store is damaged");
  return static_cast<Kind>(text[0] - '0');
}

}  // namespace

std::string encoded(const Chain& chain) {
  std::string text = fmt::format("{}{}{}", kChainMark, static_cast<int>(chain.matrix().row_sum),
                                 chain.has_targets() ? 't' : 's');
  for (State state = 0; state < chain.states(); ++state) {
    text += fmt::format(";{}", static_cast<int>(chain.kind(state)));
    const std::span<const State> to = chain.row(state).to;
    for (std::size_t i = 0; i < to.size(); ++i)
      text += fmt::format(",{}={}", to[i], chain.written_weight(state, i));
  }
  return text;
}

Chain decoded_chain(std::string_view text) {
  text.remove_prefix(kChainMark.size() - 1);
  const std::string_view head = take_part(text, ';');
  const auto states = static_cast<State>(std::count(text.begin(), text.end(), ';'));
  model_detail::ChainBuilder builder(digit_in<RowSum>(head));
  std::vector<State> lost;
  std::vector<State> targets;
  for (State state = 0; state < states; ++state) {
    std::string_view row = take_part(text, ';');
    const auto kind = digit_in<StateKind>(row);
    if (kind != StateKind::open) (kind == StateKind::lost ? lost : targets).push_back(state);
    for (row.remove_prefix(1); !row.empty();) {
      const std::string_view entry = take_part(row, ',');
      const std::size_t equals = entry.find('=');
      builder.add(state, model_detail::state_in(entry.substr(0, equals), states),
                  entry.substr(equals + 1), 0);
    }
  }
  return Chain(std::move(builder).finish(states))
      .with_ends(lost, head.ends_with('t') ? std::optional(targets) : std::nullopt);
}

}  // namespace knightwalk::store_detail
