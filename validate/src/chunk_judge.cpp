#include "validate/src/chunk_judge.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "knightwalk/sim/threads.hpp"
#include "knightwalk/validate/parts.hpp"

namespace knightwalk::validate_detail {

namespace {

Outcome combined(const std::vector<Evidence>& evidence) {
  Outcome outcome = Outcome::inconclusive;
  bool is_whole = true;
  for (const Evidence& one : evidence) {
    if (one.outcome == Outcome::fail) return Outcome::fail;
    if (one.outcome == Outcome::pass) outcome = Outcome::pass;
    is_whole &= !one.is_missing();
  }
  return is_whole ? outcome : Outcome::inconclusive;
}

/// Null if they are missing. Without an answer, as in a store that was cut short, they count as
/// that too.
const JobSamples* samples_of(const ReferenceData& reference, std::size_t method, std::size_t start,
                             bool is_answered) {
  const std::optional<JobSamples>& found = reference.samples(method, start);
  return found && is_answered ? &*found : nullptr;
}

void weigh(JudgedCase& judged, Probability answer, const Truth& truth, const Judge& judge) {
  judged.got = answer;
  for (std::size_t method = 0; method < judged.evidence.size(); ++method)
    judge.weigh(answer, truth, method, judged.evidence[method]);
  judged.outcome = combined(judged.evidence);
}

/// Whether the case passes, and changes nothing in the verdict but its count.
bool passes_plainly(const Verdict& so_far, Probability answer, const Truth& truth,
                    std::span<const JobSamples* const> samples, std::size_t step, Judge& judge) {
  const std::optional<Band> band = judge.band_of(answer, truth);
  if (!band || judge.methods()[judge.sharpest()].runs > 1) return false;
  for (std::size_t method = 0; method < samples.size(); ++method) {
    if (samples[method] == nullptr) return false;
    const Sample sample = (*samples[method])[step];
    if (!sample.undecided.is_zero() || !judge.surely_accepts(*band, truth, method, sample))
      return false;
  }
  const Probability detectable =
      judge.detectable(truth, judge.sharpest(), samples[judge.sharpest()]->walks);
  return detectable <= judge.resolve() && detectable <= so_far.worst_detectable &&
         (so_far.differs_from_table ||
          judge.is_within_tolerance(answer, truth.survival, truth.unit()));
}

void gather(JudgedCase& judged, const Truth& truth, std::span<const JobSamples* const> samples,
            std::size_t step, Judge& judge) {
  judged.problem = truth.problem;
  judged.certainty = truth.certainty;
  judged.scale = truth.unit();
  judged.evidence.clear();
  for (std::size_t method = 0; method < samples.size(); ++method) {
    Evidence& evidence = judged.evidence.emplace_back(
        Evidence{judge.methods()[method].method, {}, std::nan(""), 1, HUGE_VAL});
    if (samples[method] == nullptr) continue;
    const Sample sample = (*samples[method])[step];
    evidence.tally = {sample.walks * sample.runs, sample.survivors.value_or(0)};
    evidence.estimate = sample.estimate;
    evidence.replicates = sample.runs;
    evidence.standard_error = sample.standard_error;
    evidence.counts_survivors = sample.survivors.has_value();
    evidence.undecided = sample.undecided;
    evidence.detectable = judge.detectable(truth, method, evidence.tally.walks, &evidence);
  }
}

}  // namespace

ChunkJudge::ChunkJudge(const Cases& cases, const ValidateOptions& options,
                       const std::vector<PlannedMethod>& methods, std::size_t solvers)
    : cases_(&cases), options_(&options), verdicts_(solvers) {
  // A filter is the user's, and may not be called from several threads.
  const int threads = cases.is_filtered() ? 1 : options.machine.thread_count();
  for (int thread = 0; thread < threads; ++thread)
    judges_.emplace_back(options, methods, cases.count());
}

void ChunkJudge::judge(std::span<const AnsweredBatch> chunk, const ReferenceData& reference,
                       const TakeCase& take) {
  constexpr std::size_t kCasesInATask = 1024;
  std::vector<Task> all;
  for (const AnsweredBatch& answered : chunk) {
    const std::size_t cases = answered.batch->starts.size() * answered.batch->steps.size();
    for (std::size_t first = 0; first < cases; first += kCasesInATask)
      all.push_back({&answered, first, std::min(cases, first + kCasesInATask)});
  }
  // In rounds, for the cases that are handed on take much room.
  for (std::span rest(all); !rest.empty();) {
    const std::span tasks = rest.first(std::min(rest.size(), 32 * judges_.size()));
    rest = rest.subspan(tasks.size());
    std::atomic<std::size_t> free_judge = 0;
    on_threads(tasks.size(), {static_cast<int>(judges_.size())}, {},
               [&](TaskCounter& counter, const Progress& /*none*/) {
                 Judge& own = judges_[free_judge++];
                 for (std::uint64_t task = counter.take(); task < tasks.size();
                      task = counter.take())
                   run(tasks[task], reference, own, take != nullptr);
               });
    for (Task& task : tasks) {
      for (std::size_t solver = 0; solver < verdicts_.size(); ++solver)
        merge(verdicts_[solver], task.verdicts[solver]);
      for (const JudgedCase& judged : task.listed) take(judged);
      task = {nullptr, 0, 0};
    }
  }
}

void ChunkJudge::run(Task& task, const ReferenceData& reference, Judge& judge,
                     bool is_taken) const {
  const Batch& batch = *task.answered->batch;
  const std::vector<Replies>& replies = task.answered->replies;
  const bool lists_passed = is_taken && options_->takes_passed;
  for (const Verdict& before : verdicts_)
    task.verdicts.emplace_back().worst_detectable = before.worst_detectable;
  Truth truth{{batch.problem(0, 0), {}}};
  JudgedCase judged;
  std::vector<const JobSamples*> samples(judge.methods().size());
  for (std::size_t index = task.first; index < task.end; ++index) {
    const std::size_t start = index / batch.steps.size();
    const std::size_t step = index % batch.steps.size();
    truth.problem.start = batch.starts[start];
    truth.problem.question.horizon = batch.steps.horizon(step);
    const bool is_answered = replies.front().has(start, step);
    if (!cases_->includes(truth.problem) || (replies.front().error && !is_answered)) continue;
    reference.complete(truth, task.answered->first_start + start, step);
    for (std::size_t method = 0; method < samples.size(); ++method)
      samples[method] =
          samples_of(reference, method, task.answered->first_start + start, is_answered);
    // The last case of a start tells its effort, so it takes no short cut.
    const bool may_be_plain = !lists_passed && !cases_->is_filtered() && !replies.front().error &&
                              step + 1 < batch.steps.size();
    bool is_gathered = false;
    for (std::size_t solver = 0; solver < replies.size(); ++solver) {
      Verdict& verdict = task.verdicts[solver];
      const Probability answer = replies[solver].answers[start].values[step];
      if (may_be_plain && passes_plainly(verdict, answer, truth, samples, step, judge)) {
        ++verdict.cases;
        continue;
      }
      if (!std::exchange(is_gathered, true)) gather(judged, truth, samples, step, judge);
      weigh(judged, answer, truth, judge);
      add_case(verdict, judged, truth, judge);
      if (lists_passed || (is_taken && judged.outcome != Outcome::pass))
        task.listed.push_back(judged);
    }
  }
}

}  // namespace knightwalk::validate_detail
