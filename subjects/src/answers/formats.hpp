/// The readers of each format. Each hands over the records of a whole file, and throws
/// std::invalid_argument for a fault on the line that it has just read.
#pragma once

#include <functional>
#include <string_view>

#include "knightwalk/base/errors.hpp"
#include "subjects/src/answers/columns.hpp"
#include "subjects/src/answers/line_reader.hpp"

namespace knightwalk::subjects_detail {

struct RecordSink {
  FileKind kind;
  /// May throw BadInput.
  std::function<void(const Record&)> take;
  /// Told that the line just read holds numbers, but was read as "a title" or "a comment".
  std::function<void(std::string_view kind)> pass_over;
};

void read_table(LineReader& lines, const RecordSink& sink);
/// A list of cases, alone or as the member `cases`. Each is an object, or a list of five values.
void read_json(LineReader& lines, const RecordSink& sink);

}  // namespace knightwalk::subjects_detail
