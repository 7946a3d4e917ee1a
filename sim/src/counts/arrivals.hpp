#pragma once

#include <cstdint>
#include <vector>

#include "knightwalk/model/board.hpp"

namespace knightwalk::sim_detail {

template <class Amount>
struct Site {
  Cell cell;
  Amount amount;
};

/// Adds up what arrives on each cell during a step. Its time and memory go by the cells that are
/// reached, and not by the board.
template <class Amount>
class Arrivals {
 public:
  /// Forgets the run before.
  void begin(const Board& board) { begin(board.rows(), board.cols()); }
  void begin(std::size_t rows, std::size_t cols) {
    for (const std::size_t page : used_pages_) page_starts_[page] = 0;
    used_pages_.clear();
    sites_.clear();
    slots_.assign(1, 0);  // So that no page starts at 0.
    cols_ = cols;
    page_starts_.resize(rows * cols / kPageCells + 1);
  }

  void add(Cell cell, Amount amount) {
    std::uint32_t& slot = slot_of(cell);
    if (slot != 0) {
      sites_[slot - 1].amount += amount;
    } else {
      sites_.push_back({cell, amount});
      slot = sites_.size();
    }
  }

  /// Ends the step. The sites come in the order in which they were first reached.
  void move_into(std::vector<Site<Amount>>& sites) {
    for (const Site<Amount>& site : sites_) slot_of(site.cell) = 0;
    sites.swap(sites_);
    sites_.clear();
  }

 private:
  static constexpr std::size_t kPageCells = 256;

  /// One more than the cell's place among the sites, or 0.
  std::uint32_t& slot_of(Cell cell) {
    const std::size_t index = cell.row * cols_ + cell.col;
    if (page_starts_[index / kPageCells] == 0) add_page(index / kPageCells);
    return slots_[page_starts_[index / kPageCells] + index % kPageCells];
  }

  [[gnu::noinline]] void add_page(std::size_t page) {
    page_starts_[page] = slots_.size();
    used_pages_.push_back(page);
    slots_.resize(slots_.size() + kPageCells);
  }

  std::size_t cols_ = 0;
  std::vector<std::uint32_t> page_starts_;
  std::vector<std::size_t> used_pages_;
  std::vector<std::uint32_t> slots_;
  std::vector<Site<Amount>> sites_;
};

}  // namespace knightwalk::sim_detail
