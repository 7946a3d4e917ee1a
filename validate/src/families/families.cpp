// The families of chains. A new one is a function here, and a line of kFamilies.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "validate/src/families/chain_trial.hpp"

namespace knightwalk::validate_detail::generated {

void make_chances(Row& row, State own) {
  if (std::ranges::max(row) == 0) row[own] = 1;
  const double sum = std::accumulate(row.begin(), row.end(), 0.0);
  double& largest = *std::ranges::max_element(row);
  largest = 0;
  for (double& chance : row) {
    if (chance == 0) continue;
    const double parts = std::round(std::ldexp(chance / sum, kChanceBits));
    chance = std::ldexp(std::max(parts, 1.0), -kChanceBits);
  }
  largest = 1 - std::accumulate(row.begin(), row.end(), 0.0);
}

namespace {

/// Both ends are included.
State between(Stream& random, State least, State most) {
  return least + static_cast<State>(random() % (most - least + 1));
}

/// From half of 2^-bits up to that. Its digits make products round, as real data does.
double near_power(Stream& random, State bits) {
  return std::ldexp(between(random, 9, 16), -4 - static_cast<int>(bits));
}

/// A chain of absorbing states, of which the first is a dead end and the last is the target.
DenseChain ends_only(State states) {
  DenseChain chain{std::vector(states, Row(states)), {states - 1}};
  for (State state = 0; state < states; ++state) chain.matrix[state][state] = 1;
  return chain;
}

/// Gives `from` those transitions, and the rest of its row to `rest`.
void set_row(DenseChain& chain, State from, std::initializer_list<std::pair<State, double>> chances,
             State rest) {
  Row& row = chain.matrix[from] = Row(chain.states());
  for (const auto& [to, chance] : chances) row[to] += chance;
  row[rest] += 1 - std::accumulate(row.begin(), row.end(), 0.0);
}

/// Gives `from` a random chance of each state from `first` to `last`.
void spread(DenseChain& chain, Stream& random, State from, State first, State last) {
  Row& row = chain.matrix[from] = Row(chain.states());
  for (State to = first; to <= last; ++to) row[to] = between(random, 1, 64);
  make_chances(row, from);
}

DenseChain dense(Stream& random) {
  const State last = between(random, 2, 11);
  DenseChain chain = ends_only(last + 1);
  for (State from = 1; from < last; ++from) spread(chain, random, from, 0, last);
  return chain;
}

/// Parts fail rarely and are repaired quickly, until all have failed or the system is retired.
DenseChain repair(Stream& random) {
  const State parts = between(random, 2, 5);
  const State bits = between(random, 4, 20);
  DenseChain chain = ends_only(parts + 2);
  const double retirement = near_power(random, std::min(bits * parts, State{48}));
  set_row(chain, 1, {{0, retirement}, {2, near_power(random, bits)}}, 1);
  for (State from = 2; from <= parts; ++from) {
    set_row(chain, from, {{from + 1, near_power(random, bits)}, {from - 1, near_power(random, 1)}},
            from);
  }
  return chain;
}

/// A line with a drift towards its middle.
DenseChain well(Stream& random) {
  const State middle = between(random, 2, 12);
  const State bits = between(random, 2, 6);
  DenseChain chain = ends_only(2 * middle + 1);
  for (State from = 1; from < 2 * middle; ++from) {
    const bool is_left = from < middle;
    set_row(chain, from, {{is_left ? from - 1 : from + 1, near_power(random, bits)}},
            is_left ? from + 1 : from - 1);
  }
  return chain;
}

/// Self-loops of up to 1 - 2^-44.
DenseChain sticky(Stream& random) {
  const State last = between(random, 2, 9);
  const State most_bits = between(random, 4, 44);
  DenseChain chain = ends_only(last + 1);
  for (State from = 1; from < last; ++from) {
    const State bits = between(random, 2, most_bits);
    set_row(chain, from,
            {{between(random, 0, from - 1), near_power(random, bits)},
             {between(random, from + 1, last), near_power(random, bits)}},
            from);
  }
  return chain;
}

/// A closed class of several states, in place of the dead end.
DenseChain closed(Stream& random) {
  const State members = between(random, 2, 4);
  const State last = members + between(random, 2, 6);
  DenseChain chain = ends_only(last + 1);
  for (State from = 0; from < members; ++from) spread(chain, random, from, 0, members - 1);
  // The later states keep clear of the class, so some mean times are finite.
  const State first_safe = between(random, members + 1, last);
  for (State from = members; from < last; ++from)
    spread(chain, random, from, from < first_safe ? 0 : first_safe, last);
  return chain;
}

/// A ring of layers, which a walk can leave only once in each round.
DenseChain periodic(Stream& random) {
  const State period = between(random, 2, 6);
  const State width = between(random, 1, 2);
  const State last = period * width + 1;
  DenseChain chain = ends_only(last + 1);
  for (State from = 1; from + width < last; ++from) {
    const State next = 1 + ((from - 1) / width + 1) * width;
    spread(chain, random, from, next, next + width - 1);
  }
  for (State from = last - width; from < last; ++from) {
    const State bits = between(random, 2, 5);
    const State next = between(random, 1, width);
    set_row(chain, from, {{0, near_power(random, bits)}, {last, near_power(random, bits)}}, next);
  }
  return chain;
}

/// One or two targets that do not absorb. Half of the chains have no absorbing state at all.
DenseChain open_targets(Stream& random) {
  DenseChain chain = dense(random);
  const State last = chain.states() - 1;
  spread(chain, random, last, 0, last);
  if (between(random, 0, 1) == 0) spread(chain, random, 0, 0, last);
  if (last > 2 && between(random, 0, 1) == 0) chain.targets = {between(random, 1, last - 1), last};
  return chain;
}

/// Transient states that cannot reach the target. In some chains no other state can.
DenseChain unreachable(Stream& random) {
  DenseChain chain = dense(random);
  const State cut_off = between(random, 1, chain.states() - 2);
  for (State from = 1; from <= cut_off; ++from) spread(chain, random, from, 0, cut_off);
  return chain;
}

/// A ladder from which a walk nearly always falls, so that values go far below 1e-308.
DenseChain tiny(Stream& random) {
  const State last = std::min(between(random, 3, 35), State{27});
  const State bits = std::min(between(random, 4, 64), State{48});
  DenseChain chain = ends_only(last + 1);
  for (State from = 1; from < last; ++from)
    set_row(chain, from, {{from + 1, near_power(random, bits)}, {from - 1, 0.25}}, 0);
  return chain;
}

/// A chain of another family, with its states in a random order.
DenseChain shuffled(Stream& random) {
  constexpr std::array kSources{dense, repair, well, sticky, periodic, open_targets};
  DenseChain chain = kSources[random() % kSources.size()](random);
  for (State a = chain.states() - 1; a > 0; --a) {
    const State b = between(random, 0, a);
    std::swap(chain.matrix[a], chain.matrix[b]);
    for (Row& row : chain.matrix) std::swap(row[a], row[b]);
    for (State& target : chain.targets) target = target == a ? b : target == b ? a : target;
  }
  return chain;
}

constexpr auto kFamilies = std::to_array<Named<Family>>({
    {"dense", dense},
    {"repair", repair},
    {"well", well},
    {"sticky", sticky},
    {"closed", closed},
    {"periodic", periodic},
    {"open-targets", open_targets},
    {"unreachable", unreachable},
    {"tiny", tiny},
    {"shuffled", shuffled},
});

}  // namespace
}  // namespace knightwalk::validate_detail::generated

namespace knightwalk {

std::span<const Named<Family>> chain_families() { return validate_detail::generated::kFamilies; }

DenseChain generated_chain(const Named<Family>& family, std::uint64_t seed, std::uint64_t index,
                           const Quantity& quantity) {
  Stream random({.seed = seed, .problem = Fingerprint().add(family.name).value(), .block = index});
  DenseChain chain = family.value(random);
  for (State state = 0; quantity.is_total() && state < chain.states(); ++state) {
    if (chain.matrix[state][state] == 1 && !chain.is_target(state)) chain.targets.push_back(state);
  }
  std::ranges::sort(chain.targets);
  return chain;
}

}  // namespace knightwalk
