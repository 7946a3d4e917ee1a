// Square matrices, and states with names.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "knightwalk/knightwalk.hpp"
#include "support/property.hpp"
#include "support/refusal.hpp"

namespace knightwalk::test {
namespace {

using testing::ElementsAre;

const std::vector<std::vector<double>>& health_rows() {
  static const std::vector<std::vector<double>> rows{{0.5, 0.25, 0.25}, {0.5, 0, 0.5}, {0, 0, 1}};
  return rows;
}

Chain health_chain() { return Chain::from_matrix({"Well", "Very ill", "Dead"}, health_rows()); }

TEST(ChainMatrix, WithNamesIsTheSameHoweverItWasSaved) {
  // NOLINTBEGIN(bugprone-suspicious-missing-comma)
  for (const std::string_view text : {
           // R's write.csv, write.csv2 and write.table, and its point for a space.
           "\"\",\"Well\",\"Very ill\",\"Dead\"\n\"Well\",0.5,0.25,0.25\n\"Very ill\",0.5,0,0.5\n"
           "\"Dead\",0,0,1\n",
           ";Well;Very.ill;Dead\nWell;0,5;0,25;0,25\nVery ill;0,5;0;0,5\nDead;0;0;1\n",
           "\"Well\" \"Very ill\" \"Dead\"\n\"Well\" .5 .25 .25\n\"Very ill\" .5 0 .5\n\"Dead\" 0 "
           "0 1",
           // markovchain's print, R's print in two blocks, and pandas' of named axes.
           "Health \n A  3 - dimensional discrete Markov Chain defined by the following states: \n"
           " Well, Very ill, Dead \n The transition matrix  (by rows)  is defined as follows: \n"
           "         Well Very ill Dead\nWell      0.5     0.25 0.25\nVery ill  0.5     0.00 0.50\n"
           "Dead      0.0     0.00 1.00\n",
           "         Well Very ill\nWell      0.5     0.25\nVery ill  0.5     0.00\n"
           "Dead      0.0     0.00\n         Dead\nWell     0.25\nVery ill 0.50\nDead     1.00\n",
           "to        Well  Very ill  Dead\nfrom                          \n"
           "Well       0.5      0.25  0.25\nVery ill   0.5      0.00  0.50\n"
           "Dead       0.0      0.00  1.00\n",
           // Names on one axis only.
           "Well,Very ill,Dead\n.5,.25,.25\n.5,0,.5\n0,0,1\n",
           "Well,.5,.25,.25\nVery ill,.5,0,.5\nDead,0,0,1\n",
           ",Well,Very ill,Dead\n0,.5,.25,.25\n1,.5,0,.5\n2,0,0,1\n",
           ",0,1,2\nWell,.5,.25,.25\nVery ill,.5,0,.5\nDead,0,0,1\n",
           "# Well,Very ill,Dead\n.5,.25,.25\n.5,0,.5\n0,0,1\n",
           // A spreadsheet with all that surrounds its table.
           "sep=;\n;Model 2024;;;;;\n;;;;;;\n;From/to;Dead;Well;Very ill;Total;Note\n"
           ";Well;25%;50%;25%;100%;a guess\n;Very ill;50%;50%;0%;100%;\n;Dead;1;0;0;1;\n"
           ";Total;1,75;1;0,25;3;\n;;;;;;\n;Source: Smith, 2020;;;;;\n",
           ",state,Well,Very ill,Dead\n0,Well,.5,.25,.25\n1,Very ill,.5,0,.5\n2,Dead,0,0,1\n",
           "| | Well | Very ill | Dead |\n|:-|-:|-:|-:|\n| **Well** | 1/2 | 1/4 | 1/4 |\n"
           "| Very ill | 1/2 | 0 | 1/2 |\n| Dead | 0 | 0 | 1 |\n\nThese are yearly.\n",
           // Tables.
           "state_to,fromState,Probability (%)\nWell,Well,.5\nVery ill,Well,.25\nDead,Well,.25\n"
           "Well,Very ill,.5\nDead,Very ill,.5\nDead,Dead,1\n",
           "Von;Nach;Chance\nWell;Well;0,5\nWell;Very ill;0,25\nWell;Dead;0,25\nVery ill;Well;0,5\n"
           "Very ill;Dead;0,5\nDead;Dead;1\n",
           "[('Well', 'Well', .5), ('Well', 'Very ill', .25), ('Well', 'Dead', .25),\n"
           " ('Very ill', 'Well', .5), ('Very ill', 'Dead', .5), ('Dead', 'Dead', 1)]",
       }) {
    EXPECT_EQ(refusal([&] {
                EXPECT_EQ(parse_chain(text).fingerprint(), health_chain().fingerprint()) << text;
              }),
              "it was accepted")
        << text;
  }
  // NOLINTEND(bugprone-suspicious-missing-comma)
}

TEST(ChainMatrix, WithoutNamesIsTheSameHoweverItWasSaved) {
  const Chain clean = parse_chain("3 6\n0 0 .5\n0 1 .25\n0 2 .25\n1 0 .5\n1 2 .5\n2 2 1\n");
  EXPECT_EQ(Chain::from_matrix({}, health_rows()).fingerprint(), clean.fingerprint());
  for (const std::string_view text : {
           "5.0e-01 2.5e-01 2.5e-01\n5.0e-01 0.0e+00 5.0e-01\n0.0e+00 0.0e+00 1.0e+00\n",
           "[[0.5  0.25\n  0.25]\n [0.5  0.\n  0.5 ]\n [0.   0.\n  1.  ]]",
           ("array([[0.5 , 0.25, 0.25],  # well\n       [0.5 , 0.  , 0.5 ],\n [0, 0, 1]], "
            "dtype=float32)"),
           "[[0.5, 0.25, 0.25], [0.5, 0, 0.5], [0, 0, 1]]",
           "P = [.5 .25 .25;  % well\n .5 0 .5; 0 0 1];",
           ("P =\n\n  Columns 1 through 2\n\n  0.50  0.25\n  0.50     0\n     0     0\n\n  Column "
            "3\n\n  0.25\n  0.50\n  1.00\n"),
           ",0,1,2\n0,.5,.25,.25\n1,.5,0,.5\n2,0,0,1\n",
           "0,1,2\n.5,.25,.25\n  # ill\n.5,0,.5\n0,0,1\n",
           "0,.5,.25,.25\n1,.5,0,.5\n2,0,0,1\n",
           "     0     1     2\n0  0.5  0.25  0.25\n1  0.5  0.00  0.50\n2  0.0  0.00  1.00",
       })
    EXPECT_EQ(parse_chain(text).fingerprint(), clean.fingerprint()) << text;
  // R counts from 1.
  for (const std::string_view text : {"     [,1] [,2]\n[1,]  0.5  0.5\n[2,]  0.0  1.0\n",
                                      "\"\",\"V1\",\"V2\"\n\"1\",.5,.5\n\"2\",0,1\n"})
    EXPECT_EQ(parse_chain(text).fingerprint(),
              parse_chain("from,to,p\n1,1,.5\n1,2,.5\n2,2,1").fingerprint());
}

TEST(ChainMatrix, IsRefusedWithTheLineAndTheCause) {
  for (const auto& [text, line, cause] : std::vector<std::tuple<std::string, int, std::string>>{
           {",a,b\na,.5,.5\nc,0,1\n", 3, "the row 'c' has no column"},
           {",a,a\na,.5,.5\nb,0,1\n", 1, "'a' comes twice"},
           {",a,b\na,.5,.5\na,0,1\n", 3, "'a' comes twice"},
           {",a,b\na,,1\nb,0,1\n", 2, "hole in column 'a'"},
           {",a,b\na,.5,.5\nb,#REF!,1\n", 3, "hole in column 'a'"},
           {",a,b\na,1,\nb,0,1\n", 2, "hole"},
           {"s,a,b\na,,\nb,0,1\n", 2, "hole"},
           {",.5,.5,0\n0,1,0,0\n0,0,1,0\n0,0,0,1\n", 1, "hole"},
           {",a,b,c\na,.5,.5\nb,0,1\n", 2, "not square"},
           {",a,b\na,.5,.5,0\nb,0,1,0\n", 2, "not square"},
           {".5,.5,0\n0,1,0\n", 2, "not square"},
           {".5,.5\n0,1\n0,1\n", 3, "not square"},
           {",a,b,Sum\na,.5,.5,1\nb,0,1,2\n", 3, "total"},
           {",a,b\na,.5,.6\nb,0,1\n", 2, "state 'a' sum to 1.1"},
           {"[[1. 0. ... 0.]\n ...\n [0. 0. ... 1.]]", 1, "left out when it was printed"},
           {"[[.5, .5],\n [0, 1]\n", 2, "cut short"},
           {"from,to,p\nWell,dead,.5\nWell,Dead,.5\n", 3, "another spelling"},
           {"from,to,p\nwell,ill,1\nill,well,.5\nIll.,dead,.5\n", 4, "another spelling"},
           {"from,to,p\n0,1,.5\n0,NA,.5\n", 3, "missing"},
           {"from,to,p\na,b,.5\na,b,.5\n", 3, "from 'a' to 'b' is repeated"},
           {"from,to,count\na,b,\"1,234\"\n", 2, "thousands"},
           {"to,von,p\n0,1,1\n1,2,1\n2,3,1\n3,3,1\n", 1, "not known"}}) {
    EXPECT_THAT(refusal([text = text] { return parse_chain(text); }),
                AllOf(HasSubstr(fmt::format("line {} ", line)), HasSubstr(cause)))
        << text;
  }
}

TEST(ChainMatrix, OfThreeColumnsIsATableOnlyIfThatAloneIsValid) {
  EXPECT_EQ(parse_chain("0 1 0\n0 0.5 0.5\n0 0 1\n").transitions(), 4);
  EXPECT_EQ(parse_chain("0 1 0.5\n0 2 0.5\n1 2 1\n").transitions(), 3);
  EXPECT_THAT(refusal([] { return parse_chain("0,1,2\n3,4,5\n6,7,8\n", {}, Entries::counts); }),
              HasSubstr("a table or a matrix"));
}

TEST(ChainNames, MayBeginAsCommentsDo) {
  EXPECT_THAT(parse_chain("from,to,p\n#1,#2,1\n# 3,4,1\n#2,x,1\n").names(),
              ElementsAre("#1", "#2", "x"));
  EXPECT_EQ(parse_chain(",#1,%2\n#1,.5,.5\n%2,.5,.5\n").transitions(), 4);
}

TEST(ChainNames, AreFoundAndNeverTakenForPlaces) {
  const Chain chain = health_chain();
  EXPECT_EQ(chain.state("Very ill"), 1);
  EXPECT_THAT(parse_states("Dead, Very ill", chain), ElementsAre(1, 2));
  EXPECT_THAT(parse_states("0..1", chain), ElementsAre(0, 1));
  EXPECT_THAT(refusal([&] { return parse_states("Well,Very il", chain); }),
              HasSubstr("'Very il'; the nearest names are 'Very ill'"));
  const Chain mixed = Chain::from_transitions({{"in", "2", 1}, {"2", "007", 1}, {"007", "0", 1}});
  EXPECT_THAT(mixed.names(), ElementsAre("in", "2", "007", "0"));
  EXPECT_THAT(parse_states("0,2", mixed), ElementsAre(1, 3));
  EXPECT_THAT(parse_states("1..9", mixed), ElementsAre(1, 2));
  EXPECT_EQ(mixed.find_state("1"), std::nullopt);
  EXPECT_NE(chain.fingerprint(), chain.with_names({"Wel", "lVery ill", "Dead"}).fingerprint());
  EXPECT_THAT(refusal([&] { return chain.with_names({"a", "b", "a"}); }), HasSubstr("named 'a'"));
}

TEST(ChainNames, StandForNumbersThatLieFarApart) {
  const Chain far = parse_chain("from,to,p\n123456789012,5,1\n5,99999999,1\n");
  EXPECT_THAT(far.names(), ElementsAre("5", "99999999", "123456789012"));
  EXPECT_EQ(far.state("5"), 0);
  EXPECT_EQ(parse_chain("from,to,p\n5,1e+03,1\n1000.0,7,1\n").states(), 1001);
}

constexpr std::array<std::string_view, 14> kHardNames{
    "a",   "b",      "a,b",  "a b",  "Stage 1", "3",   "say \"x\"",
    "all", "Décédé", "健康", "1..2", "A*",      "x;y", "(enter)"};

template <class Item>
void shuffle_anyhow(std::vector<Item>& items) {
  for (std::int64_t i = 1; i < std::ssize(items); ++i)
    std::swap(items[i], items[any_between(0, i)]);
}

std::vector<std::string> any_names(std::size_t count) {
  std::vector<std::string> names(kHardNames.begin(), kHardNames.end());
  shuffle_anyhow(names);
  names.resize(count);
  return names;
}

TEST(ChainNames, AreSpelledSoThatTheyAreReadBack) {
  for_all([] {
    const std::size_t size = any_between(2, kHardNames.size());
    const Chain chain =
        Chain::from_matrix(any_names(size), {size, std::vector(size, 1.0)}, Entries::counts);
    std::vector<State> states;
    for (State state = 0; state < size; ++state) {
      if (any_between(0, 1) == 0 || (states.empty() && state + 1 == size)) states.push_back(state);
    }
    return parse_states(states_text(states, chain), chain) == states;
  });
}

/// A chain in hundredths whose last two states absorb, and ways to write it.
struct AnyPercentages {
  struct Style {
    bool has_names = true;
    bool is_table = false;
    bool is_in_percent = false;
    bool is_by_columns = false;
    bool is_shuffled = false;
  };

