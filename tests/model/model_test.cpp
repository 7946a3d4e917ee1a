#include "knightwalk/model/chain_file.hpp"
#include "knightwalk/model/generator.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

Model with_traps(double density, const Moves& moves = {}) {
  return {Board(5).with_rules({.traps = Traps{density}}), moves};
}

Generator<int> ladder(double weight) {
  return {.start = 0,
          .successors =
              [=](int rung) {
                return Generator<int>::Successors{{rung + 1, 1}, {rung - 1, weight}};
              },
          .lost = [](int rung) { return rung < 0; }};
}

TEST(Horizon, EverIsNoNumberOfSteps) {
  const Steps steps = parse_steps("inf,3,1..2");
  EXPECT_EQ(to_string(steps), "1..3,inf");
  EXPECT_EQ(steps.size(), 4);
  EXPECT_EQ(steps.index_of(Horizon::ever()), 3);
  EXPECT_EQ(steps.finite(), Steps::range(1, 3));
  EXPECT_GT(steps.longest(), Horizon(kMaxSteps));
  EXPECT_THAT(refusal([&] { return steps.last(); }), HasSubstr("finite number of steps"));
  EXPECT_THROW(std::ignore = Steps{3}.index_of(Horizon::ever()), std::out_of_range);
  EXPECT_THROW(std::ignore = steps.index_of(4), std::out_of_range);
}

TEST(Model, AProblemIsACaseAndComesBackWhole) {
  const Problem problem{Board(4, 6, {{1, 1}}), parse_moves("king"), {2, 3}, 7};
  const Case general = problem;
  EXPECT_EQ(to_string(general), "king on 4x6 with 1 hole from 2,3, 7 steps");
  EXPECT_EQ(Problem(general), problem);
  const Case on_chain{parse_chain("0,1,1\n1,1,1"), Start::state(0), 1};
  EXPECT_THAT(refusal([&] { return Problem(on_chain); }), HasSubstr("take a Case"));
}

TEST(Model, EqualsOnlyTheSameWalk) {
  const std::vector<Model> models{Model(),         Board(8, 9),     {Board(), parse_moves("king")},
                                  with_traps(0.1), with_traps(0.2), with_traps(0.2).layout(0),
                                  ladder(1),       ladder(1),       parse_chain("0,0,0.5")};
  for (std::size_t a = 0; a < models.size(); ++a) {
    for (std::size_t b = 0; b < models.size(); ++b) EXPECT_EQ(models[a] == models[b], a == b);
  }
  EXPECT_EQ(models[4], with_traps(0.2));
}

TEST(Model, AGridHasSettingsOnlyIfOptionsCanChooseIt) {
  const Moves king = parse_moves("king");
  Grid grid{.models = {with_traps(0.1), with_traps(0.2), with_traps(0.1, king)}};
  EXPECT_TRUE(settings_of(grid).empty());
  grid.models.push_back(with_traps(0.2, king));
  EXPECT_EQ(shell_words(settings_of(grid)),
            "--board 5x5 --traps 0.1,0.2 --layouts 100 --trap-chance 1 --steps 10 --start all "
            "--moves knight --moves king");
  EXPECT_TRUE(settings_of({.models = {ladder(1)}}).empty());
}

TEST(Generator, RefusesAWeightThatIsNoChance) {
  for (const double weight : {-1.0, std::nan(""), HUGE_VAL})
    EXPECT_THAT(refusal([&] { return Model(ladder(weight)); }), HasSubstr("has the weight"));
  EXPECT_THAT(refusal([] { return Model(Generator<int>{0, {}}); }), HasSubstr("no successors"));
}

TEST(Generator, KeepsItsFingerprintAndItsOneStart) {
  const Model model = ladder(1);
  EXPECT_EQ(model.fingerprint(), Model(ladder(1)).fingerprint());
  EXPECT_NE(model.fingerprint(), Model(ladder(2)).fingerprint());
  EXPECT_EQ(count_cases({.models = {model}, .steps = {1, 2}}), 2);
  EXPECT_THAT(refusal([&] { return model.parse_starts("3"); }), HasSubstr("its own start"));
}

TEST(Mixture, IsReadAsPeopleTypeItAndAsItIsWritten) {
  const Model chain = parse_chain("0,1,1\n1,2,1\n2,3,1\n3,3,1")
                          .with_names({"Well", "Ill, mild", "2*3", "say \"no\""});
  const auto read = [](const Model& model, std::string_view text) {
    return model.start_text(model.parse_starts(text).at(0).on(model).value());
  };
  for (const auto* text : {"Well*0.7,Ill, mild*0.3", " Ill, mild * 30% ; Well*70%"})
    EXPECT_EQ(read(chain, text), "Well*0.7,Ill, mild*0.3");
  for (const auto* text : {"2*3", R"("2*3"*1/3,"say ""no"""*2/3)", "Well*700,Ill, mild*300"})
    EXPECT_EQ(read(chain, text), text);
  EXPECT_EQ(read(chain, "Well*1,Ill, mild*0"), "Well");
  const Model keywords = parse_chain("0,1,1\n1,1,1").with_names({"uniform", "All"});
  for (const StartRule& rule :
       {StartRule::all(), StartRule(Start::uniform()), StartRule(Start::state(0)),
        StartRule(Start::state(1)),
        StartRule(Start::mixture({{Start::state(0), 1}, {Start::state(1), 2}}))})
    EXPECT_EQ(keywords.parse_starts(rule.text(keywords)), std::vector{rule});
  EXPECT_EQ(read(Model(), "a1*33.3% 0,7*66.7%"), "0,7*0.667,7,0*0.333");

  for (const auto& [text, reason] :
       std::map<std::string, std::string>{{"0,0*0.7,1,1*0.2", "sum to 0.9"},
                                          {"0,0*0.5,0,0*0.5", "twice"},
                                          {"0,0*0.5,1,1", "'1,1' has no weight"},
                                          {"all*0.5,1,1*0.5", "'all' is more than one start"},
                                          {"0,0*-1,1,1*2", "the weight of a start"},
                                          {"0,0*1/0,1,1*1", "weighs 1/0"},
                                          {"0,0*0.5,8,8*0.5", "off the"}}) {
    EXPECT_THAT(refusal([&, typed = text] { return Model().parse_starts(typed); }),
                testing::HasSubstr(reason));
  }
}

}  // namespace
}  // namespace knightwalk::test
