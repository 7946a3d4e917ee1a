#include "report/src/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "knightwalk/base/character_reader.hpp"

namespace knightwalk::report_detail {

namespace {

void append_csv(std::string& line, const Value& value) {
  const std::string& text = value.text();
  const auto needs_quotes = [](char c) { return c == ',' || c == '"' || c == '\r' || c == '\n'; };
  const bool is_text = value.kind() == Value::Kind::text;
  // A spreadsheet would take the moves "-1:0" for a formula. Parsers of moves skip the space.
  const bool like_a_formula =
      is_text && std::string_view("=+-@\t\r").find(text[0]) != std::string_view::npos;
  if (!like_a_formula && (!is_text || std::none_of(text.begin(), text.end(), needs_quotes))) {
    line += text;
    return;
  }
  line += like_a_formula ? "\" " : "\"";
  for (const char letter : text) line.append(letter == '"' ? 2 : 1, letter);
  line += '"';
}

void append_json(std::string& json, const Value& value) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (value.kind() == Value::Kind::literal || value.kind() == Value::Kind::nullable) {
    json += value.text().empty() ? std::string_view("null") : value.text();
  } else if (std::all_of(value.text().begin(), value.text().end(), is_plain)) {
    json.append("\"").append(value.text()).append("\"");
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

std::string text_line(const Fields& row) {
  std::string line;
  for (const Field& field : row) {
    const std::string& text = field.value.text();
    const std::size_t padding =
        std::max({field.style.width, field.name.size(), text.size()}) - text.size();
    const std::size_t before = field.style.align == Align::right ? padding : 0;
    line.append(before, ' ').append(text).append(padding - before + 2, ' ');
  }
  return line.erase(line.find_last_not_of(' ') + 1) += '\n';
}

std::string text_table(std::vector<Fields> rows) {
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    std::size_t width = 0;
    for (const Fields& row : rows) width = std::max(width, row[column].value.text().size());
    for (Fields& row : rows) row[column].style.width = width;
  }
  std::string text = text_line(headings(rows.front()));
  for (const Fields& row : rows) text += text_line(row);
  return text;
}

std::string csv_line(const Fields& row) {
  std::string line;
  line.reserve(16 * row.size());
  for (int added = 0, newest = 0; added <= newest; ++added) {
    for (const Field& field : row) {
      newest = std::max(newest, field.style.added);
      if (field.style.added != added) continue;
      append_csv(line, field.value);
      line += ',';
    }
  }
  line.back() = '\n';
  return line;
}

std::string json_members(const Fields& fields, std::string_view separator) {
  std::string json;
  json.reserve(32 * fields.size());
  for (const Field& field : fields) {
    if (field.value.text().empty() && field.value.kind() != Value::Kind::nullable) continue;
    if (!json.empty()) json += separator;
    append_json(json.append("\"").append(field.name).append("\": "), field.value);
  }
  return json;
}

Value json_object(const Fields& fields) {
  return literal(fmt::format("{{{}}}", json_members(fields)));
}

Value json_strings(const std::vector<std::string>& texts) {
  std::string json = "[";
  for (const std::string& text : texts) append_json(json += json.size() > 1 ? ", " : "", text);
  return literal(json + ']');
}

Value json_objects(const std::vector<Fields>& rows) {
  std::string json;
  for (const Fields& row : rows)
    json.append(json.empty() ? "" : ",\n    ") += json_object(row).text();
  return literal(fmt::format("[\n    {}]", json));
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
