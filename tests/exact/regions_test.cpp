#include <gtest/gtest.h>

#include "knightwalk/exact/certainty.hpp"
#include "knightwalk/exact/solve.hpp"
#include "knightwalk/exact/variance.hpp"
#include "support/property.hpp"

namespace knightwalk::test {
namespace {

TEST(ScatteredStarts, HaveTheValuesAndTheCostThatEachHasAlone) {
  for_all([] {
    const Board board = any_board(200);
    Batch batch{{board, any_moves()}, {}, {0, any_between(0, 4)}};
    for (std::int64_t count = any_between(2, 6); count > 0; --count)
      batch.starts.emplace_back(board.open_cell(any_between(0, board.open_cells() - 1)));
    const auto table = solve(batch, ExactMethod::table);
    const auto fractions = solve(batch, ExactMethod::fraction);
    const auto certain = certainties(batch);
    const auto bounds = survival_and_variance(batch);
    double seconds_alone = 0;
    for (std::size_t i = 0; i < batch.starts.size(); ++i) {
      const Batch alone{batch.model, {batch.starts[i]}, batch.steps};
      seconds_alone += solve_seconds(alone, ExactMethod::table);
      if (table[i] != solve(alone, ExactMethod::table)[0] ||
          fractions[i] != solve(alone, ExactMethod::fraction)[0] ||
          certain[i] != certainties(alone)[0] ||
          bounds[i].values.back().variance_bound !=
              survival_and_variance(alone)[0].values.back().variance_bound) {
        return false;
      }
    }
    return solve_seconds(batch, ExactMethod::table) <= 16.01 * seconds_alone;
  });
}

}  // namespace
}  // namespace knightwalk::test
