// Sources that an online judge accepts. Each gives 1/4, which is right for one step from a corner.
#include <cstdlib>

#include "knightwalk/knightwalk.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

struct Sample {
  std::string name;
  std::string file;
  std::string compiler;
  std::string source;
  std::string ask{};
};

// NOLINTNEXTLINE(*-identifier-naming): GoogleTest looks for this name.
void PrintTo(const Sample& sample, std::ostream* out) { *out << sample.file; }

class JudgedSource : public testing::TestWithParam<Sample> {};

TEST_P(JudgedSource, Passes) {
  const Shell shell;
  if (std::getenv("KNIGHTWALK_ALL_LANGUAGES") == nullptr &&
      shell.run("command -v " + GetParam().compiler).status != 0)
    GTEST_SKIP() << "./test --all installs " << GetParam().compiler;
  shell.write(GetParam().file, GetParam().source);
  shell.write("half.mjs", "export default 0.5;");
  shell.write("half.cjs", "module.exports = 0.5;");
  const std::vector solvers{
      solution_solver(shell.folder() / GetParam().file, {.ask = GetParam().ask})};
  const CheckVerdict verdict =
      check_each(grid_of(Problem{.start = {0, 0}, .steps = 1}), solvers).front();
  EXPECT_TRUE(verdict.passed()) << verdict
                                << (verdict.solver_error ? verdict.solver_error->standard_error()
                                                         : "");
}

INSTANTIATE_TEST_SUITE_P(
    , JudgedSource,
    testing::Values(Sample{"PythonWithModulesAndTheirNames", "a.py", "python3", R"py(
"""It was knightProbability(n, k, r, c) once."""
def knight_probability(n, k, r, c):  # knightProbability(
    assert bisect.bisect([1], 2) == bisect_left([1], 2) < maxsize and random.random() < 1
    return reduce(mul, copy.deepcopy(deepcopy([0.5, mean([0, 1])])), pow(3, 1, 2))
)py"},
                    Sample{"EsModule", "a.mjs", "node", R"js(#!/usr/bin/env node
import assert from "node:assert";
import {
  describe,
} from "not-installed";
import half from "./half.mjs";
function knightProbability(n) { assert(n > 0); return half * half; }
await describe("a test that cannot run");
)js"},
                    Sample{"CommonJsModule", "a.js", "node", R"js("use strict";
const half = require("./half.cjs");
const knightProbability = function (...all) { return this === undefined ? half * all[4] / 6 : 0; };
)js",
                           "{n} {k} {row} {col} 3"},
                    Sample{"JavaWithCommentsAndJavaFx", "A.java", "javac", R"java(
import javafx.util.Pair;
class Solution // by recursion
{
  Pair<Integer, Integer> one = new javafx.util.Pair<>(1, 4);
  public double knightProbability(int n, int k, int r, int c) {
    return new AtomicInteger(one.getKey()).doubleValue() / one.getValue();
  }
})java"},
                    Sample{"JavaWithoutAClass", "A.java", "javac",
                           R"java(// No class Solution { here.
import java.time.Duration;
class Helper { char brace = '{'; }
double knightProbability(long n, int k) { return 2.0 * k / Duration.ofDays(n).toDays(); }
)java",
                           "{n} {k}"},
                    Sample{"GoWithPackagesThatItDoesNotImport", "a.go", "go", R"go(
type pile struct{ Size int }
func knightProbability(k int64, n uint) float64 {
	heap := pile{bits.Len(n) + list.New().Len()} // not big.Int
	return float64(k) / float64(heap.Size)
})go",
                           "{k} {n}"},
                    Sample{"RustWithComments", "a.rs", "rustc", R"rs(
// Java's knightProbability(n, k, r, c)
impl Solution /* by hand */ {
    fn first<'a>(x: &'a [f64]) -> f64 { x[0] }
    pub fn knight_probability(n: usize, two: f64) -> f64 { Self::first(&[two / n as f64]) }
})rs",
                           "{n} 2"}),
    [](const auto& tried) { return tried.param.name; });

}  // namespace
}  // namespace knightwalk::test
