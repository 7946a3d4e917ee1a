// Work for other processes: the requests, how a helper serves them, and the rounds in which they
// are sent.
#include <algorithm>
#include <cmath>
#include <map>

#include "knightwalk/model/parse.hpp"
#include "knightwalk/sim/passes.hpp"
#include "knightwalk/sim/threads.hpp"
#include "knightwalk/validate/parts.hpp"
#include "store/src/codec.hpp"
#include "store/src/executors.hpp"
#include "store/src/run_json.hpp"

namespace knightwalk::store_detail {
namespace {

/// Its reply has an entry for each piece. A piece of a method that counts no survivors must be one
/// run.
std::string request_text(const WorkRequest& work, std::span<const WorkPiece> pieces) {
  Json request{{"streams", kStreamsVersion}, {"method", work.estimator->name}, {"seed", work.seed}};
  const SimJob* previous = nullptr;
  for (const WorkPiece& piece : pieces) {
    const WorkRequest::Item& item = work.items[piece.item];
    const SimJob& job = item.job;
    Json entry{{"start", StartRule(job.start).text(job.model)},
               {"walks", job.walks},
               {"runs", job.replicates},
               {"replicate", item.replicate},
               {"seconds", item.seconds},
               {"first", piece.range.first},
               {"end", piece.range.end}};
    // These may be long, so they are given only where they change.
    if (previous == nullptr || previous->model != job.model) {
      const ModelText text = encoded(job.model);
      entry.update({{"board", text.board}, {"moves", text.moves}});
    }
    if (previous == nullptr || previous->steps != job.steps) entry["steps"] = encoded(job.steps);
    if (previous == nullptr || previous->quantity != job.quantity)
      entry["quantity"] = encoded(job.quantity);
    request["pieces"].push_back(std::move(entry));
    previous = &job;
  }
  return request.dump();
}

/// One for each piece, done on this machine.
std::vector<PieceResult> results_in_order(const WorkRequest& work,
                                          std::span<const WorkPiece> pieces,
                                          const Progress& progress) {
  std::map<std::pair<std::size_t, std::uint64_t>, std::size_t> places;
  for (const WorkPiece& piece : pieces)
    places.try_emplace({piece.item, piece.range.first}, places.size());
  std::vector<PieceResult> results(pieces.size());
  const auto keep = [&](const WorkPiece& piece, PieceResult result) {
    results[places.at({piece.item, piece.range.first})] = std::move(result);
  };
  local_executor().execute(work, pieces, keep, progress);
  return results;
}

Json serve_pieces(const Json& request, const Machine& machine) {
  WorkRequest work{&estimator_of(method_in(request.at("method"))), {}, request.at("seed"), machine};
  std::vector<WorkPiece> pieces;
  SimJob job;
  for (const Json& entry : request.at("pieces")) {
    if (entry.contains("board"))
      job.model = decoded_model({entry.value("board", ""), entry.value("moves", "")});
    if (entry.contains("steps")) job.steps = decoded_steps(text_of(entry["steps"]));
    if (entry.contains("quantity")) job.quantity = decoded_quantity(text_of(entry["quantity"]));
    job.start = job.model.parse_starts(text_of(entry.at("start"))).at(0).on(job.model).value();
    job.walks = entry.at("walks");
    job.replicates = entry.at("runs");
    pieces.push_back({work.items.size(), {entry.at("first"), entry.at("end")}});
    work.items.push_back({job, entry.at("replicate"), entry.at("seconds")});
  }
  work.estimator = &work.estimator->serving(job.quantity);
  Json reply;
  for (const PieceResult& result : results_in_order(work, pieces, {}))
    reply.push_back(encoded(result));
  return reply;
}

/// Null unless every case passed, for only then is there little to tell.
Json summary_of(const Verdict& verdict) {
  if (verdict.rejected + verdict.unresolved > 0) return {};
  Json summary{{"cases", verdict.cases},
               {"worst_detectable", encoded(std::span(&verdict.worst_detectable, 1))},
               {"population_wanted", verdict.population_wanted.value_or(0)},
               {"differs_from_table", verdict.differs_from_table},
               {"effort", Json::array()}};
  for (const Effort& effort : verdict.effort)
    summary["effort"].push_back({effort.method.name(), effort.fewest_walks, effort.most_walks});
  return summary;
}

Verdict verdict_in(const Json& summary) {
  Verdict verdict;
  verdict.cases = summary.at("cases");
  verdict.worst_detectable =
      decoded_probabilities(text_of(summary.at("worst_detectable")), 1).front();
  verdict.differs_from_table = summary.at("differs_from_table");
  if (const std::uint64_t wanted = summary.at("population_wanted"); wanted > 0)
    verdict.population_wanted = wanted;
  for (const Json& effort : summary.at("effort"))
    verdict.effort.push_back({method_in(effort.at(0)), effort.at(1), effort.at(2)});
  return verdict;
}

Json serve_validation(const Json& request, const Machine& machine) {
  Run run = run_of(request.at("header"), request.at("settings"), machine);
  auto& options = std::get<ValidateOptions>(run.options);
  options.part = {request.at("part"), request.at("parts")};
  return summary_of(validate_part(run.cases, run.solver, options, {}, {}));
}

struct Round {
  explicit Round(int processes) : shares(processes), loads(processes), tasks(processes) {}

