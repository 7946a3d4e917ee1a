#include "store/src/remote_request.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>
#include "knightwalk/base/errors.hpp"
#include "knightwalk/model/parse.hpp"
#include "knightwalk/sim/splitting.hpp"
#include "knightwalk/store/coordinator.hpp"
#include "store/src/codec.hpp"

namespace knightwalk {

std::vector<std::string> results_of(std::span<const SimJob> jobs, const SimOptions& options,
                                    const Progress& progress) {
  std::vector<std::string> results;
  if (options.method != SimMethod::splitting) {
    for (const Curve<Tally>& curve : simulate(jobs, options, progress))
      results.push_back(encoded(curve.values));
    return results;
  }
  for (const Curve<Replicates>& curve : simulate_by_splitting(jobs, options, progress)) {
    std::vector<Probability> values(curve.values.size());
    std::transform(curve.values.begin(), curve.values.end(), values.begin(),
                   std::mem_fn(&Replicates::mean));
    results.push_back(encoded(values));
  }
  return results;
}

std::string order_for(std::span<const SimJob> jobs, const SimOptions& options) {
  nlohmann::json order{{"streams", kStreamsVersion},
                       {"method", options.method},
                       {"seed", options.seed},
                       {"replicate", options.replicate}};
  const SimJob* previous = nullptr;
  for (const SimJob& job : jobs) {
    nlohmann::json entry{{"start", to_string(job.start)},
                         {"walks", job.walks},
                         {"copy", job.copy},
                         {"first", job.first}};
    // These may be long, so they are given only where they change.
    if (previous == nullptr || previous->board != job.board) entry["board"] = encoded(job.board);
    if (previous == nullptr || previous->moves != job.moves) entry["moves"] = to_string(job.moves);
    if (previous == nullptr || previous->steps != job.steps) entry["steps"] = to_string(job.steps);
    order["jobs"].push_back(std::move(entry));
    previous = &job;
  }
  return order.dump();
}

std::string carry_out_order(const std::string& order, const Machine& machine) {
  const auto given = nlohmann::json::parse(order);
  if (given.at("streams") != kStreamsVersion) {
    throw BadInput(
        "this knightwalk has other random streams than the first; use one version everywhere");
  }
  std::vector<SimJob> jobs;
  SimJob job;
  for (const nlohmann::json& entry : given.at("jobs")) {
    if (entry.contains("board")) job.board = decoded_board(entry["board"].get<std::string>());
    if (entry.contains("moves")) job.moves = parse_moves(entry["moves"].get<std::string>());
    if (entry.contains("steps")) job.steps = parse_steps(entry["steps"].get<std::string>());
    job.start = StartRule::parse(entry.at("start").get<std::string>()).on(job.board).value();
    job.walks = entry.at("walks");
    job.copy = entry.at("copy");
    job.first = entry.at("first");
    jobs.push_back(job);
  }
  const SimOptions options{.method = given.at("method"),
                           .seed = given.at("seed"),
                           .replicate = given.at("replicate"),
                           .machine = machine};
  std::string reply;
  for (const std::string& result : results_of(jobs, options, {})) reply.append(result) += '\n';
  return reply;
}

}  // namespace knightwalk
