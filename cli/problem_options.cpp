#include "cli/problem_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/shared_options.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/subjects/outside.hpp"

namespace knightwalk::cli {
namespace {

constexpr std::array kLatticeOptions{"--edges", "--walls",       "--hazard",
                                     "--traps", "--trap-chance", "--layouts"};

bool has_lattice_options(const Arguments& arguments) {
  return std::any_of(kLatticeOptions.begin(), kLatticeOptions.end(),
                     [&](const char* option) { return arguments.has(option); });
}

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
  grid.steps = parse_steps(words[1]);
  grid.starts = {{static_cast<int>(parse_count(words[2], "a row", 0, kMaxSide)),
                  static_cast<int>(parse_count(words[3], "a column", 0, kMaxSide))}};
}

/// The lists and the labels' file are kept as they were typed, for replay commands.
Chain read_chain(const Arguments& arguments) {
  const std::optional<std::string> labels = arguments.text("--labels");
  const std::optional<Board>& given = arguments.host.board;
  Chain chain = given ? *given->chain()
                      : read_chain_file(
                            *arguments.text("--chain"),
                            labels ? std::optional<std::filesystem::path>(*labels) : std::nullopt);
  const auto states_of = [&](const std::string& option) {
    const std::optional<std::string> text = arguments.text(option);
    return text ? std::optional(parse_states(*text, chain)) : std::nullopt;
  };
  const auto lost = states_of("--lost");
  const auto targets = states_of("--target");
  if (const std::size_t leaking = chain.matrix().leaking_rows; leaking > 0) {
    arguments.warn(fmt::format(
        "{} of the chain's {} {}: what a row lacks of 1 is the chance of being lost",
        grouped(leaking), counted(chain.states(), "row"), leaking == 1 ? "leaks" : "leak"));
  } else if (!lost && !targets) {
    arguments.warn("no walk on this chain ever ends; give --lost or --target");
  }
  if (const std::vector<State>& to = chain.matrix().to;
      chain.row(0).to.empty() && std::count(to.begin(), to.end(), 0) == 0)
    arguments.warn("no transition names state 0; states count from 0, so it is a state of its own");
  std::vector<std::string> typed;
  for (const std::string option : {"--chain", "--labels", "--lost", "--target"}) {
    if (const auto text = arguments.text(option)) typed.push_back(option + "=" + *text);
  }
  return chain.with_ends(lost.value_or(std::vector<State>()), targets).with_arguments(typed);
}

Board chain_from(const Arguments& arguments) {
  bool has_both = !arguments.positionals.empty() || has_lattice_options(arguments);
  for (const char* option : {"--board", "--board-file", "--blocked", "--blocked-by", "--moves"})
    has_both |= arguments.has(option);
  require(!has_both, "--chain takes the place of the board and the piece; leave those out");
  return Board::of(read_chain(arguments));
}

/// With their holes and hazards.
std::vector<Board> shapes_from(const Arguments& arguments) {
  const std::optional<std::string> sizes =
      arguments.positionals.empty() ? arguments.text("--board") : arguments.positionals.front();
  std::vector<Board> boards = Grid().boards;
  if (sizes)
    boards = arguments.host.board ? std::vector{*arguments.host.board} : parse_boards(*sizes);
  require(arguments.has("--board-file") || !arguments.has("--blocked-by"),
          "--blocked-by is for a drawing; name it with --board-file");
  if (const auto path = arguments.text("--board-file")) {
    require(!arguments.has("--board") && !arguments.has("--blocked"),
            "--board-file gives the whole board; leave out --board and --blocked");
    const auto warn = [&](const std::string& message) { arguments.warn(message); };
    boards = {read_board_file(*path, warn, arguments.text("--blocked-by"))};
  }
  Board& first = boards.front();
  if (const auto path = arguments.text("--hazard")) {
    require(boards.size() == 1, "--hazard is for one board; give --board a single size");
    const auto board = sizes || arguments.has("--board-file") ? std::optional(first) : std::nullopt;
    const std::optional<std::string>& given = arguments.host.hazards;
    first = given ? parse_hazards(*given, board) : read_hazard_file(*path, board);
  }
  if (const auto cells = arguments.text("--blocked")) {
    require(boards.size() == 1, "--blocked is for one board; give --board a single size");
    first = first.with_blocked(parse_cells(*cells, first));
  }
  return boards;
}

/// One for each density, or else a single one that holds nothing.
std::vector<std::optional<Traps>> traps_from(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.text("--traps");
  require(text || (!arguments.has("--layouts") && !arguments.has("--trap-chance")),
          "--layouts and --trap-chance are for random traps; give their density with --traps");
  if (!text) return {std::nullopt};
  std::set<double> densities;
  for (const std::string& item : split(*text, ", ")) {
    require(item.size() == 1 || item[0] != '0' || item.find_first_of(".%") != std::string::npos,
            "commas separate the densities of --traps; write decimals with a point, as in 0.01");
    densities.insert(parse_ratio(item, "a density of --traps"));
  }
  require(!densities.empty(), "--traps has no density; give one, as in 0.01 or 1%");
  std::vector<std::optional<Traps>> all;
  all.reserve(densities.size());
  for (const double density : densities) {
    all.emplace_back(Traps{density, arguments.ratio("--trap-chance").value_or(Traps().chance),
                           arguments.count("--layouts", 1, kMaxLayouts).value_or(Traps().layouts),
                           seed_from(arguments)});
  }
  return all;
}

std::vector<Board> lattices_from(const Arguments& arguments) {
  require(!arguments.has("--labels") && !arguments.has("--lost"),
          "--labels and --lost are for a chain; name it with --chain, or use --blocked");
  std::vector<Board> boards;
  for (Board board : shapes_from(arguments)) {
    if (const auto cells = arguments.text("--target"))
      board = board.with_targets(parse_cells(*cells, board));
    Lattice rules = board.lattice();
    rules.edges = arguments.choice("--edges", kEdgeRules, "rule for edges").value_or(rules.edges);
    rules.walls = arguments.choice("--walls", kWallRules, "rule for walls").value_or(rules.walls);
    for (const std::optional<Traps>& traps : traps_from(arguments)) {
      rules.traps = traps;
      boards.push_back(board.with_rules(rules));
    }
  }
  return boards;
}

const std::vector<Board>& boards_from(const Arguments& arguments) {
  // A command may ask for its grid several times, and a file may be large, or a pipe.
  std::vector<Board>& boards = arguments.memory->boards;
  if (boards.empty())
    boards =
        arguments.has("--chain") ? std::vector{chain_from(arguments)} : lattices_from(arguments);
  return boards;
}

void read_pieces(const Arguments& arguments, Grid& grid) {
  std::vector<Moves> pieces;
  for (const std::string& text : arguments.all("--moves")) {
    const Moves piece = parse_moves(text, grid.boards.front());
    if (std::count(pieces.begin(), pieces.end(), piece) == 0) pieces.push_back(piece);
  }
  grid.moves = pieces.empty() ? parse_moves("knight", grid.boards.front()) : pieces.front();
  if (!pieces.empty()) grid.more_pieces.assign(pieces.begin() + 1, pieces.end());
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

Option short_form() {
  return {"problem", "", "N K ROW COL: an N x N board, K steps and the start", true};
}

OptionGroup problem_options() {
  return {
      "The problem",
      {{"--board", "SIZES", "8, 5x8 (rows x columns), 1..25, 3,8,5x8, or 4x5x6 [8]"},
       {"--board-file", kFile,
        "A drawing, one line a row: . open, # blocked; or a MovingAI\nmap or a PBM image"},
       {"--blocked-by", "CHARS", "The blocked characters of that drawing; all others are open"},
       {"--blocked", "CELLS", "Blocked cells of --board: \"3,0 3,2\""},
       {"--steps", "COUNTS",
        "10, 0..100, 0..1000:50 (a stride), 1,10,100 or 1e6; for exact\nand check, also inf [10]"},
       {"--start", "START",
        "ROW,COL from 0 at the top left, a chess square such as a1,\ncorner, center, uniform "
        "or all; on a chain, a state or a label;\nmay be repeated [all; on a chain, init if it "
        "has that]",
        true},
       {"--moves", "PIECE",
        choices(named_pieces()) +
            ", or offsets with\noptional weights: \"1:2 -1:0*3 0:0*1/3\"; may be repeated [knight]",
        true},
       {"--edges", "RULE", "What a move off the board does: " + choices(kEdgeRules) + " [lose]"},
       {"--walls", "RULE", "The same for blocked cells: " + choices(kWallRules) + " [lose]"},
       {"--hazard", kFile,
        "Each cell's chance of losing the piece: a matrix, a .npy array or\nan Esri ASCII raster; "
        "it may stand for --board"},
       {"--traps", "DENSITIES", "Random traps, as in 0.01,2%: results are means over layouts"},
       {"--layouts", "L", "How many layouts of traps to draw from --seed [100]"},
       {"--trap-chance", "C", "The chance that a trap loses the piece [1]"},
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
  return named || has_lattice_options(arguments);
}

std::string question_from(const Arguments& arguments, const std::string& usual,
                          std::string_view rest) {
  // A command with placeholders reads no line, and must be given the usual one.
  const std::string command =
      arguments.text("--solver").value_or(arguments.text("--simulator").value_or(""));
  if (arguments.has("--ask") || has_placeholders(command, arguments.has("--simulator")))
    return arguments.text("--ask").value_or(usual);
  const int dimensions = boards_from(arguments).front().dimensions();
  if (dimensions == 2) return usual;
  return (dimensions == 1 ? "{start} {k}" : "{rows} {cols} {layers} {k} {row} {col} {layer}") +
         std::string(rest);
}

Grid grid_from(const Arguments& arguments) {
  Grid grid;
  if (!arguments.positionals.empty()) read_short_form(arguments, grid);
  if (const auto text = arguments.text("--steps")) grid.steps = parse_steps(*text);
  grid.boards = boards_from(arguments);
  read_pieces(arguments, grid);
  read_starts(arguments, grid);
  grid.blocked_by = arguments.text("--blocked-by");
  grid.board_file = arguments.text("--board-file").value_or("");
  // A raster may be what blocks the cells.
  if (grid.board_file.empty() && !arguments.has("--blocked"))
    grid.board_file = arguments.text("--hazard").value_or("");
  return grid;
}

}  // namespace knightwalk::cli
