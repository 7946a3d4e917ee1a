#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>

#include "knightwalk/subjects/solution.hpp"
#include "subjects/src/solutions/languages.hpp"
#include "subjects/src/solutions/workspace.hpp"

namespace knightwalk::subjects_detail {

/// The program that is made of a solution.
class SolutionBuild {
 public:
  /// The canonical paths of all solutions that are checked together.
  using Peers = std::shared_ptr<const std::set<std::filesystem::path>>;

  /// Throws BadInput if the file cannot be read.
  SolutionBuild(const std::filesystem::path& path, const Language& language,
                SolutionOptions options, Peers peers);

  /// Builds it, the first time. Throws a SolverError for `problem` if that fails.
  void require_built(const Case& problem, const Progress& progress);
  /// For a shell.
  [[nodiscard]] std::string command() const;

 private:
  /// Returns the folders of the toolchain's programs, as the beginning of a PATH.
  [[nodiscard]] std::string confine(const Progress& progress) const;

  std::filesystem::path path_;
  const Language* language_;
  SolutionOptions options_;
  Peers peers_;
  std::string source_;
  Workspace workspace_;
  bool is_built_ = false;
};

}  // namespace knightwalk::subjects_detail
