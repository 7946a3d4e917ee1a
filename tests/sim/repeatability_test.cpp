#include <set>

#include "knightwalk/base/fingerprint.hpp"
#include "knightwalk/knightwalk.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"
#include "support/scenes.hpp"

namespace knightwalk::test {

namespace {

/// A method, and what its streams give. Users' saved results depend on these never changing.
struct Pinned {
  SimMethod method;
  /// Several blocks, and an odd count, which leaves the last vector partly filled at every width.
  std::uint64_t walks;
  std::uint64_t survivors_on_chessboard;
  std::uint64_t fingerprint_of_scenes;
};

class Repeatable : public testing::TestWithParam<Pinned> {
 protected:
  static SimOptions options(Machine machine = {}) {
    return {.method = GetParam().method, .walks = GetParam().walks, .seed = 7, .machine = machine};
  }

  static std::uint64_t fingerprint_of_scenes(Machine machine) {
    Fingerprint hash;
    for (const Scene& scene : scenes()) {
      for (const Curve<Tally>& curve : simulate(scene.batch, options(machine))) {
        for (const Tally tally : curve.values) hash.add(tally.walks).add(tally.survivors);
      }
    }
    return hash.value();
  }
};

TEST_P(Repeatable, GivesTheKnownAnswer) {
  EXPECT_EQ(simulate(8, 10, 0, 0, options()).survivors, GetParam().survivors_on_chessboard);
}

TEST_P(Repeatable, OnAnyNumberOfThreads) {
  for (const int threads : {1, 2, 7}) {
    EXPECT_EQ(fingerprint_of_scenes({threads}), GetParam().fingerprint_of_scenes) << threads;
  }
}

TEST_P(Repeatable, OnEveryInstructionSet) {
  for (const InstructionSet set : InstructionSet::supported()) {
    EXPECT_EQ(fingerprint_of_scenes({.simd = set}), GetParam().fingerprint_of_scenes) << set.name();
  }
}

TEST_P(Repeatable, AloneAsInsideAGrid) {
  for_all([] {
    const Problem problem = any_problem(30, 20);
    const std::vector<SimJob> jobs{
        {.start = {1, 2}}, {{problem.board, problem.moves}, problem.start, Steps::range(0, 25)}};
    return simulate(jobs, options())[1].after(problem.steps) == simulate(problem, options());
  });
}

TEST_P(Repeatable, ButNotAcrossSeedsReplicatesOrMirroredStarts) {
  std::set<std::uint64_t> seen;
  for (const std::uint64_t seed : {1, 2}) {
    for (const std::uint64_t replicate : {0, 1}) {
      SimOptions keyed = options();
      keyed.seed = seed;
      keyed.replicate = replicate;
      for (const auto& curve :
           simulate(Batch{Board(8), {{3, 4}, {4, 3}}, Steps::range(2, 9)}, keyed)) {
        Fingerprint hash;
        for (const Tally tally : curve.values) hash.add(tally.survivors);
        seen.insert(hash.value());
      }
    }
  }
  EXPECT_EQ(seen.size(), 8U);
}

INSTANTIATE_TEST_SUITE_P(
    Methods, Repeatable,
    testing::Values(Pinned{SimMethod::reference, 9'001, 179, 13579360999945897405U},
                    Pinned{SimMethod::walkers, 100'003, 1749, 7123620856803673993U},
                    Pinned{SimMethod::population, kMaxWalks - 1, 17395850323366328,
                           3907439505929719787}),
    [](const auto& tried) { return estimator_of(tried.param.method).name; });

TEST(Simulate, CountsEveryWalkOnce) {
  for (const std::uint64_t walks : {1, 63, 64, 513, 65'536, 65'537}) {
    EXPECT_EQ(simulate(25, 3, 12, 12, {.method = SimMethod::walkers, .walks = walks}),
              (Tally{walks, walks}));
  }
}

TEST(Simulate, RefusesAJobOfYears) {
  const SimOptions endless{.method = SimMethod::walkers, .walks = kMaxWalks, .machine = {2}};
  EXPECT_THAT(refusal([&] { return simulate(8, 10, 0, 0, endless); }), HasSubstr("would take"));
}

TEST(Simulate, StopsWhenProgressThrows) {
  const SimOptions for_minutes{.method = SimMethod::walkers, .walks = 1'000'000'000'000};
  const auto stop = [](double /*done*/) { throw std::range_error("stop"); };
  EXPECT_THROW(std::ignore = simulate(batch_of({}), for_minutes, stop), std::range_error);
}

}  // namespace
}  // namespace knightwalk::test
