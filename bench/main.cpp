#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <functional>
#include <iostream>
#include <numeric>
#include <set>

#include "knightwalk/knightwalk.hpp"
#include "sections.hpp"
#include "sim/src/sliced/kernels.hpp"
#include "textbook.hpp"

namespace knightwalk::bench {

using namespace sim_detail;

namespace {

struct WalkerProblem {
  Square square;
  /// What the textbook walker does in about 10 ms.
  std::int64_t textbook_walks;
};

constexpr std::array<WalkerProblem, 4> kWalkerProblems{{{{8, 10, 0, 0}, 600'000},
                                                        {{8, 10, 3, 3}, 400'000},
                                                        {{25, 100, 12, 12}, 80'000},
                                                        {{100, 1000, 50, 50}, 8'000}}};

std::string name_of(Square square) {
  return fmt::format("{},{},{},{}", square.side, square.steps, square.row, square.col);
}

Problem problem_of(Square square) {
  return {.board = Board(square.side), .start = {square.row, square.col}, .steps = square.steps};
}

std::string textbook_name(int threads) { return fmt::format("textbook/threads:{}", threads); }

std::string walkers_name(InstructionSet set, int threads) {
  return fmt::format("walkers/{}/threads:{}", set.name(), threads);
}

Section add_knight(const std::set<int>& thread_counts) {
  Section section{"Against the textbook walker", {}, {}};
  for (const WalkerProblem problem : kWalkerProblems) {
    const std::string name = section.problems.emplace_back(name_of(problem.square));
    const double truth = textbook_table(problem.square);
    for (const int threads : thread_counts) {
      const std::int64_t walks = problem.textbook_walks * threads;
      add(textbook_name(threads) + "/" + name, walks, six_sigma(truth, walks),
          [=] { return textbook_walker(problem.square, walks, threads); });
      for (const InstructionSet set : InstructionSet::supported()) {
        add_simulation(walkers_name(set, threads) + "/" + name, problem_of(problem.square), truth,
                       {.method = SimMethod::walkers,
                        .walks = static_cast<std::uint64_t>(100 * walks),
                        .machine = {threads, set}});
      }
    }
  }
  for (const int threads : thread_counts) {
    for (const InstructionSet set : InstructionSet::supported()) {
      section.comparisons.push_back(
          {fmt::format("walkers, {}, {}", set.name(), counted(threads, "thread")),
           walkers_name(set, threads), textbook_name(threads)});
    }
  }
  return section;
}

/// Drawing three bits for each step that a living walk takes, and doing nothing with them.
Section add_random_bits() {
  constexpr std::int64_t kRefills = 50'000;
  constexpr double kMoves = kRefills * sizeof(RandomPlanes::planes) * 8.0 / 3;
  Section section{"Against the random bits alone", {}, {}};
  for (const WalkerProblem problem : kWalkerProblems) {
    Batch batch = batch_of(problem_of(problem.square));
    batch.steps = Steps::range(0, problem.square.steps - 1);
    const std::vector<Probability> alive = solve(batch).front().values;
    const double steps_of_a_walk =
        std::accumulate(alive.begin(), alive.end(), Probability()).to_double();
    const std::string name = section.problems.emplace_back(name_of(problem.square));
    for (const InstructionSet set : InstructionSet::supported()) {
      add(fmt::format("bits/{}/threads:1/{}", set.name(), name),
          std::llround(kMoves / steps_of_a_walk), {1, 1},
          [refill = kernels_for(BoardPlan(Board(), Moves()), set).refill] {
            RandomPlanes random;
            random.seed({});
            for (std::int64_t i = 0; i < kRefills; ++i) refill(random);
            return random.planes.back().words.back() != 0;
          });
    }
  }
  for (const InstructionSet set : InstructionSet::supported()) {
    section.comparisons.push_back({fmt::format("walkers, {}, 1 thread", set.name()),
                                   walkers_name(set, 1),
                                   fmt::format("bits/{}/threads:1", set.name())});
  }
  return section;
}

Section scaling(const Section& knight, const std::set<int>& thread_counts) {
  Section section{"Against one thread", knight.problems, {}};
  const InstructionSet best;
  for (const int threads : thread_counts) {
    if (threads == 1) continue;
    section.comparisons.push_back({fmt::format("walkers, {}, {} threads", best.name(), threads),
                                   walkers_name(best, threads), walkers_name(best, 1)});
  }
  return section;
}

/// From the centre of 301x301, for 1e4 steps. The textbook walker has the plain board.
Section add_holes() {
  constexpr Square kPlain{301, 10'000, 150, 150};
  constexpr std::int64_t kTextbookWalks = 1'000;
  std::vector<Cell> outside;
  for (int row = 0; row < kPlain.side; ++row) {
    for (int col = 0; col < kPlain.side; ++col) {
      if (std::hypot(row - kPlain.row, col - kPlain.col) > kPlain.row)
        outside.push_back({row, col});
    }
  }
  const Interval right = six_sigma(solve(problem_of(kPlain)).to_double(), kTextbookWalks);
  Section section{"Against the textbook walker on the plain board", {}, {}};
  for (const auto& shape : {Named<std::vector<Cell>>{"one-hole", {{0, 0}}}, {"disc", outside}}) {
    const std::string name = section.problems.emplace_back(shape.name);
    Problem problem = problem_of(kPlain);
    problem.board = Board(kPlain.side, kPlain.side, shape.value);
    const double truth = solve(problem).to_double();
    add(textbook_name(1) + "/" + name, kTextbookWalks, right,
        [=] { return textbook_walker(kPlain, kTextbookWalks, 1); });
    for (const InstructionSet set : InstructionSet::supported())
      add_simulation(walkers_name(set, 1) + "/" + name, problem, truth,
                     {.method = SimMethod::walkers, .walks = 250'000, .machine = {1, set}})
          ->Repetitions(5);
  }
  for (const InstructionSet set : InstructionSet::supported())
    section.comparisons.push_back(
        {fmt::format("walkers, {}, 1 thread", set.name()), walkers_name(set, 1), textbook_name(1)});
  return section;
}

Section add_weighted_piece() {
  const Problem problem{.board = Board(20, 30, parse_cells("3,4 7,7 8,22 10,11 15,20 18,3")),
                        .moves = parse_moves("1:2*3 -1:0*2 0:-1*4 2:-1 -2:1*2 0:1"),
                        .start = {10, 15},
                        .steps = 50};
  const double truth = solve(problem).to_double();
  Section section{"Against the reference method", {"weights+holes"}, {}};
  add_simulation("reference/weights+holes", problem, truth,
                 {.method = SimMethod::reference, .walks = 20'000, .machine = {1}});
  for (const InstructionSet set : InstructionSet::supported()) {
    add_simulation(walkers_name(set, 1) + "/weights+holes", problem, truth,
                   {.method = SimMethod::walkers, .walks = 1'000'000, .machine = {1, set}});
    section.comparisons.push_back(
        {fmt::format("walkers, {}, 1 thread", set.name()), walkers_name(set, 1), "reference"});
  }
  return section;
}

/// All the work of an estimate is timed, such as making a guide.
Section add_variance_reduction() {
  using Loop = double (*)(Square, std::int64_t);
  const std::array<Named<Loop>, 4> loops{{{"antithetic", textbook_antithetic},
                                          {"rosenbluth", textbook_rosenbluth},
                                          {"importance", textbook_importance},
                                          {"fleming-viot", textbook_fleming_viot}}};
  Section section{"Against a plain loop of the same method", {}, {}};
  for (const WalkerProblem problem : std::span(kWalkerProblems).first(3)) {
    const std::string& name = section.problems.emplace_back(name_of(problem.square));
    const double truth = textbook_table(problem.square);
    for (const Named<Loop>& loop : loops) {
      // Antithetic pairs have at most twice the variance of plain walks, and the others less.
      const std::int64_t few = problem.textbook_walks / 4;
      add(fmt::format("plain/{}/{}", loop.name, name), few, six_sigma(truth, few / 2),
          [=] { return loop.value(problem.square, few); });
      const EstimateOptions options{.method = value_named(sim_methods(), loop.name, "method"),
                                    .walks = kDefaultWalks,
                                    .machine = {1}};
      add(fmt::format("reduced/{}/{}", loop.name, name), kDefaultWalks,
          six_sigma(truth, kDefaultWalks / 2),
          [=] { return estimate(problem_of(problem.square), options).value.to_double(); });
    }
  }
  for (const Named<Loop>& loop : loops) {
    section.comparisons.push_back(
        {fmt::format("{}, {}, 1 thread", loop.name, InstructionSet().name()),
         fmt::format("reduced/{}", loop.name), fmt::format("plain/{}", loop.name)});
  }
  return section;
}

/// Each validation counts as 1e8 walks, so a ratio of 4 is the time of 2.5e7.
Section add_classic_grid() {
  const int threads = Machine().thread_count();
  const std::string walk = name_of(kWalkerProblems[2].square);
  Section section{"Against 1e8 textbook walks", {walk}, {}};
  for (const bool is_auto : {true, false}) {
    const std::string method = is_auto ? "auto" : "splitting";
    const auto passes = [=] {
      ValidateOptions options{.resolve = 1e-6};
      if (is_auto) options.budgets = automatic_budgets(classic_grid());
      return validate(classic_grid(), {}, options).passed();
    };
    add(fmt::format("validate/{}/{}", method, walk), 100'000'000, {1, 1}, passes)
        ->Repetitions(is_auto ? 15 : 1);
    section.comparisons.push_back(
        {fmt::format("classic grid, {}, {}", method, counted(threads, "thread")),
         "validate/" + method, textbook_name(threads)});
  }
  return section;
}

/// The textbook table takes seconds, so it runs fewer times than the rest.
std::vector<Section> add_tables() {
  const int cores = Machine().thread_count();
  const auto add_simd = [&](const std::string& name, Square square, double truth, Machine machine) {
    add(name + "/" + name_of(square), 1, near(truth), [=] {
      return solve(batch_of(problem_of(square)), ExactMethod::simd, {}, machine)[0]
          .values[0]
          .to_double();
    })->Repetitions(square.side > 1000 && square.row > 0 ? 3 : 15);
  };

  Section textbook{"Against the textbook table", {}, {}};
  for (const Square square : {Square{500, 1000, 250, 250}, Square{4000, 100, 0, 0}}) {
    const double truth = textbook_table(square);
    for (const InstructionSet set : InstructionSet::supported())
      add_simd(fmt::format("simd/{}", set.name()), square, truth, {1, set});
    add("textbook-table/" + textbook.problems.emplace_back(name_of(square)), 1,
        near(solve(problem_of(square), ExactMethod::simd).to_double()),
        [=] { return textbook_table(square); })
        ->Repetitions(3);
  }
  for (const InstructionSet set : InstructionSet::supported()) {
    textbook.comparisons.push_back({fmt::format("simd, {}, 1 thread", set.name()),
                                    fmt::format("simd/{}", set.name()), "textbook-table"});
  }

  Section threads{"Against one thread",
                  {},
                  {{fmt::format("simd, {}", counted(cores, "thread")), "simd/all", "simd/one"}}};
  for (const Square square :
       {Square{25, 100, 12, 12}, Square{500, 1000, 250, 250}, Square{4000, 2000, 2000, 2000}}) {
    threads.problems.push_back(name_of(square));
    // On the largest board, the textbook table would take minutes. A walk from its centre moves 2
    // rows at most a step, so by Hoeffding's inequality fewer than 1e-100 of them are lost.
    const double truth = square.side > 1000 ? 1 : textbook_table(square);
    add_simd("simd/one", square, truth, {1});
    add_simd("simd/all", square, truth, {cores});
  }
  return {textbook, threads};
}

int run(std::vector<std::string> arguments) {
  // Many short runs, shuffled, give both sides of a ratio the same chance of a quiet machine.
  arguments.insert(arguments.begin() + 1,
                   {"--benchmark_repetitions=15", "--benchmark_min_time=0.01",
                    "--benchmark_enable_random_interleaving=true"});
  std::vector<char*> words;
  words.reserve(arguments.size());
  for (std::string& argument : arguments) words.push_back(argument.data());
  auto count = static_cast<int>(words.size());
  benchmark::Initialize(&count, words.data());
  if (benchmark::ReportUnrecognizedArguments(count, words.data())) return 2;

  const std::set thread_counts{1, Machine().thread_count()};
  const Section knight = add_knight(thread_counts);
  std::vector sections{knight,
                       scaling(knight, thread_counts),
                       add_random_bits(),
                       add_holes(),
                       add_weighted_piece(),
                       add_variance_reduction(),
                       add_classic_grid(),
                       add_chains(),
                       add_long_stays(),
                       add_rates()};
  for (const Section& section : add_tables()) sections.push_back(section);
  for (const Section& section : add_lattices()) sections.push_back(section);
  BestRates rates;
  benchmark::RunSpecifiedBenchmarks(&rates);
  for (const Section& section : sections) {
    print_ratios(rates, section.heading, section.problems, section.comparisons);
  }
  return rates.any_failed() ? 1 : 0;
}

}  // namespace
}  // namespace knightwalk::bench

int main(int argc, char** argv) try {
  return knightwalk::bench::run({argv, argv + argc});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
