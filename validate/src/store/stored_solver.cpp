#include "store/stored_solver.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <utility>

#include "store/codec.hpp"

namespace knightwalk {
namespace {

/// How many steps of a batch make one record: few, so that little of a slow solver's work is lost.
std::size_t steps_in_a_slice(const Batch& batch) { return 1 + 100 / batch.starts.size(); }

Batch slice_of(const Batch& batch, std::size_t first) {
  const auto steps = batch.steps.list().subspan(
      first, std::min(steps_in_a_slice(batch), batch.steps.size() - first));
  return {batch.board, batch.moves, batch.starts, Steps(std::vector(steps.begin(), steps.end()))};
}

class Transcript {
 public:
  Transcript(Solver solver, std::shared_ptr<Ledger> ledger)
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
    Solver::Answers answers(batch.starts.size(), {batch.steps});
    Stages stages(progress, static_cast<double>(batch.steps.size()));
    for (std::size_t first = 0; first < batch.steps.size(); first += steps_in_a_slice(batch)) {
      const Batch slice = slice_of(batch, first);
      const std::vector<Probability> values =
          values_of(slice, ask, stages.next(static_cast<double>(slice.steps.size())));
      for (std::size_t i = 0; i < values.size(); ++i)
        answers[i % answers.size()].values[first + i / answers.size()] = values[i];
    }
    return answers;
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

  std::vector<Probability> values_of(const Batch& slice, const Solver::BatchFunction& ask,
                                     const Progress& progress) {
    const std::string job = job_of(slice);
    const std::size_t cases = slice.starts.size() * slice.steps.size();
    Json record;
    if (ledger_->has(job, {}) && !added_.contains(job)) {
      record = ledger_->record(job, {});
      ledger_->reused_answers += cases;
    } else if (ask) {
      record = asked(slice, ask, progress);
      ledger_->add(*added_.insert(job).first, {}, record);
    } else {
      ledger_->lacks_answers = true;
      std::vector<Probability> unknown(cases, std::nan(""));
      return unknown;
    }
    for (const Json& word : record.value("words", Json::array()))
      notes_->words.emplace_back(case_of(slice, word.at(0)), word.at(1));
    return decoded_probabilities(record.at("values").get_ref<const std::string&>(), cases);
  }

  Json asked(const Batch& slice, const Solver::BatchFunction& ask, const Progress& progress) {
    const auto pass_on_notes = [&] {
      notes_->errors = solver_.notes().errors;
      notes_->ran_in_groups = solver_.notes().ran_in_groups;
      notes_->printed_more = solver_.notes().printed_more;
      notes_->bad_ending = solver_.notes().bad_ending;
    };
    Solver::Answers answers;
    try {
      answers = ask(slice, progress);
    } catch (const SolverError&) {
      pass_on_notes();
      throw;
    }
    pass_on_notes();

    Json record{{"values", ""}};
    std::vector<Probability> values(answers.size() * slice.steps.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = answers[i % answers.size()].values[i / answers.size()];
      if (!std::isnan(values[i].mantissa())) continue;
      const std::string word = solver_.notes().answer_text(case_of(slice, i), values[i]);
      if (word != "nan") record["words"].push_back(Json::array({i, word}));
    }
    record["values"] = encoded(values);
    return record;
  }

  Solver solver_;
  std::shared_ptr<Ledger> ledger_;
  std::set<std::string> added_;
  std::shared_ptr<SolverNotes> notes_ = std::make_shared<SolverNotes>();
};

}  // namespace

Solver stored_solver(const Solver& solver, const std::shared_ptr<Ledger>& ledger) {
  const auto transcript = std::make_shared<Transcript>(solver, ledger);
  const auto begin = [transcript, can_ask = ledger->can_write()](
                         Solver::Upcoming upcoming) -> Solver::BatchFunction {
    transcript->begin_anew();
    Solver::BatchFunction ask;
    if (can_ask) ask = transcript->solver().begin(transcript->unanswered(std::move(upcoming)));
    return [transcript, ask](const Batch& batch, const Progress& progress) {
      return transcript->answer(batch, ask, progress);
    };
  };
  const auto admit = [solver](const Cases& cases) { solver.admit(cases); };
  return {solver.name(), Solver::Stateful{begin, admit, transcript->notes()}, solver.arguments()};
}

}  // namespace knightwalk
