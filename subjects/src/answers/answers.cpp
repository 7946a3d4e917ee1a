#include "knightwalk/subjects/answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <map>
#include <set>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/model/chunks.hpp"
#include "knightwalk/subjects/replies.hpp"
#include "subjects/src/answers/formats.hpp"
#include "subjects/src/answers/record_file.hpp"

namespace knightwalk {

using namespace subjects_detail;

struct AnswerFile::Contents {
  struct Entry {
    Probability answer;
    /// The steps, or infinity; or for a time, its negative.
    double length;
    /// The power of ten of the answer's last digit.
    std::int32_t last_place;
    /// As Sheet::number_of() gives it.
    std::uint32_t start;
    /// In a folder, the number of the test.
    std::uint32_t line;

    [[nodiscard]] Horizon horizon() const {
      if (std::signbit(length) || std::isinf(length)) return Horizon::at(std::abs(length));
      return static_cast<std::int64_t>(length);
    }
    [[nodiscard]] std::pair<std::uint32_t, Horizon> key() const { return {start, horizon()}; }
  };

  /// The answers for one model, by start and then by steps.
  struct Sheet {
    /// Without its holes, if they are not known.
    Model model;
    std::deque<Entry> entries{};
    /// Whether every start has an answer for every step count that any has.
    bool is_full = false;
    /// Their numbers count on from kFirstMixture, in the order of the file.
    std::map<Start, std::uint32_t> mixtures{};
    std::vector<Start> mixtures_by_number{};

    static constexpr std::uint32_t kFirstMixture = 1U << 31U;
    [[nodiscard]] std::uint32_t number_of(const Start& start) const;
    [[nodiscard]] Start start_numbered(std::uint32_t number) const;
    /// The first that is not before this case.
    [[nodiscard]] std::deque<Entry>::const_iterator from(const Start& start, Horizon horizon) const;
  };

  /// The extent, the fingerprint that the rows state, and the hash of the model.
  using Key = std::tuple<std::array<int, 3>, std::uint64_t, std::uint64_t>;

  /// Reads the whole file.
  Contents(std::streambuf& bytes, std::string path, const AnswerContext& context);
  /// Reads a folder of tests.
  Contents(const std::filesystem::path& folder, const AnswerContext& context);

  /// Null if the file has no such model.
  [[nodiscard]] const Sheet* sheet_of(const Model& model) const;
  [[nodiscard]] std::uint64_t count() const;
  /// For a case of the grids that the sheets span.
  [[nodiscard]] bool answers(const Case& problem) const;
  /// "line 3 of 'mine.csv'", or the file of a test.
  [[nodiscard]] std::string place_of(const Entry& entry) const;

  /// Whether some rows state a thing, and whether some leave it to the context.
  struct Source {
    bool is_given = false;
    bool is_implied = false;
    [[nodiscard]] bool is_mixed() const { return is_given && is_implied; }
  };

  std::string name;
  CaseReader reader;
  std::map<Key, Sheet> sheets;
  Source sizes;
  Source pieces;
  /// About its lines. The notes add what a problem leaves out.
  std::vector<std::string> warnings;
  std::shared_ptr<SolverNotes> notes = std::make_shared<SolverNotes>();

 private:
  using Take = std::function<void(const Record&, std::int64_t line)>;

  void fill(const std::function<std::vector<std::string>(const Take&)>& read);
  Sheet& sheet_for(const Record& record);
  void add(const Record& record, Sheet& sheet, std::int64_t line);
  void sort_and_merge(Sheet& sheet) const;

