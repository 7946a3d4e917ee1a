/// Evidence that an estimate's walks missed no route. A passage that none of them found may hold
/// nearly all of a rare probability, and no weight shows it; a mesh, which visits every state,
/// does.
#pragma once

#include <optional>
#include <vector>

#include "knightwalk/sim/dispatcher.hpp"

namespace knightwalk {

/// Surveys a model's jobs when one of their intervals first needs that. It finds the same for every
/// seed.
class RouteSurvey {
 public:
  /// The dispatcher only keeps the plan of which jobs can be surveyed.
  RouteSurvey(const Machine& machine, Dispatcher* dispatcher, Progress progress)
      : machine_(machine), plan_(plan_of(dispatcher)), progress_(std::move(progress)) {}

  /// Jobs are numbered from 0 as they are added. One gets no survey if that would take one core
  /// over `most_seconds`.
  void add(const SimJob& job, const NoiseModel& noise, double most_seconds);

  /// Whether an interval can be trusted: the noise model vouches for the sample, and no route that
  /// the walks may have missed could move the truth out of it.
  [[nodiscard]] bool vouches_for(std::size_t job, std::size_t listed, const Sample& sample,
                                 Band interval, double confidence) {
    return doubt(job, listed, sample, interval, confidence).empty();
  }
  /// The reason why not, as Estimate::doubt has it.
  [[nodiscard]] std::string_view doubt(std::size_t job, std::size_t listed, const Sample& sample,
                                       Band interval, double confidence);

 private:
  struct Entry {
    SimJob job;
    const NoiseModel* noise = nullptr;
    bool can_survey = false;
    /// What all routes together are worth at each listed step, where a survey could tell.
    std::vector<std::optional<Band>> worth{};
  };

  void survey_around(std::size_t job);

  Machine machine_;
  Plan* plan_;
  Progress progress_;
  std::vector<Entry> entries_;
};

}  // namespace knightwalk
