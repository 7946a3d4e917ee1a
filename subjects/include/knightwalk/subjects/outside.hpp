/// A program in any language, as a solver or a simulator.
///
/// It needs a POSIX shell. No placeholder tells of blocked cells, and a line of output may have
/// kMaxLineBytes.
#pragma once

#include <string>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/subjects/simulator.hpp"
#include "knightwalk/subjects/solver.hpp"

namespace knightwalk {

struct OutsideOptions {
  /// The line that it reads. It may hold {n}, {rows}, {cols}, {k}, {row}, {col}, {start}, {moves}
  /// and {offsets}, and \n for a line break.
  std::string ask = "{n} {k} {row} {col}";
  /// The longest wait for the next answer, in seconds.
  double timeout = 10;
  /// Whether it reads the number of cases first, on a line of its own.
  bool count_first = false;
  /// Those of the models, each of which is a placeholder.
  std::vector<Constant> constants{};
};

/// Runs `command` in a shell, writes one case a line to it, smallest first, and reads one answer a
/// line. It may buffer its answers, or read all its input first. If the command itself holds
/// placeholders, or if it ends after one answer, it is started once for each case. An answer may
/// stand among words.
///
/// Asking it throws SolverError if it crashes, hangs, stops answering, or prints a line that is no
/// answer. Its process group never outlives the run, or this process.
[[nodiscard]] Solver outside_solver(const std::string& command, const OutsideOptions& options = {});

/// Whether such a program can be told of a rectangle.
[[nodiscard]] bool takes_rectangles(const std::string& command, const OutsideOptions& options);

/// What the first number of a simulator's reply is. `count` counts survivors, and `lost` the rest.
/// The mean of a total is always an `estimate`.
enum class ReplyKind { count, estimate, percent, lost };

inline constexpr std::array<Named<ReplyKind>, 4> kReplyKinds{{{"count", ReplyKind::count},
                                                              {"estimate", ReplyKind::estimate},
                                                              {"percent", ReplyKind::percent},
                                                              {"lost", ReplyKind::lost}}};

/// A simulator's reply to that case could be of several kinds.
struct UnclearReply : BadInput {
  UnclearReply(const std::string& message, Case asked)
      : BadInput(message), problem(std::move(asked)) {}

  Case problem;
};

struct OutsideSimulatorOptions {
  /// As for a solver, but it may also hold {walks} and {seed}.
  std::string ask = "{n} {k} {row} {col} {walks} {seed}";
  double timeout = OutsideOptions().timeout;
  /// By default it is found by asking a case or two. UnclearReply is thrown if they leave it open.
  std::optional<ReplyKind> reply{};
  std::vector<Constant> constants{};
};

/// The program is started and asked as a solver is. A reply is one number, which the two ends of an
/// interval may follow, and may stand among words. Asking it throws SolverError for a reply that
/// cannot be read.
[[nodiscard]] Simulator outside_simulator(const std::string& command,
                                          const OutsideSimulatorOptions& options = {});

/// Whether the command is started for each case, and so reads no line.
[[nodiscard]] bool has_placeholders(const std::string& command, bool is_simulator,
                                    std::span<const Constant> constants = {});

/// A function that this thread calls, if it is set, several times a second while it waits for a
/// program. It may throw. That is how Ctrl-C gets through in a host whose process must not die of
/// it.
[[nodiscard]] std::function<void()>& while_waiting();

}  // namespace knightwalk
