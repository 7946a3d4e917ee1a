#include "model/src/prism/sweep.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/split.hpp>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/lines.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/prism/scope.hpp"

namespace knightwalk::model_detail {
namespace {

std::vector<std::string> pieces_of(const std::string& text, char separator) {
  std::vector<std::string> pieces;
  return boost::split(pieces, text, [&](char letter) { return letter == separator; });
}

void require_few_models(const mpq_class& count) {
  if (count <= kMaxSweptModels) return;
  throw BadInput(fmt::format("`const` gives more than {} combinations; give fewer values",
                             grouped(kMaxSweptModels)));
}

mpq_class swept_value(const std::string& given, const SweptConstant& constant) {
  const std::string text = folded(given);
  const bool is_truth = constant.type == Type::truth;
  try {
    const Syntax empty;
    const Syntax syntax = parse_prism_expression(text);
    mpq_class value = Scope(empty).constant(syntax, is_truth ? Type::truth : Type::real);
    if (constant.type != Type::whole || (value.get_den() == 1 && value.get_num().fits_slong_p()))
      return value;
  } catch (const SourceFault&) {  // NOLINT(*-empty-catch): the message below says more.
  }
  const char* const forms =
      constant.type == Type::whole
          ? "a whole number, a list such as 2,4,8, or a range such as 1..9"
          : "a number such as 0.25 or 1/3, a list, or a range such as 0..1:0.25";
  throw BadInput(fmt::format("{} is no value for the constant {}; give {}", in_quotes(given),
                             constant.name, is_truth ? "true or false" : forms));
}

/// A value, our range FIRST..LAST:STRIDE, or PRISM's FIRST:STRIDE:LAST.
void add_values(const std::string& item, SweptConstant& constant) {
  std::vector<std::string> pieces = pieces_of(item, ':');
  if (const std::size_t dots = pieces[0].find(".."); dots != std::string::npos) {
    pieces.push_back(pieces[0].substr(dots + 2));
    pieces[0].resize(dots);
  }
  const mpq_class first = swept_value(pieces.size() > 3 ? item : pieces.front(), constant);
  const mpq_class last = swept_value(pieces.back(), constant);
  const mpq_class stride = pieces.size() == 3 ? swept_value(pieces[1], constant) : 1;
  if (last < first || stride <= 0 ||
      (pieces.size() == 2 && mpq_class(last - first).get_den() != 1)) {
    throw BadInput(
        fmt::format("the range {} of the constant {} must rise by a stride that is above "
                    "0, as in 1..9 or 0..1:0.25",
                    in_quotes(item), constant.name));
  }
  require_few_models((last - first) / stride + constant.values.size());
  const std::set<mpq_class> known(constant.values.begin(), constant.values.end());
  for (mpq_class value = first; value <= last; value += stride) {
    if (!known.contains(value)) constant.values.push_back(value);
  }
}

SweptConstant declared_constant(std::string_view name, const Syntax& file) {
  std::vector<std::string_view> known;
  for (const Syntax& part : file.parts) {
    if (part.kind != Syntax::Kind::constant) continue;
    if (part.parts[1].text == name) return {part.parts[1].text, declared_type(part.parts[0])};
    known.push_back(part.parts[1].text);
  }
  if (file.parts.empty()) throw BadInput("the model is empty; check that its file was saved");
  known.resize(std::min<std::size_t>(known.size(), 20));
  throw BadInput(fmt::format("the model has no constant {}; {}", in_quotes(name),
                             known.empty() ? "leave out `const`" : "give " + alternatives(known)));
}

}  // namespace

std::vector<SweptConstant> sweep_of(const Syntax& file, const Settings& options) {
  std::vector<SweptConstant> all;
  for (const Setting& option : options) {
    if (option.name != "const") continue;
    const std::size_t before = all.size();
    // As in PRISM, one option may hold several: N=16,MAX=2.
    for (std::string item : pieces_of(plain_text(option.value.value_or("")), ',')) {
      if (const std::size_t equals = item.find('='); equals != std::string::npos) {
        all.push_back(declared_constant(trimmed(std::string_view(item).substr(0, equals)), file));
        if (std::ranges::count(all, all.back().name, &SweptConstant::name) > 1)
          throw BadInput(
              fmt::format("the constant {0} is given twice; list its values, as in "
                          "`const {0}=1,2`",
                          all.back().name));
        item.erase(0, equals + 1);
      }
      if (all.size() == before)
        throw BadInput(in_quotes(item) + " names no constant; write it as in `const N=1..9`");
      add_values(item, all.back());
    }
  }
  mpq_class count = 1;
  for (const SweptConstant& constant : all) require_few_models(count *= constant.values.size());
  return all;
}

}  // namespace knightwalk::model_detail
