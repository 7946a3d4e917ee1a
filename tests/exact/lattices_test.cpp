#include "support/lattices.hpp"

#include <gmpxx.h>

#include <cmath>
#include <map>
#include <set>

#include "knightwalk/knightwalk.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

/// Follows the walk forwards in fractions, straight from the manual's rules.
class ForwardCount {
 public:
  ForwardCount(const Batch& batch, const Start& start)
      : board_(batch.model.geometry()->board), moves_(batch.model.geometry()->moves) {
    if (!start.is_uniform()) going_[start.cell()] = 1;
    for (std::int64_t open = 0; start.is_uniform() && open < board_.open_cells(); ++open)
      going_[board_.open_cell(open)] = mpq_class(1, board_.open_cells());
    if (board_.lattice().first_return) return;
    for (const Cell target : board_.targets()) reached_ += std::exchange(going_[target], 0);
  }

  void step() {
    const mpq_class before = going();
    for (const auto& entry : std::exchange(going_, {})) {
      std::vector<std::pair<std::optional<Cell>, int>> outcomes;
      int total = 0;
      for (const Move& move : moves_.list()) total += add_outcome(entry.first, move, outcomes);
      if (total == 0) outcomes = {{entry.first, total = 1}};
      for (const auto& outcome : outcomes) {
        if (outcome.first) land(*outcome.first, entry.second * outcome.second / total);
      }
    }
    ended_ = before - going();
  }

  [[nodiscard]] mpq_class value() const { return board_.has_targets() ? reached_ : going(); }
  [[nodiscard]] const mpq_class& ended() const { return ended_; }
  [[nodiscard]] double chance_on(Cell cell) const { return going_.at(cell).get_d(); }

 private:
  [[nodiscard]] mpq_class going() const {
    mpq_class sum = 0;
    for (const auto& entry : going_) sum += entry.second;
    return sum;
  }

  int add_outcome(Cell from, Move move,
                  std::vector<std::pair<std::optional<Cell>, int>>& outcomes) const {
    const Cell to{from.row + move.rows, from.col + move.cols, from.layer + move.layers};
    const Cell wrapped{(to.row + 12 * board_.rows()) % board_.rows(),
                       (to.col + 12 * board_.cols()) % board_.cols(),
                       (to.layer + 12 * board_.layers()) % board_.layers()};
    const Lattice& rules = board_.lattice();
    std::set<Boundary> met;
    if (to.row != wrapped.row) met.insert(rules.edges.rows);
    if (to.col != wrapped.col) met.insert(rules.edges.cols);
    if (to.layer != wrapped.layer) met.insert(rules.edges.layers);
    met.erase(Boundary::wrap);
    if (met.empty() && board_.is_blocked(wrapped)) met = {rules.walls};
    if (met.contains(Boundary::redraw)) return 0;
    const Cell end = met.empty() ? wrapped : from;
    const int weight =
        move.weight *
        static_cast<int>(std::lround(10 * board_.conductance_at(board_.index_of(end))));
    outcomes.emplace_back(end, weight);
    if (met == std::set{Boundary::lose}) outcomes.back().first.reset();
    return weight;
  }

  void land(Cell cell, mpq_class chance) {
    if (board_.is_target(cell)) {
      reached_ += chance;
      return;
    }
    for (const auto& hazards : board_.hazards())
      chance = chance * std::lround(10 * hazards->at(board_.index_of(cell)).complement()) / 10;
    going_[cell] += chance;
  }

  Board board_;
  Moves moves_;
  std::map<Cell, mpq_class> going_;
  mpq_class reached_ = 0;
  mpq_class ended_ = 0;
};

void expect_close(Probability found, double truth) {
  EXPECT_NEAR(found.to_double(), truth, 1e-14 * truth);
}

