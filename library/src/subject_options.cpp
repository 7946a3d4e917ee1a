// The options that name the solver or the simulator on trial.
#include "knightwalk/subjects/case_template.hpp"
#include "library/src/call.hpp"

namespace knightwalk::library_detail {
namespace {

std::vector<Constant> constants_from(const Call& call) {
  if (!call.has("model")) return {};
  const std::span<const Constant> constants = models_from(call).all.front().constants();
  return {constants.begin(), constants.end()};
}

/// The template of the line that a program reads: `ask`, or else `usual`. For states or in a box,
/// the default is that problem's own placeholders, followed by `rest`.
std::string ask_from(const Call& call, const std::string* command, const std::string& usual,
                     std::string_view rest) {
  // A command with placeholders reads no line, and must be given the usual one.
  if (call.has("ask") ||
      (command != nullptr && has_placeholders(*command, !rest.empty(), constants_from(call))))
    return call.text("ask").value_or(usual);
  const Model& model = models_from(call).all.front();
  std::string ask;
  for (const Constant& constant : model.constants()) ask += constant.placeholder() + ' ';
  const auto has_one_start = [](const Model& each) {
    return !each.source_text().empty() && each.start_count() == 1;
  };
  if (!std::ranges::all_of(models_from(call).all, has_one_start)) ask += "{start} ";
  const int coordinates = model.middle().coordinates();
  if (coordinates == 2) return usual;
  return (coordinates == 1 ? ask + (model.has_rates() ? "{t}" : "{k}")
                           : "{rows} {cols} {layers} {k} {row} {col} {layer}") +
         std::string(rest);
}

Cases cases_from(const Call& call, bool can_ask_rectangles) {
  if (names_a_problem(call))
    return call.has("quick") ? quick_cases_of(grid_from(call)) : grid_from(call);
  return call.has("quick") ? quick_cases(can_ask_rectangles) : classic_grid();
}

/// For a function or a solution, which is likely too slow for the classic grid.
Cases few_cases_from(const Call& call, bool can_ask_rectangles) {
  return names_a_problem(call) ? cases_from(call, true) : quick_cases(can_ask_rectangles);
}

Subject from_answers(const Call& call) {
  const Grid grid = grid_from(call, false);
  const bool has_horizons = call.given({"steps", "until"}) > 0;
  AnswerContext context = context_from(call);
  // A model checker's values for all states are for one number of steps, which they do not give.
  const bool fills_steps =
      call.given({"chain", "model"}) > 0 && has_horizons && grid.steps.size() == 1;
  if (fills_steps || (grid.quantity.is_total() && grid.steps.size() == 1))
    context.steps = grid.steps.horizon(0);
  context.quantity = grid.quantity;
  const AnswerFile file(*call.text("answers"), context);
  // A piece or one board only fills in what the rows leave unsaid.
  const bool names_cases = !call.operands.empty() || (has_horizons && !fills_steps) ||
                           call.has("start") || context.picks_cases();
  require(names_cases || !call.has("quick"),
          "`quick` is for slow programs; leave it out to check every row");
  Subject subject{names_cases ? cases_from(call, true) : file.cases(), file.solver()};
  // A store and the columns of a table must know beforehand whether rows are left out.
  if (names_cases) subject.solver.admit(subject.cases);
  return subject;
}

Subject from_solver(const Call& call) {
  if (const auto* const solver = call.object<Input::SolverPtr>("solver")) {
    require(call.given({"ask", "timeout", "count_first"}) == 0,
            "`ask`, `timeout` and `count_first` do not reach a ready Solver; leave them out");
    return {few_cases_from(call, false), **solver};
  }
  OutsideOptions options{.constants = constants_from(call)};
  options.ask = ask_from(call, call.object<std::string>("solver"), options.ask, "");
  options.timeout = call.seconds("timeout").value_or(options.timeout);
  options.count_first = call.has("count_first");
  if (const auto* const function = call.object<Input::SolverMaker>("solver")) {
    const CaseTemplate question(options.ask, CaseTemplate::Kind::line, false, options.constants);
    using enum CaseTemplate::Part;
    return {few_cases_from(call, question.has(rows) && question.has(cols)), (*function)(options)};
  }
  const std::string command = *call.text("solver");
  return {cases_from(call, takes_rectangles(command, options)), outside_solver(command, options)};
}

SolutionOptions solution_options_from(const Call& call, const std::string& ask) {
  require(!ask.empty(), "`ask` is empty; list the function's arguments, or leave it out");
  return {call.text("function").value_or(""), ask,
          call.seconds("timeout").value_or(SolutionOptions().timeout), call.has("unconfined"),
          constants_from(call)};
}

Subject from_solutions(const Call& call) {
  const std::string ask = ask_from(call, nullptr, OutsideOptions().ask, "");
  const std::vector<std::string> paths = call.texts("solution");
  const std::vector<Solver> solvers =
      solution_solvers({paths.begin(), paths.end()}, solution_options_from(call, ask));
  const bool is_one = solvers.size() == 1 && !names_a_folder(call);
  return {few_cases_from(
              call, takes_rectangles("solution", {.ask = ask, .constants = constants_from(call)})),
          solvers.front(), is_one ? std::vector<Solver>() : solvers};
}

void require_solution_for_its_options(const Call& call) {
  require(call.has("solution") || call.given({"function", "unconfined"}) == 0,
          "`function` and `unconfined` are for a source file; name it with `solution`");
}

constexpr std::string_view kOfARun = " {walks} {seed}";

Simulator simulator_in(const Input& value, const Call& call) {
  if (const auto* const named = value.as<Input::Keyed>()) {
    require(named->values.size() == 1, "a name is for one simulator; give each its own");
    Simulator::Parts parts = simulator_in(named->values.front(), call).parts();
    parts.label = named->key;
    return Simulator(std::move(parts));
  }
  if (const auto* const simulator = value.as<Input::SimulatorPtr>()) {
    require(call.given({"ask", "reply", "timeout"}) == 0,
            "`ask`, `reply` and `timeout` do not reach a ready Simulator; leave them out");
    return **simulator;
  }
  OutsideSimulatorOptions options{.reply = call.choice("reply", kReplyKinds, "kind of reply"),
                                  .constants = constants_from(call)};
  options.ask = ask_from(call, value.as<std::string>(), options.ask, kOfARun);
  options.timeout = call.seconds("timeout").value_or(options.timeout);
  if (const auto* const function = value.as<Input::SimulatorMaker>()) return (*function)(options);
  return outside_simulator(text_of(value, "simulator"), options);
}

std::vector<Simulator> simulating_solutions(const Call& call) {
  std::string ask = ask_from(call, nullptr, OutsideSimulatorOptions().ask, kOfARun);
  // No whole number stands for ever.
  if (!call.has("ask") && !grid_from(call).steps.finite())
    ask.erase(ask.rfind(grid_from(call).models.front().has_rates() ? "{t} " : "{k} "), 4);
  const std::vector<std::string> paths = call.texts("solution");
  return solution_simulators({paths.begin(), paths.end()}, solution_options_from(call, ask),
                             call.choice("reply", kReplyKinds, "kind of reply"));
}

}  // namespace

OptionGroup solver_options(const Option& exact_method, const Option& tolerance) {
  return {
      "The solver on trial",
      {{"solution", kPath,
        "A source file with a function or a class Solution, in Python, C, C++, Java, JavaScript, "
        "Go or Rust; for check, also a folder",
        "", true},
       {"function", "NAME", "The name of its function", "knightProbability"},
       {"unconfined", "", "Run it with all your permissions, and not in a sandbox"},
       {"solver", kShellCommand,
        "A program that reads one case a line, and prints one answer a line; with placeholders, "
        "it is started for each case"},
       {"ask", "TEMPLATE",
        "The line it reads; also {rows}, {cols}, {layers}, {layer}, {start}, {moves}, {offsets}, "
        "and \\n for a line break",
        "{n} {k} {row} {col}; on a chain, {start} {k}; with rates, {start} {t}"},
       {"count_first", "", "Send it the number of cases first"},
       {"timeout", "SECONDS", "The longest wait for its next answer", "10"},
       {"answers", kPath,
        "A table of answers, a file of tests, or a folder of .in and .out files; with no problem "
        "given, these are the cases"},
       {"default_board", "SIZE", "For its rows that give no size", "`board`"},
       {"default_moves", "PIECE", "For its rows that name no piece", "`moves`"},
       {"plant", "BUG", "A faulty solver, such as missing-move; see 'power'"},
       {"abs_tolerance", "E", "The absolute rounding allowed to an answer", "0"},
       exact_method,
       tolerance}};
}

Subject subject_from(const Call& call, std::string_view exact_method) {
  require(call.given({"solution", "solver", "answers", "plant", exact_method}) <= 1,
          "`solution`, `solver`, `answers`, `plant` and the exact method each name the solver on "
          "trial; give only one");
  require(call.has("solver") || !call.has("count_first"),
          "`count_first` is for a program; name it with `solver`");
  require_solution_for_its_options(call);
  require(call.given({"solver", "solution"}) > 0 || call.given({"ask", "timeout"}) == 0,
          "`ask` and `timeout` are for a program; name it with `solver`");
  require(call.has("answers") || call.given({"default_board", "default_moves"}) == 0,
          "`default_board` and `default_moves` are for a file; name it with `answers`");
  if (call.has("answers")) return from_answers(call);
  if (call.has("solver")) return from_solver(call);
  if (call.has("solution")) return from_solutions(call);
  if (const auto bug = call.choice("plant", kBugs, "bug"))
    return {cases_from(call, true), planted(*bug)};
  return {
      cases_from(call, true),
      {call.choice(exact_method, kExactMethods, "exact method").value_or(ExactMethod::automatic),
       machine_from(call)}};
}

std::vector<Option> simulator_options() {
  return {{"simulator", kShellCommand,
           "A program that reads one run a line, and prints its result, perhaps with LOW HIGH; "
           "with placeholders, it is started for each run"},
          {"ask", "TEMPLATE",
           "The line it reads; also {rows}, {cols}, {layers}, {layer}, {start}, {t}, {moves} and "
           "{offsets}",
           OutsideSimulatorOptions().ask},
          {"reply", "KIND", "What its result is: " + choices(kReplyKinds),
           "detected from a case that every walk survives; with `reward`, always the mean"},
          {"timeout", "SECONDS", "The longest wait for its next reply", "10"}};
}

std::optional<Simulator> simulator_from(const Call& call) {
  const std::vector<Simulator> all = simulators_from(call);
  require(all.size() <= 1, "this command takes one `simulator`; give only one");
  return all.empty() ? std::nullopt : std::optional(all.front());
}

std::vector<Simulator> simulators_from(const Call& call) {
  require_solution_for_its_options(call);
  if (call.has("solution")) return simulating_solutions(call);
  require(call.has("simulator") || call.given({"ask", "reply", "timeout"}) == 0,
          "`ask`, `reply` and `timeout` are for a program; name it with `simulator`");
  std::vector<Simulator> all;
  for (const Input& value : call.values("simulator")) all.push_back(simulator_in(value, call));
  return all;
}

bool names_a_folder(const Call& call) {
  std::error_code ignored;
  return call.has("solution") &&
         std::filesystem::is_directory(call.texts("solution").front(), ignored);
}

}  // namespace knightwalk::library_detail
