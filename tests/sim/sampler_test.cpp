// Each test of a distribution has a false-alarm rate of 1e-6, and there are under 100 of them.
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "knightwalk/base/portable_math.hpp"
#include "sim/src/random/binomial.hpp"
#include "sim/src/sliced/kernels.hpp"
#include "support/binomial.hpp"
#include "support/chi_square.hpp"
#include "support/property.hpp"

namespace knightwalk::test {

using namespace sim_detail;

namespace {

struct Chance {
  std::uint64_t part;
  std::uint64_t whole;
  [[nodiscard]] double p() const { return static_cast<double>(part) / static_cast<double>(whole); }
};

using Draw = std::function<std::uint64_t()>;

Draw sampler(std::uint64_t trials, Chance chance) {
  return [=, binomial = Binomial({.seed = 1, .problem = trials, .block = chance.whole})]() mutable {
    return binomial(trials, chance.part, chance.whole);
  };
}

bool has_binomial_shape(const Draw& draw, std::uint64_t trials, double p) {
  constexpr int kDraws = 300'000;
  std::vector<double> seen(trials + 1);
  std::vector<double> expected(trials + 1);
  for (int i = 0; i < kDraws; ++i) ++seen.at(draw());
  for (std::uint64_t wins = 0; wins <= trials; ++wins) {
    expected[wins] = kDraws * chance_of({trials, wins}, p);
  }
  return fit_p_value(seen, expected) > 1e-6;
}

struct Soundness {
  bool mean;
  bool variance;
  bool low_bits;
};

/// `trials` must be a multiple of the chance's whole.
Soundness soundness_of(const Draw& draw, std::uint64_t trials, Chance chance) {
  constexpr double kDraws = 200'000;
  const std::uint64_t mean = trials / chance.whole * chance.part;
  const double deviation = std::sqrt(static_cast<double>(mean) * (1 - chance.p()));
  std::vector<double> endings(8);
  double sum = 0;
  double squares = 0;
  for (int i = 0; i < kDraws; ++i) {
    const std::uint64_t wins = draw();
    const double z = static_cast<double>(static_cast<std::int64_t>(wins - mean)) / deviation;
    sum += z;
    squares += z * z;
    ++endings[wins % 8];
  }
  return {std::abs(sum) < 4.9 * std::sqrt(kDraws),
          std::abs(squares - kDraws) < 4.9 * std::sqrt(2 * kDraws),
          fit_p_value(endings, std::vector<double>(8, kDraws / 8)) > 1e-6};
}

TEST(Sampler, HasTheBinomialShapeOnEveryPath) {
  for (const Chance chance : {Chance{1, 2}, {1, 3}, {9, 10}, {3, 1000}}) {
    for (const std::uint64_t trials : {1, 7, 29, 30, 64, 101, 255, 256, 257, 3'334, 20'001}) {
      EXPECT_TRUE(has_binomial_shape(sampler(trials, chance), trials, chance.p()))
          << trials << " trials at " << chance.p();
    }
  }
  EXPECT_FALSE(has_binomial_shape(sampler(256, {1, 2}), 257, 0.5));
  EXPECT_FALSE(has_binomial_shape(sampler(1000, {1, 3}), 1000, 0.334));
}

TEST(Sampler, HasTheRightMeanVarianceAndLowBitsAtAnySize) {
  for (const Chance chance : {Chance{1, 2}, {1, 8}, {9, 10}}) {
    for (const double size : {1e3, 1e9, 1e15, 1e18}) {
      const auto trials = static_cast<std::uint64_t>(size);
      const Soundness found = soundness_of(sampler(trials, chance), trials, chance);
      EXPECT_TRUE(found.mean && found.variance && found.low_bits) << size << " " << chance.p();
    }
  }
}

TEST(Sampler, WouldBeCaughtWithAWrongMeanVarianceOrLowBits) {
  constexpr std::uint64_t kTrials = 1'000'000'000'000'000'000;
  const Draw right = sampler(kTrials, {1, 2});
  const auto found = [&](const Draw& wrong) { return soundness_of(wrong, kTrials, {1, 2}); };
  EXPECT_FALSE(found([&] { return right() + 10'000'000; }).mean);
  EXPECT_FALSE(found([&] { return right() / 50 * 51 - kTrials / 100; }).variance);
  EXPECT_FALSE(
      found([&] { return static_cast<std::uint64_t>(static_cast<double>(right())); }).low_bits);
}

TEST(Sampler, DrawsNormalSizesFarIntoTheTail) {
  constexpr int kDraws = 4'000'000;
  constexpr double kBinsPerUnit = 20;
  RandomWords random({.seed = 1});
  std::vector<double> seen(200);
  std::vector<double> expected(seen.size());
  for (int i = 0; i < kDraws; ++i) {
    ++seen.at(static_cast<std::size_t>(kBinsPerUnit * HalfNormal::shared()(random)));
  }
  const auto beyond = [](std::size_t bin) {
    return kDraws * std::erfc(static_cast<double>(bin) / kBinsPerUnit / std::numbers::sqrt2);
  };
  for (std::size_t bin = 0; bin < seen.size(); ++bin) expected[bin] = beyond(bin) - beyond(bin + 1);
  EXPECT_GT(fit_p_value(seen, expected), 1e-6);
}

TEST(PortableMath, AgreesWithTheSystems) {
  for_all([] {
    const double x = any_magnitude(1e-30, 1e30);
    const double small = any_magnitude(1e-20, 0.9) * (any_between(0, 1) == 0 ? 1 : -1);
    return std::abs(portable_exp(600 * small) / std::exp(600 * small) - 1) <= 1e-15 &&
           std::abs(portable_log(x) - std::log(x)) <= 1e-15 * std::abs(std::log(x)) &&
           std::abs(portable_log1p(small) / std::log1p(small) - 1) <= 1e-15;
  });
}

// The words are those of NumPy's SFC64 from the state 1, 2, 3, 0.
TEST(RandomPlanes, AreDrawnBySfc64OnEveryInstructionSet) {
  for (const InstructionSet set : InstructionSet::supported()) {
    RandomPlanes random;
    for (std::uint64_t i = 0; i < 3; ++i) random.generators[1][i].words[5] = i + 1;
    const Kernels kernels = kernels_for(BoardPlan(Board(), Moves()), set);
    kernels.refill(random);
    EXPECT_EQ(random.planes[1].words[5], 3U) << set.name();
    EXPECT_EQ(random.planes[94].words[5], 226927304961151965U) << set.name();
    kernels.refill(random);
    EXPECT_EQ(random.planes[94].words[5], 10699630212760875572U) << set.name();
  }
}

}  // namespace
}  // namespace knightwalk::test
