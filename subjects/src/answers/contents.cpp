#include "subjects/src/answers/contents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "subjects/src/answers/record_file.hpp"
#include "subjects/src/solver_notes.hpp"

namespace knightwalk {

using namespace subjects_detail;

AnswerFile::Contents::Contents(std::streambuf& bytes, std::string path, AnswerContext given)
    : name(std::move(path)), context(std::move(given)) {
  Sheet* sheet = nullptr;
  Record previous;
  const auto take = [&](const Record& record, std::int64_t line) {
    for (const Role role : {Role::size, Role::rows, Role::cols, Role::moves, Role::blocked}) {
      if (record[role] != previous[role]) sheet = nullptr;
    }
    if (sheet == nullptr) {
      sheet = &sheet_for(record);
      previous = record;
    }
    add(record, *sheet, line);
  };
  warnings = read_records(bytes, name, FileKind::answers, take);
  std::erase_if(sheets, [](const auto& entry) { return entry.second.entries.empty(); });
  if (sheets.empty()) {
    throw BadInput(fmt::format(
        "{} holds no cases; give it a row for each, under a header such as n,k,row,col,probability",
        in_quotes(name)));
  }
  for (auto& entry : sheets) sort_and_merge(entry.second);
}

AnswerFile::Contents::Sheet& AnswerFile::Contents::sheet_for(const Record& record) {
  const bool gives_size = !(record[Role::size] + record[Role::rows]).empty();
  (gives_size ? sizes.is_given : sizes.is_implied) = true;
  (record[Role::moves].empty() ? pieces.is_implied : pieces.is_given) = true;
  const auto [board, moves, fingerprint] = board_in(record, context);
  return sheets
      .try_emplace({board.rows(), board.cols(), fingerprint, to_string(moves)}, Sheet{board, moves})
      .first->second;
}

void AnswerFile::Contents::add(const Record& record, Sheet& sheet, std::int64_t line) {
  const std::int64_t steps = steps_in(record);
  const Start start = start_in(record, sheet.board, sheet.moves);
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
    refuse_line(name, again.line,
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

}  // namespace knightwalk
