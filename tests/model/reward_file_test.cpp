#include <fmt/format.h>

#include "knightwalk/knightwalk.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

using testing::ElementsAre;

Model named_health() {
  return Chain::from_matrix({"Well", "Very ill", "Dead"},
                            {{0.7, 0.2, 0.1}, {0, 0.5, 0.5}, {0, 0, 1}});
}
Model numbered_health() {
  return parse_chain("0,0,0.7\n0,1,0.2\n0,2,0.1\n1,1,0.5\n1,2,0.5\n2,2,1");
}

std::string values_in(const Reward& reward) {
  std::string text;
  for (const double value : reward.places()) text += fmt::format("{} ", value);
  for (const auto& [from, to, value] : reward.transitions())
    text += fmt::format("{}>{}:{} ", from, to, value);
  return text;
}

TEST(RewardFile, GivesEachStateItsValueHoweverItWasSaved) {
  for (const auto* const text :
       {"state,cost\nWell,100\nVery ill,-2.5\n", "Very ill,-2.5\nWell,100\nDead,0\n",
        "Costs, 2026\n\ncost;state\n100;Well\n-2,5;Very ill\n", ",0\nWell,100.0\nVery ill,-2.5\n",
        "\"\",\"name\",\"x\"\n\"1\",\"Well\",100\n\"2\",\"Very ill\",-2.5\n", "100\n-2.5\n0\n",
        "cost\n100\n-2.5\n0\n", "state,cost,remarks\nWell,100,a guess\nVery ill,-2.5\n",
        "[100, -2.5, 0]", "Well,Very ill\n100,-2.5\n", ",Very ill,Well\ncost,-2.5,100\n"})
    EXPECT_EQ(values_in(parse_reward(text, named_health())), "100 -2.5 0 ") << text;
  for (const auto* const text : {"0,1\n1,2\n", "state value\n1 2\n0 1\n", "1\n2\n0\n"})
    EXPECT_EQ(values_in(parse_reward(text, numbered_health())), "1 2 0 ") << text;
  EXPECT_EQ(values_in(parse_reward("0\n1\n2\n", numbered_health())), "0 1 2 ");
  EXPECT_EQ(values_in(parse_reward("state,cost,utility\nWell,9,1\nVery ill,8,0.5\n", named_health(),
                                   {"Utility"})),
            "1 0.5 0 ");
}

TEST(RewardFile, GivesTransitionsTheirValues) {
  for (const auto* const text :
       {"from,to,value\nWell,Dead,7\nVery ill,Dead,3\n", "Well,Dead,7\nVery ill,Dead,3\n",
        "fee,to,from\n7,Dead,Well\n3,Dead,Very ill\n", ",Well,Dead\nWell,0,7\nVery ill,0,3\n"})
    EXPECT_EQ(values_in(parse_reward(text, named_health())), "0>2:7 1>2:3 ") << text;
  EXPECT_EQ(values_in(parse_reward("from,to,p,fee\n0,2,0.1,7\n", numbered_health(), {"fee"})),
            "0>2:7 ");
}

TEST(RewardFile, TakesTheFilesOfPrismAndStorm) {
  const Shell shell;
  const auto read = [&](const std::string& name, std::string_view text) {
    shell.write(name, text);
    return values_in(read_reward_file(shell.folder() / name, numbered_health()));
  };
  EXPECT_EQ(read("a.srew", "# Reward structure \"r\"\n# State rewards\n3 1\n1 4.5\n"), "0 4.5 0 ");
  EXPECT_EQ(read("a.trew", "3 2\n0 1 2\n1 2 0.5\n"), "0>1:2 1>2:0.5 ");
  EXPECT_THAT(refusal([&] { read("a.srew", "3 2\n1 4.5\n"); }), HasSubstr("cut short"));
  EXPECT_THAT(refusal([&] { read("a.srew", "4 1\n1 4.5\n"); }), HasSubstr("is for 4 states"));

  const Chain chain = parse_chain(
      "@type: DTMC\n@reward_models\nEnergy flips \n@nr_states\n2\n@model\nstate 0 [0.1, 0] init\n"
      "\taction 0 [0.2, 1]\n\t\t1 : 1\nstate 1 [0, 0] done\n\taction 0 [0, 0]\n\t\t1 : 1\n");
  ASSERT_EQ(chain.rewards().size(), 2U);
  EXPECT_EQ(chain.rewards()[0].name(), "Energy");
  EXPECT_EQ(solve_as_fraction(Case{chain, Start::state(0), {5, chain.rewards()[0]}}).text(),
            "3/10");
  EXPECT_EQ(values_in(chain.rewards()[1]), "1 0 ");
}

TEST(RewardFile, TakesAMatrixOfTheBoardsShape) {
  EXPECT_THAT(parse_reward("1,-2,3\n4,5,600\n", Board(2, 3)).places(),
              ElementsAre(1, -2, 3, 4, 5, 600));
  EXPECT_THAT(refusal([] { return parse_reward("1\t2,500\n3\t4\n", Board(2)); }),
              HasSubstr("may be thousands"));
  EXPECT_THAT(parse_reward("1\t2,500\n0,5\t4\n", Board(2)).places(), ElementsAre(1, 2.5, 0.5, 4));
  EXPECT_THAT(refusal([] { return parse_reward("1,2\n3,4\n", Board(3)); }), HasSubstr("3x3"));
}

TEST(RewardFile, RefusesWhatItCannotBeSureOf) {
  for (const auto& [text, reason] : std::map<std::string, std::string>{
           {"state,cost\nWel,1\nVery ill,2\n", "'Well'"},
           {"state,cost\nWell,1\n", "no reward is given for the state 'Very ill'"},
           {"state,cost\nWell,1\nVery ill,2\nWell,1\n",
            "line 4 of the rewards: the state 'Well' has"},
           {"from,to,r\nWell,Dead,1\nWell,Dead,0\n", "has a reward already"},
           {"state,cost\nWell,NaN\nVery ill,2\n", "'NaN' is no finite number"},
           {"state,cost\nWell,\nVery ill,2\n", "line 2"},
           {"state,cost\nWell,1e200\nVery ill,2\n", "1e+100"},
           {"state,cost\nWell,\"2,500\"\nVery ill,2\n", "may be thousands"},
           {"state;cost\nWell;2.500\nVery ill;2\n", "may be thousands"},
           {"from,to,r\nWell,Dead,about 7\nVery ill,Dead,3\n", "line 2"},
           {"Well,Dead,about 7\nVery ill,Dead,3\n", "line 1"},
           {"state,cost,utility\nWell,1,1\nVery ill,2,1\n", "'cost' or 'utility'"},
           {"1\n2\n3\n4\n5\n", "5 rewards for 3 states"}}) {
    EXPECT_THAT(refusal([&, file = text] { return parse_reward(file, named_health()); }),
                HasSubstr(reason));
  }
  EXPECT_THAT(refusal([] { return Quantity(Reward::time(), -0.03); }), HasSubstr("-0.03"));
  std::string warning;
  std::ignore = parse_reward("Well,1\nVery ill,2\nDead,3\n", named_health(),
                             {.warn = [&](const std::string& text) { warning = text; }});
  EXPECT_THAT(warning, HasSubstr("walks end in 'Dead'"));
}

}  // namespace
}  // namespace knightwalk::test
