#include "sim/src/passes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/src/threads.hpp"
#include "sim/src/work.hpp"

namespace knightwalk::sim_detail {
namespace {

bool share_passes(const WorkRequest::Item& a, const WorkRequest::Item& b) {
  return a.replicate == b.replicate && a.job.walks == b.job.walks &&
         a.job.replicates == b.job.replicates && a.job.board == b.job.board &&
         a.job.moves == b.job.moves && a.job.steps == b.job.steps;
}

std::vector<Curve<Probability>> run_pass(const WorkRequest& work, std::span<const WorkPiece> pieces,
                                         const Machine& machine, const Progress& progress) {
  const WorkRequest::Item& item = work.items[pieces.front().item];
  Batch batch{item.job.board, item.job.moves, {}, item.job.steps};
  for (const WorkPiece& piece : pieces) batch.starts.push_back(work.items[piece.item].job.start);
  StreamKey key = stream_key(work, item, Start::uniform());
  key.block = pieces.front().range.first;
  auto curves = work.estimator->pass({key, &batch, item.job.walks, machine, progress});
  const auto is_whole = [&](const auto& curve) {
    return curve.values.size() == batch.steps.size();
  };
  if (curves.size() == pieces.size() && std::all_of(curves.begin(), curves.end(), is_whole))
    return curves;
  throw BadInput(fmt::format("the estimator {} left out cases; return a whole curve for each start",
                             in_quotes(work.estimator->name)));
}

}  // namespace

std::size_t group_end(const WorkRequest& work, std::size_t first) {
  std::size_t end = first + 1;
  while (work.estimator->pass && end < work.items.size() &&
         share_passes(work.items[first], work.items[end]))
    ++end;
  return end;
}

double share_pass_costs(WorkRequest& work) {
  double most_bytes = 0;
  for (std::size_t first = 0; first < work.items.size();) {
    const std::span group = std::span(work.items).subspan(first, group_end(work, first) - first);
    const SimJob& job = group.front().job;
    Batch batch{job.board, job.moves, {}, job.steps};
    for (const WorkRequest::Item& item : group) batch.starts.push_back(item.job.start);
    const PassCost cost = work.estimator->pass_cost(batch);
    for (WorkRequest::Item& item : group)
      item.seconds =
          cost.seconds * static_cast<double>(job.replicates) / static_cast<double>(group.size());
    most_bytes = std::max(most_bytes, cost.bytes);
    first += group.size();
  }
  return most_bytes;
}

void for_each_pass(const WorkRequest& work, std::span<const WorkPiece> pieces,
                   const std::function<void(std::vector<WorkPiece>)>& visit) {
  while (!pieces.empty()) {
    const auto is_apart = [&](const WorkPiece& piece) {
      return !share_passes(work.items[pieces.front().item], work.items[piece.item]);
    };
    std::vector group(pieces.begin(), std::find_if(pieces.begin(), pieces.end(), is_apart));
    pieces = pieces.subspan(group.size());
    // A store may hold different runs of different items.
    std::stable_sort(group.begin(), group.end(), [](const WorkPiece& a, const WorkPiece& b) {
      return a.range.first < b.range.first;
    });
    std::vector<WorkPiece> begun;
    std::uint64_t run = 0;
    for (auto next = group.begin(); next != group.end() || !begun.empty(); ++run) {
      if (begun.empty()) run = next->range.first;
      for (; next != group.end() && next->range.first == run; ++next) begun.push_back(*next);
      std::vector<WorkPiece> pass = begun;
      for (WorkPiece& piece : pass) piece.range = {run, run + 1};
      visit(std::move(pass));
      std::erase_if(begun, [&](const WorkPiece& piece) { return piece.range.end == run + 1; });
    }
  }
}

void run_passes(const WorkRequest& work, std::span<const WorkPiece> pieces,
                const Executor::Take& take, const Progress& progress) {
  constexpr std::size_t kMostHeldCases = 1U << 20U;
  Stages stages(progress, work.seconds_of(pieces));
  std::vector<std::vector<WorkPiece>> passes;
  std::vector<SteppedTask> tasks;
  std::size_t held = 0;
  double seconds = 0;
  const auto flush = [&] {
    std::vector<std::vector<Curve<Probability>>> found(passes.size());
    run_stepped_tasks(tasks, work.machine, stages.next(std::exchange(seconds, 0)),
                      [&](std::size_t task, const Machine& machine, const Progress& part) {
                        found[task] = run_pass(work, passes[task], machine, part);
                      });
    for (std::size_t task = 0; task < passes.size(); ++task) {
      for (std::size_t i = 0; i < passes[task].size(); ++i)
        take(passes[task][i], std::move(found[task][i].values));
    }
    passes.clear();
    tasks.clear();
    held = 0;
  };
  for_each_pass(work, pieces, [&](std::vector<WorkPiece> pass) {
    const Steps& steps = work.items[pass.front().item].job.steps;
    const SteppedTask task = tasks.emplace_back(SteppedTask{work.seconds_of(pass), steps.last()});
    seconds += task.seconds;
    // Each curve takes as much room as a few more cases.
    held += pass.size() * (steps.size() + 8);
    passes.push_back(std::move(pass));
    const int threads = work.machine.thread_count();
    if (held > kMostHeldCases && (tasks.size() % threads == 0 || task.width() >= threads)) flush();
  });
  flush();
}

}  // namespace knightwalk::sim_detail
