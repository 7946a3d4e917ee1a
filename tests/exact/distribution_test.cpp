#include <gmpxx.h>

#include <cmath>

#include "knightwalk/knightwalk.hpp"
#include "support/chains.hpp"
#include "support/lattices.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

constexpr Horizon kForEver = Horizon::ever();
const DistributionOptions kExactly{.method = ExactMethod::fraction};
const DistributionOptions kExactVisits{.visits = true, .method = ExactMethod::fraction};

mpq_class exactly(const Fraction& fraction) { return mpq_class(fraction.text()); }

mpq_class sum_of(const Distribution& found) {
  mpq_class sum = 0;
  for (std::size_t i = 0; i < found.places.size(); ++i) sum += exactly(found.fractions[i].value());
  return sum;
}

bool is_near(Probability a, Probability b, double error = 1e-14) {
  return a == b || (a >= b * (1 - error) && a <= b * (1 + error));
}

/// Whether that method gives the same places and values.
bool has_the_same_doubles(const Distribution& exact, bool visits,
                          ExactMethod method = ExactMethod::automatic) {
  const Distribution rounded = distribution(exact.problem, {.visits = visits, .method = method});
  return is_near(rounded.survival, exact.survival) &&
         std::ranges::equal(rounded.places, exact.places, [](const auto& a, const auto& b) {
           return a.cell == b.cell && a.kind == b.kind && is_near(a.chance, b.chance);
         });
}

/// A fixed start, the uniform one, or a mixture.
Start any_start(const Model& model) {
  const auto last = static_cast<std::int64_t>(model.start_count()) - 1;
  const Start one = model.start_at(any_between(0, last));
  const Start other = model.start_at(any_between(0, last));
  if (one != other) return Start::mixture({{one, 1, 3}, {other, 2, 3}});
  return any_between(0, 1) == 0 && model.can_start(Start::uniform()) ? Start::uniform() : one;
}

/// A chain, a plain board or a lattice; perhaps with a first return.
Case any_case(Horizon horizon) {
  Model model = any_chain(6);
  if (any_between(0, 2) == 0) {
    Board board = any_board(3);
    if (any_between(0, 1) == 0) board = board.with_rules({.edges = Boundary::redraw});
    if (any_between(0, 1) == 0) board = board.with_targets({board.open_cell(0)});
    model = {board, any_moves()};
  }
  if (model.has_targets() && any_between(0, 1) == 0) model = model.with_first_return();
  return {model, any_start(model), horizon};
}

TEST(Trace, AgreesWithTheProbabilityAndSumsToOne) {
  for_all([] {
    const Case problem = any_case(any_between(0, 5));
    const Distribution found = distribution(problem, kExactly);
    const mpq_class probability = exactly(solve_as_fraction(problem));
    const bool lists_the_lost = problem.model.geometry() == nullptr || problem.model.has_targets();
    return exactly(*found.fractions.back()) == probability &&
           sum_of(found) == (lists_the_lost ? mpq_class(1) : probability) &&
           has_the_same_doubles(found, false) &&
           has_the_same_doubles(found, false, ExactMethod::markov);
  });
}

TEST(Trace, OnEveryKindOfLatticeIsThatOfItsListing) {
  std::uint64_t seed = 0;
  for (const LatticeKind& kind : lattice_kinds()) {
    // Short walks on the long boards stay in a part of them.
    ++seed;
    const Batch batch = lattice_batch(kind, seed, seed % 3 == 0 ? 37 : 1 + seed % 5, {0});
    for (const Start& start : {batch.starts.front(), batch.starts.back()}) {
      const bool visits = seed % 5 == 0;
      const Distribution exact = distribution(Case{batch.model, start, static_cast<int>(seed % 7)},
                                              {.visits = visits, .method = ExactMethod::markov});
      EXPECT_TRUE(has_the_same_doubles(exact, visits, ExactMethod::table)) << seed;
    }
  }
}

// Only boards this large take several steps at a time, in bands. Listing each step prevents that.
TEST(Trace, OnALargeBoardIsTheSameInOneGoAsStepByStep) {
  for (const Boundary edges : {Boundary::wrap, Boundary::stay}) {
    const Model model(Board(4000, 10).with_rules({.edges = edges}).with_targets({{1990, 3}}),
                      parse_moves("2:1*3 -1:0 0:-1*2"));
    std::vector<Start::Part> parts;
    for (int row = 1; row < 4000; row += 11) parts.push_back({{row, row % 3}, 1});
    const Start start = Start::mixture(parts);
    Distribution last;
    distributions({model, {start}, Steps::range(0, 12)}, {},
                  [&](const Distribution& found) { last = found; });
    EXPECT_TRUE(has_the_same_doubles(last, false));
    EXPECT_TRUE(is_near(last.survival, solve(last.problem)));
  }
}

TEST(Trace, KeepsChancesFarBelowTheLeastDouble) {
  const Model pair(Board(1, 2).with_targets({{0, 1}}), parse_moves("0:0 0:1*3"));
  const Distribution found = distribution(Case{pair, {0, 0}, 2000}, {.method = ExactMethod::table});
  EXPECT_EQ(found.places.at(0).chance, Probability::scaled(1, -4000));
  EXPECT_TRUE(is_near(found.places.at(1).chance, 1.0));
}

