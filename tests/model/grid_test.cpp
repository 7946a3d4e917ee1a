#include "knightwalk/knightwalk.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

std::vector<Start> starts_on(const Board& board, const std::vector<std::string>& texts) {
  std::vector<StartRule> rules;
  rules.reserve(texts.size());
  for (const std::string& text : texts) rules.push_back(StartRule::parse(text));
  return StartList(board, rules).part(0, 100);
}

TEST(Grid, ClassicHasItsKnownCases) {
  EXPECT_EQ(count_cases(classic_grid()), 558'025U);
  int zeros = 0;
  int ones = 0;
  Probability smallest = 1.0;
  solve_grid(classic_grid(), {}, [&](const SolvedCase& solved) {
    if (solved.probability == 1.0) ++ones;
    if (solved.probability.is_zero()) {
      ++zeros;
    } else {
      smallest = std::min(smallest, solved.probability);
    }
  });
  EXPECT_EQ(zeros, 600);
  EXPECT_EQ(ones, 11'781);
  EXPECT_EQ(smallest, Probability::scaled(1, -200));
}

TEST(Grid, NamesStartsOnAnyBoard) {
  EXPECT_EQ(starts_on(Board(5, 8), {"uniform", "a1", "H5", "center", "corner", "0,0"}),
            (std::vector<Start>{{0, 0}, {0, 7}, {2, 4}, {4, 0}, Start::uniform()}));
  EXPECT_EQ(starts_on(Board(1, 3, {{0, 1}}), {"all", "0,2"}), (std::vector<Start>{{0, 0}, {0, 2}}));
  EXPECT_THAT(refusal([] { return starts_on(Board(5, 8), {"a6"}); }), HasSubstr("a1 to h5"));
}

TEST(Grid, StopsAtItsLimit) {
  EXPECT_EQ(count_cases({.boards = {Board(10'000)}}), kMaxCases);
  const Grid too_large{.boards = {Board(10'000)}, .steps = {1, 2}};
  EXPECT_THAT(refusal([&] { return count_cases(too_large); }), HasSubstr("100,000,000 cases"));
}

TEST(Grid, HandsOverEachCaseOnceAcrossChunks) {
  const Grid grid{.boards = {Board(3), Board(130)}, .steps = {0, 1}};
  std::vector<Case> seen;
  double done = 0;
  estimate_grid(
      grid, {.method = SimMethod::reference, .walks = 1},
      [&](const EstimatedCase& result) { seen.push_back(result.problem); },
      [&](double now) { EXPECT_GE(now, std::exchange(done, now)); });
  ASSERT_EQ(seen.size(), count_cases(grid));
  EXPECT_TRUE(std::is_sorted(seen.begin(), seen.end(), [](const Case& a, const Case& b) {
    return std::tuple(a.model.extent(), a.start, a.horizon()) <=
           std::tuple(b.model.extent(), b.start, b.horizon());
  }));
  EXPECT_GT(done, 0.5);
}

}  // namespace
}  // namespace knightwalk::test
