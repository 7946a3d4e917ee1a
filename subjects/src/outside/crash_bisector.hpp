/// Asks a program its cases, and finds the one on which it breaks.
#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <memory>
#include <optional>
#include <string>

#include "knightwalk/base/stopwatch.hpp"
#include "subjects/src/outside/child_process.hpp"
#include "subjects/src/outside/program.hpp"

namespace knightwalk::subjects_detail {

/// One process, asked a run of cases. All of them are written without waiting for any answer, and
/// then its input is closed, so no way of buffering can deadlock.
class SolverProcess {
 public:
  enum class Reply { answer, silence, end, endless_line };

  /// The end of its standard error goes to the program's notes.
  SolverProcess(const Program& program, RequestStream from, std::uint64_t cases);

  /// Waits up to `seconds` for a line that is not blank.
  Reply next(std::string& line, double seconds);

  [[nodiscard]] ExitStatus ending() { return child_.ending(); }
  [[nodiscard]] bool has_read() const { return child_.has_read(); }
  [[nodiscard]] std::uint64_t answers() const { return answers_; }
  /// Whether it has printed less at once than a buffer holds, and so keeps no answers back.
  [[nodiscard]] bool flushes() const { return flushes_; }
  [[nodiscard]] double seconds() const { return stopwatch_.seconds(); }

 private:
  void refill();

  Stopwatch stopwatch_;
  ChildProcess child_;
  const CaseTemplate* question_;
  RequestStream unasked_;
  std::uint64_t left_to_ask_;
  std::string input_;
  std::string output_;
  std::size_t consumed_ = 0;
  std::uint64_t answers_ = 0;
  bool is_open_ = true;
  bool flushes_ = false;
};

/// Gets a run's answers out of a program.
///
/// It begins with one process for all cases. If that falls silent or dies, the case to blame is not
/// known, for answers may have been lost in its buffer. So the rest are asked in groups, each of a
/// new process, which grow while they go well and shrink when they do not. A case that fails alone
/// is the culprit. If none does, a silent program was only slow, and its answers stand. One that
/// ends well after its first answer is started anew for each case.
class CrashBisector {
 public:
  CrashBisector(std::shared_ptr<const Program> program, Simulator::Requests requests)
      : program_(std::move(program)),
        pending_(std::move(requests)),
        ends_after_one_(program_->runs_per_case()),
        group_(ends_after_one_ ? 1 : kAll) {}

  /// The answer to the next request. Nothing after the last, or once the program has broken.
  [[nodiscard]] std::optional<std::string> next_line();

  /// How the program broke, once every answer that it gave has been taken. It may have answered
  /// them all, in fresh processes, after the first one died.
  [[nodiscard]] std::optional<SolverError> error() const {
    return received_.empty() ? error_ : std::nullopt;
  }
  [[nodiscard]] bool is_done() const { return received_.empty() && pending_.is_done(); }
  /// The error for a line that was taken, but is not the `expected` kind of answer.
  [[nodiscard]] SolverError unreadable(const std::string& line, const RunRequest& request,
                                       std::string_view expected) const;

 private:
  static constexpr std::uint64_t kAll = std::numeric_limits<std::uint64_t>::max();

  struct Fault {
    /// What follows "the solver".
    std::string text;
    SolverError::Cause cause = SolverError::Cause::other;
    ExitStatus ending{};
  };

  void await_answer();
  void find_failing_case(const Fault& fault, const RunRequest& first_unanswered);
  SolverProcess::Reply ask();
  void accept_line();
  void note_ending();
  void shrink();
  Fault fault_of(SolverProcess::Reply reply);
  void give_up_unasked(const RunRequest& request);
  [[nodiscard]] std::string_view remedy_without_answers(const Fault& fault) const;
  void give_up(const Fault& fault, const RunRequest& request, std::string_view more);

  std::shared_ptr<const Program> program_;
  RequestStream pending_;
  std::optional<SolverProcess> process_;
  bool ends_after_one_;
  std::uint64_t group_;
  std::uint64_t answered_ = 0;
  std::uint64_t left_in_group_ = 0;
  double group_seconds_ = 0;
  std::string line_;
  /// The search for a culprit runs ahead of the answers that have been taken.
  std::deque<std::string> received_;
  std::optional<SolverError> error_;
};

}  // namespace knightwalk::subjects_detail
