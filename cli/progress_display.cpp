#include "cli/progress_display.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <system_error>
#include <tuple>

#include "knightwalk/base/files.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk::cli {
namespace {

constexpr std::size_t kBarWidth = 30;
constexpr std::size_t kLineWidth = 64;

/// A line that wraps cannot be drawn over.
std::size_t line_width() {
  winsize size{};
  const bool known =
      ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;  // NOLINT(*-vararg)
  return known ? std::min<std::size_t>(kLineWidth, size.ws_col - 1) : kLineWidth;
}

/// Only the thread that does the work may use the standard streams.
void tell(std::string_view text) { std::ignore = write(STDERR_FILENO, text.data(), text.size()); }

}  // namespace

ProgressDisplay::ProgressDisplay()
    : on_terminal_(isatty(STDERR_FILENO) == 1),
      wiping_results_(*this, std::cout),
      wiping_remarks_(*this, std::cerr) {}

ProgressDisplay::~ProgressDisplay() {
  {
    const std::scoped_lock lock(mutex_);
    has_ended_ = true;
    wipe();
  }
  ending_.notify_one();
  if (timekeeper_.joinable()) timekeeper_.join();
}

Progress ProgressDisplay::progress() {
  return [this](double done) { record(done); };
}

std::ostream& ProgressDisplay::results() { return on_terminal_ ? results_ : std::cout; }
std::ostream& ProgressDisplay::remarks() { return on_terminal_ ? remarks_ : std::cerr; }

std::streamsize ProgressDisplay::Wiping::xsputn(const char* text, std::streamsize size) {
  const std::scoped_lock lock(display_->mutex_);
  display_->wipe();
  return out_->write(text, size) ? size : 0;
}

auto ProgressDisplay::Wiping::overflow(int_type character) -> int_type {
  const char text = traits_type::to_char_type(character);
  return xsputn(&text, 1) == 1 ? character : traits_type::eof();
}

void ProgressDisplay::record(double done) {
  const std::scoped_lock lock(mutex_);
  const double seconds = stopwatch_.seconds();
  done_ = done;
  pace_.record(seconds, done);
  if (on_terminal_ && seconds >= next_draw_seconds_) {
    next_draw_seconds_ = seconds + 0.1;
    flush_checked(std::cout);
    draw(seconds);
  }
  if (std::exchange(has_begun_, true)) return;
  known_at_seconds_ = seconds;
  try {
    timekeeper_ = std::thread(&ProgressDisplay::keep_time, this);
  } catch (const std::system_error&) {  // NOLINT(*-empty-catch): the work can go on without it.
  }
}

void ProgressDisplay::keep_time() {
  std::unique_lock lock(mutex_);
  while (!ending_.wait_for(lock, std::chrono::milliseconds(250), [&] { return has_ended_; })) {
    const double seconds = stopwatch_.seconds();
    if (!on_terminal_) announce(seconds);
    // After other text, only record() knows that the line is free.
    if (is_visible_) draw(seconds);
  }
}

void ProgressDisplay::draw(double seconds) {
  const std::string bar(static_cast<std::size_t>(done_ * kBarWidth), '#');
  const std::optional<double> left = pace_.seconds_left(seconds);
  const std::string line =
      fmt::format("[{:<{}}] {:3.0f}%  {} {}", bar, kBarWidth, std::floor(100 * done_),
                  duration_text(std::ceil(left.value_or(seconds))), left ? "left" : "so far");
  tell(fmt::format("\r{0:<{1}.{1}}\r", line, line_width()));
  is_visible_ = true;
}

void ProgressDisplay::wipe() {
  if (std::exchange(is_visible_, false)) tell(std::string(line_width(), ' ') + '\r');
}

void ProgressDisplay::announce(double seconds) {
  const std::optional<double> left = pace_.seconds_left(seconds);
  if (left) known_at_seconds_ = seconds;
  if (has_told_time_) return;
  if (left && seconds > 2 && seconds + *left > 60) {
    has_told_time_ = true;
    tell(fmt::format("At its present pace, this run has {} left.\n", duration_text(*left)));
  } else if (seconds > known_at_seconds_ + 10 && !std::exchange(has_told_doubt_, true)) {
    tell("This run may take long, and cannot tell how long.\n");
  }
}

}  // namespace knightwalk::cli
