#include "store/src/remote_request.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/model/parse.hpp"
#include "knightwalk/store/coordinator.hpp"
#include "store/src/codec.hpp"
#include "store/src/remote_validation.hpp"

namespace knightwalk {

using namespace store_detail;

std::string store_detail::request_text(const WorkRequest& work, std::span<const WorkPiece> pieces) {
  nlohmann::json request{
      {"streams", kStreamsVersion}, {"method", work.estimator->method()}, {"seed", work.seed}};
  const SimJob* previous = nullptr;
  for (const WorkPiece& piece : pieces) {
    const WorkRequest::Item& item = work.items[piece.item];
    const SimJob& job = item.job;
    nlohmann::json entry{{"start", to_string(job.start)}, {"walks", job.walks},
                         {"runs", job.replicates},        {"replicate", item.replicate},
                         {"seconds", item.seconds},       {"first", piece.range.first},
                         {"end", piece.range.end}};
    // These may be long, so they are given only where they change.
    if (previous == nullptr || previous->board != job.board) entry["board"] = encoded(job.board);
    if (previous == nullptr || previous->moves != job.moves) entry["moves"] = to_string(job.moves);
    if (previous == nullptr || previous->steps != job.steps) entry["steps"] = to_string(job.steps);
    request["pieces"].push_back(std::move(entry));
    previous = &job;
  }
  return request.dump();
}

std::vector<PieceResult> store_detail::results_in_order(Executor& executor, const WorkRequest& work,
                                                        std::span<const WorkPiece> pieces,
                                                        const Progress& progress) {
  std::map<std::pair<std::size_t, std::uint64_t>, std::size_t> places;
  for (const WorkPiece& piece : pieces)
    places.try_emplace({piece.item, piece.range.first}, places.size());
  std::vector<PieceResult> results(pieces.size());
  const auto keep = [&](const WorkPiece& piece, PieceResult result) {
    results[places.at({piece.item, piece.range.first})] = std::move(result);
  };
  executor.execute(work, pieces, keep, progress);
  return results;
}

std::string serve_request(const std::string& request, const Machine& machine) {
  const auto given = Json::parse(request);
  if (given.at("streams") != kStreamsVersion ||
      (!given.contains("pieces") && !given.contains("part"))) {
    throw BadInput(
        "this knightwalk is of another version than the first; use one version everywhere");
  }
  if (given.contains("part")) return serve_validation(given, machine);
  WorkRequest work{&estimator_of(given.at("method")), {}, given.at("seed"), machine};
  std::vector<WorkPiece> pieces;
  SimJob job;
  for (const Json& entry : given.at("pieces")) {
    if (entry.contains("board")) job.board = decoded_board(entry["board"].get<std::string>());
    if (entry.contains("moves"))
      job.moves = parse_moves(entry["moves"].get<std::string>(), job.board);
    if (entry.contains("steps")) job.steps = parse_steps(entry["steps"].get<std::string>());
    job.start = StartRule::parse(entry.at("start").get<std::string>(), job.board)
                    .at(0)
                    .on(job.board)
                    .value();
    job.walks = entry.at("walks");
    job.replicates = entry.at("runs");
    pieces.push_back({work.items.size(), {entry.at("first"), entry.at("end")}});
    work.items.push_back({job, entry.at("replicate"), entry.at("seconds")});
  }
  std::string reply;
  for (const PieceResult& result : results_in_order(local_executor(), work, pieces, {}))
    reply.append(encoded(result)) += '\n';
  return reply;
}

}  // namespace knightwalk
