#include "exact/src/medians.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "exact/src/chain/equations.hpp"
#include "exact/src/chain/network.hpp"
#include "exact/src/chain/sliced_table.hpp"
#include "exact/src/mixtures.hpp"
#include "knightwalk/base/portable_math.hpp"

namespace knightwalk::exact_detail {
namespace {

/// A start whose median is still sought.
struct Search {
  const Start* start;
  /// That of a fixed start.
  State state;
  Lifetime* found;
  /// The median is no less.
  double least;
  /// For each degree so far, the start's share of that Chebyshev polynomial's values.
  Doubles moments{};

  /// The mean of the value over the start's first states.
  [[nodiscard]] double share(const Listing& ending, const auto& value_at) const {
    if (start->is_fixed()) return value_at(state);
    if (start->is_uniform()) {
      return pairwise_sum(0, ending.chain.states(), [&](State each) {
        return value_at(each) * ending.places(each) / ending.uniform_starts;
      });
    }
    return pairwise_sum(0, start->parts().size(), [&](std::size_t i) {
      const Start::Part& part = start->parts()[i];
      return part.chance * value_at(ending.state_of(part.start));
    });
  }

  /// A^k is the mean of the Chebyshev polynomial T_d(A), where d is how far k tosses of a coin
  /// stray. This leaves out the degrees that are not yet known.
  [[nodiscard]] double going_after(std::int64_t steps) const {
    double sum = 0;
    double total = 0;
    double chance = 1;
    for (std::int64_t d = steps % 2; d < std::ssize(moments) && d <= steps; d += 2) {
      total += d == 0 ? chance / 2 : chance;
      sum += (d == 0 ? chance / 2 : chance) * moments[d];
      chance *= static_cast<double>(steps - d) / static_cast<double>(steps + d + 2);
    }
    return sum / total;
  }

  void settle(std::int64_t median) const {
    found->median = median;
    found->lacks_median = false;
  }
};

/// On a reversible chain no T_d(A) is large, so a degree of about the square root of k gives the
/// survival after k steps (Sachdeva and Vishnoi, 2014).
class ChebyshevSearch {
 public:
  ChebyshevSearch(const Operator& model, const Listing& ending)
      : ending_(&ending),
        of_a_step_(model.rounding(Start(), 1)),
        of_a_share_(model.rounding(Start::uniform(), 0)) {
    const Chain& chain = ending.chain;
    chances_.links.reserve(chain.states(), chain.transitions());
    chances_.leaks.resize(chain.states());
    for (State state = 0; state < chain.states(); ++state) {
      const bool is_open = chain.kind(state) == StateKind::open;
      const Chain::Row row = chain.row(state);
      for (std::size_t i = 0; is_open && i < row.to.size(); ++i) {
        if (chain.kind(row.to[i]) == StateKind::open)
          chances_.links.add(row.to[i], row.weights[i] / row.total);
      }
      chances_.links.end_row();
      now_.push_back(is_open ? 1 : 0);
    }
    masses_ = chances_.symmetrising_factors().value_or(Doubles());
    total_mass_ = std::accumulate(masses_.begin(), masses_.end(), 0.0);
  }

  [[nodiscard]] bool is_reversible() const { return !masses_.empty(); }

  /// Leaves the searches that it cannot settle.
  void run(std::vector<Search>& open, double most_degree, const Effort& effort) {
    std::vector<Search> doubtful;
    // Each degree gives at most a fortieth of its square in steps.
    const auto is_too_far = [&](Search& one) { return 40 * one.least > most_degree * most_degree; };
    if (std::ranges::all_of(open, is_too_far)) return;
    Doubles before(now_.size());
    for (std::size_t degree = 0, next_look = 32; degree <= most_degree && !open.empty(); ++degree) {
      if (effort.progress) effort.progress(0);
      for (Search& one : open)
        one.moments.push_back(one.share(*ending_, [&](State state) { return now_[state]; }));
      if (degree == next_look) {
        std::erase_if(open, [&](Search& one) { return ends(one, doubtful); });
        next_look += degree / 32;
      }
      parallel_for(now_.size(), 1U << 14U, effort.threads, [&](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i)
          before[i] = (degree == 0 ? 1 : 2) * chances_.links.add_row(0, i, now_.data()) - before[i];
      });
      now_.swap(before);
    }
    open.insert(open.end(), doubtful.begin(), doubtful.end());
  }

