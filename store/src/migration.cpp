// Format 1 had no plan, since each run derived that again from frozen estimates of cost. It also
// spelled options as the command line does, and gave a chain a piece.
#include "store/src/migration.hpp"

#include <algorithm>
#include <sstream>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/sim/dispatcher.hpp"
#include "store/src/run_json.hpp"

namespace knightwalk::store_detail {
namespace {

/// The replicate that marked the work of a pilot.
constexpr std::uint64_t kOldPilot = 1ULL << 62U;
/// How validations were cut, on which the names of a solver's answers depend.
constexpr Chunks::Limits kOldChunks{1U << 18U, 1U << 14U};

/// From words of a command line, in which a value follows its flag or an equals sign.
Settings settings_in_words(const std::vector<std::string>& words) {
  Settings settings;
  for (const std::string& word : words) {
    if (word.find_first_not_of('-') != 2 && !settings.empty()) {
      settings.back().value = word;
      continue;
    }
    const std::size_t equals = word.find('=');
    std::string name = word.substr(0, equals);
    name.erase(0, 2);
    std::ranges::replace(name, '-', '_');
    settings.push_back({name});
    if (equals != std::string::npos) settings.back().value = word.substr(equals + 1);
  }
  return settings;
}

Json upgraded_settings(const Json& old) {
  const auto words = [&](const char* name) { return old.value(name, std::vector<std::string>()); };
  Settings origin = settings_in_words(words("chain_options"));
  for (const char* name : {"board_file", "blocked_by"}) {
    if (!old.value(name, "").empty()) origin.push_back({name, old.value(name, "")});
  }
  Json settings = old;
  for (const char* name : {"board_file", "blocked_by", "chain_options", "hazard_file", "cost_model",
                           "solver_options", "solver_warnings", "solver_files"})
    settings.erase(name);
  settings[kLocalSettings]["origin"] = settings_json(origin);
  if (old.contains("hazard_file")) settings[kLocalSettings]["hazard_file"] = old["hazard_file"];
  if (old.contains("solver"))
    add_solver_options(settings, settings_in_words(words("solver_options")));
  // The first release marked the user's solver by a fingerprint of its files.
  if (old.contains("solver_warnings") || old.contains("solver_files"))
    settings[kLocalSettings]["solver_warnings"] = words("solver_warnings");
  return settings;
}

/// Whether a job of a run that was cut short may have been meant to go on. Only the last block of
/// a count can be a partial one.
bool may_go_on(const JobPlan& held) {
  const std::optional<std::uint64_t> block = held.method->budget.block_walks;
  return block && held.walks % *block == 0;
}

/// Settles what the work of a simulation does not show of its jobs, by today's plans.
class Sizes final : public Dispatcher {
 public:
  Sizes(const Grid& grid, const EstimateOptions& options) : grid_(&grid), options_(&options) {}

  JobPlan of(const Plan::Key& key, JobPlan held, bool is_finished) {
    const Estimator& estimator = estimator_of(held.method);
    const std::uint64_t most = options_->walks.value_or(kMaxWalks);
    // A precision that the largest population cannot reach adds replicates.
    const bool may_add_runs = options_->precision && !options_->replicates &&
                              estimator.walks_are_per_run() && !estimator.counts_survivors() &&
                              held.walks >= most;
    if (!estimator.counts_survivors()) {
      held.replicates = options_->replicates.value_or(
          std::max(may_add_runs ? held.replicates : 0, estimator.budget.runs));
    }
    if (is_finished || (!may_add_runs && !may_go_on(held))) return held;
    const auto* const now =
        plan_by(options_->precision ? held.method : options_->method).find<JobPlan>(key);
    const bool is_alike = now != nullptr && now->method == held.method;
    held.walks =
        std::max(held.walks, is_alike ? now->walks : options_->walks.value_or(kDefaultWalks));
    if (is_alike) held.replicates = std::max(held.replicates, now->replicates);
    return held;
  }

  Plan* plan() override { return current_; }
  /// A plan can be read even if this machine would take too long over it.
  [[nodiscard]] double local_share() const override { return 0; }

 private:
  const Plan& plan_by(const SimMethod& method) {
    const auto added = plans_.try_emplace(method);
    current_ = &added.first->second;
    EstimateOptions options = *options_;
    options.method = method;
    options.dispatcher = this;
    if (added.second) plan_grid(*grid_, options);
    return *current_;
  }

