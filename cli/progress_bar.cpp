#include "cli/progress_bar.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include "knightwalk/base/files.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk::cli {

namespace {

constexpr double kSecondsBetweenDraws = 0.1;
constexpr std::size_t kBarWidth = 30;
constexpr std::size_t kLineWidth = 64;

/// A line that wraps cannot be drawn over.
std::size_t line_width() {
  winsize size{};
  const bool known =
      ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;  // NOLINT(*-vararg)
  return known ? std::min<std::size_t>(kLineWidth, size.ws_col - 1) : kLineWidth;
}

}  // namespace

ProgressBar::ProgressBar() : on_terminal_(isatty(STDERR_FILENO) == 1) {}

Progress ProgressBar::progress() {
  if (!on_terminal_) return {};
  return [this](double done) { draw(done); };
}

std::ostream& ProgressBar::results() { return on_terminal_ ? results_ : std::cout; }

void ProgressBar::draw(double done) {
  const double seconds = stopwatch_.seconds();
  if (seconds < next_draw_seconds_ || done <= 0) return;
  next_draw_seconds_ = seconds + kSecondsBetweenDraws;
  flush_checked(std::cout);
  const std::string bar(static_cast<std::size_t>(done * kBarWidth), '#');
  const std::string line =
      fmt::format("[{:<{}}] {:3.0f}%  {} left", bar, kBarWidth, std::floor(100 * done),
                  duration_text(std::ceil(seconds * (1 - done) / done)));
  std::cerr << fmt::format("\r{0:<{1}.{1}}\r", line, line_width());
  visible_ = true;
}

void ProgressBar::wipe() {
  if (visible_) std::cerr << std::string(line_width(), ' ') + '\r';
  visible_ = false;
}

std::streamsize ProgressBar::xsputn(const char* text, std::streamsize size) {
  wipe();
  return std::cout.write(text, size) ? size : 0;
}

int ProgressBar::sync() { return std::cout.flush() ? 0 : -1; }

}  // namespace knightwalk::cli
