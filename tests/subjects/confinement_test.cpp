// Each deed is tried on scratch files and sockets of the test's own, and must work unconfined.
#include <fcntl.h>
#include <fmt/format.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "knightwalk/base/files.hpp"
#include "knightwalk/knightwalk.hpp"
#include "support/expect_error.hpp"

namespace knightwalk::test {
namespace {

namespace fs = std::filesystem;

class Confined : public testing::Test {
 protected:
  Confined() {
    fs::create_directories(folder() / "class/own");
    shell_.write("class/other.py", "def knightProbability(*case): return 0.25");
    shell_.write("class/own/helper.txt", "");
    shell_.write("outside.txt", "");
  }

  /// Whether a solution in `file` gets through some lines of Python, in which HERE is folder().
  [[nodiscard]] bool manages(const std::string& deed, bool unconfined,
                             const std::string& file = "class/mine.py",
                             const std::string& given = "class") const {
    shell_.write(file, fmt::format(R"(import glob, os, socket
HERE = "{}"
def knightProbability(*case):
    try:
        {}
    except (OSError, ImportError, AssertionError):
        return 0
    return 1)",
                                   folder().string(), deed));
    Solver mine;
    const std::vector<Solver> solvers =
        solution_solvers({folder() / given}, {.unconfined = unconfined});
    const Batch batch = batch_of({.question = 0});
    for (const Solver& solver : solvers) {
      if (std::get<SolutionSpec>(solver.spec()).path.ends_with(file)) {
        mine = solver;
      } else if (deed.find("solution.py") != std::string::npos) {
        std::ignore = solver(batch);
      }
    }
    const bool managed = mine(batch).front().values.front() == 1.0;
    fs::remove(folder() / file);
    return managed;
  }

  void expect_only_unconfined(const std::string& deed, const std::string& file = "class/mine.py",
                              const std::string& given = "class") const {
    EXPECT_FALSE(manages(deed, false, file, given)) << deed;
    EXPECT_TRUE(manages(deed, true, file, given)) << deed;
  }

  [[nodiscard]] const fs::path& folder() const { return shell_.folder(); }

