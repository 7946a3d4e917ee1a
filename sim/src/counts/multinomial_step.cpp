#include "sim/src/counts/multinomial_step.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace knightwalk::sim_detail {

MultinomialStep::MultinomialStep(Board board, Moves moves)
    : board_(std::move(board)), moves_(std::move(moves)), takers_(moves_.list().size()) {
  const auto list = moves_.list();
  const auto weight_of = [&](std::size_t first, std::size_t most) {
    std::uint64_t weight = 0;
    for (const Move& move : list.subspan(first, std::min(most, list.size() - first))) {
      weight += move.weight;
    }
    return weight;
  };
  // Runs of a power of two make most splits of equal weights even, and those are the quick ones.
  for (std::size_t half = std::bit_ceil(list.size()) / 2; half > 0; half /= 2) {
    for (std::size_t first = 0; first + half < list.size(); first += 2 * half) {
      forks_.push_back({first, first + half, weight_of(first, half), weight_of(first, 2 * half)});
    }
  }
}

}  // namespace knightwalk::sim_detail
