#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

#include "sim/src/cost.hpp"
#include "sim/src/passes.hpp"
#include "sim/src/threads.hpp"
#include "store/src/codec.hpp"
#include "store/src/executors.hpp"
#include "store/src/remote_request.hpp"

namespace knightwalk::store_detail {

using namespace sim_detail;

struct RemoteExecutor::Round {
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

void RemoteExecutor::execute(const WorkRequest& work, std::span<const WorkPiece> pieces,
                             const Take& take, const Progress& progress) {
  constexpr double kRoundSeconds = 1;
  if (pieces.empty()) return;
  // Rounds should take about a second from the first, however far off the formula is.
  const double factor = slowdown(work);
  const std::uint64_t threads = work.machine.thread_count();
  double seconds_left = work.seconds_of(pieces);
  Stages stages(progress, seconds_left);
  Round round(processes());
  // In nominal seconds, for the process with the least so far.
  const auto room = [&] {
    return std::min(pace_ * static_cast<double>(threads) / factor,
                    seconds_left / processes() * 1.0001) -
           round.loads[round.lightest()];
  };
  // Threads share a piece of many blocks, or a wide pass, but otherwise each needs a task of its
  // own.
  const auto end_round_if_full = [&](bool is_shared) {
    const std::uint64_t tasks = round.tasks[round.lightest()];
    if (tasks == 0 || room() > 0 || (!is_shared && tasks % threads != 0)) return;
    const Stopwatch stopwatch;
    perform(work, round, take, stages.next(round.seconds));
    seconds_left -= round.seconds;
    pace_ =
        std::min(4 * pace_, factor * round.seconds / static_cast<double>(threads * processes()) *
                                kRoundSeconds / stopwatch.seconds());
    round = Round(processes());
  };

  if (work.estimator->pass) {
    for_each_pass(work, pieces, [&](const std::vector<WorkPiece>& pass) {
      const SteppedTask task{work.seconds_of(pass), work.items[pass.front().item].job.steps.last()};
      end_round_if_full(task.width() >= static_cast<double>(threads));
      round.add(work, pass);
    });
  } else {
    const bool has_blocks = work.estimator->block_walks.has_value();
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
  perform(work, round, take, stages.next(round.seconds));
}

void RemoteExecutor::perform(const WorkRequest& work, const Round& round, const Take& take,
                             const Progress& progress) const {
  for (int process = 1; process < processes(); ++process) {
    if (!round.shares[process].empty())
      workers_.send(process - 1, request_text(work, round.shares[process]));
  }
  std::vector<std::vector<PieceResult>> results(processes());
  results[0] = results_in_order(*local_, work, round.shares[0], progress);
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
