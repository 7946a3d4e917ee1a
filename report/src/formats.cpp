#include "report/src/formats.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

#include "knightwalk/base/character_reader.hpp"

namespace knightwalk::report_detail {
namespace {

void append_csv(std::string& line, const Value& value) {
  if (value.kind() != Value::Kind::text) return value.append_to(line);
  const std::string_view text = value.given_text();
  const auto needs_quotes = [](char c) { return c == ',' || c == '"' || c == '\r' || c == '\n'; };
  // A spreadsheet would take the moves "-1:0" for a formula. Parsers of moves skip the space.
  const bool like_a_formula = std::string_view("=+-@\t\r").find(text[0]) != std::string_view::npos;
  if (!like_a_formula && std::ranges::none_of(text, needs_quotes)) return value.append_to(line);
  line += like_a_formula ? "\" " : "\"";
  for (const char letter : text) line.append(letter == '"' ? 2 : 1, letter);
  line += '"';
}

void append_json(std::string& json, const Value& value);

void append_items(std::string& json, const Value& list, std::string_view separator) {
  for (const Value::Member& item : list.members())
    append_json(json += &item == list.members().data() ? "" : separator, item.value);
  json += ']';
}

void append_json(std::string& json, const Value& value) {
  using enum Value::Kind;
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };

  if (value.kind() == list) return append_items(json += '[', value, ", ");
  if (value.kind() == table) return append_items(json += "[\n    ", value, ",\n    ");
  if (value.kind() == object) {
    json += '{';
    for (const Value::Member& member : value.members())
      append_member(json, member.name, member.value);
    json += '}';
  } else if (value.is_empty()) {
    json += "null";
  } else if (value.kind() < count) {
    value.append_to(json);
  } else if (std::ranges::all_of(value.given_text(), is_plain)) {
    value.append_to(json += '"');
    json += '"';
  } else {
    // A file's name need not be UTF-8.
    json +=
        nlohmann::json(value.text()).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
}

}  // namespace

Fields headings(Fields row) {
  for (Field& field : row) field.value = field.name;
  return row;
}

std::string on_one_line(std::string text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = [&](std::size_t next) { return static_cast<unsigned char>(text[at + next]); };
    if (byte(0) < ' ' || byte(0) == 0x7F) text[at] = ' ';
    if (byte(0) == 0xC2 && (byte(1) & 0xE0U) == 0x80)
      text.replace(at, 2, " ");  // U+0080 to U+009F.
  }
  return text;
}

std::size_t display_width(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return text.size();
  // fmt knows the wide characters, but gives a column to each accent from U+0300 to U+033F.
  const std::size_t padding = fmt::formatted_size("{:{}}", text, text.size()) - text.size();
  return text.size() -
         std::min<std::size_t>(text.size(), padding + std::ranges::count(text, '\xCC'));
}

std::string text_line(const Fields& row) {
  std::string line;
  for (const Field& field : row) {
    const bool is_number = field.value.is_number();
    const std::string text = is_number ? field.value.text() : on_one_line(field.value.text());
    const std::size_t width = is_number ? text.size() : display_width(text);
    const std::size_t padding = std::max({field.style.width, field.name.size(), width}) - width;
    const std::size_t before = field.style.align == Align::right ? padding : 0;
    line.append(before, ' ').append(text).append(padding - before + 2, ' ');
  }
  return line.erase(line.find_last_not_of(' ') + 1) += '\n';
}

std::string text_table(std::vector<Fields> rows) {
  for (Fields& row : rows) row = shown_in(kText, std::move(row));
  rows.insert(rows.begin(), headings(rows.front()));
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    std::size_t width = 0;
    for (const Fields& row : rows) width = std::max(width, display_width(row[column].value.text()));
    for (Fields& row : rows) {
      row[column].style.width = width;
      row[column].name = {};  // Its bytes may be more than its width.
    }
  }
  std::string text;
  for (const Fields& row : rows) text += text_line(row);
  return text;
}

std::string csv_line(const Fields& row, const Fields& settings) {
  std::string line;
  line.reserve(16 * row.size());
  for (int added = 0, newest = 0; added <= newest; ++added) {
    for (const Fields* fields : {&row, &settings}) {
      for (const Field& field : *fields) {
        newest = std::max(newest, field.style.added);
        if (field.style.added != added) continue;
        append_csv(line, field.value);
        line += ',';
      }
    }
  }
  line.back() = '\n';
  return line;
}

void append_member(std::string& json, std::string_view name, const Value& value,
                   std::string_view separator) {
  if (value.kind() == Value::Kind::missing) return;
  if (json.back() != '{') json += separator;
  append_json(json.append("\"").append(name).append("\": "), value);
}

std::string xml_text(std::string_view text) {
  std::stringbuf bytes{std::string(text)};
  CharacterReader decoder(bytes);
  std::string xml;
  while (const auto character = decoder.next()) {
    const auto code = static_cast<std::uint32_t>(*character);
    const bool is_legal =
        code >= 0x20 && code < 0x110000 && (code < 0xD800 || code > 0xDFFF) && code / 2 != 0x7FFF;
    if (code == '\n' ||
        (code >= ' ' && code <= '~' && code != '<' && code != '>' && code != '&' && code != '"')) {
      xml += static_cast<char>(code);
    } else {
      xml += fmt::format("&#{};", is_legal ? code : 0xFFFD);
    }
  }
  return xml;
}

}  // namespace knightwalk::report_detail