  AnyPercentages() {
    for (std::size_t from = 0; from < size; ++from) {
      std::vector<std::int64_t>& row = rows.emplace_back(size);
      std::int64_t left = 100;
      for (std::size_t to = 0; from + 2 < size && to + 1 < size; ++to)
        left -= row[to] = any_between(to + 2 == size ? 1 : 0, left / 2);
      row[from + 2 < size ? size - 1 : from] = left;
    }
  }

  [[nodiscard]] std::string name(const Style& style, std::size_t state) const {
    std::string quoted = "\"";
    for (const char letter : names[state]) quoted.append(letter == '"' ? 2 : 1, letter);
    return style.has_names ? quoted + '"' : std::to_string(state);
  }

  [[nodiscard]] std::string number(const Style& style, char separator, std::size_t from,
                                   std::size_t to) const {
    const std::int64_t percent = style.is_by_columns ? rows[to][from] : rows[from][to];
    if (style.is_in_percent) return std::to_string(percent);
    return fmt::format("{}{}{:02}", percent / 100, separator == ';' ? ',' : '.', percent % 100);
  }

  [[nodiscard]] std::string text(const Style& style) const {
    const char separator = std::string_view(",;\t|").at(any_between(0, 3));
    std::vector<std::size_t> down(size);
    std::iota(down.begin(), down.end(), 0);
    std::vector<std::size_t> across = down;
    if (style.is_shuffled) shuffle_anyhow(down), shuffle_anyhow(across);
    const bool has_headings = style.has_names || style.is_shuffled;
    std::string table = fmt::format("from{0}to{0}p", separator);
    std::string matrix;
    for (std::size_t i = 0; has_headings && i < size; ++i)
      matrix += separator + name(style, across[i]);
    for (const std::size_t from : down) {
      matrix += '\n' + (has_headings ? name(style, from) + separator : "");
      for (const std::size_t to : across) {
        const std::string entry = number(style, separator, from, to);
        table +=
            fmt::format("\n{1}{0}{2}{0}{3}", separator, name(style, from), name(style, to), entry);
        matrix += entry + separator;
      }
      matrix.pop_back();
    }
    return style.is_table ? table : matrix;
  }

