#include "sim/src/chains/state_mesh.hpp"

#include "knightwalk/base/sums.hpp"
#include "knightwalk/model/batch_curves.hpp"
#include "knightwalk/model/layouts.hpp"
#include "sim/src/chains/methods.hpp"
#include "sim/src/lattice/over_layouts.hpp"

namespace knightwalk::sim_detail {

StateMesh::StateMesh(const Transitions& transitions, const StreamKey& key, std::uint64_t population)
    : transitions_(&transitions), key_(key), population_(population), now_(transitions.states()) {
  for (State state = 0; state < now_.size(); ++state)
    now_[state] = transitions.counts(state) ? 1 : 0;
  before_ = now_;
}

void StateMesh::step(int threads) {
  // Each step has a random stream for each such run of states.
  constexpr std::size_t kTileStates = 64;
  now_.swap(before_);
  ++step_;
  const std::size_t tiles = (now_.size() - 1) / kTileStates + 1;
  parallel_for(tiles, 16, threads, [&](std::size_t first, std::size_t end) {
    RowDraw draw;
    Transitions::RowSpace space;
    for (std::size_t tile = first; tile < end; ++tile) {
      Binomial binomial(key_, step_ * tiles + tile);
      for (State state = tile * kTileStates;
           state < std::min(now_.size(), (tile + 1) * kTileStates); ++state) {
        if (transitions_->fate(state) == Fate::goes_on)
          now_[state] = mean_over_walkers(transitions_->row(state, space), draw, binomial);
      }
    }
  });
}

Probability StateMesh::mean_over_walkers(const Chain::Row& row, RowDraw& draw,
                                         Binomial& binomial) const {
  // Where all transitions lead to one value, the draws could make no difference.
  const Probability first = row.leak > 0 ? 0.0 : before_[row.to.front()];
  if (std::all_of(row.to.begin(), row.to.end(), [&](State next) { return before_[next] == first; }))
    return first;
  const auto shares = draw.shares(row, population_, transitions_->least_drawn_chance(), binomial);
  Probability kept;
  double lost = shares.back();
  for (std::size_t i = 0; i < row.to.size(); ++i) {
    kept += before_[row.to[i]] * shares[i];
    lost += (1 - before_[row.to[i]].to_double()) * shares[i];
  }
  // The two are equal but for rounding, and the second is never above 1.
  return kept < 0.5 ? kept : 1 - lost;
}

Probability StateMesh::from(Start start) const {
  State room = 0;
  const std::span<const State> states = transitions_->states_of(start, room);
  return pairwise_sum(0, states.size(), [&](std::size_t i) { return now_[states[i]]; }) /
         static_cast<double>(states.size());
}

std::vector<Curve<Probability>> mesh_pass_on_chain(const Pass& pass) {
  const Batch& batch = *pass.batch;
  if (batch.board.has_layouts())
    return pass_over_layouts(pass, mesh_pass_on_chain, mesh_cost_on_chain);
  const int threads = pass.machine.thread_count();
  const SharedTransitions transitions = Transitions::of(batch.board, batch.moves);
  StateMesh mesh(*transitions, pass.key, pass.walks);
  auto curves = blank_curves<Probability>(batch, threads);
  std::int64_t step = 0;
  for (std::size_t listed = 0; listed < batch.steps.size(); ++listed) {
    for (; step < batch.steps[listed]; ++step) {
      if (pass.progress)
        pass.progress(static_cast<double>(step) / static_cast<double>(batch.steps.last()));
      mesh.step(threads);
    }
    record_step(curves, batch, listed, threads, [&](Start start) { return mesh.from(start); });
  }
  return curves;
}

PassCost mesh_cost_on_chain(const Batch& batch) {
  const ChainSize size(batch.board, batch.moves);
  const double seconds = 1e-6 +
                         1e-8 * static_cast<double>(batch.starts.size() * batch.steps.size()) +
                         3e-8 * size.transitions * static_cast<double>(batch.steps.last() + 1);
  return {seconds_over_layouts(batch, seconds),
          shared_bytes(batch.problem(0, 0), false) + 2 * size.states * sizeof(Probability)};
}

}  // namespace knightwalk::sim_detail
