#include "model/src/prism/syntax.hpp"

#include <fmt/format.h>

#include <boost/spirit/home/x3.hpp>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/model/expression.hpp"

namespace knightwalk::model_detail {
namespace {
namespace grammar {

namespace x3 = boost::spirit::x3;
using Kind = Syntax::Kind;

/// The nodes that are being read, outermost first.
struct Tree {
  void open(Kind kind, const char* at) {
    // The whole expression and its innermost operand take a level each.
    if (nests(kind) && ++nesting > kMaxNesting + 2)
      throw SourceFault(at, fmt::format("an expression may be nested {} deep; move a part of it "
                                        "into a formula",
                                        kMaxNesting));
    nodes.push_back({kind, {at, at}});
  }

  void close(bool is_read, const char* end) {
    Syntax done = std::move(nodes.back());
    nodes.pop_back();
    nesting -= nests(done.kind) ? 1 : 0;
    if (!is_read) return;
    done.text = {done.text.data(), end};
    const bool is_bare =
        (done.kind == Kind::infix || done.kind == Kind::choice) && done.parts.size() == 1;
    nodes.back().parts.push_back(std::move(is_bare ? done.parts.front() : done));
  }

  static bool nests(Kind kind) { return kind == Kind::choice || kind == Kind::prefix; }

  std::vector<Syntax> nodes{Syntax()};
  int nesting = 0;
};

// NOLINTBEGIN(*-identifier-naming,*-recursion,cert-err58-cpp,*-throwing-static-initialization)

/// What the subject reads becomes a node of the tree.
template <class Subject>
struct Node : x3::unary_parser<Subject, Node<Subject>> {
  using attribute_type = x3::unused_type;
  static constexpr bool has_attribute = false;

  constexpr Node(Kind its_kind, const Subject& inner)
      : x3::unary_parser<Subject, Node>(inner), kind(its_kind) {}

  bool parse(const char*& first, const char* const& last, const auto& context, auto& /*rule*/,
             auto& /*attribute*/) const {
    Tree& tree = x3::get<Tree>(context);
    x3::skip_over(first, last, context);
    tree.open(kind, first);
    const bool is_read = this->subject.parse(first, last, context, x3::unused, x3::unused);
    tree.close(is_read, first);
    return is_read;
  }

  Kind kind;
};

[[noreturn]] void refuse_token(std::string_view rest, std::string_view expected) {
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t\n"));
  throw SourceFault(rest.data(), fmt::format("expected {}, but found {}", expected,
                                             rest.empty() ? "the end" : in_quotes(word)));
}

/// Refuses the text, and says what should have come.
struct Missing : x3::parser<Missing> {
  using attribute_type = x3::unused_type;
  static constexpr bool has_attribute = false;

  bool parse(const char*& first, const char* const& last, const auto& context, auto& /*rule*/,
             auto& /*attribute*/) const {
    x3::skip_over(first, last, context);
    refuse_token({first, last}, expected);
  }

