#include "settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <random>
#include <stdexcept>

#include "knightwalk/model/parse_number.hpp"

namespace knightwalk::cli {
namespace {

void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

void read_short_form(const Arguments& arguments, Grid& grid) {
  const std::vector<std::string>& words = arguments.short_form;
  if (words.size() != 4) {
    throw std::invalid_argument(fmt::format(
        "the short form takes 4 values, N K ROW COL as in 8 10 0 0, but found {} beginning with {}",
        words.size(), in_quotes(words.front())));
  }
  require(!arguments.board && !arguments.board_file && !arguments.steps && arguments.starts.empty(),
          "N K ROW COL already give the board, steps and start; use them or the options, not both");
  grid.boards = parse_boards(words[0]);
  grid.steps = parse_steps(words[1]);
  grid.starts = {{static_cast<int>(parse_count(words[2], "a row", 0, kMaxSide)),
                  static_cast<int>(parse_count(words[3], "a column", 0, kMaxSide))}};
}

std::uint64_t seed_from(const Arguments& arguments) {
  if (!arguments.seed) return SimOptions().seed;
  if (folded(*arguments.seed) != "random") {
    return parse_count(*arguments.seed, "--seed, unless it is 'random',", 0,
                       std::numeric_limits<std::uint64_t>::max());
  }
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>()(device);
}

std::uint64_t parse_walks(std::string_view text) {
  return parse_count(text, "--walks", 1, kMaxWalks);
}

SimMethod parse_sim_method(std::string_view name) {
  return chosen(value_named(kSimMethods, name, "simulation method"));
}

std::vector<MethodBudget> budgets_from(const Arguments& arguments) {
  std::vector<MethodBudget> budgets = ValidateOptions().methods;
  if (arguments.method) {
    budgets.clear();
    for (const std::string& name : split(*arguments.method, ",")) {
      budgets.push_back({parse_sim_method(name)});
    }
  }
  std::uint64_t for_the_rest = 0;
  for (const std::string& text : arguments.walks) {
    const std::size_t equals = text.find('=');
    std::uint64_t* walks = &for_the_rest;
    if (equals != std::string::npos) {
      const SimMethod method = parse_sim_method(text.substr(0, equals));
      const auto listed = std::find_if(budgets.begin(), budgets.end(), [&](MethodBudget budget) {
        return budget.method == method;
      });
      require(listed != budgets.end(),
              "--walks names a method that is not run; add it to --method");
      walks = &listed->walks;
    }
    require(*walks == 0, "--walks is given twice; give it once, or once for each METHOD=N");
    *walks = parse_walks(equals == std::string::npos ? text : text.substr(equals + 1));
  }
  for (MethodBudget& budget : budgets) {
    if (budget.walks == 0) budget.walks = for_the_rest;
  }
  return budgets;
}

}  // namespace

Grid grid_from(const Arguments& arguments) {
  const bool has_problem = !arguments.short_form.empty() || arguments.board ||
                           arguments.board_file || arguments.blocked || arguments.steps ||
                           !arguments.starts.empty() || arguments.moves;
  if (!has_problem && arguments.command == Command::validate) return classic_grid();

  Grid grid;
  if (!arguments.short_form.empty()) read_short_form(arguments, grid);
  if (arguments.board) grid.boards = parse_boards(*arguments.board);
  if (arguments.steps) grid.steps = parse_steps(*arguments.steps);
  if (arguments.moves) grid.moves = parse_moves(*arguments.moves);
  if (!arguments.starts.empty()) grid.starts.clear();
  for (const std::string& start : arguments.starts) grid.starts.push_back(StartRule::parse(start));
  if (arguments.board_file) {
    require(!arguments.board && !arguments.blocked,
            "--board-file gives the whole board; leave out --board and --blocked");
    grid.board_file = *arguments.board_file;
    grid.boards = {read_board_file(grid.board_file)};
  }
  if (arguments.blocked) {
    require(grid.boards.size() == 1, "--blocked is for one board; give --board a single size");
    Board& board = grid.boards.front();
    board = Board(board.rows(), board.cols(), parse_cells(*arguments.blocked));
  }
  return grid;
}

Machine machine_from(const Arguments& arguments) {
  Machine machine;
  if (arguments.threads) {
    machine.threads =
        static_cast<int>(parse_count(*arguments.threads, "--threads", 1, kMaxThreads));
  }
  if (arguments.simd) machine.simd = InstructionSet::named(*arguments.simd);
  return machine;
}

SimOptions sim_options_from(const Arguments& arguments) {
  SimOptions options{.seed = seed_from(arguments), .machine = machine_from(arguments)};
  if (arguments.method) options.method = parse_sim_method(*arguments.method);
  require(arguments.walks.size() <= 1, "--walks is given twice; give it once");
  if (!arguments.walks.empty()) options.walks = parse_walks(arguments.walks.front());
  return options;
}

IntervalOptions interval_options_from(const Arguments& arguments) {
  IntervalOptions options;
  options.method = choice_from(arguments.interval, kIntervalMethods, "interval", options.method);
  if (arguments.confidence) options.confidence = parse_ratio(*arguments.confidence, "--confidence");
  return options;
}

ValidateOptions validate_options_from(const Arguments& arguments) {
  ValidateOptions options{.methods = budgets_from(arguments),
                          .seed = seed_from(arguments),
                          .machine = machine_from(arguments)};
  if (arguments.alpha) options.alpha = parse_ratio(*arguments.alpha, "--alpha");
  if (arguments.resolve) options.resolve = parse_ratio(*arguments.resolve, "--resolve");
  if (arguments.tolerance) options.tolerance = parse_ratio(*arguments.tolerance, "--tolerance");
  return options;
}

Solver solver_from(const Arguments& arguments) {
  require(!arguments.plant || !arguments.exact_method,
          "--plant and --exact-method each choose the solver on trial; give only one");
  if (arguments.plant) return planted(value_named(kBugs, *arguments.plant, "bug"));
  return choice_from(arguments.exact_method, kExactMethods, "exact method", ExactMethod::automatic);
}

}  // namespace knightwalk::cli
