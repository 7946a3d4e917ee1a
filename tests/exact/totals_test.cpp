#include <gmpxx.h>

#include <cmath>

#include "knightwalk/knightwalk.hpp"
#include "support/chains.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

constexpr Horizon kToTheEnd = Horizon::ever();

mpq_class tenths(double value) { return mpq_class(std::lround(10 * value)) / 10; }
mpq_class exact_mean(const Case& problem) { return mpq_class(solve_as_fraction(problem).text()); }
Total total_of(const Case& problem) { return totals(batch_of(problem)).front().values.front(); }

/// Tenths of either sign, with a discount half of the time.
Quantity any_total(const Model& model, bool has_transitions) {
  const auto count = static_cast<std::int64_t>(model.size().states);
  const auto any_value = [] { return static_cast<double>(any_between(-20, 30)) / 10; };
  std::vector<double> places(count);
  std::ranges::generate(places, any_value);
  std::vector<Reward::Transition> transitions;
  for (State from = 0; has_transitions && from < count; ++from)
    transitions.push_back({from, static_cast<State>(any_between(0, count - 1)), any_value()});
  return {Reward("any", places, transitions), static_cast<double>(any_between(0, 1)) * 0.1};
}

/// The mean of the total and of its square, over every walk.
std::pair<mpq_class, mpq_class> by_every_walk(const Chain& chain, const Quantity& quantity,
                                              State at, std::int64_t left) {
  if (left == 0 || chain.kind(at) != StateKind::open) return {0, 0};
  const mpq_class own = tenths(quantity.reward().of_place(at));
  const mpq_class factor = 1 / (1 + tenths(quantity.discount()));
  const Chain::Row row = chain.row(at);
  mpq_class mean = tenths(row.leak) * own;
  mpq_class square = mean * own;
  for (std::size_t i = 0; i < row.to.size(); ++i) {
    const auto later = by_every_walk(chain, quantity, row.to[i], left - 1);
    const mpq_class now = own + tenths(quantity.reward().of_transition(at, row.to[i]));
    mean += tenths(row.weights[i]) * (now + factor * later.first);
    square += tenths(row.weights[i]) *
              (now * now + 2 * now * factor * later.first + factor * factor * later.second);
  }
  return {mean, square};
}

bool lies_within(Probability found, Probability truth, Probability error) {
  return abs(found - truth) <= error;
}

TEST(Totals, AgreeWithTryingEveryWalk) {
  for_all([] {
    const Chain chain = any_chain(5);
    const Case problem{chain, Start::state(0), {any_between(0, 4), any_total(chain, true)}};
    const auto [mean, square] = by_every_walk(chain, problem.quantity(), 0, problem.steps());
    const Total total = total_of(problem);
    const Probability error = total.scale * table_rounding(problem) * 2.0;
    return exact_mean(problem) == mean && total.mean == solve(problem, ExactMethod::table) &&
           lies_within(total.mean, mean.get_d(), error) &&
           lies_within(total.spread.variance, mpq_class(square - mean * mean).get_d(), 1e-12);
  });
}

TEST(Totals, AreTheVisitsTimesTheRewardsOnLattices) {
  for_all([] {
    Board board = any_board(4);
    if (any_between(0, 1) == 0) board = board.with_rules({.edges = Boundary::stay});
    if (any_between(0, 1) == 0) board = board.with_targets({board.open_cell(0)});
    Model model(board, any_moves());
    if (model.has_targets() && any_between(0, 1) == 0) model = model.with_first_return();
    const Reward reward =
        any_between(0, 2) == 0 ? Reward::time() : any_total(model, false).reward();
    const Horizon horizon = any_between(0, 1) == 0 ? kToTheEnd : any_between(0, 5);
    const Start start = any_between(0, 1) == 0 ? Start::uniform() : model.start_at(0);
    const Case problem{model, start, {horizon, reward}};
    const Distribution visits = distribution(Case{model, start, horizon},
                                             {.visits = true, .method = ExactMethod::fraction});
    const Total total = total_of(problem);
    if (!visits.survival.is_finite())
      return total.mean == HUGE_VAL && solve_as_fraction(problem).text() == "inf";
    mpq_class mean = 0;
    for (std::size_t i = 0; i < visits.places.size(); ++i) {
      mean += mpq_class(visits.fractions[i]->text()) *
              tenths(reward.of_place(board.index_of(visits.places[i].cell)));
    }
    return exact_mean(problem) == mean &&
           lies_within(total.mean, mean.get_d(), total.scale * 1e-13) &&
           lies_within(solve(problem, ExactMethod::table), total.mean, total.scale * 1e-15);
  });
}

TEST(Totals, ForEverAreTheLimitOfThoseBySteps) {
  for_all([] {
    const Chain chain = any_chain(3);
    const Start start = any_between(0, 1) == 0
                            ? Start::state(0)
                            : Start::mixture({{Start::state(0), 0.3}, {Start::state(1), 0.7}});
    const Case problem{chain, start, {kToTheEnd, any_total(chain, true)}};
    const Total ever = total_of(problem);
    if (problem.quantity().discount() == 0 && lifetime(chain, start).mean == HUGE_VAL)
      return ever.mean == HUGE_VAL && solve(problem, ExactMethod::markov) == HUGE_VAL;
    if (problem.quantity().discount() == 0 && lifetime(chain, start).mean > 12) return true;
    const Total late = total_of(problem.until(3000));
    return lies_within(ever.mean, exact_mean(problem).get_d(), ever.scale * 1e-15) &&
           lies_within(ever.mean, late.mean, 1e-6) && lies_within(ever.scale, late.scale, 1e-6) &&
           lies_within(ever.spread.variance, late.spread.variance, 1e-4);
  });
}

