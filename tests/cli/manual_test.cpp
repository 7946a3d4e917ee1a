#include <optional>
#include <regex>
#include <sstream>

#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

struct Example {
  std::string command;
  std::string output;
};

/// The lines after "$ " in the page's console blocks, each with the lines that follow it.
std::vector<Example> examples_in(const std::filesystem::path& page) {
  std::vector<Example> examples;
  std::istringstream lines(read_file(page));
  bool in_console = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      in_console = line == "```console";
    } else if (in_console && line.starts_with("$ ")) {
      examples.push_back({line.substr(2), ""});
    } else if (in_console) {
      examples.back().output += line + '\n';
    }
  }
  return examples;
}

/// A table with a column for equal time loses that column, and the padding that depends on it. What
/// a slow machine says of its pace goes too.
std::string without_times(const std::string& output) {
  const std::regex gap("  +");
  const std::regex notice("(At its present pace|This run may take long),.*\n");
  std::istringstream lines(std::regex_replace(output, notice, ""));
  std::string kept;
  std::optional<std::size_t> column;
  for (std::string line; std::getline(lines, line); kept += '\n') {
    std::vector<std::string> cells(std::sregex_token_iterator(line.begin(), line.end(), gap, -1),
                                   {});
    const auto timed = std::find(cells.begin(), cells.end(), "at equal time");
    if (timed != cells.end()) column = timed - cells.begin();
    if (column >= cells.size()) column.reset();
    if (!column) kept += line;
    for (std::size_t i = 0; column && i < cells.size(); ++i)
      kept += i == column ? "|" : cells[i] + '|';
  }
  return kept;
}

std::vector<std::filesystem::path> pages_with_examples() {
  const std::filesystem::path root(KNIGHTWALK_SOURCE_FOLDER);
  std::vector pages{root / "README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(root / "docs"))
    pages.push_back(entry);
  std::erase_if(pages, [](const auto& page) { return examples_in(page).empty(); });
  std::sort(pages.begin(), pages.end());
  return pages;
}

class Manual : public testing::TestWithParam<std::filesystem::path> {};

TEST_P(Manual, ShowsWhatItsCommandsReallyPrint) {
  const Shell shell;
  ASSERT_EQ(shell.run("cp -r '" KNIGHTWALK_SOURCE_FOLDER "/examples' .").status, 0);
  for (const Example& example : examples_in(GetParam())) {
    EXPECT_EQ(without_times(shell.run("exec 2>&1\n" + example.command).out),
              without_times(example.output))
        << example.command;
  }
}

INSTANTIATE_TEST_SUITE_P(, Manual, testing::ValuesIn(pages_with_examples()), [](const auto& page) {
  std::string name = page.param.stem();
  std::erase(name, '-');
  return name;
});

TEST(Completion, OffersCommandsOptionsAndValues) {
  const auto offers = [](const std::string& words) {
    return Shell()
        .run("source '" KNIGHTWALK_SOURCE_FOLDER "/cli/completion.bash'; COMP_WORDS=(knightwalk " +
             words + R"()
      COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _knightwalk knightwalk "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
      echo "${COMPREPLY[*]}")")
        .out;
  };
  EXPECT_EQ(offers("c"), "check converge compare\n");
  EXPECT_EQ(offers("validate --sh"), "--show --shard\n");
  EXPECT_EQ(offers("check --plant over"), "overflow-32 overflow-64\n");
  EXPECT_EQ(offers("exact --method = m"), "memo markov\n");
}

TEST(Help, HasExamplesThatRun) {
  for (const std::string command :
       {"", "exact", "simulate", "validate", "check", "audit", "converge", "power", "lifetime"}) {
    std::istringstream lines(program(command + " --help").out);
    int examples = 0;
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with("  knightwalk ")) continue;
      const bool fails = command != "power" && line.find("--plant") != std::string::npos;
      EXPECT_EQ(Shell().run(line.substr(2)).status, fails ? 1 : 0) << line;
      ++examples;
    }
    EXPECT_GT(examples, 1) << command;
  }
}

}  // namespace
}  // namespace knightwalk::test
