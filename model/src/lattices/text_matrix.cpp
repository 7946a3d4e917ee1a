#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/lattices/hazard_matrix.hpp"

namespace knightwalk::model_detail {
namespace {

using Words = std::vector<std::string_view>;

/// NaN for the words that stand for a missing number.
std::optional<double> number_in(std::string_view text) {
  double value = 0;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), value);
  if (result.ec == std::errc() && result.ptr == text.data() + text.size()) return value;
  const std::string word = folded(text);
  if (word == "na" || word == "#n/a") return std::nan("");
  if (word == "true" || word == "false") return word == "true" ? 1 : 0;
  const std::optional<Probability> other = parse_probability(word);
  if (!other) return std::nullopt;
  // One that is too small for a double must not pass for 0.
  return other->fits_double() ? other->to_double() : kLeastHazard / 10;
}

double hazard_in(std::string_view text) {
  const std::optional<double> value = number_in(text);
  if (value && !std::isnan(*value)) return *value;
  throw BadInput(fmt::format(
      "{} is no hazard; give each cell a chance from 0 to 1, and block cells with --blocked",
      text.empty() ? "an empty field" : in_quotes(text)));
}

constexpr std::string_view kRasterKeys =
    " ncols nrows xllcorner xllcenter yllcorner yllcenter cellsize dx dy nodata_value ";

bool is_raster_key(Lines& lines) {
  const Words words = lines.text().starts_with('"') ? Words() : lines.fields();
  return words.size() == 2 &&
         kRasterKeys.find(fmt::format(" {} ", folded(words[0]))) != std::string_view::npos;
}

HazardMatrix read_raster(Lines& lines) {
  std::map<std::string, std::string> header{{"nodata_value", "-9999"}};
  for (; is_raster_key(lines); lines.next()) {
    const Words words = lines.fields();
    header[folded(words[0])] = words[1];
  }
  HazardMatrix matrix;
  for (const char* key : {"nrows", "ncols"}) {
    if (!header.contains(key))
      throw BadInput(fmt::format("the raster's header has no {}; add it", key));
    matrix.shape.push_back(static_cast<std::int64_t>(parse_count(header[key], key, 1, kMaxSide)));
  }
  const std::optional<double> missing = number_in(header["nodata_value"]);
  if (!missing) throw BadInput("the raster's NODATA_value is no number; give one, such as -9999");
  const std::int64_t cells = matrix.shape[0] * matrix.shape[1];
  for (; !lines.text().empty(); lines.next()) {
    for (const std::string_view word : lines.fields()) {
      const std::optional<double> value = number_in(word);
      // A header may spell the least float with fewer digits than the cells do.
      const bool is_missing = value && (std::isnan(*missing) ? std::isnan(*value)
                                                             : std::abs(*value - *missing) <=
                                                                   1e-6 * std::abs(*missing));
      if (std::ssize(matrix.blocked) == cells)
        throw BadInput("there are more values than nrows times ncols; correct the header");
      matrix.add(is_missing ? 0 : hazard_in(word), is_missing);
    }
  }
  if (std::ssize(matrix.blocked) == cells) return matrix;
  throw BadInput(
      fmt::format("the raster ends after {} of its {} values, so it is cut short; export it again",
                  grouped(matrix.blocked.size()), grouped(cells)));
}

/// A decimal comma comes with semicolons or tabs.
char separator_of(std::string_view line) {
  for (const char separator : {';', '\t', ','}) {
    if (line.find(separator) != std::string_view::npos) return separator;
  }
  return ' ';
}

/// Without the brackets of a printed array.
Words row_of(Lines& lines, char separator) {
  Words words = lines.fields(separator);
  for (std::string_view& word : words) {
    word.remove_prefix(std::min(word.find_first_not_of("[ "), word.size()));
    word.remove_suffix(word.size() - (word.find_last_not_of("] ") + 1));
  }
  if (separator == ' ') std::erase(words, "");
  while (!words.empty() && words.back().empty()) words.pop_back();
  return words;
}

/// Names, or the numbers of the columns as pandas writes them.
bool is_header(const Words& words) {
  const std::size_t first = words.front().empty() ? 1 : 0;
  bool has_numbers = false;
  bool counts_up = true;
  const double origin = number_in(words[first]) == 1.0 ? 1 : 0;
  for (std::size_t i = first; i < words.size(); ++i) {
    has_numbers |= number_in(words[i]).has_value();
    counts_up &= number_in(words[i]) == origin + static_cast<double>(i - first);
  }
  return !has_numbers || (counts_up && (first == 1 || number_in(words.back()) > 1.0));
}

HazardMatrix read_rows(Lines& lines) {
  if (lines.text() == "0,1")
    throw BadInput(
        "0,1 may be hazards, or pandas' names for two columns; write 0.0,1.0, or remove it");
  const char separator = separator_of(lines.text());
  std::size_t names = 0;
  bool has_row_names = false;
  if (const Words first = row_of(lines, separator); !first.empty() && is_header(first)) {
    names = first.size();
    has_row_names = first.front().empty();
    lines.next_data();
  }
  HazardMatrix matrix{.shape = {0, 0}, .hazards = {}, .blocked = {}};
  for (; !lines.text().empty(); lines.next_data()) {
    const Words words = row_of(lines, separator);
    if (words.empty()) continue;
    // R's write.table gives the rows' names no heading.
    if (names > 0 && matrix.shape[0] == 0)
      has_row_names |= words.size() == names + 1 || !number_in(words.front());
    const std::span values = std::span(words).subspan(has_row_names ? 1 : 0);
    if (++matrix.shape[0] == 1) matrix.shape[1] = std::ssize(values);
    if (std::ssize(values) != matrix.shape[1]) {
      throw BadInput(fmt::format("it has {}, but the first row has {}; give each cell one",
                                 counted(values.size(), "value"), matrix.shape[1]));
    }
    for (const std::string_view word : values) matrix.add(hazard_in(word));
  }
  if (matrix.blocked.empty()) throw BadInput("the file holds no hazards; give a row of numbers");
  return matrix;
}

}  // namespace

HazardMatrix read_text_matrix(Lines& lines) {
  lines.allow_line_bytes(std::size_t{1} << 26U);
  lines.next_data();
  return is_raster_key(lines) ? read_raster(lines) : read_rows(lines);
}

}  // namespace knightwalk::model_detail
