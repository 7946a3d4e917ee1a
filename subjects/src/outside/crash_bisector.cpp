#include "subjects/src/outside/crash_bisector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "knightwalk/base/limits.hpp"

namespace knightwalk::subjects_detail {
namespace {

std::string command_for(const Program& program, const RunRequest& request) {
  std::string command;
  program.in_command.append_to(command, request);
  return command;
}

}  // namespace

SolverProcess::SolverProcess(const Program& program, RequestStream from, std::uint64_t cases)
    : child_(command_for(program, from.current()), program.notes->errors,
             program.is_driver ? Inherits::nothing : Inherits::descriptors),
      question_(&program.in_line),
      unasked_(std::move(from)),
      left_to_ask_(program.runs_per_case() ? 0 : cases) {
  if (!program.count_first) return;
  std::uint64_t count = 0;
  for (RequestStream ahead = unasked_; count < cases && !ahead.is_done(); ahead.advance()) ++count;
  input_ = std::to_string(count) + '\n';
}

void SolverProcess::refill() {
  constexpr std::size_t kPipeBytes = 1U << 16U;
  for (; left_to_ask_ > 0 && !unasked_.is_done() && input_.size() < kPipeBytes; --left_to_ask_) {
    question_->append_to(input_, unasked_.current());
    input_ += '\n';
    unasked_.advance();
  }
  if (input_.empty()) child_.close_input();
}

SolverProcess::Reply SolverProcess::next(std::string& line, double seconds) {
  // The wait is added up in slices, so that the time for which a job is suspended does not count.
  constexpr double kSliceSeconds = 0.05;
  double waited = 0;
  while (true) {
    const Stopwatch slice;
    const std::size_t first =
        std::min(output_.find_first_not_of(" \t\r\n", consumed_), output_.size());
    const std::size_t end = std::min(output_.find('\n', first), output_.size());
    if (end - first > kMaxLineBytes) return Reply::endless_line;
    // A last line needs no line break, unless a crash may have cut it short.
    if (end < output_.size() || (first < end && !is_open_ && child_.ending().is_success())) {
      line.assign(output_, first, end - first);
      consumed_ = end;
      ++answers_;
      return Reply::answer;
    }
    if (!is_open_) return Reply::end;
    output_.erase(0, first);
    consumed_ = 0;
    if (waited >= seconds) return Reply::silence;
    refill();
    const std::size_t before = output_.size();
    is_open_ = child_.exchange(input_, output_, std::min(seconds - waited, kSliceSeconds));
    flushes_ |= output_.size() > before && output_.size() < before + 512;
    waited += std::min(slice.seconds(), 2 * kSliceSeconds);
  }
}

std::optional<std::string> CrashBisector::next_line() {
  if (received_.empty() && !error_ && !pending_.is_done()) await_answer();
  if (received_.empty()) return std::nullopt;
  std::string line = std::move(received_.front());
  received_.pop_front();
  return line;
}

// Returns with an answer, an error, or both.
void CrashBisector::await_answer() {
  while (true) {
    const SolverProcess::Reply reply = ask();
    if (reply == SolverProcess::Reply::answer) return accept_line();
    const RunRequest request = pending_.current();
    const Fault fault = fault_of(reply);
    const bool has_finished = reply == SolverProcess::Reply::end &&
                              process_->ending().is_success() && !program_->runs_per_case();
    if (has_finished && !program_->is_driver && group_ == kAll && !process_->has_read())
      return give_up_unasked(request);
    if (has_finished && group_ == kAll && process_->answers() == 1 && !program_->is_driver) {
      program_->notes->ran_per_case = ends_after_one_ = true;
      shrink();
      continue;
    }
    if (group_ == 1 || program_->is_driver) return give_up(fault, request, "");
    // A simulator's runs are alike, so one that flushes and then falls silent is not just slow.
    const bool hangs =
        program_->role == Program::Role::simulator && group_ == kAll && process_->flushes();
    if (reply != SolverProcess::Reply::silence || hangs) return find_failing_case(fault, request);
    program_->notes->ran_in_groups = true;
    shrink();
  }
}

// A program that died has failed, even if no single case brings that about.
void CrashBisector::find_failing_case(const Fault& fault, const RunRequest& first_unanswered) {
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

SolverProcess::Reply CrashBisector::ask() {
  if (!process_) {
    program_->notes->errors.clear();
    process_.emplace(*program_, pending_, group_);
    left_in_group_ = group_;
  }
  // A group that is slow is cut up anyway, so it is not worth the whole wait.
  const bool is_whole_wait = group_ == 1 || group_ == kAll;
  return process_->next(line_, is_whole_wait
                                   ? program_->timeout
                                   : std::min(program_->timeout, 0.2 + 8 * group_seconds_));
}

void CrashBisector::accept_line() {
  ++answered_;
  received_.push_back(line_);
  pending_.advance();
  if (--left_in_group_ > 0 && !pending_.is_done()) return;
  group_seconds_ = process_->seconds();
  note_ending();
  process_.reset();
  if (group_ != kAll && !ends_after_one_ && group_seconds_ < program_->timeout / 3) group_ *= 2;
}

void CrashBisector::note_ending() {
  constexpr std::size_t kMostSurplus = 20;
  // A run of one case may be there to show whether the first line was only a prompt.
  const double wait =
      answered_ == 1 && pending_.is_done() ? std::min(program_->timeout, 2.0) : 0.05;
  std::vector<std::string> surplus;
  for (std::string line;
       surplus.size() < kMostSurplus && process_->next(line, wait) == SolverProcess::Reply::answer;)
    surplus.push_back(line);
  SolverNotes& notes = *program_->notes;
  if (!surplus.empty()) {
    notes.printed_more = true;
    notes.surplus = std::move(surplus);
  } else if (const ExitStatus ending = process_->ending(); ending.is_failure()) {
    notes.bad_ending = ending.text();
  }
}

SolverError CrashBisector::unreadable(const std::string& line, const RunRequest& request,
                                      std::string_view expected) const {
  const bool is_function = program_->is_driver;
  return {
      fmt::format("the {} {} {} for the {}, which is not {}{}", program_->noun(),
                  is_function ? "returned" : "printed", in_quotes(line), to_string(request.problem),
                  expected, is_function ? "" : "; print prompts and other text on standard error"),
      request.problem, program_->notes->errors, SolverError::Cause::unreadable};
}

void CrashBisector::shrink() {
  process_.reset();
  group_ = group_ == kAll ? 1 : std::max<std::uint64_t>(1, std::min(group_, left_in_group_) / 4);
}

CrashBisector::Fault CrashBisector::fault_of(SolverProcess::Reply reply) {
  if (reply == SolverProcess::Reply::end) {
    const ExitStatus ending = process_->ending();
    return {.text = ending.text() + " before it answered", .ending = ending};
  }
  if (reply == SolverProcess::Reply::endless_line) return {"printed a line of over 64 KB for"};
  return {fmt::format("gave no answer in {} s, which `timeout` can raise, to", program_->timeout),
          SolverError::Cause::time_out};
}

void CrashBisector::give_up_unasked(const RunRequest& request) {
  const std::uint64_t lines = process_->answers();
  process_.reset();
  error_.emplace(
      fmt::format(
          "the {} ignores its input: it printed {} and ended with status 0, without reading a "
          "case; {}",
          program_->noun(), lines == 0 ? "nothing" : counted(lines, "line"),
          program_->role == Program::Role::solver
              ? "if its file has a function or a class Solution, give that file to `solution`"
              : "let it read one case a line"),
      request.problem, program_->notes->errors, SolverError::Cause::unread_input);
}

std::string_view CrashBisector::remedy_without_answers(const Fault& fault) const {
  if (fault.ending.is_not_found())
    return "; a command was not found, so install it, or give its path, as in ./mine";
  if (fault.ending.is_not_executable())
    return "; a file could not be executed, so run chmod +x on it, or name its interpreter first";
  if (fault.cause != SolverError::Cause::other) return "";
  if (program_->is_driver) return "; if its function takes other arguments, list them with `ask`";
  if (program_->role == Program::Role::solver && !program_->runs_per_case() &&
      !program_->count_first)
    return "; if it reads a count first, or one value a line, see `count_first` and `ask`";
  return "";
}

void CrashBisector::give_up(const Fault& fault, const RunRequest& request, std::string_view more) {
  process_.reset();
  if (answered_ == 0 && more.empty()) more = remedy_without_answers(fault);
  std::string asked;
  program_->question().append_to(asked, request);
  error_.emplace(fmt::format("the {} {} the {}, asked as {}{}", program_->noun(), fault.text,
                             to_string(request.problem), in_quotes(asked), more),
                 request.problem, program_->notes->errors, fault.cause);
}

}  // namespace knightwalk::subjects_detail
