// What a validation needs beside the table: the variance bound, and which cases are certain.
#include "exact/src/sparse/methods.hpp"
#include "exact/src/sparse/table.hpp"

namespace knightwalk::exact_detail {
namespace {

class SparseProspects {
 public:
  SparseProspects(const Batch& batch, int threads)
      : table_(chain_of(batch), threads),
        threads_(threads),
        least_drawn_(ChainSize(batch.board, batch.moves).least_drawn_chance()),
        now_(table_.chain().states()),
        before_(now_) {}

  void step() {
    table_.step();
    now_.swap(before_);
    parallel_for(now_.size(), 2048, threads_, [&](std::size_t first, std::size_t end) {
      for (State state = first; state < end; ++state) now_[state] = unevenness(state);
    });
  }

  [[nodiscard]] Prospects at(State state) const { return {table_.at(state), now_[state]}; }

  [[nodiscard]] Prospects mean() const {
    Probability weighted;
    for (State state = 0; state < now_.size(); ++state) weighted += table_.at(state) * now_[state];
    return {table_.mean(), weighted.is_zero() ? 0 : (weighted / table_.sum()).to_double()};
  }

 private:
  /// `share` is the part of a state's value that comes through the transition.
  [[nodiscard]] double variance_through(double chance, double share) const {
    if (chance >= least_drawn_) return (share - chance) * (share - chance) / chance;
    // The usual transitions make up for what a rare one is drawn too much or too little.
    return (share * share + 1.01 * chance * chance) / least_drawn_;
  }

  [[nodiscard]] double unevenness(State state) const {
    if (table_.chain().kind(state) != StateKind::open || table_.at(state).is_zero()) return 0;
    const Chain::Row row = table_.chain().row(state);
    const Probability inverse = 1.0 / table_.at(state);
    double sum = variance_through(row.leak, 0);
    for (std::size_t i = 0; i < row.to.size(); ++i) {
      const double chance = row.weights[i] / row.total;
      const double share = (table_.at_last_step(row.to[i]) * chance * inverse).to_double();
      sum += variance_through(chance, share) + share * before_[row.to[i]];
    }
    return sum;
  }

  SparseTable table_;
  int threads_;
  double least_drawn_;
  std::vector<double> now_;
  std::vector<double> before_;
};

/// The values of Certainty serve as bits, for the endings that are possible.
class SparseEndings {
 public:
  explicit SparseEndings(Chain chain) : chain_(std::move(chain)) {
    for (State state = 0; state < chain_.states(); ++state)
      now_.push_back(begins_at_one(chain_, state) ? kOne : kZero);
  }

  void step() {
    if (before_ == now_) return;
    before_ = now_;
    for (State state = 0; state < now_.size(); ++state) {
      if (chain_.kind(state) != StateKind::open) continue;
      const Chain::Row row = chain_.row(state);
      std::uint8_t endings = row.leak > 0 ? kZero : 0;
      for (const State next : row.to) endings |= before_[next];
      now_[state] = endings;
    }
  }

  [[nodiscard]] Certainty at(State state) const { return static_cast<Certainty>(now_[state]); }

  [[nodiscard]] Certainty mean() const {
    std::uint8_t endings = 0;
    for (State state = 0; state < now_.size(); ++state)
      endings |= chain_.kind(state) == StateKind::lost ? 0 : now_[state];
    return static_cast<Certainty>(endings);
  }

 private:
  static constexpr auto kOne = static_cast<std::uint8_t>(Certainty::always_survives);
  static constexpr auto kZero = static_cast<std::uint8_t>(Certainty::always_lost);

  Chain chain_;
  std::vector<std::uint8_t> now_;
  std::vector<std::uint8_t> before_;
};

}  // namespace

std::vector<Curve<Prospects>> sparse_prospects(const Batch& batch, const Progress& progress,
                                               int threads) {
  return curves_of(SparseProspects(batch, threads), batch, progress, threads);
}

std::vector<Curve<Certainty>> sparse_certainties(const Batch& batch) {
  return curves_of(SparseEndings(chain_of(batch)), batch, {}, 1);
}

}  // namespace knightwalk::exact_detail
