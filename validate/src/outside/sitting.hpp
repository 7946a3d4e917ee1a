#pragma once

#include <cstdint>
#include <string>

#include "knightwalk/model/detail/stopwatch.hpp"
#include "outside/case_stream.hpp"
#include "outside/child.hpp"
#include "outside/question.hpp"

namespace knightwalk {

/// One process, asked a run of cases. All of them are written without waiting for any answer, and
/// then its input is closed, so no way of buffering can deadlock.
class Sitting {
 public:
  enum class Reply { answer, silence, end, endless_line };

  /// Without a question, nothing is written.
  Sitting(const std::string& command, const Question* question, CaseStream from,
          std::uint64_t cases, std::string& errors);

  /// Waits up to `seconds` for a line that is not blank.
  Reply next(std::string& line, double seconds);

  [[nodiscard]] ExitStatus ending() { return child_.ending(); }
  [[nodiscard]] double seconds() const { return stopwatch_.seconds(); }

 private:
  void refill();

  Stopwatch stopwatch_;
  Child child_;
  const Question* question_;
  CaseStream unasked_;
  std::uint64_t left_to_ask_;
  std::string input_;
  std::string output_;
  std::size_t consumed_ = 0;
  bool is_open_ = true;
};

}  // namespace knightwalk
