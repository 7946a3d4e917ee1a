// Traces, outcomes and visits as they are written and drawn, and the names of states in them.
#include <nlohmann/json.hpp>
#include <sstream>

#include "knightwalk/knightwalk.hpp"
#include "support/refusal.hpp"
#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

using testing::ContainsRegex;
using testing::Not;
using Arguments = std::vector<Request::Argument>;

/// The first state stays with a chance of 1/2, and the second with 1/4. The others absorb.
Chain four_states(std::vector<std::string> names = {"Well", "Ill", "Cured", "Dead"}) {
  const std::vector<std::size_t> first{0, 2, 5, 6, 7};
  const std::vector<State> to{0, 1, 1, 2, 3, 2, 3};
  const std::vector<double> chances{0.5, 0.5, 0.25, 0.25, 0.5, 1, 1};
  return Chain(first, to, chances).with_ends({3}, {{2}}).with_names(std::move(names));
}

Result on_chain(const Chain& chain, const std::string& command, Arguments options) {
  options.push_back({"model", Model(chain)});
  return run({command, options});
}

std::string text_of(const std::string& command, const Arguments& options) {
  return on_chain(four_states(), command, options).formatted(Format::text);
}

std::string figure(const Result& result, std::string_view name) {
  const std::vector<Figure> figures = result.figures();
  const auto found = std::ranges::find(figures, name, &Figure::name);
  return found != figures.end() ? found->svg : "";
}

TEST(Distributions, AsTextAreTheMatricesThatNumPyWouldGive) {
  EXPECT_EQ(text_of("exact", {{"distribution", true}, {"start", "Well"}, {"steps", "0..2"}}),
            "steps  Well  Ill    Cured  Dead\n"
            "    0  1     0      0      0\n"
            "    1  0.5   0.5    0      0\n"
            "    2  0.25  0.375  0.125  0.25\n");
  EXPECT_EQ(text_of("exact", {{"distribution", true},
                              {"start", "Well,Dead"},
                              {"steps", "inf"},
                              {"method", "fraction"}}),
            "start  Cured  Dead\n"
            "Well   1/3    2/3\n"
            "Dead   0      1\n");
  EXPECT_EQ(text_of("exact", {{"visits", true}, {"start", "Well,Ill"}}),
            "start  Well  Ill      (sum)\n"
            "Well   2     1.33333  3.33333\n"
            "Ill    0     1.33333  1.33333\n");
}

TEST(Distributions, AsDataHaveAnEntryForEachPlace) {
  const Result visits = on_chain(four_states(), "exact",
                                 {{"visits", true}, {"start", "Well"}, {"method", "fraction"}});
  nlohmann::json ill = nlohmann::json::parse(visits.formatted(Format::json))["cases"][1];
  EXPECT_EQ(ill["state"], "Ill");
  EXPECT_EQ(ill["kind"], "open");
  EXPECT_EQ(ill["visits"], "1.3333333333333333");
  EXPECT_EQ(ill["fraction"], "4/3");
  EXPECT_EQ(ill["mean"], "3.3333333333333335");
  EXPECT_THAT(program("exact --board 1x3 --moves '0:1 0:-1' --start 0,0 --target 0,2 --steps inf "
                      "--distribution --format csv")
                  .out,
              AllOf(HasSubstr(",cell,kind,chance"), HasSubstr(",\"0,2\",target,0.333333333333333,"),
                    HasSubstr(",(lost),leak,0.666666666666667,")));
}

TEST(Distributions, OfManyStatesTakeARowEachAndAreDrawnInPart) {
  const Shell shell;
  std::string table = "from,to,p\n";
  for (int state = 1; state < 30; ++state) {
    for (const int to : {state - 1, state + 1})
      table += std::to_string(state) + ',' + std::to_string(to) + ",0.5\n";
  }
  shell.write("line.csv", table);
  const std::string command = "knightwalk exact --chain line.csv --start 15 --report out ";
  EXPECT_THAT(shell.run(command + "--distribution --steps 0..40").out,
              ContainsRegex("\n15 +2 +17 +open +0.25\n"));
  EXPECT_THAT(read_file(shell.folder() / "out/cohort-trace.svg"),
              HasSubstr(">the other 25 together<"));
  EXPECT_THAT(shell.run(command + "--visits").out, ContainsRegex("\\(sum\\) +225\n"));
  EXPECT_THAT(read_file(shell.folder() / "out/visits.svg"), HasSubstr(">the other 10 together<"));
}

