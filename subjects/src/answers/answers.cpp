#include <fmt/format.h>

#include <limits>
#include <set>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/model/chunks.hpp"
#include "subjects/src/answers/contents.hpp"
#include "subjects/src/answers/record_file.hpp"
#include "subjects/src/tokens.hpp"

namespace knightwalk {

using namespace subjects_detail;

namespace {

using Contents = AnswerFile::Contents;

/// One grid of all the sheet's starts and steps, which one pass answers; or, if most of that would
/// be empty, one for each start.
void add_grids(const Contents::Sheet& sheet, std::vector<Grid>& grids) {
  std::vector<StartRule> starts;
  std::set<Horizon> all_steps;
  for (auto entry = sheet.entries.begin(); entry != sheet.entries.end(); ++entry) {
    if (starts.empty() || entry->start != std::prev(entry)->start)
      starts.emplace_back(sheet.start_numbered(entry->start));
    if (!sheet.is_full || starts.size() == 1) all_steps.insert(entry->horizon());
  }
  Grid grid{.models = {sheet.model}};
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
  const Contents::Sheet* const found = contents.sheet_of(batch.model);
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
    add_grids(sheet, grids);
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
