// Costs are held against exact lifetimes, so that no test depends on a clock.
#include "knightwalk/sim/cost.hpp"

#include <thread>

#include "knightwalk/knightwalk.hpp"
#include "sim/src/estimate/planning.hpp"
#include "sim/src/steppers/listed.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {

using namespace sim_detail;

namespace {

template <class IsOpen>
Board shaped(int side, IsOpen is_open) {
  std::vector<bool> blocked;
  for (int row = -side / 2; row <= side / 2; ++row) {
    for (int col = -side / 2; col <= side / 2; ++col) blocked.push_back(!is_open(row, col));
  }
  return Board::from_mask(side, side, blocked);
}

Board disc(int radius) {
  return shaped(2 * radius + 1,
                [=](int row, int col) { return row * row + col * col <= radius * radius; });
}

TEST(SimulationCost, IsNeverFarBelowWhatTheWalksTake) {
  for_all([] {
    const auto radius = static_cast<int>(any_between(3, 15));
    const std::vector boards{
        disc(radius), Board(2 * radius + 1),
        shaped(2 * radius + 1, [](int row, int col) { return std::abs(row) < 2 || col > 1; })};
    const std::vector<std::string> pieces{"knight", "wazir", "0:0*100 0:1 0:-1 1:0 -1:0",
                                          "0:0*1000 0:900", "0:1*99 0:-1*99 1:0*99 -1:0*99 500:0"};
    const Problem problem{boards[any_between(0, 2)],
                          parse_moves(pieces[any_between(0, 4)]),
                          {radius, radius},
                          1'000'000};
    // A step of reference is taken to cost 10 ns.
    const double seconds =
        1e6 * 1e-8 * lifetime({problem.board, problem.moves}, problem.start).mean;
    return SimulationCost(problem).seconds(estimator_of(SimMethod::reference), 1'000'000) >
           seconds / 6;
  });
}

TEST(SimulationCost, RefusesAJobOfYearsOnAShapedBoard) {
  const Problem problem{disc(150), Moves(), {150, 150}, 10'000};
  EXPECT_THAT(refusal([&] { return simulate(problem, {.walks = 200'000'000'000'000}); }),
              HasSubstr("years"));
}

TEST(SimulationCost, KeepsAutoToSecondsOfWork) {
  for (const Problem& problem : {Problem{disc(150), Moves(), {150, 150}, 10'000},
                                 Problem{Board(10'000), Moves(), {5000, 5000}, 1'000'000}}) {
    const double seconds = estimate_seconds(batch_of(problem), {}, 1);
    EXPECT_TRUE(seconds > 1 && seconds <= 5) << seconds;
  }
}

TEST(SimulationCost, PaysForTheMovesOfAChainAndNotForItsStays) {
  const auto seconds = [](std::string_view chain) {
    return SimulationCost(Case{parse_chain(chain), Start::state(0), 100'000})
        .seconds(estimator_of(SimMethod::walkers), 1'000'000);
  };
  EXPECT_LT(20 * seconds("0,0,0.9999\n0,1,0.0001\n1,0,1"), seconds("0,0,0.5\n0,1,0.5\n1,0,1"));
}

/// The method that `auto` takes once a count has seen too few walks.
std::string method_for_a_rare(const Case& problem, const EstimateOptions& options = {}) {
  const SamplingPlan count{&estimator_of(SimMethod::walkers)};
  return affordable_rare_plan(SimulationCost(problem), count, options, 1, {}).estimator->name;
}

TEST(Auto, SplitsForARareEventUnlessThatTakesMinutes) {
  const auto to_the_corner = [](int side) {
    const Board torus = Board::box(side, side, side)
                            .with_rules({.edges = Boundary::wrap})
                            .with_targets({{0, 0, 0}});
    const Model model(torus, parse_moves("wazir", torus));
    return Case{model, model.middle(), 2 * side};
  };
  EXPECT_EQ(method_for_a_rare(to_the_corner(40)), "splitting");
  EXPECT_EQ(method_for_a_rare(to_the_corner(200)), "walkers");
  EXPECT_EQ(method_for_a_rare(to_the_corner(200), {.seconds = 1e4}), "splitting");
  EXPECT_EQ(method_for_a_rare(Problem{Board(100), Moves(), {50, 50}, 10'000}), "splitting");
  EXPECT_EQ(method_for_a_rare(Problem{Board(300), Moves(), {50, 50}, 100'000}), "fleming-viot");
}

TEST(Auto, SplitsOnALargeChainIfWalksOccupyFewOfItsStates) {
  constexpr State kStates = 100'000;
  const auto to_the_end = [](State step) {
    std::vector<std::size_t> first{0};
    std::vector<State> to;
    for (State state = 0; state < kStates; ++state) {
      to.insert(to.end(), {(state + 1) % kStates, (state + step) % kStates});
      first.push_back(to.size());
    }
    const Chain ring(first, to, std::vector(to.size(), 0.5));
    return Case{ring.with_ends({}, {{0}}), Start::state(kStates - 50), 10'000};
  };
  EXPECT_EQ(method_for_a_rare(to_the_end(kStates - 1)), "splitting");
  EXPECT_FALSE(splits_chain_within(to_the_end(kStates - 1000), 0.01, {}));
  EXPECT_TRUE(splits_chain_within(to_the_end(kStates - 1000).until(100), 0.01, {}));
}

TEST(Estimate, IsRefusedOnceTheClockShowsThatItCannotKeepItsTime) {
  // It stalls as a job would whose cost was misjudged.
  const auto stall = [](double /*done*/) { std::this_thread::sleep_for(std::chrono::seconds(1)); };
  EXPECT_THAT(refusal([&] { return estimate(jobs_of(batch_of({})), {.seconds = 0.01}, stall); }),
              HasSubstr("no interval was reached"));
}

TEST(Simulate, StopsEveryThreadWithinItsTask) {
  // Each block or run would take minutes, and the test would time out.
  const std::vector<SimJob> jobs{{{Board(300), parse_moves("0:0*999999 0:1 0:-1 1:0 -1:0")},
                                  {150, 150},
                                  {1'000'000},
                                  200'000,
                                  4}};
  int calls = 0;
  const auto stop = [&](double /*done*/) {
    if (++calls % 3 == 0) throw std::range_error("stop");
  };
  EXPECT_THROW(std::ignore = simulate(jobs, {.machine = {2}}, stop), std::range_error);
  EXPECT_THROW(std::ignore = simulate_by_splitting(jobs, {.machine = {2}}, stop), std::range_error);
}

}  // namespace
}  // namespace knightwalk::test
