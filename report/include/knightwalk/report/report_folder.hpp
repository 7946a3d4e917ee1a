/// Reports for the browser. A large grid is drawn from a sample of its cases.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace knightwalk {

/// What a report needs, besides its results, to stand alone.
struct Study {
  /// A copy of an input.
  struct File {
    /// From the report's folder, below kInputs.
    std::string name;
    std::string bytes;
    bool is_program = false;
  };
  static constexpr std::string_view kInputs = "inputs/";

  std::string title{};
  /// It repeats the run from the report's folder.
  std::string command{};
  std::vector<File> files{};
  /// Each input that has no copy, with the reason.
  std::vector<std::string> left_out{};
  /// Words that name an input from outside, and what the page shows in their place.
  std::vector<std::pair<std::string, std::string>> renamings{};
};

/// Where a run leaves index.html, with each figure as SVG, its data as CSV, and its inputs.
///
/// A report replaces or removes only the files that an earlier report wrote, and only if they are
/// unchanged. A list in the folder, .knightwalk-report, says which those are.
class ReportFolder {
 public:
  /// Tests the folder without leaving anything in it. Throws BadInput if it cannot be written, or
  /// if a file that no report wrote is in the way. Pages show any `command` as the way to
  /// reproduce them, in place of that of their study.
  ReportFolder(std::filesystem::path folder, std::string command = {});  // NOLINT(*-explicit-*)

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }
  [[nodiscard]] const std::string& command() const { return command_; }
  [[nodiscard]] std::filesystem::path index() const { return folder_ / "index.html"; }

  /// Throws BadInput if writing the report could replace or remove one of those files.
  void require_spared(std::span<const std::string> inputs) const;
  /// Throws BadInput if another file has the name of one of its copies.
  void require_room(const Study& study) const;

 private:
  std::filesystem::path folder_;
  std::string command_;
};

}  // namespace knightwalk