  const Grid* grid_;
  const EstimateOptions* options_;
  std::map<SimMethod, Plan> plans_;
  Plan* current_ = nullptr;
};

void complete_validation(Plan& plan, const std::map<Plan::Key, JobPlan>& jobs, bool is_finished) {
  std::ignore = planned_limits(&plan, "chunks", kOldChunks);
  // The methods are fixed, so the blocks of an unfinished count serve any new plan.
  for (const auto& [key, held] : jobs) {
    if (!held.method->run->answers_all_starts && (is_finished || !may_go_on(held)))
      plan.add(key, held);
  }
}

}  // namespace

void Migration::upgrade(Json& line) {
  if (line.contains(kStoreMark)) is_old_ = line[kStoreMark] == 1;
  if (!is_old_) return;
  if (line.contains(kStoreMark)) {
    line[kStoreMark] = kStoreVersion;
    command_ = line.at("command");
    for (Json& grid : line.at("grids")) {
      if (grid.value("board", "").starts_with("chain:")) grid.erase("moves");
      grid["start"] = split(text_of(grid.at("start")), " ");
    }
  } else if (line.contains("settings")) {
    line["settings"] = upgraded_settings(line["settings"]);
    const auto earlier = section_of(line["settings"]);
    Section section = earlier != sections_.end() ? *earlier : Section{line["settings"]};
    if (earlier != sections_.end()) sections_.erase(earlier);
    sections_.push_back(std::move(section));
  } else if (line.contains("job") && command_ != "converge" && !sections_.empty()) {
    note_work(line);
  }
}

void Migration::note_work(const Json& line) {
  std::istringstream name(line.value("job", ""));
  std::string method;
  std::uint64_t fingerprint = 0;
  std::uint64_t replicate = 0;
  std::uint64_t walks = 0;
  if (!(name >> method >> std::hex >> fingerprint >> std::dec >> replicate >> walks)) return;
  if (replicate == sections_.back().settings.value("replicate", std::uint64_t{0})) {
    std::uint64_t& end = sections_.back().ends[{fingerprint, method, walks}];
    end = std::max(end, line.at("end").get<std::uint64_t>());
  } else if (replicate == kOldPilot && method == SimMethod::splitting.name()) {
    // Zeros at the end are left out.
    steps_survived_[fingerprint] = split(line.value("values", ""), " ").size();
  }
}

std::vector<Migration::Section>::const_iterator Migration::section_of(const Json& settings) const {
  return std::ranges::find_if(sections_, [&](const Section& section) {
    return difference(section.settings, "", settings, "").empty();
  });
}

std::map<Plan::Key, JobPlan> Migration::held_jobs(const Json& settings, bool is_estimate,
                                                  bool is_finished) const {
  std::map<Plan::Key, JobPlan> jobs;
  const auto add = [&](const Section& section) {
    for (const auto& [job, end] : section.ends) {
      const auto& [fingerprint, name, walks] = job;
      const SimMethod method = method_in(name);
      jobs[{is_estimate ? kEstimateSubject : name, fingerprint}] =
          method->counts_survivors() ? JobPlan{method, end} : JobPlan{method, walks, end};
    }
  };
  const auto current = section_of(settings);
  if (current == sections_.end()) return jobs;
  // A finished run that did no work of its own on a job used that of earlier settings.
  if (is_finished) std::ranges::for_each(sections_, add);
  add(*current);
  return jobs;
}

void Migration::complete(Plan& plan, const Json& header, const Json& settings,
                         bool is_finished) const {
  if (sections_.empty()) return;
  const bool is_validation = header.at("command") == "validate";
  const std::map<Plan::Key, JobPlan> jobs = held_jobs(settings, !is_validation, is_finished);
  if (is_validation) return complete_validation(plan, jobs, is_finished);
  if (jobs.empty()) return;
  const Run run = run_of(header, settings, {});
  const Grid& grid = run.cases.grids().front();
  const auto& options = std::get<EstimateOptions>(run.options);
  if (grid.models.front().sampling()) {
    plan.add({kLayoutsSubject}, JobPlan{jobs.begin()->second.method});
    return;
  }
  if (options.method != SimMethod::automatic && !options.precision) return;

  Sizes sizes(grid, options);
  for (auto [key, held] : jobs) {
    const auto survived = steps_survived_.find(key.fingerprint);
    if (held.method->counts_survivors() && survived != steps_survived_.end() &&
        survived->second < grid.steps.size() && !grid.models.front().has_targets())
      held.first_lost = survived->second;
    if (plan.find<JobPlan>(key) == nullptr) plan.add(key, sizes.of(key, held, is_finished));
  }
}

}  // namespace knightwalk::store_detail
