#include "sim/src/steppers/listed.hpp"

#include <algorithm>

namespace knightwalk::sim_detail {
namespace {

Fate fate_of(const Chain& chain, State state) {
  if (chain.kind(state) != StateKind::open)
    return chain.kind(state) == StateKind::target ? Fate::succeeds : Fate::fails;
  const Chain::Row row = chain.row(state);
  if (row.leak > 0 || row.to.size() > 1 || row.to.front() != state) return Fate::goes_on;
  // A walk stays there for ever.
  return chain.has_targets() ? Fate::fails : Fate::succeeds;
}

/// The seconds for each step of a walk, where a move takes `per_move` and a long stay is drawn at
/// once. They are those of a few hundred moves from the start, which are the same for every seed.
double piloted_step_seconds(const Chain& chain, const Workload& work, double per_move) {
  constexpr double kPerStay = 5e-8;
  constexpr std::size_t kMostTransitions = 1024;
  RandomWords random({});
  double seconds = 0;
  double steps = 0;
  double steps_left = 0;
  State at = 0;
  for (std::size_t read = 0; read < kMostTransitions; ++read) {
    if (steps_left <= 0) {
      at = work.start().is_uniform() ? random.below(chain.states()) : work.start().state();
      steps_left = work.steps();
    }
    const Chain::Row row = chain.row(at);
    if (fate_of(chain, at) != Fate::goes_on) {
      steps_left = 0;
      continue;
    }
    read += row.to.size();
    const std::optional<LongStay> stay = long_stay_in(at, row);
    const double taken = stay ? std::min(steps_left, row.total / stay->leaving) : 1;
    seconds += stay ? kPerStay : per_move;
    steps += taken;
    steps_left -= taken;
    const LongStay left_out = stay.value_or(LongStay{row.to.size(), row.total});
    const std::size_t next = successor_at(row, random.fraction() * left_out.leaving, left_out.loop);
    if (next == row.to.size()) steps_left = 0;
    at = next < row.to.size() ? row.to[next] : at;
  }
  return steps > 0 ? seconds / steps : per_move;
}

}  // namespace

bool splits_chain_within(const Case& problem, double seconds, const Progress& progress) {
  const auto* const model = problem.model.as<ChainModel>();
  if (model == nullptr || problem.start.is_uniform() || problem.start.is_mixture()) return false;
  const Chain& chain = model->chain;
  std::vector<State> occupied{problem.start.state()};
  std::vector<State> next;
  std::vector<bool> is_next(chain.states());
  for (std::int64_t step = 0; step < problem.steps() && seconds > 0; ++step) {
    if (progress) progress(0);
    for (const State state : occupied) {
      const Chain::Row row = chain.row(state);
      seconds -= static_cast<double>(1 + row.to.size()) * kSecondsPerSplit;
      for (const State to : row.to) {
        if (is_next[to] || chain.kind(to) != StateKind::open) continue;
        is_next[to] = true;
        next.push_back(to);
      }
    }
    for (const State state : next) is_next[state] = false;
    occupied.swap(next);
    next.clear();
  }
  return seconds > 0;
}

double alias_crowd_seconds(const Workload& work, bool draws_stays) {
  // Over fewer steps, stays save too little for a pilot to pay.
  constexpr double kWorthAPilot = 1000;
  const Model& model = work.batch->model;
  double per_step = model.size().transitions < 1e5 ? 8e-10 : 3e-9;
  const auto* const chain = model.as<ChainModel>();
  if (chain != nullptr && draws_stays && work.steps() >= kWorthAPilot)
    per_step = piloted_step_seconds(chain->chain, work, per_step);
  // A step of the whole crowd takes some time, however few of its walkers move.
  const double crowds = std::ceil(work.walks / AliasCrowd<ChainStepper>::kMostWalks);
  return work.walk_steps() * per_step + crowds * std::min(work.steps(), work.length.mean) * 1e-8;
}

ChainStepper::ChainStepper(const Model& model)
    : ListedStepper(model), chain_(model.as<ChainModel>()->chain) {
  fates_.reserve(chain_.states());
  for (State state = 0; state < chain_.states(); ++state) fates_.push_back(fate_of(chain_, state));
  for (State state = 0; state < chain_.states(); ++state) {
    if (chain_.kind(state) != StateKind::open) continue;
    if (long_stay_in(state, chain_.row(state)))
      (fates_[state] == Fate::goes_on ? has_long_stays_ : has_endless_stays_) = true;
  }
  if (chain_.is_first_return()) add_twins();
}

}  // namespace knightwalk::sim_detail
