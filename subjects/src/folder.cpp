#include "knightwalk/base/files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk::subjects_detail {

std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder) {
  constexpr std::size_t kMostFiles = 100'000;
  std::vector<std::filesystem::path> files;
  std::error_code cause;
  for (std::filesystem::recursive_directory_iterator entry(folder, cause), end;
       !cause && entry != end; entry.increment(cause)) {
    const std::string name = entry->path().filename().string();
    std::error_code ignored;
    if (name.starts_with('.') || name == "__pycache__" || name == "__MACOSX" ||
        name == "node_modules") {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory(ignored)) {
      files.push_back(entry->path());
    }
    if (files.size() > kMostFiles)
      throw BadInput(fmt::format("the folder {} holds over {} files; name a smaller one",
                                 in_quotes(folder.string()), grouped(kMostFiles)));
  }
  if (cause)
    throw BadInput(fmt::format("cannot read the folder {} ({}); check the path",
                               in_quotes(folder.string()), cause.message()));
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace knightwalk::subjects_detail
