#include <boost/math/special_functions/gamma.hpp>
#include <cmath>

#include "knightwalk/model/generator.hpp"
#include "support/rates.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

constexpr std::array kMethodsInTime{ExactMethod::table, ExactMethod::markov};

double ratio_at(const Model& model, State start, double time, Probability truth,
                ExactMethod method = ExactMethod::automatic, const Quantity& quantity = {}) {
  return (solve(Case{model, Start::state(start), {Horizon::at(time), quantity}}, method) / truth)
      .to_double();
}

Chain erlang(State stages) {
  std::string rows;
  for (State stage = 0; stage < stages; ++stage) rows += fmt::format("{},{},2\n", stage, stage + 1);
  return rates_of(rows);
}

TEST(Time, GivesBothTailsOfErlangStages) {
  for (const ExactMethod method : kMethodsInTime) {
    for (const State stages : {1, 5, 40}) {
      for (const double time : {1e-6, 0.3, 20.0, 200.0}) {
        EXPECT_NEAR(ratio_at(erlang(stages).with_ends({}, {{stages}}), 0, time,
                             boost::math::gamma_p(stages, 2 * time), method),
                    1, 1e-12);
        EXPECT_NEAR(
            ratio_at(erlang(stages), 0, time, boost::math::gamma_q(stages, 2 * time), method), 1,
            1e-12);
      }
    }
  }
  const Lifetime life = lifetime(erlang(5), Start::state(0));
  EXPECT_EQ(std::pair(life.mean, life.variance), std::pair(2.5, 1.25));
}

TEST(Time, KeepsTheDigitsOfValuesThatNoDoubleHolds) {
  for (const ExactMethod method : kMethodsInTime) {
    const Case survival{erlang(1), Start::state(0), Horizon::at(5000)};
    EXPECT_NEAR(solve(survival, method).log10(), -1e4 / std::numbers::ln10, 1e-11);
    const Case hurry{erlang(200).with_ends({}, {{200}}), Start::state(0), Horizon::at(5e-21)};
    EXPECT_NEAR(solve(hurry, method).log10(), -4000 - std::lgamma(201) / std::numbers::ln10, 1e-11);
  }
}

// The reliability has two exponential terms, whose rates are the roots of a quadratic.
TEST(Time, GivesTwoOutOfThreeWithRepairHoweverStiff) {
  for (const auto& [failure, repair, time] :
       {std::array{1e-3, 0.25, 8760.0}, {1e-9, 1e3, 1e9}, {1e-21, 1.0, 1e12}}) {
    const double sum = 5 * failure + repair;
    const double fast = (sum + std::sqrt(sum * sum - 24 * failure * failure)) / 2;
    const double slow = 6 * failure * failure / fast;
    const double truth =
        (slow * std::expm1(-fast * time) - fast * std::expm1(-slow * time)) / (fast - slow);
    const Chain chain = two_out_of_three(failure, repair);
    EXPECT_NEAR(ratio_at(chain, 0, time, 1 - truth), 1, 1e-13);
    EXPECT_NEAR(ratio_at(chain.with_ends({}, {{2}}), 0, time, truth), 1, 1e-13);
    EXPECT_NEAR(lifetime(chain, Start::state(0)).mean / (sum / 6 / failure / failure), 1, 1e-13);
  }
}

// Kendall (1948). A population of 400 is all but out of reach.
TEST(Time, GivesTheExtinctionOfALinearBirthAndDeathProcess) {
  const Model model =
      Generator<int>{.start = 3,
                     .successors =
                         [](int n) {
                           return Generator<int>::Successors{{n + 1, 0.75 * n}, {n - 1, 0.5 * n}};
                         },
                     .lost = [](int n) { return n == 400; },
                     .target = [](int n) { return n == 0; },
                     .rates = true};
  for (const double time : {1e-5, 1.0, 4.0}) {
    const double growth = std::expm1(0.25 * time);
    const double truth = std::pow(0.5 * growth / (0.75 * growth + 0.25), 3);
    EXPECT_NEAR(ratio_at(model, 0, time, truth), 1, 1e-12);
  }
  EXPECT_NEAR(ratio_at(model, 0, HUGE_VAL, 8.0 / 27), 1, 1e-14);
}

