/// A DTMC or a CTMC in the PRISM language. This is only its description: `sim` and `exact` each
/// compose its commands by their own code.
#pragma once

#include <bit>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "knightwalk/model/expression.hpp"
#include "knightwalk/model/generator.hpp"

namespace knightwalk {

/// The texts that expressions point into. The first is the model's.
struct PrismTexts {
  struct Text {
    /// For messages.
    std::string label;
    std::string text;
  };
  std::deque<Text> all;

  /// "line 3, column 7 of 'queue.prism'".
  [[nodiscard]] std::string where(const char* place) const;
};

/// A model with a value for each constant, and with its ends, its starts and at most one reward.
struct PrismProgram {
  struct Variable {
    std::string name;
    bool is_truth = false;
    int low = 0;
    int high = 0;
  };
  struct Assignment {
    Expression value;
    int variable = 0;
    int low = 0;
    int high = 0;
  };
  struct Update {
    /// A chance or a rate.
    ExpressionPtr weight;
    std::vector<Assignment> assignments{};
    /// False if it can make neither `lost` nor `target` true.
    bool may_end = false;
  };
  struct Command {
    std::uint32_t module = 0;
    /// 0 for a command without one.
    std::uint32_t action = 0;
    ExpressionPtr guard{};
    std::vector<Update> updates{};
    /// What weights() gives, and then its sum, if no weight depends on the state.
    std::vector<double> fixed_weights{};
    const char* place = nullptr;
  };
  /// Finds which of 64 commands are enabled. Each part of a guard that reads one variable is looked
  /// up, for all of them at once.
  struct GuardIndex {
    struct Table {
      int variable = 0;
      int low = 0;
      std::vector<std::uint64_t> allowed;
    };
    std::uint64_t commands = 0;
    std::vector<Table> tables{};
    /// The commands whose guards have other parts too, and for each command those parts.
    std::uint64_t have_more = 0;
    std::vector<ExpressionPtr> more{};
  };

  /// The last variable is no part of the text. A step sets it to 0, and it is kUnmoved before the
  /// first step of a first return. A solver may use its higher values to make copies of a state.
  static constexpr int kUnmoved = -1;
  [[nodiscard]] std::size_t mark() const { return variables.size() - 1; }

  /// Writes the numbers of the commands whose guards hold, ascending, and returns their count.
  /// `holds(number, more)` works out the rest of a guard.
  [[gnu::always_inline]] std::size_t enabled(const int* state, std::uint32_t* found,
                                             const auto& holds) const {
    std::size_t count = 0;
    std::uint32_t first = 0;
    for (const GuardIndex& index : guards) {
      std::uint64_t left = index.commands;
      for (const GuardIndex::Table& table : index.tables)
        left &= table.allowed[state[table.variable] - table.low];
      for (; left != 0; left &= left - 1) {
        const int bit = std::countr_zero(left);
        if ((index.have_more >> bit & 1U) == 0 || holds(first + bit, *index.more[bit]))
          found[count++] = first + bit;
      }
      first += 64;
    }
    return count;
  }
  /// The weight of each update, and then their sum. Chances sum to 1 within 1e-5, and must be
  /// scaled by that. `room` must be as long. Throws SourceFault for weights that make no sense.
  const double* weights(const Command& command, const int* state, double* room) const;
  /// Throws SourceFault if the value is out of the variable's range.
  [[nodiscard]] int value_of(const Assignment& assignment, const int* state) const {
    const std::int64_t value = assignment.value.whole(state);
    if (value < assignment.low || value > assignment.high) refuse_value(assignment, value);
    return static_cast<int>(value);
  }
  [[nodiscard]] StateKind kind(const int* state) const {
    if (target && target->whole(state) != 0)
      return state[mark()] == kUnmoved ? StateKind::open : StateKind::target;
    return lost && lost->whole(state) != 0 ? StateKind::lost : StateKind::open;
  }
  /// Returns what `call` does, and turns a SourceFault into a BadInput that names the state.
  template <class Call>
  auto in_state(const int* state, Call call) const {
    try {
      return call();
    } catch (const SourceFault& fault) {
      refuse(fault, state);
    }
  }
  /// "x=1&up=true", of the variables that differ from any `usual` state.
  [[nodiscard]] std::string state_text(const int* state, const Valuation* usual = nullptr) const;
  /// `state` may be null.
  [[noreturn]] void refuse(const SourceFault& fault, const int* state) const;
  [[noreturn]] void refuse_value(const Assignment& assignment, std::int64_t value) const;

