// Cuts a failing chain down to a few states and simple numbers.
#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "validate/src/families/chain_trial.hpp"

namespace knightwalk::validate_detail::generated {
namespace {

/// States, targets, transitions, significant bits and leading zeros. Each change must lessen it, so
/// shrinking ends. The largest chance of a row only makes up its sum.
std::array<std::size_t, 5> complexity(const DenseChain& chain) {
  std::array<std::size_t, 5> size{chain.states(), chain.targets.size()};
  for (const Row& row : chain.matrix) {
    const double* const largest = &*std::ranges::max_element(row);
    for (const double& chance : row) {
      if (chance == 0 || &chance == largest) continue;
      const auto parts = static_cast<std::uint64_t>(std::ldexp(chance, kChanceBits));
      ++size[2];
      size[3] += std::bit_width(parts) - std::countr_zero(parts);
      size[4] += std::countl_zero(parts);
    }
  }
  return size;
}

/// Bypassing a state keeps the others' hitting probabilities, and so do the self-loops that it
/// makes. Only those keep the chain stiff.
enum class Removal { bypass, bypass_without_loops, drop };

DenseChain without_state(DenseChain chain, State gone, Removal how) {
  Row onwards = chain.matrix[gone];
  onwards[gone] = 0;
  const double leaving = std::accumulate(onwards.begin(), onwards.end(), 0.0);
  chain.matrix.erase(chain.matrix.begin() + gone);
  onwards.erase(onwards.begin() + gone);
  for (State from = 0; from < chain.states(); ++from) {
    Row& row = chain.matrix[from];
    const double entering = row[gone];
    row.erase(row.begin() + gone);
    for (State to = 0; how != Removal::drop && leaving > 0 && to < row.size(); ++to) {
      if (to != from || how == Removal::bypass) row[to] += entering * (onwards[to] / leaving);
    }
    make_chances(row, from);
  }
  std::erase(chain.targets, gone);
  for (State& target : chain.targets) target -= target > gone ? 1 : 0;
  return chain;
}

/// The largest chance of the row makes up the difference, if it can.
DenseChain with_chance(DenseChain chain, State from, State to, double chance) {
  Row& row = chain.matrix[from];
  double& largest = *std::ranges::max_element(row);
  if (const double rest = largest + row[to] - chance; &largest != &row[to] && rest >= 0) {
    largest -= chance - row[to];
    row[to] = chance;
  }
  return chain;
}

class Shrinker {
 public:
  Shrinker(DenseChain chain, const std::function<bool(const DenseChain&)>& fails)
      : chain_(std::move(chain)), fails_(fails) {}

  /// These return whether they changed the chain.
  bool remove_states() {
    const DenseChain before = chain_;
    for (State state = chain_.states(); state-- > 0;) {
      for (const Removal how : {Removal::bypass, Removal::bypass_without_loops, Removal::drop}) {
        if (chain_.states() > 2 && take(without_state(chain_, state, how))) break;
      }
    }
    for (const State target : DenseChain(chain_).targets) {
      DenseChain fewer = chain_;
      std::erase(fewer.targets, target);
      take(fewer);
    }
    return complexity(chain_) < complexity(before);
  }

  bool simplify_rows() {
    const DenseChain before = chain_;
    for (State from = 0; from < chain_.states(); ++from) {
      DenseChain absorbing = chain_;
      make_chances(absorbing.matrix[from] = Row(chain_.states()), from);
      if (take(absorbing)) continue;
      for (State to = 0; to < chain_.states(); ++to) simplify_chance(from, to);
    }
    return complexity(chain_) < complexity(before);
  }

 private:
  void simplify_chance(State from, State to) {
    const double chance = chain_.matrix[from][to];
    if (chance == 0) return;
    const int power = std::ilogb(chance);
    const double below = std::ldexp(1, power);
    const double four_bits = std::ldexp(std::round(8 * chance / below), power - 3);
    for (const double simpler : {0.0, std::ldexp(1, power / 2), std::ldexp(1, power * 3 / 4),
                                 2 * below, below, four_bits}) {
      if (take(with_chance(chain_, from, to, simpler))) return;
    }
  }

  bool take(const DenseChain& other) {
    const bool asks_something = !other.targets.empty() && other.targets.size() < other.states();
    if (!asks_something || complexity(other) >= complexity(chain_) || !fails_(other)) return false;
    chain_ = other;
    return true;
  }

  DenseChain chain_;
  const std::function<bool(const DenseChain&)>& fails_;
};

}  // namespace

void shrink(DenseChain chain, const std::function<bool(const DenseChain&)>& fails) {
  Shrinker shrinker(std::move(chain), fails);
  while (shrinker.remove_states() || shrinker.simplify_rows()) {
  }
}

}  // namespace knightwalk::validate_detail::generated