  [[nodiscard]] std::size_t lightest() const {
    return std::min_element(loads.begin(), loads.end()) - loads.begin();
  }

  /// Gives the process with the least so far what one of its threads can do.
  void add(const WorkRequest& work, std::span<const WorkPiece> task) {
    const std::size_t process = lightest();
    shares[process].insert(shares[process].end(), task.begin(), task.end());
    owners.insert(owners.end(), task.size(), process);
    loads[process] += work.seconds_of(task);
    seconds += work.seconds_of(task);
    ++tasks[process];
  }

  /// For each process, of which this is the first.
  std::vector<std::vector<WorkPiece>> shares;
  std::vector<double> loads;
  std::vector<std::uint64_t> tasks;
  /// The process of each piece, in the order in which they were dealt.
  std::vector<std::size_t> owners;
  double seconds = 0;
};

void perform(const WorkerPool& workers, const WorkRequest& work, const Round& round,
             const Executor::Take& take, const Progress& progress) {
  for (int helper = 0; helper < workers.helpers; ++helper) {
    if (const auto& share = round.shares[helper + 1]; !share.empty())
      workers.send(helper, request_text(work, share));
  }
  std::vector<std::vector<PieceResult>> results(round.shares.size());
  results[0] = results_in_order(work, round.shares[0], progress);
  for (int helper = 0; helper < workers.helpers; ++helper) {
    const std::vector<WorkPiece>& share = round.shares[helper + 1];
    const Json reply = share.empty() ? Json() : Json::parse(workers.receive(helper));
    for (std::size_t i = 0; i < share.size(); ++i)
      results[helper + 1].push_back(decoded_result(text_of(reply.at(i)), work, share[i]));
  }
  std::vector<std::size_t> taken(results.size());
  for (const std::size_t process : round.owners) {
    const std::size_t index = taken[process]++;
    take(round.shares[process][index], std::move(results[process][index]));
  }
}

}  // namespace

Verdict validate_on(const WorkerPool& workers, const Run& run,
                    const std::function<void(const JudgedCase&)>& take, const Progress& progress) {
  const auto& whole = std::get<ValidateOptions>(run.options);
  const std::uint64_t parts = workers.helpers + 1;
  ValidateOptions options = whole;
  options.part = {0, parts};
  options.dispatcher = nullptr;
  // A run that is refused is refused before the helpers begin.
  std::ignore = validation_seconds(run.cases, {&run.solver, 1}, options);
  Json request{{"streams", kStreamsVersion},
               {"header", header_of(run)},
               {"settings", settings_of(run)},
               {"parts", parts}};
  for (int helper = 0; helper < workers.helpers; ++helper) {
    request["part"] = helper + 1;
    workers.send(helper, request.dump(-1, ' ', false, Json::error_handler_t::replace));
  }
  Verdict verdict = validate_part(run.cases, run.solver, options, take, progress);
  std::vector<Json> summaries;
  summaries.reserve(workers.helpers);
  for (int helper = 0; helper < workers.helpers; ++helper)
    summaries.push_back(Json::parse(workers.receive(helper)));
  // A part with cases to list is done again here, and the helpers then share only its walks.
  options.dispatcher = whole.dispatcher;
  for (const Json& summary : summaries) {
    ++options.part.index;
    merge(verdict, summary.is_null() ? validate_part(run.cases, run.solver, options, take, progress)
                                     : verdict_in(summary));
  }
  return completed(std::move(verdict), run.cases, whole);
}

void run_in_rounds(const WorkerPool& workers, double& pace, const WorkRequest& work,
                   std::span<const WorkPiece> pieces, const Executor::Take& take,
                   const Progress& progress) {
  constexpr double kRoundSeconds = 1;
  if (pieces.empty()) return;
  const int processes = 1 + workers.helpers;
  const std::uint64_t threads = work.machine.thread_count();
  double seconds_left = work.seconds_of(pieces);
  Stages stages(progress, seconds_left);
  Round round(processes);
  // In estimated seconds, for the process with the least so far.
  const auto room = [&] {
    return std::min(pace * static_cast<double>(threads), seconds_left / processes * 1.0001) -
           round.loads[round.lightest()];
  };
  // Threads share a piece of many blocks, or a wide pass, but otherwise each needs a task of its
  // own.
  const auto end_round_if_full = [&](bool is_shared) {
    const std::uint64_t tasks = round.tasks[round.lightest()];
    if (tasks == 0 || room() > 0 || (!is_shared && tasks % threads != 0)) return;
    const Stopwatch stopwatch;
    perform(workers, work, round, take, stages.next(round.seconds));
    seconds_left -= round.seconds;
    pace = std::min(4 * pace, round.seconds / static_cast<double>(threads * processes) *
                                  kRoundSeconds / stopwatch.seconds());
    round = Round(processes);
  };

  if (work.estimator->run->answers_all_starts) {
    for_each_pass(work, pieces, [&](const std::vector<WorkPiece>& pass) {
      end_round_if_full(task_of(work, pass).width() >= static_cast<double>(threads));
      round.add(work, pass);
    });
  } else {
    const bool has_blocks = work.estimator->budget.block_walks.has_value();
    for (WorkPiece rest : pieces) {
      const std::uint64_t grain = work.grain_of(rest.item);
      while (rest.range.size() > 0) {
        end_round_if_full(has_blocks);
        const double grains =
            std::ceil(room() / (work.unit_seconds(rest.item) * static_cast<double>(grain)));
        const std::uint64_t taken =
            has_blocks
                ? std::max(threads, static_cast<std::uint64_t>(std::clamp(grains, 1.0, 1e12)))
                : 1;
        WorkPiece piece = rest;
        rest.range.first = piece.range.end =
            std::min(rest.range.end, rest.range.first + taken * grain);
        round.add(work, {&piece, 1});
      }
    }
  }
  // The last round may be too short to tell the pace by.
  perform(workers, work, round, take, stages.next(round.seconds));
}

}  // namespace knightwalk::store_detail

std::string knightwalk::serve_request(const std::string& request, const Machine& machine) {
  const auto given = store_detail::Json::parse(request);
  if (given.at("streams") != kStreamsVersion ||
      (!given.contains("pieces") && !given.contains("part"))) {
    throw BadInput(
        "this knightwalk is of another version than the first; use one version everywhere");
  }
  return (given.contains("part") ? store_detail::serve_validation : store_detail::serve_pieces)(
             given, machine)
      .dump();
}
