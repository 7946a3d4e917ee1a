/// A request while it runs, and the readers of the options that several commands share. Each
/// reader throws BadInput for a value that makes no sense, or for options that conflict.
#pragma once

#include <initializer_list>
#include <map>
#include <span>

#include "knightwalk/knightwalk.hpp"

namespace knightwalk::library_detail {

void require(bool condition, const char* message);
/// "`walks`", as messages name an option.
[[nodiscard]] std::string option_text(std::string_view name);
/// Throws BadInput, which names the option, if the value has no text.
[[nodiscard]] std::string text_of(const Input& value, std::string_view option);

/// The models of a request, with every piece on every board.
struct Models {
  std::vector<Model> all{};
  /// Empty if the models are not made of boards.
  std::vector<Board> boards{};
};

/// An option that the command lacks reads as not given, and one that no command has throws
/// std::logic_error.
class Call {
 public:
  using Names = std::initializer_list<std::string_view>;

  /// Checks the names of its options. The output goes nowhere until it is replaced.
  explicit Call(const Request& request);

  const Command& command;
  Output output;
  Host host;
  Input::List operands;
  /// A command may ask for its grid several times, and a file may be large, or a pipe.
  mutable std::optional<Models> models;
  mutable std::optional<Quantity> quantity;

  /// The items of all its lists. A list of numbers alone, such as a cell, is one item.
  [[nodiscard]] const Input::List& values(std::string_view option) const;
  void set(const std::string& option, Input::List items) { given_[option] = std::move(items); }

  [[nodiscard]] bool has(std::string_view option) const { return !values(option).empty(); }
  /// How many of them are given.
  [[nodiscard]] int given(Names options) const;
  /// Null unless its value is of that type.
  template <class Type>
  [[nodiscard]] const Type* object(std::string_view option) const {
    return has(option) ? values(option).front().as<Type>() : nullptr;
  }
  /// One for each item.
  [[nodiscard]] std::vector<std::string> texts(std::string_view option) const;
  /// The items as one list.
  [[nodiscard]] std::optional<std::string> text(std::string_view option) const;
  [[nodiscard]] std::optional<double> ratio(std::string_view option) const;
  [[nodiscard]] std::optional<double> seconds(std::string_view option) const;
  [[nodiscard]] std::optional<std::uint64_t> count(std::string_view option, std::uint64_t least,
                                                   std::uint64_t most) const;
  /// The value that the option names in a table. `kind` is for the message.
  template <class Table>
  [[nodiscard]] auto choice(std::string_view option, const Table& table,
                            std::string_view kind) const {
    const std::optional<std::string> name = text(option);
    return name ? std::optional(value_named(table, *name, kind)) : std::nullopt;
  }
  /// The operands as text.
  [[nodiscard]] std::vector<std::string> words() const;

  /// Those of the options that are given, for replay commands. An object stands as its kind.
  [[nodiscard]] Settings settings(std::span<const std::string_view> options) const;

  void warn(const std::string& message) const;

 private:
  std::map<std::string, Input::List, std::less<>> given_;
};

// problem_options.cpp

[[nodiscard]] Option short_form();
[[nodiscard]] OptionGroup problem_options();
/// A board, a chain or any other model.
[[nodiscard]] bool names_a_model(const Call& call);
[[nodiscard]] bool names_a_problem(const Call& call);
[[nodiscard]] const Models& models_from(const Call& call);
[[nodiscard]] std::optional<Steps> steps_from(const Call& call);
/// A model with rates has no default for its horizon but ever, which only some jobs may take
/// unasked.
[[nodiscard]] Grid grid_from(const Call& call, bool needs_a_horizon = true);
/// What the problem says for the rows of a file that leave their board or their piece unsaid.
[[nodiscard]] AnswerContext context_from(const Call& call);

// reward_options.cpp

[[nodiscard]] std::vector<Option> reward_options();
[[nodiscard]] const Quantity& quantity_from(const Call& call);

// method_options.cpp

/// An option that means the same in several commands: seed, confidence, interval, alpha or engine.
[[nodiscard]] Option shared_option(std::string_view name);
[[nodiscard]] Option tolerance_option(std::string usual);
[[nodiscard]] OptionGroup running_options();
/// For the commands whose only randomness is that of the traps.
[[nodiscard]] OptionGroup layout_options();

[[nodiscard]] Machine machine_from(const Call& call);
[[nodiscard]] std::uint64_t seed_from(const Call& call);
[[nodiscard]] double confidence_from(const Call& call);
[[nodiscard]] Show show_from(const Call& call);
/// The engine's name.
[[nodiscard]] std::optional<std::string> engine_from(const Call& call);
/// For a command that runs one method, from those of the table.
[[nodiscard]] std::optional<SimMethod> method_from(const Call& call,
                                                   std::span<const Named<SimMethod>> table);

/// For a command that runs several. `usual` names those that run if none is given.
[[nodiscard]] Option methods_option(std::string usual, bool must_judge = true);
/// One budget for each method of a validation.
[[nodiscard]] std::vector<MethodBudget> budgets_from(const Call& call);
/// `slow_limit` is the largest budget that walkers take by default.
[[nodiscard]] Option budget_lists_option(std::string_view slow_limit);
/// A list for each method. A slow method beside a sharp one stops at the last of `budgets_of` it.
[[nodiscard]] std::vector<MethodBudget> budget_lists_from(
    const Call& call, const std::vector<MethodBudget>& usual,
    std::vector<MethodBudget> (*budgets_of)(const SimMethod&));

// long_runs.cpp

[[nodiscard]] OptionGroup long_run_options();
/// Does the run with the store, the shard and the workers that the call has.
[[nodiscard]] Status carry_out(const Run& run, const Call& call);
/// The operands, of which there must be one.
[[nodiscard]] std::vector<std::filesystem::path> stores_from(const Call& call);

// study.cpp

/// What the run reads or keeps, and any word of a program's command, which may name a file too.
[[nodiscard]] std::vector<std::string> files_named_in(const Call& call);
/// The function keeps none of the caller's functions alive.
[[nodiscard]] std::function<Study()> study_of(const Call& call, const Request& request);

// family_options.cpp

[[nodiscard]] OptionGroup family_options();
/// For a call that has `family` or `matrix`.
[[nodiscard]] FamilyOptions family_options_from(const Call& call);
[[nodiscard]] std::vector<ChainSolver> chain_solvers_from(const Call& call);

// subject_options.cpp

/// What validate and check put on trial, and on which cases.
struct Subject {
  Cases cases;
  Solver solver;
  /// For a folder of solutions, or several, all of them. The solver is then the first.
  std::vector<Solver> solutions{};
};

/// The two commands differ in these two options.
[[nodiscard]] OptionGroup solver_options(const Option& exact_method, const Option& tolerance);
/// `exact_method` is the command's name for that option.
[[nodiscard]] Subject subject_from(const Call& call, std::string_view exact_method);

[[nodiscard]] std::vector<Option> simulator_options();
/// For a command that takes one.
[[nodiscard]] std::optional<Simulator> simulator_from(const Call& call);
/// Those of `simulator` or `solution`.
[[nodiscard]] std::vector<Simulator> simulators_from(const Call& call);
/// Whether `solution` names a folder, which gets a table even if it holds one file.
[[nodiscard]] bool names_a_folder(const Call& call);

}  // namespace knightwalk::library_detail
