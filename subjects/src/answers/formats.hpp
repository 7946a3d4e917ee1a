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
  std::function<void(const Record&, std::int64_t line)> take;
  /// Told that a line holds numbers, but was read as something such as "a title" or "a comment".
  std::function<void(std::string_view kind, std::int64_t line)> pass_over;
};

/// A fault on a line before the one that was read last.
struct LineError : BadInput {
  LineError(std::int64_t at, const std::string& fault) : BadInput(fault), line(at) {}
  std::int64_t line;
};

/// Tables, and for answers also the cases in the prose or the code around them.
void read_table(LineReader& lines, const RecordSink& sink);
/// One value or, as in JSON Lines, several. A case is an object, or a list of five values, at any
/// depth.
void read_json(LineReader& lines, const RecordSink& sink);

}  // namespace knightwalk::subjects_detail
