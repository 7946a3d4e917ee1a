/// What the program says on standard error about the progress of a run.
#pragma once

#include <condition_variable>
#include <mutex>
#include <ostream>
#include <thread>

#include "knightwalk/base/pace.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/base/stopwatch.hpp"

namespace knightwalk::cli {

/// On a terminal it draws a bar, once a job has taken a moment. Elsewhere it writes one line if the
/// job looks set to take over a minute, and one if it cannot tell. A thread keeps the time, since a
/// solver may report nothing for long.
class ProgressDisplay {
 public:
  ProgressDisplay();
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay(ProgressDisplay&&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(ProgressDisplay&&) = delete;
  ~ProgressDisplay();

  [[nodiscard]] Progress progress();
  /// Standard output and standard error.
  [[nodiscard]] std::ostream& results();
  [[nodiscard]] std::ostream& remarks();

 private:
  /// Wipes the bar before each write to a stream, since the two may share a terminal.
  class Wiping : public std::streambuf {
   public:
    Wiping(ProgressDisplay& display, std::ostream& out) : display_(&display), out_(&out) {}

   protected:
    std::streamsize xsputn(const char* text, std::streamsize size) override;
    int_type overflow(int_type character) override;
    int sync() override { return out_->flush() ? 0 : -1; }

   private:
    ProgressDisplay* display_;
    std::ostream* out_;
  };

  void record(double done);
  void keep_time();
  /// These need the lock.
  void draw(double seconds);
  void wipe();
  void announce(double seconds);

  bool on_terminal_;
  Wiping wiping_results_;
  Wiping wiping_remarks_;
  std::ostream results_{&wiping_results_};
  std::ostream remarks_{&wiping_remarks_};
  Stopwatch stopwatch_;

  std::mutex mutex_;
  Pace pace_;
  double done_ = 0;
  bool is_visible_ = false;
  double next_draw_seconds_ = 0.3;
  /// When the time left was last known, or else when the work began.
  double known_at_seconds_ = 0;
  bool has_told_time_ = false;
  bool has_told_doubt_ = false;
  bool has_begun_ = false;
  bool has_ended_ = false;
  std::condition_variable ending_;
  std::thread timekeeper_;
};

}  // namespace knightwalk::cli
