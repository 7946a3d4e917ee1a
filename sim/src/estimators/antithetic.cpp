// Pairs of walks from one start, in which the second takes the opposite of each move of the first.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "sim/src/estimators/table.hpp"
#include "sim/src/walkers/sliced_walks.hpp"

namespace knightwalk::sim_detail {
namespace {

/// The lost keep their places, or pairs would part. A group ends with its last walk, so it is
/// small.
constexpr std::uint64_t kPairsInAGroup = 4 * kPackWalks;

/// Adds the survivors among the first walks of a group's pairs, or among the second.
void count_half(SlicedWalks& walks, const Block& block, std::uint64_t group, std::uint64_t pairs,
                bool skips_one, BlockResult& found) {
  walks.begin(block, group, pairs);
  // Its place stays, so that both halves draw for the same packs.
  if (skips_one) walks.walkers().pack(0)[0].words[0] &= ~std::uint64_t{1};
  const Steps& steps = *block.steps;
  std::size_t listed = 0;
  if (steps[0] == 0) found.add_survivors(listed++, pairs - (skips_one ? 1 : 0));
  std::array<std::uint64_t, 4> counts{};
  const std::span alive_after(counts.data(), walks.is_plain_knight() ? counts.size() : 1);
  for (std::int64_t step = 0; listed < steps.size(); step += std::ssize(alive_after)) {
    if (step % 1024 == 1020) block.progress(0);
    walks.advance(alive_after, (1U << alive_after.size()) - 1);
    for (; listed < steps.size() && steps[listed] <= step + std::ssize(alive_after); ++listed)
      found.add_survivors(listed, alive_after[steps[listed] - step - 1]);
    if (alive_after.back() == 0) return;
  }
}

Kernel antithetic_kernel(const Board& board, const Moves& moves, const Machine& machine) {
  using Pairing = SlicedWalks::Pairing;
  return as_shares([first = SlicedWalks(board, moves, machine.simd, Pairing::first),
                    second = SlicedWalks(board, moves, machine.simd, Pairing::mirrored)](
                       const Block& block, BlockResult& found) mutable {
    const std::uint64_t pairs = (block.walks + 1) / 2;
    for (std::uint64_t done = 0; done < pairs; done += kPairsInAGroup) {
      const std::uint64_t group = done / kPairsInAGroup;
      if (group % 64 == 63) block.progress(static_cast<double>(done) / static_cast<double>(pairs));
      const std::uint64_t size = std::min(kPairsInAGroup, pairs - done);
      count_half(first, block, group, size, false, found);
      count_half(second, block, group, size, group == 0 && block.walks % 2 != 0, found);
    }
  });
}

std::string why_no_mirror(const Problem& problem) {
  const std::span<const Move> moves = problem.moves.list();
  for (const Move& move : moves) {
    const Move mirror{-move.rows, -move.cols, move.weight};
    if (std::find(moves.begin(), moves.end(), mirror) != moves.end()) continue;
    return fmt::format(
        "it pairs each move with its mirror, and {}:{} has no mirror {}:{} of the same weight",
        move.rows, move.cols, mirror.rows, mirror.cols);
  }
  return {};
}

double antithetic_seconds(const RunSize& size) {
  const Problem& problem = *size.problem;
  // The last of a group lasts some eight times as long as most.
  const double steps = 1 + std::min(static_cast<double>(problem.steps), 8 * size.length.mean);
  const bool is_plain = problem.moves.is_knight() && !problem.board.has_blocked_cells();
  return 2e-6 + std::max<double>(size.walks, 2 * kPackWalks) * steps * (is_plain ? 5e-11 : 8e-10);
}

}  // namespace

Estimator antithetic_entry() {
  return {.name = "antithetic",
          .noise = &paired_noise(),
          .stream = SimMethod{6},
          .kernel = antithetic_kernel,
          .seconds = antithetic_seconds,
          .largest_trial_budget = 1'000'000,
          .default_runs = kEvenRuns,
          .why_not_for = why_no_mirror};
}

}  // namespace knightwalk::sim_detail
