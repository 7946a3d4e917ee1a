#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "report/src/web/page.hpp"

namespace knightwalk::report_detail {

/// The solver's error on each cell of a board, at the step of its smallest failure. Which that is
/// shows only at the end, so it keeps a few million tiles for all boards and steps.
class FailureMap {
 public:
  /// `error` is relative.
  void add(const Problem& problem, bool is_rejected, double error);
  /// Nothing for a chain, or a frame that there was no room for.
  [[nodiscard]] std::optional<Section> section(const Problem& failure) const;

 private:
  struct Tile {
    float worst = 0;
    bool is_tried = false;
    bool is_rejected = false;
  };
  using Key = std::pair<std::uint64_t, std::int64_t>;

  std::map<Key, std::vector<Tile>> frames_;
  std::size_t tiles_ = 0;
  /// The board and piece of the last case, and their hash.
  std::optional<Problem> last_;
  std::uint64_t hash_ = 0;
};

}  // namespace knightwalk::report_detail
