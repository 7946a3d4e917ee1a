// Each check says how often correct code would fail it.
#include "support/lattices.hpp"

#include "knightwalk/knightwalk.hpp"
#include "support/chains.hpp"
#include "support/covers.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

Grid grid_with(const Batch& batch) {
  return {.models = {batch.model},
          .starts = {batch.starts.begin(), batch.starts.end()},
          .steps = batch.steps};
}

ValidateOptions by_method(const SimMethod& method, std::uint64_t walks) {
  ValidateOptions options;
  options.budgets = {{method, walks}};
  options.alpha = 1e-8;
  return options;
}

Batch few_starts(Batch batch) {
  batch.starts.erase(
      batch.starts.begin() + 1,
      batch.starts.end() - std::min<std::ptrdiff_t>(2, std::ssize(batch.starts) - 1));
  return batch;
}

// A false alarm has a chance of 8e-6.
TEST(LatticeSimulation, OfEveryKindPassesAValidation) {
  std::uint64_t seed = 0;
  for (const LatticeKind& kind : lattice_kinds()) {
    const Grid grid = grid_with(few_starts(lattice_batch(kind, ++seed, 7, {0, 1, 2, 6})));
    for (const MethodBudget& budget : {MethodBudget{SimMethod::reference, 5'000},
                                       {SimMethod::walkers, 20'000},
                                       {SimMethod::population, 1'000'000'000'000},
                                       {SimMethod::splitting, 1'000'000'000'000},
                                       {SimMethod::mesh, 1'000'000'000'000}}) {
      const Verdict verdict = validate(grid, Solver(), by_method(budget.method, budget.walks));
      EXPECT_EQ(verdict.rejected, 0) << seed << ' ' << estimator_of(budget.method).name;
    }
  }
}

// Only on a large board do walkers take several steps in one draw. A false alarm has a chance of
// 1e-7.
TEST(LatticeSimulation, TakesRoundsOfStepsWithoutBias) {
  for (const auto& scene : {std::pair("120x90", "wazir"),
                            {"100x100", "1:0*2 0:1 -1:-1"},
                            {"40x30x50", "wazir"},
                            {"200x200", "1:0*5000 -1:1*4999"},
                            {"1x300", "0:1"}}) {
    const Board plain = parse_board(scene.first);
    const Model ensemble(
        plain.with_blocked({plain.cell_at(77)})
            .with_rules(
                {.edges = Boundary::wrap, .walls = Boundary::stay, .traps = Traps{0.004, 0.8, 1}}),
        parse_moves(scene.second, plain));
    const Board torus = ensemble.layout(0).geometry()->board;
    for (const Board& board : {torus, torus.with_targets({plain.cell_at(5), plain.cell_at(200)})}) {
      const Grid grid{.boards = {board},
                      .moves = parse_moves(scene.second, board),
                      .starts = {StartRule::center(), Start::uniform()},
                      .steps = Steps::range(0, 31)};
      EXPECT_EQ(validate(grid, Solver(), by_method(SimMethod::walkers, 400'000)).rejected, 0)
          << scene.first;
      const Problem last{board, grid.moves, Start::uniform(), 29};
      const SimOptions options{.method = SimMethod::walkers, .walks = 10'000};
      EXPECT_EQ(
          simulate(jobs_of({{board, grid.moves}, {last.start}, {3, 29, 40}}), options)[0].values[1],
          simulate(last, options));
    }
  }
}

// A false alarm has a nominal chance of 1e-5.
TEST(FirstReturns, AgreeWithTheExactValuesByEveryMethod) {
  const Steps steps{0, 1, 2, 7};
  const Board trapped = Board(3, 4)
                            .with_targets({{0, 0}, {2, 1}})
                            .with_rules({.edges = {Boundary::wrap, Boundary::lose},
                                         .traps = Traps{0.3, 0.5, 2},
                                         .first_return = true});
  const Board field = parse_conductances("1 2 0.5 0\n3 0.1 7 1\n1 1 2 4", trapped);
  const std::vector<Start> starts{{2, 1}, {1, 1}, Start::uniform()};
  for (const Batch& batch :
       {from_every_state(awkward_chain().with_ends({3}, {{0, 2}}).with_first_return(), steps),
        Batch{{trapped, parse_moves("king")}, starts, steps},
        Batch{{field, parse_moves("king")}, starts, steps}}) {
    for (const Estimator& method : estimators()) {
      if (method.name == "antithetic") continue;
      const EstimateOptions options{
          .method = method,
          .walks = method.walks_are_per_run() ? 1'000'000'000 : 6'000,
          .replicates = method.counts_survivors() ? std::nullopt : std::optional(30U),
          .confidence = 1 - 1e-8};
      EXPECT_TRUE(covers(estimate(jobs_of(batch), options), batch))
          << method.name << " on " << batch.model.description();
    }
  }
}

class WrongRule : public testing::TestWithParam<void (*)(Lattice&)> {
 protected:
  static Grid right_grid() {
    const Board board = parse_hazards("0 0 0 0.5\n0 0 0.25 0\n0 0 0 0").with_blocked({{1, 1}});
    return {.boards = {changed(board,
                               [](Lattice& rules) {
                                 rules.edges = Boundary::wrap;
                                 rules.walls = Boundary::redraw;
                               })},
            .moves = parse_moves("king"),
            .starts = {{0, 0}},
            .steps = {4}};
  }
};

TEST_P(WrongRule, InTheSolverIsCaught) {
  const auto solver = [](Problem problem) {
    problem.board = changed(problem.board, GetParam());
    return solve(problem).to_double();
  };
  for (const SimMethod& method : {SimMethod::reference, SimMethod::walkers, SimMethod::mesh})
    EXPECT_EQ(validate(right_grid(), solver, by_method(method, 1'000'000)).outcome, Outcome::fail);
}

TEST_P(WrongRule, InTheSimulatorIsCaught) {
  Grid walked = right_grid();
  const Board right = std::exchange(walked.boards[0], changed(walked.boards[0], GetParam()));
  const auto solver = [&](Problem problem) {
    problem.board = right;
    return solve(problem).to_double();
  };
  for (const SimMethod& method : {SimMethod::walkers, SimMethod::population, SimMethod::splitting})
    EXPECT_EQ(validate(walked, solver, by_method(method, 1'000'000)).outcome, Outcome::fail);
}

INSTANTIATE_TEST_SUITE_P(Each, WrongRule,
                         testing::Values([](Lattice& rules) { rules.edges = Boundary::redraw; },
                                         [](Lattice& rules) { rules.edges = Boundary::stay; },
                                         [](Lattice& rules) { rules.edges.cols = Boundary::lose; },
                                         [](Lattice& rules) { rules.walls = Boundary::stay; },
                                         [](Lattice& rules) { rules.hazards = nullptr; }));

TEST(Traps, AreTheSameForTheSolverAndTheSimulators) {
  const auto grid_for = [](std::uint64_t seed) {
    return Grid{.boards = {Board(9).with_rules(
                    {.edges = Boundary::wrap, .traps = Traps{0.1, 1, 20, seed}})},
                .moves = parse_moves("wazir"),
                .starts = {{4, 4}},
                .steps = {30}};
  };
  std::vector<double> means;
  const auto take = [&](const SolvedCase& solved) {
    means.push_back(solved.probability.to_double());
  };
  solve_grid(grid_for(1), {}, take);
  solve_grid(grid_for(2), {}, take);
  estimate_grid(grid_for(1), {.method = SimMethod::splitting}, [&](const EstimatedCase& found) {
    means.push_back(found.estimate.value.to_double());
    EXPECT_GT(found.estimate.relative_half_width(), 0.1);
  });
  ASSERT_EQ(means.size(), 3);
  EXPECT_NEAR(means[2], means[0], 1e-8);
  EXPECT_GT(std::abs(means[1] - means[0]), 1e-4);
}

}  // namespace
}  // namespace knightwalk::test