void expect_the_forward_count(const Batch& batch, std::size_t start_stride) {
  const auto table = solve(batch);
  const auto fractions = solve_as_fractions(batch);
  const auto endings =
      ending_chances({batch.model, batch.starts, Steps::range(1, batch.steps.last())});
  // It counts down, to take in the uniform start.
  for (std::size_t start = batch.starts.size() - 1; start < batch.starts.size();
       start -= start_stride) {
    ForwardCount count(batch, batch.starts[start]);
    for (std::size_t step = 0; step < batch.steps.size(); ++step) {
      SCOPED_TRACE(to_string(batch.problem(start, step)));
      if (step > 0) count.step();
      if (step > 0) expect_close(endings[start].values[step - 1], count.ended().get_d());
      expect_close(table[start].values[step], count.value().get_d());
      EXPECT_EQ(mpq_class(fractions[start].values[step].text()), count.value());
    }
    const Case last = batch.problem(start, batch.steps.size() - 1);
    // Alone, it computes only the cells within its reach.
    EXPECT_EQ(solve(last, ExactMethod::table),
              solve(batch, ExactMethod::table)[start].values.back());
    if (batch.model.has_targets()) continue;
    for (const Distribution::Place& place : distribution(last).places)
      expect_close(place.chance, count.chance_on(place.cell));
  }
}

TEST(Lattice, OfEveryKindMatchesAForwardCountInFractions) {
  std::uint64_t seed = 0;
  for (const LatticeKind& kind : lattice_kinds()) {
    for (const int side : {1, 2, 4})
      expect_the_forward_count(lattice_batch(kind, ++seed, side, Steps::range(0, 4)), 3);
    // Only long lines take the vector kernel.
    expect_the_forward_count(lattice_batch(kind, ++seed, 31, Steps::range(0, 3)), 29);
  }
}

TEST(Lattice, GivesThePublishedCountsOfTheCubicLattice) {
  const Moves wazir = parse_moves("wazir", Board::box(1, 1, 1));
  // OEIS A064036: walks that stay in an octant.
  const auto octant = solve({{Board::box(7, 7, 7), wazir}, {{0, 0, 0}}, Steps::range(0, 5)});
  // OEIS A049037: first returns to the origin.
  std::vector<double> origin(729);
  origin[364] = 1;
  const Board box = Board::box(9, 9, 9).with_rules(
      {.edges = Boundary::wrap, .hazards = std::make_shared<const Hazards>(origin)});
  const auto returns = ending_chances({{box, wazir}, {{4, 4, 4}}, Steps::range(1, 6)});
  const std::array<double, 6> staying{1, 3, 12, 51, 234, 1110};
  const std::array<double, 6> returning{0, 6, 0, 54, 0, 996};
  for (int i = 0; i < 6; ++i) {
    expect_close(octant[0].values[i], staying[i] / std::pow(6, i));
    expect_close(returns[0].values[i], returning[i] / std::pow(6, i + 1));
  }
}

// OEIS A049037 again. The box has a million cells, which the stencil takes without a matrix.
TEST(Lattice, GivesFirstReturnsOnALargeBox) {
  const Board box = Board::box(101, 101, 101).with_targets({{50, 50, 50}});
  const Model walk = Model(box, parse_moves("wazir", box)).with_first_return();
  const auto returned = solve({walk, {{50, 50, 50}}, {0, 6}})[0].values;
  EXPECT_EQ(returned[0], 0.0);
  expect_close(returned[1], (6 * 1296 + 54 * 36 + 996) / 46656.0);
}

// The third coordinate goes up twice as often as down, so the odds of ruin halve with each layer.
TEST(Lattice, IsGamblersRuinAcrossASlabThatWraps) {
  const Board box = Board::box(2, 3, 6);
  const Board slab = box.with_rules({.edges = parse_edges("wrap,wrap,lose", box)})
                         .with_targets(parse_cells("0..1,0..2,5", box));
  const Model walk(slab, parse_moves("1:0:1 0:-1:1 -1:1:-1 0:1:0*4", box));
  for (int layer = 0; layer < 5; ++layer) {
    const mpq_class winning = (1 - mpq_class(1, 2 << layer)) / (1 - mpq_class(1, 64));
    EXPECT_EQ(solve_as_fraction(Case{walk, {1, 2, layer}, Horizon::ever()}).text(),
              winning.get_str());
  }
}

