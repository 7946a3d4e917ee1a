#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <deque>
#include "store/src/ledger.hpp"

namespace knightwalk {

/// A range of a job that is still to be done.
struct Task {
  std::size_t job;
  WalkRange range;
  /// It may be cut at multiples of this.
  std::uint64_t grain;
  /// Estimated, for one walk or run on one core.
  double unit_seconds;

  [[nodiscard]] double seconds() const {
    return static_cast<double>(range.end - range.first) * unit_seconds;
  }
};

/// Does tasks about a second's worth at a time, here and on the crew.
class Rounds {
 public:
  using Take = std::function<void(const Task&, const std::string& result)>;

  explicit Rounds(Crew crew) : crew_(std::move(crew)) {}

  [[nodiscard]] int processes() const { return 1 + crew_.helpers; }

  /// Hands over each piece once its round is over, in the order of the tasks.
  void run(std::deque<Task> tasks, std::span<const SimJob> jobs, const SimOptions& options,
           const Take& take, const Progress& progress);

 private:
  struct Piece {
    Task task;
    int process;
  };

  /// Takes about `budget` seconds for each process off the front of the tasks.
  [[nodiscard]] std::vector<Piece> deal(std::deque<Task>& tasks, double budget,
                                        const SimOptions& options) const;
  [[nodiscard]] std::vector<std::string> perform(const std::vector<Piece>& pieces,
                                                 std::span<const SimJob> jobs,
                                                 const SimOptions& options,
                                                 const Progress& progress) const;

  Crew crew_;
  /// The estimated seconds that a thread gets in a round, which the clock corrects.
  double pace_ = 0.05;
};

}  // namespace knightwalk
