/// Where walks begin: one start, and a rule that names starts.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/model/board.hpp"
#include "knightwalk/model/chain.hpp"

namespace knightwalk {

class Model;

/// A fixed cell or state; a mixture of those; or the uniform start, which is any one of those that
/// are not blocked or lost. Model::require_start() checks that it suits a model.
///
/// Fixed starts come first, by row and then column, then mixtures, and the uniform start last.
class Start {
 public:
  struct Part;

  Start() = default;
  Start(Cell cell) : cell_(cell) {}  // NOLINT(*-explicit-*)
  Start(int row, int col) : cell_{row, col} {}
  Start(int row, int col, int layer) : coordinates_(3), cell_{row, col, layer} {}

  /// With as many coordinates as the board has.
  [[nodiscard]] static Start on(const Board& board, Cell cell) {
    Start start(cell);
    start.coordinates_ = static_cast<std::uint8_t>(board.dimensions());
    return start;
  }

  [[nodiscard]] static Start uniform() {
    Start start;
    start.uniform_ = true;
    return start;
  }

  [[nodiscard]] static Start state(State number) {
    Start start(static_cast<int>(number), 0);
    start.coordinates_ = 1;
    return start;
  }

  /// The weights must sum to 1 or be whole numbers, and are scaled. Throws BadInput otherwise, and
  /// for a part that is listed twice or is not fixed. A mixture of one part is that part.
  [[nodiscard]] static Start mixture(std::vector<Part> parts);

  /// 1 for a state, and otherwise 2 or 3.
  [[nodiscard]] int coordinates() const { return coordinates_; }
  [[nodiscard]] bool is_uniform() const { return uniform_; }
  [[nodiscard]] bool is_mixture() const { return parts_ != nullptr; }
  [[nodiscard]] bool is_fixed() const { return !uniform_ && !is_mixture(); }
  /// In ascending order. Empty unless it is a mixture.
  [[nodiscard]] std::span<const Part> parts() const;
  /// These two are for a fixed start. A mixture gives its first part, which serves to guess a cost.
  [[nodiscard]] Cell cell() const { return cell_; }
  [[nodiscard]] State state() const { return static_cast<State>(cell_.row); }
  [[nodiscard]] std::optional<Cell> fixed_cell() const {
    return is_fixed() ? std::optional(cell_) : std::nullopt;
  }

  /// The fixed start on another cell, with as many coordinates.
  [[nodiscard]] Start moved_to(Cell cell) const {
    Start start(cell);
    start.coordinates_ = coordinates_;
    return start;
  }

  /// Random streams and stores depend on what this adds, so it must never change.
  void add_to(Fingerprint& hash) const;

  friend std::strong_ordering operator<=>(const Start& a, const Start& b) {
    if (a.is_mixture() || b.is_mixture()) return a.compare_as_mixtures(b);
    if (a.uniform_ != b.uniform_) return a.uniform_ <=> b.uniform_;
    return a.coordinates_ != b.coordinates_ ? a.coordinates_ <=> b.coordinates_
                                            : a.cell_ <=> b.cell_;
  }
  friend bool operator==(const Start& a, const Start& b) { return std::is_eq(a <=> b); }

 private:
  [[nodiscard]] std::strong_ordering compare_as_mixtures(const Start& other) const;

  bool uniform_ = false;
  std::uint8_t coordinates_ = 2;
  Cell cell_;
  std::shared_ptr<const std::vector<Part>> parts_;
};

struct Start::Part {
  Start start;
  /// The part weighs `weight` / `divisor`. Each stands for its shortest decimal, so 0.1 and 1 / 3
  /// are exact.
  double weight = 1;
  double divisor = 1;
  /// Its share of all the weights, which mixture() sets.
  double chance = 0;

  /// "0.7" or "1/3".
  [[nodiscard]] std::string weight_text() const;
};

/// "3,4", "3,4,5", "17", "1*0.7,2*0.3" or "uniform". Model::start_text() knows the states' names.
[[nodiscard]] std::string to_string(const Start& start);

/// Names starts in a way that suits models of any size.
class StartRule {
 public:
  StartRule(Start start) : start_(std::move(start)) {}  // NOLINT(*-explicit-*)
  StartRule(int row, int col) : start_(row, col) {}
  /// Each open cell, or each state.
  [[nodiscard]] static StartRule all() { return {Kind::all, {}}; }
  /// Model::middle().
  [[nodiscard]] static StartRule center() { return {Kind::center, {}}; }

  /// "R,C", a chess square such as "a1", "corner", "center", "uniform" or "all". Throws BadInput
  /// for anything else. Model::parse_starts() also reads what is particular to a model.
  [[nodiscard]] static StartRule parse(std::string_view text);

  /// Nothing for all(). Throws BadInput if the start does not suit the model.
  [[nodiscard]] std::optional<Start> on(const Model& model) const;

  /// As that model's parse_starts() reads it.
  [[nodiscard]] std::string text(const Model& model) const;

  friend bool operator==(const StartRule&, const StartRule&) = default;

 private:
  enum class Kind { given, chess_square, center, all };
  StartRule(Kind kind, Start start) : kind_(kind), start_(std::move(start)) {}

  Kind kind_ = Kind::given;
  Start start_;  // A chess square's row counts from the bottom.
};

}  // namespace knightwalk
