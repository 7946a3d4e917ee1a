/// A simulator's finished runs, from a table with a row for each.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "knightwalk/subjects/answers.hpp"
#include "knightwalk/subjects/simulator.hpp"

namespace knightwalk {

/// The runs of one case at one number of walks, in the order of their seeds.
struct CaseRuns {
  Case problem;
  std::uint64_t walks = 0;
  std::vector<RunReply> replies{};
  /// What their intervals promise, if they say so themselves.
  std::optional<double> confidence{};
  /// For messages, the line of each run in its file, or its seed if it was asked. May be empty.
  std::vector<std::int64_t> sources{};
  /// False if their seeds are not known, so that their order means nothing.
  bool is_in_order = true;
  /// Whether it is known that the walks of a run are not independent.
  bool is_dependent = false;
  /// Whose runs they are, if the table says.
  std::string name{};
};

/// What a table of runs leaves unsaid.
struct RunContext : AnswerContext {
  std::optional<Start> start{};
  std::optional<std::uint64_t> walks{};
};

struct RunTable {
  /// The subject of a sentence.
  std::string name;
  std::vector<CaseRuns> cases{};
  /// The warnings say what was read as a title or a comment, or not heeded.
  SolverNotes notes{};
  /// The options that choose this table, for replay commands.
  Settings arguments{};
};

/// Reads the formats of AnswerFile, with `walks` and `survivors` or `estimate` for the answer, and
/// perhaps `low`, `high`, `seed` and `name`. Throws BadInput, naming the line, for anything
/// unreadable.
[[nodiscard]] RunTable read_run_table(const std::filesystem::path& path,
                                      const RunContext& context = {});

/// A table for each name, in the order of the cases.
[[nodiscard]] std::vector<RunTable> by_name(const RunTable& table);

}  // namespace knightwalk
