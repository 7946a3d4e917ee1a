// Times our methods on one thread, for the scripts that compare them with other programs.
//
//   chain FILE STEPS          reading; then the chance to reach "goal" from "init", at each horizon
//   distribution FILE STEPS MOVES START    the distribution among those hazards
//   crowds|nand FILE inf CONSTANTS TARGET WALKS    listing the states; walkers; a loop by hand
//
// Each line has the least CPU time of up to three runs, and then the values.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include "exact/src/operator.hpp"
#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/knightwalk.hpp"
#include "textbook_protocols.hpp"

namespace knightwalk {
namespace {

void print_timed(const std::function<std::vector<double>()>& run) {
  double least = HUGE_VAL;
  std::vector<double> values;
  for (int runs = 0; runs < 3 && (runs == 0 || least < 10); ++runs) {
    const double before = process_cpu_seconds();
    values = run();
    least = std::min(least, process_cpu_seconds() - before);
  }
  fmt::print("{} {}\n", least, fmt::join(values, " "));
}

void time_chain(const std::string& path, const Steps& steps) {
  std::optional<Chain> chain;
  print_timed([&] {
    chain = read_chain_file(path);
    return std::vector{static_cast<double>(chain->transitions())};
  });
  const Model model = chain->with_ends({}, parse_states("goal", *chain));
  const Start start = Start::state(parse_states("init", *chain).front());
  for (std::size_t listed = 0; listed < steps.size(); ++listed) {
    const Batch batch{model, {start}, {steps.horizon(listed)}};
    print_timed([&] {
      return std::vector{solve(batch, ExactMethod::automatic, {}, {1})[0].values[0].to_double()};
    });
  }
}

void time_protocol(const std::string& name, const std::string& path, const Settings& options,
                   std::int64_t walks) {
  const auto read = [&] {
    const Model model = read_prism_file(path, options).front();
    return Case{model, model.start_at(0), Horizon::ever()};
  };
  // A model keeps its listing, so each run reads its own.
  print_timed([&] {
    return std::vector{static_cast<double>(
        exact_detail::operator_of(read().model, Horizon::ever())->listing({}).chain.states())};
  });
  const Case problem = read();
  print_timed([&] {
    return std::vector{
        simulate(problem, {.walks = static_cast<std::uint64_t>(walks), .machine = {1}}).estimate()};
  });
  const auto constant = [&](std::size_t i) {
    return static_cast<int>(problem.model.constants()[i].value);
  };
  const auto by_hand = name == "nand" ? bench::textbook_nand : bench::textbook_crowds;
  print_timed([&] { return std::vector{by_hand(constant(0), constant(1), walks)}; });
}

void time_distribution(const Board& board, const Moves& moves, const Start& start, Horizon steps) {
  print_timed([&] {
    std::vector<double> chances(board.cells());
    for (const Distribution::Place& place : distribution(Case{{board, moves}, start, steps}).places)
      chances[board.index_of(place.cell)] = place.chance.to_double();
    return chances;
  });
}

}  // namespace
}  // namespace knightwalk

int main(int argc, char** argv) try {
  using namespace knightwalk;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const Steps steps = parse_steps(words.at(2));
  if (words.front() == "chain") {
    time_chain(words.at(1), steps);
  } else if (words.front() != "distribution") {
    time_protocol(words.front(), words.at(1), {{"const", words.at(3)}, {"target", words.at(4)}},
                  std::stoll(words.at(5)));
  } else {
    time_distribution(read_hazard_file(words.at(1)), parse_moves(words.at(3)),
                      words.at(4) == "uniform" ? Start::uniform() : parse_start(words.at(4)),
                      steps.longest());
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
