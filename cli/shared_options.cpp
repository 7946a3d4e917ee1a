#include "cli/shared_options.hpp"

#include <fmt/format.h>

#include <iostream>
#include <limits>
#include <set>

#include "knightwalk/base/parse_number.hpp"

namespace knightwalk::cli {
namespace {

void read_short_form(const Arguments& arguments, Grid& grid) {
  const std::vector<std::string>& words = arguments.positionals;
  if (words.size() != 4) {
    throw BadInput(fmt::format(
        "the short form takes 4 values, N K ROW COL as in 8 10 0 0, but found {} beginning with {}",
        words.size(), in_quotes(words.front())));
  }
  require(
      !arguments.has("--board") && !arguments.has("--board-file") && !arguments.has("--steps") &&
          !arguments.has("--start"),
      "the short form already gives the board, steps and start; use it or the options, not both");
  grid.boards = parse_boards(words[0]);
  grid.steps = parse_steps(words[1]);
  grid.starts = {{static_cast<int>(parse_count(words[2], "a row", 0, kMaxSide)),
                  static_cast<int>(parse_count(words[3], "a column", 0, kMaxSide))}};
}

}  // namespace

void require(bool condition, const char* message) {
  if (!condition) throw BadInput(message);
}

void warn(const std::string& message) {
  static std::set<std::string> told;
  if (told.insert(message).second) std::cerr << "Warning: " << message << ".\n";
}

Option short_form() {
  return {"problem", "", "N K ROW COL: an N x N board, K steps and the start", true};
}

OptionGroup problem_options() {
  return {"The problem",
          {{"--board", "SIZES", "8, 5x8 (rows x columns), 1..25 or 3,8,5x8 [8]"},
           {"--board-file", kFile,
            "A drawing, one line a row: . open, # blocked; or a MovingAI\nmap or a PBM image"},
           {"--blocked-by", "CHARS", "The blocked characters of that drawing; all others are open"},
           {"--blocked", "CELLS", "Blocked cells of --board: \"3,0 3,2\""},
           {"--steps", "COUNTS", "10, 0..100, 1,10,100 or 1e6 [10]"},
           {"--start", "START",
            "ROW,COL from 0 at the top left, a chess square such as a1,\ncorner, center, uniform "
            "or all; may be repeated [all]",
            true},
           {"--moves", "PIECE",
            choices(named_pieces()) +
                ", or offsets with\noptional weights: \"1:2 -1:0*3 0:0\" [knight]"}}};
}

bool names_a_problem(const Arguments& arguments) {
  bool named = !arguments.positionals.empty();
  for (const Option& option : problem_options().options) named |= arguments.has(option.names);
  return named;
}

Grid grid_from(const Arguments& arguments) {
  Grid grid;
  if (!arguments.positionals.empty()) read_short_form(arguments, grid);
  if (const auto text = arguments.text("--board")) grid.boards = parse_boards(*text);
  if (const auto text = arguments.text("--steps")) grid.steps = parse_steps(*text);
  if (const auto text = arguments.text("--moves")) grid.moves = parse_moves(*text);
  if (arguments.has("--start")) grid.starts.clear();
  for (const std::string& start : arguments.all("--start"))
    grid.starts.push_back(StartRule::parse(start));
  if (const auto path = arguments.text("--board-file")) {
    require(!arguments.has("--board") && !arguments.has("--blocked"),
            "--board-file gives the whole board; leave out --board and --blocked");
    grid.board_file = *path;
    grid.blocked_by = arguments.text("--blocked-by");
    grid.boards = {read_board_file(grid.board_file, warn, grid.blocked_by)};
  }
  require(grid.blocked_by || !arguments.has("--blocked-by"),
          "--blocked-by is for a drawing; name it with --board-file");
  if (const auto cells = arguments.text("--blocked")) {
    require(grid.boards.size() == 1, "--blocked is for one board; give --board a single size");
    Board& board = grid.boards.front();
    board = Board(board.rows(), board.cols(), parse_cells(*cells));
  }
  return grid;
}

OptionGroup running_options() {
  return {"Running",
          {{"--format", "NAME", choices(kFormats) + " [text]"},
           {"--report", "FOLDER", "Also write index.html there, with its figures and data"},
           {"--threads", "T", "How many threads to use [every core]"},
           {"--simd", "NAME", "An instruction set from --version [the best]"}}};
}

Machine machine_from(const Arguments& arguments) {
  Machine machine{static_cast<int>(arguments.count("--threads", 1, kMaxThreads).value_or(0))};
  if (const auto name = arguments.text("--simd")) machine.simd = InstructionSet::named(*name);
  return machine;
}

Option seed_option() { return {"--seed", "S", "A whole number, or random [1]"}; }

std::uint64_t seed_from(const Arguments& arguments) {
  const auto text = arguments.text("--seed");
  return text ? parse_count(*text, "--seed, unless it is 'random',", 0,
                            std::numeric_limits<std::uint64_t>::max())
              : SimOptions().seed;
}

Option confidence_option() { return {"--confidence", "C", "0.95 or 95% [0.95]"}; }

Option interval_option() {
  return {"--interval", "NAME", choices(kIntervalMethods) + "\n[clopper-pearson]"};
}

Option alpha_option() {
  return {"--alpha", "A", "The chance that a correct solver fails the grid [1e-3]"};
}

Option tolerance_option(std::string_view usual) {
  return {"--tolerance", "E",
          fmt::format("The relative rounding allowed to an answer [{}]", usual)};
}

Show show_from(const Arguments& arguments) {
  return arguments.choice("--show", kShows, "choice of cases").value_or(Show::automatic);
}

}  // namespace knightwalk::cli
