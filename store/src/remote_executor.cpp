#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

#include "sim/src/cost.hpp"
#include "store/src/codec.hpp"
#include "store/src/executors.hpp"
#include "store/src/remote_request.hpp"

namespace knightwalk::store_detail {

using namespace base_detail;
using namespace sim_detail;

struct RemoteExecutor::Round {
  /// For each process, of which this is the first.
  std::vector<std::vector<WorkPiece>> shares;
  /// The process of each piece, in the order in which they were dealt.
  std::vector<std::size_t> owners{};
  double seconds = 0;
};

void RemoteExecutor::execute(const WorkRequest& work, std::span<const WorkPiece> pieces,
                             const Take& take, const Progress& progress) {
  constexpr double kRoundSeconds = 1;
  if (pieces.empty()) return;
  // Rounds should take about a second from the first, however far off the formula is.
  const double factor = slowdown(work);
  const double threads = work.machine.thread_count();
  double seconds_left = work.seconds_of(pieces);
  Stages stages(progress, seconds_left);
  for (std::deque<WorkPiece> left(pieces.begin(), pieces.end()); !left.empty();) {
    const Stopwatch stopwatch;
    const Round round =
        deal(work, left, std::min(pace_ * threads / factor, seconds_left / processes() * 1.0001));
    perform(work, round, take, stages.next(round.seconds));
    seconds_left -= round.seconds;
    // A last round may be too short to tell the pace by.
    if (!left.empty())
      pace_ = std::min(4 * pace_, factor * round.seconds / (threads * processes()) * kRoundSeconds /
                                      stopwatch.seconds());
  }
}

RemoteExecutor::Round RemoteExecutor::deal(const WorkRequest& work, std::deque<WorkPiece>& left,
                                           double budget) const {
  const std::uint64_t threads = work.machine.thread_count();
  // Threads share a piece of many blocks, but otherwise each needs a piece of its own.
  const bool is_shared = work.estimator->block_walks.has_value();
  std::vector<double> loads(processes());
  Round round{std::vector<std::vector<WorkPiece>>(processes())};
  while (!left.empty()) {
    const std::size_t process = std::min_element(loads.begin(), loads.end()) - loads.begin();
    std::vector<WorkPiece>& share = round.shares[process];
    if (!share.empty() && loads[process] >= budget && (is_shared || share.size() % threads == 0))
      break;
    WorkPiece& piece = share.emplace_back(left.front());
    const std::uint64_t grain = work.grain_of(piece.item);
    const double grains = std::ceil((budget - loads[process]) /
                                    (work.unit_seconds(piece.item) * static_cast<double>(grain)));
    const std::uint64_t taken =
        is_shared ? std::max(threads, static_cast<std::uint64_t>(std::clamp(grains, 1.0, 1e12)))
                  : 1;
    piece.range.end = std::min(piece.range.end, piece.range.first + taken * grain);
    left.front().range.first = piece.range.end;
    if (left.front().range.size() == 0) left.pop_front();
    const double seconds = work.seconds_of({&piece, 1});
    loads[process] += seconds;
    round.seconds += seconds;
    round.owners.push_back(process);
  }
  return round;
}

void RemoteExecutor::perform(const WorkRequest& work, const Round& round, const Take& take,
                             const Progress& progress) const {
  for (int process = 1; process < processes(); ++process) {
    if (!round.shares[process].empty())
      workers_.send(process - 1, request_text(work, round.shares[process]));
  }
  std::vector<std::vector<PieceResult>> results(processes());
  local_->execute(
      work, round.shares[0],
      [&](const WorkPiece& /*piece*/, PieceResult result) {
        results[0].push_back(std::move(result));
      },
      progress);
  for (int process = 1; process < processes(); ++process) {
    if (round.shares[process].empty()) continue;
    std::istringstream reply(workers_.receive(process - 1));
    std::string line;
    for (const WorkPiece& piece : round.shares[process]) {
      if (!std::getline(reply, line)) throw std::runtime_error("a helper's reply was cut short");
      results[process].push_back(decoded_result(line, work, piece));
    }
  }
  std::vector<std::size_t> taken(processes());
  for (const std::size_t process : round.owners) {
    const std::size_t index = taken[process]++;
    take(round.shares[process][index], std::move(results[process][index]));
  }
}

}  // namespace knightwalk::store_detail
