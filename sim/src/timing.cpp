#include "timing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "knightwalk/model/detail/stopwatch.hpp"

namespace knightwalk {
namespace {

Allotment afforded(const Problem& problem, Allotment allotment, double seconds) {
  const bool splits = allotment.method == SimMethod::splitting;
  std::uint64_t& amount = splits ? allotment.replicates : allotment.walks;
  std::uint64_t too_many = amount + 1;
  std::uint64_t enough = std::min<std::uint64_t>(amount, splits ? 4 : allotment.fewest_walks);
  if (seconds_of(problem, allotment) <= seconds) return allotment;
  while (too_many - enough > 1 + enough / 64) {
    amount = enough + std::min((too_many - enough) / 2, 15 * enough);
    (seconds_of(problem, allotment) <= seconds ? enough : too_many) = amount;
  }
  amount = enough;
  return allotment;
}

}  // namespace

AllottedJobs afforded(AllottedJobs allotted, double seconds) {
  for (std::size_t i = 0; i < allotted.jobs.size(); ++i) {
    allotted.allotments[i] = afforded(allotted.jobs[i].longest(), allotted.allotments[i],
                                      seconds / static_cast<double>(allotted.jobs.size()));
  }
  return allotted;
}

void fit_into(double seconds, AllottedJobs& allotted, const EstimateOptions& options) {
  const Stopwatch stopwatch;
  // A population keeps to one thread, and a small one is no guide to how long a large one takes.
  const auto populations =
      std::count_if(allotted.allotments.begin(), allotted.allotments.end(),
                    [](Allotment each) { return each.method == SimMethod::population; });
  const double threads = options.machine.thread_count();
  const double fastest_pace =
      populations > 0 ? 1 / std::min(threads, static_cast<double>(allotted.jobs.size())) : 0;
  // Seconds on the clock for each second of estimated work.
  double pace = std::max(fastest_pace, 1 / threads);
  const double least = pace * afforded(allotted, 0).seconds();
  if (least > 1 + 2 * seconds) {
    throw std::invalid_argument(fmt::format(
        "an interval takes about {} here; allow more time, or choose the method walkers",
        duration_text(least)));
  }
  // Short pilots are the least sure, so a tenth of the time goes to the second.
  for (const double share : {0.01, 0.1}) {
    const AllottedJobs pilot = afforded(allotted, share * seconds / pace);
    if (stopwatch.seconds() + pace * pilot.seconds() > seconds / 2) break;
    const Stopwatch pilot_watch;
    std::ignore = pilot.run(options, Purpose::timing);
    pace = std::max(fastest_pace, pilot_watch.seconds() / pilot.seconds());
  }
  allotted = afforded(allotted, 0.95 * (seconds - stopwatch.seconds()) / pace);
}

}  // namespace knightwalk
