// The rules of docs/architecture.md, held against the source.
#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

/// What each module may use, besides all that those use.
const std::map<std::string, std::vector<std::string>>& arrows() {
  static const std::map<std::string, std::vector<std::string>> all{{"base", {}},
                                                                   {"stats", {"base"}},
                                                                   {"model", {"base"}},
                                                                   {"exact", {"model", "stats"}},
                                                                   {"sim", {"model", "stats"}},
                                                                   {"subjects", {"sim", "exact"}},
                                                                   {"validate", {"subjects"}},
                                                                   {"experiments", {"validate"}},
                                                                   {"store", {"experiments"}},
                                                                   {"report", {"experiments"}},
                                                                   {"library", {"report", "store"}},
                                                                   {"cli", {"library"}},
                                                                   {"python", {"library"}}};
  return all;
}

bool may_use(const std::string& module, const std::string& other) {
  const std::vector<std::string>& below = arrows().at(module);
  return module == other || std::any_of(below.begin(), below.end(), [&](const std::string& next) {
           return may_use(next, other);
         });
}

struct SourceLine {
  std::string module;
  /// From the root.
  std::string path;
  std::string text;

  [[nodiscard]] bool has(std::string_view part) const {
    return text.find(part) != std::string::npos;
  }
  [[nodiscard]] bool is_installed() const { return path.find("/include/") != std::string::npos; }
  [[nodiscard]] std::string included() const {
    return text.starts_with("#include ") ? text.substr(10, text.find_first_of("\">", 10) - 10) : "";
  }
};

std::vector<SourceLine> source_lines() {
  std::vector<SourceLine> lines;
  const std::filesystem::path root(KNIGHTWALK_SOURCE_FOLDER);
  for (const auto& module : arrows()) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root / module.first)) {
      if (entry.path().extension() != ".cpp" && entry.path().extension() != ".hpp") continue;
      // A driver is compiled with a user's solution, and never into a module.
      if (entry.path().parent_path().filename() == "drivers") continue;
      std::istringstream code(read_file(entry.path()));
      const std::string path = entry.path().lexically_relative(root);
      for (std::string text; std::getline(code, text);) lines.push_back({module.first, path, text});
    }
  }
  return lines;
}

/// Empty for another library's header.
std::string module_of(std::string header) {
  if (header == "knightwalk/knightwalk.hpp") return "library";
  if (header.starts_with("knightwalk/")) header.erase(0, header.find('/') + 1);
  header = header.substr(0, header.find('/'));
  return arrows().contains(header) ? header : "";
}

TEST(Modules, IncludeOnlyWhatLiesBelowThem) {
  // Their agreement is evidence only while one mistake cannot reach both.
  ASSERT_FALSE(may_use("sim", "exact") || may_use("exact", "sim"));
  std::set<std::pair<std::string, std::string>> seen;
  for (const SourceLine& line : source_lines()) {
    const std::string used = module_of(line.included());
    if (used.empty()) {
      EXPECT_FALSE(line.text.starts_with("#include \"")) << line.path << ": " << line.text;
    } else {
      EXPECT_TRUE(may_use(line.module, used)) << line.path << ": " << line.text;
      seen.emplace(line.module, used);
    }
  }
  EXPECT_TRUE(seen.contains({"validate", "sim"}) && seen.contains({"validate", "exact"}));
}

TEST(Modules, IncludeNoPrivateHeaderOfAnother) {
  for (const SourceLine& line : source_lines()) {
    const std::string header = line.included();
    if (header.starts_with("knightwalk/") || module_of(header).empty()) continue;
    EXPECT_EQ(module_of(header), line.module) << line.path << ": " << line.text;
  }
}

TEST(Modules, AskAModelWhatItIsLikeRatherThanWhichKindItIs) {
  const std::set<std::string> knowing{"model", "sim", "exact"};
  const std::string codec = "store/src/model_codec.cpp";
  // These draw a board, read or write one, or make mistakes in one.
  const std::set<std::string> about_boards{"report/src/board_text.cpp",
                                           "report/src/web/board_figures.cpp",
                                           "subjects/src/answers/record_file.cpp",
                                           "subjects/src/outside/case_template.cpp",
                                           "subjects/src/planted/faulty_tables.cpp",
                                           "subjects/src/planted/faulty_tables.hpp",
                                           "subjects/src/planted/solvers.cpp",
                                           "validate/src/bug_variants.cpp"};
  std::set<std::string> seen;
  for (const SourceLine& line : source_lines()) {
    if (knowing.contains(line.module) || line.path == codec) continue;
    for (const char* kind : {"as<BoardModel", "as<GeneratorModel", "PrismModel", "ChainModel",
                             "Ensemble", "layouts.hpp"})
      EXPECT_FALSE(line.has(kind)) << line.path << ": " << line.text;
    if (line.has("geometry()") || line.has("is_plain()")) seen.insert(line.path);
  }
  EXPECT_EQ(seen, about_boards);
}

TEST(Modules, LeaveFlagsToTheCommandLine) {
  // These run other programs, which have flags of their own.
  const std::set<std::string> callers{"subjects/src/solutions/confinement.cpp",
                                      "subjects/src/solutions/languages.cpp"};
  for (const SourceLine& line : source_lines()) {
    if (line.module == "cli" || callers.contains(line.path) ||
        line.path.find("/setting.") != std::string::npos)
      continue;
    for (std::size_t at = line.text.find('"');
         (at = line.text.find("--", at)) != std::string::npos;) {
      at += 2;
      EXPECT_FALSE(std::islower(line.text[at]) != 0 &&
                   std::string_view("\" (").find(line.text[at - 3]) != std::string::npos)
          << line.path << ": " << line.text;
    }
  }
}

TEST(Modules, InstallHeadersThatNeedOnlyTheStandardLibrary) {
  for (const SourceLine& line : source_lines()) {
    if (!line.is_installed() || line.included().starts_with("knightwalk/")) continue;
    EXPECT_EQ(line.included().find_first_of("./"), std::string::npos)
        << line.path << ": " << line.text;
  }
}

// Otherwise the linker could take one module's type for another's of the same name.
TEST(Modules, KeepPrivateHeadersInANamespaceOfTheirOwn) {
  for (const SourceLine& line : source_lines()) {
    if (line.is_installed() || !line.path.ends_with(".hpp") ||
        !line.text.starts_with("namespace knightwalk"))
      continue;
    EXPECT_THAT(line.text,
                HasSubstr(line.module == "cli" ? "::cli" : "::" + line.module + "_detail"))
        << line.path;
  }
}

TEST(Modules, AskAnEstimatorWhatItIsLikeRatherThanWhichItIs) {
  for (const SourceLine& line : source_lines()) {
    // An old store holds the work of just the methods that its release had.
    if (line.path == "store/src/migration.cpp") continue;
    const bool compares =
        line.has("== SimMethod::") || line.has("!= SimMethod::") || line.has("case SimMethod::");
    EXPECT_FALSE(compares && !line.has("SimMethod::automatic")) << line.path << ": " << line.text;
  }
}

}  // namespace
}  // namespace knightwalk::test