 private:
  /// Whether the degrees so far reach its median. One that rounding hides goes to `doubtful`.
  bool ends(Search& one, std::vector<Search>& doubtful) const {
    const auto degree = static_cast<double>(one.moments.size() - 1);
    // No moment is larger.
    const double bound =
        one.share(*ending_, [&](State state) { return std::sqrt(total_mass_ / masses_[state]); });
    // By Hoeffding's inequality, what is left out up to there is below this.
    const double left_out = 1e-4 / (degree * degree);
    auto high =
        static_cast<std::int64_t>(degree * degree / (2 * portable_log(4 * bound / left_out)));
    const auto doubt = [&](std::int64_t steps) {
      return left_out + 2 * bound * (of_a_step_ * static_cast<double>(steps + 1) + of_a_share_);
    };
    if (one.going_after(high) > 0.5) {
      if (one.going_after(high) > 0.5 + doubt(high)) one.least = std::max<double>(one.least, high);
      return false;
    }
    std::int64_t low = -1;
    while (high - low > 1) {
      const std::int64_t middle = low + (high - low) / 2;
      (one.going_after(middle) > 0.5 ? low : high) = middle;
    }
    if (one.going_after(high) < 0.5 - doubt(high) &&
        (low < 0 || one.going_after(low) > 0.5 + doubt(low))) {
      one.settle(high);
    } else {
      doubtful.push_back({one.start, one.state, one.found, one.least});
    }
    return true;
  }

  const Listing* ending_;
  /// Bounds on relative rounding errors.
  double of_a_step_;
  double of_a_share_;
  /// Among the open states, with their loops.
  Network chances_;
  /// In proportion to the stationary chances.
  Doubles masses_;
  double total_mass_ = 0;
  Doubles now_;
};

/// Takes steps until at most half of the walks go on, and gives up where rounding leaves a doubt.
void search_by_steps(const Listing& ending, std::vector<Search> open, double most_steps,
                     double rounding, double tie, const Effort& effort) {
  std::erase_if(open, [&](const Search& one) { return one.least > most_steps; });
  if (open.empty()) return;
  SlicedTable table(ending.chain, effort.threads);
  for (std::int64_t step = 0; static_cast<double>(step) <= most_steps && !open.empty(); ++step) {
    if (effort.progress && step % 64 == 0) effort.progress(0);
    const double doubt = std::max(tie, rounding * static_cast<double>(step + 1));
    std::erase_if(open, [&](const Search& one) {
      const double excess =
          one.share(ending, [&](State state) { return table.at(state).to_double(); }) - 0.5;
      if (excess <= -doubt || std::abs(excess) <= tie) one.settle(step);
      return excess <= doubt;
    });
    table.step();
  }
}

}  // namespace

void add_medians(const Operator& model, const Listing& ending, const std::vector<Start>& starts,
                 double longest, std::vector<Lifetime>& found, const Effort& effort) {
  std::vector<Probability> lasting(starts.size());
  const bool may_last = std::ranges::count(found, HUGE_VAL, &Lifetime::mean) > 0;
  if (may_last) {
    lasting = over_mixtures(
        starts, [&](const auto& parts) { return chances_for_ever(ending, parts, effort); });
  }
  std::vector<Search> open;
  for (std::size_t i = 0; i < found.size(); ++i) {
    found[i].lacks_median = lasting[i] < 0.5 + 1e-14;
    // After the median, at most half of the walks have at most the longest mean before them.
    const double least = found[i].mean < HUGE_VAL ? found[i].mean * (1 - 1e-12) - longest / 2 : 0;
    if (found[i].lacks_median) {
      open.push_back(
          {&starts[i], starts[i].is_fixed() ? ending.state_of(starts[i]) : 0, &found[i], least});
    }
  }
  // A median may lie 1e30 steps off, so the search takes about as long as a mean, or half a
  // second. Only a rectangle's cost includes all its medians.
  const auto work = static_cast<double>(ending.chain.transitions() + 100 + 16 * open.size());
  const double most_steps = std::max(700.0, 5e8 / work);
  if ((may_last || longest > 300) && !open.empty()) {
    ChebyshevSearch search(model, ending);
    if (search.is_reversible())
      search.run(open, model.is_rectangle() ? 1e3 * most_steps : most_steps, effort);
  }
  if (model.is_rectangle())
    return search_by_steps(ending, std::move(open), HUGE_VAL, 0, 1e-13, effort);
  search_by_steps(ending, std::move(open), most_steps, model.rounding(Start::uniform(), 1), 1e-15,
                  effort);
}

}  // namespace knightwalk::exact_detail
