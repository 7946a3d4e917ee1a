#pragma once

#include <string>

namespace knightwalk::subjects_detail {

/// How a process ended.
struct ExitStatus {
  enum class Kind {
    running,
    exited,
    signalled,
    /// It has ended, but the system kept no status because this process ignores SIGCHLD.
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

}  // namespace knightwalk::subjects_detail