  std::vector<std::string> tests_;
};

AnswerFile::Contents::Contents(std::streambuf& bytes, std::string path,
                               const AnswerContext& context)
    : name(std::move(path)), reader(context) {
  fill([&](const Take& take) {
    return read_records(bytes, name, FileKind::answers, take, reader.model_with_states());
  });
}

AnswerFile::Contents::Contents(const std::filesystem::path& folder, const AnswerContext& context)
    : name(folder.string()), reader(context) {
  fill([&](const Take& take) { return read_test_folder(folder, tests_, take); });
}

std::uint32_t AnswerFile::Contents::Sheet::number_of(const Start& start) const {
  if (start.is_uniform()) return std::numeric_limits<std::uint32_t>::max();
  if (start.is_mixture()) {
    const auto found = mixtures.find(start);
    return found != mixtures.end() ? found->second
                                   : kFirstMixture + static_cast<std::uint32_t>(mixtures.size());
  }
  const std::array extent = model.extent();
  const Cell cell = start.cell();
  return (cell.row * extent[1] + cell.col) * extent[2] + cell.layer;
}

Start AnswerFile::Contents::Sheet::start_numbered(std::uint32_t number) const {
  if (number == number_of(Start::uniform())) return Start::uniform();
  if (number >= kFirstMixture) return mixtures_by_number[number - kFirstMixture];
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
    for (const Role role : {Role::size, Role::rows, Role::cols, Role::moves, Role::blocked,
                            Role::chain, Role::constants}) {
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
  const Question question = reader.question_in(record);
  const Horizon horizon = question.horizon;
  const Start start = CaseReader::start_in(record, sheet.model);
  if (record[Role::answer].empty()) throw BadInput("it has no answer; complete or remove it");
  const Probability answer = result_in(record[Role::answer], question.quantity);
  if (std::isnan(answer.mantissa()))
    notes->add_word({sheet.model, start, question}, record[Role::answer]);
  if (start.is_mixture() && sheet.mixtures.try_emplace(start, sheet.number_of(start)).second)
    sheet.mixtures_by_number.push_back(start);
  sheet.entries.push_back({answer, horizon.is_time() ? -horizon.length() : horizon.length(),
                           last_place_of(record[Role::answer]), sheet.number_of(start),
                           static_cast<std::uint32_t>(line)});
}

void AnswerFile::Contents::sort_and_merge(Sheet& sheet) const {
  std::deque<Entry>& entries = sheet.entries;
  // Of two answers that are equal, the one that shows more digits stands.
  const auto is_before = [](const Entry& a, const Entry& b) {
    if (a.key() != b.key()) return a.key() < b.key();
    return std::pair(a.last_place, a.line) < std::pair(b.last_place, b.line);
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
    sheet.is_full = entries[i].length == entries[i % of_one_start].length &&
                    (i % of_one_start == 0 || entries[i].start == entries[i - 1].start);
  }
}

const AnswerFile::Contents::Sheet* AnswerFile::Contents::sheet_of(const Model& model) const {
  const auto found = sheets.find({model.extent(), model.fingerprint(), model.hash().value()});
  return found != sheets.end() ? &found->second : nullptr;
}

std::deque<AnswerFile::Contents::Entry>::const_iterator AnswerFile::Contents::Sheet::from(
    const Start& start, Horizon horizon) const {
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

namespace {

using Contents = AnswerFile::Contents;

/// One grid of all the sheet's starts and steps, which one pass answers; or, if most of that would
/// be empty, one for each start.
void add_grids(const Contents::Sheet& sheet, const Quantity& quantity, std::vector<Grid>& grids) {
  std::vector<StartRule> starts;
  std::set<Horizon> all_steps;
  for (auto entry = sheet.entries.begin(); entry != sheet.entries.end(); ++entry) {
    if (starts.empty() || entry->start != std::prev(entry)->start)
      starts.emplace_back(sheet.start_numbered(entry->start));
    if (!sheet.is_full || starts.size() == 1) all_steps.insert(entry->horizon());
  }
  Grid grid{.models = {sheet.model}, .quantity = quantity};
  if (starts.size() * all_steps.size() <=
      std::min<std::size_t>(4 * sheet.entries.size() + 100'000, kMaxCases)) {
    grid.starts = std::move(starts);
    grid.steps = Steps(std::vector(all_steps.begin(), all_steps.end()));
    return grids.push_back(std::move(grid));
  }
  for (auto entry = sheet.entries.begin(); entry != sheet.entries.end();) {
    const std::uint32_t start = entry->start;
    std::vector<Horizon> steps;
    for (; entry != sheet.entries.end() && entry->start == start; ++entry)
      steps.push_back(entry->horizon());
    grid.starts = {sheet.start_numbered(start)};
    grid.steps = Steps(steps);
    grids.push_back(grid);
  }
}

/// An entry is null where the file has none.
template <class Visit>
void look_up_each(const Contents& contents, const Batch& batch, Visit visit) {
  static const Contents::Sheet no_sheet{Model()};
  const Contents::Sheet* const found =
      batch.quantity == contents.reader.quantity() ? contents.sheet_of(batch.model) : nullptr;
  const Contents::Sheet& sheet = found != nullptr ? *found : no_sheet;
  for (std::size_t start = 0; start < batch.starts.size(); ++start) {
    auto entry = sheet.from(batch.starts[start], batch.steps.horizon(0));
    for (std::size_t step = 0; step < batch.steps.size(); ++step) {
      const std::pair key(sheet.number_of(batch.starts[start]), batch.steps.horizon(step));
      while (entry != sheet.entries.end() && entry->key() < key) ++entry;
      visit(start, step, entry != sheet.entries.end() && entry->key() == key ? &*entry : nullptr);
    }
  }
}

/// Refuses a case that the file lacks, and notes how many of its rows the cases leave out.
void admit_cases(const Contents& contents, const Cases& cases) {
  std::uint64_t judged = 0;
  const Solver::Upcoming batches = batches_of(cases, {});
  while (const std::optional<Batch> batch = batches()) {
    look_up_each(
        contents, *batch, [&](std::size_t start, std::size_t step, const Contents::Entry* entry) {
          if (cases.is_filtered() && !cases.includes(batch->problem(start, step))) return;
          ++judged;
          if (entry != nullptr) return;
          throw BadInput(
              fmt::format("{} has no answer for the {}; add it, or name no problem, to judge the "
                          "rows that it has",
                          in_quotes(contents.name), to_string(batch->problem(start, step))));
        });
  }
  contents.notes->warnings = contents.warnings;
  if (judged >= contents.count()) return;
  contents.notes->warnings.push_back(
      fmt::format("the problem that you gave leaves out {} of the file's {}, which went unjudged",
                  grouped(contents.count() - judged), counted(contents.count(), "case")));
}

/// A replay gives its own case's board and piece, which must not become those of the other rows.
Settings arguments_for(const Contents& contents) {
  Settings arguments =
      contents.reader.defaults(contents.sizes.is_mixed(), contents.pieces.is_mixed());
  arguments.insert(arguments.begin(), {"answers", contents.name});
  return arguments;
}

}  // namespace

AnswerFile::AnswerFile(const std::filesystem::path& path, const AnswerContext& context) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    contents_ = std::make_shared<const Contents>(path, context);
    return;
  }
  open_record_file(path, FileKind::answers, [&](std::streambuf& bytes) {
    contents_ = std::make_shared<const Contents>(bytes, path.string(), context);
  });
}

AnswerFile::AnswerFile(std::streambuf& bytes, const std::string& name, const AnswerContext& context)
    : contents_(std::make_shared<const Contents>(bytes, name, context)) {}

Cases AnswerFile::cases() const {
  const auto fits_context = [&](const auto& entry) {
    return contents_->reader.agrees_with(entry.second.model);
  };
  if (std::none_of(contents_->sheets.begin(), contents_->sheets.end(), fits_context)) {
    throw BadInput(fmt::format(
        "no row of {} is for the board and piece that are given; leave them out, or check the file",
        in_quotes(contents_->name)));
  }
  std::vector<Grid> grids;
  for (const auto& entry : contents_->sheets) {
    const Contents::Sheet& sheet = entry.second;
    if (std::get<1>(entry.first) != sheet.model.fingerprint()) {
      throw BadInput(contents_->place_of(sheet.entries.front()) + ": " + kUnknownHoles);
    }
    add_grids(sheet, contents_->reader.quantity(), grids);
  }
  const auto is_answered = [contents = contents_](const Case& problem) {
    return contents->answers(problem);
  };
  return {std::move(grids), is_answered, count()};
}

std::uint64_t AnswerFile::count() const { return contents_->count(); }

Solver AnswerFile::solver() const {
  const auto answer = [contents = contents_](const Batch& batch, const Progress& /*progress*/) {
    Solver::Answers answers(batch.starts.size(), {batch.steps});
    std::vector<int>& places = contents->notes->last_places;
    places.assign(batch.starts.size() * batch.steps.size(), kExactPlace);
    look_up_each(*contents, batch,
                 [&](std::size_t start, std::size_t step, const Contents::Entry* entry) {
                   answers[start].values[step] =
                       entry != nullptr ? entry->answer : std::numeric_limits<double>::quiet_NaN();
                   if (entry != nullptr)
                     places[step * answers.size() + start] = static_cast<int>(entry->last_place);
                 });
    return answers;
  };
  const auto admit = [contents = contents_](const Cases& cases) { admit_cases(*contents, cases); };
  const auto begin = [answer](const Solver::Upcoming& /*upcoming*/) {
    return Solver::BatchFunction(answer);
  };
  return {"the file " + in_quotes(contents_->name),
          Solver::Stateful{begin, admit, contents_->notes}, arguments_for(*contents_),
          AnswerFileSpec{contents_->name}};
}

}  // namespace knightwalk
