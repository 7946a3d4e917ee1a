#include "commands.hpp"

#include <fmt/core.h>

#include <iostream>

#include "progress_bar.hpp"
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
  const Subject subject = subject_from(arguments);
  return report_check(subject.cases, subject.solvers, check_options_from(arguments),
                      show_from(arguments), output, progress)
             ? ExitCode::done
             : ExitCode::fail;
}

ExitCode run_validate(const Arguments& arguments, const Output& output, const Progress& progress) {
  const Subject subject = subject_from(arguments);
  const Verdict verdict =
      report_validation(subject.cases, subject.solvers.front(), validate_options_from(arguments),
                        show_from(arguments), output, progress);
  if (verdict.outcome == Outcome::fail) return ExitCode::fail;
  if (arguments.plant) {
    std::cerr << (verdict.differs_from_table
                      ? "The planted bug changes some answers, but by too little for these walks.\n"
                      : "The planted bug changes no answer of this grid; 'knightwalk power' names "
                        "a case that it does.\n");
  }
  return verdict.passed() ? ExitCode::done : ExitCode::inconclusive;
}

ExitCode run_command(const Arguments& arguments, const Output& output, const Progress& progress) {
  if (arguments.command == Command::validate) {
    return run_validate(arguments, output, progress);
  }
  if (arguments.command == Command::check) return run_check(arguments, output, progress);

  const Grid grid = grid_from(arguments);
  if (arguments.command == Command::simulate) {
    const bool precise =
        report_simulation(grid, estimate_options_from(arguments), output, progress);
    return precise ? ExitCode::done : ExitCode::inconclusive;
  }
  if (arguments.command == Command::converge) {
    report_convergence(grid, converge_options_from(arguments), output, progress);
    return ExitCode::done;
  }
  if (arguments.command == Command::power) {
    report_power(grid, power_options_from(arguments), output, progress);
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

ExitCode run(Arguments arguments) {
  if (arguments.command == Command::help) return print(arguments.help);
  if (arguments.command == Command::version) return print(version_text());

  settle_seed(arguments);
  const Format format = choice_from(arguments.format, kFormats, "format", Format::text);
  std::optional<ReportFolder> folder;
  if (arguments.report) folder.emplace(*arguments.report, command_line(arguments));
  ProgressBar bar;
  const ExitCode code = run_command(
      arguments, {bar.results(), std::cerr, format, folder ? &*folder : nullptr}, bar.progress());
  bar.wipe();
  if (folder) std::cerr << "The report is in " << folder->index().string() << '\n';
  return code;
}

}  // namespace knightwalk::cli
