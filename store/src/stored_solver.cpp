#include "store/src/stored_solver.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <utility>

#include "store/src/codec.hpp"
#include "subjects/src/replies.hpp"

namespace knightwalk::store_detail {

using namespace subjects_detail;

namespace {

/// How many steps of a batch make one record: few, so that little of a slow solver's work is lost.
std::size_t steps_in_a_slice(const Batch& batch) { return 1 + 100 / batch.starts.size(); }

Batch slice_of(const Batch& batch, std::size_t first) {
  const auto steps = batch.steps.list().subspan(
      first, std::min(steps_in_a_slice(batch), batch.steps.size() - first));
  return {batch.board, batch.moves, batch.starts, Steps(std::vector(steps.begin(), steps.end()))};
}

class StoredAnswers {
 public:
  StoredAnswers(Solver solver, std::shared_ptr<Ledger> ledger)
      : solver_(std::move(solver)), ledger_(std::move(ledger)) {}

  /// The slices that the ledger lacks.
  [[nodiscard]] Solver::Upcoming unanswered(Solver::Upcoming upcoming) const {
    return [this, upcoming = std::move(upcoming), batch = std::optional<Batch>(),
            first = std::size_t{0}]() mutable -> std::optional<Batch> {
      while (true) {
        if (!batch || first >= batch->steps.size()) {
          batch = upcoming();
          first = 0;
        }
        if (!batch) return std::nullopt;
        Batch slice = slice_of(*batch, std::exchange(first, first + steps_in_a_slice(*batch)));
        // Only what was stored before this run is skipped, so that all copies of this agree.
        if (!ledger_->has(job_of(slice), {}) || added_.contains(job_of(slice))) return slice;
      }
    };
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

  void begin_anew() {
    ledger_->forget_stale_answers();
    added_.clear();
  }
  [[nodiscard]] const Solver& solver() const { return solver_; }
  [[nodiscard]] const std::shared_ptr<SolverNotes>& notes() const { return notes_; }

 private:
  [[nodiscard]] static std::string job_of(const Batch& slice) {
    return fmt::format("{}{:016x}", kAnswersJob,
                       fingerprint_of(slice.board, slice.moves, slice.starts, slice.steps));
  }

  static Problem case_of(const Batch& slice, std::size_t index) {
    return slice.problem(index % slice.starts.size(), index / slice.starts.size());
  }

  /// As many as there are. A slice that was cut short is stored under its number of answers, which
  /// lets a report judge them, and a later run ask it again.
  std::vector<Probability> values_of(const Batch& slice, const Solver::BatchFunction& ask,
                                     const Progress& progress, std::optional<SolverError>& error) {
    const std::string job = job_of(slice);
    std::size_t count = slice.starts.size() * slice.steps.size();
    Json record;
    if (ledger_->has(job, {}) && !added_.contains(job)) {
      record = ledger_->record(job, {});
      ledger_->reused_answers += count;
    } else if (ask) {
      const Replies replies = replies_to(slice, ask, progress);
      record = record_of(slice, replies);
      error = replies.error;
      ledger_->solver_broke |= error.has_value();
      count = replies.count;
      const WalkRange range{0, error ? count : 0};
      if (count > 0 && (!error || !ledger_->has(job, range)))
        ledger_->add(*added_.insert(job).first, range, record);
    } else {
      const std::vector<WalkRange> parts = ledger_->ranges_of(job);
      if (parts.empty()) return {};
      record = ledger_->record(job, parts.back());
      count = std::min<std::size_t>(count, parts.back().end);
    }
    for (const Json& word : record.value("words", Json::array()))
      notes_->words.emplace_back(case_of(slice, word.at(0)), word.at(1));
    return decoded_probabilities(record.at("values").get_ref<const std::string&>(), count);
  }

  Json record_of(const Batch& slice, const Replies& replies) {
    const SolverNotes& notes = solver_.notes();
    notes_->errors = notes.errors;
    notes_->ran_in_groups = notes.ran_in_groups;
    notes_->ran_per_case = notes.ran_per_case;
    notes_->printed_more = notes.printed_more;
    notes_->bad_ending = notes.bad_ending;
    Json record{{"values", ""}};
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
  std::set<std::string> added_;
  std::shared_ptr<SolverNotes> notes_ = std::make_shared<SolverNotes>();
};

}  // namespace

Solver stored_solver(const Solver& solver, const std::shared_ptr<Ledger>& ledger) {
  const auto stored = std::make_shared<StoredAnswers>(solver, ledger);
  const auto begin =
      [stored, can_ask = ledger->can_write()](Solver::Upcoming upcoming) -> Solver::BatchFunction {
    stored->begin_anew();
    Solver::BatchFunction ask;
    if (can_ask) ask = stored->solver().begin(stored->unanswered(std::move(upcoming)));
    return [stored, ask](const Batch& batch, const Progress& progress) {
      return stored->answer(batch, ask, progress);
    };
  };
  const auto admit = [solver](const Cases& cases) { solver.admit(cases); };
  return {solver.name(), Solver::Stateful{begin, admit, stored->notes()}, solver.arguments(),
          solver.spec()};
}

}  // namespace knightwalk::store_detail
