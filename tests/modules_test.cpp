#include <map>
#include <set>
#include <sstream>

#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

std::string all_code_of(const std::string& module) {
  std::string code;
  const auto folder = std::filesystem::path(KNIGHTWALK_SOURCE_FOLDER) / module;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) code += read_file(entry.path());
  }
  return code;
}

bool uses(const std::string& module, const std::string& other) {
  const std::string code = all_code_of(module);
  return code.find(other + "/") != std::string::npos ||
         code.find("knightwalk::" + other) != std::string::npos;
}

// Their agreement is evidence only while one mistake cannot reach both.
TEST(Modules, SimAndExactKnowNothingOfEachOther) {
  EXPECT_FALSE(uses("sim", "exact"));
  EXPECT_FALSE(uses("exact", "sim"));
  EXPECT_TRUE(uses("validate", "sim") && uses("validate", "exact"));
}

/// The types that are defined at the start of a line, outside anonymous namespaces.
std::set<std::string> shared_types_of(const std::string& module) {
  std::set<std::string> names;
  std::istringstream code(all_code_of(module));
  bool anonymous = false;
  for (std::string line; std::getline(code, line);) {
    if (line == "namespace {" || line == "}  // namespace") anonymous = line.ends_with('{');
    if (anonymous || line.find('{') == std::string::npos) continue;
    for (const std::string keyword : {"struct ", "class ", "enum class "}) {
      if (!line.starts_with(keyword)) continue;
      names.insert(line.substr(keyword.size(), line.find(' ', keyword.size()) - keyword.size()));
    }
  }
  return names;
}

// The linker takes either type's destructor for both, unless the optimiser has inlined it.
TEST(Modules, NoTwoDefineATypeOfOneName) {
  std::map<std::string, std::string> homes;
  for (const std::string module : {"model", "exact", "sim", "validate", "report", "library"}) {
    for (const std::string& name : shared_types_of(module)) {
      EXPECT_EQ(homes.emplace(name, module).first->second, module) << name;
    }
  }
  EXPECT_EQ(homes["Board"], "model");
}

}  // namespace
}  // namespace knightwalk::test
