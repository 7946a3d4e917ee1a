// The options that describe problems, and the models and the grid that they come to.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "knightwalk/base/parse_number.hpp"
#include "library/src/call.hpp"

namespace knightwalk::library_detail {
namespace {

bool has_board_options(const Call& call) {
  return !call.operands.empty() ||
         call.given({"board", "board_file", "blocked", "edges", "walls", "hazard", "conductance",
                     "traps", "trap_chance", "layouts"}) > 0;
}

Chain read_chain(const Call& call) {
  if (const auto* const chain = call.object<Chain>("chain")) {
    require(
        call.given({"entries", "labels"}) == 0,
        "`entries` and `labels` are for a file, and this chain is already read; leave them out");
    return *chain;
  }
  const std::optional<std::filesystem::path> labels = call.text("labels");
  return read_chain_file(*call.text("chain"), labels,
                         call.choice("entries", kEntries, "kind of entries"));
}

Model chain_from(const Call& call) {
  require(!has_board_options(call) && call.given({"blocked_by", "moves"}) == 0,
          "`chain` takes the place of the board and the piece; leave those out");
  Chain chain = read_chain(call);
  const auto states_of = [&](std::string_view option) {
    const std::optional<std::string> text = call.text(option);
    return text ? std::optional(parse_states(*text, chain)) : std::nullopt;
  };
  const auto lost = states_of("lost");
  const auto targets = states_of("target");
  if (lost || targets) {
    chain = chain.with_ends(lost.value_or(std::vector<State>()), targets);
  } else if (chain.leaking_rows() == 0 && !chain.ends_by_absorption() &&
             call.given({"distribution", "visits", "first_return", "reward"}) == 0) {
    call.warn("no walk on this chain ever ends; give `lost` or `target`");
  }
  constexpr std::array<std::string_view, 5> kOrigin{"chain", "entries", "labels", "lost", "target"};
  return {chain, call.settings(kOrigin)};
}

bool names_a_model_file(const Call& call) { return call.object<std::string>("model") != nullptr; }

/// Such a model is read with its whole question.
std::vector<Model> models_in_file(const Call& call) {
  require(!has_board_options(call) &&
              call.given({"blocked_by", "moves", "chain", "entries", "labels"}) == 0,
          "`model` gives the whole walk; leave out the options of boards and chains");
  require(call.has("target") || !call.has("first_return"),
          "`first_return` asks when a walk comes to a target, and there is none; describe the "
          "start with `target` too");
  constexpr std::array<std::string_view, 6> kOptions{"const", "lost",         "target",
                                                     "start", "first_return", "reward"};
  std::vector<Model> models = read_prism_file(*call.text("model"), call.settings(kOptions));
  if (call.given({"lost", "target", "distribution", "visits", "reward"}) == 0)
    call.warn("no walk on this model ever ends; give `lost` or `target`");
  return models;
}

std::vector<Model> given_models(const Call& call) {
  require(!has_board_options(call) && call.given({"blocked_by", "moves", "chain", "entries",
                                                  "labels", "lost", "target"}) == 0,
          "`model` gives the whole walk and where it ends; leave out the options of boards and "
          "chains");
  std::vector<Model> models;
  for (const Input& value : call.values("model")) {
    require(value.as<Model>() != nullptr, "`model` takes only models; make one of each value");
    models.push_back(*value.as<Model>());
  }
  return models;
}

/// Sizes come in ascending order, and then the boards that have more than a size.
std::vector<Board> listed_boards(const Input::List& values) {
  Input::List sizes;
  std::vector<Board> boards;
  for (const Input& value : values) {
    if (value.as<Board>() != nullptr && !value.text()) {
      boards.push_back(*value.as<Board>());
    } else {
      sizes.push_back(value);
    }
  }
  if (sizes.empty()) return boards;
  std::vector<Board> all = parse_boards(text_of(sizes, "board"));
  all.insert(all.end(), boards.begin(), boards.end());
  return all;
}

/// With their holes, hazards and conductances.
std::vector<Board> shapes_from(const Call& call) {
  const Input::List sizes =
      call.operands.empty() ? call.values("board") : Input::List{call.operands.front()};
  std::vector<Board> boards = sizes.empty() ? Grid().boards : listed_boards(sizes);
  require(call.has("board_file") || !call.has("blocked_by"),
          "`blocked_by` is for a drawing; name it with `board_file`");
  if (const auto path = call.text("board_file")) {
    require(call.given({"board", "blocked"}) == 0,
            "`board_file` gives the whole board; leave out `board` and `blocked`");
    const auto warn = [&](const std::string& message) { call.warn(message); };
    boards = {read_board_file(*path, warn, call.text("blocked_by"))};
  }
  Board& first = boards.front();
  bool is_sized = !sizes.empty() || call.has("board_file");
  const auto add_matrix = [&](std::string_view option, auto read_file, auto parse) {
    if (!call.has(option)) return;
    if (boards.size() > 1)
      throw BadInput(option_text(option) + " is for one board; give `board` a single size");
    const auto board = std::exchange(is_sized, true) ? std::optional(first) : std::nullopt;
    const auto* const given = call.object<Input::Contents>(option);
    first = given != nullptr ? parse(given->bytes, board) : read_file(*call.text(option), board);
  };
  add_matrix("hazard", read_hazard_file, parse_hazards);
  add_matrix("conductance", read_conductance_file, parse_conductances);
  if (const auto cells = call.text("blocked")) {
    require(boards.size() == 1, "`blocked` is for one board; give `board` a single size");
    first = first.with_blocked(parse_cells(*cells, first, "blocked cell"));
  }
  return boards;
}

/// One for each density. Empty if none is given.
std::vector<Traps> traps_from(const Call& call) {
  const std::optional<std::string> text = call.text("traps");
  require(text || call.given({"layouts", "trap_chance"}) == 0,
          "`layouts` and `trap_chance` are for random traps; give their density with `traps`");
  if (!text) return {};
  std::set<double> densities;
  for (const std::string& item : split(*text, ", ")) {
    require(item.size() == 1 || item[0] != '0' || item.find_first_of(".%") != std::string::npos,
            "commas separate the densities of `traps`; write decimals with a point, as in 0.01");
    densities.insert(parse_ratio(item, "a density of `traps`"));
  }
  require(!densities.empty(), "`traps` has no density; give one, as in 0.01 or 1%");
  std::vector<Traps> all;
  all.reserve(densities.size());
  for (const double density : densities) {
    all.push_back({density, call.ratio("trap_chance").value_or(Traps().chance),
                   call.count("layouts", 1, kMaxLayouts).value_or(Traps().layouts),
                   seed_from(call)});
  }
  return all;
}

std::vector<Board> boards_from(const Call& call) {
  require(call.given({"entries", "labels", "lost"}) == 0,
          "`entries`, `labels` and `lost` are for a chain; name it with `chain`, or use `blocked`");
  std::vector<Board> boards;
  for (Board board : shapes_from(call)) {
    if (const auto cells = call.text("target"))
      board = board.with_targets(parse_cells(*cells, board, "target"));
    Lattice rules = board.lattice();
    if (const auto edges = call.text("edges")) rules.edges = parse_edges(*edges, board);
    rules.walls = call.choice("walls", kWallRules, "rule for walls").value_or(rules.walls);
    if (!call.has("traps")) boards.push_back(board.with_rules(rules));
    for (const Traps& traps : traps_from(call)) {
      rules.traps = traps;
      boards.push_back(board.with_rules(rules));
    }
  }
  return boards;
}

std::vector<Moves> pieces_from(const Call& call, const Board& board) {
  if (!call.has("moves")) return {parse_moves("knight", board)};
  std::vector<Moves> pieces;
  for (const std::string& text : call.texts("moves")) {
    const Moves piece = parse_moves(text, board);
    if (std::ranges::count(pieces, piece) == 0) pieces.push_back(piece);
  }
  return pieces;
}

/// The files of a board's conductances and of its holes, which may be a raster. A replay command
/// names that in place of a long list of holes.
Settings origin_of_boards(const Call& call) {
  constexpr std::array<std::string_view, 3> kOrigin{"board_file", "blocked_by", "conductance"};
  Settings origin = call.settings(kOrigin);
  if (call.has("board_file") || call.has("blocked")) return origin;
  const auto* const raster =
      call.object<std::string>(call.has("hazard") ? "hazard" : "conductance");
  origin.push_back({"board_file", raster != nullptr ? *raster : std::string(kFile)});
  return origin;
}

Models pieces_on_boards(const Call& call) {
  Models models{.boards = boards_from(call)};
  const Settings origin = origin_of_boards(call);
  for (const Moves& piece : pieces_from(call, models.boards.front())) {
    for (const Board& board : models.boards) models.all.emplace_back(board, piece, origin);
  }
  return models;
}

Models read_models(const Call& call) {
  if (names_a_model_file(call)) return {models_in_file(call)};
  require(!call.has("const"),
          "`const` is for a model in the PRISM language; name its file with `model`");
  Models models = call.has("model")   ? Models{given_models(call)}
                  : call.has("chain") ? Models{{chain_from(call)}}
                                      : pieces_on_boards(call);
  if (call.has("first_return")) {
    for (Model& model : models.all) model = model.with_first_return();
  }
  return models;
}

void read_short_form(const Call& call, Grid& grid) {
  const std::vector<std::string> words = call.words();
  if (words.size() != 4) {
    throw BadInput(fmt::format(
        "the short form takes 4 values, N K ROW COL as in 8 10 0 0, but found {} beginning with {}",
        words.size(), in_quotes(words.front())));
  }
  require(
      call.given({"board", "board_file", "steps", "until", "start"}) == 0,
      "the short form already gives the board, steps and start; use it or the options, not both");
  grid.steps = parse_steps(words[1]);
  grid.starts = {{static_cast<int>(parse_count(words[2], "a row", 0, kMaxSide)),
                  static_cast<int>(parse_count(words[3], "a column", 0, kMaxSide))}};
}

std::vector<StartRule> starts_from(const Call& call, const Model& model) {
  if (!call.has("start") || names_a_model_file(call)) return model.usual_starts();
  std::vector<StartRule> rules;
  for (const Input& value : call.values("start")) {
    // A state's number, as text, might be read as another state's name.
    if (const auto* const start = value.as<Start>()) {
      rules.emplace_back(*start);
    } else {
      std::ranges::copy(model.parse_starts(text_of(value, "start")), std::back_inserter(rules));
    }
  }
  return rules;
}

}  // namespace

Option short_form() {
  return {"problem", "", "N K ROW COL: an N x N board, K steps and the start", "", true};
}

OptionGroup problem_options() {
  OptionGroup all{"The problem", {}};
  for (OptionGroup& group : model_options())
    std::ranges::move(group.options, std::back_inserter(all.options));
  return all;
}

bool names_a_model(const Call& call) {
  return has_board_options(call) || call.given({"chain", "model", "target", "first_return"}) > 0;
}

bool names_a_problem(const Call& call) {
  static const OptionGroup problem = problem_options();
  return !call.operands.empty() ||
         std::ranges::any_of(problem.options, [&](auto& option) { return call.has(option.name); });
}

const Models& models_from(const Call& call) {
  if (!call.models) call.models = read_models(call);
  return *call.models;
}

std::optional<Steps> steps_from(const Call& call) {
  require(
      call.given({"steps", "until"}) < 2,
      "`steps` is for a model that moves in steps, and `until` for one with rates; give only one");
  const std::string_view option = call.has("until") ? "until" : "steps";
  if (const auto* const steps = call.object<Steps>(option);
      steps != nullptr && call.values(option).size() == 1 &&
      (option == "steps" || steps->has_times()))
    return *steps;
  const std::optional<std::string> text = call.text(option);
  if (!text) return std::nullopt;
  return option == "until" ? parse_times(*text) : parse_steps(*text);
}

Grid grid_from(const Call& call, bool needs_a_horizon) {
  Grid grid;
  if (call.has("reward")) grid.steps = {Horizon::ever()};
  if (!call.operands.empty()) read_short_form(call, grid);
  const std::optional<Steps> steps = steps_from(call);
  grid.models = models_from(call).all;
  const Model& first = grid.models.front();
  // Even ever has its own option, so that a model's kind is never mistaken.
  if (steps) first.require_question({call.has("until") ? Horizon::at(0) : Horizon(0)});
  if (first.has_rates()) {
    require(steps || !needs_a_horizon || call.has("reward"),
            "a model with rates has no usual horizon; give a time with `until`, or `until inf`");
    grid.steps = {Horizon::ever()};
  }
  grid.steps = steps.value_or(grid.steps);
  grid.quantity = quantity_from(call);
  if (call.operands.empty()) grid.starts = starts_from(call, grid.models.front());
  return grid;
}

AnswerContext context_from(const Call& call) {
  const auto& [models, boards] = models_from(call);
  const Board board = boards.empty() ? Board() : boards.front();
  AnswerContext context;
  if (names_a_model(call)) {
    context.models = models;
    // Those of the first piece.
    if (!boards.empty()) context.models.resize(boards.size());
  }
  if (call.has("moves")) context.moves = pieces_from(call, board).front();
  if (const auto piece = call.text("default_moves")) context.moves = parse_moves(*piece, board);
  if (const auto size = call.text("default_board")) context.board = parse_board(*size);
  return context;
}

}  // namespace knightwalk::library_detail

