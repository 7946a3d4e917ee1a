#include "subjects/src/solutions/languages.hpp"

#include <algorithm>

#include "knightwalk/base/named.hpp"
#include "subjects/src/solutions/drivers.hpp"

namespace knightwalk::subjects_detail {

const std::vector<Language>& languages() {
  static const std::vector<Language> table{
      {"Python",
       {".py"},
       "driver.py",
       R"(python3 -S -c 'compile(open("solution.py", encoding="utf-8").read(), "solution.py", "exec")')",
       "python3 -B driver.py"},
      {"C",
       {".c"},
       "driver.c",
       "cc -O2 -w -iquote \"$FOLDER\" -o program driver.c -lm",
       "./program"},
      {"C++",
       {".cpp", ".cc", ".cxx", ".c++"},
       "driver.cpp",
       "c++ -std=c++20 -O2 -w -iquote \"$FOLDER\" -o program driver.cpp",
       "./program",
       "std::make_unique<Solution>()->",
       // What an inline namespace holds can be named without it.
       {{R"(^namespace\s+(?!std\b)(\w+\s*(\{|$)))", "inline namespace $1"}}},
      {"Java",
       {".java"},
       "Driver.java",
       "javac -encoding UTF-8 -nowarn -d . Driver.java",
       "java -Xss512m -cp . judge.KnightwalkDriver",
       "",
       {{R"(^\s*package\s[^;]*;)", ""},
        {R"(\bpublic\s+((final\s+|abstract\s+)?(class|record|interface|enum)\s))", "$1"}},
       true},
      {"JavaScript",
       {".js", ".mjs", ".cjs"},
       "driver.js",
       "node --check solution.js",
       "node driver.js",
       "",
       {{R"(^\s*(import\s.*['"].*|export\s*\{.*\};?)\s*$)", ""},
        {R"(^\s*export\s+(default\s+)?)", ""}}},
      // Go refuses a package that is imported twice, so those of its driver are taken out.
      {"Go",
       {".go"},
       "driver.go",
       "go build -o program driver.go",
       "./program",
       "",
       {{R"(^\s*package\s+\w+)", ""},
        {R"(\bfunc\s+main\b)", "func _"},
        {R"re(^\s*(import\s+)?"(bufio|fmt|math|os|sort|strconv|strings)"\s*(//.*)?$)re", ""}}},
      {"Rust",
       {".rs"},
       "driver.rs",
       "rustc --edition 2021 -O -A warnings -o program driver.rs",
       "./program",
       "Solution::",
       {{R"(^\s*(#!\[|//!|use\s+(crate|super)::Solution;).*)", ""}}}};
  return table;
}

const Language* language_of(const std::filesystem::path& path) {
  const std::string extension = folded(path.extension().string());
  for (const Language& language : languages()) {
    if (std::find(language.extensions.begin(), language.extensions.end(), extension) !=
        language.extensions.end())
      return &language;
  }
  return nullptr;
}

std::string_view driver_text(const Language& language) {
  return value_named(kDrivers, language.driver, "driver");
}

}  // namespace knightwalk::subjects_detail
