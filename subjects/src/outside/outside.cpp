#include "knightwalk/subjects/outside.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <limits>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "subjects/src/outside/solver_process.hpp"
#include "subjects/src/replies.hpp"
#include "subjects/src/solver_notes.hpp"

namespace knightwalk {

using namespace subjects_detail;

namespace {

struct Program {
  std::string command;
  CaseTemplate in_command;
  CaseTemplate in_line;
  double timeout;
  std::shared_ptr<SolverNotes> notes;

  [[nodiscard]] bool runs_per_case() const { return in_command.has_placeholders(); }
  [[nodiscard]] const CaseTemplate& question() const {
    return runs_per_case() ? in_command : in_line;
  }
};

/// Gets a run's answers out of a program.
///
/// It begins with one process for all cases. If that falls silent or dies, the case to blame is not
/// known, for answers may have been lost in its buffer. So the rest are asked in groups, each of a
/// new process, which grow while they go well and shrink when they do not. A case that fails alone
/// is the culprit. If none does, a silent program was only slow, and its answers stand.
class CrashBisector {
 public:
  CrashBisector(std::shared_ptr<const Program> program, Solver::Upcoming upcoming)
      : program_(std::move(program)),
        pending_(std::move(upcoming)),
        group_(program_->runs_per_case() ? 1 : kAll) {}

  Solver::Answers answer(const Batch& batch, const Progress& progress) {
    Replies replies{Solver::Answers(batch.starts.size(), {batch.steps})};
    const auto cases = static_cast<double>(batch.starts.size() * batch.steps.size());
    for (std::size_t step = 0; step < batch.steps.size(); ++step) {
      for (auto& curve : replies.answers) {
        if (received_.empty() && !error_) await_answer();
        if (received_.empty()) end_early(std::move(replies));
        curve.values[step] = received_.front();
        received_.pop_front();
        const double done = static_cast<double>(++replies.count) / cases;
        if (progress) progress(done * done);  // A typical solver's time goes by the steps.
      }
    }
    // Fresh processes have answered every case, but the first one died all the same.
    if (error_ && received_.empty() && pending_.is_done()) end_early(std::move(replies));
    return std::move(replies.answers);
  }

 private:
  static constexpr std::uint64_t kAll = std::numeric_limits<std::uint64_t>::max();

  [[noreturn]] void end_early(Replies replies) const {
    replies.error = error_;
    throw CutShort(*error_, std::move(replies));
  }

  /// Returns with an answer, an error, or both.
  void await_answer() {
    while (true) {
      const SolverProcess::Reply reply = ask();
      if (reply == SolverProcess::Reply::answer) return accept_line();
      const Problem problem = pending_.current();
      const std::string fault = fault_of(reply);
      if (group_ == 1) return give_up(fault, problem, "");
      if (reply != SolverProcess::Reply::silence) return find_failing_case(fault, problem);
      program_->notes->ran_in_groups = true;
      shrink();
    }
  }

  /// A program that died has failed, even if no single case brings that about.
  void find_failing_case(const std::string& fault, const Problem& first_unanswered) {
    const std::string errors = program_->notes->errors;
    // The culprit lies within the last group that failed, so getting past that clears them all.
    std::uint64_t suspects = left_in_group_;
    for (shrink(); suspects > 0 && !pending_.is_done();) {
      const SolverProcess::Reply reply = ask();
      if (reply == SolverProcess::Reply::answer) {
        accept_line();
        --suspects;
      } else if (group_ == 1) {
        return give_up(fault_of(reply), pending_.current(), "");
      } else {
        if (reply != SolverProcess::Reply::silence) suspects = std::min(suspects, left_in_group_);
        shrink();
      }
    }
    program_->notes->errors = errors;
    give_up(fault, first_unanswered,
            "; it answers that and the next when it is started afresh, so the cause lies in what "
            "came before");
  }

  SolverProcess::Reply ask() {
    if (!process_) {
      std::string command;
      program_->in_command.append_to(command, pending_.current());
      program_->notes->errors.clear();
      process_.emplace(command, program_->runs_per_case() ? nullptr : &program_->in_line, pending_,
                       group_, program_->notes->errors);
      left_in_group_ = group_;
    }
    // A group that is slow is cut up anyway, so it is not worth the whole wait.
    const bool is_whole_wait = group_ == 1 || group_ == kAll;
    return process_->next(line_, is_whole_wait
                                     ? program_->timeout
                                     : std::min(program_->timeout, 0.2 + 8 * group_seconds_));
  }