  const char* expected;
};

constexpr auto node(Kind kind, const auto& parser) { return Node(kind, x3::as_parser(parser)); }
constexpr auto must(const auto& parser, const char* what) { return parser | Missing{{}, what}; }
constexpr auto sign(const auto& parser) { return node(Kind::sign, x3::lexeme[parser]); }

using x3::char_;
using x3::lexeme;
using x3::lit;

constexpr auto digit = char_('0', '9');
constexpr auto letter = char_('a', 'z') | char_('A', 'Z') | '_';
constexpr auto word = lexeme[letter >> *(letter | digit)];
constexpr auto keyword(const char* text) { return lexeme[lit(text) >> !(letter | digit)]; }

constexpr auto space = lit(' ') | '\t' | '\n' | '\r' | "//" >> *~char_('\n') |
                       "/*" >> *(char_ - "*/") >> "*/";

constexpr x3::rule<class NameRule> name{"name"};
constexpr x3::rule<class ExpressionRule> expression{"expression"};
constexpr x3::rule<class ImplicationRule> implication{"implication"};
constexpr x3::rule<class EquivalenceRule> equivalence{"equivalence"};
constexpr x3::rule<class DisjunctionRule> disjunction{"disjunction"};
constexpr x3::rule<class ConjunctionRule> conjunction{"conjunction"};
constexpr x3::rule<class EqualityRule> equality{"equality"};
constexpr x3::rule<class RelationRule> relation{"relation"};
constexpr x3::rule<class SumRule> sum{"sum"};
constexpr x3::rule<class ProductRule> product{"product"};
constexpr x3::rule<class PowerRule> power{"power"};
constexpr x3::rule<class OperandRule> operand{"operand"};
constexpr x3::rule<class VariableRule> variable{"variable"};
constexpr x3::rule<class EffectRule> effect{"effect"};
constexpr x3::rule<class UpdateRule> update{"update"};
constexpr x3::rule<class CommandRule> command{"command"};

constexpr auto reserved = keyword("module") | keyword("endmodule") | keyword("init") |
                          keyword("endinit") | keyword("rewards") | keyword("endrewards");
constexpr auto name_def = !reserved >> node(Kind::name, word);
constexpr auto a_name = must(name, "a name");
constexpr auto an_expression = must(expression, "an expression");
constexpr auto colon = must(lit(':'), "':'");
constexpr auto equals = must(lit('='), "'='");
constexpr auto semicolon = must(lit(';'), "';'");
constexpr auto quoted = node(Kind::quoted, lexeme['"' >> *(char_ - '"' - '\n') >> '"']);
constexpr auto number =
    node(Kind::number, lexeme[(+digit >> -('.' >> !lit('.') >> *digit) | '.' >> +digit) >>
                              -((lit('e') | 'E') >> -(lit('+') | '-') >> +digit)]);

constexpr auto operand_def = node(Kind::prefix,
                                  sign('!') >> must(equality, "an expression") |
                                      sign('-' >> !lit('>')) >> must(operand, "an expression")) |
                             number | quoted |
                             node(Kind::call,
                                  name >> '(' >> an_expression % ',' >> must(lit(')'), "')'")) |
                             name | '(' >> an_expression >> must(lit(')'), "')'");

/// Any number of operands with those signs between them, or at most two.
constexpr auto many(const auto& part, const auto& signs) {
  return node(Kind::infix, part >> *(sign(signs) >> must(part, "an expression")));
}
constexpr auto two(const auto& part, const auto& signs) {
  return node(Kind::infix, part >> -(sign(signs) >> must(part, "an expression")));
}

constexpr auto power_def = two(operand, '^');
constexpr auto product_def = many(power, lit('*') | '/');
constexpr auto sum_def = many(product, '+' | '-' >> !lit('>'));
constexpr auto relation_def = two(sum, !lit("<=>") >> (lit('<') | '>') >> -lit('='));
constexpr auto equality_def = two(relation, "!=" | '=' >> !lit('>'));
constexpr auto conjunction_def = many(equality, '&');
constexpr auto disjunction_def = many(conjunction, '|');
constexpr auto equivalence_def = two(disjunction, lit("<=>"));
constexpr auto implication_def = two(equivalence, lit("=>"));
constexpr auto expression_def =
    node(Kind::choice,
         implication >> *('?' >> an_expression >> colon >> must(implication, "an expression")));

constexpr auto range = node(Kind::range, '[' >> an_expression >> must(lit(".."), "'..'") >>
                                             an_expression >> must(lit(']'), "']'"));
constexpr auto variable_def =
    node(Kind::variable, name >> colon >>
                             must(range | node(Kind::type, keyword("bool") | keyword("int")),
                                  "a range such as [0..9], bool or int") >>
                             -(keyword("init") >> an_expression) >> semicolon);

constexpr auto action = node(Kind::action, '[' >> -name >> must(lit(']'), "']'"));
constexpr auto assignment =
    node(Kind::assignment, '(' >> name >> must(lit('\''), "a prime, as in (x'=1)") >> equals >>
                               an_expression >> must(lit(')'), "')'"));
constexpr auto effect_def = keyword("true") | must(assignment, "an update such as (x'=1)") % '&';
constexpr auto update_def =
    node(Kind::update, &('(' >> word >> '\'' | keyword("true") >> (lit(';') | '+')) >> effect |
                           must(expression, "an update such as (x'=1)") >>
                               must(lit(':'), "':' after a chance or a rate") >> effect);
constexpr auto command_def =
    node(Kind::command, action >> must(expression, "a guard") >> must(lit("->"), "'->'") >>
                            update % '+' >> semicolon);

BOOST_SPIRIT_DEFINE(name, expression, implication, equivalence, disjunction, conjunction, equality,
                    relation, sum, product, power, operand, variable, effect, update, command)

constexpr auto renaming =
    node(Kind::renaming, '=' >> a_name >> must(lit('['), "'['") >>
                             (a_name >> equals >> a_name) % ',' >> must(lit(']'), "']'"));
constexpr auto declaration =
    node(Kind::constant,
         (keyword("const") >>
              node(Kind::type, -(keyword("int") | keyword("double") | keyword("bool"))) |
          node(Kind::type, keyword("rate") | keyword("prob"))) >>
             a_name >> -('=' >> an_expression) >> semicolon) |
    node(Kind::formula, keyword("formula") >> a_name >> equals >> an_expression >> semicolon) |
    node(Kind::label, keyword("label") >> must(quoted, "a name in double quotes") >> equals >>
                          an_expression >> semicolon) |
    keyword("global") >> must(variable, "a variable") |
    node(Kind::module, keyword("module") >> a_name >> (renaming | *variable >> *command) >>
                           must(keyword("endmodule"), "a command or endmodule")) |
    node(Kind::rewards, keyword("rewards") >> -quoted >>
                            *node(Kind::earning, (action >> an_expression | expression) >> colon >>
                                                     an_expression >> semicolon) >>
                            must(keyword("endrewards"), "endrewards")) |
    node(Kind::initial, keyword("init") >> an_expression >> must(keyword("endinit"), "endinit")) |
    node(Kind::model_type,
         keyword("dtmc") | keyword("probabilistic") | keyword("ctmc") | keyword("stochastic"));

// NOLINTEND(*-identifier-naming,*-recursion,cert-err58-cpp,*-throwing-static-initialization)

/// Reads as far as it can, and returns the rest of the text too.
std::pair<Syntax, std::string_view> read(std::string_view text, const auto& parser) {
  Tree tree;
  const char* first = text.data();
  const char* const last = first + text.size();
  x3::phrase_parse(first, last, x3::with<Tree>(std::ref(tree))[parser], space);
  tree.nodes.front().text = text;
  return {std::move(tree.nodes.front()), std::string_view(first, last)};
}

}  // namespace grammar
}  // namespace

Syntax parse_prism(std::string_view text) {
  auto [file, rest] = grammar::read(text, *grammar::declaration);
  if (rest.empty()) return std::move(file);
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t\n/"));
  for (const char* type : {"mdp", "nondeterministic", "pomdp", "pta", "popta", "smg", "lts"}) {
    if (word == type)
      throw SourceFault(rest.data(), fmt::format("a model of the type {} leaves choices open; "
                                                 "settle them, and make it a dtmc or a ctmc",
                                                 word));
  }
  if (word == "system")
    throw SourceFault(rest.data(),
                      "a system block is not read; leave it out, so that all modules "
                      "synchronise on the actions that they share");
  grammar::refuse_token(rest, "dtmc, ctmc, const, formula, label, global, module, rewards or init");
}

Syntax parse_prism_expression(std::string_view text) {
  auto [file, rest] = grammar::read(text, grammar::an_expression);
  if (!rest.empty()) grammar::refuse_token(rest, "an operator such as & or |");
  return std::move(file.parts.front());
}

}  // namespace knightwalk::model_detail