// The walk is reversible, and a cell weighs its conductance times those of its neighbours.
TEST(Lattice, ReturnsAfterTheTotalWeightOverThatOfTheCell) {
  const auto mean_return = [](const Board& board, const char* piece, Cell cell) {
    const Model walk(
        changed(board, [](Lattice& rules) { rules.edges = Boundary::redraw; }).with_targets({cell}),
        parse_moves(piece));
    return lifetime(walk.with_first_return(), cell).mean;
  };
  EXPECT_NEAR(mean_return(Board(8), "knight", {0, 0}), 168, 1e-10);
  const Board field = parse_conductances("1 2 0.5\n3 0.1 7");
  const double total = 2 * (1 * 2 + 2 * 0.5 + 3 * 0.1 + 0.1 * 7 + 1 * 3 + 2 * 0.1 + 0.5 * 7);
  EXPECT_NEAR(mean_return(field, "wazir", {0, 1}), total / (2 * (1 + 0.5 + 0.1)), 1e-12);
  EXPECT_NEAR(mean_return(field, "wazir", {1, 1}), total / (0.1 * (3 + 2 + 7)), 1e-12);
}

TEST(Conductances, MatterOnlyByTheirRatiosHoweverRareTheWalk) {
  for (const char* alike : {"1e-30 1e-30", "0.3 0.3", "1e30 1e30"}) {
    const Model walk(parse_conductances(alike, Board(1, 2)), parse_moves("0:1 0:-1"));
    EXPECT_EQ(to_string(solve(Case{walk, {0, 0}, 1100}), 9), "7.36215183e-332") << alike;
    EXPECT_EQ(solve_as_fraction(Case{walk, {0, 0}, 3}).text(), "1/8") << alike;
  }
}

TEST(Lattice, HasTheSameBitsOnAnyMachine) {
  const Board torus =
      Board::box(30, 41, 67).with_rules({.edges = Boundary::wrap, .traps = Traps{0.05, 0.3, 3}});
  const Batch batch{{torus, parse_moves("king", torus)}, {{1, 2, 66}, Start::uniform()}, {9}};
  const auto expected = solve(batch, ExactMethod::table, {}, {1});
  for (const InstructionSet set : InstructionSet::supported()) {
    for (const int threads : {2, 5}) {
      const auto found = solve(batch, ExactMethod::table, {}, {threads, set});
      EXPECT_EQ(found[0].values, expected[0].values);
      EXPECT_EQ(found[1].values, expected[1].values);
    }
  }
}

TEST(Lattice, KeepsTheDigitsOfWhatIsRare) {
  const auto torus = [](double hazard) {
    return Board(3, 20).with_rules(
        {.edges = Boundary::wrap,
         .hazards = std::make_shared<const Hazards>(std::vector(60, hazard))});
  };
  EXPECT_EQ(to_string(solve({torus(0.9999999999), {}, {1, 1}, 100}), 12), "1e-1000");
  expect_close(ending_chances({torus(1e-30), {{1, 1}}, {50}})[0].values[0], 1e-30);
  EXPECT_NEAR(lifetime(torus(1e-30), {}, {1, 1}).mean, 1e30, 1e16);
  EXPECT_TRUE(lifetime(torus(0), {}, {1, 1}).is_never_lost());
  EXPECT_EQ(solve(Case{torus(0), {1, 1}, Horizon::ever()}), 1.0);
}

TEST(Lattice, RefusesAPieceOrAStartOfOtherDimensions) {
  const Board box = Board::box(4, 5, 6);
  EXPECT_THAT(refusal([&] { return solve({box, {}, {1, 2, 3}, 1}); }), HasSubstr("2 dimensions"));
  EXPECT_THAT(refusal([&] {
                return solve({Board(), parse_moves("1:0:1"), {}, 1});
              }),
              HasSubstr("3 dimensions"));
  EXPECT_THAT(refusal([&] {
                return solve({box, parse_moves("king", box), {1, 2}, 1});
              }),
              HasSubstr("ROW,COL,LAYER"));
}

Board torus_with_traps(double density, std::uint64_t layouts, std::uint64_t seed) {
  return Board(3).with_rules({.edges = Boundary::wrap, .traps = Traps{density, 1, layouts, seed}});
}

/// Over all 256 layouts of the cells other than 0,0.
double enumerated_mean(double density, std::int64_t steps) {
  double mean = 0;
  for (unsigned layout = 0; layout < 256; ++layout) {
    std::vector<Cell> traps;
    for (int cell = 1; cell < 9; ++cell) {
      if (((layout >> (cell - 1U)) & 1U) != 0) traps.push_back({cell / 3, cell % 3});
    }
    const Board board = Board(3, 3, traps).with_rules({.edges = Boundary::wrap});
    mean += std::pow(density, traps.size()) * std::pow(1 - density, 8 - traps.size()) *
            solve({board, parse_moves("wazir"), {0, 0}, steps}).to_double();
  }
  return mean;
}

