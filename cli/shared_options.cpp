#include "cli/shared_options.hpp"

#include <fmt/format.h>

#include <iostream>
#include <limits>
#include <set>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/model/chain_file.hpp"
#include "knightwalk/subjects/outside.hpp"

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

/// The lists and the labels' file are kept as they were typed, for replay commands.
Chain read_chain(const Arguments& arguments) {
  const std::optional<std::string> labels = arguments.text("--labels");
  Chain chain =
      read_chain_file(*arguments.text("--chain"),
                      labels ? std::optional<std::filesystem::path>(*labels) : std::nullopt);
  const auto states_of = [&](const std::string& option) {
    const std::optional<std::string> text = arguments.text(option);
    return text ? std::optional(parse_states(*text, chain)) : std::nullopt;
  };
  const auto lost = states_of("--lost");
  const auto targets = states_of("--target");
  if (const std::size_t leaking = chain.matrix().leaking_rows; leaking > 0) {
    warn(fmt::format("{} of the chain's {} {}: what a row lacks of 1 is the chance of being lost",
                     grouped(leaking), counted(chain.states(), "row"),
                     leaking == 1 ? "leaks" : "leak"));
  } else if (!lost && !targets) {
    warn("no walk on this chain ever ends; give --lost or --target");
  }
  std::vector<std::string> typed;
  for (const std::string option : {"--chain", "--labels", "--lost", "--target"}) {
    if (const auto text = arguments.text(option)) typed.push_back(option + "=" + *text);
  }
  return chain.with_ends(lost.value_or(std::vector<State>()), targets).with_arguments(typed);
}

Board chain_from(const Arguments& arguments) {
  bool has_both = !arguments.positionals.empty();
  for (const char* option : {"--board", "--board-file", "--blocked", "--blocked-by", "--moves"})
    has_both |= arguments.has(option);
  require(!has_both, "--chain takes the place of the board and the piece; leave those out");
  // A command may ask for its grid several times, and the file may be large, or a pipe.
  static std::map<std::vector<std::string>, Board> known;
  const auto found = known.find(arguments.words);
  return found != known.end() ? found->second
                              : known[arguments.words] = Board::of(read_chain(arguments));
}

void read_starts(const Arguments& arguments, Grid& grid) {
  std::vector<std::string> starts = arguments.all("--start");
  if (const Chain* const chain = grid.boards.front().chain(); chain != nullptr && starts.empty()) {
    const auto first = chain->labels().find("init");
    if (first != chain->labels().end() && !first->second.empty()) starts = {first->first};
  }
  if (!starts.empty()) grid.starts.clear();
  for (const std::string& start : starts) {
    for (const StartRule& rule : StartRule::parse(start, grid.boards.front()))
      grid.starts.push_back(rule);
  }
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
           {"--steps", "COUNTS", "10, 0..100, 1,10,100 or 1e6; for exact and check, also inf [10]"},
           {"--start", "START",
            "ROW,COL from 0 at the top left, a chess square such as a1,\ncorner, center, uniform "
            "or all; on a chain, a state or a label;\nmay be repeated [all; on a chain, init if it "
            "has that]",
            true},
           {"--moves", "PIECE",
            choices(named_pieces()) +
                ", or offsets with\noptional weights: \"1:2 -1:0*3 0:0\" [knight]"},
           {"--chain", kFile,
            "A Markov chain in place of the board: .tra, .drn, .mtx, or a\ntable of from,to,p"},
           {"--labels", kFile, "The chain's labels [the .lab beside it]"},
           {"--lost", "STATES", "A label, or numbers such as 3,7..9: entering one loses the walk"},
           {"--target", "STATES",
            "Ask whether one of these is reached before the walk is lost;\non a board, cells as "
            "for --blocked"}}};
}

bool names_a_problem(const Arguments& arguments) {
  bool named = !arguments.positionals.empty();
  for (const Option& option : problem_options().options) named |= arguments.has(option.names);
  return named;
}

bool names_a_board(const Arguments& arguments) {
  bool named = !arguments.positionals.empty();
  for (const char* option : {"--board", "--board-file", "--blocked", "--chain", "--target"})
    named |= arguments.has(option);
  return named;
}

std::string question_from(const Arguments& arguments, const std::string& usual,
                          std::string_view on_a_chain) {
  // A command with placeholders reads no line, and must be given the usual one.
  const std::string command =
      arguments.text("--solver").value_or(arguments.text("--simulator").value_or(""));
  const bool reads_a_chain =
      arguments.has("--chain") && !has_placeholders(command, arguments.has("--simulator"));
  return arguments.text("--ask").value_or(reads_a_chain ? std::string(on_a_chain) : usual);
}

Grid grid_from(const Arguments& arguments) {
  Grid grid;
  if (!arguments.positionals.empty()) read_short_form(arguments, grid);
  if (const auto text = arguments.text("--board")) grid.boards = parse_boards(*text);
  if (const auto text = arguments.text("--steps")) grid.steps = parse_steps(*text);
  if (const auto text = arguments.text("--moves")) grid.moves = parse_moves(*text);
  if (arguments.has("--chain")) grid.boards = {chain_from(arguments)};
  read_starts(arguments, grid);
  if (arguments.has("--chain")) return grid;
  require(!arguments.has("--labels") && !arguments.has("--lost"),
          "--labels and --lost are for a chain; name it with --chain, or use --blocked");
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
  if (const auto cells = arguments.text("--target")) {
    for (Board& board : grid.boards) board = board.with_targets(parse_cells(*cells));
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
