/// Pictures of a board, in text and on a page. Only these know a model's geometry, and they draw
/// nothing for a model that has none.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "knightwalk/exact/distribution.hpp"
#include "knightwalk/model/grid.hpp"
#include "report/src/web/page.hpp"

namespace knightwalk::report_detail {

class Document;

/// A rectangle of cells in one layer. Both corners are included.
struct Area {
  Cell first;
  Cell last;
};

[[nodiscard]] bool is_on_a_board(const Model& model);
[[nodiscard]] Area whole_area(const Board& board);
/// The whole of a board of up to `small_side` cells a side, and of a larger one the part reached.
[[nodiscard]] Area area_to_draw(const Distribution& found, int small_side);

/// An area of a board as a table, with its row and column numbers, and '#' for blocked cells.
class BoardPicture {
 public:
  BoardPicture(Document& document, Board board, Area area);
  /// Nothing unless the grid is every cell of one flat board, at one horizon.
  [[nodiscard]] static std::optional<BoardPicture> of(Document& document, const Grid& grid);

  /// Cells must come in reading order. An open one that is skipped shows as '.'.
  void add(Cell cell, std::string text);
  void finish();

 private:
  void fill_up_to(Cell cell);
  void push(std::string text);
  void write_rows();

  Document* document_;
  Board board_;
  Cell first_;
  Cell last_;
  Cell next_;
  int rows_written_ = 0;
  std::size_t width_ = std::to_string(last_.col).size();
  std::vector<std::string> buffered_;
};

/// As text: the visits to each cell, its chance, or without targets its share of the survivors.
void print_distribution(Document& document, const Distribution& found,
                        const DistributionOptions& options);

/// A heat map of the exact value from each cell, with a frame for each step up to the problem's,
/// and with `and_ever` a last one for ever. A problem whose horizon is ever has only that frame.
/// Before it come maps of any walls, hazards, targets and conductances. A box shows the layer of
/// the start, and random traps their first layout. A large board is pooled.
void add_survival_map(Page& page, const Case& problem, const FigureSources& sources,
                      bool and_ever = false);

/// A heat map of where the piece stands or of its visits, over the part of the board that it
/// reaches.
[[nodiscard]] Section distribution_map(const Distribution& found, bool are_visits);

/// The solver's error on each cell of a board, at the step of its smallest failure. Which that is
/// shows only at the end, so it keeps a few million tiles for all boards and steps.
class FailureMap {
 public:
  /// `error` is relative.
  void add(const Case& problem, bool is_rejected, double error);
  /// Nothing for a frame that there was no room for.
  [[nodiscard]] std::optional<Section> section(const Case& failure) const;

 private:
  struct Tile {
    float worst = 0;
    bool is_tried = false;
    bool is_rejected = false;
  };
  using Key = std::pair<std::uint64_t, Horizon>;

  std::map<Key, std::vector<Tile>> frames_;
  std::size_t tiles_ = 0;
};

}  // namespace knightwalk::report_detail
