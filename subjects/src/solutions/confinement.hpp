/// Confines a solution's processes with bubblewrap.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace knightwalk::subjects_detail {

/// What a confined command finds in the file system, besides the system's programs and libraries.
/// It has no network, opens no socket, and sees no other process.
struct Confinement {
  /// The command's working folder, and the only one in which it can write.
  std::filesystem::path own;
  /// Folders that it may read.
  std::vector<std::filesystem::path> readable{};
  /// Canonical paths of folders that look empty, even where they lie within a readable one.
  std::vector<std::filesystem::path> hidden{};

  /// What goes before a command in a shell. `filter` is a file that holds socket_filter(), and
  /// must lie outside `own`.
  [[nodiscard]] std::string prefix(const std::filesystem::path& filter) const;
};

/// A seccomp program that refuses sockets. A namespace cuts off the network, but not a Unix socket
/// that lies in a readable folder.
[[nodiscard]] std::string socket_filter();

/// Whether `path` is `folder`, or lies below it, as they are spelled.
[[nodiscard]] bool is_within(const std::filesystem::path& path,
                             const std::filesystem::path& folder);

}  // namespace knightwalk::subjects_detail