TEST(Distributions, AreComparedStateByState) {
  const Shell shell;
  shell.write("chain.csv", ",=a,b,c\n=a,0.5,0.25,0.25\nb,0,0.5,0.5\n");
  for (const std::string table : {"--distribution", "--visits"}) {
    const std::string command =
        "knightwalk exact --chain chain.csv --start =a --steps 2,inf --format json " + table;
    shell.write("old.json", shell.run(command + " --method fraction").out);
    shell.write("new.json", shell.run(command).out);
    shell.write("rounded.json", shell.run(command + " --digits 1").out);
    EXPECT_EQ(shell.run("knightwalk compare old.json new.json").status, 0) << table;
    EXPECT_THAT(shell.run("knightwalk compare old.json rounded.json").out,
                ContainsRegex("value +3 states from =a, 2 steps, state b,"))
        << table;
  }
}

TEST(Visits, OnABoardAreItsPicture) {
  const Shell shell;
  EXPECT_THAT(
      shell.run("knightwalk exact --board 1x3 --moves '0:1 0:-1' --start 0,0 --visits --report out")
          .out,
      AllOf(HasSubstr("which sum to 3: "), HasSubstr("\n0  1.5  1    0.5\n")));
  EXPECT_THAT(read_file(shell.folder() / "out/visits.svg"), HasSubstr("cell 0,2: 0.5<"));
}

TEST(Conductances, HaveAMap) {
  const Shell shell;
  shell.write("ground.csv", "1,2,3\n4,50,6\n");
  ASSERT_EQ(shell.run("knightwalk exact --conductance ground.csv --report out").status, 0);
  EXPECT_THAT(read_file(shell.folder() / "out/conductance.svg"), HasSubstr("cell 1,1: 50<"));
}

TEST(Outcomes, ThatAreRareStillHaveABar) {
  const std::vector<std::size_t> first{0, 2, 3, 4};
  const std::vector<State> to{1, 2, 1, 2};
  const std::vector<double> chances{1, 1e-30, 1, 1};
  const Result result = on_chain(Chain(first, to, chances), "exact",
                                 {{"distribution", true}, {"start", 0}, {"steps", "inf"}});
  EXPECT_THAT(figure(result, "outcomes"),
              ContainsRegex(">1e-30</text>\n[^\n]*\n<rect [^>]* width=\"[1-9][0-9]\\."));
}

TEST(Outcomes, AreDrawnFromAStartThatTheWalkLeaves) {
  const Shell shell;
  ASSERT_EQ(shell
                .run("knightwalk exact --chain '" KNIGHTWALK_SOURCE_FOLDER
                     "/examples/ruin.csv' --distribution --steps 0..3,inf --report out")
                .status,
            0);
  EXPECT_THAT(read_file(shell.folder() / "out/index.html"),
              AllOf(HasSubstr("the likeliest outcome is 0, with a chance of 0.78802."),
                    HasSubstr("each state, from 1."), HasSubstr(">From 3<"),
                    Not(HasSubstr(">From 0<")), Not(HasSubstr(">From 4<"))));
}

TEST(Lifetimes, SayOnceInEachFormatWhatTrapsTheWalk) {
  const Grid grid = grid_of({four_states(), Start::state(0), 0});
  const Lifetime endless{.mean = HUGE_VAL,
                         .median = 1,
                         .can_end = true,
                         .trapped = std::make_shared<std::string>("Name it with `lost`.")};
  const Result result = Result::of([&](const Output& output) {
    const auto writer = lifetime_writer(grid, {}, output);
    for (const State state : {0U, 1U})
      writer->add({{grid.models[0], Start::state(state), 0}, endless});
    writer->finish();
    return Outcome::pass;
  });
  for (const auto& [name, format] : kFormats) {
    if (format == Format::junit) continue;
    std::ostringstream both;
    result.write({both, both, format});
    EXPECT_THAT(both.str(), AllOf(ContainsRegex("with -(\\{\\})?-lost"),
                                  Not(ContainsRegex("Name it.*Name it"))))
        << name;
  }
  EXPECT_EQ(result.details()["trapped"].text(), "Name it with --lost.");
}

