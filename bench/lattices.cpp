#include "knightwalk/model/kinds.hpp"
#include "sections.hpp"
#include "textbook_lattice.hpp"

namespace knightwalk::bench {
namespace {

Board torus_layout(const Board& board, double density) {
  const Model ensemble(board.with_rules({.edges = Boundary::wrap, .traps = Traps{density}}),
                       parse_moves("wazir", board));
  return ensemble.layout(0, ensemble.middle()).geometry()->board;
}

std::vector<char> trap_flags(const Board& board) {
  std::vector<char> flags(board.cells());
  board.hazards().front()->for_each(0, board.cells(),
                                    [&](std::int64_t index, Hazard /*trap*/) { flags[index] = 1; });
  return flags;
}

void add_torus_tables() {
  constexpr int kSide = 200;
  constexpr int kSteps = 100;
  const Board cube = torus_layout(Board::box(kSide, kSide, kSide), 0.01);
  const auto textbook = [flags = trap_flags(cube)] {
    return textbook_torus_table(flags, kSide, kSteps);
  };
  for (const bool is_uniform : {false, true}) {
    const Batch batch{{cube, parse_moves("wazir", cube)},
                      {is_uniform ? Start::uniform() : Start(kSide / 2, kSide / 2, kSide / 2)},
                      {kSteps}};
    const auto ours = [=] {
      return solve(batch, ExactMethod::table, {}, {1})[0].values[0].to_double();
    };
    const std::string name = is_uniform ? "uniform" : "centre";
    const double truth = ours();
    add("lattice/table/" + name, 1, near(truth), ours)->Repetitions(3);
    // Its plain sum of eight million cells rounds more than ours.
    add("lattice/textbook-table/" + name, 1, {truth * (1 - 1e-10), truth * (1 + 1e-10)}, [=] {
      return is_uniform ? textbook().mean : textbook().from_centre;
    })->Repetitions(1);
  }
}

void add_torus_walks() {
  constexpr int kSide = 1000;
  constexpr int kSteps = 1000;
  const Problem problem{
      torus_layout(Board(kSide), 0.001), parse_moves("wazir"), {kSide / 2, kSide / 2}, kSteps};
  const double truth = solve(problem).to_double();
  add("lattice/textbook-walker/centre", 10'000, six_sigma(truth, 10'000),
      [flags = trap_flags(problem.board)] {
        return textbook_torus_walks(flags, kSide, kSteps, 10'000);
      });
  add_simulation("lattice/walkers/centre", problem, truth,
                 {.method = SimMethod::walkers, .walks = 200'000, .machine = {1}});
}

}  // namespace

/// Our times include setting up, but not drawing the traps.
std::vector<Section> add_lattices() {
  add_torus_tables();
  add_torus_walks();
  return {{"Against the textbook on a 200x200x200 torus with 1% traps, for 100 steps",
           {"centre", "uniform"},
           {{"table, 1 thread", "lattice/table", "lattice/textbook-table"}}},
          {"Against the textbook on a 1000x1000 torus with 0.1% traps, for 1,000 steps",
           {"centre"},
           {{"walkers, 1 thread", "lattice/walkers", "lattice/textbook-walker"}}}};
}

}  // namespace knightwalk::bench
