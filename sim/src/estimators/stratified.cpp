// Each move gets its share of a cell's walkers, and only the remainder is left to chance. So the
// error is a few walkers however many there are, and falls as 1/walks.
#include "sim/src/counts/population.hpp"
#include "sim/src/estimators/table.hpp"

namespace knightwalk::sim_detail {
namespace {

/// In place of Binomial: its mean, rounded up or down with the chances that keep it unbiased.
class RandomRounding {
 public:
  explicit RandomRounding(const StreamKey& key) : random_(key) {}

  std::uint64_t operator()(std::uint64_t walkers, std::uint64_t part, std::uint64_t whole) {
    return walkers / whole * part + (walkers % whole * part + random_.below(whole)) / whole;
  }

  void split(std::span<std::uint64_t> walkers, std::span<std::uint64_t> rest, std::uint64_t part,
             std::uint64_t whole) {
    for (std::size_t i = 0; i < walkers.size(); ++i) {
      const std::uint64_t all = walkers[i];
      walkers[i] = (*this)(all, part, whole);
      rest[i] = all - walkers[i];
    }
  }

 private:
  RandomWords random_;
};

}  // namespace

Estimator stratified_entry() {
  const auto kernel = [](const Board& board, const Moves& moves, const Machine&) {
    return as_shares(Population<RandomRounding>(board, moves));
  };
  return {.name = "stratified",
          .noise = &stratified_noise(),
          .stream = SimMethod{10},
          .kernel = kernel,
          .seconds = population_seconds,
          .bytes = population_bytes,
          .goes_by_cells = true,
          .largest_trial_budget = 1'000'000'000'000,
          // At equal walks the error grows as the root of the runs.
          .default_runs = kEvenRuns / 2};
}

}  // namespace knightwalk::sim_detail
