// What a chain's numbers are taken for, and that results say so.
#include <fmt/format.h>

#include <numeric>
#include <sstream>

#include "knightwalk/knightwalk.hpp"
#include "knightwalk/model/kinds.hpp"
#include "store/src/codec.hpp"
#include "support/chains.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

constexpr std::string_view kMatrixBanner = "%%MatrixMarket matrix coordinate real general\n";

std::string chance_of(const Chain& chain, State target, const Start& start,
                      Horizon steps = Horizon::ever()) {
  return solve_as_fraction(Case{chain.with_ends({}, {{target}}), start, steps}).text();
}

std::string chance_from_0(std::string_view text, State target,
                          std::optional<Entries> entries = {}) {
  return chance_of(parse_chain(text, {}, entries), target, Start::state(0));
}

std::string refusal_of_numbers(std::string_view text, std::optional<Entries> entries = {}) {
  return refusal([&] { return parse_chain(text, {}, entries); });
}

/// Every state leads to the last, which absorbs. `spell` writes each chance.
template <class Spell>
std::string any_absorbing_table(Spell spell) {
  const std::int64_t last = any_between(1, 4);
  std::string text = fmt::format("from,to,p\n{0},{0},1\n", last);
  for (std::int64_t from = 0; from < last; ++from) {
    std::vector<double> counts(last + 1);
    for (double& count : counts) count = static_cast<double>(any_between(1, 30));
    const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
    for (std::int64_t to = 0; to <= last; ++to)
      text += fmt::format("{},{},{}\n", from, to, spell(counts[to] / total));
  }
  return text;
}

TEST(ChainReading, TakesNoRoundingForALeak) {
  for_all([] {
    const std::int64_t digits = any_between(3, 17);
    const std::int64_t style = any_between(0, 3);
    const Chain chain = parse_chain(any_absorbing_table([&](double chance) {
      const auto narrow = static_cast<float>(chance);
      if (style < 2)
        return style == 0 ? fmt::format("{}", narrow) : fmt::format("{}", 0.0 + narrow);
      return style == 2 ? fmt::format("{:.{}f}", chance, digits)
                        : fmt::format("{:.{}g}", chance, digits);
    }));
    return chance_of(chain, chain.states() - 1, Start::state(0)) == "1/1";
  });
}

TEST(ChainReading, ScalesPercentagesAndCounts) {
  EXPECT_EQ(chance_from_0("0 1 25\n0 2 75\n1 1 100\n2 2 100\n", 1), "1/4");
  EXPECT_EQ(chance_from_0("0 0 33.3\n0 1 33.3\n0 2 33.3\n1 1 100\n2 2 100\n", 1), "1/2");
  EXPECT_EQ(chance_from_0("from,to,count\n0,1,2\n0,2,5\n", 1), "2/7");
  EXPECT_EQ(chance_from_0("0,1,2\n0,2,5\n", 1, Entries::counts), "2/7");
  EXPECT_EQ(chance_from_0("from,to,p,count\n0,1,0.29,2\n0,2,0.71,5\n", 1, Entries::counts), "2/7");
  EXPECT_THAT(refusal_of_numbers("0,1,2\n0,2,5\n"), HasSubstr("sum to 7"));
}

TEST(ChainReading, RefusesAShortRowUnlessItIsToldOrNothingElseEndsAWalk) {
  const std::string slip = "from,to,p\n1,1,1\n0,0,0.5\n0,1,0.4\n";
  EXPECT_THAT(refusal_of_numbers(slip),
              AllOf(HasSubstr("line 3"), HasSubstr("state 0 sum to 0.9"), HasSubstr("`entries`")));
  EXPECT_THAT(refusal_of_numbers(slip, Entries::chances), HasSubstr("2%"));
  EXPECT_EQ(chance_from_0(slip, 1, Entries::leaky), "4/5");
  EXPECT_EQ(chance_from_0("0,0,0.5\n0,1,0.4\n", 1), "4/5");
  // These digits are too many for their rounding to explain the sum.
  for (const char* text :
       {"0,0,0.500\n0,1,0.490\n1,1,1\n1,0,0", "0,0,0.5\n0,1,0.495\n1,1,1\n1,0,0"}) {
    EXPECT_THAT(refusal_of_numbers(text), HasSubstr("`entries`"));
    EXPECT_EQ(chance_from_0(text, 1, Entries::chances), "1/1");
  }
  // Rounding and a leak would both explain this one.
  EXPECT_THAT(refusal_of_numbers("0,0,0.333\n0,1,0.666\n1,0,1\n1,1,0"), HasSubstr("`entries`"));
  EXPECT_THAT(refusal_of_numbers("0,0,0.6\n0,1,0.6\n", Entries::leaky), HasSubstr("sum to 1.2"));
}

