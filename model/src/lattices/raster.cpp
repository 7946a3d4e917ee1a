// Esri ASCII rasters.
#include <fmt/format.h>

#include <cmath>
#include <map>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/table.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/lattices/cell_formats.hpp"

namespace knightwalk::model_detail {
namespace {

bool is_no_data(double value, double mark) {
  if (std::isnan(mark)) return std::isnan(value);
  // A header may spell the least float with fewer digits than the cells do.
  return value == mark || (std::abs(mark) > 1e30 && std::abs(value / mark - 1) <= 1e-6);
}

}  // namespace

bool is_raster_key(std::string_view line) {
  const std::vector<std::string> words = split(line, " \t");
  return words.size() == 2 &&
         is_among(words[0],
                  "|ncols|nrows|xllcorner|xllcenter|yllcorner|yllcenter|cellsize|dx|dy|"
                  "nodata_value|");
}

void read_raster(Lines& lines, CellMatrix& matrix) {
  lines.allow_line_bytes(kMaxRowBytes);
  std::map<std::string, std::string> header{{"nodata_value", "-9999"}};
  while (lines.next_data() && is_raster_key(lines.text())) {
    const Fields words = lines.words();
    header[folded(words.front())] = words.back();
  }
  for (const char* key : {"nrows", "ncols"}) {
    if (!header.contains(key))
      throw BadInput(fmt::format("the raster's header has no {}; add it", key));
    matrix.shape.push_back(static_cast<std::int64_t>(parse_count(header[key], key, 1, kMaxSide)));
  }
  const std::optional<double> missing = number_in(header["nodata_value"]);
  if (!missing) throw BadInput("the raster's NODATA_value is no number; give one, such as -9999");
  const std::int64_t cells = matrix.shape[0] * matrix.shape[1];
  for (; !lines.text().empty(); lines.next()) {
    for (const std::string_view word : lines.words()) {
      const std::optional<double> value = number_in(word);
      const bool is_missing = value && is_no_data(*value, *missing);
      if (std::ssize(matrix.blocked) == cells)
        throw BadInput("there are more values than nrows times ncols; correct the header");
      if (value && (is_missing || !std::isnan(*value))) {
        matrix.add(is_missing ? 0 : *value, is_missing);
      } else {
        matrix.add(word);
      }
    }
  }
  if (std::ssize(matrix.blocked) == cells) return;
  throw BadInput(
      fmt::format("the raster ends after {} of its {} values, so it is cut short; export it again",
                  grouped(matrix.blocked.size()), grouped(cells)));
}

}  // namespace knightwalk::model_detail
