#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "sections.hpp"
#include "textbook_chain.hpp"

namespace knightwalk::bench {
namespace {

/// Each state has 2 to 6 transitions of unequal chances, to any states. Every tenth has one more,
/// to the last state.
class RandomChainFile {
 public:
  RandomChainFile(std::string_view use, int states)
      : path_(std::filesystem::temp_directory_path() /
              fmt::format("knightwalk-{}-{}-{}.tra", use, getpid(), states)) {
    std::mt19937 random(1);  // NOLINT(cert-msc*,*-seed): a fixed seed.
    const int last = states - 1;
    std::string lines;
    std::size_t count = 1;
    for (int state = 0; state < last; ++state) {
      std::map<std::uint64_t, double> row;
      for (const std::size_t size = 2 + random() % 5; row.size() < size;) row[random() % last] = 0;
      if (state % 10 == 0) row[last] = 0;
      double sum = 0;
      for (auto& entry : row) sum += entry.second = static_cast<double>(1 + random() % 100);
      for (const auto& entry : row)
        lines += fmt::format("{} {} {}\n", state, entry.first, entry.second / sum);
      count += row.size();
    }
    std::ofstream(path_) << fmt::format("{} {}\n{}{} {} 1\n", states, count, lines, last, last);
  }
  RandomChainFile(const RandomChainFile&) = delete;
  RandomChainFile(RandomChainFile&&) = delete;
  RandomChainFile& operator=(const RandomChainFile&) = delete;
  RandomChainFile& operator=(RandomChainFile&&) = delete;
  ~RandomChainFile() { std::filesystem::remove(path_); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

void add_walkers(const std::string& name, const Case& problem, double truth, std::uint64_t walks) {
  for (const InstructionSet set : InstructionSet::supported()) {
    add_simulation(fmt::format("chain/walkers/{}/{}", set.name(), name), problem, truth,
                   {.method = SimMethod::walkers, .walks = walks, .machine = {1, set}});
  }
}

PlainChain plain_chain(const Chain& chain) {
  const Chain::Matrix& matrix = chain.matrix();
  return {{matrix.first.begin(), matrix.first.end()},
          {matrix.to.begin(), matrix.to.end()},
          {matrix.weights.begin(), matrix.weights.end()}};
}

void add_walker_comparisons(Section& section) {
  for (const InstructionSet set : InstructionSet::supported()) {
    section.comparisons.push_back({fmt::format("walkers, {}, 1 thread", set.name()),
                                   fmt::format("chain/walkers/{}", set.name()),
                                   "chain/textbook-walker"});
  }
}

}  // namespace

/// Ten years of examples/disks.tra, in which a walk makes some 14 moves.
Section add_long_stays() {
  constexpr int kSteps = 87'600;
  constexpr int kTextbookWalks = 10;
  Section section{"Against drawing every step", {"disks"}, {}};
  add_walker_comparisons(section);
  const Chain chain = read_chain_file(KNIGHTWALK_SOURCE_FOLDER "/examples/disks.tra");
  const PlainChain plain = plain_chain(chain);
  const double truth = textbook_chain_table(plain, 0, kSteps);
  add("chain/textbook-walker/disks", kTextbookWalks, six_sigma(truth, kTextbookWalks),
      [walker = textbook_chain_walker(plain, 0, kSteps)] { return walker(kTextbookWalks); });
  add_walkers("disks", {chain.with_ends({3}), Start::state(0), kSteps}, truth, 131'072);
  return section;
}

/// A year of examples/pumps.csv, and the random chains with their chances as rates.
Section add_rates() {
  Section section{"Against Gillespie's method", {}, {}};
  add_walker_comparisons(section);
  const auto add_both = [&](const std::string& name, const Chain& chain, double time) {
    section.problems.push_back(name);
    const Case problem{chain, Start::state(1), Horizon::at(time)};
    const double truth = solve(problem).to_double();
    add("chain/textbook-walker/" + name, 20'000, six_sigma(truth, 20'000),
        [=, plain = plain_chain(chain)] { return textbook_gillespie(plain, 1, time, 20'000); });
    add_walkers(name, problem, truth, 200'000);
  };
  add_both("pumps", read_chain_file(KNIGHTWALK_SOURCE_FOLDER "/examples/pumps.csv"), 8760);
  for (const int states : {1'000, 100'000})
    add_both(std::to_string(states) + "-with-rates",
             read_chain_file(RandomChainFile("rates", states).path(), {}, Entries::rates), 100);
  return section;
}

/// From state 1, for 100 steps. The time of our walkers includes making their tables.
Section add_chains() {
  constexpr int kSteps = 100;
  Section section{"Against the textbook on a chain",
                  {},
                  {{"table, 1 thread", "chain/table", "chain/textbook-table"},
                   {"reading", "chain/read", "chain/textbook-read"}}};
  add_walker_comparisons(section);
  for (const int states : {1'000, 100'000}) {
    const std::string name = section.problems.emplace_back(std::to_string(states) + "-states");
    const auto file = std::make_shared<RandomChainFile>("chances", states);
    const PlainChain plain = textbook_read(file->path());
    const Case problem{read_chain_file(file->path()).with_ends({static_cast<State>(states - 1)}),
                       Start::state(1), kSteps};
    const double truth = textbook_chain_table(plain, 1, kSteps);
    const auto walker = textbook_chain_walker(plain, 1, kSteps);
    add("chain/textbook-walker/" + name, 20'000, six_sigma(truth, 20'000),
        [=] { return walker(20'000); });
    add_walkers(name, problem, truth, 1'000'000);
    add("chain/textbook-table/" + name, 1, near(solve(problem).to_double()),
        [=] { return textbook_chain_table(plain, 1, kSteps); });
    add("chain/table/" + name, 1, near(truth), [=] {
      return solve(batch_of(problem), ExactMethod::table, {}, {1})[0].values[0].to_double();
    });
    const Interval last_chance = near(plain.chances.end()[-2]);
    add("chain/textbook-read/" + name, 1, last_chance,
        [=] { return textbook_read(file->path()).chances.end()[-2]; });
    add("chain/read/" + name, 1, last_chance,
        [=] { return read_chain_file(file->path()).matrix().weights.end()[-2]; });
  }
  return section;
}

}  // namespace knightwalk::bench
