#include "subjects/src/answers/contents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/model/parse.hpp"
#include "subjects/src/answers/case_like.hpp"
#include "subjects/src/answers/formats.hpp"
#include "subjects/src/solver_notes.hpp"

namespace knightwalk {

using namespace subjects_detail;

namespace {

Board size_in(const Record& record, const AnswerContext& context) {
  if (!record[Role::rows].empty() || !record[Role::cols].empty()) {
    return {
        static_cast<int>(parse_count(record[Role::rows], "the number of rows", 1, kMaxSide)),
        static_cast<int>(parse_count(record[Role::cols], "the number of columns", 1, kMaxSide))};
  }
  if (!record[Role::size].empty()) return parse_board(record[Role::size]);
  if (!context.board)
    throw BadInput("it gives no size of the board; add a column n, or give --board");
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
      "{} is no fingerprint of a board; remove the column 'blocked', and give --board-file",
      in_quotes(text)));
}

bool is_same_transposed(const Board& board, const Moves& moves) {
  std::vector<Move> swapped(moves.list().begin(), moves.list().end());
  for (Move& move : swapped) std::swap(move.rows, move.cols);
  return board == Board(board.rows()) && Moves(swapped) == moves;
}

Start start_in(const Record& record, const Board& board, const Moves& moves) {
  const auto cell = [&](Role row, Role col) {
    return Start(static_cast<int>(parse_count(record[row], "the row", 0, kMaxSide)),
                 static_cast<int>(parse_count(record[col], "the column", 0, kMaxSide)));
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
  const std::optional<Start> start = StartRule::parse(record[Role::start]).on(board);
  if (!start) throw BadInput("one answer cannot be for all starts; name a cell, or uniform");
  return *start;
}

}  // namespace

AnswerFile::Contents::Contents(std::streambuf& bytes, std::string path, AnswerContext given)
    : name(std::move(path)), context(std::move(given)) {
  std::function<void(std::string_view)> pass_over;
  LineReader lines(bytes, [&](std::string_view comment) {
    if (could_be_a_case(comment)) pass_over("a comment");
  });
  pass_over = [&](std::string_view kind) { note_skipped(lines.line_number(), kind); };
  Sheet* sheet = nullptr;
  Record previous;
  const auto take = [&](const Record& record) {
    for (const Role role : {Role::size, Role::rows, Role::cols, Role::moves, Role::blocked}) {
      if (record[role] != previous[role]) sheet = nullptr;
    }
    if (sheet == nullptr) {
      sheet = &sheet_for(record);
      previous = record;
    }
    add(record, *sheet, lines.line_number());
  };
  try {
    (lines.is_at_json() ? read_json : read_table)(lines, {take, pass_over});
  } catch (const std::invalid_argument& error) {
    refuse(lines.line_number(), error.what());
  }
  std::erase_if(sheets, [](const auto& entry) { return entry.second.entries.empty(); });
  if (sheets.empty()) {
    throw BadInput(fmt::format(
        "{} holds no cases; give it a row for each, under a header such as n,k,row,col,probability",
        in_quotes(name)));
  }
  for (auto& entry : sheets) sort_and_merge(entry.second);
}

void AnswerFile::Contents::note_skipped(std::int64_t line, std::string_view kind) {
  constexpr std::size_t kMostListed = 5;
  if (warnings.size() < kMostListed) {
    warnings.push_back(fmt::format("line {} of {} holds numbers, but was read as {} and not judged",
                                   line, in_quotes(name), kind));
  } else {
    warnings.resize(kMostListed + 1);
    warnings.back() =
        fmt::format("the same goes for {} after that", counted(++unlisted_skips_, "line"));
  }
}

AnswerFile::Contents::Sheet& AnswerFile::Contents::sheet_for(const Record& record) {
  Board board = size_in(record, context);
  const bool gives_size = !(record[Role::size] + record[Role::rows]).empty();
  (gives_size ? sizes.is_given : sizes.is_implied) = true;
  (record[Role::moves].empty() ? pieces.is_implied : pieces.is_given) = true;
  const Moves moves =
      record[Role::moves].empty() ? context.moves : parse_moves(record[Role::moves]);
  std::uint64_t fingerprint = fingerprint_in(record[Role::blocked]);
  const std::optional<Board>& given = context.board;
  if (given && given->rows() == board.rows() && given->cols() == board.cols()) {
    // A file that names its piece is knightwalk's own, and would have named its holes.
    if (fingerprint == 0 && record[Role::moves].empty()) fingerprint = given->blocked_fingerprint();
    if (fingerprint == given->blocked_fingerprint()) board = *given;
  }
  return sheets
      .try_emplace({board.rows(), board.cols(), fingerprint, to_string(moves)}, Sheet{board, moves})
      .first->second;
}

void AnswerFile::Contents::add(const Record& record, Sheet& sheet, std::int64_t line) {
  const auto steps = static_cast<std::int64_t>(
      parse_count(record[Role::steps], "the number of steps", 0, kMaxSteps));
  const Start start = start_in(record, sheet.board, sheet.moves);
  require_open(sheet.board, start);
  if (record[Role::answer].empty()) throw BadInput("it has no answer; complete or remove it");
  const std::optional<Probability> answer = parse_probability(record[Role::answer]);
  if (!answer) note_word(*notes, {sheet.board, sheet.moves, start, steps}, record[Role::answer]);
  sheet.entries.push_back({start, static_cast<std::uint32_t>(line), steps,
                           answer.value_or(std::numeric_limits<double>::quiet_NaN())});
}

void AnswerFile::Contents::sort_and_merge(Sheet& sheet) const {
  std::vector<Entry>& entries = sheet.entries;
  std::stable_sort(entries.begin(), entries.end(),
                   [](const Entry& a, const Entry& b) { return a.key() < b.key(); });
  const auto repeats = [&](const Entry& first, const Entry& again) {
    if (first.key() != again.key()) return false;
    const bool both_nan =
        std::isnan(first.answer.mantissa()) && std::isnan(again.answer.mantissa());
    if (first.answer == again.answer || both_nan) return true;
    refuse(again.line,
           fmt::format("it answers {}, but line {} answers {} to the same case; remove one",
                       to_string(again.answer), first.line, to_string(first.answer)));
  };
  entries.erase(std::unique(entries.begin(), entries.end(), repeats), entries.end());
}

const AnswerFile::Contents::Sheet* AnswerFile::Contents::sheet_of(const Board& board,
                                                                  const Moves& moves) const {
  const auto found =
      sheets.find({board.rows(), board.cols(), board.blocked_fingerprint(), to_string(moves)});
  return found != sheets.end() ? &found->second : nullptr;
}

const AnswerFile::Contents::Entry* AnswerFile::Contents::find(const Sheet* sheet, Start start,
                                                              std::int64_t steps) {
  if (sheet == nullptr) return nullptr;
  const auto key = std::tie(std::as_const(start), std::as_const(steps));
  const auto found = std::partition_point(sheet->entries.begin(), sheet->entries.end(),
                                          [&](const Entry& entry) { return entry.key() < key; });
  return found != sheet->entries.end() && found->key() == key ? &*found : nullptr;
}

void AnswerFile::Contents::refuse(std::int64_t line, std::string_view fault) const {
  throw BadInput(fmt::format("line {} of {}: {}", line, in_quotes(name), fault));
}

}  // namespace knightwalk
