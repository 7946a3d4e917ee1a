/// What a front end asks for: these models, this question, these methods, and how to judge the
/// answers. The command line, Python and C++ callers each build a Request, and run() it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "knightwalk/base/setting.hpp"
#include "knightwalk/report/result.hpp"
#include "knightwalk/store/coordinator.hpp"
#include "knightwalk/subjects/chain_solver.hpp"
#include "knightwalk/subjects/outside.hpp"

namespace knightwalk {

/// The value of an option. Every option takes text, as a person would type it. A number or a list
/// means what its text does, and has the same limits. The other types need no text.
/// Immutable and cheap to copy.
class Input {
 public:
  using List = std::vector<Input>;
  /// Both ends are included.
  struct Range {
    std::int64_t first = 0;
    std::int64_t last = 0;
    std::int64_t stride = 1;
  };
  /// The walks of one method, or a solver with its name.
  struct Keyed {
    std::string key;
    List values;
  };
  /// What a file of hazards holds, in place of its path.
  struct Contents {
    std::string bytes;
  };
  /// For a function that is told its cases as a program is, by the options `ask` and `reply`.
  using SolverMaker = std::function<Solver(const OutsideOptions&)>;
  using SimulatorMaker = std::function<Simulator(const OutsideSimulatorOptions&)>;
  /// These three are large, and would make every number of a list as large.
  using SolverPtr = std::shared_ptr<const Solver>;
  using SimulatorPtr = std::shared_ptr<const Simulator>;
  using ChainSolverPtr = std::shared_ptr<const ChainSolver>;

  using Held =
      std::variant<bool, std::int64_t, std::uint64_t, double, std::string, List, Range, Keyed,
                   Contents, Board, Chain, Model, Moves, Start, Steps, ExactMethod, SimMethod,
                   SolverMaker, SimulatorMaker, SolverPtr, SimulatorPtr, ChainSolverPtr, Result>;

  // NOLINTBEGIN(*-explicit-*)
  /// From any type of Held, or one that converts to it, as a Generator or an Estimator does.
  template <class Type>
  Input(Type value) : held_(std::make_shared<const Held>(std::move(value))) {}
  template <class Item>
  Input(const std::vector<Item>& items) : Input(List(items.begin(), items.end())) {}
  Input(List items) : held_(std::make_shared<const Held>(std::move(items))) {}
  Input(unsigned number) : Input(std::uint64_t{number}) {}
  Input(Solver solver) : Input(std::make_shared<const Solver>(std::move(solver))) {}
  Input(Simulator simulator) : Input(std::make_shared<const Simulator>(std::move(simulator))) {}
  Input(ChainSolver solver) : Input(std::make_shared<const ChainSolver>(std::move(solver))) {}
  // NOLINTEND(*-explicit-*)

  /// Null if it holds another type.
  template <class Type>
  [[nodiscard]] const Type* as() const {
    return std::get_if<Type>(held_.get());
  }
  /// The text that means the same. Nothing if there is none, as for a function or a chain.
  [[nodiscard]] std::optional<std::string> text() const;

 private:
  std::shared_ptr<const Held> held_;
};

/// {"exact", {{"board", Board(5, 8)}, {"steps", Steps::range(0, 10)}, {"method", "fraction"}}}
struct Request {
  struct Argument {
    /// In snake case, such as "trap_chance".
    std::string name;
    /// A switch takes a bool.
    Input value;
  };

  std::string command;
  /// An option that repeats may be listed several times, or once with a list.
  std::vector<Argument> options{};
  /// The short form of a problem, or the stores or results to read.
  Input::List operands{};
};

/// How a request came out. `done` is a pass, or else a result that is sound and complete.
enum class Status : std::uint8_t { done, fail, inconclusive, solver_broke };

/// What the caller lends to a run. None of it changes the result.
struct Host {
  Progress progress{};
  /// Told of input that may not be what was meant. By default that goes to the output's remarks.
  std::function<void(const std::string& message)> warn{};
  WorkerPool workers{};
  /// What a report shows as the way to repeat a run that no command can, as one of a function.
  std::string reproduction{};
};

/// Writes each case as it comes, and keeps none. Throws BadInput before any work if options are
/// unknown, malformed or in conflict. Errors and warnings name options as spelled() expects.
Status run(const Request& request, const Output& output, const Host& host = {});

/// The same, but keeps the result. A solver that broke makes its outcome inconclusive.
[[nodiscard]] Result run(const Request& request, const Host& host = {});

/// With a drawn seed, or that of its store, in the place of "random", so that it can be repeated.
/// run() does this too.
[[nodiscard]] Request with_fixed_seed(Request request);
/// A shell command that repeats it. An object stands as a word, such as FILE.
[[nodiscard]] std::string to_string(const Request& request);
/// The threads and the instruction set that it asks for.
[[nodiscard]] Machine machine_of(const Request& request);

/// What an option takes, where that matters beyond the help. The first three may name a file, which
/// a report must not replace. Cells and states are listed with spaces.
inline constexpr std::string_view kFile = "FILE";
inline constexpr std::string_view kPath = "PATH";
inline constexpr std::string_view kShellCommand = "COMMAND";
inline constexpr std::string_view kCells = "CELLS";
inline constexpr std::string_view kStates = "STATES";

struct Option {
  std::string name;
  /// What the help calls its value. Empty for a switch.
  std::string_view takes;
  std::string help;
  /// Its default, in words.
  std::string usual{};
  bool repeats = false;
  /// Another name for it.
  std::string alias{};
};

struct OptionGroup {
  std::string heading;
  std::vector<Option> options;
};

namespace library_detail {
class Call;
}  // namespace library_detail

/// All that a front end needs to offer a command. Its texts name options as spelled() expects.
struct Command {
  std::string name;
  std::string summary;
  Option operands;
  std::vector<OptionGroup> groups;
  /// The names of the dozen options that most people need. If it is empty, all are.
  std::vector<std::string_view> usual{};
  std::string notes{};
  /// What each status means, if it gives a verdict.
  std::vector<Named<Status>> statuses{};
  /// The operands and options of each.
  std::vector<std::string> examples{};
  Status (*run)(library_detail::Call&) = nullptr;

  /// By its name or its alias. Null if there is none.
  [[nodiscard]] const Option* option(std::string_view called) const;
};

/// The options that describe a model and its question, which most commands share.
[[nodiscard]] std::vector<OptionGroup> model_options();

/// In the order of the help.
[[nodiscard]] const std::vector<Command>& commands();
/// Throws BadInput, and lists the commands, if there is none of that name.
[[nodiscard]] const Command& command_named(std::string_view name);

}  // namespace knightwalk
