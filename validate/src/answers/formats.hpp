/// Each hands over the records of a whole file, and throws std::invalid_argument for a fault on the
/// line that it has just read.
#pragma once

#include "answers/columns.hpp"
#include "answers/line_reader.hpp"

namespace knightwalk {

void read_table(LineReader& lines, const TakeRecord& take);

/// An object with a list `cases`, or a list alone, of objects.
void read_json(LineReader& lines, const TakeRecord& take);

}  // namespace knightwalk
