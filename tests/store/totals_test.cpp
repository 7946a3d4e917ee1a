// Stores, shards and other processes keep every layer of a total, and of a walk to its end.
#include <gtest/gtest.h>

#include <sstream>

#include "knightwalk/knightwalk.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

std::vector<knightwalk::Run> runs_to_the_end() {
  const Chain chain = parse_chain("from,to,p\n0,1,0.6\n0,2,0.4\n1,0,0.5\n1,3,0.5\n2,2,1\n3,3,1")
                          .with_ends({}, {{3}});
  const Reward costs("costs", {-3, 1, 0.5, 0}, {{1, 0, 0.1}});
  std::vector<knightwalk::Run> runs;
  for (const Quantity& quantity : {Quantity(), Quantity(Reward::time()), Quantity(costs, 0.5)}) {
    const Grid grid{.models = {chain}, .steps = {2, Horizon::ever()}, .quantity = quantity};
    runs.push_back({grid, EstimateOptions()});
    runs.push_back({grid, EstimateOptions{.method = SimMethod::reference, .walks = 5000}});
  }
  return runs;
}

std::string table_of(const knightwalk::Run& run, auto coordinator) {
  std::ostringstream text;
  std::ostringstream notes;
  report_run(run, coordinator, Show::all, {text, notes, Format::csv});
  return text.str();
}

TEST(TotalsInStores, ResumeAndMergeToTheSameResult) {
  for (const knightwalk::Run& run : runs_to_the_end()) {
    const Shell shell;
    const std::string expected = table_of(run, Coordinator(std::nullopt));
    for (const std::uint64_t number : {1, 2}) {
      const RunStore store(shell.folder() / std::to_string(number), run);
      std::ignore = table_of(run, Coordinator(store, {number, 2}));
    }
    ASSERT_EQ(shell.run("knightwalk merge 1 2 --store both").status, 0);
    EXPECT_EQ(shell.run("knightwalk report both --format csv").out, expected);
    const std::string first = read_file(shell.folder() / "1");
    shell.write("cut", first.substr(0, first.size() * 3 / 4));
    EXPECT_EQ(table_of(run, Coordinator(RunStore(shell.folder() / "cut", run))), expected);
  }
}

TEST(TotalsInStores, AreTheSameOnOtherProcesses) {
  std::string reply;
  int requests = 0;
  const WorkerPool helper{1,
                          [&](int /*helper*/, const std::string& request) {
                            ++requests;
                            reply = serve_request(request, {});
                          },
                          [&](int /*helper*/) { return reply; }};
  for (const knightwalk::Run& run : runs_to_the_end()) {
    requests = 0;
    EXPECT_EQ(table_of(run, Coordinator(std::nullopt, {}, helper)),
              table_of(run, Coordinator(std::nullopt)));
    EXPECT_GT(requests, 0);
  }
}

}  // namespace
}  // namespace knightwalk::test
