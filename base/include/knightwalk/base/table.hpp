/// Tables and matrices in text, as people and programs save or print them.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/base/lines.hpp"

namespace knightwalk {

/// Finds a table's headings and its separator from its first megabyte, and then streams its rows.
/// Titles above it and notes below it are skipped. Nested lists give a row for each inner list.
///
/// Only what cannot be a row of numbers is taken for a title. Numbers that may be headings are
/// given as headings, and the caller, which knows what its values may be, can take them back as a
/// row.
class Table {
 public:
  struct Line {
    std::string text{};
    std::uint32_t number = 0;
    /// Those before it.
    Lines::Blanks blanks{};
  };
  struct Row {
    /// Without any empty ones at the end.
    Fields fields;
    bool ends_with_an_empty_field;
    const Line& line;
  };
  using KnowsHeadings = std::function<bool(Fields)>;

  /// Begins with the next line. A line that `knows` accepts is the headings, whatever its width.
  explicit Table(Lines& lines, const KnowsHeadings& knows = {});

  /// Empty if there are none. A column of the rows' names has one too, which may be empty.
  [[nodiscard]] const std::vector<std::string>& headings() const { return headings_; }
  [[nodiscard]] std::uint32_t heading_line() const { return heading_.number; }
  void take_headings_as_a_row();
  [[nodiscard]] bool has_row_names() const;
  [[nodiscard]] char separator() const { return separator_; }
  /// The lines above the table that hold numbers.
  [[nodiscard]] const std::vector<std::uint32_t>& titles_with_numbers() const { return titles_; }

  /// The rows that were read ahead, and whether those are all.
  [[nodiscard]] std::size_t rows_at_hand() const { return opening_.size(); }
  [[nodiscard]] bool is_all_at_hand() const { return is_all_at_hand_; }
  /// Empty past the rows at hand.
  [[nodiscard]] std::vector<std::string> row(std::size_t index) const;

  /// What `take` throws gets the row's line. It may be called again only if all rows are at hand.
  /// Returns the blank lines at the end.
  Lines::Blanks for_each_row(const std::function<void(const Row&)>& take);

 private:
  /// Cuts nested lists into rows, across lines.
  struct Lists {
    /// Returns false if the line is no part of a list.
    bool scan(Lines& lines, std::string_view text);
    void end_row();

    std::deque<Line> rows{};
    Line row{};
    int depth = 0;
  };

  bool read(Line& line);
  [[nodiscard]] bool is_hidden_row(std::string_view line) const;
  /// Returns the last comment before each line.
  std::vector<std::string> read_opening();
  void drop_idle_columns();
  [[nodiscard]] Fields fields_of(const Line& line, Splitter& splitter) const;

  Lines* lines_;
  Lists lists_;
  /// Names that begin as a comment does.
  std::vector<std::string> marked_names_;
  std::vector<Line> opening_;
  bool is_all_at_hand_ = false;
  char separator_ = ' ';
  Line heading_;
  std::vector<std::string> headings_;
  std::size_t idle_columns_ = 0;
  std::vector<std::uint32_t> titles_;
  Lines::Blanks last_blanks_;
};

/// Whether the word, in any letter case, is in a list such as "|row|col|".
[[nodiscard]] bool is_among(std::string_view word, std::string_view list);
/// As pandas and R number rows and columns: from 0 or 1.
[[nodiscard]] bool counts_up(std::span<const std::string> names);
/// Such as V1, V2, V3 or a, b, c.
[[nodiscard]] bool is_a_series(std::span<const std::string> names);
/// What data frames and GIS programs call a column of places, such as "row" or "lat".
[[nodiscard]] bool heads_places(std::string_view heading);
/// What spreadsheets and pandas call a row or a column of sums.
[[nodiscard]] bool names_totals(std::string_view name);

}  // namespace knightwalk
