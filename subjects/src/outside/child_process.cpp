#include "subjects/src/outside/child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "knightwalk/base/threads.hpp"

extern "C" char**
    environ;  // NOLINT(*-non-const-global-*, *-redundant-declaration): POSIX leaves it to us.

namespace knightwalk::subjects_detail {

namespace {

/// The watcher waits for the end of descriptor 3, which comes only when this process lets go of it.
constexpr auto kLauncher = R"((read -r _ <&3; kill -KILL 0) <&- >&- 2>&- & exec sh -c "$1" 3<&-)";

void require_success(int error) {
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot start the solver");
}

void open_pipe(Descriptor& reading, Descriptor& writing) {
  std::array<int, 2> ends{};
  require_success(pipe(ends.data()) == 0 ? 0 : errno);
  // Above the child's own numbers, so that giving it one does not close another.
  reading.reset(fcntl(ends[0], F_DUPFD_CLOEXEC, 4));  // NOLINT(*-vararg)
  writing.reset(fcntl(ends[1], F_DUPFD_CLOEXEC, 4));  // NOLINT(*-vararg)
  for (const int end : ends) close(end);
  require_success(std::min(reading.get(), writing.get()) >= 0 ? 0 : EMFILE);
}

void close_the_others(posix_spawn_file_actions_t& actions) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    if (const int number = std::stoi(entry.path().filename().string()); number > 3)
      posix_spawn_file_actions_addclose(&actions, number);
  }
}

pid_t launch(std::string command, std::array<int, 4> descriptors, Inherits inherits) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int number = 0; number < 4; ++number)
    posix_spawn_file_actions_adddup2(&actions, descriptors[number], number);
  if (inherits == Inherits::nothing) close_the_others(actions);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t every_signal;
  sigfillset(&every_signal);
  posix_spawnattr_setsigdefault(&attributes, &every_signal);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

  std::array<std::string, 3> words{"sh", "-c", kLauncher};
  const std::array<char*, 6> arguments{words[0].data(), words[1].data(), words[2].data(),
                                       words[0].data(), command.data(),  nullptr};
  pid_t id = 0;
  const Unpinned unpinned;
  const int error = posix_spawn(&id, "/bin/sh", &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  require_success(error);
  return id;
}

/// The child is not reaped, so that no other group can get its number before it is killed.
ExitStatus status_of(pid_t id) {
  siginfo_t how{};
  if (waitid(P_PID, id, &how, WEXITED | WNOHANG | WNOWAIT) != 0 && errno == ECHILD)
    return {ExitStatus::Kind::unknown};
  if (how.si_pid == 0) return {};  // NOLINT(*-union-access)
  return {how.si_code == CLD_EXITED ? ExitStatus::Kind::exited : ExitStatus::Kind::signalled,
          how.si_status};  // NOLINT(*-union-access)
}

/// Closes the descriptor at its end.
void read_some(Descriptor& from, std::string& text) {
  std::array<char, 1U << 16U> bytes;  // NOLINT(*-member-init): written before read
  const ssize_t count = read(from.get(), bytes.data(), bytes.size());
  if (count > 0) text.append(bytes.data(), count);
  if (count == 0) from.reset();
}

}  // namespace

ChildProcess::ChildProcess(const std::string& command, std::string& errors, Inherits inherits)
    : errors_text_(&errors) {
  // A new pipe is open to inheritance for a moment, during which no other solver may be started.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  Descriptor child_output;
  Descriptor child_errors;
  Descriptor child_lifeline;
  open_pipe(child_input_, input_);
  open_pipe(output_, child_output);
  open_pipe(errors_, child_errors);
  open_pipe(child_lifeline, lifeline_);
  fcntl(input_.get(), F_SETFL, O_NONBLOCK);  // NOLINT(*-vararg)
  // NOLINTNEXTLINE(*-prefer-member-initializer): it needs the pipes.
  id_ = launch(command,
               {child_input_.get(), child_output.get(), child_errors.get(), child_lifeline.get()},
               inherits);
}

ChildProcess::~ChildProcess() {
  kill(-id_, SIGKILL);
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

bool ChildProcess::exchange(std::string& input, std::string& output, double seconds) {
  std::array<pollfd, 3> waits{{{input.empty() ? -1 : input_.get(), POLLOUT, 0},
                               {output_.get(), POLLIN, 0},
                               {errors_.get(), POLLIN, 0}}};
  poll(waits.data(), waits.size(),
       static_cast<int>(std::ceil(1000 * std::clamp(seconds, 0.0, 0.2))));
  if (while_waiting()) while_waiting()();
  if (waits[0].revents != 0) {
    const std::size_t count = std::max<ssize_t>(0, write(input_.get(), input.data(), input.size()));
    input.erase(0, count);
    written_ += count;
  }
  if (waits[1].revents != 0) read_some(output_, output);
  if (waits[2].revents != 0) read_errors();
  return output_.get() >= 0;
}

bool ChildProcess::has_read() const {
  int unread = 0;
  // NOLINTNEXTLINE(*-vararg)
  return ioctl(child_input_.get(), FIONREAD, &unread) != 0 || std::cmp_less(unread, written_);
}

void ChildProcess::read_errors() {
  constexpr std::size_t kKeptBytes = 2000;
  read_some(errors_, *errors_text_);
  errors_text_->erase(0, errors_text_->size() - std::min(errors_text_->size(), kKeptBytes));
}

ExitStatus ChildProcess::ending() {
  close_input();
  // Half a second in all. Pauses are counted, since a clock would run on while the job is
  // suspended.
  constexpr int kMostPauses = 3000;
  for (int pauses = 0; pauses < kMostPauses; ++pauses) {
    const ExitStatus status = status_of(id_);
    pollfd wait{errors_.get(), POLLIN, 0};
    if (poll(&wait, 1, 0) > 0) {
      read_errors();
    } else if (status.kind != ExitStatus::Kind::running) {
      return status;
    } else {
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  }
  return {};
}

std::string ExitStatus::text() const {
  if (kind == Kind::running) return "closed its output";
  if (kind == Kind::unknown) return "ended";
  const auto signal_text = [](int signal) {
    return fmt::format("signal {} ({})", signal, strsignal(signal));
  };
  if (kind == Kind::signalled) return "was ended by " + signal_text(code);
  // A shell reports a signal as 128 more than its number, but a program may exit so by itself.
  constexpr int kLastUsualSignal = 31;
  const bool may_be_a_signal = code > 128 && code <= 128 + kLastUsualSignal;
  return fmt::format(
      "ended with status {}{}", code,
      may_be_a_signal ? " [a shell's code for " + signal_text(code - 128) + "]" : "");
}

}  // namespace knightwalk::subjects_detail
