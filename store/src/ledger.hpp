/// What some stores of one run hold: its settings, its plan and its finished work.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "knightwalk/store/coordinator.hpp"
#include "store/src/migration.hpp"

namespace knightwalk::store_detail {

/// What the name of a job begins with if it holds a solver's answers.
inline constexpr std::string_view kAnswersJob = "answers ";

/// It holds only where each record of work is, and reads the values when they are asked for.
class Ledger {
 public:
  /// Throws std::invalid_argument if it is not of the same run as those before it, or contradicts
  /// them. Only the first may be opened `to_write`.
  void open(const std::filesystem::path& path, bool to_write);

  /// Makes this the run that is being written. Throws if the stores are of another. Nothing is
  /// written until there is work to keep, so a run that is refused leaves no trace.
  void begin(const Json& header, const Json& settings);

  /// Call it after the last open() or begin(). Throws BadInput if the stores hold no run.
  void settle();

  [[nodiscard]] Plan& plan() { return plan_; }
  /// Writes the header, the settings and the decisions that the file lacks. add() and finish() do
  /// so too.
  void save_plan();

  [[nodiscard]] const Json& header() const { return header_; }
  [[nodiscard]] const Json& settings() const { return settings_; }
  /// Those of a validation that has begun; otherwise empty.
  [[nodiscard]] std::vector<MethodBudget> budgets() const;
  [[nodiscard]] bool can_write() const { return writing_ != nullptr; }

  /// In order. They may overlap.
  [[nodiscard]] std::vector<WalkRange> ranges_of(const std::string& job) const;
  [[nodiscard]] bool has(const std::string& job, WalkRange range) const;
  /// Its `values`, and whatever else it was added with.
  [[nodiscard]] Json record(const std::string& job, WalkRange range) const;
  void add(const std::string& job, WalkRange range, const Json& contents);

  /// Drops the answers that earlier runs stored, since nothing can show that their solver is
  /// unchanged. Later calls do nothing.
  void forget_stale_answers();

  /// Into how many the run was last divided.
  std::uint64_t shards = 1;
  void finish(Shard shard);
  /// The numbers of the shards that have not finished.
  [[nodiscard]] std::vector<std::uint64_t> unfinished() const;

  /// Writes what only the other stores hold.
  void copy_the_others();

  /// A run whose solver broke is not finished, even if it has a verdict.
  bool solver_broke = false;

 private:
  struct Entry {
    const StoreFile* file;
    StoreFile::Place place;
    /// The version of the random streams that the work was done on.
    int streams = kStreamsVersion;
  };
  /// As (count, number).
  using Shards = std::set<std::pair<std::uint64_t, std::uint64_t>>;

  void index(const Json& record, Entry entry);
  void adopt_decisions(const Json& line, const std::string& source);

  std::deque<StoreFile> files_;
  StoreFile* writing_ = nullptr;
  Json header_;
  Json settings_;
  /// Where each of those two came from.
  std::string header_source_;
  std::string settings_source_;
  /// Of the file being written: whether its last header is of this version, and its last settings.
  bool has_current_header_ = false;
  Json written_settings_;
  std::uint64_t written_shards_ = 1;
  bool answers_are_stale_ = false;
  Shards written_finished_;
  Shards finished_;
  Plan plan_;
  Migration migration_;
  std::map<std::string, std::map<WalkRange, Entry>> jobs_;
};

/// Asks the solver every case, and adds its answers to the ledger, for a report. If the ledger
/// cannot be written, it gives the answers that are there, and throws CutShort without an error for
/// one that is not.
[[nodiscard]] Solver stored_solver(const Solver& solver, const std::shared_ptr<Ledger>& ledger);

}  // namespace knightwalk::store_detail
