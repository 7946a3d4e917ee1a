// Costs are held against exact lifetimes, so that no test depends on a clock.
#include "knightwalk/sim/cost.hpp"

#include <thread>

#include "knightwalk/knightwalk.hpp"
#include "sim/src/estimate/planning.hpp"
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
