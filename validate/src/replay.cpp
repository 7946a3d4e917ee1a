#include "validate/src/replay.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace knightwalk::validate_detail {
namespace {

std::string command_line(std::string_view command, std::initializer_list<Settings> parts) {
  Settings all;
  for (const Settings& part : parts) all.insert(all.end(), part.begin(), part.end());
  return fmt::format("knightwalk {} {}", command, shell_words(all));
}

std::string solver_command(std::string_view command, const Case& problem, const Solver& solver,
                           const Settings& settings) {
  const Settings grid = settings_of(grid_of(problem));
  if (grid.empty() || (!solver.method() && solver.arguments().empty())) return {};
  return command_line(command, {grid, settings, solver.arguments()});
}

Setting numeric(std::string name, auto value) { return {std::move(name), fmt::to_string(value)}; }

template <class Options>
void add_tolerances(Settings& settings, const Options& options) {
  if (options.tolerance != Options().tolerance)
    settings.push_back(numeric("tolerance", options.tolerance));
  if (options.abs_tolerance > 0)
    settings.push_back(numeric("abs_tolerance", options.abs_tolerance));
}

Settings audit_settings(const AuditOptions& options) {
  Settings settings;
  if (options.dependent) settings.push_back({"dependent"});
  if (options.alpha != AuditOptions().alpha) settings.push_back(numeric("alpha", options.alpha));
  if (options.confidence != AuditOptions().confidence)
    settings.push_back(numeric("confidence", options.confidence));
  return settings;
}

}  // namespace

std::string validate_replay(const Failure& failure, const Solver& solver,
                            const ValidateOptions& options, double test_alpha) {
  const Estimator& estimator = estimator_of(failure.evidence.method);
  if (!is_built_in(estimator)) return {};
  Settings settings{{"method", estimator.name},
                    numeric("walks", failure.evidence.tally.walks),
                    numeric("seed", options.seed),
                    numeric("alpha", test_alpha)};
  add_tolerances(settings, options);
  return solver_command("validate", failure.problem, solver, settings);
}

std::string check_replay(const Case& problem, const Solver& solver, const CheckOptions& options) {
  Settings settings;
  if (const auto layouts = problem.model.sampling())
    settings.push_back(numeric("seed", layouts->seed));
  add_tolerances(settings, options);
  if (options.as_written) settings.push_back({"as_written"});
  return solver_command("check", problem, solver, settings);
}

std::string audit_replay(const Cases& cases, const Simulator::Parts& simulator,
                         const AuditOptions& options) {
  const bool are_usual = std::ranges::equal(
      cases.grids(), audit_cases(simulator.takes_rectangles).grids(), {}, settings_of, settings_of);
  const Settings grid = cases.grids().size() == 1 ? settings_of(cases.grids().front()) : Settings();
  if (simulator.arguments.empty() || cases.is_filtered() || (grid.empty() && !are_usual)) return {};
  return command_line(
      "audit", {grid,
                {numeric("walks", options.walks.value()),
                 numeric("replicates", options.replicates.value()), numeric("seed", options.seed)},
                audit_settings(options),
                simulator.arguments});
}

std::string audit_replay(const RunTable& table, const AuditOptions& options) {
  return table.arguments.empty()
             ? ""
             : command_line("audit", {audit_settings(options), table.arguments});
}

}  // namespace knightwalk::validate_detail
