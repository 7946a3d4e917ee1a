/// What files of answers and files of runs share: their formats, and the columns that name a case.
#pragma once

#include <filesystem>
#include <functional>
#include <streambuf>
#include <string>
#include <vector>

#include "knightwalk/subjects/answers.hpp"
#include "subjects/src/answers/columns.hpp"

namespace knightwalk::subjects_detail {

/// Calls `read` on the file's bytes. Throws BadInput if it is too large or cannot be read.
void open_record_file(const std::filesystem::path& path, FileKind kind,
                      const std::function<void(std::streambuf&)>& read);

/// Hands over each record with its line, and returns warnings about lines that were passed over.
/// A BadInput that `take` throws gets the line and the name.
std::vector<std::string> read_records(
    std::streambuf& bytes, const std::string& name, FileKind kind,
    const std::function<void(const Record&, std::int64_t line)>& take);

[[noreturn]] void refuse_line(const std::string& name, std::int64_t line, std::string_view fault);

struct BoardAndPiece {
  /// Without its holes, if they are not known.
  Board board;
  Moves moves;
  /// Of the holes that the record says it has.
  std::uint64_t fingerprint = 0;
};

inline constexpr auto kUnknownHoles =
    "it is for a board with holes that are not given here; name its drawing with `board_file`";

[[nodiscard]] BoardAndPiece board_in(const Record& record, const AnswerContext& context);
/// NaN for NaN or an infinity. Throws BadInput for other words, since they may mean a right number.
[[nodiscard]] Probability result_in(const std::string& text);
/// It must be an open cell.
[[nodiscard]] Start start_in(const Record& record, const Board& board, const Moves& moves);
[[nodiscard]] std::int64_t steps_in(const Record& record, const AnswerContext& context);

}  // namespace knightwalk::subjects_detail
