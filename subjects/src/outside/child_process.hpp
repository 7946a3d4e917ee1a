#pragma once

#include <sys/types.h>

#include <string>

#include "knightwalk/base/files.hpp"
#include "knightwalk/subjects/outside.hpp"

namespace knightwalk::subjects_detail {

/// How a process ended.
struct ExitStatus {
  enum class Kind {
    running,
    exited,
    signalled,
    /// The process has ended, but the system kept no status because this process ignores SIGCHLD.
    unknown
  };

  Kind kind = Kind::running;
  /// The exit code, or the signal's number.
  int code = 0;

  [[nodiscard]] bool is_success() const {
    return kind == Kind::unknown || (kind == Kind::exited && code == 0);
  }
  [[nodiscard]] bool is_failure() const { return kind != Kind::running && !is_success(); }
  /// The two codes by which a shell says that it could not start a command.
  [[nodiscard]] bool is_not_found() const { return kind == Kind::exited && code == 127; }
  [[nodiscard]] bool is_not_executable() const { return kind == Kind::exited && code == 126; }
  /// What follows "the solver": "was ended by signal 11 (Segmentation fault)".
  [[nodiscard]] std::string text() const;
};

/// Whether a child gets the descriptors that this process leaves open, such as that of a report.
enum class Inherits { descriptors, nothing };

/// A shell command in a process group of its own, which is ended with this object. A watcher in the
/// group also ends it if this process dies, by whatever signal.
class ChildProcess {
 public:
  /// The end of its standard error is kept in `errors`. Throws std::system_error.
  ChildProcess(const std::string& command, std::string& errors, Inherits inherits);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess(ChildProcess&&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ChildProcess& operator=(ChildProcess&&) = delete;
  ~ChildProcess();

  /// Waits up to `seconds` for anything to move. It writes from the front of `input`, and appends
  /// what was printed to `output`. Returns false once the child has closed its output.
  bool exchange(std::string& input, std::string& output, double seconds);

  void close_input() { input_.reset(); }

  /// Whether it has read any of what was written.
  [[nodiscard]] bool has_read() const;

  /// Gives it a moment to end, and says how it did.
  ExitStatus ending();

 private:
  void read_errors();

  std::string* errors_text_;
  Descriptor input_;
  /// Held open so that writing to a child that has gone raises no SIGPIPE.
  Descriptor child_input_;
  Descriptor output_;
  Descriptor errors_;
  Descriptor lifeline_;
  pid_t id_ = 0;
  std::size_t written_ = 0;
};

}  // namespace knightwalk::subjects_detail
