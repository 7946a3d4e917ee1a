#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "knightwalk/subjects/case_template.hpp"
#include "knightwalk/subjects/outside.hpp"

namespace knightwalk::subjects_detail {

/// An outside solver or simulator, and how it is asked.
struct Program {
  enum class Role { solver, simulator };

  /// Throws BadInput for an empty command, or options that do not suit it.
  Program(Role given_role, const std::string& given_command, const std::string& ask,
          double given_timeout, std::span<const Constant> constants);

  [[nodiscard]] static std::string usual_ask(Role of) {
    return of == Role::solver ? OutsideOptions().ask : OutsideSimulatorOptions().ask;
  }
  [[nodiscard]] static std::string_view noun_of(Role of) {
    return of == Role::solver ? "solver" : "simulator";
  }
  [[nodiscard]] std::string_view noun() const { return noun_of(role); }
  [[nodiscard]] bool runs_per_case() const { return in_command.has_placeholders(); }
  [[nodiscard]] const CaseTemplate& question() const {
    return runs_per_case() ? in_command : in_line;
  }
  [[nodiscard]] bool takes_rectangles() const;

  Role role;
  CaseTemplate in_command;
  CaseTemplate in_line;
  double timeout;
  bool count_first = false;
  /// Whether it is the driver of a solution. It then prints only answers and flushes each, so the
  /// case on which it breaks needs no search.
  bool is_driver = false;
  /// The options that choose it, for replay commands.
  Settings arguments;
  std::shared_ptr<SolverNotes> notes = std::make_shared<SolverNotes>();
};

/// What a program is asked, in order. A copy goes on from the same place.
class RequestStream {
 public:
  explicit RequestStream(Simulator::Requests requests)
      : requests_(std::move(requests)), current_(requests_()) {}

  [[nodiscard]] bool is_done() const { return !current_; }
  [[nodiscard]] const RunRequest& current() const { return *current_; }
  void advance() { current_ = requests_(); }

 private:
  Simulator::Requests requests_;
  std::optional<RunRequest> current_;
};

/// What a program should print, for a message. A mean has fewer forms, so those are shown.
[[nodiscard]] std::string with_forms(std::string_view expected, const Quantity& quantity);

/// A solver that asks the program. `before` is called as a run begins to ask, and may throw
/// SolverError.
[[nodiscard]] Solver::Stateful asking(
    const std::shared_ptr<const Program>& program,
    std::function<void(const Batch&, const Progress&)> before = {});

/// A simulator that asks the program. `before` is called as the cases are admitted, with a run of
/// the first, and may throw BadInput or SolverError.
[[nodiscard]] Simulator::Parts simulating(
    const std::shared_ptr<const Program>& program, std::optional<ReplyKind> stated,
    const std::function<void(const Cases&, const RunRequest&)>& before = {});

}  // namespace knightwalk::subjects_detail
