#include "model/src/prism/scope.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/chains/reading.hpp"

namespace knightwalk::model_detail {
namespace {

using SyntaxKind = Syntax::Kind;

std::string_view type_text(Type type) {
  if (type == Type::truth) return "true or false";
  return type == Type::whole ? "a whole number" : "a number";
}

void require_type(const Expression& found, Type wanted, const Syntax& syntax) {
  if (found.type == wanted || (found.type == Type::whole && wanted == Type::real)) return;
  throw SourceFault(
      syntax.text.data(),
      fmt::format("{} must be {}, but is {}{}", in_quotes(syntax.text), type_text(wanted),
                  found.type == Type::real ? "a real number" : type_text(found.type),
                  found.type == Type::real && wanted == Type::whole
                      ? "; round it with floor or ceil"
                      : ""));
}

Type widest_of(const std::vector<ExpressionPtr>& terms) {
  return std::ranges::max(terms, {}, &Expression::type)->type;
}

ExpressionPtr opposite_of(const ExpressionPtr& term, const char* place) {
  return formed(term->type == Type::truth ? Form::negation : Form::minus, term->type, {term},
                place);
}

ExpressionPtr comparison_of(std::string_view sign, std::vector<ExpressionPtr> terms) {
  const bool is_order = sign != "<=>" && sign.find_first_of("<>") == 0;
  if (sign == ">" || sign == "<=") std::swap(terms[0], terms[1]);
  const ExpressionPtr plain =
      formed(is_order ? Form::less : Form::equal, Type::truth, std::move(terms), sign.data());
  return sign.size() == 2 ? opposite_of(plain, sign.data()) : plain;
}

}  // namespace

std::string_view renamed(std::string_view name, const Renaming* renaming) {
  return renaming != nullptr && renaming->contains(name) ? renaming->at(name) : name;
}

Type declared_type(const Syntax& type) {
  if (type.text == "bool") return Type::truth;
  return type.text == "double" || type.text == "rate" || type.text == "prob" ? Type::real
                                                                             : Type::whole;
}

Scope::Scope(const Syntax& file) {
  for (const bool truth : {false, true}) {
    declare(truth ? "true" : "false",
            {.values = {{nullptr, constant_of(truth ? 1 : 0, Type::truth, file.text.data())}}});
  }
  for (const Syntax& part : file.parts) {
    if (part.kind == SyntaxKind::constant) declare(part.parts[1].text, {&part});
    if (part.kind == SyntaxKind::formula || part.kind == SyntaxKind::label)
      declare(part.parts[0].text, {&part});
  }
}

void Scope::declare(std::string_view name, const Entry& entry) {
  if (entries_.try_emplace(name, entry).second) return;
  throw SourceFault(
      name.data(), fmt::format("the name {} is taken; give each constant, formula and variable its "
                               "own, also in a renamed module",
                               in_quotes(name)));
}

void Scope::set_constant(std::string_view name, const mpq_class& value) {
  Entry& entry = entries_.at(name);
  entry.values[nullptr] = constant_of(value, declared_type(entry.declaration->parts[0]),
                                      entry.declaration->text.data());
}

void Scope::add_variable(std::string_view name, int number, Type type) {
  declare(name, {.values = {{nullptr, variable_of(number, type, name.data())}}});
}

void Scope::allow_labels(ExpressionPtr initial) {
  entries_.try_emplace("\"init\"", Entry{.values = {{nullptr, std::move(initial)}}});
  allows_labels_ = true;
}

ExpressionPtr Scope::of(const Syntax& syntax, Type type, const Renaming* renaming) {
  ExpressionPtr found = any(syntax, renaming);
  require_type(*found, type, syntax);
  return found;
}

mpq_class Scope::constant(const Syntax& syntax, Type type, const Renaming* renaming) {
  const ExpressionPtr found = of(syntax, type, renaming);
  if (found->reads == Expression::kNoVariable) return exact_value(*found);
  throw SourceFault(syntax.text.data(),
                    in_quotes(syntax.text) + " must be constant, but depends on a variable");
}

ExpressionPtr Scope::variable(const Syntax& name, const Renaming* renaming) const {
  const auto found = entries_.find(renamed(name.text, renaming));
  if (found == entries_.end()) refuse_name(renamed(name.text, renaming), name.text.data());
  if (found->second.declaration != nullptr || found->second.values.at(nullptr)->is_constant())
    throw SourceFault(name.text.data(), in_quotes(found->first) + " is no variable; update one");
  return found->second.values.at(nullptr);
}

bool Scope::is_formula(std::string_view name) const {
  const auto found = entries_.find(name);
  return found != entries_.end() && found->second.declaration != nullptr &&
         found->second.declaration->kind == SyntaxKind::formula;
}

void Scope::check_the_rest() {
  for (auto& [name, entry] : entries_) {
    if (entry.declaration != nullptr && entry.declaration->parts.back().text.data() != name.data())
      defined(entry, name, nullptr);
  }
}

void Scope::refuse_name(std::string_view name, const char* place) const {
  std::vector<std::string> known;
  for (const auto& entry : entries_) {
    if (entry.first.starts_with('"') ? allows_labels_ : !name.starts_with('"'))
      known.emplace_back(entry.first);
  }
  if (known.empty()) throw SourceFault(place, "a label cannot stand in the model; use a formula");
  throw SourceFault(place, fmt::format("the name {} is unknown; the nearest are {}",
                                       in_quotes(name), nearest_names(name, known)));
}

ExpressionPtr Scope::named(std::string_view name, const Renaming* renaming) {
  // Formulas are written out before a module is renamed.
  const std::string_view own = renamed(name, renaming);
  auto found = entries_.find(own);
  if (found == entries_.end() && allows_labels_) found = entries_.find(fmt::format("\"{}\"", own));
  if (found == entries_.end() || (own.starts_with('"') && !allows_labels_))
    refuse_name(own, name.data());
  return defined(found->second, name, is_formula(own) ? renaming : nullptr);
}

ExpressionPtr Scope::defined(Entry& entry, std::string_view name, const Renaming* renaming) {
  const auto [value, is_new] = entry.values.try_emplace(renaming);
  if (value->second) return value->second;
  if (!is_new) {
    throw SourceFault(name.data(),
                      in_quotes(name) + " is defined by itself; break the circle of definitions");
  }
  const Syntax& declaration = *entry.declaration;
  const Syntax& body = declaration.parts.back();
  if (declaration.kind == SyntaxKind::label) return value->second = of(body, Type::truth);
  if (declaration.kind == SyntaxKind::formula) return value->second = any(body, renaming);
  if (declaration.parts.size() == 2) {
    throw SourceFault(
        body.text.data(),
        fmt::format("the constant {0} has no value; give it one with `const {0}=VALUE`",
                    body.text));
  }
  const Type type = declared_type(declaration.parts[0]);
  return value->second = constant_of(constant(body, type), type, body.text.data());
}

ExpressionPtr Scope::any(const Syntax& syntax, const Renaming* renaming) {
  constexpr std::uint64_t kMostTerms = 20 * kMaxExpressionTerms;
  const char* const place = syntax.text.data();
  if (++depth_ > kMaxExpressionDepth || ++terms_ > kMostTerms) {
    throw SourceFault(place, fmt::format("with its formulas and modules written out, a model may "
                                         "have {} terms and be {} deep; make it simpler",
                                         grouped(kMostTerms), kMaxExpressionDepth));
  }
  ExpressionPtr found;
  switch (syntax.kind) {
    case SyntaxKind::number:
      found = constant_of(
          decimal_value(syntax.text),
          syntax.text.find_first_of(".eE") == std::string_view::npos ? Type::whole : Type::real,
          place);
      break;
    case SyntaxKind::prefix:
      found = opposite_of(
          of(syntax.parts[1], syntax.parts[0].text == "!" ? Type::truth : Type::real, renaming),
          place);
      break;
    case SyntaxKind::call:
      found = called(syntax, renaming);
      break;
    case SyntaxKind::infix:
      found = joined(syntax, renaming);
      break;
    case SyntaxKind::choice:
      found = chosen(syntax, renaming);
      break;
    default:
      found = named(syntax.text, renaming);
  }
  --depth_;
  return found;
}

ExpressionPtr Scope::raised(Form form, std::vector<ExpressionPtr> terms, const char* place) {
  const Type type = form == Form::logarithm ? Type::real : widest_of(terms);
  const Ratio exponent = terms[1]->value;
  const bool is_short = form == Form::power && terms[1]->is_constant() &&
                        exponent.denominator == 1 && exponent.numerator >= -64 &&
                        exponent.numerator <= 64;
  has_rounded_ = has_rounded_ || (type == Type::real && !is_short);
  return formed(form, type, std::move(terms), place);
}

ExpressionPtr Scope::called(const Syntax& call, const Renaming* renaming) {
  const std::string_view name = call.parts[0].text;
  const char* const place = name.data();
  std::vector<ExpressionPtr> terms;
  for (const Syntax& part : std::span(call.parts).subspan(1))
    terms.push_back(of(part, name == "mod" ? Type::whole : Type::real, renaming));
  const Type type = widest_of(terms);
  if (terms.size() > 1 && (name == "min" || name == "max"))
    return formed(name == "min" ? Form::least : Form::greatest, type, terms, place);
  if (terms.size() == 2 && name == "mod") return formed(Form::remainder, type, terms, place);
  if (terms.size() == 2 && (name == "pow" || name == "log"))
    return raised(name == "pow" ? Form::power : Form::logarithm, terms, place);
  const auto floor = [&](const ExpressionPtr& term) {
    return formed(Form::floor, Type::whole, {term}, place);
  };
  if (terms.size() == 1 && name == "floor") return floor(terms[0]);
  if (terms.size() == 1 && name == "ceil")
    return opposite_of(floor(opposite_of(terms[0], place)), place);
  if (terms.size() == 1 && name == "round") {
    terms.push_back(constant_of(mpq_class(1, 2), Type::real, place));
    return floor(formed(Form::sum, Type::real, terms, place));
  }
  throw SourceFault(place, fmt::format("there is no function {} of {}; use floor(x), ceil(x), "
                                       "round(x), pow(x,y), mod(i,n), log(x,base), min or max",
                                       in_quotes(name), counted(terms.size(), "argument")));
}

ExpressionPtr Scope::joined(const Syntax& infix, const Renaming* renaming) {
  const std::string_view sign = infix.parts[1].text;
  const bool is_logic = sign == "&" || sign == "|" || sign == "=>" || sign == "<=>";
  std::vector terms{any(infix.parts[0], renaming)};
  const bool takes_truths =
      is_logic || ((sign == "=" || sign == "!=") && terms[0]->type == Type::truth);
  const Type type = takes_truths ? Type::truth : Type::real;
  require_type(*terms[0], type, infix.parts[0]);
  for (std::size_t i = 1; i < infix.parts.size(); i += 2) {
    const std::string_view own = infix.parts[i].text;
    ExpressionPtr& term = terms.emplace_back(of(infix.parts[i + 1], type, renaming));
    if (own == "-") term = opposite_of(term, own.data());
    if (own == "/") term = formed(Form::inverse, Type::real, {term}, own.data());
  }
  const char* const place = infix.text.data();
  if (sign == "^") return raised(Form::power, terms, place);
  if (sign == "+" || sign == "-") return formed(Form::sum, widest_of(terms), terms, place);
  if (sign == "*" || sign == "/") return formed(Form::product, widest_of(terms), terms, place);
  if (!is_logic || sign == "<=>") return comparison_of(sign, terms);
  if (sign == "=>") terms[0] = opposite_of(terms[0], place);
  return formed(sign == "&" ? Form::all : Form::any, Type::truth, terms, place);
}

ExpressionPtr Scope::chosen(const Syntax& choice, const Renaming* renaming) {
  const ExpressionPtr last = any(choice.parts.back(), renaming);
  Type type = last->type;
  std::vector<ExpressionPtr> terms;
  for (std::size_t i = 0; i + 1 < choice.parts.size(); i += 2) {
    terms.push_back(of(choice.parts[i], Type::truth, renaming));
    terms.push_back(of(choice.parts[i + 1], type == Type::truth ? type : Type::real, renaming));
    type = std::max(type, terms.back()->type);
  }
  terms.push_back(last);
  return formed(Form::choice, type, std::move(terms), choice.text.data());
}

}  // namespace knightwalk::model_detail
