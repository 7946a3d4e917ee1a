#include "knightwalk/model/chain_file.hpp"

#include <fmt/format.h>

#include "support/chains.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

using testing::ElementsAre;

constexpr std::string_view kThreeStates = "3 5\n0 1 0.25\n0 2 0.75\n1 0 0.5\n1 1 0.5\n2 2 1\n";

std::string refusal_of_chain(std::string_view text, std::string_view labels = {}) {
  return refusal([&] { return parse_chain(text, labels); });
}

TEST(ChainFile, IsTheSameInEveryFormat) {
  for (const std::string_view text : {
           "# Transitions (DTMC)\n3 5\n0 1 1/4 go\n0 2 3/4 go\n1 0 .5\n1 1 5e-1\n2 2 1\n",
           "dtmc\n0 1 0.25\n0 2 0.75\n1 0 0.5\n1 1 0.5\n2 2 1\n",
           "// Exported\n@type: DTMC\n@parameters\n\n@reward_models\n\n@nr_states\n3\n@model\n"
           "state 0 init\n\taction 0\n\t\t1 : 0.25\n\t\t2 : 0.75\nstate 1 [2]\n\taction 0\n"
           "\t\t0 : 0.5\n\t\t1 : 0.5\nstate 2 \"the end\"\n\taction 0\n\t\t2 : 1\n",
           "%%MatrixMarket matrix coordinate real general\n%\n3 3 5\n2 1 0.5\n1 2 0.25\n2 2 0.5\n"
           "1 3 0.75\n3 3 1\n",
           "%%MatrixMarket matrix array real general\n3 3\n0\n.5\n0\n.25\n.5\n0\n.75\n0\n1\n",
           "from,to,p\n2,2,1\n0,1,0.25\n0,2,0.75\n1,0,0.5\n1,1,0.5\n0,0,0",
           "0 1 0.25\n0 2 0.75\n1 0 0.5\n1 1 0.5\n2 2 1\n",
           "\xEF\xBB\xBFP;From;To\r\n0,25;0;1\r\n75%;0;2\r\n;;\r\n0,5;1;0\r\n0,5;1;1\r\n1;2;2\r\n",
           "\"\",\"from\",\"to\",\"prob\"\n\"1\",0,1,0.25\n\"2\",0,2,0.75\n\"3\",1,0,0.5\n"
           "\"4\",1.0,1.0,0.5\n\"5\",2,2,1\n",
           // R's write.table, a title, and names in NumPy's comment.
           "\"from\" \"to\" \"p\"\n\"1\" 0 1 0.25\n\"2\" 0 2 0.75\n\"3\" 1 0 0.5\n\"4\" 1 1 0.5\n"
           "\"5\" 2 2 1\n",
           "The 3\" model,,\n,,\nfrom,to,p\n0,1,0.25\n0,2,0.75\n1,0,0.5\n1,1,0.5\n2,2,1\n",
           "# to,from,p\n1,0,0.25\n2,0,0.75\n0,1,0.5\n1,1,0.5\n2,2,1\n",
           // PRISM lists a transition once for each action.
           "3 6\n0 1 0.25 a\n0 2 0.25 a\n0 2 0.5 b\n1 0 0.5\n1 1 0.5\n2 2 1\n",
       })
    EXPECT_EQ(parse_chain(text).fingerprint(), parse_chain(kThreeStates).fingerprint()) << text;
}

TEST(ChainFile, FillsInASymmetricMatrix) {
  const Chain chain =
      parse_chain("%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n2 1 0.5\n2 2 0.25\n");
  EXPECT_EQ(chain.fingerprint(), parse_chain("0,1,0.5\n1,0,0.5\n1,1,0.25").fingerprint());
  EXPECT_EQ(chain.leaking_rows(), 2);
  EXPECT_EQ(chain.row(1).leak, 0.25);
}

TEST(ChainFile, GivesBackAnyChainThatIsWrittenOut) {
  for_all([] {
    const Chain chain = any_chain(9);
    std::string entries;
    for (State state = 0; state < chain.states(); ++state) {
      for (std::size_t i = 0; i < chain.row(state).to.size(); ++i)
        entries.insert(0, fmt::format("{} {} {}\n", state + 1, chain.row(state).to[i] + 1,
                                      chain.written_weight(state, i)));
    }
    const std::string text =
        fmt::format("%%MatrixMarket matrix coordinate real general\n{0} {0} {1}\n{2}",
                    chain.states(), chain.transitions(), entries);
    return parse_chain(text, {}, Entries::leaky).matrix().fingerprint == chain.matrix().fingerprint;
  });
}

TEST(ChainFile, HasLabelsInBothDialects) {
  for (const std::string_view labels :
       {"0=\"init\" 1=\"deadlock\" 2=\"far\"\n0: 0\n1: 2\n2: 1 2\n",
        "#DECLARATION\ninit deadlock far\n#END\n0 init\n2 far deadlock\n1 far\n"}) {
    const Chain chain = parse_chain(kThreeStates, labels);
    EXPECT_THAT(parse_states("far", chain), ElementsAre(1, 2));
    EXPECT_THAT(parse_states("deadlock,init", chain), ElementsAre(0, 2));
    EXPECT_THAT(parse_states("2,0..1", chain), ElementsAre(0, 1, 2));
    EXPECT_THAT(refusal([&] { return parse_states("goal", chain); }),
                AllOf(HasSubstr("'goal'"), HasSubstr("'deadlock', 'far', 'init'")));
  }
}

