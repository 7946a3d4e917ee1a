// Each comparison has a false-alarm rate of 1e-6.
#include <gtest/gtest.h>

#include "knightwalk/knightwalk.hpp"
#include "support/chi_square.hpp"

namespace knightwalk::test {
namespace {

constexpr std::uint64_t kComparedWalks = 1'000;

/// How often each number of walks is lost between two steps, over many seeds. It shows the joint
/// distribution of the steps, and not only each one's.
std::vector<double> losses_by_seed(const Batch& batch, const SimMethod& method,
                                   std::uint64_t walks) {
  std::vector<double> seen(kComparedWalks + 1);
  for (std::uint64_t seed = 1; seed <= 4'000; ++seed) {
    const auto tallies =
        simulate(batch, {.method = method, .walks = walks, .seed = seed, .machine = {1}})[0].values;
    ++seen.at((tallies[0].survivors - tallies[1].survivors) * (kComparedWalks / walks));
  }
  return seen;
}

TEST(Population, HasTheDistributionOfWalkers) {
  const Batch knight{Board(8), {{3, 3}}, {2, 6}};
  const Batch lopsided{
      {Board(4, 7, {{1, 1}}), parse_moves("1:2 -1:0*2 0:-1*4")}, {Start::uniform()}, {0, 3}};
  for (const Batch& batch : {knight, lopsided}) {
    const auto walkers = losses_by_seed(batch, SimMethod::walkers, kComparedWalks);
    EXPECT_GT(two_sample_p_value(walkers, losses_by_seed(batch, SimMethod::population, 1'000)),
              1e-6);
    // Walkers that go in pairs have the right mean, and must not pass.
    EXPECT_LT(two_sample_p_value(walkers, losses_by_seed(batch, SimMethod::population, 500)), 1e-6);
  }
}

TEST(Population, SeesTheFewWalksLostWhereTheTableRoundsToOne) {
  const Tally tally =
      simulate(200, 65, 100, 100, {.method = SimMethod::population, .walks = kMaxWalks});
  // About 37 are expected, and these are the quantiles of that Poisson variable.
  EXPECT_GE(tally.walks - tally.survivors, 11U);
  EXPECT_LE(tally.walks - tally.survivors, 71U);
}

TEST(Population, CostsOnlyWhatTheWalksCover) {
  const Problem far_apart{Board(kMaxSide), Moves::leaper(300, 700), {5'000, 5'000}, 7};
  EXPECT_EQ(simulate(far_apart, {.method = SimMethod::population, .walks = kMaxWalks}).survivors,
            kMaxWalks);
  const Problem anywhere{Board(kMaxSide), {}, Start::uniform(), 0};
  EXPECT_EQ(simulate(anywhere, {.method = SimMethod::population, .walks = 99}), (Tally{99, 99}));
}

}  // namespace
}  // namespace knightwalk::test
