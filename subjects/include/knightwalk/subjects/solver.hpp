/// What a check or a validation puts on trial.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "knightwalk/exact/solve.hpp"
#include "knightwalk/model/grid.hpp"
#include "knightwalk/subjects/bug.hpp"

namespace knightwalk {

/// An outside program crashed, hung, stopped answering or printed what cannot be read, or a
/// solution could not be built.
class SolverError : public std::runtime_error {
 public:
  enum class Cause { other, time_out, unread_input, build, unreadable, unclear_reply };

  SolverError(const std::string& message, Case problem, std::string standard_error = {},
              Cause cause = Cause::other)
      : std::runtime_error(message),
        cause_(cause),
        problem_(std::move(problem)),
        standard_error_(std::move(standard_error)) {}

  [[nodiscard]] Cause cause() const { return cause_; }
  /// The case that it was on.
  [[nodiscard]] const Case& problem() const { return problem_; }
  /// The end of what the program had written there.
  [[nodiscard]] const std::string& standard_error() const { return standard_error_; }

 private:
  Cause cause_;
  Case problem_;
  std::string standard_error_;
};

/// A function of the user's, of which nothing more is known.
struct FunctionSpec {};

struct ProgramSpec {
  /// For a shell.
  std::string command;
  /// The template of the line that it reads.
  std::string ask;
  bool count_first = false;
};

/// A source file, for which knightwalk supplies the program.
struct SolutionSpec {
  std::string path;
};

struct AnswerFileSpec {
  std::string path;
};

/// What kind of solver is on trial. An ExactMethod is built in, and a Bug planted.
using SolverSpec =
    std::variant<FunctionSpec, ExactMethod, Bug, ProgramSpec, AnswerFileSpec, SolutionSpec>;

/// What a solver had to say besides numbers.
struct SolverNotes {
  /// The end of an outside program's standard error.
  std::string errors{};
  /// The first few answers that were no numbers, and so stand as NaN.
  std::vector<std::pair<Case, std::string>> words{};
  /// Whether a program kept its answers back for so long that it was run on groups of cases.
  bool ran_in_groups = false;
  /// Whether it printed more lines than it was asked cases.
  bool printed_more = false;
  /// How it ended after its last answer, unless that was with status 0.
  std::string bad_ending{};
  /// Whether it ended after each answer, and so was started anew for each case.
  bool ran_per_case = false;
  /// For each answer to the last batch, by steps and then by starts, the power of ten of its last
  /// digit. Empty unless the answers were text.
  std::vector<int> last_places{};
  /// What was handed in but is not judged, such as a row outside the problem. Every format of
  /// output says these beside the verdict.
  std::vector<std::string> warnings{};
  /// The first few lines that came after the last answer of a process.
  std::vector<std::string> surplus{};

  /// Notes a word that stood in the place of an answer.
  void add_word(const Case& problem, std::string_view word);
  /// The word, in quotes, or else the number.
  [[nodiscard]] std::string answer_text(const Case& problem, Probability answer) const;
};

/// A case as (n, k, row, col). Throws BadInput unless it is for the knight, from a cell of a square
/// board without holes, with a finite horizon. The quantity may be a total.
[[nodiscard]] std::array<int, 4> four_numbers(const Case& problem);

/// Anything that answers cases: a built-in method, a lambda, an outside program, a file of answers
/// or a planted bug. A run calls it on one thread only. Copies share their notes, so an outside
/// solver serves one run at a time.
class Solver {
 public:
  using Answers = std::vector<Curve<Probability>>;
  using BatchFunction = std::function<Answers(const Batch&, const Progress&)>;
  /// Gives each batch of a run in turn, and then nothing. A copy goes on by itself.
  using Upcoming = std::function<std::optional<Batch>()>;

  /// For a solver that keeps something during a run, such as a process or a memo.
  struct Stateful {
    /// Begins a run, whose function will be asked just these batches, in this order.
    std::function<BatchFunction(Upcoming)> begin;
    /// Called before each check or validation. Throws std::invalid_argument for cases that it
    /// cannot be asked. May be empty.
    std::function<void(const Cases&)> admit{};
    std::shared_ptr<SolverNotes> notes{};
  };

  Solver(ExactMethod method = ExactMethod::automatic,  // NOLINT(*-explicit-*)
         const Machine& machine = {});

  /// From a function that answers one Case or Problem, with a double or a Probability.
  template <class Function>
  requires std::is_invocable_r_v<Probability, Function&, const Case&> Solver(
      Function answer)  // NOLINT(*-explicit-*)
      : Solver("the solver", one_by_one(std::move(answer))) {}

  /// From a function of (n, k, row, col), for the knight on square boards.
  template <class Function>
  requires std::is_invocable_r_v<Probability, Function&, int, int, int, int> Solver(
      Function answer)  // NOLINT(*-explicit-*)
      : Solver("the solver", on_squares(std::move(answer))) {}

  /// `name` is the subject of a sentence. `arguments` are the options that choose this solver, for
  /// replay commands. Each run works on its own copy of `answer`.
  Solver(std::string name, BatchFunction answer, Settings arguments = {}, SolverSpec spec = {});
  Solver(std::string name, Stateful stateful, Settings arguments = {}, SolverSpec spec = {});

  /// Throws std::invalid_argument if it cannot be asked these.
  void admit(const Cases& cases) const;
  /// Begins a run. Its function gives one curve for each start, or throws std::invalid_argument if
  /// the solver gave another shape.
  [[nodiscard]] BatchFunction begin(Upcoming upcoming) const;
  /// A run of this batch alone.
  [[nodiscard]] Answers operator()(const Batch& batch, const Progress& progress = {}) const;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Settings& arguments() const { return arguments_; }
  /// Nothing unless it is built in.
  [[nodiscard]] std::optional<ExactMethod> method() const;
  /// Whether it is built in or planted, so that any process can make it again from its spec.
  [[nodiscard]] bool is_our_own() const { return method() || std::holds_alternative<Bug>(spec_); }
  [[nodiscard]] const SolverSpec& spec() const { return spec_; }
  [[nodiscard]] const SolverNotes& notes() const { return *stateful_.notes; }

 private:
  static BatchFunction one_by_one(std::function<Probability(const Case&)> answer);
  static BatchFunction on_squares(std::function<Probability(int, int, int, int)> answer);

  std::string name_;
  Stateful stateful_;
  Settings arguments_;
  SolverSpec spec_;
};

}  // namespace knightwalk
