/// Reports for the browser. A large grid is drawn from a sample of its cases.
#pragma once

#include <filesystem>
#include <string>

namespace knightwalk {

/// Where a run leaves index.html, with each figure as SVG and its data as CSV.
///
/// A report replaces or removes only the files that an earlier report wrote, and only if they are
/// unchanged. A list in the folder, .knightwalk-report, says which those are.
class ReportFolder {
 public:
  /// Tests the folder without leaving anything in it. Throws BadInput if it cannot be written, or
  /// if a file that no report wrote is in the way. Pages show `command` as the way to reproduce
  /// them.
  ReportFolder(std::filesystem::path folder, std::string command);

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }
  [[nodiscard]] const std::string& command() const { return command_; }
  [[nodiscard]] std::filesystem::path index() const { return folder_ / "index.html"; }

  /// Throws BadInput if writing the report could replace or remove that file.
  void require_spared(const std::filesystem::path& input) const;

 private:
  std::filesystem::path folder_;
  std::string command_;
};

}  // namespace knightwalk
