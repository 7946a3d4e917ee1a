/// Costs and conductances may be in the thousands, where a mark before three digits is ambiguous.
#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "knightwalk/base/table.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk::model_detail {

class Grouping {
 public:
  /// Where semicolons separate, a point may group digits, and elsewhere a comma; unless some number
  /// of the table shows that the mark is a decimal one.
  explicit Grouping(const Table& table) : mark_(table.separator() == ';' ? '.' : ',') {
    const auto is_decimal = [&](const std::string& field) {
      return field.find(mark_) != std::string::npos && is_number(field) && !may_group(field);
    };
    for (std::size_t at = 0; at < std::min<std::size_t>(table.rows_at_hand(), 100); ++at)
      is_decimal_ = is_decimal_ || std::ranges::any_of(table.row(at), is_decimal);
  }

  /// Returns the field.
  [[nodiscard]] std::string_view checked(std::string_view field) const {
    if (is_decimal_ || !may_group(field)) return field;
    throw BadInput(fmt::format(
        "{} may be thousands or a fraction; write thousands without a mark, or add a digit to the "
        "fraction",
        in_quotes(field)));
  }

 private:
  [[nodiscard]] bool may_group(std::string_view field) const {
    if (field.starts_with('-')) field.remove_prefix(1);
    return field.size() >= 5 && field.size() <= 7 && field[field.size() - 4] == mark_ &&
           field.front() != '0' &&
           std::ranges::count_if(field, [](char c) { return c < '0' || c > '9'; }) == 1;
  }

  char mark_;
  bool is_decimal_ = false;
};

}  // namespace knightwalk::model_detail
