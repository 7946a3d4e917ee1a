#include "arguments.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "help_layout.hpp"
#include "help_text.hpp"
#include "knightwalk/base/errors.hpp"
#include "knightwalk/knightwalk.hpp"

namespace knightwalk::cli {
namespace {

/// Adds options under one heading of a command's help.
class Group {
 public:
  Group(CLI::App& command, std::string heading)
      : command_(&command), heading_(std::move(heading)) {}

  Group& add(const std::string& name, const std::string& value, Arguments::Text& text,
             const std::string& help) {
    const auto keep = [&text](const std::string& given) { text = given; };
    command_->add_option_function<std::string>(name, keep, help)->type_name(value)->group(heading_);
    return *this;
  }

  Group& add(const std::string& name, const std::string& value, std::vector<std::string>& texts,
             const std::string& help) {
    command_->add_option(name, texts, help)
        ->allow_extra_args(false)
        ->type_name(value)
        ->group(heading_);
    return *this;
  }

  Group& flag(const std::string& name, bool& is_given, const std::string& help) {
    command_->add_flag(name, is_given, help)->group(heading_);
    return *this;
  }

 private:
  CLI::App* command_;
  std::string heading_;
};

CLI::App& add_bare_command(CLI::App& app, Command which, const std::string& name,
                           const std::string& question, Arguments& to) {
  CLI::App& command = *app.add_subcommand(name, question)->group("Commands");
  command.preparse_callback([&to, which](std::size_t /*unread*/) { to.command = which; });
  return command;
}

CLI::App& add_command(CLI::App& app, Command which, const std::string& name,
                      const std::string& question, Arguments& to) {
  CLI::App& command = add_bare_command(app, which, name, question, to);
  command
      .add_option("problem", to.short_form, "N K ROW COL: an N x N board, K steps and the start")
      ->type_name("");
  Group(command, "The problem")
      .add("--board", "SIZES", to.board, "8, 5x8 (rows x columns), 1..25 or 3,8,5x8 [8]")
      .add("--board-file", "FILE", to.board_file, "A drawing, one line a row: . open, # blocked")
      .add("--blocked", "CELLS", to.blocked, "Blocked cells of --board: \"3,0 3,2\"")
      .add("--steps", "COUNTS", to.steps, "10, 0..100, 1,10,100 or 1e6 [10]")
      .add("--start", "START", to.starts,
           "ROW,COL from 0 at the top left, a chess square such as a1,\n"
           "corner, center, uniform or all; may be repeated [all]")
      .add("--moves", "PIECE", to.moves,
           choices(named_pieces()) +
               ", or offsets with\noptional weights: \"1:2 -1:0*3 0:0\" [knight]");
  return command;
}

void add_exact(CLI::App& app, Arguments& to) {
  CLI::App& command = add_command(app, Command::exact, "exact", "What is the probability?", to);
  command.footer(kExactExamples);
  Group(command, "Solving")
      .add("--method", "NAME", to.method, choices(kExactMethods) + " [auto]")
      .add("--digits", "D", to.digits, "Give this many significant digits, all correct")
      .flag("--distribution", to.distribution, "Say where the surviving piece stands");
}

void add_lifetime(CLI::App& app, Arguments& to) {
  CLI::App& command =
      add_command(app, Command::lifetime, "lifetime", "How long does the piece last?", to);
  command.footer(kLifetimeExamples);
  command.remove_option(command.get_option("--steps"));
  command.get_option("problem")->description("N ROW COL: an N x N board and the start");
}

constexpr auto kSeedHelp = "A whole number, or random [1]";
constexpr auto kMethodsHelp =
    "A list of reference, walkers, population and splitting\n[walkers,splitting]";
constexpr auto kAlphaHelp = "The chance that a correct solver fails the grid [1e-3]";
constexpr auto kToleranceHelp = "The relative rounding allowed to an answer [1e-12]";

void add_simulate(CLI::App& app, Arguments& to) {
  CLI::App& command = add_command(app, Command::simulate, "simulate",
                                  "What do random walks say, and how sure are they?", to);
  command.footer(kSimulateExamples);
  Group(command, "Simulating")
      .add("--method", "NAME", to.method, choices(kSimMethods) + " [auto]")
      .add("--walks", "N", to.walks,
           "Walks for each start: 1000000, 1e6 or 1_000_000\n[1e6; for population and splitting "
           "1e18]")
      .add("--precision", "E", to.precision, "Stop at this relative half-width: 1e-4 or 1%")
      .add("--time", "SECONDS", to.time, "Stop after about this long")
      .add("--replicates", "R", to.replicates, "Independent runs of splitting [16]")
      .add("--seed", "S", to.seed, kSeedHelp)
      .add("--confidence", "C", to.confidence, "0.95 or 95% [0.95]")
      .add("--interval", "NAME", to.interval, choices(kIntervalMethods) + "\n[clopper-pearson]");
}

Group solver_options(CLI::App& command, Arguments& to) {
  return Group(command, "The solver on trial")
      .add("--solver", "COMMAND", to.solver,
           "A program that reads one case a line, and prints one answer a\nline; with "
           "placeholders, it is started for each case")
      .add("--ask", "TEMPLATE", to.ask,
           "The line it reads; also {rows}, {cols}, {start}, {moves} and\n{offsets} [{n} {k} {row} "
           "{col}]")
      .add("--timeout", "SECONDS", to.timeout, "The longest wait for its next answer [10]")
      .add("--answers", "FILE", to.answers,
           "A table of answers; with no problem given, its rows are the cases")
      .add("--default-board", "SIZE", to.default_board, "For its rows that give no size [--board]")
      .add("--default-moves", "PIECE", to.default_moves,
           "For its rows that name no piece [--moves]")
      .add("--plant", "BUG", to.plant, "A faulty solver, such as missing-move; see 'power'")
      .add("--abs-tolerance", "E", to.abs_tolerance,
           "The absolute rounding allowed to an answer [0]");
}

void add_check(CLI::App& app, Arguments& to) {
  CLI::App& command = add_command(app, Command::check, "check",
                                  "Does a solver give the proven answers, digit for digit?", to);
  command.footer(kCheckExamples);
  solver_options(command, to)
      .add("--method,--exact-method", "NAME", to.exact_method, "One built-in method [all of them]")
      .add("--tolerance", "E", to.tolerance, "The relative rounding allowed to an answer [1e-9]");
  Group(command, "Judging")
      .flag("--quick", to.quick, "A few hundred cases that expose every planted bug")
      .flag("--fail-fast", to.fail_fast, "Stop at the first failure")
      .add("--show", "WHICH", to.show,
           "The cases to list: all, failed or none\n[failed; as text, the ten smallest]");
}

void add_validate(CLI::App& app, Arguments& to) {
  CLI::App& command = add_command(app, Command::validate, "validate",
                                  "Do a solver and the simulation agree on a whole grid?", to);
  command.footer(kValidateExamples);
  solver_options(command, to)
      .add("--exact-method", "NAME", to.exact_method, choices(kExactMethods) + " [auto]")
      .add("--tolerance", "E", to.tolerance, kToleranceHelp);
  Group(command, "Judging")
      .add("--method", "NAMES", to.method, kMethodsHelp)
      .add("--walks", "N", to.walks,
           "Walks for each start, or METHOD=N for one method; walkers\nbeside a sharper method "
           "keep 1e6 [what --resolve takes]")
      .add("--resolve", "E", to.resolve,
           "The relative error that every case must be able to expose\n"
           "[1e-5; with --walks, or walkers alone, 0.5]")
      .add("--alpha", "A", to.alpha, kAlphaHelp)
      .add("--seed", "S", to.seed, kSeedHelp)
      .add("--show", "WHICH", to.show,
           "The cases to list: " + choices(kShows) + "\n[failed; as text, the ten smallest]");
}

void add_converge(CLI::App& app, Arguments& to) {
  CLI::App& command = add_command(app, Command::converge, "converge",
                                  "How fast does the error fall, and do the intervals cover?", to);
  command.footer(kConvergeExamples);
  Group(command, "The experiment")
      .add("--method", "NAMES", to.method,
           "A list of reference, walkers, population and splitting\n[population]")
      .add("--walks", "LIST", to.walks,
           "Budgets: 1e4,1e6 or 1e3..1e9, or METHOD=LIST for one method;\n"
           "walkers beside a sharper method stop at 1e7")
      .add("--replicates", "R", to.replicates, "Independent runs at each budget [200]")
      .add("--precision", "E", to.precision,
           "Say how many walks this relative half-width takes [1%]")
      .add("--seed", "S", to.seed, kSeedHelp)
      .add("--confidence", "C", to.confidence, "0.95 or 95% [0.95]")
      .add("--interval", "NAME", to.interval, choices(kIntervalMethods) + "\n[clopper-pearson]");
}

void add_power(CLI::App& app, Arguments& to) {
  CLI::App& command = add_command(app, Command::power, "power",
                                  "Which bugs would a validation catch, and at what budget?", to);
  command.footer(kPowerExamples);
  Group(command, "Judging")
      .add("--plant", "BUGS", to.plant, "Only these of the planted bugs [all]")
      .add("--method", "NAMES", to.method, kMethodsHelp)
      .add("--walks", "LIST", to.walks,
           "Budgets: 1e4,1e6 or 1e3..1e9, or METHOD=LIST for one method;\n"
           "walkers beside a sharper method stop at 1e6")
      .add("--replicates", "R", to.replicates, "Independent validations at each budget [5]")
      .add("--alpha", "A", to.alpha, kAlphaHelp)
      .add("--tolerance", "E", to.tolerance, kToleranceHelp)
      .add("--seed", "S", to.seed, kSeedHelp);
}

void add_store_commands(CLI::App& app, Arguments& to) {
  for (const char* name : {"simulate", "validate", "converge"}) {
    Group(*app.get_subcommand(name), "Long runs")
        .add("--store", "FILE", to.store, "Keep finished work there; the same command resumes")
        .add("--shard", "I/N", to.shard, "Do only part I of N, from 1, into a store of its own");
  }
  CLI::App& merge = add_bare_command(app, Command::merge, "merge", "Join the stores of a run.", to);
  merge.add_option("stores", to.stores, "The stores to join, which stay as they are")
      ->type_name("");
  Group(merge, "Joining").add("--store", "FILE", to.store, "The store to make, or to add to");
  merge.footer("Example: knightwalk merge part-*.jsonl --store whole.jsonl");

  CLI::App& report = add_bare_command(app, Command::report, "report",
                                      "Print and draw what the stores of a run hold.", to);
  report.add_option("stores", to.stores, "The stores of one run")->type_name("");
  Group(report, "Listing")
      .add("--show", "WHICH", to.show,
           "The cases of a validation: " + choices(kShows) + " [failed]");
  report.footer(
      "The exit code is the run's, or 3 if work is missing.\n\nExample: knightwalk report "
      "part-*.jsonl --report out");
}

[[noreturn]] void refuse_unknown(const CLI::App& app) {
  const std::string word = in_quotes(app.remaining(true).front());
  if (!app.get_subcommands().empty()) {
    const std::string command = app.get_subcommands().front()->get_name();
    throw BadInput(fmt::format("{0} has no option {1}; 'knightwalk {0} --help' lists those it has",
                               command, word));
  }
  throw BadInput(
      fmt::format("unknown command {}; begin with exact, simulate, validate, check, converge, "
                  "power, lifetime, merge or report",
                  word));
}

}  // namespace

Arguments read_arguments(int argc, const char* const* argv) {
  Arguments arguments;
  arguments.words.assign(argv + 1, argv + argc);
  CLI::App app(kAbout, "knightwalk");
  app.require_subcommand(0, 1)->footer(kExamples);
  app.set_version_flag("--version", "", "Print the version and the instruction sets that run here");
  add_exact(app, arguments);
  add_simulate(app, arguments);
  add_validate(app, arguments);
  add_check(app, arguments);
  add_converge(app, arguments);
  add_power(app, arguments);
  add_lifetime(app, arguments);
  add_store_commands(app, arguments);
  for (CLI::App* command : app.get_subcommands({})) {
    if (command->get_name() == "merge") continue;
    Group(*command, "Running")
        .add("--format", "NAME", arguments.format, choices(kFormats) + " [text]")
        .add("--report", "FOLDER", arguments.report,
             "Also write index.html there, with its figures and data")
        .add("--threads", "T", arguments.threads, "How many threads to use [every core]")
        .add("--simd", "NAME", arguments.simd, "An instruction set from --version [the best]");
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    arguments.command = Command::help;
  } catch (const CLI::CallForVersion&) {
    arguments.command = Command::version;
  } catch (const CLI::ExtrasError&) {
    refuse_unknown(app);
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string_view message = error.what();
    throw BadInput(fmt::format("{} needs a value, and may be given only once",
                               message.substr(0, message.find(':'))));
  } catch (const CLI::ParseError& error) {
    throw BadInput(fmt::format("{}; see 'knightwalk --help'", error.what()));
  }
  arguments.help = help_of(app);
  return arguments;
}

}  // namespace knightwalk::cli
