/// How a solution in each language becomes a program. A language is a driver in drivers/, and an
/// entry in languages.cpp.
#pragma once

#include <filesystem>
#include <optional>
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

  /// The marks around a comment or a string.
  struct Quoting {
    std::string_view open;
    std::string_view close;
    /// Whether it may go on past the end of a line.
    bool is_long = false;
    bool has_escapes = false;
  };

  std::string_view name;
  /// The first is the usual one.
  std::vector<std::string_view> extensions;
  /// The driver's file. In its text, "knightProbability" stands for the function, and the comments
  /// SOURCE and ARGUMENTS for the source and for what the function is called with.
  std::string_view driver;
  /// Prints the paths of the toolchain's programs, and of any other folders that they read. Asking
  /// the toolchain itself sees through version managers such as pyenv and rustup.
  std::string_view locate;
  /// The command that builds the program. Its first word is the compiler.
  std::string_view build;
  std::string_view run;
  std::vector<Quoting> quotings;
  /// What comes before the name of a function that belongs to a class Solution.
  std::string_view method_prefix{};
  std::vector<Edit> edits{};
  /// Adds what a judge would to the edited source. `code` has no comments or strings, and the
  /// function begins at `function` in it. May be null.
  void (*complete)(std::string& source, const std::string& code, std::size_t function) = nullptr;
  /// How the driver passes the whole number at an index, if it lists the arguments.
  std::string_view argument = "(int)a[{}]";
};

[[nodiscard]] const std::vector<Language>& languages();
/// By its extension. Null if there is none.
[[nodiscard]] const Language* language_of(const std::filesystem::path& path);

/// The two files that a language's commands build.
struct DrivenSource {
  std::string driver;
  std::string source;
};

/// The drivers in C and C++ have room for no more.
inline constexpr std::size_t kMostArguments = 15;

/// For the first of the function's `names` that the source has. Nothing if it has none.
[[nodiscard]] std::optional<DrivenSource> with_driver(const std::string& source,
                                                      const Language& language,
                                                      const std::vector<std::string>& names,
                                                      std::span<const std::string> arguments);

}  // namespace knightwalk::subjects_detail