  /// From each state, the exact chance of the last one, within three steps and ever.
  [[nodiscard]] std::vector<std::string> answers(const Style& style) const {
    const Chain chain = parse_chain(text(style));
    const auto state = [&](std::size_t index) {
      return chain.state(style.has_names ? names[index] : std::to_string(index));
    };
    const Model model = chain.with_ends({}, {{state(size - 1)}});
    std::vector<std::string> found;
    for (std::size_t start = 0; start + 2 < size; ++start) {
      for (const Horizon horizon : {Horizon(3), Horizon::ever()})
        found.push_back(solve_as_fraction(Case{model, Start::state(state(start)), horizon}).text());
    }
    return found;
  }

  std::size_t size = any_between(3, 5);
  std::vector<std::string> names = any_names(size);
  std::vector<std::vector<std::int64_t>> rows;
};

TEST(ChainMatrix, GivesTheSameAnswersInEveryShape) {
  for_all([] {
    const AnyPercentages chain;
    const auto coin = [] { return any_between(0, 1) == 0; };
    const std::vector<std::string> expected = chain.answers({.has_names = false, .is_table = true});
    const AnyPercentages::Style matrix{.has_names = chain.size == 3 || coin(),
                                       .is_in_percent = coin(),
                                       .is_by_columns = coin(),
                                       .is_shuffled = coin()};
    return chain.answers(matrix) == expected &&
           chain.answers({.is_table = true, .is_in_percent = coin(), .is_shuffled = true}) ==
               expected;
  });
}

}  // namespace
}  // namespace knightwalk::test
