#include "subjects/src/planted/miscounts.hpp"

#include <algorithm>

#include "subjects/src/planted/rates.hpp"

namespace knightwalk::subjects_detail {
namespace {

Solver::Answers with_a_step_more(const Batch& batch, const RightAnswers& right) {
  return at_other_horizons(batch, right, [](Horizon horizon) {
    return horizon.is_ever() ? horizon : Horizon(horizon.steps() + 1);
  });
}

Solver::Answers cut_off(const Batch& batch, const RightAnswers& right, Horizon cap) {
  return at_other_horizons(batch, right,
                           [&](Horizon horizon) { return horizon.is_ever() ? cap : horizon; });
}

/// Replaces each finite value by `change(value, start, step)`.
template <class Change>
Solver::Answers changed(Solver::Answers answers, Change change) {
  for (std::size_t start = 0; start < answers.size(); ++start) {
    for (std::size_t step = 0; step < answers[start].values.size(); ++step) {
      Probability& value = answers[start].values[step];
      if (value.is_finite()) value = change(value, start, step);
    }
  }
  return answers;
}

Batch with_reward(const Batch& batch, Reward reward) {
  return {batch.model, batch.starts, batch.steps, {std::move(reward), batch.quantity.discount()}};
}

std::vector<Start> every_start(const Model& model) {
  return StartList(model, std::array{StartRule::all()}).part(0, model.start_count());
}

/// Each step earns what the next would have, so the reward must be only of places.
Solver::Answers earned_a_step_early(const Batch& batch, const RightAnswers& right) {
  const Solver::Answers first = solve({batch.model, batch.starts, {1}, batch.quantity});
  return changed(with_a_step_more(batch, right),
                 [&](Probability total, std::size_t start, std::size_t /*step*/) {
                   return (total - first[start].values[0]) * (1 + batch.quantity.discount());
                 });
}

Solver::Answers with_the_next_reward(const Batch& batch, const RightAnswers& right) {
  const Reward& reward = batch.quantity.reward();
  const auto places = reward.places();
  const auto transitions = reward.transitions();
  Solver::Answers answers = earned_a_step_early(
      with_reward(batch, {reward.name(), {places.begin(), places.end()}}), right);
  if (transitions.empty()) return answers;
  const Solver::Answers rest =
      right(with_reward(batch, {reward.name(), {}, {transitions.begin(), transitions.end()}}));
  return changed(std::move(answers), [&](Probability total, std::size_t start, std::size_t step) {
    return total + rest[start].values[step];
  });
}

/// A place earns its reward times the chance that a walk goes on from it.
Solver::Answers without_the_last_step(const Batch& batch, const RightAnswers& right) {
  const Reward& reward = batch.quantity.reward();
  if (reward.is_time()) return earned_a_step_early(batch, right);
  const std::vector<Start> starts = every_start(batch.model);
  const Solver::Answers steps_taken = solve({batch.model, starts, {1, 2}, Reward::time()});
  const std::array extent = batch.model.extent();
  std::vector<double> places(static_cast<std::size_t>(extent[0]) * extent[1] * extent[2]);
  std::vector<bool> is_end(places.size(), true);
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const Cell cell = starts[i].cell();
    const std::size_t place = (cell.row * extent[1] + cell.col) * extent[2] + cell.layer;
    const std::vector<Probability>& taken = steps_taken[i].values;
    places[place] = reward.of_place(place) * (taken[1] - taken[0]).to_double();
    is_end[place] = taken[0].is_zero();
  }
  std::vector transitions(reward.transitions().begin(), reward.transitions().end());
  std::erase_if(transitions, [&](const Reward::Transition& each) { return is_end[each.to]; });
  return right(with_reward(batch, {reward.name(), std::move(places), std::move(transitions)}));
}

/// After k rounds of iteration, the values are those of k steps.
std::int64_t rounds_of_iteration(const Batch& batch) {
  constexpr std::int64_t kMostRounds = 10'000;
  const std::vector<Start> starts = every_start(batch.model);
  const auto has_settled = [&](std::int64_t rounds) {
    return std::ranges::all_of(
        solve({batch.model, starts, {rounds - 1, rounds}, batch.quantity}, ExactMethod::table),
        [](const auto& curve) { return abs(curve.values[1] - curve.values[0]) < 1e-6; });
  };
  // The largest change never grows from one round to the next.
  std::int64_t enough = 1;
  while (enough < kMostRounds && !has_settled(enough)) enough *= 2;
  for (std::int64_t too_few = enough / 2; enough - too_few > 1 && too_few < kMostRounds;) {
    const std::int64_t middle = (too_few + enough) / 2;
    (has_settled(middle) ? enough : too_few) = middle;
  }
  return std::min(enough, kMostRounds);
}

}  // namespace

Solver::Answers at_other_horizons(const Batch& batch, const RightAnswers& right,
                                  const std::function<Horizon(Horizon)>& other) {
  std::vector<Horizon> horizons;
  horizons.reserve(batch.steps.size());
  for (std::size_t i = 0; i < batch.steps.size(); ++i)
    horizons.push_back(other(batch.steps.horizon(i)));
  Solver::Answers answers = right({batch.model, batch.starts, Steps(horizons), batch.quantity});
  for (Curve<Probability>& curve : answers) {
    Curve<Probability> moved{batch.steps};
    for (std::size_t i = 0; i < horizons.size(); ++i) moved.values[i] = curve.after(horizons[i]);
    curve = std::move(moved);
  }
  return answers;
}

Solver::Answers miscounted(Bug bug, const Batch& batch, const RightAnswers& right) {
  switch (bug) {
    case Bug::last_step:
      return without_the_last_step(batch, right);
    case Bug::step_cap:
      return cut_off(batch, right, 100);
    case Bug::next_reward:
      return with_the_next_reward(batch, right);
    case Bug::late_discount:
      return changed(right(batch),
                     [&](Probability total, std::size_t /*start*/, std::size_t /*step*/) {
                       return total / (1 + batch.quantity.discount());
                     });
    case Bug::early_stop:
      return cut_off(batch, right, batch.steps.has_ever() ? rounds_of_iteration(batch) : 0);
    case Bug::one_rate:
      return with_one_rate(batch, right);
    case Bug::fixed_step:
      return with_fixed_steps(batch, right);
    case Bug::late_event:
      return with_a_late_event(batch);
    default:
      return with_a_step_more(batch, right);
  }
}

}  // namespace knightwalk::subjects_detail
