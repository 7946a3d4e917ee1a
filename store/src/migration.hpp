/// Reads stores of format 1 as if they were of the present format. It changes no file: a run that
/// resumes one appends a new header, and its own lines after that.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "knightwalk/sim/plan.hpp"
#include "store/src/store_file.hpp"

namespace knightwalk::store_detail {

class Migration {
 public:
  /// Must see every line of every store, in order.
  void upgrade(Json& line);

  /// Adds to `plan` what the old work shows of the plan for these settings. `is_finished` says
  /// whether all shards of the run are.
  void complete(Plan& plan, const Json& header, const Json& settings, bool is_finished) const;

 private:
  /// The work under one choice of settings. Each job has the most walks or runs that it reached.
  struct Section {
    Json settings;
    std::map<std::tuple<std::uint64_t, std::string, std::uint64_t>, std::uint64_t> ends{};
  };

  [[nodiscard]] std::vector<Section>::const_iterator section_of(const Json& settings) const;
  void note_work(const Json& line);
  [[nodiscard]] std::map<Plan::Key, JobPlan> held_jobs(const Json& settings, bool is_estimate,
                                                       bool is_finished) const;

  /// Of the last header.
  bool is_old_ = false;
  std::string command_;
  /// The last is that of the last line of settings.
  std::vector<Section> sections_;
  /// For each job with a pilot by splitting, the listed steps that its walks survived.
  std::map<std::uint64_t, std::size_t> steps_survived_;
};

}  // namespace knightwalk::store_detail
