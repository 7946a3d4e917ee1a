// A validation gives one result however its cases are divided. A correct solver fails each one here
// with a chance of at most its alpha.
#include <gtest/gtest.h>

#include <cmath>
#include <sstream>

#include "knightwalk/knightwalk.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

/// All of a verdict that a user can see, but for the time that a sharper run would take here.
std::string described(Verdict verdict) {
  if (verdict.shortfall) verdict.shortfall->seconds_needed = 0;
  std::ostringstream text;
  text << verdict << to_string(verdict.worst_detectable) << verdict.differs_from_table << ' '
       << verdict.unresolved;
  for (const Effort& effort : verdict.effort)
    text << ' ' << effort.fewest_walks << ' ' << effort.most_walks;
  return text.str();
}

TEST(Judging, GivesOneVerdictWithOrWithoutShortCutsAndThreads) {
  for_all([] {
    const Grid grid{.boards = {any_board(9), any_board(9)},
                    .moves = any_moves(),
                    .steps = Steps::range(0, any_between(0, 25))};
    ValidateOptions options{
        .budgets = {{SimMethod::walkers, static_cast<std::uint64_t>(any_magnitude(1, 3000))},
                    {SimMethod::mesh, static_cast<std::uint64_t>(any_magnitude(1, 1e17))}},
        .alpha = any_magnitude(1e-9, 0.99),
        .resolve = any_magnitude(1e-6, 0.9),
        .machine = {1}};
    options.budgets.resize(any_between(1, 2));
    const Solver solver("it", [factor = 1 - any_magnitude(1e-14, 0.5)](
                                  const Batch& batch, const Progress& /*progress*/) {
      Solver::Answers answers = solve(batch);
      for (auto& curve : answers) {
        for (Probability& value : curve.values) value *= value < 0.9 ? factor : 1;
      }
      return answers;
    });
    std::vector<Case> not_passed;
    const Verdict plain = validate(grid, solver, options, [&](const JudgedCase& judged) {
      if (judged.outcome != Outcome::pass) not_passed.push_back(judged.problem);
    });
    options.machine = {3};
    options.takes_passed = false;
    std::vector<Case> taken;
    const Verdict quick = validate(
        grid, solver, options, [&](const JudgedCase& judged) { taken.push_back(judged.problem); });
    return described(plain) == described(quick) && taken == not_passed;
  });
}

TEST(Judging, TakesAShortCutOnlyWhereTheTestAccepts) {
  int short_cuts = 0;
  for_all([&] {
    const double alpha = any_magnitude(1e-30, 0.5);
    const auto walks = static_cast<std::uint64_t>(any_magnitude(1, 1e17));
    const double small = any_magnitude(0.01 / static_cast<double>(walks), 0.5);
    const double mean = small * static_cast<double>(walks);
    const double seen =
        mean + std::sqrt(mean) * static_cast<double>(any_between(-1200, 1200)) / 100;
    const auto rarer =
        static_cast<std::uint64_t>(std::clamp(seen, 0.0, 0.99 * static_cast<double>(walks)));
    const bool is_rare = any_between(0, 1) == 0;
    const Probability p = is_rare ? small : 1 - small;
    const Sample sample = Sample::of({walks, is_rare ? rarer : walks - rarer});
    const auto test = binomial_noise().test(alpha, 0);
    if (!test->surely_accepts(sample, {p, p}, {{}, p})) return true;
    ++short_cuts;
    return test->p_value(sample, {p, p}, {{}, p}) > alpha;
  });
  EXPECT_GT(short_cuts, 10);
}

TEST(Parts, HoldEachCaseOnceAndNeverPassAlone) {
  const Grid grid{.boards = parse_boards("3..12"), .steps = Steps::range(0, 5)};
  ValidateOptions options{.budgets = {{SimMethod::mesh}}};
  using Row = std::pair<Case, Probability>;
  std::vector<Row> rows;
  const auto take = [&](const JudgedCase& judged) {
    rows.emplace_back(judged.problem, judged.evidence[0].estimate);
  };
  ASSERT_TRUE(validate(grid, {}, options, take).passed());
  const std::vector<Row> whole = std::exchange(rows, {});
  for (const std::uint64_t parts : {3, 40}) {
    for (options.part = {0, parts}; options.part.index < parts; ++options.part.index) {
      const std::size_t before = rows.size();
      const Verdict verdict = validate(grid, {}, options, take);
      EXPECT_EQ(verdict.outcome, Outcome::inconclusive);
      EXPECT_EQ(verdict.missing, whole.size() - (rows.size() - before));
    }
    EXPECT_TRUE(std::exchange(rows, {}) == whole);
  }
  EXPECT_THAT(refusal([&] { return validate(grid, {}, options); }), HasSubstr("count them from 0"));
}