std::vector<SolvedCase> solved_with_traps(const Board& board, const Steps& steps,
                                          double confidence) {
  std::vector<SolvedCase> cases;
  solve_grid({.models = {{board, parse_moves("wazir")}}, .starts = {{0, 0}}, .steps = steps},
             {.machine = {1}, .confidence = confidence},
             [&](const SolvedCase& solved) { cases.push_back(solved); });
  return cases;
}

// A false alarm has a chance of 1e-6.
TEST(Traps, HaveTheMeanOfTheEnumeration) {
  const SolvedCase solved = solved_with_traps(torus_with_traps(0.2, 50'000, 1), {5}, 1 - 1e-6)[0];
  const LayoutInterval ends = solved.over_layouts.value_or(LayoutInterval());
  EXPECT_LT(ends.low, enumerated_mean(0.2, 5));
  EXPECT_GT(ends.high, enumerated_mean(0.2, 5));
  EXPECT_LT(ends.high, enumerated_mean(0.19, 5));
  EXPECT_EQ(solved.probability, solve(solved.problem));
}

// At 80 steps and a density of a half, one layout in 256 holds nearly all of the mean, and
// Student's interval alone would cover a third of the time. A false alarm has a chance of 1e-4.
TEST(Traps, HaveAnIntervalThatCoversEvenWhereRareLayoutsHoldTheMean) {
  const Steps steps{1, 5, 20, 80};
  for (const double density : {0.002, 0.2, 0.5}) {
    std::array<double, 4> truths{};
    std::array<int, 4> misses{};
    for (std::size_t i = 0; i < 4; ++i) truths[i] = enumerated_mean(density, steps[i]);
    for (std::uint64_t seed = 1; seed <= 200; ++seed) {
      const auto cases = solved_with_traps(torus_with_traps(density, 50, seed), steps, 0.95);
      for (std::size_t i = 0; i < 4; ++i) {
        const LayoutInterval ends = cases[i].over_layouts.value_or(LayoutInterval{0.0, 0.0});
        misses[i] += ends.low <= truths[i] && truths[i] <= ends.high ? 0 : 1;
      }
    }
    EXPECT_THAT(misses, testing::Each(testing::Le(26))) << density;
  }
}

TEST(Traps, SpareEachFixedStartWhateverOtherStartsAreAsked) {
  const Board board =
      Board(4, 5).with_rules({.edges = Boundary::stay, .traps = Traps{0.4, 0.5, 6}});
  const Batch batch{board, StartList(board, Grid().starts).part(0, 20), {6}};
  const auto together = solve(batch);
  for (std::size_t start = 0; start < 20; ++start) {
    EXPECT_EQ(solve(batch.problem(start, 0)), together[start].values[0]);
    expect_close(solve_as_fraction(batch.problem(start, 0)).probability(),
                 together[start].values[0].to_double());
  }
  // With a trap on every other cell, only a piece that stays put survives.
  EXPECT_EQ(solve({torus_with_traps(1, 2, 1), parse_moves("0:0 0:1"), {1, 1}, 3}), 0.125);
  EXPECT_EQ(solve({torus_with_traps(1, 2, 1), parse_moves("0:0"), Start::uniform(), 1}), 0.0);
}

TEST(Traps, GiveTheLifetimeOfALayoutThatIsPickedAtRandom) {
  const Board board = Board(4).with_rules({.traps = Traps{0.3, 1, 7}});
  double mean = 0;
  double square = 0;
  const auto chances =
      ending_chances({{board, parse_moves("king")}, {{1, 1}}, Steps::range(1, 300)});
  for (int step = 1; step <= 300; ++step) {
    mean += step * chances[0].values[step - 1].to_double();
    square += step * step * chances[0].values[step - 1].to_double();
  }
  const Lifetime found = lifetime(board, parse_moves("king"), {1, 1});
  EXPECT_NEAR(found.mean, mean, 1e-12);
  EXPECT_NEAR(found.variance, square - mean * mean, 1e-11);
}

}  // namespace
}  // namespace knightwalk::test
