#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "knightwalk/base/progress.hpp"
#include "knightwalk/subjects/solver_error.hpp"
#include "subjects/src/solutions/languages.hpp"

namespace knightwalk::subjects_detail {

/// The program that is made of a solution, in a temporary folder that lasts as long as this.
class SolutionBuild {
 public:
  /// Throws BadInput if the file cannot be read. `function` may be empty.
  SolutionBuild(const std::filesystem::path& path, const Language& language, std::string function);
  SolutionBuild(const SolutionBuild&) = delete;
  SolutionBuild(SolutionBuild&&) = delete;
  SolutionBuild& operator=(const SolutionBuild&) = delete;
  SolutionBuild& operator=(SolutionBuild&&) = delete;
  ~SolutionBuild();

  /// Builds it, the first time. Throws a SolverError for `problem` if that fails.
  void require_built(const Problem& problem, const Progress& progress);
  /// For a shell.
  [[nodiscard]] std::string command() const;

 private:
  [[nodiscard]] std::string in_the_folder(std::string_view command) const;
  /// Returns whether the source has the function.
  bool write_files();

  std::filesystem::path path_;
  const Language* language_;
  std::string function_;
  std::string source_;
  std::filesystem::path folder_;
  bool is_built_ = false;
};

}  // namespace knightwalk::subjects_detail
