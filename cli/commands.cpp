#include "commands.hpp"

#include <fmt/core.h>

#include <iostream>

#include "progress_bar.hpp"
#include "settings.hpp"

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

ExitCode run_validate(const Arguments& arguments, const Grid& grid, const Output& output,
                      const Progress& progress) {
  const Verdict verdict = report_validation(
      grid, solver_from(arguments), validate_options_from(arguments),
      choice_from(arguments.show, kShows, "choice of cases", Show::automatic), output, progress);
  if (verdict.outcome == Outcome::fail) return ExitCode::fail;
  if (arguments.plant) {
    std::cerr << (verdict.differs_from_table
                      ? "The planted bug changes some answers, but by too little for these walks.\n"
                      : "The planted bug changes no answer of this grid; 'knightwalk power' names "
                        "a case that it does.\n");
  }
  return verdict.passed() ? ExitCode::done : ExitCode::inconclusive;
}

}  // namespace

ExitCode run(const Arguments& arguments) {
  if (arguments.command == Command::help) return print(arguments.help);
  if (arguments.command == Command::version) return print(version_text());

  const Grid grid = grid_from(arguments);
  ProgressBar bar;
  const Output output{bar.results(), std::cerr,
                      choice_from(arguments.format, kFormats, "format", Format::text)};
  if (arguments.command == Command::validate) {
    return run_validate(arguments, grid, output, bar.progress());
  }
  if (arguments.command == Command::simulate) {
    const bool precise =
        report_simulation(grid, estimate_options_from(arguments), output, bar.progress());
    return precise ? ExitCode::done : ExitCode::inconclusive;
  }
  if (arguments.command == Command::power) {
    report_power(grid, power_options_from(arguments), output, bar.progress());
    return ExitCode::done;
  }
  const ExactOptions options = exact_options_from(arguments);
  if (arguments.command == Command::lifetime) {
    report_lifetimes(grid, output, bar.progress());
  } else if (arguments.distribution) {
    report_distributions(grid, options.digits, output, bar.progress());
  } else {
    report_exact(grid, options, output, bar.progress());
  }
  return ExitCode::done;
}

}  // namespace knightwalk::cli
