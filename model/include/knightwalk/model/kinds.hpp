/// The kinds of model whose states are known beforehand.
#pragma once

#include "knightwalk/model/model.hpp"

namespace knightwalk {

/// A piece on a board. Ask for an Ensemble first: that is one too, but its board has no traps in
/// place.
class BoardModel : public ModelKind {
 public:
  BoardModel(Board place, Moves piece, Settings origin);

  const Board board;
  const Moves moves;

  [[nodiscard]] std::string name() const override { return to_string(board); }
  [[nodiscard]] std::string description() const override;
  [[nodiscard]] std::vector<ModelField> fields() const override;
  [[nodiscard]] bool is_described_by_fields() const override { return board.is_plain(); }
  [[nodiscard]] Settings settings() const override;
  [[nodiscard]] std::uint64_t fingerprint() const override { return board.fingerprint(); }
  [[nodiscard]] Fingerprint hash() const override;
  [[nodiscard]] bool has_targets() const override { return board.has_targets(); }
  [[nodiscard]] ModelSize size() const override;
  [[nodiscard]] std::array<int, 3> extent() const override {
    return {board.rows(), board.cols(), board.layers()};
  }
  [[nodiscard]] std::uint64_t start_count() const override { return board.open_cells(); }
  [[nodiscard]] Start start_at(std::uint64_t index) const override;
  [[nodiscard]] Start middle() const override;
  void require_start(const Start& start) const override;
  [[nodiscard]] std::vector<StartRule> parse_starts(std::string_view text) const override;
  [[nodiscard]] const BoardModel* geometry() const override { return this; }
};

/// A board with random traps, which stands for the mean over their layouts. See layouts.hpp.
class Ensemble final : public BoardModel {
 public:
  using BoardModel::BoardModel;

  [[nodiscard]] Traps traps() const { return board.lattice().traps.value_or(Traps()); }
};

class ChainModel final : public ModelKind {
 public:
  ChainModel(Chain transitions, Settings origin);

  const Chain chain;

  [[nodiscard]] std::string name() const override;
  [[nodiscard]] std::string reading() const override { return reading_text(chain); }
  [[nodiscard]] std::vector<ModelField> fields() const override;
  [[nodiscard]] Settings settings() const override;
  [[nodiscard]] std::uint64_t fingerprint() const override { return chain.fingerprint(); }
  [[nodiscard]] Fingerprint hash() const override;
  [[nodiscard]] bool has_targets() const override { return chain.has_targets(); }
  [[nodiscard]] bool has_rates() const override { return chain.has_rates(); }
  [[nodiscard]] std::span<const Reward> rewards() const override { return chain.rewards(); }
  [[nodiscard]] ModelSize size() const override;
  [[nodiscard]] std::array<int, 3> extent() const override {
    return {static_cast<int>(chain.states()), 1, 1};
  }
  [[nodiscard]] std::uint64_t start_count() const override { return chain.states_without_gaps(); }
  [[nodiscard]] Start start_at(std::uint64_t index) const override;
  void require_start(const Start& start) const override;
  [[nodiscard]] std::vector<StartRule> parse_starts(std::string_view text) const override;
  [[nodiscard]] std::vector<StartRule> usual_starts() const override;
  [[nodiscard]] std::string place_text(Cell place) const override {
    return chain.name_of(static_cast<State>(place.row));
  }
  [[nodiscard]] std::string how_to_end_at(std::span<const Cell> places) const override;
  [[nodiscard]] std::optional<Diagram> diagram(std::size_t most_states) const override;

 private:
  /// Listed only if the numbering has gaps.
  std::vector<State> states_;
};

}  // namespace knightwalk
