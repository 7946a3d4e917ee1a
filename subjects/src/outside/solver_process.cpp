#include "subjects/src/outside/solver_process.hpp"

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

}  // namespace knightwalk::subjects_detail
