#pragma once

#include <cstdint>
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

}  // namespace knightwalk::subjects_detail
