/// Any Markov chain, with up to kMaxStates states and kMaxTransitions transitions.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/base/named.hpp"
#include "knightwalk/model/reward.hpp"

namespace knightwalk {

/// States count from 0.
using State = std::uint32_t;

/// What the numbers of a chain are. Where this is not given, the sums of the rows must show it.
enum class Entries {
  /// Each row sums to 1, or to 100, within 2%, and is scaled. A matrix may do so by columns.
  chances,
  /// Each row is scaled, whatever its sum.
  counts,
  /// What a row lacks of 1 is the chance of being lost.
  leaky,
  /// Each is a rate in continuous time. If a diagonal is negative, each row or each column must sum
  /// to 0.
  rates,
};

inline constexpr std::array<Named<Entries>, 4> kEntries{{{"chances", Entries::chances},
                                                         {"counts", Entries::counts},
                                                         {"leaky", Entries::leaky},
                                                         {"rates", Entries::rates}}};

/// What becomes of a walk that enters a state.
enum class StateKind : std::uint8_t { open, lost, target };

/// Immutable and cheap to copy. It converts to a Model.
///
/// Without targets, the question is whether a walk has not been lost. With them, it is whether the
/// walk has reached one before it was lost. Until with_ends() is called, a chain that does not leak
/// loses a walk in its absorbing states.
class Chain {
 public:
  /// The transitions that leave one state, by ascending successor. None has a weight of 0.
  struct Row {
    std::span<const State> to;
    std::span<const double> weights;
    /// A transition's chance is its weight over this. It is the sum of the weights, added in their
    /// order, or 1 for a row that leaks. With rates, it is the rate of the state's next event.
    double total;
    /// The chance of being lost without a transition, within 2e-16.
    double leak;
  };

  /// How the written numbers became chances.
  struct Reading {
    /// A row leaks if it lacks more of 1 than this, and is otherwise scaled.
    std::optional<double> least_leak{};
    bool is_transposed = false;
    /// Otherwise a state without a transition loses the walk with its next step.
    bool empty_rows_absorb = false;
    /// If so, the weights are rates, and the chances are those of each state's next event.
    bool has_rates = false;
  };

  struct Matrix {
    /// Each row's first transition, and then the end of the last.
    std::vector<std::uint32_t> first;
    std::vector<State> to;
    std::vector<double> weights;
    std::vector<double> totals;
    /// Empty if no row leaks.
    std::vector<double> leaks;
    /// What the doubles lack of the weights as they were written; see written_weight().
    std::vector<std::uint64_t> spellings;
    std::vector<std::string> texts;
    /// The numbers that a table leaves out, which are no states. Empty if there are none.
    std::vector<bool> gaps;
    Reading reading;
    std::size_t longest_row = 0;
    double least_chance = 1;
    std::uint64_t fingerprint = 0;
  };

  using Labels = std::map<std::string, std::vector<State>, std::less<>>;

  struct Transition {
    std::string from{};
    std::string to{};
    double weight = 0;
  };

  /// These two follow the rules of files: names that are all whole numbers are the states' own
  /// numbers, and a state without a transition absorbs. `names` may be empty. They throw BadInput.
  [[nodiscard]] static Chain from_matrix(std::vector<std::string> names,
                                         const std::vector<std::vector<double>>& rows,
                                         std::optional<Entries> entries = {});
  [[nodiscard]] static Chain from_transitions(const std::vector<Transition>& transitions,
                                              std::optional<Entries> entries = {});

  /// From compressed rows, as SciPy has them: the transitions of state s are those from `first[s]`
  /// up to `first[s + 1]`. Each weight stands for its shortest decimal, so 0.1 is one tenth. Throws
  /// BadInput for a negative weight, a state out of range, a repeated transition, or sums that
  /// do not fit `entries`.
  Chain(std::span<const std::size_t> first, std::span<const State> to,
        std::span<const double> weights, std::optional<Entries> entries = {});
  /// For the readers, which have checked the matrix.
  explicit Chain(std::shared_ptr<const Matrix> matrix);

  /// The same chain, in which entering one of `lost` loses the walk. A state that is in both lists
  /// is a target. Throws BadInput for a state out of range.
  [[nodiscard]] Chain with_ends(const std::vector<State>& lost,
                                const std::optional<std::vector<State>>& targets = {}) const;

  /// The same chain, in which a start on a target does not count until it has taken a step.
  [[nodiscard]] Chain with_first_return() const;
  /// With a name for each state. Throws BadInput unless they differ, and each is text on one line.
  [[nodiscard]] Chain with_names(std::vector<std::string> names) const;
  [[nodiscard]] Chain with_labels(Labels labels) const;
  /// With rewards that a question may choose by their names.
  [[nodiscard]] Chain with_rewards(std::vector<Reward> rewards) const;
  /// With an open copy of each of those states after its own, in that order. A copy has the row of
  /// its original, and nothing leads to it. The result has no names and no first return.
  [[nodiscard]] Chain with_open_copies(std::span<const State> originals) const;

