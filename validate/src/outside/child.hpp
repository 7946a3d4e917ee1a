#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>

namespace knightwalk {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor(Descriptor&&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor() { reset(); }

  [[nodiscard]] int get() const { return number_; }
  void reset(int number = -1);

 private:
  int number_;
};

/// A shell command in a process group of its own, which is ended with this object. A watcher in the
/// group also ends it if this process dies, by whatever signal.
class Child {
 public:
  /// The end of its standard error is kept in `errors`. Throws std::system_error.
  Child(const std::string& command, std::string& errors);
  Child(const Child&) = delete;
  Child(Child&&) = delete;
  Child& operator=(const Child&) = delete;
  Child& operator=(Child&&) = delete;
  ~Child();

  /// Waits up to `seconds` for anything to move. It writes from the front of `input`, and appends
  /// what was printed to `output`. Returns false once the child has closed its output.
  bool exchange(std::string& input, std::string& output, double seconds);

  void close_input() { input_.reset(); }

  /// Gives it a moment to end, and says how it did: "was ended by signal 11 (Segmentation fault)".
  std::string ending();

 private:
  void read_errors();

  std::string* errors_text_;
  Descriptor input_;
  /// Held open so that writing to a child that has gone raises no SIGPIPE.
  Descriptor childs_input_;
  Descriptor output_;
  Descriptor errors_;
  Descriptor lifeline_;
  pid_t id_ = 0;
};

}  // namespace knightwalk
