/// The readers of each format. Each hands over the records of a whole file, and throws
/// std::invalid_argument for a fault on the line that it has just read.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "knightwalk/base/lines.hpp"
#include "knightwalk/base/npy.hpp"
#include "knightwalk/model/model.hpp"
#include "subjects/src/answers/columns.hpp"

namespace knightwalk::subjects_detail {

struct RecordSink {
  FileKind kind;
  /// May throw BadInput.
  std::function<void(const Record&, std::int64_t line)> take;
  /// Told that a line holds numbers, but was read as something such as "a title" or "a comment".
  std::function<void(std::string_view kind, std::int64_t line)> pass_over;
  /// The model whose states a vector lists, and whose constants may be columns, if one is given.
  const Model* states = nullptr;

  [[nodiscard]] bool takes_vectors() const {
    return kind == FileKind::answers && states != nullptr;
  }
};

/// Tables, and for answers also the cases in the prose or the code around them.
void read_table(Lines& lines, const RecordSink& sink);
/// One value or, as in JSON Lines, several. A case is an object, or a list of five values, at any
/// depth.
void read_json(Lines& lines, const RecordSink& sink);
/// Tells JSON from source code, and from a table whose title or first row is in brackets.
[[nodiscard]] bool is_at_json(Lines& lines);

/// A vector that is all numbers, but not one for each state.
struct WrongLength : BadInput {
  WrongLength(const std::string& message, std::uint64_t count) : BadInput(message), values(count) {}
  std::uint64_t values;
};

/// Values for the sink's states, which it must have. In an array, a value's place is its line.
void read_vector(Lines& lines, const RecordSink& sink);
void read_vector(const NpyArray& array, const RecordSink& sink);
/// Whether nothing at the top of the file names the columns or the values of a case.
[[nodiscard]] bool is_at_vector(Lines& lines, const Model& given);

/// By whichever of those readers suits the text.
inline void read_any_text(Lines& lines, const RecordSink& sink) {
  if (sink.takes_vectors() && is_at_vector(lines, *sink.states)) return read_vector(lines, sink);
  (is_at_json(lines) ? read_json : read_table)(lines, sink);
}

/// Hands over each case with the number of its test in `inputs`, from 1, in place of a line.
/// Returns warnings. Throws BadInput, naming the file, for one without its partner, or that cannot
/// be read.
std::vector<std::string> read_test_folder(
    const std::filesystem::path& folder, std::vector<std::string>& inputs,
    const std::function<void(const Record&, std::int64_t)>& take);

/// Whether a line of text may have been meant as a case, however it is punctuated. It goes by the
/// line alone, so that moving a row never changes what becomes of it.
[[nodiscard]] bool could_be_a_case(std::string_view line);

/// Whether a line that was not understood still seems to claim a probability for some case. It is a
/// looser test, for lines that would otherwise be passed over.
[[nodiscard]] bool may_state_a_result(std::string_view line);

}  // namespace knightwalk::subjects_detail
