// Intervals that cover 95% of the time do so in under 915 of 1,000 runs less than once in 100,000.
#include <gtest/gtest.h>

#include "knightwalk/knightwalk.hpp"

namespace knightwalk::test {
namespace {

struct Setting {
  std::string name;
  Problem problem;
  EstimateOptions options;
};

struct Record {
  int covered = 0;
  int too_wide = 0;
};

Record over_seeds(const Problem& problem, EstimateOptions options) {
  const Probability truth = solve(problem);
  options.machine.threads = 1;
  Record record;
  for (options.seed = 1; options.seed <= 1'000; ++options.seed) {
    const Estimate found = estimate(problem, options);
    if (found.low <= truth && truth <= found.high) ++record.covered;
    if (found.relative_half_width() > options.precision.value_or(1e300)) ++record.too_wide;
  }
  return record;
}

std::vector<Setting> settings() {
  const Problem plain{.board = Board(5), .start = {2, 2}, .steps = 4};
  const Problem rare{.board = Board(3), .steps = 25};
  const Problem holes{parse_board_drawing("...\n...\n...\n#.#"), {}, Start::uniform(), 3};
  const Problem drifting{Board(1, 16), parse_moves("0:1*99 0:-1"), {0, 0}, 50};
  const Problem nearly_safe{Board(1, 21), parse_moves("0:1 0:0*98 0:-1"), {0, 10}, 12};
  const auto least = [](const Problem& problem, const SimMethod& method = SimMethod::splitting) {
    return EstimateOptions{.method = method, .walks = least_population(problem), .replicates = 4};
  };
  return {{"reference", holes, {.method = SimMethod::reference, .walks = 1'000}},
          {"walkers", holes, {.method = SimMethod::walkers, .walks = 10'000}},
          {"population", holes, {.method = SimMethod::population}},
          {"population_rare", rare, {.method = SimMethod::population}},
          {"splitting", holes, {.method = SimMethod::splitting}},
          {"splitting_rare", rare, least(rare)},
          {"splitting_drifting", drifting, least(drifting)},
          {"splitting_nearly_safe", nearly_safe, least(nearly_safe)},
          {"mesh", holes, {.method = SimMethod::mesh}},
          {"mesh_rare", rare, least(rare, SimMethod::mesh)},
          {"mesh_drifting", drifting, least(drifting, SimMethod::mesh)},
          {"mesh_nearly_safe", nearly_safe, least(nearly_safe, SimMethod::mesh)},
          {"precision_mesh", plain, {.method = SimMethod::mesh, .precision = 1e-4}},
          {"auto_between_methods", plain, {.walks = 400}},
          {"precision_walkers", holes, {.method = SimMethod::walkers, .precision = 0.2}},
          {"precision_population", plain, {.method = SimMethod::population, .precision = 1e-5}},
          {"precision_rare", rare, {.precision = 1e-3}}};
}

class Coverage : public testing::TestWithParam<Setting> {};

TEST_P(Coverage, IsAsPromised) {
  const Record record = over_seeds(GetParam().problem, GetParam().options);
  EXPECT_GE(record.covered, 915);
  if (GetParam().options.precision) {
    EXPECT_EQ(record.too_wide, 0);
  }
}

INSTANTIATE_TEST_SUITE_P(Settings, Coverage, testing::ValuesIn(settings()),
                         [](const auto& tried) { return tried.param.name; });

TEST(CoverageCheck, FailsIntervalsThatAreTooNarrow) {
  const Problem problem{.board = Board(3), .steps = 2};
  EXPECT_LT(over_seeds(problem, {.method = SimMethod::splitting, .confidence = 0.85}).covered, 915);
}

}  // namespace
}  // namespace knightwalk::test
