/// Builds chains whose states are given by names, by numbers, or by both.
#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "knightwalk/base/lines.hpp"
#include "knightwalk/model/chain_builder.hpp"

namespace knightwalk::model_detail {

/// "7" for "7.0", "07" or "7e0". Any other text as it is.
[[nodiscard]] std::string plain_number(std::string_view name);

/// States come in the order of their first rows, and then those that have none. If all are whole
/// numbers they come in the order of those, and keep them unless most numbers would be gaps.
class NamedTransitions {
 public:
  /// A stand-in for the state until finish(). Throws BadInput if the text can be no name.
  State state(std::string_view name, std::uint32_t line = 0);
  [[nodiscard]] Chain finish(Source source, std::optional<Entries> entries) &&;

  ChainBuilder builder;

 private:
  struct Name {
    std::string text;
    std::uint32_t line;
  };

  State stand_in_for(std::string_view name, std::uint32_t line);
  /// Each of these gives the states their final numbers, and returns their names if they need any.
  std::vector<std::string> order_by_number(std::span<const std::uint64_t> numbers);
  std::vector<std::string> order_by_row(Source source);

  /// A plain number below kMaxStates stands for itself, and these count on from there.
  std::deque<Name> names_;
  std::unordered_map<std::string_view, State> stand_ins_;
};

/// Aligns a square matrix's rows with its columns by their names. Either may lack them.
class NamedMatrix {
 public:
  /// `columns` is empty or has `width` names.
  NamedMatrix(std::vector<std::string> columns, std::size_t width, std::uint32_t line = 0);

  /// `Cell` is a double or the text of one.
  template <class Cell>
  void add_row(std::optional<std::string_view> name, std::span<const Cell> cells,
               std::uint32_t line = 0);
  [[nodiscard]] Chain finish(std::optional<Entries> entries) &&;

 private:
  void index_columns();
  [[nodiscard]] std::optional<State> column_named(std::string_view name) const;
  void align_first_row(std::string_view name);
  /// Nothing for a row of totals.
  std::optional<State> place_of_row(std::optional<std::string_view> name);

  NamedTransitions transitions_;
  std::vector<std::string> columns_;
  std::size_t width_;
  std::uint32_t heading_line_;
  std::unordered_map<std::string, State> place_of_name_;
  std::vector<bool> has_row_;
  State rows_ = 0;
  bool are_rows_aligned_ = false;
  /// Where the rows name the states, and the columns follow them.
  std::vector<std::string> row_names_;
  /// The number of the first row, if an index only counts them.
  std::optional<State> first_index_;
  bool has_totals_ = false;
};

}  // namespace knightwalk::model_detail
