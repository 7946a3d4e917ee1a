/// How a solution in each language becomes a program. A language is a driver in drivers/, and an
/// entry in languages.cpp.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace knightwalk::subjects_detail {

/// The commands run in a folder that holds the source as solution.EXTENSION, and the driver. A
/// driver reads cases from descriptor 5 and flushes each answer to descriptor 4, so that nothing
/// that the solution reads or prints gets in the way.
struct Language {
  /// Applied to each line of the source.
  struct Edit {
    std::string_view pattern;
    std::string_view replacement;
  };

  std::string_view name;
  /// The first is the usual one.
  std::vector<std::string_view> extensions;
  /// Its file's name. In its text, "knightProbability" stands for the function, and "/* SOURCE */"
  /// for the source.
  std::string_view driver;
  /// Its first word is the compiler.
  std::string_view build;
  std::string_view run;
  /// What comes before the name of a function that belongs to a class Solution.
  std::string_view method_prefix{};
  std::vector<Edit> edits{};
  /// Whether a bare function has to be put in a class.
  bool needs_class = false;
};

[[nodiscard]] const std::vector<Language>& languages();
/// By its extension. Null if there is none.
[[nodiscard]] const Language* language_of(const std::filesystem::path& path);
[[nodiscard]] std::string_view driver_text(const Language& language);

}  // namespace knightwalk::subjects_detail
