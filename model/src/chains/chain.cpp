#include "knightwalk/model/chain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/chains/reading.hpp"

namespace knightwalk {

using namespace model_detail;

namespace {

void require_state(std::uint64_t state, std::uint64_t states) {
  if (state < states) return;
  throw BadInput(
      fmt::format("state {} is out of range; the chain's states are 0 to {}", state, states - 1));
}

MatrixPtr matrix_of(std::span<const std::size_t> first, std::span<const State> to,
                    std::span<const double> weights, std::optional<Entries> entries) {
  if (first.size() < 2 || first.size() - 1 > kMaxStates || first.front() != 0 ||
      !std::is_sorted(first.begin(), first.end()) || first.back() != to.size() ||
      to.size() != weights.size()) {
    throw BadInput(
        fmt::format("these are no compressed rows of 1 to {} states; let the rows' starts rise "
                    "from 0 to the number of transitions, and give each of those a weight",
                    grouped(kMaxStates)));
  }
  const auto states = static_cast<State>(first.size() - 1);
  ChainBuilder builder;
  builder.reserve(to.size());
  for (State state = 0; state < states; ++state) {
    for (std::size_t i = first[state]; i < first[state + 1]; ++i) {
      require_state(to[i], states);
      builder.add(state, to[i], weights[i]);
    }
  }
  return std::move(builder).infer(states, Source::matrix, entries);
}

/// None if a row leaks, for that ends walks too.
std::vector<State> absorbing_ends(const Chain& chain) {
  std::vector<State> ends;
  for (State state = 0; state < chain.states(); ++state) {
    if (chain.is_gap(state)) continue;
    const Chain::Row row = chain.row(state);
    const bool is_empty = row.to.empty() && chain.matrix().reading.empty_rows_absorb;
    if (row.leak > 0 && !is_empty) return {};
    if (is_empty || (row.to.size() == 1 && row.to.front() == state)) ends.push_back(state);
  }
  return ends;
}

}  // namespace

Chain::Chain(std::span<const std::size_t> first, std::span<const State> to,
             std::span<const double> weights, std::optional<Entries> entries)
    : Chain(matrix_of(first, to, weights, entries)) {}

Chain::Chain(std::shared_ptr<const Matrix> matrix)
    : matrix_(std::move(matrix)), labels_(std::make_shared<const Labels>()) {
  const std::vector<State> absorbing = absorbing_ends(*this);
  Ends ends{std::vector(states(), StateKind::open), false, !absorbing.empty()};
  for (const State state : absorbing) ends.kinds[state] = StateKind::lost;
  set_ends(std::move(ends));
}

Chain Chain::with_ends(const std::vector<State>& lost,
                       const std::optional<std::vector<State>>& targets) const {
  Ends ends{std::vector(states(), StateKind::open), targets.has_value(), false,
            targets && is_first_return()};
  for (const State state : lost) {
    require_state(state, states());
    ends.kinds[state] = StateKind::lost;
  }
  for (const State state : targets.value_or(std::vector<State>())) {
    require_state(state, states());
    require_no_gap(*this, state);
    ends.kinds[state] = StateKind::target;
  }
  Chain chain = *this;
  chain.set_ends(std::move(ends));
  return chain;
}

Chain Chain::with_first_return() const {
  for (State state = 0; has_rates() && state < states(); ++state) {
    const std::span<const State> to = row(state).to;
    if (kind(state) != StateKind::target || to.size() > 1 || (to.size() == 1 && to[0] != state))
      continue;
    throw BadInput(fmt::format(
        "no rate leads away from the target {}, so no walk returns to it; leave out `first_return`",
        in_quotes(name_of(state))));
  }
  Chain chain = *this;
  chain.set_ends({ends_->kinds, has_targets(), ends_by_absorption(), has_targets()});
  return chain;
}

Chain Chain::with_labels(Labels labels) const {
  for (auto& label : labels) {
    std::vector<State>& members = label.second;
    std::sort(members.begin(), members.end());
    members.erase(std::unique(members.begin(), members.end()), members.end());
    if (!members.empty()) require_state(members.back(), states());
  }
  Chain chain = *this;
  chain.labels_ = std::make_shared<const Labels>(std::move(labels));
  return chain;
}

Chain Chain::with_rewards(std::vector<Reward> rewards) const {
  Chain chain = *this;
  chain.rewards_ = std::make_shared<const std::vector<Reward>>(std::move(rewards));
  return chain;
}

Chain Chain::with_open_copies(std::span<const State> originals) const {
  auto all = std::make_shared<Matrix>(*matrix_);
  const auto copy = [](auto& list, const auto& own, std::size_t first, std::size_t end) {
    if (!own.empty()) list.insert(list.end(), own.begin() + first, own.begin() + end);
  };
  for (const State state : originals) {
    const std::size_t first = matrix_->first[state];
    const std::size_t end = matrix_->first[state + 1];
    copy(all->to, matrix_->to, first, end);
    copy(all->weights, matrix_->weights, first, end);
    copy(all->spellings, matrix_->spellings, first, end);
    copy(all->totals, matrix_->totals, state, state + 1);
    copy(all->leaks, matrix_->leaks, state, state + 1);
    copy(all->gaps, matrix_->gaps, state, state + 1);
    all->first.push_back(static_cast<std::uint32_t>(all->to.size()));
  }
  Chain chain = *this;
  chain.matrix_ = std::move(all);
  chain.names_ = nullptr;
  std::vector<StateKind> kinds = ends_->kinds;
  kinds.resize(chain.states(), StateKind::open);
  chain.set_ends({std::move(kinds), has_targets()});
  return chain;
}

void Chain::set_ends(Ends ends) {
  // An end needs no row, and keeps the fingerprint that saved results hold only if it gets none.
  for (State state = 0; (matrix_->reading.empty_rows_absorb || has_rates()) && state < states();
       ++state) {
    const StateKind kind = ends.kinds[state];
    const bool is_left =
        kind == StateKind::open || (kind == StateKind::target && ends.is_first_return);
    if (row(state).to.empty() && !is_gap(state) && is_left) matrix_ = with_loops(*matrix_);
    if (has_rates() && is_left) ends.fastest = std::max(ends.fastest, row(state).total);
  }
  Fingerprint hash;
  hash.add(matrix_->fingerprint).add(ends.has_targets ? 1 : 0);
  for (State state = 0; state < states(); ++state) {
    StateKind& kind = ends.kinds[state];
    if (is_gap(state)) {
      kind = StateKind::lost;
      continue;
    }
    ++ends.states_without_gaps;
    if (kind != StateKind::lost) ++ends.states_not_lost;
    if (counts_as_leaking(row(state), kind)) ++ends.leaking_rows;
    if (kind != StateKind::open) hash.add(state).add(static_cast<std::uint64_t>(kind));
  }
  if (ends.is_first_return) hash.add("first return");
  for (const std::string& name : names()) hash.add(name).add(name.size());
  ends.fingerprint = hash.value();
  ends_ = std::make_shared<const Ends>(std::move(ends));
}

std::string Chain::written_weight(State state, std::size_t index) const {
  return model_detail::written_weight(*matrix_, matrix_->first[state] + index);
}

void model_detail::require_no_gap(const Chain& chain, State state) {
  if (!chain.is_gap(state)) return;
  State first = 0;
  while (chain.is_gap(first)) ++first;
  throw BadInput(
      fmt::format("the chain's table names no state {}; give one of its own, from {} to {}", state,
                  first, chain.states() - 1));
}

}  // namespace knightwalk
