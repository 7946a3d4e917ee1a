#include "settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <limits>
#include <random>
#include <set>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/parse_number.hpp"

namespace knightwalk::cli {
namespace {

void read_short_form(const Arguments& arguments, Grid& grid) {
  std::vector<std::string> words = arguments.short_form;
  const bool has_steps = arguments.command != Command::lifetime;
  if (words.size() != (has_steps ? 4 : 3)) {
    throw BadInput(fmt::format(
        "the short form takes {}, but found {} beginning with {}",
        has_steps ? "4 values, N K ROW COL as in 8 10 0 0" : "3 values here, N ROW COL as in 8 0 0",
        words.size(), in_quotes(words.front())));
  }
  require(
      !arguments.board && !arguments.board_file && !arguments.steps && arguments.starts.empty(),
      "the short form already gives the board, steps and start; use it or the options, not both");
  if (!has_steps) words.insert(words.begin() + 1, "0");
  grid.boards = parse_boards(words[0]);
  grid.steps = parse_steps(words[1]);
  grid.starts = {{static_cast<int>(parse_count(words[2], "a row", 0, kMaxSide)),
                  static_cast<int>(parse_count(words[3], "a column", 0, kMaxSide))}};
}

std::uint64_t seed_from(const Arguments& arguments) {
  if (!arguments.seed) return SimOptions().seed;
  return parse_count(*arguments.seed, "--seed, unless it is 'random',", 0,
                     std::numeric_limits<std::uint64_t>::max());
}

std::uint64_t parse_walks(std::string_view text) {
  return parse_count(text, "--walks", 1, kMaxWalks);
}

SimMethod parse_sim_method(std::string_view name) {
  return value_named(kSimMethods, name, "simulation method");
}

SimMethod parse_listed_method(std::string_view name) {
  const SimMethod method = parse_sim_method(name);
  require(method != SimMethod::automatic,
          "only simulate has the method auto; leave out --method, or list others such as "
          "walkers,splitting");
  return method;
}

/// A listed method, and the text of --walks that is meant for it.
struct MethodWalks {
  SimMethod method;
  Arguments::Text walks{};
  /// Whether the text is a plain --walks that was meant for a sharper method beside this one.
  bool outpaced = false;
};

std::vector<MethodWalks> methods_from(const Arguments& arguments) {
  std::vector<MethodWalks> methods;
  if (arguments.method) {
    for (const std::string& name : split(*arguments.method, ",")) {
      methods.push_back({parse_listed_method(name)});
    }
    require(!methods.empty(), "--method names no method; give one, such as walkers");
  } else if (arguments.command == Command::converge) {
    methods.push_back({ConvergeOptions().budgets.front().method});
  } else {
    for (const MethodBudget budget : ValidateOptions().budgets) methods.push_back({budget.method});
  }
  Arguments::Text plain;
  for (const std::string& text : arguments.walks) {
    const std::size_t equals = text.find('=');
    Arguments::Text* walks = &plain;
    if (equals != std::string::npos) {
      const SimMethod method = parse_listed_method(text.substr(0, equals));
      const auto listed = std::find_if(methods.begin(), methods.end(),
                                       [&](const auto& entry) { return entry.method == method; });
      require(listed != methods.end(),
              "--walks names a method that is not run; add it to --method");
      walks = &listed->walks;
    }
    require(!*walks, "--walks is given twice; give it once, or once for each METHOD=N");
    *walks = equals == std::string::npos ? text : text.substr(equals + 1);
  }
  const bool any_sharp = std::any_of(methods.begin(), methods.end(),
                                     [](const auto& entry) { return goes_by_cells(entry.method); });
  bool plain_is_used = false;
  for (MethodWalks& entry : methods) {
    if (entry.walks) continue;
    entry.walks = plain;
    entry.outpaced = any_sharp && !goes_by_cells(entry.method);
    plain_is_used |= !entry.outpaced || arguments.command != Command::validate;
  }
  require(!plain || plain_is_used,
          "a --walks without a method reaches none here; write it as METHOD=N");
  return methods;
}

std::vector<MethodBudget> budgets_from(const Arguments& arguments) {
  std::vector<MethodBudget> budgets;
  for (const MethodWalks& entry : methods_from(arguments)) {
    const std::uint64_t walks = entry.walks ? parse_walks(*entry.walks) : 0;
    budgets.push_back({entry.method, entry.outpaced ? 0 : walks});
  }
  return budgets;
}

std::vector<MethodBudget> budget_lists_from(const Arguments& arguments) {
  std::vector<MethodBudget> budgets;
  for (const MethodWalks& entry : methods_from(arguments)) {
    const std::vector<MethodBudget> usual = arguments.command == Command::converge
                                                ? converge_budgets(entry.method)
                                                : power_budgets(entry.method);
    std::vector<std::uint64_t> list;
    if (entry.walks) list = parse_budgets(*entry.walks, "--walks");
    if (entry.outpaced) std::erase_if(list, [&](auto walks) { return walks > usual.back().walks; });
    for (const std::uint64_t walks : list) budgets.push_back({entry.method, walks});
    if (list.empty()) budgets.insert(budgets.end(), usual.begin(), usual.end());
  }
  return budgets;
}

template <class Options>
void read_tolerances(const Arguments& arguments, Options& options) {
  if (arguments.tolerance) options.tolerance = parse_ratio(*arguments.tolerance, "--tolerance");
  if (arguments.abs_tolerance)
    options.abs_tolerance = parse_ratio(*arguments.abs_tolerance, "--abs-tolerance");
}

std::uint64_t parse_replicates(std::string_view text, std::uint64_t least) {
  return parse_count(text, "--replicates", least, kMaxReplicates);
}

}  // namespace

void require(bool condition, const char* message) {
  if (!condition) throw BadInput(message);
}

void warn(const std::string& message) {
  static std::set<std::string> told;
  if (told.insert(message).second) std::cerr << "Warning: " << message << ".\n";
}

void settle_seed(Arguments& arguments) {
  if (folded(arguments.seed.value_or("")) != "random") return;
  require(!arguments.shard, "all shards need the same seed; give --seed a number");
  std::random_device device;
  const auto stored = arguments.store ? RunStore::seed_in(*arguments.store) : std::nullopt;
  arguments.seed =
      std::to_string(stored.value_or(std::uniform_int_distribution<std::uint64_t>()(device)));
}

std::string command_line(const Arguments& arguments) {
  std::string line = "knightwalk";
  for (std::string word : arguments.words) {
    if (arguments.seed && line.ends_with(" --seed")) word = *arguments.seed;
    if (arguments.seed && word.starts_with("--seed=")) word = "--seed=" + *arguments.seed;
    line += ' ' + shell_word(word);
  }
  return line;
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

bool names_a_problem(const Arguments& arguments) {
  return !arguments.short_form.empty() || arguments.board || arguments.board_file ||
         arguments.blocked || arguments.steps || !arguments.starts.empty() || arguments.moves;
}

Grid grid_from(const Arguments& arguments) {
  if (!names_a_problem(arguments) && arguments.command == Command::power) return power_grid();

  if (!names_a_problem(arguments) && arguments.command == Command::converge) return grid_of({});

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
    grid.boards = {read_board_file(grid.board_file, warn)};
  }
  if (arguments.blocked) {
    require(grid.boards.size() == 1, "--blocked is for one board; give --board a single size");
    Board& board = grid.boards.front();
    board = Board(board.rows(), board.cols(), parse_cells(*arguments.blocked));
  }
  return grid;
}

ExactOptions exact_options_from(const Arguments& arguments) {
  ExactOptions options{.machine = machine_from(arguments)};
  options.method = choice_from(arguments.method, kExactMethods, "exact method", options.method);
  if (arguments.digits) options.digits = parse_count(*arguments.digits, "--digits", 1, kMaxDigits);
  require(!arguments.distribution || options.method == ExactMethod::automatic ||
              options.method == ExactMethod::table,
          "--distribution has only the method table; leave out --method");
  return options;
}

EstimateOptions estimate_options_from(const Arguments& arguments) {
  EstimateOptions options{.seed = seed_from(arguments), .machine = machine_from(arguments)};
  if (arguments.method) options.method = parse_sim_method(*arguments.method);
  require(arguments.walks.size() <= 1, "--walks is given twice; give it once");
  if (!arguments.walks.empty()) options.walks = parse_walks(arguments.walks.front());
  if (arguments.precision) options.precision = parse_ratio(*arguments.precision, "--precision");
  if (arguments.time) options.seconds = parse_seconds(*arguments.time, "--time");
  if (arguments.replicates) options.replicates = parse_replicates(*arguments.replicates, 2);
  if (arguments.confidence) options.confidence = parse_ratio(*arguments.confidence, "--confidence");
  if (arguments.interval)
    options.interval = value_named(kIntervalMethods, *arguments.interval, "interval");
  return options;
}

ConvergeOptions converge_options_from(const Arguments& arguments) {
  ConvergeOptions options{.budgets = budget_lists_from(arguments),
                          .seed = seed_from(arguments),
                          .machine = machine_from(arguments)};
  if (arguments.replicates) options.replicates = parse_replicates(*arguments.replicates, 2);
  if (arguments.confidence) options.confidence = parse_ratio(*arguments.confidence, "--confidence");
  if (arguments.precision) options.precision = parse_ratio(*arguments.precision, "--precision");
  options.interval =
      choice_from(arguments.interval, kIntervalMethods, "interval", options.interval);
  const auto counts = [](MethodBudget budget) { return budget.method != SimMethod::splitting; };
  require(
      !arguments.interval || std::any_of(options.budgets.begin(), options.budgets.end(), counts),
      "splitting counts no survivors, and has only Student's interval; leave out --interval");
  return options;
}

PowerOptions power_options_from(const Arguments& arguments) {
  PowerOptions options{.budgets = budget_lists_from(arguments),
                       .seed = seed_from(arguments),
                       .machine = machine_from(arguments)};
  for (const std::string& name : split(arguments.plant.value_or(""), ",")) {
    options.bugs.push_back(value_named(kBugs, name, "bug"));
  }
  if (arguments.replicates) options.replicates = parse_replicates(*arguments.replicates, 1);
  if (arguments.alpha) options.alpha = parse_ratio(*arguments.alpha, "--alpha");
  if (arguments.tolerance) options.tolerance = parse_ratio(*arguments.tolerance, "--tolerance");
  return options;
}

ValidateOptions validate_options_from(const Arguments& arguments) {
  ValidateOptions options{.budgets = budgets_from(arguments),
                          .seed = seed_from(arguments),
                          .machine = machine_from(arguments)};
  if (arguments.alpha) options.alpha = parse_ratio(*arguments.alpha, "--alpha");
  if (arguments.resolve) options.resolve = parse_ratio(*arguments.resolve, "--resolve");
  read_tolerances(arguments, options);
  return options;
}

CheckOptions check_options_from(const Arguments& arguments) {
  CheckOptions options{.fail_fast = arguments.fail_fast, .machine = machine_from(arguments)};
  read_tolerances(arguments, options);
  return options;
}

}  // namespace knightwalk::cli
