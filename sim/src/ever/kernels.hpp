/// The kernels for totals and for ever, which the built-in methods share.
#pragma once

#include <cstdint>
#include <vector>

#include "knightwalk/base/sums.hpp"
#include "knightwalk/sim/single_walk.hpp"

namespace knightwalk::sim_detail {

/// A method's sampler for every question. `finite` keeps the probabilities after a number of steps,
/// so those are the same whether or not ever is listed too. `layered` takes the rest, and leaves
/// their slots alone.
[[nodiscard]] Sampler::Parts for_any_question(Sampler::Parts finite, const Sampler::Parts& layered);

// Splitting and mesh, in drawn_rows.cpp.

/// One that answers all starts lists every state for ever, so that no start depends on another.
[[nodiscard]] Sampler::Parts drawn_rows(bool answers_all_starts);
/// splitting_difficulty(), and how often a run rounds, for a case that has layers.
[[nodiscard]] double drawn_rows_difficulty(const Case& problem);
[[nodiscard]] double drawn_rows_roundings(const Case& problem);

// Plain walks, in long_walks.cpp.

[[nodiscard]] Sampler::Parts long_walks(bool takes_crowds);

/// What walks came to at each listed step. For a probability, a walk that counts comes to 1.
class WalkSums {
 public:
  explicit WalkSums(std::size_t listed) : at_(listed), from_(listed) {}

  /// The totals of some walks, and their squares, at that listed step or from it on.
  void add(std::size_t listed, double totals, double squares) { at_[listed].add(totals, squares); }
  void add_from(std::size_t listed, double total) { from_[listed].add(total, total * total); }

  /// One for each listed step. `longest` is the last of them.
  [[nodiscard]] std::vector<Sample> samples(const Case& longest, std::uint64_t walks) const;

  /// For ever: the walks that were cut off, each at its discount; and whether any never ends.
  double cut_off = 0;
  bool is_endless = false;

 private:
  struct Sums {
    KahanSum totals;
    KahanSum squares;

    void add(double some_totals, double some_squares) {
      totals.add(some_totals);
      squares.add(some_squares);
    }
  };

  std::vector<Sums> at_;
  std::vector<Sums> from_;
};

/// For a case that has layers, on a model without layouts, from a start that is no mixture.
void add_long_walks(const Case& problem, std::uint64_t walks, const DrawBelow& below,
                    WalkSums& sums);

/// Puts a sample of the block's walks in the slots of that listed step.
void record(const Sample& sample, const Block& block, std::size_t listed, BlockResult& found);

/// A few walks to their end from any start, which are the same for every seed.
struct WalkPilot {
  /// Of a walk. A stay in a self-loop is one move.
  double moves = 0;
  bool was_cut_off = false;
  bool suits_crowds = false;
};
[[nodiscard]] WalkPilot walk_pilot(const Model& model, const Quantity& quantity);

/// A bound on the mean length of a walk, wherever it begins. It is infinite unless the edges of a
/// board prove one.
[[nodiscard]] double longest_mean_length(const Model& model);

}  // namespace knightwalk::sim_detail