  void accept_line() {
    const std::optional<Probability> value = parse_probability(line_);
    if (!value) note_word(*program_->notes, pending_.current(), line_);
    received_.push_back(value.value_or(std::numeric_limits<double>::quiet_NaN()));
    pending_.advance();
    if (--left_in_group_ > 0 && !pending_.is_done()) return;
    group_seconds_ = process_->seconds();
    SolverNotes& notes = *program_->notes;
    std::string surplus;
    if (process_->next(surplus, 0.05) == SolverProcess::Reply::answer) {
      notes.printed_more = true;
    } else if (const ExitStatus ending = process_->ending(); ending.is_failure()) {
      notes.bad_ending = ending.text();
    }
    process_.reset();
    if (group_ != kAll && !program_->runs_per_case() && group_seconds_ < program_->timeout / 3)
      group_ *= 2;
  }

  void shrink() {
    process_.reset();
    group_ = group_ == kAll ? 1 : std::max<std::uint64_t>(1, std::min(group_, left_in_group_) / 4);
  }

  std::string fault_of(SolverProcess::Reply reply) {
    if (reply == SolverProcess::Reply::end)
      return process_->ending().text() + " before it answered";
    if (reply == SolverProcess::Reply::endless_line) return "printed a line of over 64 KB for";
    return fmt::format("gave no answer in {} s, which --timeout can raise, to", program_->timeout);
  }

  void give_up(const std::string& fault, const Problem& problem, std::string_view more) {
    process_.reset();
    std::string asked;
    program_->question().append_to(asked, problem);
    error_.emplace(fmt::format("the solver {} the {}, asked as {}{}", fault, to_string(problem),
                               in_quotes(asked), more),
                   problem, program_->notes->errors);
  }

  std::shared_ptr<const Program> program_;
  CaseStream pending_;
  std::optional<SolverProcess> process_;
  std::uint64_t group_;
  std::uint64_t left_in_group_ = 0;
  double group_seconds_ = 0;
  std::string line_;
  /// The search for a culprit runs ahead of the batch that is being answered.
  std::deque<Probability> received_;
  std::optional<SolverError> error_;
};

Program program_of(const std::string& command, const OutsideOptions& options) {
  Program program{command,
                  {command, CaseTemplate::Kind::command},
                  {options.ask, CaseTemplate::Kind::line},
                  options.timeout,
                  std::make_shared<SolverNotes>()};
  if (folded(command).empty())
    throw BadInput("the solver's command is empty; give one, such as 'python3 solver.py'");
  if (!(options.timeout > 0)) throw BadInput("the time-out must be above 0 seconds");
  if (program.runs_per_case() && options.ask != OutsideOptions().ask) {
    throw BadInput(
        "a command with placeholders reads no line; leave out --ask, or the placeholders");
  }
  return program;
}

}  // namespace

Solver outside_solver(const std::string& command, const OutsideOptions& options) {
  const auto program = std::make_shared<const Program>(program_of(command, options));
  std::vector<std::string> words{"--solver", command};
  if (options.ask != OutsideOptions().ask) words.insert(words.end(), {"--ask", options.ask});
  if (options.timeout != OutsideOptions().timeout) {
    words.insert(words.end(), {"--timeout", fmt::format("{}", options.timeout)});
  }
  const auto begin = [program](Solver::Upcoming upcoming) -> Solver::BatchFunction {
    return [bisector = std::make_shared<CrashBisector>(program, std::move(upcoming))](
               const Batch& batch, const Progress& progress) {
      return bisector->answer(batch, progress);
    };
  };
  const auto admit = [program](const Cases& cases) {
    program->question().require_distinct(cases);
    *program->notes = {};
  };
  return {"the solver", Solver::Stateful{begin, admit, program->notes}, words,
          ProgramSpec{command, options.ask}};
}

bool takes_rectangles(const std::string& command, const OutsideOptions& options) {
  const Program program = program_of(command, options);
  const CaseTemplate& question = program.question();
  return question.has(CaseTemplate::Part::rows) && question.has(CaseTemplate::Part::cols) &&
         !question.has(CaseTemplate::Part::n);
}

}  // namespace knightwalk
