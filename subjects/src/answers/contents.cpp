#include "subjects/src/answers/contents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "subjects/src/answers/formats.hpp"
#include "subjects/src/answers/record_file.hpp"
#include "subjects/src/tokens.hpp"

namespace knightwalk {

using namespace subjects_detail;

AnswerFile::Contents::Contents(std::streambuf& bytes, std::string path,
                               const AnswerContext& context)
    : name(std::move(path)), reader(context) {
  fill([&](const Take& take) { return read_records(bytes, name, FileKind::answers, take); });
}

AnswerFile::Contents::Contents(const std::filesystem::path& folder, const AnswerContext& context)
    : name(folder.string()), reader(context) {
  fill([&](const Take& take) { return read_test_folder(folder, tests_, take); });
}

std::uint32_t AnswerFile::Contents::Sheet::number_of(Start start) const {
  if (start.is_uniform()) return std::numeric_limits<std::uint32_t>::max();
  const std::array extent = model.extent();
  const Cell cell = start.cell();
  return (cell.row * extent[1] + cell.col) * extent[2] + cell.layer;
}

Start AnswerFile::Contents::Sheet::start_numbered(std::uint32_t number) const {
  if (number == number_of(Start::uniform())) return Start::uniform();
  const std::array extent = model.extent();
  const int place = static_cast<int>(number) / extent[2];
  return model.middle().moved_to(
      {place / extent[1], place % extent[1], static_cast<int>(number) % extent[2]});
}

std::string AnswerFile::Contents::place_of(const Entry& entry) const {
  return tests_.empty() ? fmt::format("line {} of {}", entry.line, in_quotes(name))
                        : in_quotes(tests_[entry.line - 1]);
}

void AnswerFile::Contents::fill(const std::function<std::vector<std::string>(const Take&)>& read) {
  Sheet* sheet = nullptr;
  Record previous;
  const auto take = [&](const Record& record, std::int64_t line) {
    for (const Role role :
         {Role::size, Role::rows, Role::cols, Role::moves, Role::blocked, Role::chain}) {
      if (record[role] != previous[role]) sheet = nullptr;
    }
    if (sheet == nullptr) {
      sheet = &sheet_for(record);
      previous = record;
    }
    add(record, *sheet, line);
  };
  notes->warnings = warnings = read(take);
  std::erase_if(sheets, [](const auto& entry) { return entry.second.entries.empty(); });
  if (sheets.empty()) {
    throw BadInput(
        fmt::format("{} holds no cases; give it a row for each, under a header such as {}",
                    in_quotes(name), reader.usual_header()));
  }
  for (auto& entry : sheets) sort_and_merge(entry.second);
}

AnswerFile::Contents::Sheet& AnswerFile::Contents::sheet_for(const Record& record) {
  const bool gives_size = !(record[Role::size] + record[Role::rows]).empty();
  (gives_size ? sizes.is_given : sizes.is_implied) = true;
  (record[Role::moves].empty() ? pieces.is_implied : pieces.is_given) = true;
  const auto [model, fingerprint] = reader.model_in(record);
  return sheets.try_emplace({model.extent(), fingerprint, model.hash().value()}, Sheet{model})
      .first->second;
}

void AnswerFile::Contents::add(const Record& record, Sheet& sheet, std::int64_t line) {
  const Horizon horizon = reader.horizon_in(record);
  const Start start = CaseReader::start_in(record, sheet.model);
  if (record[Role::answer].empty()) throw BadInput("it has no answer; complete or remove it");
  const Probability answer = result_in(record[Role::answer]);
  if (std::isnan(answer.mantissa()))
    notes->add_word({sheet.model, start, horizon}, record[Role::answer]);
  sheet.entries.push_back({answer, horizon.is_ever() ? Entry::kEver : horizon.steps(),
                           last_place_of(record[Role::answer]), sheet.number_of(start),
                           static_cast<std::uint32_t>(line)});
}

void AnswerFile::Contents::sort_and_merge(Sheet& sheet) const {
  std::deque<Entry>& entries = sheet.entries;
  // Of two answers that are equal, the one that shows more digits stands.
  const auto is_before = [](const Entry& a, const Entry& b) {
    if (a.key() != b.key()) return a.key() < b.key();
    return std::pair<std::int64_t, std::uint32_t>(+a.last_place, a.line) <
           std::pair<std::int64_t, std::uint32_t>(+b.last_place, b.line);
  };
  if (!std::is_sorted(entries.begin(), entries.end(), is_before))
    std::sort(entries.begin(), entries.end(), is_before);
  const auto repeats = [&](const Entry& first, const Entry& again) {
    if (first.key() != again.key()) return false;
    const bool both_nan =
        std::isnan(first.answer.mantissa()) && std::isnan(again.answer.mantissa());
    if (first.answer == again.answer || both_nan) return true;
    const bool is_later = again.line > first.line;
    const Entry& later = is_later ? again : first;
    const Entry& earlier = is_later ? first : again;
    throw BadInput(fmt::format("{}: it answers {}, but {} answers {} to the same case; remove one",
                               place_of(later), to_string(later.answer), place_of(earlier),
                               to_string(earlier.answer)));
  };
  entries.erase(std::unique(entries.begin(), entries.end(), repeats), entries.end());

  const auto of_one_start = static_cast<std::size_t>(
      std::ranges::upper_bound(entries, entries.front().start, {}, &Entry::start) -
      entries.begin());
  sheet.is_full = entries.size() % of_one_start == 0;
  for (std::size_t i = 1; sheet.is_full && i < entries.size(); ++i) {
    sheet.is_full = entries[i].steps == entries[i % of_one_start].steps &&
                    (i % of_one_start == 0 || entries[i].start == entries[i - 1].start);
  }
}

const AnswerFile::Contents::Sheet* AnswerFile::Contents::sheet_of(const Model& model) const {
  const auto found = sheets.find({model.extent(), model.fingerprint(), model.hash().value()});
  return found != sheets.end() ? &found->second : nullptr;
}

std::deque<AnswerFile::Contents::Entry>::const_iterator AnswerFile::Contents::Sheet::from(
    Start start, Horizon horizon) const {
  const std::pair key(number_of(start), horizon);
  return std::partition_point(entries.begin(), entries.end(),
                              [&](const Entry& entry) { return entry.key() < key; });
}

std::uint64_t AnswerFile::Contents::count() const {
  std::uint64_t count = 0;
  for (const auto& entry : sheets) count += entry.second.entries.size();
  return count;
}

bool AnswerFile::Contents::answers(const Case& problem) const {
  const Sheet* const sheet = sheet_of(problem.model);
  if (sheet == nullptr || sheet->is_full) return sheet != nullptr;
  const auto found = sheet->from(problem.start, problem.horizon());
  return found != sheet->entries.end() &&
         found->key() == std::pair(sheet->number_of(problem.start), problem.horizon());
}

}  // namespace knightwalk