TEST(ChainReading, KeepsTheDigitsOfALeak) {
  EXPECT_EQ(chance_from_0("from,to,p\n0,0,0.9999999999995\n0,1,1e-13\n1,1,1", 1, Entries::leaky),
            "1/5");
  std::ostringstream text;
  report_lifetimes(
      {.models = {parse_chain("0,0,0.999999999998")}, .starts = {Start::state(0)}, .steps = {1}},
      {.has_steps = true}, {text, text, Format::json});
  EXPECT_THAT(text.str(), HasSubstr(R"("chance": "2e-12")"));
}

TEST(ChainReading, TransposesAMatrixWhoseColumnsSumToOne) {
  for_all([] {
    const Chain chain = parse_chain(any_absorbing_table([](double chance) { return chance; }));
    std::string text =
        fmt::format("{0}{1} {1} {2}\n", kMatrixBanner, chain.states(), chain.transitions());
    for (State from = 0; from < chain.states(); ++from) {
      for (std::size_t i = 0; i < chain.row(from).to.size(); ++i)
        text += fmt::format("{} {} {}\n", chain.row(from).to[i] + 1, from + 1,
                            chain.written_weight(from, i));
    }
    const Chain turned = parse_chain(text);
    return turned.fingerprint() == chain.fingerprint() &&
           reading_text(turned).starts_with("The matrix was transposed");
  });
  const std::string rounded = std::string(kMatrixBanner) + "2 2 3\n1 1 0.333\n2 1 0.666\n2 2 1\n";
  EXPECT_THAT(refusal_of_numbers(rounded), HasSubstr("by columns"));
  EXPECT_EQ(chance_from_0(rounded, 1, Entries::chances), "1/1");
  const std::string both = std::string(kMatrixBanner) + "2 2 2\n1 1 0.5\n2 1 0.5\n";
  EXPECT_THAT(refusal_of_numbers(both), HasSubstr("chances by columns, or leaky rows"));
  EXPECT_EQ(chance_from_0(both, 1, Entries::chances), "1/1");
  EXPECT_EQ(chance_from_0(both, 1, Entries::leaky), "0/1");
}

TEST(ChainReading, ReadsRatesAlikeFromEveryFormat) {
  const auto rates_in = [](const Chain& chain) {
    return std::tuple(chain.has_rates(), chain.row(0).total, chain.row(1).total,
                      chain.row(1).weights[0]);
  };
  for (const Chain& chain :
       {parse_chain("from,to,rate\n0,1,2\n1,0,0.5\n1,2,1/4\n"),
        parse_chain("-2,2,0\n0.5,-0.75,0.25\n0,0,0\n"),
        parse_chain(",0,1,2\n0,−2,0.5,0\n1,2,−0.75,0\n2,0,0.25,0\n"),
        parse_chain("from,to,p\n0,1,2\n1,0,0.5\n1,2,0.25\n", "", Entries::rates),
        parse_chain("ctmc\n0 1 2\n1 0 0.5\n1 2 0.25\n2 2 1\n"),
        parse_chain("# Transitions (CTMC)\n3 4\n0 1 2\n1 0 0.5\n1 2 0.25\n2 2 1\n"),
        parse_chain("3 4\n0 1 2\n1 0 0.5\n1 2 0.25\n2 2 1\n", "", Entries::rates),
        parse_chain("@type: CTMC\n@nr_states\n3\n@model\nstate 0 !2 init\n action 0\n 1 : 2\nstate "
                    "1 !0.75\n"
                    " action 0\n 0 : 0.5\n 2 : 0.25\nstate 2 !1\n action 0\n 2 : 1\n")}) {
    EXPECT_EQ(rates_in(chain), std::tuple(true, 2.0, 0.75, 0.5));
    EXPECT_EQ(chain.kind(2), StateKind::lost);
  }
  EXPECT_TRUE(parse_chain("-0.6666667,0.3333333,0.3333333\n0,0,0\n0,0,0\n").has_rates());
  EXPECT_NE(parse_chain("from,to,rate\n0,1,1\n").fingerprint(),
            parse_chain("from,to,p\n0,1,1\n").fingerprint());
}

TEST(ChainReading, RefusesRatesThatMakeNoGenerator) {
  EXPECT_THAT(refusal_of_numbers("from,to,rate\n0,1,-0.5\n"),
              HasSubstr("is negative; give 0 or more"));
  EXPECT_THAT(refusal_of_numbers("from,to,rate\n0,1,1e31\n"),
              HasSubstr("the rate 1e+31 is out of range"));
  for (const char* const rows :
       {",a,b,c\na,-0.5,0.5,0.001\nb,0,0,0\nc,0,0,0\n", "-1000.000000001,1000\n1,-1\n"})
    EXPECT_THAT(refusal_of_numbers(rows), HasSubstr("whose rows sum to 0"));
  EXPECT_THAT(refusal_of_numbers("0,0,-2\n0,1,2\n", Entries::counts), HasSubstr("`entries rates`"));
  EXPECT_THAT(refusal_of_numbers("2 2\n0 1 3\n1 0 2\n"), HasSubstr("`entries rates`"));
  EXPECT_THAT(refusal_of_numbers("ctmc\n0 1 1\n1 0 1\n", Entries::counts),
              HasSubstr("leave out `entries`"));
}

