/// A walk and where it ends. Only `model`, `sim`, `exact` and the store's codec ask which kind a
/// model is. All other code asks the model to describe itself.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "knightwalk/base/setting.hpp"
#include "knightwalk/model/moves.hpp"
#include "knightwalk/model/question.hpp"
#include "knightwalk/model/start.hpp"

namespace knightwalk {

/// One column of a model's description.
struct ModelField {
  enum class Place {
    /// Only in text, where it names the model before the start.
    label,
    /// Before the steps and the start, after them, and after the results in CSV.
    size,
    rule,
    appended,
  };
  /// Each includes the next: pages for people, CSV, and JSON.
  enum class Audience { people, tables, programs };

  std::string_view name;
  std::variant<std::string, std::int64_t, double> value;
  Place place = Place::rule;
  Audience audience = Audience::people;
  /// A column is left out if every model of the grid has the same, usual, value.
  bool is_usual = false;
};

/// A value that was given to a constant of a model.
struct Constant {
  std::string name;
  /// Exact, as the option takes it.
  std::string text;
  /// True is 1.
  double value = 0;
  bool is_real = false;

  /// Its name, after "const_" if a result has another column of that name. The text never goes.
  [[nodiscard]] std::string_view column() const;
  /// Its name in braces, after "const_" if the question or the run has a placeholder of that name.
  [[nodiscard]] std::string placeholder() const;
};

/// Upper bounds that need no transition worked out, for estimates of cost and of rounding.
struct ModelSize {
  double states = 0;
  double transitions = 0;
  /// A leak counts as a transition.
  double longest_row = 0;
  double least_chance = 1;
  /// For listing the transitions, unless they are listed already.
  double bytes_to_build = 0;
  /// With rates: the greatest sum of those of a state that walks leave.
  double fastest = 0;

  /// Splitting and mesh draw a transition that is rarer than this as often as this, and weigh it
  /// down to match. Their variance, which the exact solver bounds, depends on it.
  [[nodiscard]] double least_drawn_chance() const { return 1e-3 / longest_row; }
};

/// A small model's states and transitions, for a picture.
struct Diagram {
  struct Node {
    /// Model::place_text() gives its name.
    Cell place;
    StateKind kind = StateKind::open;
    /// The chance of being lost without a transition.
    double leak = 0;
  };
  struct Arrow {
    /// Indices of nodes.
    std::size_t from = 0;
    std::size_t to = 0;
    /// Or its rate.
    double chance = 0;
  };

  std::vector<Node> nodes;
  /// Only those that a walk can take, so none leaves a lost state.
  std::vector<Arrow> arrows;
};

class BoardModel;

/// What each kind of model implements. Model documents the functions.
class ModelKind {
 public:
  explicit ModelKind(Settings origin = {}) : origin_(std::move(origin)) {}
  ModelKind(const ModelKind&) = delete;
  ModelKind(ModelKind&&) = delete;
  ModelKind& operator=(const ModelKind&) = delete;
  ModelKind& operator=(ModelKind&&) = delete;
  virtual ~ModelKind() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::string description() const { return name(); }
  [[nodiscard]] virtual std::string reading() const { return {}; }
  [[nodiscard]] virtual std::vector<ModelField> fields() const = 0;
  [[nodiscard]] virtual std::span<const Constant> constants() const { return {}; }
  [[nodiscard]] virtual std::string_view source_text() const { return {}; }
  [[nodiscard]] virtual std::span<const Reward> rewards() const { return {}; }
  [[nodiscard]] virtual std::vector<std::string> reward_names() const;
  [[nodiscard]] virtual bool is_described_by_fields() const { return false; }
  [[nodiscard]] virtual Settings settings() const { return origin_; }
  [[nodiscard]] const Settings& origin() const { return origin_; }
  [[nodiscard]] virtual std::uint64_t fingerprint() const = 0;
  [[nodiscard]] virtual Fingerprint hash() const { return Fingerprint().add(fingerprint()); }
  /// Whether an equal hash shows that another model is the same.
  [[nodiscard]] virtual bool is_known_by_hash() const { return true; }
  [[nodiscard]] virtual bool has_targets() const = 0;
  [[nodiscard]] virtual bool has_rates() const { return false; }
  [[nodiscard]] virtual ModelSize size() const = 0;
  [[nodiscard]] virtual std::array<int, 3> extent() const = 0;

