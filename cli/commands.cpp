#include "commands.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <iostream>
#include <sstream>

#include "progress_bar.hpp"
#include "report/src/checked_write.hpp"
#include "settings.hpp"
#include "subject.hpp"

namespace knightwalk::cli {
namespace {

ExitCode print(const std::string& text) {
  write_checked(std::cout, text);
  flush_checked(std::cout);
  return ExitCode::done;
}

std::string version_text() {
  std::string text = fmt::format("knightwalk {}\nsimd:", version());
  for (const InstructionSet set : InstructionSet::supported()) text.append(" ").append(set.name());
  return text + '\n';
}

Show show_from(const Arguments& arguments) {
  return choice_from(arguments.show, kShows, "choice of cases", Show::automatic);
}

ExitCode run_check(const Arguments& arguments, const Output& output, const Progress& progress) {
  const Show show = show_from(arguments);
  require(show != Show::unresolved, "a check leaves no case unresolved; show all, failed or none");
  const Subject subject = subject_from(arguments);
  if (arguments.quick && names_a_problem(arguments) &&
      subject.cases.count() < count_cases(grid_from(arguments))) {
    std::cerr << "--quick takes only a sample of these cases, and may miss a rare fault.\n";
  }
  const std::vector<CheckVerdict> verdicts = report_check(
      subject.cases, subject.solvers, check_options_from(arguments), show, output, progress);
  return std::all_of(verdicts.begin(), verdicts.end(), std::mem_fn(&CheckVerdict::passed))
             ? ExitCode::done
             : ExitCode::fail;
}

ExitCode code_of(Outcome outcome) {
  if (outcome == Outcome::pass) return ExitCode::done;
  return outcome == Outcome::fail ? ExitCode::fail : ExitCode::inconclusive;
}

Run run_from(const Arguments& arguments) {
  if (arguments.command == Command::simulate)
    return {grid_from(arguments), estimate_options_from(arguments)};
  if (arguments.command == Command::converge)
    return {grid_from(arguments), converge_options_from(arguments)};
  const Subject subject = subject_from(arguments);
  return {subject.cases, validate_options_from(arguments), subject.solvers.front()};
}

ExitCode run_simulation(const Arguments& arguments, const Crew& crew, const Output& output,
                        const Progress& progress) {
  require(arguments.store || !arguments.shard,
          "a shard's work must be kept; give it a --store of its own");
  const Shard shard = Shard::parse(arguments.shard.value_or("1/1"));
  const Show show = show_from(arguments);
  const Run run = run_from(arguments);
  if (!arguments.store && crew.helpers == 0)
    return code_of(report_run(run, show, output, progress));

  std::optional<RunStore> store;
  if (arguments.store) store.emplace(*arguments.store, run);
  Coordinator coordinator(store, shard, crew);
  const Outcome outcome = report_run(run, coordinator, show, output, progress);
  if (coordinator.reused_answers() > 0) {
    std::cerr << fmt::format("The solver was not asked again for {} in the store.\n",
                             counted(coordinator.reused_answers(), "answer"));
  }
  if (shard.count == 1) return code_of(outcome);
  std::cerr << fmt::format(
      "Shard {}/{} is done. 'knightwalk report' on the stores of all shards gives the result.\n",
      shard.number, shard.count);
  return outcome == Outcome::fail ? ExitCode::fail : ExitCode::done;
}

/// What the run reads or keeps, and any word of a solver's command, which may name a file too.
std::vector<std::string> files_named_in(const Arguments& arguments) {
  std::vector<std::string> files = arguments.stores;
  for (const Arguments::Text& file : {arguments.answers, arguments.board_file, arguments.store}) {
    if (file) files.push_back(*file);
  }
  std::istringstream words(arguments.solver.value_or(""));
  for (std::string word; words >> word;)
    files.push_back(word.substr(word.starts_with('<') ? 1 : 0));
  return files;
}

std::vector<std::filesystem::path> stores_from(const Arguments& arguments) {
  require(!arguments.stores.empty(), "name one or more stores, as --store wrote them");
  return {arguments.stores.begin(), arguments.stores.end()};
}

ExitCode run_report(const Arguments& arguments, const Output& output, const Progress& progress) {
  const RunStore store(stores_from(arguments));
  Coordinator coordinator(store);
  const Outcome outcome = report_run(store.run(machine_from(arguments)), coordinator,
                                     show_from(arguments), output, progress);
  if (coordinator.missing_share() > 0) {
    const std::vector<std::string> shards = store.unfinished_shards();
    std::cerr << fmt::format(
        "About {:.3g}% of the work is missing. {}\n", 100 * coordinator.missing_share(),
        shards.empty()
            ? "The original command resumes it."
            : fmt::format("These shards have not finished: {}.", fmt::join(shards, ", ")));
  }
  return code_of(outcome);
}

ExitCode run_command(const Arguments& arguments, const Crew& crew, const Output& output,
                     const Progress& progress) {
  const Command command = arguments.command;
  if (command == Command::simulate || command == Command::validate ||
      command == Command::converge) {
    return run_simulation(arguments, crew, output, progress);
  }
  if (command == Command::check) return run_check(arguments, output, progress);
  if (command == Command::report) return run_report(arguments, output, progress);
  if (command == Command::merge) {
    require(arguments.store.has_value(), "name the store to make with --store");
    RunStore::merge(stores_from(arguments), *arguments.store);
    return ExitCode::done;
  }

  const Grid grid = grid_from(arguments);
  if (command == Command::power) {
    Coordinator coordinator({}, {}, crew);
    PowerOptions options = power_options_from(arguments);
    if (crew.helpers > 0) options.dispatcher = &coordinator;
    report_power(grid, options, output, progress);
    return ExitCode::done;
  }
  const ExactOptions options = exact_options_from(arguments);
  if (arguments.command == Command::lifetime) {
    report_lifetimes(grid, output, progress);
  } else if (arguments.distribution) {
    report_distributions(grid, options.digits, output, progress);
  } else {
    report_exact(grid, options, output, progress);
  }
  return ExitCode::done;
}

}  // namespace

ExitCode run(Arguments arguments, const Crew& crew) {
  if (arguments.command == Command::help) return print(arguments.help);
  if (arguments.command == Command::version) return print(version_text());

  settle_seed(arguments);
  const Format format = choice_from(arguments.format, kFormats, "format", Format::text);
  std::optional<ReportFolder> folder;
  if (arguments.report) {
    folder.emplace(*arguments.report, command_line(arguments));
    for (const std::string& file : files_named_in(arguments)) folder->require_spared(file);
  }
  ProgressBar bar;
  const ExitCode code =
      run_command(arguments, crew, {bar.results(), std::cerr, format, folder ? &*folder : nullptr},
                  bar.progress());
  bar.wipe();
  if (folder) std::cerr << "The report is in " << folder->index().string() << '\n';
  return code;
}

}  // namespace knightwalk::cli
