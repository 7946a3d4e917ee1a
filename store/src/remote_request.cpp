#include "store/src/remote_request.hpp"

#include <nlohmann/json.hpp>
#include "knightwalk/base/errors.hpp"
#include "knightwalk/model/parse.hpp"
#include "knightwalk/store/coordinator.hpp"
#include "store/src/codec.hpp"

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

std::string serve_request(const std::string& request, const Machine& machine) {
  const auto given = nlohmann::json::parse(request);
  if (given.at("streams") != kStreamsVersion || !given.contains("pieces")) {
    throw BadInput(
        "this knightwalk is of another version than the first; use one version everywhere");
  }
  WorkRequest work{&estimator_of(given.at("method")), {}, given.at("seed"), machine};
  std::vector<WorkPiece> pieces;
  SimJob job;
  for (const nlohmann::json& entry : given.at("pieces")) {
    if (entry.contains("board")) job.board = decoded_board(entry["board"].get<std::string>());
    if (entry.contains("moves")) job.moves = parse_moves(entry["moves"].get<std::string>());
    if (entry.contains("steps")) job.steps = parse_steps(entry["steps"].get<std::string>());
    job.start = StartRule::parse(entry.at("start").get<std::string>()).on(job.board).value();
    job.walks = entry.at("walks");
    job.replicates = entry.at("runs");
    pieces.push_back({work.items.size(), {entry.at("first"), entry.at("end")}});
    work.items.push_back({job, entry.at("replicate"), entry.at("seconds")});
  }
  std::string reply;
  local_executor().execute(work, pieces,
                           [&](const WorkPiece& /*piece*/, const PieceResult& result) {
                             reply.append(encoded(result)) += '\n';
                           },
                           {});
  return reply;
}

}  // namespace knightwalk