  std::string file_name;
  std::shared_ptr<const PrismTexts> texts;
  /// Those that compile_prism() makes it from, with one value for each `const`.
  Settings options;
  std::vector<Constant> constants;
  bool has_rates = false;
  std::vector<Variable> variables;
  /// In the order of their modules.
  std::vector<Command> commands;
  std::size_t actions = 1;
  std::size_t most_updates = 0;
  std::vector<GuardIndex> guards;
  /// Either may be null.
  ExpressionPtr lost;
  ExpressionPtr target;
  /// Ascending, each with its name.
  std::vector<Valuation> starts;
  std::vector<std::string> start_names;
  /// Those of all the rewards in the text.
  std::vector<std::string> reward_names;
  /// The one that was chosen, if the text has it. Null stands for 0.
  std::vector<Reward> rewards;
  ExpressionPtr state_reward;
  std::vector<ExpressionPtr> action_rewards;
  /// As Model::reading() gives it.
  std::string reading;
  /// The first leaves out the starts and the reward.
  std::uint64_t fingerprint = 0;
  std::uint64_t hash = 0;
};

using PrismProgramPtr = std::shared_ptr<const PrismProgram>;

/// A program for each combination of the values of `const`, of which the last changes fastest. The
/// other options are `lost`, `target`, `start`, `reward` and `first_return`. Throws BadInput, with
/// the line and the column.
[[nodiscard]] std::vector<PrismProgramPtr> compile_prism(const std::string& file_name,
                                                         const std::string& text,
                                                         const Settings& options);
/// Throws BadInput.
[[nodiscard]] std::string read_prism_text(const std::filesystem::path& path);

/// To the simulators it is a generator, whose parts read_prism_file() in `sim` supplies.
class PrismModel final : public GeneratorModel {
 public:
  /// The parts need no start. The models of one sweep share `listed`, so that their listings do not
  /// pile up.
  PrismModel(PrismProgramPtr compiled, Parts parts, std::vector<AnyState> starts,
             std::shared_ptr<ListedStates> listed, std::string path);

  const PrismProgramPtr program;

  [[nodiscard]] std::string name() const override;
  [[nodiscard]] std::string description() const override;
  [[nodiscard]] std::string reading() const override { return program->reading; }
  [[nodiscard]] std::vector<ModelField> fields() const override;
  [[nodiscard]] std::span<const Constant> constants() const override { return program->constants; }
  [[nodiscard]] std::span<const Reward> rewards() const override { return program->rewards; }
  [[nodiscard]] std::vector<std::string> reward_names() const override {
    return program->reward_names;
  }
  [[nodiscard]] Settings settings() const override;
  [[nodiscard]] std::string_view source_text() const override {
    return program->texts->all.front().text;
  }
  [[nodiscard]] std::uint64_t fingerprint() const override { return program->fingerprint; }
  [[nodiscard]] Fingerprint hash() const override { return Fingerprint().add(program->hash); }
  [[nodiscard]] bool is_known_by_hash() const override { return true; }
  void require_start(const Start& start) const override;
  [[nodiscard]] std::vector<StartRule> parse_starts(std::string_view text) const override;
  [[nodiscard]] std::string place_text(Cell place) const override {
    return program->start_names[place.row];
  }
  [[nodiscard]] std::string how_to_end_at(std::span<const Cell> /*places*/) const override {
    return "To end it there, describe such states with `lost` or `target`.";
  }
};

}  // namespace knightwalk
