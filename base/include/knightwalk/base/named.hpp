/// Tables that tie values to the names users type, so each name is written once.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk {

template <class Value>
struct Named {
  std::string_view name;
  Value value;
};

/// "a, b or c", for help texts and errors.
template <class Table>
[[nodiscard]] std::string choices(const Table& table) {
  std::vector<std::string_view> names;
  names.reserve(table.size());
  for (const auto& entry : table) names.push_back(entry.name);
  return alternatives(names);
}

/// Ignores letter case. An unknown name throws std::invalid_argument, listing the known ones.
template <class Table>
[[nodiscard]] auto value_named(const Table& table, std::string_view name, std::string_view kind) {
  for (const auto& entry : table) {
    if (folded(entry.name) == folded(name)) return entry.value;
  }
  throw BadInput("unknown " + std::string(kind) + " " + in_quotes(name) + "; choose " +
                 choices(table));
}

/// The first name of `value`.
template <class Table, class Value>
[[nodiscard]] std::string_view name_in(const Table& table, const Value& value) {
  for (const auto& entry : table) {
    if (entry.value == value) return entry.name;
  }
  throw std::logic_error("a value has no name");
}

}  // namespace knightwalk