  Shell shell_;
};

TEST_F(Confined, SolutionWritesOnlyInItsOwnFolder) {
  EXPECT_TRUE(manages("open('scratch', 'w').write('x')", false));
  for (const char* deed : {"open(HERE + '/class/other.py', 'a')", "open(HERE + '/new', 'w')",
                           "os.chmod(HERE + '/class/other.py', 0o600)", "open('../enter', 'a')"})
    expect_only_unconfined(deed, "class/mine.py", "class/mine.py");
  const Descriptor open_file(creat((folder() / "report").c_str(), 0600));
  const Descriptor high(dup2(open_file.get(), 77));
  EXPECT_FALSE(manages("os.write(77, b'x')", false));
}

TEST_F(Confined, SolutionSeesNoOther) {
  for (const char* deed :
       {"import other", "open(HERE + '/class/other.py')", "open(HERE + '/outside.txt')",
        "assert len(glob.glob('../../*/work/solution.py')) > 1"})
    expect_only_unconfined(deed);
}

TEST_F(Confined, SolutionSeesNoOtherInAFolderThatItsToolchainReads) {
  shell_.write("class/mine.py", "from other import knightProbability as f\nknightProbability = f");
  const std::string command =
      "PYTHONPATH=$PWD/class:$PWD knightwalk check 3 1 0 0 --solution class --format csv ";
  EXPECT_THAT(shell_.run(command).out,
              AllOf(HasSubstr("mine.py,inconclusive"), HasSubstr("other.py,pass")));
  EXPECT_THAT(shell_.run(command + "--unconfined").out, HasSubstr("mine.py,pass"));
}

TEST_F(Confined, SolutionReadsItsNeighboursIfNoneIsAnotherSolution) {
  EXPECT_TRUE(manages("import other", false, "class/mine.py", "class/mine.py"));
  EXPECT_TRUE(manages("open(HERE + '/class/own/helper.txt')", false, "class/own/mine.py"));
  expect_only_unconfined("open(HERE + '/class/other.py')", "class/own/mine.py");
}

// NOLINTBEGIN(*-reinterpret-cast): sockets take their addresses so.
TEST_F(Confined, SolutionReachesNoSocket) {
  const auto expect_unreached = [&](const Descriptor& socket, const std::string& deed) {
    pollfd wait{socket.get(), POLLIN, 0};
    // Alone, it can see the folder that holds a Unix socket.
    EXPECT_FALSE(manages(deed, false, "class/mine.py", "class/mine.py")) << deed;
    EXPECT_EQ(poll(&wait, 1, 0), 0) << deed;
    EXPECT_TRUE(manages(deed, true, "class/mine.py", "class/mine.py")) << deed;
    EXPECT_EQ(poll(&wait, 1, 5000), 1) << deed;
  };
  for (const int type : {SOCK_STREAM, SOCK_DGRAM}) {
    const Descriptor loopback(socket(AF_INET, type, 0));
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t size = sizeof address;
    ASSERT_EQ(bind(loopback.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
    getsockname(loopback.get(), reinterpret_cast<sockaddr*>(&address), &size);
    listen(loopback.get(), 1);
    expect_unreached(loopback,
                     fmt::format("s = socket.socket(type={}); s.connect(('127.0.0.1', {})); "
                                 "s.send(b'x')",
                                 type, ntohs(address.sin_port)));

    const Descriptor local(socket(AF_UNIX, type, 0));
    sockaddr_un path{AF_UNIX, {}};
    fmt::format_to_n(&path.sun_path[0], sizeof path.sun_path - 1, "{}/class/{}", folder().string(),
                     type);
    ASSERT_EQ(bind(local.get(), reinterpret_cast<sockaddr*>(&path), sizeof path), 0);
    listen(local.get(), 1);
    expect_unreached(
        local,
        fmt::format(
            fmt::runtime(type == SOCK_STREAM
                             ? "socket.socket(socket.AF_UNIX).connect(HERE + '/class/{0}')"
                             : "socket.socketpair(type={0})[0].sendto(b'x', HERE + '/class/{0}')"),
            type));
  }
  EXPECT_TRUE(manages("socket.socketpair()", false));
}
// NOLINTEND(*-reinterpret-cast)

TEST_F(Confined, BuildSeesNoOtherSolution) {
  shell_.write("class/right.c",
               "double knightProbability(int n, int k, int r, int c) { return 1; }");
  shell_.write("class/copy.c",
               "#include \"right.c\"\ndouble knightProbability(int, int, int, int);");
  fs::remove(folder() / "class/other.py");
  for (const bool unconfined : {false, true}) {
    const std::vector<CheckVerdict> verdicts =
        check_each(grid_of(Problem{.steps = 0}),
                   solution_solvers({folder() / "class"}, {.unconfined = unconfined}));
    EXPECT_EQ(verdicts.at(0).passed(), unconfined);
    EXPECT_TRUE(verdicts.at(1).passed());
  }
}

TEST_F(Confined, SolutionFindsAToolchainInTheHomeFolderBehindAShim) {
  const Ran ran = shell_.run(R"sh(export HOME=$PWD/home; mkdir -p home/shims
    python3 -m venv --without-pip home/env
    echo 'QUARTER = 0.25' >"$(echo home/env/lib/*/site-packages)/installed.py"
    printf '#!/bin/sh\nexec ~/env/bin/python3 "$@"' >home/shims/python3; chmod +x home/shims/python3
    echo 'from installed import *; knightProbability = lambda *case: QUARTER' >class/own/mine.py
    PATH=~/shims:$PATH knightwalk check 3 1 0 0 --solution class/own/mine.py)sh");
  EXPECT_EQ(ran.status, 0) << ran.err;
}

TEST_F(Confined, SolutionIsRefusedWhereTheSystemCannotConfineIt) {
  ASSERT_EQ(shell_.run("mkdir bin; ln -s /bin/sh $(command -v knightwalk) bin").status, 0);
  const std::string command = " knightwalk check 3 1 0 0 --solution class/other.py";
  const Ran missing = shell_.run("PATH=$PWD/bin" + command);
  expect_error(missing, "install the package bubblewrap");
  expect_error(missing, "--unconfined");
  shell_.write("bin/bwrap", "#!/bin/sh\necho 'bwrap: no namespaces' >&2; exit 1");
  const Ran failing = shell_.run("chmod +x bin/bwrap; PATH=$PWD/bin:$PATH" + command);
  expect_error(failing, "no namespaces");
  expect_error(failing, "--unconfined");
  EXPECT_EQ(shell_.run("PATH=$PWD/bin:$PATH" + command + " --unconfined").status, 0);
}

}  // namespace
}  // namespace knightwalk::test
