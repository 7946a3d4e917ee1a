#include "sim/src/weighted/guide.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "knightwalk/sim/splitting.hpp"
#include "sim/src/counts/mesh.hpp"

namespace knightwalk::sim_detail {
namespace {

/// Without drift the guide's shape changes ever more slowly, so eight step counts have a level
/// each, and then four do in each doubling. With drift, one step more can make a cell far worse
/// than its neighbour, so there are eight times as many.
int level_bits_for(const Moves& moves) {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  for (const Move& move : moves.list()) {
    rows += std::int64_t{move.rows} * move.weight;
    cols += std::int64_t{move.cols} * move.weight;
  }
  return rows == 0 && cols == 0 ? 3 : 6;
}

/// A level holds the fewest steps that it serves, and who survives more survives those.
std::size_t guide_level(std::int64_t steps_left, int bits) {
  const auto steps = static_cast<std::uint64_t>(steps_left);
  const int dropped = std::max(0, static_cast<int>(std::bit_width(steps)) - bits);
  return (static_cast<std::size_t>(dropped) << (bits - 1)) + (steps >> dropped);
}

Guide::Code code_of(Probability chance) {
  // No chance is below 2^-28 for each of 1e6 steps.
  constexpr std::int64_t kBias = (1 << 25) - 2;
  if (chance.is_zero()) return 0;
  int exponent = 0;
  const double fraction = 2 * std::frexp(chance.mantissa(), &exponent) - 1;
  // Rounded to the nearest, so that chances next to 1 are all alike.
  return (static_cast<Guide::Code>(chance.exponent() + exponent + kBias) << Guide::kMantissaBits) +
         static_cast<Guide::Code>(std::round(fraction * (1U << Guide::kMantissaBits)));
}

}  // namespace

Guide Guide::flat(const Window& window) {
  Guide guide;
  guide.levels_.emplace_back(window.open().begin(), window.open().end());
  return guide;
}

Guide Guide::by_mesh(const Window& window, const Progress& progress) {
  // So many take even the rarest move that none is ever missed, which would put a 0 in the guide.
  constexpr double kTakers = 4096;
  const Problem& problem = window.problem();
  const Batch batch = batch_of(problem);
  const double rarest = splitting_difficulty({problem.board, problem.moves, problem.start, 1});
  Mesh mesh(batch, {.method = 0}, static_cast<std::uint64_t>(kTakers * rarest));
  const BoardReach reach(problem.board, problem.moves, batch.starts);
  Guide guide = flat(window);
  const int bits = guide.level_bits_ = level_bits_for(problem.moves);
  for (std::int64_t step = 1; guide_level(problem.steps, bits) >= guide.levels(); ++step) {
    mesh.advance_to(step, 1, progress);
    if (guide_level(step, bits) < guide.levels()) continue;
    std::vector<Code>& codes = guide.levels_.emplace_back(window.open().size());
    const Span rows = reach.rows.within(problem.steps - step);
    const Span cols = reach.cols.within(problem.steps - step);
    for (int row = rows.first; row < rows.end; ++row) {
      for (int col = cols.first; col < cols.end; ++col)
        codes[window.place({row, col})] = code_of(mesh.from(Cell{row, col}));
    }
  }
  return guide;
}

PassCost Guide::cost_by_mesh(const Problem& problem) {
  const Start scope = Window::scope_of(problem);
  const PassCost mesh = mesh_cost(batch_of(problem), {&scope, 1});
  // Each level has a code and the name of a row for every place.
  const double levels =
      1 + static_cast<double>(guide_level(problem.steps, level_bits_for(problem.moves)));
  return {mesh.seconds, mesh.bytes + levels * Window::places_for(problem) * 2 * sizeof(Code)};
}

std::size_t Guide::level_for(std::int64_t steps_left) const {
  return std::min(guide_level(steps_left, level_bits_), levels_.size() - 1);
}

}  // namespace knightwalk::sim_detail
