#pragma once

#include <ostream>
#include <streambuf>

#include "knightwalk/base/progress.hpp"
#include "knightwalk/base/stopwatch.hpp"

namespace knightwalk::cli {

/// A line on standard error with the share done and the time left. It shows only on a terminal, and
/// only once a job has taken a moment.
class ProgressBar : private std::streambuf {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar(ProgressBar&&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ProgressBar& operator=(ProgressBar&&) = delete;
  ~ProgressBar() override { wipe(); }

  [[nodiscard]] Progress progress();
  /// Standard output, with the bar wiped before each write, since the two may share a terminal.
  [[nodiscard]] std::ostream& results();
  void wipe();

 private:
  void draw(double done);

  std::streamsize xsputn(const char* text, std::streamsize size) override;
  int sync() override;

  bool on_terminal_;
  bool visible_ = false;
  Stopwatch stopwatch_;
  double next_draw_seconds_ = 0.3;
  std::ostream results_{this};
};

}  // namespace knightwalk::cli
