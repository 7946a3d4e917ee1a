#pragma once

#include <filesystem>
#include <string>

#include "knightwalk/base/progress.hpp"
#include "subjects/src/outside/child_process.hpp"
#include "subjects/src/solutions/confinement.hpp"

namespace knightwalk::subjects_detail {

/// A temporary folder, which lasts as long as this object, and the commands that run in it.
class Workspace {
 public:
  struct Finished {
    /// Still running if it took over five minutes.
    ExitStatus ending;
    /// The beginning of its output and its errors.
    std::string output;
  };

  /// Throws std::system_error.
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace(Workspace&&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  Workspace& operator=(Workspace&&) = delete;
  ~Workspace();

  /// Returns the file's path.
  std::filesystem::path write(std::string_view name, const std::string& text) const;
  /// Confines every later command. Other workspaces are hidden too, unless `readable` names the
  /// very folder that holds them.
  void confine(std::vector<std::filesystem::path> readable,
               std::vector<std::filesystem::path> hidden) const;

  /// The shell command that runs `script` in the folder. It heeds a later call of confine().
  [[nodiscard]] std::string command(const std::string& script) const;
  [[nodiscard]] Finished run(const std::string& script, const Progress& progress = {}) const;

 private:
  /// Holds the working folder, and beside that the files that commands must not change.
  std::filesystem::path root_;
};

/// Throws BadInput, with the cause and the remedy, if this system cannot confine a command.
void require_confinement();

}  // namespace knightwalk::subjects_detail
