#include "cli/program.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <tuple>

#include "knightwalk/base/files.hpp"
#include "knightwalk/base/stopwatch.hpp"

namespace knightwalk::cli {
namespace {

constexpr int kBadInputCode = 2;
constexpr int kInterruptedCode = 130;

/// A line on standard error with the share done and the time left. It shows only on a terminal, and
/// only once a job has taken a moment.
class ProgressBar : private std::streambuf {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar(ProgressBar&&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ProgressBar& operator=(ProgressBar&&) = delete;
  ~ProgressBar() override { wipe(); }

  [[nodiscard]] Progress progress() {
    if (!on_terminal_) return {};
    return [this](double done) { draw(done); };
  }
  /// Standard output, with the bar wiped before each write, since the two may share a terminal.
  [[nodiscard]] std::ostream& results() { return on_terminal_ ? results_ : std::cout; }

  void wipe() {
    if (visible_) std::cerr << std::string(line_width(), ' ') + '\r';
    visible_ = false;
  }

 private:
  static constexpr double kSecondsBetweenDraws = 0.1;
  static constexpr std::size_t kBarWidth = 30;
  static constexpr std::size_t kLineWidth = 64;

  /// A line that wraps cannot be drawn over.
  static std::size_t line_width() {
    winsize size{};
    const bool known =
        ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;  // NOLINT(*-vararg)
    return known ? std::min<std::size_t>(kLineWidth, size.ws_col - 1) : kLineWidth;
  }

  void draw(double done) {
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

  std::streamsize xsputn(const char* text, std::streamsize size) override {
    wipe();
    return std::cout.write(text, size) ? size : 0;
  }
  int sync() override { return std::cout.flush() ? 0 : -1; }

  bool on_terminal_ = isatty(STDERR_FILENO) == 1;
  bool visible_ = false;
  Stopwatch stopwatch_;
  double next_draw_seconds_ = 0.3;
  std::ostream results_{this};
};

// A store needs nothing here, for each round is written as soon as it is done.
extern "C" void end_interrupted(int signal, siginfo_t* origin, void* /*context*/) {
  constexpr std::string_view kMessage = "\nknightwalk: interrupted\n";
  std::ignore = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  // After Ctrl-C, a shell stops its loop or script only if the program died of the signal.
  const bool is_from_a_program = origin->si_code == SI_USER || origin->si_code == SI_QUEUE;
  if (signal != SIGINT || is_from_a_program) _exit(kInterruptedCode);
  std::ignore = std::signal(signal, SIG_DFL);
  std::ignore = std::raise(signal);
}

void handle_signals() {
  // A closed pipe or a file-size limit then fails the write, which is reported like a full disk.
  std::ignore = std::signal(SIGPIPE, SIG_IGN);
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  for (const int signal : {SIGINT, SIGTERM}) {
    // A job in the background ignores Ctrl-C, and should go on doing so.
    if (std::signal(signal, SIG_IGN) == SIG_IGN) continue;
    struct sigaction action {};
    action.sa_sigaction = end_interrupted;  // NOLINT(*-union-access)
    action.sa_flags = SA_SIGINFO;
    sigaction(signal, &action, nullptr);
  }
  // If the parent ignored this, the system would keep no solver's exit status.
  std::ignore = std::signal(SIGCHLD, SIG_DFL);
}

int run_on_the_terminal(const CommandLine& line, const WorkerPool& workers) {
  if (!line.answer.empty()) {
    write_checked(std::cout, line.answer);
    flush_checked(std::cout);
    return 0;
  }
  ProgressBar bar;
  const Status status = run(line.request, {bar.results(), std::cerr},
                            {.progress = bar.progress(), .workers = workers});
  bar.wipe();
  for (const auto& [name, value] : line.request.options) {
    if (name != "report") continue;
    const std::filesystem::path folder = value.text().value_or("");
    std::cerr << "The report is in " << (folder / "index.html").string() << '\n';
  }
  return exit_code(status);
}

}  // namespace

int run_command_line(int argc, const char* const* argv, const WorkerPool& workers) {
  try {
    return run_on_the_terminal(read_command_line(argc, argv), workers);
  } catch (const std::bad_alloc&) {
    std::cerr << "knightwalk: out of memory; ask for a smaller board or chain, or fewer starts or "
                 "steps\n";
  } catch (const SolverError& error) {
    std::cerr << "knightwalk: " << spelled(error.what()) << '\n';
    return exit_code(Status::solver_broke);
  } catch (const std::exception& error) {
    std::cerr << "knightwalk: " << spelled(error.what()) << '\n';
  }
  return kBadInputCode;
}

int run_program(int argc, const char* const* argv, const WorkerPool& workers) {
  std::ios::sync_with_stdio(false);
  handle_signals();

  // OpenMP calls exit(1) if it cannot start its threads, which would read as a failed solver.
  static std::atomic<bool> finished = false;
  std::ignore = std::atexit([] {
    if (!finished) _exit(kBadInputCode);
  });
  const int code = run_command_line(argc, argv, workers);
  finished = true;
  return code;
}

}  // namespace knightwalk::cli
