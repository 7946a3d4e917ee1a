#include "support/shell.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace knightwalk::test {

Shell::Shell() {
  std::string name = std::filesystem::temp_directory_path() / "knightwalk-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = name;
}

Shell::~Shell() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

Ran Shell::run(std::string_view command) const {
  write(".command", fmt::format("PATH=\"{}:$PATH\"\n{}\n", KNIGHTWALK_PROGRAM_FOLDER, command));
  const std::string line =
      fmt::format("cd '{}' && bash .command >.out 2>.err </dev/null", folder_.string());
  const int status = std::system(line.c_str());  // NOLINT(cert-env33-c): a shell is the point.
  return {WEXITSTATUS(status), read_file(folder_ / ".out"), read_file(folder_ / ".err")};
}

void Shell::write(const std::string& name, std::string_view bytes) const {
  std::ofstream(folder_ / name, std::ios::binary) << bytes;
}

Ran program(std::string_view arguments) {
  return Shell().run(fmt::format("knightwalk {}", arguments));
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

}  // namespace knightwalk::test