TEST(Workers, JudgePartsAndGiveTheSameVerdict) {
  const Grid grid{.boards = parse_boards("3..14"), .steps = Steps::range(0, 20)};
  // A pass, and two runs that are too weak in some parts or in all.
  for (const ValidateOptions& options :
       {ValidateOptions{.budgets = {{SimMethod::walkers, 100}, {SimMethod::mesh}}},
        ValidateOptions{.budgets = {{SimMethod::mesh, 1'000'000}}, .resolve = 0.02},
        ValidateOptions{.budgets = {{SimMethod::walkers, 100}}, .alpha = 0.999}}) {
    std::vector<std::string> requests(2);
    int parts = 0;
    const auto send = [&](int helper, const std::string& request) {
      parts += request.find("\"part\"") != std::string::npos ? 1 : 0;
      requests[helper] = request;
    };
    Coordinator coordinator(
        {}, {}, {2, send, [&](int helper) { return serve_request(requests[helper], {}); }});
    const auto run = coordinator.take_over({grid, options});
    EXPECT_EQ(described(coordinator.validate(run.cases, run.solver,
                                             std::get<ValidateOptions>(run.options))),
              described(validate(grid, {}, options)));
    EXPECT_EQ(parts, 2);
  }
}

// It has two stretches, each of several chunks, so the answer lies in a mesh that is cut short.
TEST(LargeGrid, NamesOneWrongAnswerWithTheBitsThatItHasAlone) {
  const Problem wrong{.board = Board(400), .start = {201, 3}, .steps = 6};
  const Solver solver("it", [&](const Batch& batch, const Progress& /*progress*/) {
    Solver::Answers answers = solve(batch);
    for (std::size_t start = 0; start < answers.size(); ++start) {
      if (batch.starts[start] == wrong.start) answers[start].values.back() *= 1 + 1e-7;
    }
    return answers;
  });
  const ValidateOptions options{.budgets = {{SimMethod::mesh}}};
  const Verdict verdict = validate({.boards = {wrong.board}, .steps = {3, 6}}, solver, options);
  ASSERT_EQ(verdict.rejected, 1U) << verdict;
  EXPECT_EQ(verdict.first_failure->problem, Case(wrong));
  EXPECT_EQ(verdict.first_failure->evidence.estimate,
            validate(grid_of(wrong), solver, options).first_failure.value().evidence.estimate);
}

TEST(Auto, TakesTheCheaperSharpMethodAndKeepsWalkers) {
  const std::vector<MethodBudget> grid = automatic_budgets(classic_grid());
  EXPECT_EQ(grid.at(0).method, SimMethod::walkers);
  EXPECT_GE(grid.at(0).walks, 10'000U);
  EXPECT_EQ(grid.at(1).method, SimMethod::mesh);
  // Splitting visits only the cells that are reached, of which a piece with long moves has few.
  const std::vector<MethodBudget> one = automatic_budgets(
      grid_of(Problem{Board(1000), parse_moves("100:0 0:100 -100:0 0:-100"), {500, 500}, 3}));
  EXPECT_EQ(one.at(0).walks, kDefaultWalks);
  EXPECT_EQ(one.at(1).method, SimMethod::splitting);
}

TEST(Auto, KeepsEarlierBudgetsAndTakesThoseListedBesideIt) {
  const auto listed = [](std::vector<MethodBudget> budgets, std::vector<MethodBudget> earlier) {
    std::string text;
    for (const MethodBudget& budget :
         planned_budgets(Grid(), std::move(budgets), std::move(earlier)))
      text += std::string(budget.method.name()) + '=' + std::to_string(budget.walks) + ' ';
    return text;
  };
  const std::vector<MethodBudget> earlier{{SimMethod::walkers, 77}, {SimMethod::splitting, 5}};
  EXPECT_EQ(listed({{SimMethod::automatic}}, earlier), "walkers=77 splitting=0 ");
  EXPECT_EQ(listed({{SimMethod::automatic, 9}, {SimMethod::walkers, 8}}, earlier),
            "walkers=8 splitting=9 ");
  EXPECT_THAT(refusal([&] {
                return listed({{SimMethod::automatic}, {SimMethod::reference, 8}}, {});
              }),
              HasSubstr("reference, which is not run"));
}

TEST(Auto, IsTheDefaultAndTakesTheWalksThatAreGiven) {
  const auto run = [](const std::string& more) {
    return program("validate --board 5 --steps 0..3 " + more).out;
  };
  EXPECT_EQ(run(""), run("--method auto"));
  EXPECT_THAT(run(""), HasSubstr("mesh with a population of 1e18"));
  EXPECT_THAT(
      run("--walks 1e9 --walks walkers=700"),
      HasSubstr("walkers with 700 walks from each start, and by mesh with a population of 1e9"));
  EXPECT_THAT(run("--walks splitting=1e9"), HasSubstr("splitting with a population of 1e9"));
}

}  // namespace
}  // namespace knightwalk::test
