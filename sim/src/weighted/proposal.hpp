/// The moves that weighted walks take in place of the piece's own.
#pragma once

#include <boost/container_hash/hash.hpp>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "sim/src/weighted/alias_table.hpp"
#include "sim/src/weighted/guide.hpp"

namespace knightwalk::sim_detail {

/// Picks a move in proportion to its chance times the guide where it lands, and multiplies the
/// walk's weight by its true chance over that one. At a dead end the weight becomes 0.
class Proposal {
 public:
  /// A step changes a weight by less than 2^60, unless it becomes 0, so a double lasts this long.
  static constexpr std::int64_t kStepsInADouble = 16;

  Proposal(Window window, Guide guide);

  [[nodiscard]] const Window& window() const { return window_; }

  /// Picks cells in proportion to the guide for that many steps, and sets the weights to match.
  void draw_uniform_starts(std::int64_t steps, std::span<std::uint32_t> places,
                           std::span<double> weights, RandomWords& random);

  /// Moves every walk once. `steps_left` is what remains after that.
  void step(std::int64_t steps_left, std::span<std::uint32_t> places, std::span<double> weights,
            RandomWords& random);

 private:
  struct [[gnu::packed]] Outcome {
    double factor;
    std::uint32_t offset;
  };
  using Codes = std::vector<Guide::Code>;

  /// Rows are made when a walk first needs them. Places with like surroundings share one.
  [[gnu::noinline]] std::uint32_t make_row(std::size_t level, std::uint32_t place);
  void forget_rows();

  Window window_;
  Guide guide_;
  AliasTable<Outcome> table_;
  /// By level and place; 0 until it is made.
  std::vector<std::vector<std::uint32_t>> rows_;
  std::unordered_map<Codes, std::uint32_t, boost::hash<Codes>> row_of_codes_;
  Codes codes_;
  std::vector<double> chances_;
  /// Of the guide on that level, over the places before each.
  std::vector<std::uint64_t> start_sums_;
  std::size_t start_level_ = 0;
};

}  // namespace knightwalk::sim_detail
