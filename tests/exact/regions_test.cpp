#include <gtest/gtest.h>

#include "knightwalk/exact/certainty.hpp"
#include "knightwalk/exact/prospects.hpp"
#include "knightwalk/exact/solve.hpp"
#include "support/property.hpp"

namespace knightwalk::test {
namespace {

TEST(ScatteredStarts, HaveTheValuesAndTheCostThatEachHasAlone) {
  for_all([] {
    Batch batch{any_board(200), any_moves(), {}, {0, any_between(0, 4)}};
    for (std::int64_t count = any_between(2, 6); count > 0; --count)
      batch.starts.emplace_back(
          batch.board.open_cell(any_between(0, batch.board.open_cells() - 1)));
    const auto table = solve(batch, ExactMethod::table);
    const auto fractions = solve(batch, ExactMethod::fraction);
    const auto certain = certainties(batch);
    const auto uneven = prospects(batch);
    double seconds_alone = 0;
    for (std::size_t i = 0; i < batch.starts.size(); ++i) {
      const Batch alone{batch.board, batch.moves, {batch.starts[i]}, batch.steps};
      seconds_alone += solve_seconds(alone, ExactMethod::table);
      if (table[i] != solve(alone, ExactMethod::table)[0] ||
          fractions[i] != solve(alone, ExactMethod::fraction)[0] ||
          certain[i] != certainties(alone)[0] ||
          uneven[i].values.back().unevenness != prospects(alone)[0].values.back().unevenness) {
        return false;
      }
    }
    return solve_seconds(batch, ExactMethod::table) <= 16.01 * seconds_alone;
  });
}

}  // namespace
}  // namespace knightwalk::test
