#include <cmath>
#include <limits>

#include "knightwalk/subjects/replies.hpp"
#include "subjects/src/outside/crash_bisector.hpp"
#include "subjects/src/tokens.hpp"

namespace knightwalk {

using namespace subjects_detail;

namespace {

/// The cases of the batches, by steps and then by starts.
Simulator::Requests requests_in(Solver::Upcoming upcoming) {
  return [upcoming = std::move(upcoming), batch = std::optional<Batch>(),
          index = std::size_t{0}]() mutable -> std::optional<RunRequest> {
    if (!batch || ++index == batch->starts.size() * batch->steps.size()) {
      batch = upcoming();
      index = 0;
    }
    if (!batch) return std::nullopt;
    return RunRequest{batch->problem(index % batch->starts.size(), index / batch->starts.size())};
  };
}

Solver::Answers answers_to(const Batch& batch, CrashBisector& process, const Program& program,
                           const Progress& progress) {
  SolverNotes& notes = *program.notes;
  Replies replies{Solver::Answers(batch.starts.size(), {batch.steps})};
  const std::size_t cases = batch.starts.size() * batch.steps.size();
  notes.last_places.clear();
  while (replies.count < cases) {
    const std::optional<std::string> line = process.next_line();
    if (!line) break;
    const std::size_t start = replies.count % batch.starts.size();
    const std::size_t step = replies.count / batch.starts.size();
    const std::string answer = answer_in(*line, batch.quantity);
    const std::optional<Probability> value = value_in(answer, batch.quantity);
    if (!value && !program.is_driver) {
      replies.error = process.unreadable(*line, {batch.problem(start, step)},
                                         with_forms("one number", batch.quantity));
      throw CutShort(*replies.error, replies);
    }
    notes.last_places.push_back(last_place_of(answer));
    if (!value || std::isnan(value->mantissa())) notes.add_word(batch.problem(start, step), *line);
    replies.answers[start].values[step] = value.value_or(std::numeric_limits<double>::quiet_NaN());
    const double done = static_cast<double>(++replies.count) / static_cast<double>(cases);
    if (progress) progress(done * done);  // A typical solver's time goes by the steps.
  }
  if (replies.count < cases || process.is_done()) replies.error = process.error();
  // What it printed without reading is no answer.
  if (replies.error && replies.error->cause() == SolverError::Cause::unread_input)
    replies.count = 0;
  if (replies.error) throw CutShort(*replies.error, replies);
  return std::move(replies.answers);
}

}  // namespace

Solver::Stateful subjects_detail::asking(
    const std::shared_ptr<const Program>& program,
    std::function<void(const Batch&, const Progress&)> before) {
  const auto begin =
      [program, before = std::move(before)](Solver::Upcoming upcoming) -> Solver::BatchFunction {
    return [program, before,
            bisector = std::make_shared<CrashBisector>(program, requests_in(std::move(upcoming)))](
               const Batch& batch, const Progress& progress) {
      if (before) before(batch, progress);
      return answers_to(batch, *bisector, *program, progress);
    };
  };
  const auto admit = [program](const Cases& cases) {
    program->question().require_distinct(cases);
    *program->notes = {.warnings = program->notes->warnings};
  };
  return {begin, admit, program->notes};
}

Solver outside_solver(const std::string& command, const OutsideOptions& options) {
  const auto program = std::make_shared<Program>(Program::Role::solver, command, options.ask,
                                                 options.timeout, options.constants);
  if (options.count_first) {
    if (program->runs_per_case())
      throw BadInput(
          "a command with placeholders reads no input; leave out `count_first`, or the "
          "placeholders");
    program->count_first = true;
    program->arguments.push_back({"count_first"});
  }
  return {"the solver", asking(program), program->arguments,
          ProgramSpec{command, options.ask, options.count_first}};
}

std::function<void()>& while_waiting() {
  thread_local std::function<void()> call;
  return call;
}

bool has_placeholders(const std::string& command, bool is_simulator,
                      std::span<const Constant> constants) {
  return CaseTemplate(command, CaseTemplate::Kind::command, is_simulator, constants)
      .has_placeholders();
}

bool takes_rectangles(const std::string& command, const OutsideOptions& options) {
  return Program(Program::Role::solver, command, options.ask, options.timeout, options.constants)
      .takes_rectangles();
}

}  // namespace knightwalk
