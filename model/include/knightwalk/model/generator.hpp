/// A model of one's own, given by the successors of each state. Simulation lists no states, and
/// exact methods list those within reach.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "knightwalk/model/model.hpp"

namespace knightwalk {

/// A generator's state, whose type only the generator knows.
using AnyState = std::shared_ptr<const void>;

/// Room for the states that the exact solvers have listed, which lasts as long as the model.
struct ListedStates {
  std::mutex mutex;
  std::shared_ptr<void> states;
};

/// A Generator without the type of its states. Its starts count from Start::state(0).
class GeneratorModel : public ModelKind {
 public:
  struct Successor {
    AnyState state;
    double weight = 0;
    /// What the step earns of the model's own reward.
    double reward = 0;
  };
  /// Gives equal states one number, counting from 0 in the order in which it meets them.
  using Numbering = std::function<std::size_t(const AnyState&)>;

  struct Parts {
    std::string name;
    AnyState start{};
    /// Appends them.
    std::function<void(const AnyState&, std::vector<Successor>&)> successors{};
    std::function<StateKind(const AnyState&)> kind{};
    std::function<Numbering()> new_numbering{};
    bool has_targets = false;
    bool has_rates = false;
    /// Whether threads would only wait for each other, as on Python's lock.
    bool is_serial = false;
    /// What a state earns of the model's own reward. Null stands for 0.
    std::function<double(const AnyState&)> reward{};
  };

  /// How far the model is explored for its size.
  struct Reach {
    std::size_t states = 1'000;
    double transitions = HUGE_VAL;
  };

  explicit GeneratorModel(Parts parts);

  [[nodiscard]] const Parts& parts() const { return parts_; }
  [[nodiscard]] std::span<const AnyState> starts() const { return starts_; }
  /// Replaces `row` by the state's successors, whose weights are above 0, and returns the sum of
  /// those. A state without any is its own. Throws BadInput for a weight that is negative or not
  /// finite. A successor may be listed twice.
  double expand(const AnyState& state, std::vector<Successor>& row) const;
  [[nodiscard]] StateKind kind(const AnyState& state) const { return parts_.kind(state); }

  /// See Model::with_first_return().
  [[nodiscard]] Model with_first_return() const;

  [[nodiscard]] ListedStates& listed() const { return *listed_; }
  /// Entry d counts the states within d steps of the start, as far as all of those were explored.
  [[nodiscard]] const std::vector<double>& states_by_depth() const {
    return survey().states_by_depth;
  }

  [[nodiscard]] std::string name() const override { return parts_.name; }
  [[nodiscard]] std::vector<ModelField> fields() const override;
  /// A hash of the states nearest the start, so two models may share it.
  [[nodiscard]] std::uint64_t fingerprint() const override { return survey().fingerprint; }
  [[nodiscard]] bool is_known_by_hash() const override { return false; }
  [[nodiscard]] bool has_targets() const override { return parts_.has_targets; }
  [[nodiscard]] bool has_rates() const override { return parts_.has_rates; }
  /// No bound, but a guess from the states nearest the start. If there are more than were explored,
  /// the states and the transitions are infinite.
  [[nodiscard]] ModelSize size() const override { return survey().size; }
  [[nodiscard]] std::array<int, 3> extent() const override {
    return {static_cast<int>(starts_.size()), 1, 1};
  }
  [[nodiscard]] std::uint64_t start_count() const override { return starts_.size(); }
  [[nodiscard]] Start start_at(std::uint64_t index) const override {
    return Start::state(static_cast<State>(index));
  }
  void require_start(const Start& start) const override;
  [[nodiscard]] std::vector<StartRule> parse_starts(std::string_view text) const override;

 protected:
  /// It is explored only when its size is asked for.
  GeneratorModel(Parts parts, std::vector<AnyState> starts, Reach reach,
                 std::shared_ptr<ListedStates> listed, Settings origin);

 private:
  struct Survey {
    ModelSize size{.longest_row = 2};
    std::vector<double> states_by_depth{};
    std::uint64_t fingerprint = 0;
  };

  [[nodiscard]] const Survey& survey() const;
  [[nodiscard]] Survey explore() const;

  Parts parts_;
  std::vector<AnyState> starts_;
  Reach reach_;
  std::shared_ptr<ListedStates> listed_;
  mutable std::mutex surveying_;
  mutable std::optional<Survey> survey_;
};

/// A `Value` is a state. It needs std::hash and ==, or else <. The functions are called from
/// several threads at once, and must give the same answers each time.
template <class Value>
struct Generator {
  using Successors = std::vector<std::pair<Value, double>>;

  Value start;
  /// With weights, which are scaled. None for a state that stays put.
  std::function<Successors(const Value&)> successors;
  /// Entering such a state loses the walk. One that is also a target counts as a target.
  std::function<bool(const Value&)> lost{};
  /// If given, the question is whether such a state is reached before the walk is lost.
  std::function<bool(const Value&)> target{};
  std::string name = "own model";
  /// If so, the weights are rates in continuous time.
  bool rates = false;

  /// Each conversion gives a model that equals only its own copies.
  operator Model() const {  // NOLINT(*-explicit-*)
    if (!successors) throw BadInput("the model has no successors; give it that function");
    const auto append = [next = successors](const AnyState& state, auto& row) {
      for (auto& [value, weight] : next(value_of(state)))
        row.push_back({std::make_shared<const Value>(std::move(value)), weight});
    };
    const auto kind = [is_lost = lost, is_target = target](const AnyState& state) {
      if (is_target && is_target(value_of(state))) return StateKind::target;
      return is_lost && is_lost(value_of(state)) ? StateKind::lost : StateKind::open;
    };
    return Model(std::make_shared<const GeneratorModel>(
        GeneratorModel::Parts{name, std::make_shared<const Value>(start), append, kind,
                              new_numbering, bool(target), rates}));
  }

 private:
  static const Value& value_of(const AnyState& state) {
    return *static_cast<const Value*>(state.get());
  }
  static GeneratorModel::Numbering new_numbering() {
    using Numbers =
        std::conditional_t<std::is_default_constructible_v<std::hash<Value>>,
                           std::unordered_map<Value, std::size_t>, std::map<Value, std::size_t>>;
    return [numbers = Numbers()](const AnyState& state) mutable {
      return numbers.try_emplace(value_of(state), numbers.size()).first->second;
    };
  }
};

}  // namespace knightwalk
