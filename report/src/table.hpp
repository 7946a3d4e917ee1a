/// A table of columns says how one kind of row is written in every format.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/base/setting.hpp"
#include "knightwalk/report/value.hpp"

namespace knightwalk::report_detail {

/// A set of formats. The first six are the bits of Format's values. kHtmlCsv is the file that a
/// table in an HTML report links to, and kArrays the flat cases that a program is handed.
using Formats = unsigned;
inline constexpr Formats kText = 1, kJson = 2, kCsv = 4, kJunit = 8, kLatex = 16, kMarkdown = 32;
inline constexpr Formats kHtmlCsv = 64, kArrays = 128, kAll = 255;
/// An HTML report's tables have the columns of LaTeX and Markdown.
inline constexpr Formats kHtml = kLatex | kMarkdown, kPage = kHtml | kHtmlCsv;
inline constexpr Formats kPlain = kText | kJunit, kData = kJson | kCsv | kArrays;
/// These have room only for rows, so their verdict goes to the remarks.
inline constexpr Formats kFlat = kCsv | kHtml | kArrays;

enum class Align { left, right };

struct Style {
  Formats formats = kAll;
  /// In a text table. It is fixed beforehand, so that rows can be written as they come.
  std::size_t width = 0;
  Align align = Align::left;
  /// CSV sorts its columns by this, so that scripts that count columns keep working. Each new
  /// column takes the next number.
  int added = 0;
  friend bool operator==(const Style&, const Style&) = default;
};

/// As Style::added, for the columns of lattices and random traps.
inline constexpr int kLatticeColumns = 3;
/// The same for those that name a reward, and for those that only totals and the horizon ever have.
inline constexpr int kRewardColumns = 5;
inline constexpr int kTotalColumns = 6;
inline constexpr Style kLog10{.formats = kData | kHtmlCsv, .added = 1};

template <class Row>
struct Column {
  std::string_view name;
  Style style;
  std::function<Value(const Row&)> value;
  /// Whether it depends only on the model and the start, and so can be cached.
  bool is_per_start = false;
};

/// A name may appear more than once, where formats differ in its digits or its place.
template <class Row>
using Table = std::vector<Column<Row>>;

/// A column's value in one row.
struct Field {
  std::string_view name;
  Value value{};
  Style style{};
};
using Fields = std::vector<Field>;

/// The columns that show in any of `formats`. Without a row, their values are empty.
template <class Row>
[[nodiscard]] Fields fields_of(const Table<Row>& table, Formats formats, const Row* row = nullptr) {
  Fields fields;
  fields.reserve(table.size());
  for (const Column<Row>& column : table) {
    if ((column.style.formats & formats) == 0) continue;
    fields.push_back({column.name, row != nullptr ? column.value(*row) : Value(), column.style});
  }
  return fields;
}

template <class Row>
[[nodiscard]] Fields fields_of(const Table<Row>& table, Formats formats, const Row& row) {
  return fields_of(table, formats, &row);
}

[[nodiscard]] Fields joined(Fields first, const Fields& second);

/// Without the fields that none of `formats` shows.
[[nodiscard]] Fields shown_in(Formats formats, Fields row);

[[nodiscard]] inline Value null() { return Value(Value::Kind::null); }
/// Empty for 0.
[[nodiscard]] inline Value if_any(std::uint64_t count) { return count > 0 ? count : Value(); }
/// These three are plain numbers in JSON. A real has that many significant digits, or all.
[[nodiscard]] inline Value integer(std::int64_t whole) {
  return Value(Value::Kind::integer, whole);
}
[[nodiscard]] Value real(std::optional<double> number, int digits = 0);
[[nodiscard]] Value fixed(std::optional<double> number, int decimals);
/// Rounded to that many significant digits, or not at all.
[[nodiscard]] Value significant(std::optional<Probability> number, std::optional<int> digits);
/// A probability that is spelled already.
[[nodiscard]] Value decimal(std::string digits);
/// The logarithm of a row's main probability, for readers that parse 1e-400 as 0. It has the same
/// bits on every machine, and is null unless the probability is positive and finite.
[[nodiscard]] Value log10_of(Probability value);

/// An object leaves out the missing values.
[[nodiscard]] Value object_of(const Fields& fields);
[[nodiscard]] Value table_of(const std::vector<Fields>& rows);
[[nodiscard]] Value list_of(const std::vector<std::string>& messages);

/// Our own words, which may name options in backticks.
[[nodiscard]] Value message(std::string text);
/// For another's words inside a message, such as a compiler's, whose backticks name no options.
[[nodiscard]] std::string verbatim(std::string_view text);
/// These turn a message, or all those in a tree, into plain text.
[[nodiscard]] std::string spell_text(std::string_view message, const Spelling& spelling);
[[nodiscard]] Value spell(const Value& value, const Spelling& spelling);

}  // namespace knightwalk::report_detail
