#include "subjects/src/solutions/languages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <regex>
#include <sstream>

#include "knightwalk/base/named.hpp"
#include "subjects/src/solutions/drivers.hpp"

namespace knightwalk::subjects_detail {
namespace {

/// Java has no function outside a class.
void put_in_a_class(std::string& source, const std::string& code, std::size_t function) {
  const std::string_view before = std::string_view(code).substr(0, function);
  if (std::count(before.begin(), before.end(), '{') > std::count(before.begin(), before.end(), '}'))
    return;
  const std::size_t last_import = ('\n' + source).rfind("\nimport ");
  source.insert(last_import == std::string::npos ? 0 : source.find(';', last_import) + 1,
                "class Solution { ");
  source += "}\n";
}

/// Go refuses an import that is unused, or has the name of a variable, so these are added only
/// where the name always stands before a dot.
void import_used_packages(std::string& source, const std::string& code, std::size_t /*function*/) {
  for (const std::string path : {"bytes", "cmp", "container/heap", "container/list", "maps",
                                 "math/big", "math/bits", "math/rand", "slices", "unicode"}) {
    const std::string name = path.substr(path.rfind('/') + 1);
    if (std::regex_search(code, std::regex("\\b" + name + "\\.")) &&
        !std::regex_search(code, std::regex("\\b" + name + "\\b(?!\\.)")) &&
        !std::regex_search(source, std::regex("\\b" + name + "(/v\\d)?\"")))
      source.insert(0, fmt::format("import \"{}\"; ", path));
  }
}

/// The comments and strings that the languages with braces share, and `more`.
std::vector<Language::Quoting> like_c(std::vector<Language::Quoting> more = {}) {
  more.insert(more.end(), {{"//", "\n"}, {"/*", "*/", true}, {"\"", "\"", false, true}});
  return more;
}

constexpr Language::Quoting kApostrophes{"'", "'", false, true};
/// For languages in which an apostrophe may stand alone, as in 1'000 or a lifetime.
constexpr Language::Quoting kQuoteCharacter{R"('"')", ""};
constexpr Language::Quoting kTripleQuotes{R"(""")", R"(""")", true, true};

/// std::regex recurses for each character, so longer lines are left as they are.
constexpr std::size_t kLongestEditedLine = 1000;

/// The length of the comment or string with which `text` begins.
std::size_t quoted_length(std::string_view text, const Language::Quoting& quoting) {
  for (std::size_t at = quoting.open.size(); at < text.size(); ++at) {
    if (text.substr(at).starts_with(quoting.close)) return at + quoting.close.size();
    if (text[at] == '\n' && !quoting.is_long) return at;
    if (text[at] == '\\' && quoting.has_escapes) ++at;
  }
  return text.size();
}

/// The source with one space for each run of comments, strings and white space.
std::string code_of(std::string_view source, const Language& language) {
  std::string code = " ";
  while (!source.empty()) {
    const auto quoting =
        std::find_if(language.quotings.begin(), language.quotings.end(),
                     [&](const Language::Quoting& one) { return source.starts_with(one.open); });
    const bool is_quoted = quoting != language.quotings.end();
    const char letter =
        is_quoted || static_cast<unsigned char>(source.front()) < ' ' ? ' ' : source.front();
    if (letter != ' ' || code.back() != ' ') code += letter;
    source.remove_prefix(is_quoted ? quoted_length(source, *quoting) : 1);
  }
  return code;
}

std::string edited(const std::string& source, const Language& language) {
  std::vector<std::regex> patterns;
  patterns.reserve(language.edits.size());
  for (const Language::Edit& edit : language.edits)
    patterns.emplace_back(std::string(edit.pattern));
  std::string text;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line); text.append(line) += '\n') {
    for (std::size_t i = 0; i < patterns.size() && line.size() <= kLongestEditedLine; ++i)
      line = std::regex_replace(line, patterns[i], std::string(language.edits[i].replacement));
  }
  return text;
}

}  // namespace

const std::vector<Language>& languages() {
  static const std::vector<Language> table{
      {"Python",
       {".py"},
       "driver.py",
       R"(python3 -c 'import sys; print(sys.executable, sys.prefix, sys.base_prefix, *sys.path, sep="\n")')",
       R"(python3 -S -c 'compile(open("solution.py", encoding="utf-8").read(), "solution.py", "exec")')",
       "python3 -B driver.py",
       {{"#", "\n"},
        kTripleQuotes,
        {"'''", "'''", true, true},
        {"\"", "\"", false, true},
        kApostrophes}},
      {"C",
       {".c"},
       "driver.c",
       "command -v cc",
       "cc -O2 -w -iquote \"$FOLDER\" -o program driver.c -lm",
       "./program",
       like_c({kApostrophes})},
      {"C++",
       {".cpp", ".cc", ".cxx", ".c++"},
       "driver.cpp",
       "command -v c++",
       "c++ -std=c++20 -O2 -w -iquote \"$FOLDER\" -o program driver.cpp",
       "./program",
       like_c({kQuoteCharacter}),
       "std::make_unique<Solution>()->",
       // What an inline namespace holds can be named without it.
       {{R"(^namespace\s+(?!std\b)(\w+\s*(\{|//|/\*|$)))", "inline namespace $1"}}},
      {"Java",
       {".java"},
       "Driver.java",
       R"(java -XshowSettings:properties -version 2>&1 | sed -n 's|^ *java.home = \(.*\)|\1/bin/java|p'; command -v javac)",
       "javac -encoding UTF-8 -nowarn -d . Driver.java",
       "java -Xss512m -cp . judge.KnightwalkDriver",
       like_c({kTripleQuotes, kApostrophes}),
       "",
       {{R"(^\s*package\s[^;]*;)", ""},
        {R"(\bpublic\s+((final\s+|abstract\s+)?(class|record|interface|enum)\s))", "$1"},
        // The driver has the Pair of JavaFX, which the JDK lacks.
        {R"(\bimport\s+javafx\.util\.(Pair|\*)\s*;)", ""},
        {R"(\bjavafx\.util\.Pair\b)", "KnightwalkDriver.Pair"}},
       put_in_a_class},
      {"JavaScript",
       {".js", ".mjs", ".cjs"},
       "driver.js",
       "node -p process.execPath",
       "node --input-type=commonjs --check <solution.js 2>/dev/null || "
       "node --input-type=module --check <solution.js",
       "node driver.js",
       like_c({kApostrophes, {"`", "`", true, true}}),
       "",
       {{"^#!.*", ""}}},
      // Go refuses a package that is imported twice, so those of its driver are taken out.
      {"Go",
       {".go"},
       "driver.go",
       // Go compiles its standard library into its cache. Each build starts from links to a cache
       // that holds nothing else.
       "echo \"$(go env GOROOT)/bin/go\"; export GOCACHE=~/.cache/knightwalk-go; "
       "go build bufio fmt math os sort strconv strings && echo \"$GOCACHE\"",
       "go version >/dev/null && { cp -Rs ~/.cache/knightwalk-go cache 2>/dev/null; "
       "go build -o program driver.go; }",
       "./program",
       like_c({kApostrophes, {"`", "`", true}}),
       "",
       {{R"(^\s*package\s+\w+)", ""},
        {R"(\bfunc\s+main\b)", "func _"},
        {R"re(^\s*(import\s+)?"(bufio|fmt|math|os|sort|strconv|strings)"\s*(//.*)?$)re", ""}},
       import_used_packages},
      {"Rust",
       {".rs"},
       "driver.rs",
       "echo \"$(rustc --print sysroot)/bin/rustc\"; command -v cc",
       "rustc --edition 2021 -O -A warnings -o program driver.rs",
       "./program",
       like_c({kQuoteCharacter}),
       "Solution::",
       {{R"(^\s*(#!\[|//!|use\s+(crate|super)::Solution;).*)", ""}},
       nullptr,
       "a[{}] as _"}};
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

std::optional<DrivenSource> with_driver(const std::string& source, const Language& language,
                                        const std::vector<std::string>& names,
                                        std::span<const std::string> arguments) {
  const std::string code = code_of(source, language);
  std::smatch found;
  const auto name = std::find_if(names.begin(), names.end(), [&](const std::string& candidate) {
    return std::regex_search(code, found, std::regex("\\b" + candidate + " ?[(=:<]"));
  });
  if (name == names.end()) return std::nullopt;
  DrivenSource files{std::string(value_named(kDrivers, language.driver, "driver")),
                     edited(source, language)};
  if (language.complete != nullptr) language.complete(files.source, code, found.position());
  const bool is_method =
      std::regex_search(code, std::regex(R"(\b(class|struct|impl) Solution\b ?[{:f])"));
  boost::replace_all(files.driver, "knightProbability",
                     std::string(is_method ? language.method_prefix : "") + *name);
  std::string list;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string_view form = arguments[i] == "{t}" ? "a[{}]" : language.argument;
    list += (i == 0 ? "" : ", ") + fmt::format(fmt::runtime(form), i);
  }
  boost::replace_first(files.driver, "/* ARGUMENTS */", list);
  boost::replace_first(files.driver, "/* SOURCE */", files.source);
  return files;
}

}  // namespace knightwalk::subjects_detail