  [[nodiscard]] virtual std::uint64_t start_count() const = 0;
  [[nodiscard]] virtual Start start_at(std::uint64_t index) const = 0;
  [[nodiscard]] virtual Start middle() const { return start_at(start_count() / 2); }
  /// It is never given a mixture.
  virtual void require_start(const Start& start) const = 0;
  [[nodiscard]] virtual std::vector<StartRule> parse_starts(std::string_view text) const = 0;
  [[nodiscard]] virtual std::vector<StartRule> usual_starts() const { return {StartRule::all()}; }

  [[nodiscard]] virtual std::string_view place_noun() const {
    return geometry() != nullptr ? "cell" : "state";
  }
  [[nodiscard]] virtual std::string place_text(Cell place) const {
    return to_string(place, start_at(0).coordinates());
  }
  [[nodiscard]] virtual std::string how_to_end_at(std::span<const Cell> places) const;
  [[nodiscard]] virtual std::optional<Diagram> diagram(std::size_t /*most_states*/) const {
    return std::nullopt;
  }

  [[nodiscard]] virtual const BoardModel* geometry() const { return nullptr; }

 private:
  Settings origin_;
};

/// How an ensemble's layouts are drawn.
struct Sampling {
  std::uint64_t layouts = 0;
  std::uint64_t seed = 0;
};

/// Immutable and cheap to copy. Its kinds are in kinds.hpp.
///
/// An `origin` holds the settings that it was read with and cannot work out for itself: board_file
/// and blocked_by; or chain, entries, labels, lost and target.
class Model {
 public:
  /// The knight on 8x8.
  Model();
  // NOLINTBEGIN(*-explicit-*)
  /// A board with random traps gives an ensemble. Throws BadInput unless the piece has as many
  /// dimensions as the board.
  Model(Board board, Moves moves = {}, Settings origin = {});
  Model(Chain chain, Settings origin = {});
  // NOLINTEND(*-explicit-*)
  explicit Model(std::shared_ptr<const ModelKind> kind);

  /// "8x8", or "chain of 41 states".
  [[nodiscard]] std::string name() const { return kind_->name(); }
  /// "knight on 8x8 with 2 holes".
  [[nodiscard]] std::string description() const { return kind_->description(); }
  /// Sentences that say how its input was interpreted. Empty if that was taken as it stands.
  [[nodiscard]] std::string reading() const { return kind_->reading(); }
  /// Models of one kind have the same fields, in the same order.
  [[nodiscard]] std::vector<ModelField> fields() const { return kind_->fields(); }
  /// The models of a grid have the same, in the same order.
  [[nodiscard]] std::span<const Constant> constants() const { return kind_->constants(); }
  /// Empty unless it was written in a language.
  [[nodiscard]] std::string_view source_text() const { return kind_->source_text(); }
  /// Whether a row of its fields, with a drawing of any holes, is all that describes it. Any other
  /// model has a `chain` fingerprint, by which a row refers to it.
  [[nodiscard]] bool is_described_by_fields() const { return kind_->is_described_by_fields(); }
  /// The options that choose this model again. Empty if none can.
  [[nodiscard]] Settings settings() const { return kind_->settings(); }
  [[nodiscard]] const Settings& origin() const { return kind_->origin(); }

  /// The hash that saved results hold. It leaves out a board's rows, columns and piece.
  [[nodiscard]] std::uint64_t fingerprint() const { return kind_->fingerprint(); }
  /// The hash of the whole model. Random streams and stores depend on it, so it must never change.
  [[nodiscard]] Fingerprint hash() const { return hash_; }

