#include <cmath>

#include "knightwalk/knightwalk.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

using testing::ElementsAre;

Grid small_squares() { return {.boards = parse_boards("1..8"), .steps = Steps::range(0, 100)}; }

/// The right answers, as `change` leaves them.
Solver changed(const std::function<double(const Problem&, double)>& change) {
  return {"the solver", [change](const Batch& batch, const Progress& /*progress*/) {
            Solver::Answers answers = solve(batch);
            for (std::size_t start = 0; start < answers.size(); ++start) {
              for (std::size_t step = 0; step < batch.steps.size(); ++step) {
                Probability& value = answers[start].values[step];
                value = change(batch.problem(start, step), value.to_double());
              }
            }
            return answers;
          }};
}

TEST(Check, TakesALambdaInThreeLines) {
  const auto mine = [](int n, int k, int row, int col) { return probability(n, k, row, col); };
  const CheckVerdict verdict = check(quick_cases(false), mine);
  EXPECT_TRUE(verdict.passed()) << verdict;
}

TEST(Check, QuicklyExposesAndNamesEveryPlantedMistake) {
  EXPECT_LT(quick_cases().count(), 500);
  for (const auto& bug : kBugs) {
    if (!can_plant(bug.value, Model())) continue;
    const CheckVerdict verdict = check(quick_cases(), planted(bug.value));
    EXPECT_FALSE(verdict.passed()) << bug.name;
    EXPECT_THAT(verdict.diagnosis.likely_bugs, testing::Contains(bug.value)) << bug.name;
  }
}

TEST(QuickCases, OfAGridTryEveryPieceOnEveryPickedBoard) {
  Grid grid{.steps = Steps::range(0, 100)};
  std::vector<std::string> expected;
  for (const Moves& piece : {Moves(), parse_moves("king"), parse_moves("0:1 1:0")}) {
    for (const Board& board : parse_boards("1..25")) grid.models.emplace_back(board, piece);
    for (const Board& board : parse_boards("1..4,7,13,19,25"))
      expected.push_back(Model(board, piece).description());
  }
  const Cases cases = quick_cases_of(grid);
  std::vector<std::string> tried;
  for (const Model& model : cases.outline().models) tried.push_back(model.description());
  EXPECT_EQ(tried, expected);
  EXPECT_LE(cases.count(), 3 * 500);
}

TEST(Check, FindsTheSmallestFailureWithOrWithoutFailingFast) {
  for_all([] {
    const std::int64_t modulus = any_between(2, 60);
    const auto is_wrong = [&](const Problem& problem) {
      return (problem.board.cells() + 7 * problem.steps + 3 * problem.start.cell().col) % modulus ==
             0;
    };
    const Grid grid{
        .boards = parse_boards("5,2x7,3,3x4"), .moves = any_moves(), .steps = Steps::range(0, 9)};
    const Solver solver = changed([&](const Problem& problem, double right) {
      return right + (is_wrong(problem) ? 1e-6 : 0);
    });
    std::vector<Case> wrong;
    const CheckVerdict whole = check(grid, solver, {}, [&](const CheckedCase& checked) {
      if (is_wrong(checked.problem)) wrong.push_back(checked.problem);
    });
    const CheckVerdict fast = check(grid, solver, {.fail_fast = true});
    const Case smallest = *std::min_element(wrong.begin(), wrong.end(), is_smaller);
    return whole.rejected == wrong.size() && whole.first_failure->problem == smallest &&
           fast.rejected == 1 && fast.first_failure->problem == smallest;
  });
}

TEST(Check, DescribesThePatternOfFailures) {
  const auto patterns = [](const Solver& solver) {
    return check(small_squares(), solver).diagnosis.patterns;
  };
  EXPECT_THAT(patterns(planted(Bug::short_table)), ElementsAre("only at k = 100"));
  EXPECT_THAT(
      patterns(changed([](const Problem&, double right) { return right < 1e-12 ? 0 : right; })),
      ElementsAre("in every case below 1e-12"));
  EXPECT_THAT(patterns(planted(Bug::slight_bias)),
              ElementsAre("in every case that is not exactly 0 or 1"));
}

TEST(Check, BlamesRoundingOnlyIfItExplainsEveryFailure) {
  const auto rounded_but_for = [](std::int64_t steps) {
    return changed([=](const Problem& problem, double right) {
      return std::round(right * 1e6 + (problem.steps == steps ? 2 : 0)) / 1e6;
    });
  };
  EXPECT_EQ(check(small_squares(), rounded_but_for(-1)).diagnosis.rounded_to_decimals, 6);
  EXPECT_TRUE(check(small_squares(), rounded_but_for(-1), {.abs_tolerance = 1e-6}).passed());
  EXPECT_EQ(check(small_squares(), rounded_but_for(50)).diagnosis.rounded_to_decimals,
            std::nullopt);
}

TEST(Check, SaysWhereZeroWouldHavePassed) {
  const Grid rare{.starts = {{0, 0}}, .steps = {1, 5'000}};
  EXPECT_EQ(check(rare, planted(Bug::tiny_cut), {.abs_tolerance = 1e-5}).blind, 1);
  EXPECT_EQ(check(grid_of(Problem{.steps = 5'000}), planted(Bug::extra_step))
                .diagnosis.rounded_to_decimals,
            std::nullopt);
}

TEST(Check, MatchesNoMistakeToAnAnswerThatIsNoNumber) {
  const auto broken = [](const Problem&) { return std::nan(""); };
  const CheckVerdict verdict = check(grid_of(Problem{.steps = 2}), broken);
  EXPECT_EQ(verdict.first_failure->fraction, "3/16");
  EXPECT_THAT(verdict.diagnosis.likely_bugs, testing::IsEmpty());
}

TEST(OutsideSolver, BeginsEachCheckWithoutNotes) {
  const Solver solver = outside_solver("echo 1; echo 1");
  EXPECT_TRUE(check(Grid{.starts = {{0, 0}}, .steps = {0}}, solver).passed());
  EXPECT_TRUE(solver.notes().printed_more);
  EXPECT_TRUE(check(Grid{.starts = {{0, 0}, {0, 1}}, .steps = {0}}, solver).passed());
  EXPECT_FALSE(solver.notes().printed_more);
}

}  // namespace
}  // namespace knightwalk::test