// So many cells are iterated and not eliminated.
TEST(Totals, KeepTheirDiscountWhereTheyAreIterated) {
  const Model model(Board(15, 16), parse_moves("1:2*3 2:1 -1:2 -2:-1*2 -1:-2 2:-3 -3:1 0:0"));
  const Case problem{model, {7, 7}, {kToTheEnd, {Reward::time(), 0.25}}};
  EXPECT_TRUE(lies_within(solve(problem), solve(problem.until(200)), 1e-13));
}

TEST(Totals, OfTimeAreTheLifetime) {
  const Case knight{Model(Board(8)), {0, 0}, {kToTheEnd, Reward::time()}};
  const Lifetime known = lifetime(knight.model, knight.start);
  EXPECT_TRUE(lies_within(solve(knight), known.mean, 1e-12));
  EXPECT_TRUE(lies_within(total_of(knight).spread.variance, known.variance, 1e-11));
  const Case stiff{parse_chain(haddad_monmege(100)), Start::state(100), knight.question};
  EXPECT_EQ(to_string(solve(stiff), 15), solve_as_fraction(stiff).decimal(15));
}

TEST(Totals, OverTrapsAreTheMeanOfTheLayouts) {
  const Model model(Board(3).with_rules({.traps = Traps{0.3, 1, 2}}), parse_moves("king"));
  const auto on = [](const Model& place) {
    return Case{place, {1, 1}, {kToTheEnd, Reward::time()}};
  };
  const Total first = total_of(on(model.layout(0, {1, 1})));
  const Total second = total_of(on(model.layout(1, {1, 1})));
  const Total both = total_of(on(model));
  const Probability gap = (first.mean - second.mean) / 2.0;
  ASSERT_FALSE(gap.is_zero());
  EXPECT_TRUE(lies_within(both.mean, (first.mean + second.mean) / 2.0, 1e-14));
  EXPECT_TRUE(lies_within(both.spread.variance,
                          (first.spread.variance + second.spread.variance) / 2.0 + gap * gap,
                          1e-13));
}

TEST(Totals, TellZeroFromRoundingWhereGainsAndLossesCancel) {
  const Chain chain = parse_chain("0,1,0.1\n0,2,0.2\n0,3,0.7\n1,3,1\n2,3,1\n3,3,1");
  const Batch batch{chain, {Start::state(0)}, {2, kToTheEnd}, Reward("bet", {-0.3, 1, 1, 0})};
  solve_cases(batch, {}, [](const SolvedCase& solved) { EXPECT_EQ(solved.probability, 0.0); });
  solve_cases(batch, {ExactMethod::table}, [](const SolvedCase& solved) {
    EXPECT_LT(abs(solved.probability), solved.error);
    EXPECT_LT(solved.error, 1e-14);
  });
  EXPECT_THAT(refusal([&] {
                solve_cases(batch, {ExactMethod::table, 3}, [](auto&) {});
              }),
              HasSubstr("cancel, which leaves fewer than 3 digits"));
  const Case loss{chain, Start::state(0), {1, Reward("fee", {-1234.5, 0, 0, 0})}};
  EXPECT_EQ(solve_as_fraction(loss).decimal(3), "-1230");
  EXPECT_EQ(solve_as_fraction(loss).probability(), -1234.5);
}

TEST(Totals, HaveATailThatNoStateOutlasts) {
  // The start's walks are short, but one in 1e9 comes to a state that holds them for 1e12 steps.
  const Chain chain =
      parse_chain("0,2,0.999999999\n0,1,1e-9\n1,1,0.999999999999\n1,2,1e-12\n2,2,1");
  const Total total = total_of({chain, Start::state(0), {kToTheEnd, Reward::time()}});
  EXPECT_EQ(total.mean, 1001);
  EXPECT_GT(total.spread.tail, 2.7e12);
  EXPECT_EQ(total.spread.p_value(1e6, 1000), 1);
  const TotalSpread coin{.variance = 0.25, .width = 1};
  EXPECT_NEAR(coin.p_value(1e4, coin.reach(1e4, 1e-6)), 1e-6, 1e-10);
  EXPECT_NEAR(coin.reach(1e8, 0.05).to_double(), 0.5e-4 * std::sqrt(2 * std::log(40)), 1e-7);
}

TEST(Certainty, ForEverIsSettledByTheGraph) {
  for_all([] {
    const Batch batch = from_every_state(any_chain(5), {kToTheEnd});
    return std::ranges::equal(certainties(batch), solve_as_fractions(batch),
                              [](const auto& sure, const auto& exact) {
                                const std::string text = exact.values[0].text();
                                return sure.values[0] == (text == "1/1" ? Certainty::always_survives
                                                          : text == "0/1" ? Certainty::always_lost
                                                                          : Certainty::uncertain);
                              });
  });
}

}  // namespace
}  // namespace knightwalk::test
