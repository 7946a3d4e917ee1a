#include "knightwalk/model/chain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/src/fingerprint.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/chains/builder.hpp"
#include "model/src/ranges.hpp"

namespace knightwalk {

using namespace model_detail;

namespace {

void require_state(std::uint64_t state, std::uint64_t states) {
  if (state < states) return;
  throw BadInput(
      fmt::format("state {} is out of range; the chain's states are 0 to {}", state, states - 1));
}

std::shared_ptr<const Chain::Matrix> matrix_of(std::span<const std::size_t> first,
                                               std::span<const State> to,
                                               std::span<const double> weights, RowSum row_sum) {
  if (first.size() < 2 || first.size() - 1 > kMaxStates || first.front() != 0 ||
      !std::is_sorted(first.begin(), first.end()) || first.back() != to.size() ||
      to.size() != weights.size()) {
    throw BadInput(
        fmt::format("these are no compressed rows of 1 to {} states; let the rows' starts rise "
                    "from 0 to the number of transitions, and give each of those a weight",
                    grouped(kMaxStates)));
  }
  const auto states = static_cast<State>(first.size() - 1);
  ChainBuilder builder(row_sum);
  builder.reserve(to.size());
  for (State state = 0; state < states; ++state) {
    for (std::size_t i = first[state]; i < first[state + 1]; ++i) {
      require_state(to[i], states);
      builder.add(state, to[i], weights[i]);
    }
  }
  return std::move(builder).finish(states);
}

[[noreturn]] void refuse_label(std::string_view name, const Chain& chain) {
  constexpr std::size_t kMostListed = 50;
  std::string known;
  std::size_t listed = 0;
  for (const auto& label : chain.labels()) {
    if (listed++ < kMostListed) known += (known.empty() ? "" : ", ") + in_quotes(label.first);
  }
  throw BadInput(
      known.empty()
          ? fmt::format("unknown label {}; the chain has none, so give states by number, or name "
                        "a file with --labels",
                        in_quotes(name))
          : fmt::format("unknown label {}; the chain has {}{}", in_quotes(name), known,
                        listed > kMostListed ? " and more" : ""));
}

}  // namespace

Chain::Chain(std::span<const std::size_t> first, std::span<const State> to,
             std::span<const double> weights, RowSum row_sum)
    : Chain(matrix_of(first, to, weights, row_sum)) {}

Chain::Chain(std::shared_ptr<const Matrix> matrix, Labels labels)
    : matrix_(std::move(matrix)), labels_(std::make_shared<const Labels>(std::move(labels))) {
  ends_ = with_ends({}).ends_;
}

Chain Chain::with_ends(const std::vector<State>& lost,
                       const std::optional<std::vector<State>>& targets) const {
  Ends ends{std::vector(states(), StateKind::open), targets.has_value()};
  const auto mark = [&](const std::vector<State>& some, StateKind kind) {
    for (const State state : some) {
      require_state(state, states());
      ends.kinds[state] = kind;
    }
  };
  mark(lost, StateKind::lost);
  if (targets) mark(*targets, StateKind::target);
  base_detail::Fingerprint hash;
  hash.add(matrix_->fingerprint).add(targets ? 1 : 0);
  for (State state = 0; state < states(); ++state) {
    const StateKind kind = ends.kinds[state];
    if (kind != StateKind::lost) ++ends.states_not_lost;
    if (kind != StateKind::open) hash.add(state).add(static_cast<std::uint64_t>(kind));
  }
  ends.fingerprint = hash.value();
  Chain chain = *this;
  chain.ends_ = std::make_shared<const Ends>(std::move(ends));
  chain.arguments_.clear();
  return chain;
}

Chain Chain::with_arguments(std::vector<std::string> arguments) const {
  Chain chain = *this;
  chain.arguments_ = std::move(arguments);
  return chain;
}

std::string Chain::written_weight(State state, std::size_t index) const {
  const std::size_t transition = matrix_->first[state] + index;
  const double weight = matrix_->weights[transition];
  const std::uint64_t spelling = matrix_->spellings.empty() ? 0 : matrix_->spellings[transition];
  if (spelling == 0) return fmt::format("{}", weight);
  if (spelling >= kFirstText) return matrix_->texts[spelling - kFirstText];
  return fmt::format("{}e{}", spelling,
                     std::lround(std::log10(weight) - std::log10(static_cast<double>(spelling))));
}

std::vector<State> parse_states(std::string_view text, const Chain& chain) {
  if (const auto label = chain.labels().find(text); label != chain.labels().end())
    return label->second;
  std::vector<bool> is_named(chain.states());
  constexpr std::string_view kSeparators = ", \t;";
  std::size_t at = text.find_first_not_of(kSeparators);
  if (at == std::string_view::npos)
    throw BadInput("no states are given; write a label, or numbers such as 3,7..9");
  for (; at != std::string_view::npos; at = text.find_first_not_of(kSeparators, at)) {
    const std::string_view item = text.substr(at, text.find_first_of(kSeparators, at) - at);
    at += item.size();
    if (const auto label = chain.labels().find(item); label != chain.labels().end()) {
      for (const State state : label->second) is_named[state] = true;
      continue;
    }
    if (item.find_first_of("-0123456789") != 0) refuse_label(item, chain);
    const Range range = parse_range(item, "a state of this chain", 0, chain.states() - 1);
    std::fill(is_named.begin() + range.first, is_named.begin() + range.last + 1, true);
  }
  std::vector<State> states;
  for (State state = 0; state < chain.states(); ++state) {
    if (is_named[state]) states.push_back(state);
  }
  return states;
}

}  // namespace knightwalk