TEST(Trace, IsThePowerOfTheMatrix) {
  const Chain chain = parse_chain("0,0,0.7\n0,1,0.2\n0,2,0.1\n1,0,0.5\n1,2,0.5\n2,2,1");
  const Distribution found = distribution(Case{chain, Start::state(0), 2}, kExactly);
  std::vector<std::string> chances;
  chances.reserve(found.fractions.size());
  for (const auto& fraction : found.fractions) chances.push_back(fraction->text());
  EXPECT_THAT(chances, testing::ElementsAre("59/100", "7/50", "27/100", "73/100"));
  EXPECT_EQ(found.places.back().kind, PlaceKind::lost);
}

TEST(Outcomes, SumToOneAndAgreeWithTheProbability) {
  for_all([] {
    const Case problem = any_case(kForEver);
    const Distribution found = distribution(problem, kExactly);
    return sum_of(found) == 1 &&
           exactly(*found.fractions.back()) == exactly(solve_as_fraction(problem)) &&
           has_the_same_doubles(found, false);
  });
}

// One start is solved forwards and alone, and many backwards or by one elimination.
TEST(Outcomes, AndVisitsAreTheSameFromOneStartAsAmongAll) {
  for_all([] {
    const Batch batch = from_every_state(any_chain(7), {kForEver});
    const DistributionOptions options{.visits = any_between(0, 1) == 0,
                                      .method = ExactMethod::fraction};
    bool is_same = true;
    distributions(batch, options, [&](const Distribution& found) {
      const auto text_of = [](const auto& value) { return value ? value->text() : "inf"; };
      is_same = is_same && std::ranges::equal(distribution(found.problem, options).fractions,
                                              found.fractions, {}, text_of, text_of);
    });
    return is_same;
  });
}

TEST(Outcomes, NameEachClosedClassAndTheLeak) {
  // 1 leads to the ring of 4 and 5 without being in it, and 3 is absorbing but no end.
  const Chain chain =
      parse_chain("0,1,0.4\n0,2,0.3\n0,3,0.2\n1,1,0.5\n1,5,0.5\n2,2,1\n3,3,1\n4,5,1\n5,4,1", {},
                  Entries::leaky)
          .with_names({"a", "b", "won", "stuck", "tick", "tock"})
          .with_ends({}, {{2}});
  const Distribution found = distribution(Case{chain, Start::state(0), kForEver}, kExactly);
  std::vector<std::string> rows;
  rows.reserve(found.places.size());
  for (const Distribution::Place& place : found.places)
    rows.push_back(found.name_of(place) + " " + found.fractions[rows.size()]->text());
  EXPECT_THAT(
      rows, testing::ElementsAre("won 3/10", "stuck 1/5", "tick (class of 2) 2/5", "(lost) 1/10"));
  EXPECT_THAT(*lifetime(chain, Start::state(0)).trapped,
              testing::HasSubstr("states 'stuck', 'tick' and 'tock', where it stays"));
  EXPECT_THAT(*lifetime(chain, Start::state(3)).trapped,
              testing::HasSubstr("the state 'stuck', which it never leaves"));
  EXPECT_EQ(lifetime(chain, Start::state(2)).trapped, nullptr);
}

TEST(Outcomes, KeepTheirDigitsWhereWalksLastVeryLong) {
  const Case problem{parse_chain(haddad_monmege(100)), Start::state(100), kForEver};
  const Distribution ends = distribution(problem);
  ASSERT_EQ(ends.places.size(), 2U);
  EXPECT_EQ(ends.places[0].chance, Probability(0.7));
  EXPECT_EQ(ends.places[1].chance, Probability(0.3));
  const Distribution visits = distribution(problem, kExactVisits);
  EXPECT_EQ(visits.fractions.back()->decimal(5), "1.9015e+30");
  EXPECT_TRUE(has_the_same_doubles(visits, true));
}

TEST(Visits, SumToTheMeanLifetime) {
  for_all([] {
    const Case problem = any_case(kForEver);
    const Distribution found = distribution(problem, kExactVisits);
    const double mean = lifetime(problem.model, problem.start).mean;
    return is_near(found.survival, mean, 1e-12) && has_the_same_doubles(found, true) &&
           (mean == HUGE_VAL || sum_of(found) == exactly(*found.fractions.back()));
  });
}

TEST(Visits, AreTheSumOfTheTraceBeforeEachStep) {
  for_all([] {
    Case problem = any_case(any_between(0, 4));
    const Distribution found = distribution(problem, kExactVisits);
    std::map<Cell, mpq_class> sums;
    for (std::int64_t step = problem.steps(); step-- > 0;) {
      problem.question = step;
      const Distribution trace = distribution(problem, kExactly);
      // Only in a first return does a step begin on a target.
      const bool leaves_targets = step == 0 && field_text(problem.model, "first_return") == "1";
      for (std::size_t i = 0; i < trace.places.size(); ++i) {
        const PlaceKind kind = trace.places[i].kind;
        if (kind == PlaceKind::open || (kind == PlaceKind::target && leaves_targets))
          sums[trace.places[i].cell] += exactly(*trace.fractions[i]);
      }
    }
    mpq_class all = 0;
    for (const auto& entry : sums) all += entry.second;
    for (std::size_t i = 0; i < found.places.size(); ++i) {
      if (sums[found.places[i].cell] != exactly(*found.fractions[i])) return false;
    }
    return all == sum_of(found) && has_the_same_doubles(found, true) &&
           has_the_same_doubles(found, true, ExactMethod::markov);
  });
}

