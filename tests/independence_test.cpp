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

}  // namespace
}  // namespace knightwalk::test