std::vector<knightwalk::OptionGroup> knightwalk::model_options() {
  OptionGroup question{
      "The question",
      {{"start", "START",
        "A state's name, number or label; a cell as ROW,COL from 0 or as a1; corner, center, "
        "uniform or all; a "
        "range such as 0..3,2; or a mixture such as 'Well*0.7,Ill*0.3'",
        "the model's own, or else all", true},
       {"target", kStates,
        "Ask for the chance of reaching these states or cells, and not for that of survival"},
       {"lost", kStates, "The states that lose the walk, such as Ill,Dead or 3,7..9, or a label",
        "a chain's absorbing states, if nothing else ends a walk"},
       {"first_return", "", "A start on a target does not count until it has taken a step"},
       {"steps", "COUNTS",
        "10, 0..100, 0..1000:50 (every 50th), 1,10,100, or inf to run to the end",
        "10; with `reward`, inf"},
       {"until", "TIMES", "For rates, in place of `steps`: 8760, 0.5,1,2, 0..100:0.5, or inf",
        "with `reward`, inf"}}};
  std::ranges::move(library_detail::reward_options(), std::back_inserter(question.options));
  return {
      {"A board and its piece",
       {{"board", "SIZES", "8, 5x8 (rows x columns), 1..25, 3,8,5x8, or 4x5x6", "8"},
        {"board_file", kFile,
         "A drawing, one line a row: . open, # blocked; or a MovingAI map or a PBM image"},
        {"blocked_by", "CHARS", "The blocked characters of that drawing; all others are open"},
        {"blocked", kCells, "Blocked cells of `board`: \"3,0 3,2\", or ranges such as 10..20,5..9"},
        {"moves", "PIECE",
         "knight; king; wazir, one cell along an axis, which is the simple random walk; ferz, one "
         "cell diagonally; camel, 1:3; "
         "zebra, 2:3; or offsets with optional weights, as in \"1:2 -1:0*3\"",
         "knight", true}}},
      {"A lattice: more rules for a board",
       {{"edges", "RULES",
         "What a move off the board does: " + choices(kEdgeRules) +
             "; or a rule for each axis, as in wrap,lose",
         "lose"},
        {"walls", "RULE", "What a move onto a blocked cell does: " + choices(kWallRules), "lose"},
        {"hazard", kFile,
         "Each cell's chance of losing the piece: a matrix, a .npy array or an Esri ASCII raster; "
         "it may stand for `board`"},
        {"conductance", kFile,
         "A matrix as for `hazard`: each cell's factor on the weight of a move that lands there"},
        {"traps", "DENSITIES", "Random traps, as in 0.01,2%: results are means over layouts"},
        {"layouts", "L", "How many layouts of traps to draw from `seed`", "100"},
        {"trap_chance", "C", "The chance that a trap loses the piece", "1"}}},
      {"A Markov chain",
       {{"chain", kFile,
         "A Markov chain: a square matrix, with or without names; a table of from,to,p or "
         "from,to,rate; or a .tra, .drn, .mtx or .npy file"},
        {"entries", "KIND",
         "What the chain's numbers are: chances, counts (scaled row by row), leaky (what a row "
         "lacks of 1 is lost), or rates (in continuous time)",
         "what the sums show"},
        {"labels", kFile, "The chain's labels", "the .lab beside it"}}},
      {"A model with parameters",
       {{"model", kFile,
         "A DTMC or a CTMC in the PRISM language; its states are named by a label or an "
         "expression, such as 'x=N & y<2'"},
        {"const", "NAME=VALUES", "A constant of that model: N=16, N=2,4,8, N=1..9 or p=0..1:0.25",
         "", true}}},
      question};
}