TEST(ChainReading, EndsWalksInAbsorbingStatesWithOrWithoutARow) {
  for (const std::string end : {"", "2,2,0\n", "2,2,1\n"}) {
    const Chain chain = parse_chain("0,0,0.5\n0,1,0.5\n1,0,0.25\n1,2,0.75\n" + end);
    EXPECT_DOUBLE_EQ(lifetime(chain, Start::state(0)).mean, 4);
    EXPECT_EQ(solve(Case{chain.with_ends({0}), Start::state(1), 9}), 0.75);
  }
}

TEST(ChainReading, GivesATableOnlyTheStatesThatItNames) {
  const Chain chain = parse_chain("1 1 1\n2 1 0.5\n2 4 0.5\n4 2 0.5\n4 9 0.5\n9 9 1\n");
  EXPECT_EQ(Model(chain).name(), "chain of 4 states");
  EXPECT_EQ(chance_of(chain, 9, Start::uniform()), "1/2");
  EXPECT_EQ(chance_of(chain, 9, Start::state(4)), "2/3");
  EXPECT_EQ(count_cases({.models = {chain}}), 4);
  EXPECT_THAT(parse_states("0..4", chain), testing::ElementsAre(1, 2, 4));
  EXPECT_THAT(refusal([&] { return parse_states("3", chain); }), HasSubstr("no state 3"));
  EXPECT_THAT(refusal([&] { return chance_of(chain, 9, Start::state(0)); }),
              HasSubstr("no state 0"));
}

TEST(ChainReading, SumsTheActionsOfATransitionExactly) {
  EXPECT_EQ(chance_from_0("3 5\n0 1 1/3 a\n0 1 0.1 b\n0 2 17/30 b\n1 1 1\n2 2 1\n", 1), "13/30");
}

TEST(ChainReading, ComesBackFromAStore) {
  const std::string by_columns = std::string(kMatrixBanner) + "2 2 3\n1 1 0.5\n2 1 0.5\n2 2 1\n";
  for (const Chain& chain : {parse_chain(by_columns), parse_chain("1,1,0.333\n1,3,0.666\n"),
                             awkward_chain(), parse_chain("0,0,0.9999999999995"),
                             parse_chain("from,to,count\n0,1,3\n0,2,1").with_ends({1}),
                             parse_chain("2 3\n0 1 0.1 a\n0 1 0.9 b\n1 1 1\n")}) {
    const store_detail::ModelText word = store_detail::encoded(chain);
    const Chain stored = store_detail::decoded_model(word).as<ChainModel>()->chain;
    EXPECT_EQ(stored.fingerprint(), chain.fingerprint()) << word.board;
    EXPECT_EQ(reading_text(stored), reading_text(chain)) << word.board;
    EXPECT_EQ(store_detail::encoded(stored).board, word.board);
  }
}

// A store is resumed only if its chain is spelled as before.
TEST(ChainReading, KeepsTheSpellingOfStoredChains) {
  const auto spelled = [](std::string_view text) {
    return store_detail::encoded(parse_chain(text).with_ends({}, {{1}})).board;
  };
  EXPECT_EQ(spelled("2 2\n0 1 1\n1 1 1\n"), "chain:0t;0,1=1;2,1=1");
  EXPECT_EQ(spelled("0,0,0.5\n0,1,0.5\n"), "chain:1t;0,0=0.5,1=0.5;2");
  EXPECT_EQ(spelled("0,1,0.5\n1,0,0.25\n"), "chain:1t;0,1=0.5;2,0=0.25");
}

TEST(ChainReading, IsToldInEveryFormat) {
  const Grid grid{.models = {parse_chain("0,0,0.333\n0,1,0.666\n").with_ends({1})}};
  const auto said = HasSubstr("rows was scaled to sum to 1, by at most 0.001.");
  for (const auto& format : kFormats) {
    std::ostringstream exact;
    std::ostringstream checked;
    std::ostringstream remarks;
    const Solver solver(ExactMethod::table);
    std::ignore = report_check(grid, {&solver, 1}, {}, Show::all, {checked, remarks, format.value});
    EXPECT_THAT(checked.str(), said) << format.name;
    if (format.value == Format::junit) continue;
    report_exact(grid, {}, {exact, remarks, format.value});
    EXPECT_THAT(exact.str(), said) << format.name;
  }
  const Shell shell;
  ReportFolder folder(shell.folder() / "report", "");
  std::ostringstream value;
  std::ostringstream remarks;
  report_exact({.models = grid.models, .starts = {Start::state(1)}}, {},
               {.results = value, .remarks = remarks, .folder = &folder});
  EXPECT_EQ(value.str(), "0\n");
  EXPECT_THAT(remarks.str(), said);
  EXPECT_THAT(read_file(shell.folder() / "report/index.html"), said);
}

}  // namespace
}  // namespace knightwalk::test