  /// One more than the last state. A table's states keep its numbers, so a gap may lie among them.
  [[nodiscard]] State states() const { return static_cast<State>(matrix_->totals.size()); }
  /// A gap counts as lost, but no walk can start there or reach it.
  [[nodiscard]] bool is_gap(State state) const {
    return state < matrix_->gaps.size() && matrix_->gaps[state];
  }
  [[nodiscard]] State states_without_gaps() const { return ends_->states_without_gaps; }
  [[nodiscard]] std::size_t transitions() const { return matrix_->to.size(); }
  [[nodiscard]] const Matrix& matrix() const { return *matrix_; }
  /// No function here checks its `state`.
  [[nodiscard]] Row row(State state) const {
    const Matrix& all = *matrix_;
    const std::size_t first = all.first[state];
    const std::size_t size = all.first[state + 1] - first;
    return {{all.to.data() + first, size},
            {all.weights.data() + first, size},
            all.totals[state],
            all.leaks.empty() ? 0 : all.leaks[state]};
  }
  /// The exact weight of a row's transition: a decimal, two with a '/' between them, or a sum of
  /// those with " + " between its terms.
  [[nodiscard]] std::string written_weight(State state, std::size_t index) const;

  [[nodiscard]] StateKind kind(State state) const { return ends_->kinds[state]; }
  /// True also where the list of targets was empty.
  [[nodiscard]] bool has_targets() const { return ends_->has_targets; }
  [[nodiscard]] bool has_rates() const { return matrix_->reading.has_rates; }
  /// With rates: the greatest total of a row that walks take.
  [[nodiscard]] double fastest() const { return ends_->fastest; }
  [[nodiscard]] bool is_first_return() const { return ends_->is_first_return; }
  /// The uniform start is any one of these.
  [[nodiscard]] State states_not_lost() const { return ends_->states_not_lost; }
  /// Whether the lost states are the absorbing ones, because nothing else would end a walk.
  [[nodiscard]] bool ends_by_absorption() const { return ends_->is_by_absorption; }
  [[nodiscard]] State leaking_rows() const { return ends_->leaking_rows; }
  /// A hash of the transitions, the lost states, the targets and any names.
  [[nodiscard]] std::uint64_t fingerprint() const { return ends_->fingerprint; }

  [[nodiscard]] const Labels& labels() const { return *labels_; }
  [[nodiscard]] std::span<const Reward> rewards() const {
    return rewards_ ? *rewards_ : std::span<const Reward>();
  }
  /// Empty if the states are known by their numbers.
  [[nodiscard]] std::span<const std::string> names() const {
    return names_ ? names_->list : std::span<const std::string>();
  }
  /// Its name, or else its number.
  [[nodiscard]] std::string name_of(State state) const {
    return names_ ? names_->list[state] : std::to_string(state);
  }
  /// The state with that name or number. Among names, a number is a state's place only if no name
  /// holds a digit, so it is never mistaken for one.
  [[nodiscard]] std::optional<State> find_state(std::string_view text) const;
  /// The same, but it throws BadInput with the nearest names.
  [[nodiscard]] State state(std::string_view text) const;

 private:
  struct Ends {
    std::vector<StateKind> kinds;
    bool has_targets = false;
    bool is_by_absorption = false;
    bool is_first_return = false;
    State states_not_lost = 0;
    State states_without_gaps = 0;
    State leaking_rows = 0;
    double fastest = 0;
    std::uint64_t fingerprint = 0;
  };

  struct Names {
    std::vector<std::string> list{};
    /// The states, sorted by their names.
    std::vector<State> in_order{};
    bool have_digits = false;
  };

  void set_ends(Ends ends);

  std::shared_ptr<const Matrix> matrix_;
  std::shared_ptr<const Labels> labels_;
  std::shared_ptr<const std::vector<Reward>> rewards_;
  std::shared_ptr<const Names> names_;
  std::shared_ptr<const Ends> ends_;
};

/// Sentences that say how far rows were scaled, transposed or taken to leak, and whether absorbing
/// states end the walk. Empty if the chain was taken as it stands.
[[nodiscard]] std::string reading_text(const Chain& chain);

/// Names, labels, numbers and ranges such as "3,7..9", ascending and distinct. Of the names that
/// begin at one place the longest is taken, and one in "double quotes" ends with them. Throws
/// BadInput with the nearest names, or the known labels.
[[nodiscard]] std::vector<State> parse_states(std::string_view text, const Chain& chain);
/// As parse_states() reads them.
[[nodiscard]] std::string states_text(std::span<const State> states, const Chain& chain);

}  // namespace knightwalk