TEST(Time, GivesTheMomentsOfAPoissonCountAndOfADiscountedWage) {
  const Chain clock = rates_of("0,1,3\n1,0,3\n");
  const Reward ticks("ticks", {}, {{0, 1, 1}, {1, 0, 1}});
  const Total count = totals({clock, {Start::state(0)}, {Horizon::at(7)}, ticks})[0].values[0];
  EXPECT_NEAR(count.mean.to_double(), 21, 1e-13);
  EXPECT_NEAR(count.spread.variance.to_double(), 21, 1e-10);
  // By Campbell's theorem, the variance is the rate over twice the discount.
  const Total ever =
      totals({clock, {Start::state(0)}, {Horizon::ever()}, {ticks, 0.5}})[0].values[0];
  EXPECT_NEAR(ever.mean.to_double(), 6, 1e-14);
  EXPECT_NEAR(ever.spread.variance.to_double(), 3, 1e-14);
  for (const ExactMethod method : kMethodsInTime)
    EXPECT_NEAR(ratio_at(clock, 0, 2, -2 * std::expm1(-1.0), method, {Reward::time(), 0.5}), 1,
                1e-13);
}

TEST(Time, HasMethodsThatAgreeAndLateValuesThatAreThoseForEver) {
  for_all([] {
    Batch batch = any_batch_in_time();
    batch.steps = parse_times("0.01,0.7,3,1e7,inf");
    const auto precise = solve(batch, ExactMethod::markov);
    const auto spreads = batch.quantity.is_total() ? totals(batch) : std::vector<Curve<Total>>();
    batch.steps = parse_times("0.01,0.7,3");
    const auto quick = solve(batch, ExactMethod::table);
    const auto is_near = [](Probability a, Probability b) {
      return !b.is_finite() || abs(a - b) <= abs(b) * 1e-9 + 1e-11;
    };
    for (std::size_t start = 0; start < quick.size(); ++start) {
      const std::vector<Probability>& values = precise[start].values;
      if (!std::ranges::equal(quick[start].values, std::span(values).first(3), is_near) ||
          !is_near(values[3], values[4]))
        return false;
      const auto variance = [&](std::size_t listed) {
        return spreads[start].values[listed].spread.variance;
      };
      if (!spreads.empty() && values[4].is_finite() && !is_near(variance(3), variance(4)))
        return false;
    }
    return true;
  });
}

TEST(Time, HasADistributionAndVisitsThatFitTheBackwardEquations) {
  const Chain chain = two_out_of_three(0.1, 0.25);
  const Case problem{chain, Start::state(0), Horizon::at(4.5)};
  for (const ExactMethod method : kMethodsInTime) {
    const Distribution found = distribution(problem, {.method = method});
    EXPECT_NEAR(found.places.at(2).chance.to_double(), 1 - solve(problem).to_double(), 1e-14);
    const Distribution visits = distribution(problem, {.visits = true, .method = method});
    EXPECT_NEAR(
        ratio_at(chain, 0, 4.5, visits.places.at(1).chance, method, Reward("second", {0, 1, 0})), 1,
        1e-13);
  }
  EXPECT_NEAR(distribution(problem.until(Horizon::ever()), {.visits = true})
                  .places.at(1)
                  .chance.to_double(),
              5, 1e-14);
}

TEST(Time, KnowsItsCertainCasesByTheGraph) {
  const Chain chain = rates_of("0,1,1e-40\n0,2,1\n2,3,0.3\n3,2,0.7\n").with_ends({1});
  const Batch batch{chain, {Start::state(0), Start::state(2)}, parse_times("0,1")};
  using enum Certainty;
  EXPECT_EQ(certainties(batch)[0].values, (std::vector{always_survives, uncertain}));
  EXPECT_EQ(certainties(batch)[1].values, (std::vector{always_survives, always_survives}));
  EXPECT_EQ(solve(batch, ExactMethod::table)[1].values[1], 1.0);
}

TEST(Time, SquaresAStiffChainAndRefusesWhatItCannotDo) {
  const Case stiff{stiff_chain(20), Start::state(0), Horizon::at(1e9)};
  EXPECT_EQ(chosen_method(batch_of(stiff), ExactMethod::automatic), ExactMethod::markov);
  EXPECT_LT(solve_seconds(batch_of(stiff), ExactMethod::automatic), 0.1);
  EXPECT_THAT(refusal([&] { return solve(stiff, ExactMethod::table); }),
              HasSubstr("the method markov can do it"));
  EXPECT_THAT(refusal([&] { return solve(stiff.until(Horizon::at(1e20))); }),
              HasSubstr("`until inf`"));
  EXPECT_THAT(refusal([&] { return solve(stiff, ExactMethod::fraction); }),
              HasSubstr("no fraction"));
  EXPECT_THAT(refusal([&] { return solve(stiff.until(10)); }),
              HasSubstr("give a time with `until`"));
  EXPECT_THAT(refusal([] { return solve(Case{.question = Horizon::at(1)}); }),
              HasSubstr("give `steps`"));
}

}  // namespace
}  // namespace knightwalk::test
