#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "library/src/commands/table.hpp"

namespace knightwalk {

using namespace library_detail;

namespace {

Progress with_advice_on_audits(const Progress& progress, const Output& output) {
  return with_pace_advice(progress, output, 8,
                          "`quick`, or fewer `walks` or `replicates`, shorten it.");
}

/// Each case once, whoever ran it.
Cases distinct_cases_of(const RunTable& table) {
  std::vector<Grid> grids;
  std::set<std::tuple<std::uint64_t, Start, Horizon>> seen;
  for (const CaseRuns& runs : table.cases) {
    const Case& problem = runs.problem;
    if (seen.emplace(problem.model.hash().value(), problem.start, problem.horizon()).second)
      grids.push_back(grid_of(problem));
  }
  return Cases(std::move(grids));
}

}  // namespace

AuditVerdict report_audit(const Cases& cases, const Simulator& simulator,
                          const AuditOptions& options, Show show, const Output& output,
                          const Progress& progress) {
  const auto writer = audit_writer({cases, simulator.name(), simulator.parts().notes, show,
                                    label_of(simulator.parts().arguments)},
                                   options, output);
  const Progress paced = with_advice_on_audits(progress, output);
  AuditVerdict verdict = conclude_with(
      *writer, [&] { return audit(cases, simulator, options, into(*writer), paced); });
  writer->finish();
  return verdict;
}

AuditVerdict report_audit(const RunTable& table, const AuditOptions& options, Show show,
                          const Output& output, const Progress& progress) {
  std::vector<Grid> grids;
  grids.reserve(table.cases.size());
  for (const CaseRuns& runs : table.cases) grids.push_back(grid_of(runs.problem));
  const auto writer = audit_writer({.cases = Cases(std::move(grids)),
                                    .name = table.name,
                                    .notes = std::make_shared<SolverNotes>(table.notes),
                                    .show = show,
                                    .label = label_of(table.arguments)},
                                   options, output);
  AuditVerdict verdict =
      conclude_with(*writer, [&] { return audit(table, options, into(*writer), progress); });
  writer->finish();
  return verdict;
}

std::vector<AuditVerdict> report_grades(const Cases& cases, std::span<const Simulator> simulators,
                                        const AuditOptions& options, const Output& output,
                                        const Progress& progress) {
  AuditedClass trial{cases, {}};
  std::map<std::string, int> uses;
  for (const Simulator& simulator : simulators) {
    const std::string& label = simulator.parts().label;
    const std::string& name = label.empty() ? simulator.name() : label;
    // CI systems and compare tell rows apart by their names.
    const int use = ++uses[name];
    trial.names.push_back(use == 1 ? name : fmt::format("{} ({})", name, use));
    trial.warnings = simulator.parts().notes->warnings;
  }
  const auto write = grades_writer(trial, options, output);
  std::vector<AuditVerdict> verdicts =
      audit_each(cases, simulators, options, with_advice_on_audits(progress, output));
  write(verdicts);
  return verdicts;
}

std::vector<AuditVerdict> report_grades(const RunTable& table, const AuditOptions& options,
                                        const Output& output, const Progress& progress) {
  const std::vector<RunTable> parts = by_name(table);
  AuditedClass trial{distinct_cases_of(table), {}, table.notes.warnings};
  for (const RunTable& part : parts) trial.names.push_back(part.cases.front().name);
  const auto write = grades_writer(trial, options, output);
  std::vector<AuditVerdict> verdicts;
  verdicts.reserve(parts.size());
  Stages stages(progress, static_cast<double>(parts.size()));
  for (const RunTable& part : parts) verdicts.push_back(audit(part, options, {}, stages.next(1)));
  write(verdicts);
  return verdicts;
}

namespace library_detail {
namespace {

Status status_of_all(const std::vector<AuditVerdict>& verdicts) {
  if (std::ranges::count(verdicts, Outcome::fail, &AuditVerdict::outcome) > 0) return Status::fail;
  if (std::ranges::count(verdicts, 0U, &AuditVerdict::cases) > 0) return Status::solver_broke;
  return std::ranges::all_of(verdicts, &AuditVerdict::passed) ? Status::done : Status::inconclusive;
}

/// A problem that is given only fills in what the rows leave unsaid.
RunTable table_from(const Call& call, const AuditOptions& options) {
  require(!options.replicates && !call.has("quick"),
          "the runs of `results` are already made; leave out `replicates` and `quick`");
  const Grid grid = grid_from(call, false);
  RunContext context{context_from(call), {}, options.walks};
  const bool is_short = !call.operands.empty();
  context.quantity = grid.quantity;
  if (is_short || call.given({"steps", "until"}) > 0) context.steps = grid.steps.longest();
  if (is_short || call.has("start")) context.start = grid.starts.front().on(grid.models.front());
  require(grid.models.size() == 1 && grid.steps.size() == 1 &&
              (grid.starts.size() == 1 || !call.has("start")),
          "every row of `results` is judged; give at most the one case that its rows leave unsaid");
  RunTable table = read_run_table(*call.text("results"), context);
  if (is_short) {
    const std::vector<std::string> words = call.words();
    table.arguments.insert(
        table.arguments.end(),
        {{"board", words[0]}, {"steps", words[1]}, {"start", words[2] + "," + words[3]}});
  }
  const OptionGroup problem = problem_options();
  std::vector<std::string_view> names{"walks", "seed"};
  for (const Option& option : problem.options) names.emplace_back(option.name);
  std::ranges::copy(call.settings(names), std::back_inserter(table.arguments));
  return table;
}

Simulator simulator_on_trial(const Call& call, const AuditOptions& options) {
  if (const auto engine = engine_from(call)) return engine_simulator(*engine);
  if (const auto bug = call.choice("plant", kSimulatorBugs, "bug of a simulator"))
    return planted(*bug);
  const auto method = method_from(call, std::span(sim_methods()).subspan(1));
  return Simulator(estimator_of(method.value_or(SimMethod::walkers)), options.confidence,
                   options.machine);
}

Status run_audit(Call& call) {
  const AuditOptions usual;
  const AuditOptions options{.walks = call.count("walks", 1, kMaxWalks),
                             .replicates = call.count("replicates", 1, kMaxReplicates),
                             .budget = call.has("quick") ? kQuickAuditWalks : kAuditWalks,
                             .dependent = call.has("dependent"),
                             .alpha = call.ratio("alpha").value_or(usual.alpha),
                             .confidence = call.ratio("confidence").value_or(usual.confidence),
                             .resolve = call.ratio("resolve").value_or(usual.resolve),
                             .seed = seed_from(call),
                             .machine = machine_from(call)};
  const Show show = show_from(call);
  const int built_in = engine_from(call) || call.has("method") ? 1 : 0;
  require(built_in + call.given({"simulator", "solution", "results", "plant"}) <= 1,
          "`simulator`, `solution`, `results`, `method`, `engine` and `plant` each name what is on "
          "trial; give only one");
  const auto grade = [&](const auto&... subjects) {
    require(!call.has("show"),
            "`show` lists the cases of one simulator; name one, or leave it out");
    return status_of_all(report_grades(subjects..., options, call.output, call.host.progress));
  };
  const auto judge = [&](const auto&... subject) {
    return status_of(
        report_audit(subject..., options, show, call.output, call.host.progress).outcome);
  };

  std::vector<Simulator> simulators = simulators_from(call);
  if (call.has("results")) {
    const RunTable table = table_from(call, options);
    return table.cases.front().name == table.cases.back().name ? judge(table) : grade(table);
  }
  if (simulators.empty()) simulators.push_back(simulator_on_trial(call, options));
  const bool take_rectangles = std::ranges::all_of(
      simulators, [](const Simulator& one) { return one.parts().takes_rectangles; });
  const Cases cases = names_a_problem(call) ? grid_from(call) : audit_cases(take_rectangles);
  return simulators.size() > 1 || names_a_folder(call) ? grade(cases, simulators)
                                                       : judge(cases, simulators.front());
}

}  // namespace

Command audit_entry() {
  OptionGroup subject{"The simulator on trial", simulator_options()};
  subject.options.front().repeats = true;
  subject.options.insert(
      subject.options.end(),
      {{"solution", kPath,
        "A source file with a function that returns its survivors or its estimate, or a folder of "
        "them; `ask` lists its arguments",
        "", true},
       {"function", "NAME", "The name of its function", "simulate"},
       {"unconfined", "", "Run it with all your permissions, and not in a sandbox"},
       {"results", kFile,
        "Runs already made, a row each: walks, and survivors, estimate or mean; perhaps a name"},
       {"method", "NAME", "A built-in method: " + choices(estimators()), "walkers"},
       shared_option("engine"),
       {"plant", "BUG", "A faulty simulator, such as shared-seed or missing-step"}});
  const OptionGroup judging{
      "Judging",
      {{"walks", "N", "Walks in a run; if `ask` has no {walks}, the number that the program uses",
        "1e4"},
       {"replicates", "R", "Runs of each case", "as many as fit in 1e7 walks in all"},
       {"quick", "", "Take 1e6 walks in all"},
       {"dependent", "",
        "The walks of a run are not independent: use the variance of the runs, and not that of "
        "plain walks"},
       {"alpha", "A", "The chance that a correct simulator fails", "1e-3"},
       {"confidence", "C", "What the replies' intervals promise", "0.95"},
       {"resolve", "E", "The relative bias that every case must be able to expose", "25%"},
       shared_option("seed"),
       {"show", "WHICH", "The cases to list: " + choices(kShows),
        "all; as text, if they are few"}}};
  return {.name = "audit",
          .summary = "Test a simulator for bias, spread, independence and coverage.",
          .operands = short_form(),
          .groups = {problem_options(), subject, judging, running_options()},
          .usual = {"simulator", "solution", "ask", "results", "reply", "chain", "target", "start",
                    "steps", "quick", "walks", "report"},
          .notes =
              "With no problem given, it uses eight cases of the knight, with 1 to 20 steps. "
              "Several simulators, a folder of solutions, or `results` with a column of names give "
              "a table with a row for each.",
          .statuses = {{"pass", Status::done},
                       {"fail", Status::fail},
                       {"inconclusive", Status::inconclusive},
                       {"the simulator crashed or hung", Status::solver_broke}},
          .examples = {"`quick` `plant shared-seed`",
                       "`start 0,0` `reward time` `quick` `plant last-step`",
                       "8 10 0 0 `engine mt19937` `walks 1e3`"},
          .run = run_audit};
}

}  // namespace library_detail
}  // namespace knightwalk
