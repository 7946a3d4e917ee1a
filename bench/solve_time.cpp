// Times the exact methods on one thread, for the scripts that compare them with other programs.
//
//   chain FILE STEPS          reading; then the chance to reach "goal" from "init", at each horizon
//   distribution FILE STEPS MOVES START    the distribution among those hazards
//
// Each line has the least CPU time of up to three runs, and then the values.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include "knightwalk/base/stopwatch.hpp"
#include "knightwalk/knightwalk.hpp"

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
  } else {
    time_distribution(read_hazard_file(words.at(1)), parse_moves(words.at(3)),
                      words.at(4) == "uniform" ? Start::uniform() : parse_start(words.at(4)),
                      steps.longest());
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