  /// If so, the probability is that of reaching one, and otherwise that of survival.
  [[nodiscard]] bool has_targets() const { return kind_->has_targets(); }
  /// If so, it runs in continuous time, and its finite horizons are times.
  [[nodiscard]] bool has_rates() const { return kind_->has_rates(); }
  /// The option and the column of its horizons: "steps" or "until".
  [[nodiscard]] std::string_view horizon_name() const { return has_rates() ? "until" : "steps"; }
  /// That time, or the nearest number of steps. Infinity is ever.
  [[nodiscard]] Horizon horizon_at(double length) const {
    return has_rates() || std::isinf(length) ? Horizon::at(length) : Horizon(std::llround(length));
  }
  [[nodiscard]] ModelSize size() const { return kind_->size(); }
  /// How many values each coordinate of a start has, by which models are ordered.
  [[nodiscard]] std::array<int, 3> extent() const { return kind_->extent(); }

  /// The starts that `all` names, in ascending order. `index` is not checked.
  [[nodiscard]] std::uint64_t start_count() const { return kind_->start_count(); }
  [[nodiscard]] Start start_at(std::uint64_t index) const { return kind_->start_at(index); }
  /// The start with the widest reach, such as a board's centre, which may be blocked.
  [[nodiscard]] Start middle() const { return kind_->middle(); }
  /// Throws BadInput if no walk can begin there. A lost state is a start like any other.
  void require_start(const Start& start) const;
  [[nodiscard]] bool can_start(const Start& start) const;
  /// What StartRule::parse() reads, states and labels, or a mixture such as "Well*0.7,Ill*0.3".
  /// Throws BadInput.
  [[nodiscard]] std::vector<StartRule> parse_starts(std::string_view text) const;
  /// With the names of states, as parse_starts() reads it.
  [[nodiscard]] std::string start_text(const Start& start) const;
  /// The starts to take if none are named.
  [[nodiscard]] std::vector<StartRule> usual_starts() const { return kind_->usual_starts(); }

  /// "cell" or "state".
  [[nodiscard]] std::string_view place_noun() const { return kind_->place_noun(); }
  /// A cell's coordinates, or a state's name. A state's place has its number as the row.
  [[nodiscard]] std::string place_text(Cell place) const { return kind_->place_text(place); }
  /// The remedy, as a message, for walks that stay on those places for ever.
  [[nodiscard]] std::string how_to_end_at(std::span<const Cell> places) const {
    return kind_->how_to_end_at(places);
  }
  /// Nothing for a board, or if it has more states than that.
  [[nodiscard]] std::optional<Diagram> diagram(std::size_t most_states) const {
    return kind_->diagram(most_states);
  }

  /// The same model, in which a start on a target does not count until it has taken a step. Throws
  /// BadInput if it has no targets.
  [[nodiscard]] Model with_first_return() const;

  /// The rewards that came with it, each with its name.
  [[nodiscard]] std::span<const Reward> rewards() const { return kind_->rewards(); }
  /// With those that it could be read with instead.
  [[nodiscard]] std::vector<std::string> reward_names() const { return kind_->reward_names(); }
  /// Throws BadInput for steps with rates, a time without them, or a reward that was made for a
  /// model of another size or kind.
  void require_question(const Question& question) const;

  /// Given if its value is a mean over layouts that are drawn at random.
  [[nodiscard]] std::optional<Sampling> sampling() const;
  /// These two give the model itself if it draws no layouts. A fixed start holds no trap.
  [[nodiscard]] Model layout(std::uint64_t number, const Start& start = Start::uniform()) const;
  [[nodiscard]] Model with_sampling(Sampling sampling) const;

  /// The board and the piece, if it has them. This is only for code whose subject is a board, such
  /// as a picture of one, or a planted mistake in its edges.
  [[nodiscard]] const BoardModel* geometry() const { return kind_->geometry(); }
  /// Null if it is of another kind.
  template <class Kind>
  [[nodiscard]] const Kind* as() const {
    return dynamic_cast<const Kind*>(kind_.get());
  }

  friend bool operator==(const Model& a, const Model& b) {
    return a.kind_ == b.kind_ ||
           (a.hash_.value() == b.hash_.value() && a.kind_->is_known_by_hash());
  }

 private:
  std::shared_ptr<const ModelKind> kind_;
  Fingerprint hash_;
};

/// The value of the field with that name, as text. Nothing if the model has no such field.
[[nodiscard]] std::optional<std::string> field_text(const Model& model, std::string_view name);

}  // namespace knightwalk