TEST(ChainFile, HasStormsNegatedLabels) {
  const Chain chain = parse_chain(
      "@type: DTMC\n@nr_states\n2\n@model\nstate 0 up\naction 0\n1 : 1\nstate 1 !(up)\naction 0\n"
      "1 : 1\n");
  EXPECT_THAT(parse_states("!(up)", chain), ElementsAre(1));
}

TEST(ChainFile, IsRefusedByTheNameOfItsRealFormat) {
  for (const auto& [text, name] :
       {std::pair("2 3\n0 0.5:0 0.25:1 0.25:1\n1 1:1\n", "PRISM's format by rows"),
        {"P = sparse(2,2);\nP(1,2)=1;\nP(2,2)=1;\n", "Matlab"},
        {"STATES 2\nTRANSITIONS 2\n1 2 1\n2 2 1\n", "MRMC"},
        {"{\n \"actions\": [],\n \"jani-version\": 1\n}\n", "JANI"},
        {"dtmc\n\nmodule die\n  s : [0..7] init 0;\n", "PRISM language"},
        {"0 1 0\n0 0 1\n1 0 0\n", "a table or a matrix"}})
    EXPECT_THAT(refusal_of_chain(text), AllOf(HasSubstr(name), Not(HasSubstr("decision"))));
  EXPECT_THAT(refusal([] { return read_chain_file("model.umb"); }), HasSubstr("(UMB)"));
}

TEST(ChainFile, IsRefusedWithTheLineAndTheCause) {
  struct Fault {
    std::string_view text;
    int line;
    std::string cause;
  };
  for (const Fault& fault : std::vector<Fault>{
           {"2 3\n0 0 1\n1 0 0.6\n1 1 0.7\n", 3, "sum to 1.3"},
           {"2 2\n0 0 0.5\n1 1 1\n", 2, "sum to 0.5"},
           {"from,to,p\n0,0,0.6\n0,1,0.7\n", 2, "sum to 1.3"},
           {"2 2\n0 0 1\n1 0 -1\n", 3, "negative"},
           {"2 2\n0 0 nan\n1 1 1\n", 2, "chance"},
           {"2 2\n0 0 1e-400\n1 1 1\n", 2, "chance"},
           {"2 2\n0 2 1\n1 1 1\n", 2, "out of range"},
           {"2 3\n0 0 1\n1 1 1\n", 3, "cut short"},
           {"2 1\n0 0 1\n1 1 1\n", 3, "more transitions"},
           {"dtmc\n0 1 1\n", 2, "cut short"},
           {"%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n", 3, "cut short"},
           {"%%MatrixMarket matrix coordinate real general\n2 2 1\n0 1 1\n", 3, "out of range"},
           {"%%MatrixMarket matrix coordinate real general\n2 3 1\n1 1 1\n", 2, "not square"},
           {"2 3\n0 0 0.5\n0 0 0.5\n1 1 1\n", 3, "repeated from line 2"},
           {"2 2 2\n0 0 0 1\n1 0 1 1\n", 1, "decision process"},
           {"mdp\n0 0 0 1\n", 1, "decision process"},
           {"@type: MDP\n@model\n", 1, "decision process"},
           {"// A note\n@type: Markov Automaton\n@model\n", 2, "decision process"},
           {"1000000000000 1\n0 0 1\n", 1, "states"},
           {"from,to,p\n0,1\n", 2, "2 fields"},
           {"from,to,p\n0,1,0,5\n", 2, "4 fields"},
           {"", 1, "no chain"}}) {
    EXPECT_THAT(refusal_of_chain(fault.text),
                AllOf(HasSubstr(fmt::format("line {} ", fault.line)), HasSubstr(fault.cause)))
        << fault.text;
  }
  EXPECT_THAT(refusal_of_chain(kThreeStates, "0=\"init\"\n7: 0\n"),
              AllOf(HasSubstr("line 2 of the labels"), HasSubstr("out of range")));
}

TEST(CompressedRows, AreChecked) {
  const auto made = [](const std::vector<std::size_t>& first, const std::vector<State>& to,
                       const std::vector<double>& weights) {
    return refusal([&] { return Chain(first, to, weights); });
  };
  EXPECT_EQ(made({0, 1, 2}, {1, 0}, {1, 0.5}), "it was accepted");
  EXPECT_THAT(made({0, 2, 1}, {1}, {1}), HasSubstr("no compressed rows"));
  EXPECT_THAT(made({0, 1}, {1}, {1}), HasSubstr("out of range"));
  EXPECT_THAT(made({0, 1}, {0}, {-1}), HasSubstr("negative"));
  EXPECT_THAT(made({0, 2}, {0, 0}, {0.5, 0.5}), HasSubstr("repeated"));
}

}  // namespace
}  // namespace knightwalk::test
