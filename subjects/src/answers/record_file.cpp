#include "subjects/src/answers/record_file.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <fstream>
#include <system_error>
#include <utility>

#include "knightwalk/base/files.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/model/parse.hpp"
#include "subjects/src/answers/case_like.hpp"
#include "subjects/src/answers/formats.hpp"
#include "subjects/src/tokens.hpp"

namespace knightwalk::subjects_detail {
namespace {

Board size_in(const Record& record, const AnswerContext& context) {
  if (!record[Role::rows].empty() || !record[Role::cols].empty()) {
    return {
        static_cast<int>(parse_count(record[Role::rows], "the number of rows", 1, kMaxSide)),
        static_cast<int>(parse_count(record[Role::cols], "the number of columns", 1, kMaxSide))};
  }
  if (!record[Role::size].empty()) return parse_board(record[Role::size]);
  if (!context.board)
    throw BadInput("it gives no size of the board; add a column n, or give `board` or `chain`");
  return {context.board->rows(), context.board->cols()};
}

std::uint64_t fingerprint_in(const std::string& text) {
  std::uint64_t fingerprint = 0;
  const char* const end = text.data() + text.size();
  if (text.empty() ||
      (text[0] == 'h' && std::from_chars(text.data() + 1, end, fingerprint, 16).ptr == end)) {
    return fingerprint;
  }
  throw BadInput(fmt::format(
      "{} is no fingerprint of a board; remove the column 'blocked', and give `board_file`",
      in_quotes(text)));
}

bool is_same_transposed(const Board& board, const Moves& moves) {
  std::vector<Move> swapped(moves.list().begin(), moves.list().end());
  for (Move& move : swapped) std::swap(move.rows, move.cols);
  return board == Board(board.rows()) && Moves(swapped) == moves;
}

/// A chain or a lattice, which a row cannot describe.
const Board& given_board(const Record& record, const AnswerContext& context) {
  const auto fits = [&](const Board& board) {
    if (record[Role::chain].starts_with('h') &&
        fingerprint_in(record[Role::chain]) != board.fingerprint())
      return false;
    if (board.chain() != nullptr || (record[Role::rows] + record[Role::size]).empty()) return true;
    const Board size = size_in(record, context);
    return size.rows() == board.rows() && size.cols() == board.cols() &&
           (size.dimensions() == 2 || size.layers() == board.layers());
  };
  const std::span<const Board> given =
      context.board ? std::span(&*context.board, 1) : std::span(context.lattices);
  const auto found = std::find_if(given.begin(), given.end(), fits);
  if (found == given.end()) {
    throw BadInput(
        "it is for a chain or a lattice that is not the one given here; give the options that "
        "describe it, such as `chain`, `target` or `edges`");
  }
  if (std::any_of(found + 1, given.end(), fits))
    throw BadInput("it fits more than one of the boards that are given; give one at a time");
  return *found;
}

Start named_start(const Record& record, const Board& board, const Moves& moves) {
  const auto cell = [&](Role row, Role col) {
    const auto read = [&](Role role, std::string_view what) {
      return static_cast<int>(parse_count(record[role], what, 0, kMaxSide));
    };
    const Cell at{read(row, "the row"), read(col, "the column")};
    return board.dimensions() == 3 ? Start(at.row, at.col, read(Role::layer, "the layer")) : at;
  };
  if (!record[Role::row].empty() || (record[Role::start].empty() && record[Role::x].empty())) {
    return cell(Role::row, Role::col);
  }
  if (record[Role::start].empty()) {
    if (is_same_transposed(board, moves)) return cell(Role::x, Role::y);
    throw BadInput(
        "x and y may mean row and column or the reverse, which matters on this board; name them "
        "row and col");
  }
  const std::vector<StartRule> rules = StartRule::parse(record[Role::start], board);
  const std::optional<Start> start = rules.size() == 1 ? rules.front().on(board) : std::nullopt;
  if (!start) throw BadInput("one answer cannot be for all starts; name a cell, or uniform");
  return *start;
}

}  // namespace

void open_record_file(const std::filesystem::path& path, FileKind kind,
                      const std::function<void(std::streambuf&)>& read) {
  std::error_code cause;
  if (const auto bytes = std::filesystem::file_size(path, cause);
      !cause && bytes > kMaxAnswerBytes) {
    throw BadInput(fmt::format("{} is larger than 1 GB; split it", in_quotes(path.string())));
  }
  if (std::filebuf file; file.open(path, std::ios::in | std::ios::binary) != nullptr) {
    try {
      return read(file);
    } catch (const std::ios::failure& failure) {
      cause = failure.code();
    } catch (const BadInput&) {
      refuse_other_formats(path, "save it as CSV or JSON");
      throw;
    }
  } else {
    cause.assign(errno, std::generic_category());
  }
  throw BadInput(fmt::format("cannot read the {} file {} ({}); check the path",
                             kind == FileKind::answers ? "answers" : "results",
                             in_quotes(path.string()), cause.message()));
}

std::vector<std::string> read_records(
    std::streambuf& bytes, const std::string& name, FileKind kind,
    const std::function<void(const Record&, std::int64_t line)>& take) {
  std::vector<std::string> warnings;
  std::uint64_t unlisted = 0;
  std::int64_t last_warned = 0;
  const auto pass_over = [&](std::string_view read_as, std::int64_t line) {
    constexpr std::size_t kMostListed = 5;
    if (std::exchange(last_warned, line) == line) return;
    if (warnings.size() < kMostListed) {
      warnings.push_back(
          fmt::format("line {} of {} holds numbers, but was read as {} and not judged", line,
                      in_quotes(name), read_as));
    } else {
      warnings.resize(kMostListed + 1);
      warnings.back() = fmt::format("the same goes for {} after that", counted(++unlisted, "line"));
    }
  };
  LineReader lines(bytes, [&](std::string_view comment, std::int64_t line) {
    if (could_be_a_case(comment) || may_state_a_result(comment)) pass_over("a comment", line);
  });
  const auto take_on_its_line = [&](const Record& record, std::int64_t line) {
    try {
      take(record, line);
    } catch (const std::invalid_argument& error) {
      throw LineError(line, error.what());
    }
  };
  try {
    (lines.is_at_json() ? read_json : read_table)(lines, {kind, take_on_its_line, pass_over});
  } catch (const LineError& error) {
    refuse_line(name, error.line, error.what() + lines.encoding_hint());
  } catch (const std::invalid_argument& error) {
    refuse_line(name, lines.line_number(), error.what() + lines.encoding_hint());
  }
  return warnings;
}

void refuse_line(const std::string& name, std::int64_t line, std::string_view fault) {
  throw BadInput(fmt::format("line {} of {}: {}", line, in_quotes(name), fault));
}

BoardAndPiece board_in(const Record& record, const AnswerContext& context) {
  if (record[Role::chain].starts_with('h') || !context.lattices.empty() ||
      (context.board && !context.board->is_plain())) {
    const Board& board = given_board(record, context);
    const bool names_moves = !record[Role::moves].empty() && board.chain() == nullptr;
    return {board, names_moves ? parse_moves(record[Role::moves], board) : context.moves,
            board.fingerprint()};
  }
  Board board = size_in(record, context);
  const Moves moves =
      record[Role::moves].empty() ? context.moves : parse_moves(record[Role::moves]);
  std::uint64_t fingerprint = fingerprint_in(record[Role::blocked]);
  const std::optional<Board>& given = context.board;
  if (given && given->rows() == board.rows() && given->cols() == board.cols()) {
    // A file that names its piece is knightwalk's own, and would have named its holes.
    if (fingerprint == 0 && record[Role::moves].empty()) fingerprint = given->fingerprint();
    if (fingerprint == given->fingerprint()) board = *given;
  }
  return {board, moves, fingerprint};
}

Probability result_in(const std::string& text) {
  if (const std::optional<Probability> number = parse_probability(text)) return *number;
  if (is_not_finite(text)) return std::nan("");
  throw BadInput(
      fmt::format("{} cannot be read as a number; write it as 0.0625, 6.25e-2, 6.25% or 1/16",
                  in_quotes(text)));
}

Start start_in(const Record& record, const Board& board, const Moves& moves) {
  const Start start = named_start(record, board, moves);
  require_open(board, start);
  return start;
}

std::int64_t steps_in(const Record& record, const AnswerContext& context) {
  const std::string& text = record[Role::steps];
  if (text.empty() && context.steps) return *context.steps;
  if (text.empty())
    throw BadInput("it gives no number of steps; add a column k, or give one `steps`");
  if (text.size() == 3 && folded(text) == "inf") return kEndless;
  return static_cast<std::int64_t>(parse_count(text, "the number of steps", 0, kMaxSteps));
}

}  // namespace knightwalk::subjects_detail
