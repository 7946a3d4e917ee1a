/// Work on an ensemble, one layout at a time. It works out no move, so the solvers
/// and the simulators may both use it.
#pragma once

#include <algorithm>
#include <vector>

#include "knightwalk/base/machine.hpp"
#include "knightwalk/base/progress.hpp"
#include "knightwalk/base/resources.hpp"
#include "knightwalk/base/threads.hpp"
#include "knightwalk/model/kinds.hpp"
#include "knightwalk/model/problem.hpp"

namespace knightwalk {

/// 1 for a model that is no ensemble.
[[nodiscard]] inline std::uint64_t layouts_of(const Model& model) {
  return model.sampling().value_or(Sampling{1}).layouts;
}

/// The time of work on the batch that takes `seconds` on one layout.
[[nodiscard]] inline double seconds_over_layouts(const Batch& batch, double seconds) {
  const auto* const ensemble = batch.model.as<Ensemble>();
  if (ensemble == nullptr) return seconds;
  const Traps traps = ensemble->traps();
  return static_cast<double>(traps.layouts) *
         (1 + traps.density * static_cast<double>(batch.starts.size() - 1)) *
         (2e-6 + seconds + 3e-9 * static_cast<double>(ensemble->board.cells()));
}

/// A result for each start of an ensemble. `solve(batch, progress)` gives those of one layout. A
/// start that would hold a trap gets a board of its own, and the rest share one.
template <class Solve>
[[nodiscard]] auto on_layout(const Batch& batch, std::uint64_t number, const Progress& progress,
                             Solve solve) {
  const Ensemble& ensemble = *batch.model.as<Ensemble>();
  const auto is_trapped = [&, traps = ensemble.traps()](const Start& start) {
    return !start.is_uniform() && traps.holds(number, ensemble.board.index_of(start.cell()));
  };
  std::vector<Start> free = batch.starts;
  std::erase_if(free, is_trapped);
  Stages stages(progress, static_cast<double>(batch.starts.size() - free.size() + 1));
  const auto solve_from = [&](std::vector<Start> starts, const Start& cleared) {
    return solve(
        Batch{batch.model.layout(number, cleared), std::move(starts), batch.steps, batch.quantity},
        stages.next(1));
  };
  decltype(solve_from({}, {})) shared;
  if (!free.empty()) shared = solve_from(std::move(free), Start::uniform());
  decltype(shared) results;
  auto next = shared.begin();
  for (const Start& start : batch.starts) {
    results.push_back(is_trapped(start) ? std::move(solve_from({start}, start).front())
                                        : std::move(*next++));
  }
  return results;
}

/// Hands the results of each layout to `take`, in their order. `solve(batch, progress, machine)`
/// needs about `seconds` and `bytes`, and runs on several layouts at once if that is short and
/// fits.
template <class Solve, class Take>
void for_each_layout(const Batch& batch, const Progress& progress, const Machine& machine,
                     double seconds, double bytes, Solve solve, Take take) {
  const std::uint64_t layouts = layouts_of(batch.model);
  const int threads = machine.thread_count();
  const auto cases = static_cast<double>(batch.starts.size() * batch.steps.size());
  // Nothing can report progress, or be stopped, while layouts run side by side.
  const bool is_shared = std::cmp_less_equal(threads, layouts) && seconds < 0.5 &&
                         fits_memory(threads * (bytes + 100 * cases));
  const std::uint64_t group =
      is_shared ? threads * static_cast<std::uint64_t>(
                                std::clamp(std::min(0.2 / seconds, 1e5 / cases), 1.0, 1024.0))
                : 1;
  Machine inner = machine;
  if (is_shared) inner.threads = 1;
  const auto solve_one = [&](const Batch& one, const Progress& part) {
    return solve(one, part, inner);
  };
  Stages stages(progress, static_cast<double>(layouts));
  for (std::uint64_t done = 0; done < layouts; done += group) {
    std::vector<decltype(solve_one(batch, {}))> results(std::min(group, layouts - done));
    const Progress part = stages.next(static_cast<double>(results.size()));
    if (part) part(0);
    parallel_for(results.size(), 1, threads, [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < end; ++i)
        results[i] = on_layout(batch, done + i, is_shared ? Progress() : part, solve_one);
    });
    for (auto& one : results) take(std::move(one));
  }
}

}  // namespace knightwalk