// So many cells are iterated and not eliminated.
TEST(Visits, OnALargerBoardAreThoseOfALongTrace) {
  const Model model(Board(14, 15), parse_moves("1:2*3 2:1 -1:2 -2:-1*2 -1:-2 2:-3 -3:1 0:0"));
  const Distribution ever = distribution(Case{model, {7, 7}, kForEver}, {.visits = true});
  const Distribution trace = distribution(Case{model, {7, 7}, 500}, {.visits = true});
  EXPECT_TRUE(std::ranges::equal(ever.places, trace.places, [](const auto& a, const auto& b) {
    return a.cell == b.cell && is_near(a.chance, b.chance, 1e-13);
  }));
}

TEST(Mixture, IsTheWeightedMeanOfItsParts) {
  for_all([] {
    const Case problem = any_case(any_between(0, 3) == 0 ? kForEver : any_between(0, 5));
    if (!problem.start.is_mixture()) return true;
    mpq_class mean = 0;
    for (const Start::Part& part : problem.start.parts()) {
      mean += mpq_class(part.weight_text()) *
              exactly(solve_as_fraction(Case{problem.model, part.start, problem.question}));
    }
    return exactly(solve_as_fraction(problem)) == mean && is_near(solve(problem), mean.get_d());
  });
}

TEST(Mixture, HasTheLifetimeOfAllItsWalks) {
  // The walk from state s takes exactly s steps.
  const Model line = parse_chain("0,0,1\n1,0,1\n2,1,1\n3,2,1\n4,3,1\n5,4,1");
  const Lifetime found =
      lifetime(line, line.parse_starts("1*0.25,5*0.75").front().on(line).value());
  EXPECT_EQ(found.mean, 4);
  EXPECT_EQ(found.variance, 3);
  EXPECT_EQ(found.median, 5);
}

TEST(Mixture, SparesEachPartItsOwnTrap) {
  const Model model(Board(3).with_rules({.traps = Traps{0.4, 1, 5}}), parse_moves("king"));
  const auto from = [&](const Start& start) {
    return exactly(solve_as_fraction(Case{model, start, 3}));
  };
  EXPECT_EQ(from(Start::mixture({{{0, 0}, 3}, {{1, 1}, 1}})),
            (3 * from({0, 0}) + from({1, 1})) / 4);
}

TEST(FirstReturn, IsTheMeanOverTheFirstStep) {
  for_all([] {
    const Chain chain = any_chain(5).with_ends({}, {{0}});
    const Horizon later = any_between(0, 3) == 0 ? kForEver : any_between(0, 4);
    const Chain::Row row = chain.row(0);
    mpq_class mean = 0;
    for (std::size_t i = 0; i < row.to.size(); ++i) {
      mean += exactly(solve_as_fraction(Case{chain, Start::state(row.to[i]), later})) *
              std::lround(10 * row.weights[i]) / 10;
    }
    const Case problem{chain.with_first_return(), Start::state(0),
                       later.is_ever() ? later : later.steps() + 1};
    return exactly(solve_as_fraction(problem)) == mean && is_near(solve(problem), mean.get_d());
  });
}

// The mean is the 336 moves of all cells over the 2 of a corner.
TEST(FirstReturn, TakesTheKnightAmongLegalMoves168Steps) {
  const Model knight(Board(8).with_targets({{0, 0}}).with_rules(
      {.edges = Boundary::redraw, .first_return = true}));
  EXPECT_EQ(lifetime(knight, {0, 0}).mean, 168);
  EXPECT_EQ(distribution(Case{knight, {0, 0}, kForEver}, kExactVisits).fractions.back()->text(),
            "168/1");
}

TEST(FirstReturn, TakesAModelOfOnesOwn) {
  const Model ring = Generator<int>{.start = 0,
                                    .successors = [](int at) -> Generator<int>::Successors {
                                      return {{(at + 1) % 5, 1}, {(at + 4) % 5, 1}};
                                    },
                                    .target = [](int at) { return at == 0; }};
  EXPECT_EQ(lifetime(ring, Start::state(0)).mean, 0);
  const Model returning = ring.with_first_return();
  EXPECT_EQ(lifetime(returning, Start::state(0)).mean, 5);
  EXPECT_EQ(solve_as_fraction(Case{returning, Start::state(0), 2}).text(), "1/2");
  EXPECT_THAT(refusal([&] {
                return distribution(Case{ring, Start::state(0), 2});
              }),
              testing::HasSubstr("whose states have no names"));
}

}  // namespace
}  // namespace knightwalk::test
