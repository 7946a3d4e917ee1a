#include "store/src/rounds.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>

#include "store/src/remote_request.hpp"

namespace knightwalk {

void Rounds::run(std::deque<Task> tasks, std::span<const SimJob> jobs, const SimOptions& options,
                 const Take& take, const Progress& progress) {
  constexpr double kRoundSeconds = 1;
  double left = 0;
  for (const Task& task : tasks) left += task.seconds();
  Stages stages(progress, left);
  const double threads = options.machine.thread_count();
  while (!tasks.empty()) {
    const Stopwatch stopwatch;
    const std::vector<Piece> pieces =
        deal(tasks, std::min(pace_ * threads, left / processes() * 1.0001), options);
    double dealt = 0;
    for (const Piece& piece : pieces) dealt += piece.task.seconds();
    const std::vector<std::string> results = perform(pieces, jobs, options, stages.next(dealt));
    for (std::size_t i = 0; i < pieces.size(); ++i) take(pieces[i].task, results[i]);
    left -= dealt;
    // A last round may be too short to tell the pace by.
    if (!tasks.empty())
      pace_ = std::min(4 * pace_,
                       dealt / (threads * processes()) * kRoundSeconds / stopwatch.seconds());
  }
}

std::vector<Rounds::Piece> Rounds::deal(std::deque<Task>& tasks, double budget,
                                        const SimOptions& options) const {
  const std::uint64_t threads = options.machine.thread_count();
  // Threads share a piece of walkers, but each takes whole pieces of the methods that go by cells.
  const bool is_whole = goes_by_cells(options.method);
  std::vector<double> loads(processes());
  std::vector<std::uint64_t> counts(processes());
  std::vector<Piece> pieces;
  while (!tasks.empty()) {
    const auto process =
        static_cast<int>(std::min_element(loads.begin(), loads.end()) - loads.begin());
    if (counts[process] > 0 && loads[process] >= budget &&
        (!is_whole || counts[process] % threads == 0))
      break;
    Task piece = tasks.front();
    const double grains = std::ceil((budget - loads[process]) /
                                    (piece.unit_seconds * static_cast<double>(piece.grain)));
    const std::uint64_t taken =
        is_whole ? 1 : std::max(threads, static_cast<std::uint64_t>(std::clamp(grains, 1.0, 1e12)));
    piece.range.end = std::min(piece.range.end, piece.range.first + taken * piece.grain);
    tasks.front().range.first = piece.range.end;
    if (piece.range.end == tasks.front().range.end) tasks.pop_front();
    loads[process] += piece.seconds();
    ++counts[process];
    pieces.push_back({piece, process});
  }
  return pieces;
}

std::vector<std::string> Rounds::perform(const std::vector<Piece>& pieces,
                                         std::span<const SimJob> jobs, const SimOptions& options,
                                         const Progress& progress) const {
  std::vector<std::vector<SimJob>> shares(processes());
  std::vector<std::vector<std::size_t>> places(processes());
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const Task& task = pieces[i].task;
    SimJob& part = shares[pieces[i].process].emplace_back(jobs[task.job]);
    part.walks = options.method == SimMethod::splitting ? walks_of(part, options)
                                                        : task.range.end - task.range.first;
    part.replicates = 1;
    part.first = task.range.first;
    places[pieces[i].process].push_back(i);
  }
  for (int process = 1; process < processes(); ++process) {
    if (!shares[process].empty()) crew_.send(process - 1, order_for(shares[process], options));
  }
  std::vector<std::string> results(pieces.size());
  std::vector<std::string> own = results_of(shares[0], options, progress);
  for (std::size_t i = 0; i < own.size(); ++i) results[places[0][i]] = std::move(own[i]);
  for (int process = 1; process < processes(); ++process) {
    if (shares[process].empty()) continue;
    std::istringstream reply(crew_.receive(process - 1));
    for (const std::size_t place : places[process]) {
      if (!std::getline(reply, results[place]))
        throw std::runtime_error("a helper's reply was cut short");
    }
  }
  return results;
}

}  // namespace knightwalk
