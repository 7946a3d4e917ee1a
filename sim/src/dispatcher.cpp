#include "knightwalk/sim/dispatcher.hpp"

#include <algorithm>

#include "sim/src/work.hpp"

namespace knightwalk {

using namespace sim_detail;

std::vector<Curve<Tally>> Dispatcher::count(std::span<const SimJob> jobs, const SimOptions& options,
                                            const Progress& progress) {
  return count_on(local_executor(), jobs, options, progress);
}

std::vector<Curve<Replicates>> Dispatcher::split(std::span<const SimJob> jobs,
                                                 const SimOptions& options,
                                                 const Progress& progress) {
  return split_on(local_executor(), jobs, options, progress);
}

void Dispatcher::execute(const WorkRequest& work, std::span<const WorkPiece> pieces,
                         const Take& take, const Progress& progress) {
  const Estimator& estimator = *work.estimator;
  // A released Dispatcher overrides count() and split(), so it must still see those two kinds of
  // work.
  const bool has_a_call = estimator.counts_survivors() || estimator.stream == SimMethod::splitting;
  const auto is_whole = [&](const WorkPiece& piece) {
    return piece.range == work.range_of(piece.item);
  };
  if (work.is_pilot || !has_a_call || !is_built_in(estimator) ||
      !std::all_of(pieces.begin(), pieces.end(), is_whole))
    return local_executor().execute(work, pieces, take, progress);

  Stages stages(progress, static_cast<double>(pieces.size()));
  while (!pieces.empty()) {
    // SimOptions hold one replicate, so each takes a call.
    const SimOptions options{estimator.method(), kDefaultWalks,
                             work.seed,          work.items[pieces.front().item].replicate,
                             work.machine,       this};
    std::vector<SimJob> jobs;
    for (const WorkPiece& piece : pieces) {
      if (work.items[piece.item].replicate != options.replicate) break;
      jobs.push_back(work.items[piece.item].job);
    }
    const Progress part = stages.next(static_cast<double>(jobs.size()));
    const auto take_all = [&](auto curves) {
      for (std::size_t i = 0; i < jobs.size(); ++i) {
        auto& values = curves.at(i).values;
        if (values.at(0) != typename decltype(curves[i].values)::value_type())
          take(pieces[i], std::move(values));
      }
    };
    if (estimator.counts_survivors()) {
      take_all(count(jobs, options, part));
    } else {
      take_all(split(jobs, options, part));
    }
    pieces = pieces.subspan(jobs.size());
  }
}

}  // namespace knightwalk
