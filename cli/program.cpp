#include "cli/program.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <tuple>

#include "cli/progress_display.hpp"
#include "knightwalk/base/files.hpp"

namespace knightwalk::cli {
namespace {

constexpr int kBadInputCode = 2;
constexpr int kInterruptedCode = 130;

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
  ProgressDisplay display;
  const Status status = run(line.request, {display.results(), display.remarks()},
                            {.progress = display.progress(), .workers = workers});
  for (const auto& [name, value] : line.request.options) {
    if (name != "report") continue;
    const std::filesystem::path folder = value.text().value_or("");
    display.remarks() << "The report is in " << (folder / "index.html").string() << '\n';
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
