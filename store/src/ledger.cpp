#include "store/src/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/text.hpp"
#include "store/src/run_json.hpp"

namespace knightwalk::store_detail {
namespace {

/// Keeps the first that it is given, and holds each later one against that.
void agree_on(Json& kept, std::string& source, const Json& given, const std::string& name,
              std::string_view remedy) {
  if (kept.is_null()) {
    kept = given;
    source = name;
  } else if (const std::string fault = difference(kept, source, given, name); !fault.empty()) {
    throw BadInput(fmt::format("{}; {}", fault, remedy));
  }
}

bool is_same_run(const Json& a, const Json& b) { return difference(a, "", b, "").empty(); }

Json decision_json(const Plan::Decision& decision) {
  const auto* const job = std::get_if<JobPlan>(&decision);
  if (job == nullptr) return {{"division", std::get<Division>(decision)}};
  Json json{{"method", job->method.name()}, {"walks", job->walks}, {"replicates", job->replicates}};
  if (job->first_lost) json["first_lost"] = *job->first_lost;
  return json;
}

Plan::Decision decision_in(const Json& line) {
  if (line.contains("division")) return line["division"].get<Division>();
  JobPlan job{method_in(line.at("method")), line.at("walks"), line.at("replicates")};
  if (line.contains("first_lost")) job.first_lost = line["first_lost"].get<std::size_t>();
  return job;
}

std::string decision_text(const Plan::Decision& decision) {
  const auto* const job = std::get_if<JobPlan>(&decision);
  if (job == nullptr) return "another division of the work";
  if (job->walks == 0) return std::string(job->method.name());
  return fmt::format("{} of {} at {}", counted(job->replicates, "run"), job->method.name(),
                     counted(job->walks, "walk"));
}

}  // namespace

void Ledger::open(const std::filesystem::path& path, bool to_write) {
  StoreFile& file = files_.emplace_back(path, to_write);
  Json settings;
  Shards finished;
  std::uint64_t own_shards = 1;
  int streams = 0;
  std::vector<StoreFile::Place> answers;
  std::vector<StoreFile::Place> decisions;
  StoreFile::Place current{};
  const auto read_line = [&](Json& line, StoreFile::Place place) {
    current = place;
    const bool is_header = place.line == 1 || line.contains(kStoreMark);
    if (is_header && to_write)
      has_current_header_ =
          line.at(kStoreMark) == kStoreVersion && line.at("streams") == kStreamsVersion;
    migration_.upgrade(line);
    if (is_header) {
      streams = std::exchange(line.at("streams"), kStreamsVersion);
      agree_on(header_, header_source_, line, file.name(),
               "only the stores of one run can be joined");
    } else if (line.contains("settings")) {
      // What was planned and finished under other settings may not be under these.
      if (!settings.is_null() && !is_same_run(settings, line["settings"])) {
        finished.clear();
        decisions.clear();
      }
      settings = line["settings"];
      own_shards = line.at("shards");
    } else if (line.contains("plan")) {
      decisions.push_back(place);
    } else if (line.contains("forget")) {
      answers.clear();
      finished.clear();
    } else if (line.value("job", "").starts_with(kAnswersJob)) {
      answers.push_back(place);
    } else if (line.contains("finished")) {
      finished.emplace(line.at("of"), line.at("finished"));
    } else {
      index(line, {&file, place, line.value("streams", streams)});
    }
    return true;
  };
  try {
    file.read(read_line);
    if (!settings.is_null()) {
      agree_on(settings_, settings_source_, settings, file.name(),
               "run each shard with the same options, and by the same version");
    }
    for (const StoreFile::Place place : decisions)
      adopt_decisions(file.at(current = place), file.name());
    for (const StoreFile::Place place : answers) index(file.at(current = place), {&file, place});
  } catch (const Json::exception&) {
    throw BadInput(
        fmt::format("line {} of {} is of no known kind; delete it", current.line, file.name()));
  }
  shards = std::max(shards, own_shards);
  finished_.insert(finished.begin(), finished.end());
  if (!to_write) return;
  writing_ = &file;
  written_settings_ = settings;
  written_shards_ = own_shards;
  written_finished_ = finished;
  std::ignore = plan_.take_new_keys();
}

void Ledger::adopt_decisions(const Json& line, const std::string& source) {
  const Plan::Decision decision = decision_in(line);
  Plan::Key key{text_of(line.at("plan"))};
  for (const std::string& hash : split(text_of(line.at("for")), " ")) {
    std::from_chars(hash.data(), hash.data() + hash.size(), key.fingerprint, 16);
    const Plan::Decision& kept = plan_.add(key, decision);
    if (kept == decision) continue;
    const std::string instead =
        std::holds_alternative<JobPlan>(kept) ? " in place of " + decision_text(kept) : "";
    throw BadInput(fmt::format(
        "the plan of {} has {}{}, so its shard was begun by another version than the others; "
        "delete "
        "its lines that begin with {{\"plan\", merge again, and resume the merged store",
        source, decision_text(decision), instead));
  }
}

void Ledger::index(const Json& record, Entry entry) {
  const auto known =
      jobs_[record.at("job")].try_emplace({record.at("first"), record.at("end")}, entry);
  Entry& first = known.first->second;
  // Other streams give other results. The older counts, whatever the order of the stores.
  if (entry.streams < first.streams) first = entry;
  if (known.second || entry.streams != first.streams ||
      first.file->at(first.place).at("values") == record.at("values"))
    return;
  throw BadInput(
      fmt::format("line {} of {} and line {} of {} give different results for the same work; "
                  "delete the one that is wrong, or both",
                  first.place.line, first.file->name(), entry.place.line, entry.file->name()));
}

void Ledger::begin(const Json& header, const Json& settings) {
  agree_on(header_, header_source_, header, "this run",
           "repeat the original command, or name a new store");
  answers_are_stale_ = !settings_.is_null();
  if (!settings_.is_null() && !is_same_run(settings_, settings)) {
    finished_.clear();
    written_finished_.clear();
    plan_ = {};
  }
  settings_ = settings;
}

void Ledger::settle() {
  if (settings_.is_null())
    throw BadInput("there is no finished work in the stores; run a command with `store` first");
  migration_.complete(plan_, header_, settings_, unfinished().empty());
}

std::vector<MethodBudget> Ledger::budgets() const {
  return budgets_in(settings_.contains("solver") ? settings_.at("walks") : Json());
}

void Ledger::save_plan() {
  if (!has_current_header_) {
    writing_->append(header_);
    has_current_header_ = true;
    written_settings_ = {};
  }
  if (written_settings_ != settings_ || written_shards_ != shards) {
    writing_->append(
        {{"settings", written_settings_ = settings_}, {"shards", written_shards_ = shards}});
  }
  // Neighbours that are decided alike share a line.
  const std::vector<Plan::Key> keys = plan_.take_new_keys();
  for (auto key = keys.begin(); key != keys.end();) {
    const Plan::Key& first = *key;
    const Plan::Decision& decision = plan_.decisions().at(first);
    std::string hashes;
    for (; key != keys.end() && key->subject == first.subject &&
           plan_.decisions().at(*key) == decision;
         ++key)
      hashes += fmt::format("{}{:x}", hashes.empty() ? "" : " ", key->fingerprint);
    Json line{{"plan", first.subject}};
    line.update(decision_json(decision));
    line["for"] = hashes;
    writing_->append(line);
  }
}

void Ledger::forget_stale_answers() {
  if (!std::exchange(answers_are_stale_, false)) return;
  // First, so that the new settings never stand beside the old answers.
  writing_->append({{"forget", "answers"}});
  save_plan();
  std::erase_if(jobs_, [](const auto& job) { return job.first.starts_with(kAnswersJob); });
  finished_.clear();
  written_finished_.clear();
}

std::vector<WalkRange> Ledger::ranges_of(const std::string& job) const {
  std::vector<WalkRange> ranges;
  if (const auto found = jobs_.find(job); found != jobs_.end()) {
    for (const auto& entry : found->second) ranges.push_back(entry.first);
  }
  return ranges;
}

bool Ledger::has(const std::string& job, WalkRange range) const {
  const auto found = jobs_.find(job);
  return found != jobs_.end() && found->second.contains(range);
}

Json Ledger::record(const std::string& job, WalkRange range) const {
  const Entry& entry = jobs_.at(job).at(range);
  return entry.file->at(entry.place);
}

void Ledger::add(const std::string& job, WalkRange range, const Json& contents) {
  save_plan();
  Json record{{"job", job}, {"first", range.first}, {"end", range.end}};
  record.update(contents);
  index(record, {writing_, writing_->append(record)});
}

std::vector<std::uint64_t> Ledger::unfinished() const {
  std::vector<std::uint64_t> numbers;
  for (std::uint64_t number = 1; number <= shards; ++number) {
    if (!finished_.contains({shards, number})) numbers.push_back(number);
  }
  return numbers;
}

void Ledger::finish(Shard shard) {
  // A run that was finished before, and did nothing now, leaves its store as it is.
  if (!has_current_header_ && written_shards_ == shards &&
      written_finished_.contains({shard.count, shard.number}))
    return;
  save_plan();
  finished_.emplace(shard.count, shard.number);
  if (written_finished_.emplace(shard.count, shard.number).second)
    writing_->append({{"finished", shard.number}, {"of", shard.count}});
  writing_->sync();
}

void Ledger::copy_the_others() {
  save_plan();
  for (const auto& job : jobs_) {
    for (const auto& range : job.second) {
      const Entry& entry = range.second;
      if (entry.file == writing_) continue;
      Json record = entry.file->at(entry.place);
      if (entry.streams != kStreamsVersion) record["streams"] = entry.streams;
      writing_->append(record);
    }
  }
  for (const auto& shard : finished_) finish({shard.second, shard.first});
  writing_->sync();
}

}  // namespace knightwalk::store_detail
