#include "store/src/solver_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iomanip>
#include <set>
#include <sstream>
#include <system_error>

#include "base/src/fingerprint.hpp"

namespace knightwalk::store_detail {

using namespace base_detail;

std::string files_fingerprint(const Solver& solver) {
  std::set<std::filesystem::path> paths;
  const char* const search_path = std::getenv("PATH");
  for (std::string option : solver.arguments()) {
    paths.emplace(option);
    std::replace_if(
        option.begin(), option.end(),
        [](char letter) {
          return std::string_view("|;&()<").find(letter) != std::string_view::npos;
        },
        ' ');
    std::istringstream words(option);
    for (std::string word, previous;
         words >> std::quoted(word, (words >> std::ws).peek() == '"' ? '"' : '\'');
         previous = word) {
      if (previous.ends_with('>')) continue;  // A log changes with every run.
      paths.emplace(word);
      std::istringstream folders(search_path != nullptr ? search_path : "");
      for (std::string folder; std::getline(folders, folder, ':');)
        paths.insert(std::filesystem::path(folder) / word);
    }
  }
  Fingerprint hash;
  for (const std::filesystem::path& path : paths) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) continue;
    hash.add(std::filesystem::file_size(path))
        .add(std::filesystem::last_write_time(path).time_since_epoch().count());
  }
  return fmt::format("{:016x}", hash.value());
}

}  // namespace knightwalk::store_detail