TEST(Names, LineUpInATerminal) {
  const Chain chain = four_states({"Très bien portant", "入院", "Cured", "Dead"});
  EXPECT_EQ(on_chain(chain, "exact", {{"steps", 0}}).formatted(Format::text),
            "start              steps  probability\n"
            "Très bien portant      0  0\n"
            "入院                   0  0\n"
            "Cured                  0  1\n"
            "Dead                   0  0\n");
  EXPECT_EQ(on_chain(chain, "exact", {{"visits", true}, {"start", "入院"}, {"steps", "0,1"}})
                .formatted(Format::text),
            "steps  Très bien portant  入院  (sum)\n"
            "    0  0                  0     0\n"
            "    1  0                  1     1\n");
}

TEST(Names, StayTextInEveryTable) {
  const Result trace = on_chain(four_states({"=1+1", "a,\"b\" <i>&_", "2e", "inf"}), "exact",
                                {{"distribution", true}, {"start", "=1+1"}, {"steps", 1}});
  EXPECT_THAT(trace.formatted(Format::csv),
              AllOf(HasSubstr(",\" =1+1\",open,"), HasSubstr(",\"a,\"\"b\"\" <i>&_\",open,")));
  EXPECT_THAT(trace.formatted(Format::json),
              AllOf(HasSubstr(R"("state": "inf")"), HasSubstr(R"("start": "=1+1")")));
  EXPECT_THAT(trace.formatted(Format::latex),
              AllOf(HasSubstr("& 2e &"), HasSubstr("i\\textgreater{}\\&\\_")));
  EXPECT_THAT(trace.formatted(Format::markdown), HasSubstr("\\<i\\>\\&\\_ |"));
  for (const char* name : {"state-diagram", "distribution"})
    EXPECT_THAT(figure(trace, name), AllOf(HasSubstr("&#60;i&#62;&#38;_<"), Not(HasSubstr("<i>"))))
        << name;
}

TEST(Names, StayTextInMessagesAndReports) {
  const Chain chain = four_states({"a `steps` <b>", "Ill", "Cured", "Dead"});
  const Arguments failing{{"plant", "extra-step"}, {"start", Start::state(0)}, {"steps", 2}};
  const Arguments plain{{"start", Start::state(0)}};
  const Shell shell;
  for (const std::string command : {"check", "validate", "exact", "lifetime", "simulate"}) {
    const bool is_trial = command == "check" || command == "validate";
    const Result result = on_chain(chain, command, is_trial ? failing : plain);
    result.write_report({shell.folder(), "my command"});
    EXPECT_THAT(read_file(shell.folder() / "index.html"),
                AllOf(HasSubstr("from a `steps` &#60;b&#62;"), HasSubstr("id=\"state-diagram\""),
                      Not(HasSubstr("a --steps")), Not(HasSubstr("<b>"))))
        << command;
    if (is_trial) {
      EXPECT_THAT(result.text(), HasSubstr("from a `steps` <b> to a target"));
      EXPECT_THAT(result.formatted(Format::junit),
                  AllOf(HasSubstr("a `steps` &#60;b"), Not(HasSubstr("a --steps"))));
    }
  }
}

TEST(Names, OfAMixtureAreNotThoseOfItsFirstPart) {
  const Result result = on_chain(
      four_states(), "check", {{"start", Input::List{"Well", "Well*0.5,Ill*0.5"}}, {"steps", 2}});
  EXPECT_THAT(figure(result, "grid-map"),
              AllOf(HasSubstr(">Well<"), HasSubstr(">Well*0.5,Ill*0.5<")));
  // As many starts as cells, but no picture of the board.
  EXPECT_THAT(program("exact --board 1x2 --start 0,0 --start '0,0*0.5,0,1*0.5' --steps 0").out,
              HasSubstr("probability"));
}

TEST(StateDiagram, HasTheChancesTheEndsAndTheLeak) {
  const std::vector<std::size_t> first{0, 2, 3};
  const std::vector<State> to{0, 1, 0};
  const std::vector<double> chances{0.99992, 0.00008, 0.75};
  const std::string svg =
      figure(on_chain(Chain(first, to, chances, Entries::leaky), "exact", {}), "state-diagram");
  for (const char* text :
       {">stays 0.9999<", ">8e-05<", ">0.75<", ">0.25<", ">1 to (leak): 0.25<", ">lost<"})
    EXPECT_THAT(svg, HasSubstr(text));
}

}  // namespace
}  // namespace knightwalk::test
