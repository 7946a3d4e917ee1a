// Walks that pick a transition in proportion to its chance times a guide, and carry a weight to
// make up for it. Rosenbluth's guide is 1 wherever a walk has not failed; the other comes from a
// mesh.
#include <algorithm>

#include "sim/src/chains/methods.hpp"
#include "sim/src/chains/state_mesh.hpp"
#include "sim/src/estimators/table.hpp"

namespace knightwalk::sim_detail {
namespace {

class GuidedWalks {
 public:
  explicit GuidedWalks(bool by_mesh) : by_mesh_(by_mesh) {}

  void operator()(const Transitions& transitions, const Block& block, BlockResult& found) {
    const Steps& steps = *block.steps;
    extend_guide(transitions, block);
    found.estimates.assign(steps.size(), 0.0);
    found.mean_squares.assign(steps.size(), 0.0);
    // A mesh steers for one number of steps, so each takes walks of its own.
    for (std::size_t first = 0; first < steps.size(); first += by_mesh_ ? 1 : steps.size())
      add_walks(transitions, block, first, by_mesh_ ? first + 1 : steps.size(), found);
    for (Probability& sum : found.estimates) sum /= static_cast<double>(block.walks);
    for (Probability& sum : found.mean_squares) sum /= static_cast<double>(block.walks);
  }

 private:
  using Level = std::vector<Probability>;

  struct Walk {
    State at = 0;
    Probability weight = 1.0;
  };

  void extend_guide(const Transitions& transitions, const Block& block) {
    if (!by_mesh_ && guide_.empty()) {
      Level& flat = guide_.emplace_back(transitions.states());
      for (State state = 0; state < flat.size(); ++state)
        flat[state] = transitions.fate(state) == Fate::fails ? 0 : 1;
    }
    if (!by_mesh_) return;
    // So many take the rarest transition that none is ever missed, which would put a 0 in the
    // guide.
    if (!mesh_)
      mesh_.emplace(transitions, StreamKey{.method = 0},
                    static_cast<std::uint64_t>(4096 / transitions.least_drawn_chance()));
    for (; std::ssize(guide_) <= block.steps->last(); mesh_->step(1)) {
      block.progress(0);
      guide_.push_back(mesh_->values());
    }
  }

  [[nodiscard]] const Level& level(std::int64_t steps_left) const {
    return guide_[by_mesh_ ? steps_left : 0];
  }

  /// Running sums of the guide, each times its weight if there are any.
  static void sum_up(std::span<const State> states, std::span<const double> weights,
                     const Level& guide, Level& sums) {
    sums.clear();
    Probability sum;
    for (std::size_t i = 0; i < states.size(); ++i)
      sums.push_back(sum += guide[states[i]] * (weights.empty() ? 1 : weights[i]));
  }

  /// `total` is that of the true weights.
  static void pick(Walk& walk, std::span<const State> states, const Level& sums, double total,
                   const Level& guide, Stream& random) {
    if (sums.empty() || sums.back().is_zero()) {
      walk.weight = 0.0;
      return;
    }
    const Probability draw = sums.back() * RandomWords::fraction_of(random());
    walk.at = states[std::lower_bound(sums.begin(), sums.end(), draw) - sums.begin()];
    walk.weight *= sums.back() / total / guide[walk.at];
  }

  void add_walks(const Transitions& transitions, const Block& block, std::size_t first,
                 std::size_t end, BlockResult& found) {
    const Steps& steps = *block.steps;
    const std::int64_t last = steps[end - 1];
    State room = 0;
    const std::span<const State> starts = transitions.states_of(block.start, room);
    Level start_sums;
    sum_up(starts, {}, level(last), start_sums);
    for (std::uint64_t i = 0; i < block.walks; ++i) {
      if (i % 256 == 255 || last >= 256) block.progress(0);
      Stream random(block.key, i);
      Walk walk;
      pick(walk, starts, start_sums, static_cast<double>(starts.size()), level(last), random);
      std::int64_t step = 0;
      for (std::size_t listed = first; listed < end; ++listed) {
        for (; step < steps[listed] && !walk.weight.is_zero() &&
               transitions.fate(walk.at) == Fate::goes_on;
             ++step) {
          const Chain::Row row = transitions.row(walk.at, space_);
          sum_up(row.to, row.weights, level(last - step - 1), sums_);
          pick(walk, row.to, sums_, row.total, level(last - step - 1), random);
        }
        if (!transitions.counts(walk.at)) continue;
        found.estimates[listed] += walk.weight;
        found.mean_squares[listed] += walk.weight * walk.weight;
      }
    }
  }

  bool by_mesh_;
  std::optional<StateMesh> mesh_;
  /// By the steps that are left.
  std::vector<Level> guide_;
  Level sums_;
  Transitions::RowSpace space_;
};

RunCost guided_walks_cost(const RunSize& size, bool by_mesh) {
  const Problem& problem = *size.problem;
  const ChainSize chain(problem.board, problem.moves);
  const auto steps = static_cast<double>(problem.steps + 1);
  // A thread keeps its guide from run to run.
  const double guide = by_mesh ? mesh_cost_on_chain(batch_of(problem)).seconds / kEvenRuns : 0;
  return {1e-6 + guide + size.walks * steps * (3 + chain.transitions / chain.states) * 5e-9,
          (by_mesh ? steps + 3 : 2) * chain.states * sizeof(Probability),
          shared_bytes(problem, false)};
}

}  // namespace

OnChains rosenbluth_on_chains() {
  return {with_transitions(GuidedWalks(false)),
          [](const RunSize& size) { return guided_walks_cost(size, false); }};
}

OnChains importance_on_chains() {
  return {with_transitions(GuidedWalks(true)),
          [](const RunSize& size) { return guided_walks_cost(size, true); }};
}

}  // namespace knightwalk::sim_detail
