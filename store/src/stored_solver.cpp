// Keeps the answers of a user's solver, so that a store can be reported without it.
#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "knightwalk/subjects/replies.hpp"
#include "store/src/codec.hpp"
#include "store/src/ledger.hpp"

namespace knightwalk::store_detail {

namespace {

/// How many steps of a batch make one record: few, so that a run that is killed can be reported.
std::size_t steps_in_a_slice(const Batch& batch) { return 1 + 100 / batch.starts.size(); }

Batch slice_of(const Batch& batch, std::size_t first) {
  std::vector<Horizon> steps;
  for (std::size_t i = first; i < std::min(first + steps_in_a_slice(batch), batch.steps.size());
       ++i)
    steps.push_back(batch.steps.horizon(i));
  return {batch.model, batch.starts, Steps(steps), batch.quantity};
}

Solver::Upcoming in_slices(Solver::Upcoming upcoming) {
  return [upcoming = std::move(upcoming), batch = std::optional<Batch>(),
          first = std::size_t{0}]() mutable -> std::optional<Batch> {
    if (!batch || first >= batch->steps.size()) {
      batch = upcoming();
      first = 0;
    }
    if (!batch) return std::nullopt;
    return slice_of(*batch, std::exchange(first, first + steps_in_a_slice(*batch)));
  };
}

class StoredAnswers {
 public:
  StoredAnswers(Solver solver, std::shared_ptr<Ledger> ledger)
      : solver_(std::move(solver)), ledger_(std::move(ledger)) {
    notes_->warnings = solver_.notes().warnings;
  }

  /// Empty if the answers can only be read.
  Solver::BatchFunction begin(Solver::Upcoming upcoming) {
    if (!ledger_->can_write()) return {};
    ledger_->forget_stale_answers();
    return solver_.begin(in_slices(std::move(upcoming)));
  }

  Solver::Answers answer(const Batch& batch, const Solver::BatchFunction& ask,
                         const Progress& progress) {
    Replies replies{Solver::Answers(batch.starts.size(), {batch.steps})};
    Stages stages(progress, static_cast<double>(batch.steps.size()));
    for (std::size_t first = 0; first < batch.steps.size(); first += steps_in_a_slice(batch)) {
      const Batch slice = slice_of(batch, first);
      for (const Probability value : values_of(
               slice, ask, stages.next(static_cast<double>(slice.steps.size())), replies.error)) {
        const std::size_t index = replies.count++;
        replies.answers[index % batch.starts.size()].values[index / batch.starts.size()] = value;
      }
      if (replies.error || replies.count < (first + slice.steps.size()) * batch.starts.size()) {
        const SolverError cause = replies.error.value_or(
            SolverError("the store lacks an answer", case_of(batch, replies.count)));
        throw CutShort(cause, std::move(replies));
      }
    }
    return std::move(replies.answers);
  }

  [[nodiscard]] const std::shared_ptr<SolverNotes>& notes() const { return notes_; }

 private:
  [[nodiscard]] static std::string job_of(const Batch& slice) {
    return fmt::format("{}{:016x}", kAnswersJob,
                       fingerprint_of(slice.model, slice.starts, slice.steps, slice.quantity));
  }

  static Case case_of(const Batch& slice, std::size_t index) {
    return slice.problem(index % slice.starts.size(), index / slice.starts.size());
  }

  /// As many as there are. A slice that was cut short is stored under its number of answers, which
  /// lets a report judge them.
  std::vector<Probability> values_of(const Batch& slice, const Solver::BatchFunction& ask,
                                     const Progress& progress, std::optional<SolverError>& error) {
    const std::string job = job_of(slice);
    std::size_t count = slice.starts.size() * slice.steps.size();
    Json record;
    if (ask) {
      const Replies replies = replies_to(slice, ask, progress);
      record = record_of(slice, replies);
      error = replies.error;
      ledger_->solver_broke |= error.has_value();
      count = replies.count;
      const WalkRange range{0, error ? count : 0};
      if (count > 0 && !ledger_->has(job, range)) ledger_->add(job, range, record);
    } else if (ledger_->has(job, {})) {
      record = ledger_->record(job, {});
    } else {
      const std::vector<WalkRange> parts = ledger_->ranges_of(job);
      if (parts.empty()) return {};
      record = ledger_->record(job, parts.back());
      count = std::min<std::size_t>(count, parts.back().end);
    }
    notes_->surplus = record.value("surplus", notes_->surplus);
    for (const Json& word : record.value("words", Json::array()))
      notes_->words.emplace_back(case_of(slice, word.at(0)), word.at(1));
    return decoded_probabilities(record.at("values").get_ref<const std::string&>(), count);
  }

  Json record_of(const Batch& slice, const Replies& replies) {
    const SolverNotes& notes = solver_.notes();
    auto words = std::move(notes_->words);
    *notes_ = notes;
    notes_->words = std::move(words);
    notes_->last_places.clear();
    Json record{{"values", ""}};
    // Only the numbers are kept, since a program's other bytes may not be text.
    for (const std::string& line : notes.surplus) {
      if (const auto number = value_in(answer_in(line, slice.quantity), slice.quantity))
        record["surplus"].push_back(to_string(*number));
    }
    std::vector<Probability> values(replies.count);
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = replies.answers[i % slice.starts.size()].values[i / slice.starts.size()];
      if (!std::isnan(values[i].mantissa())) continue;
      const std::string word = notes.answer_text(case_of(slice, i), values[i]);
      if (word != "nan") record["words"].push_back(Json::array({i, word}));
    }
    record["values"] = encoded(std::span(values));
    return record;
  }

  Solver solver_;
  std::shared_ptr<Ledger> ledger_;
  std::shared_ptr<SolverNotes> notes_ = std::make_shared<SolverNotes>();
};

}  // namespace

Solver stored_solver(const Solver& solver, const std::shared_ptr<Ledger>& ledger) {
  const auto stored = std::make_shared<StoredAnswers>(solver, ledger);
  const auto begin = [stored](Solver::Upcoming upcoming) -> Solver::BatchFunction {
    const Solver::BatchFunction ask = stored->begin(std::move(upcoming));
    return [stored, ask](const Batch& batch, const Progress& progress) {
      return stored->answer(batch, ask, progress);
    };
  };
  const auto admit = [solver](const Cases& cases) { solver.admit(cases); };
  return {solver.name(), Solver::Stateful{begin, admit, stored->notes()}, solver.arguments(),
          solver.spec()};
}

}  // namespace knightwalk::store_detail
