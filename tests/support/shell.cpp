#include "support/shell.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <optional>
#include <sstream>
#include <stdexcept>

#include "cli/program.hpp"
#include "knightwalk/base/files.hpp"
#include "knightwalk/store/coordinator.hpp"

namespace knightwalk::test {
namespace {

namespace fs = std::filesystem;

/// While it lives, one of the standard descriptors is a file.
class Redirection {
 public:
  Redirection(int descriptor, const char* path, int flags) : descriptor_(descriptor) {
    std::cout.flush();
    saved_.reset(fcntl(descriptor, F_DUPFD_CLOEXEC, 3));  // NOLINT(*-vararg)
    Descriptor file;
    file.reset(open(path, flags, 0600));  // NOLINT(*-vararg)
    dup2(file.get(), descriptor);
  }
  Redirection(const Redirection&) = delete;
  Redirection(Redirection&&) = delete;
  Redirection& operator=(const Redirection&) = delete;
  Redirection& operator=(Redirection&&) = delete;
  ~Redirection() {
    std::cout.flush();
    dup2(saved_.get(), descriptor_);
  }

 private:
  int descriptor_;
  Descriptor saved_;
};

/// The exit code, or nothing if the command needs more of a shell than to be split into words.
std::optional<int> run_in_this_process(const std::string& command) {
  wordexp_t words{};
  if (!command.starts_with("knightwalk ") || command.find_first_of("$`#") != std::string::npos ||
      wordexp(command.c_str(), &words, WRDE_NOCMD) != 0)
    return std::nullopt;
  const Redirection in(STDIN_FILENO, "/dev/null", O_RDONLY);
  const Redirection out(STDOUT_FILENO, ".out", O_WRONLY | O_CREAT | O_TRUNC);
  const Redirection err(STDERR_FILENO, ".err", O_WRONLY | O_CREAT | O_TRUNC);
  const int code = cli::run_command_line(static_cast<int>(words.we_wordc), words.we_wordv, {});
  wordfree(&words);
  return code;
}

}  // namespace

Shell::Shell() {
  std::string name = fs::temp_directory_path() / "knightwalk-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  folder_ = name;
}

Shell::~Shell() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

Ran Shell::run(std::string_view command) const {
  const fs::path before = fs::current_path();
  fs::current_path(folder_);
  std::optional<int> code = run_in_this_process(std::string(command));
  if (!code) {
    write(".command", command);
    // NOLINTNEXTLINE(cert-env33-c,*-command-processor): a shell is the point.
    const int status = std::system("bash .command >.out 2>.err </dev/null");
    code = WEXITSTATUS(status);
  }
  fs::current_path(before);
  return {*code, read_file(folder_ / ".out"), read_file(folder_ / ".err")};
}

void Shell::write(const std::string& name, std::string_view bytes) const {
  std::ofstream(folder_ / name, std::ios::binary) << bytes;
}

Ran program(std::string_view arguments) {
  return Shell().run(fmt::format("knightwalk {}", arguments));
}

std::string read_file(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

}  // namespace knightwalk::test
