// Checks on generated chains: the accuracy of each solver, and its shrunk failures.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <ostream>

#include "knightwalk/report/verdict_text.hpp"
#include "report/src/writers/trial_output.hpp"

namespace knightwalk::report_detail::generated {
namespace {

/// How a language writes a matrix.
struct Notation {
  std::string_view power;
  std::string_view open;
  std::string_view close;
  std::string_view infinity;
};
constexpr Notation kPython{"2**", "[", "]", "math.inf"};
constexpr Notation kCpp{"0x1p", "{", "}", "INFINITY"};

/// Exact, and short where the number is simple: 0.25, 2**-40 or 3 * 2**-40.
std::string chance_text(double chance, const Notation& notation) {
  int bits = 0;
  while (std::ldexp(chance, bits) != std::floor(std::ldexp(chance, bits))) ++bits;
  const double odd = std::ldexp(chance, bits);
  if (bits <= 6 || odd > 1000) return fmt::to_string(chance);
  return fmt::format("{}{}-{}", odd > 1 ? fmt::format("{} * ", odd) : "", notation.power, bits);
}

/// The largest chance is written as 1 less the others, if it is long and they are few.
std::string row_text(const std::vector<double>& row, const Notation& notation) {
  const auto largest = static_cast<std::size_t>(std::ranges::max_element(row) - row.begin());
  std::vector<std::string> texts;
  std::string rest = "1";
  for (const double chance : row) {
    texts.push_back(chance_text(chance, notation));
    if (chance > 0 && texts.size() != largest + 1) rest += " - " + texts.back();
  }
  if (texts[largest].size() > 8 && rest.size() < 36) texts[largest] = rest;
  return fmt::format("{}{}{}", notation.open, fmt::join(texts, ", "), notation.close);
}

std::string matrix_text(const DenseChain& chain, const Notation& notation, std::string_view gap) {
  std::vector<std::string> rows;
  rows.reserve(chain.states());
  for (const std::vector<double>& row : chain.matrix) rows.push_back(row_text(row, notation));
  return fmt::format("{}{}{}", notation.open, fmt::join(rows, gap), notation.close);
}

/// What follows "it".
std::string what_it_did(const ChainCase& failure) {
  const std::string& message = failure.reply.message;
  if (failure.fault > ChainFault::not_a_number)
    return on_one_line(message.substr(0, message.find_last_not_of(". \n") + 1));
  return fmt::format("gave {} for state {}, where {} is right",
                     to_string(failure.reply.values[failure.worst]), failure.worst,
                     to_string(failure.expected[failure.worst]));
}

std::string failure_message(const ChainFailure& failure, const Notation& notation) {
  constexpr std::array kFaults{"",
                               "it lost digits, and no one known mistake explains that",
                               "it is wrong, and no one known mistake explains that",
                               "it gave a value that is not a number",
                               "its result has the wrong length",
                               "it changed its matrix",
                               "it crashed",
                               "it hung, or is too slow"};
  const ChainCase& shrunk = failure.shrunk;
  const Horizon horizon = shrunk.question.horizon;
  std::string text =
      fmt::format("In {} {}.\n", counted(failure.count, "case"),
                  failure.mistake ? fmt::format("the likely mistake is {}: {}",
                                                failure.mistake->name, failure.mistake->description)
                                  : kFaults[static_cast<std::size_t>(shrunk.fault)]);
  if (!failure.remedy.empty()) text += failure.remedy + '\n';
  text += fmt::format(
      "On this chain{}{}, it {}.\n",
      shrunk.family == kGivenChain ? "" : ", shrunk from the family " + shrunk.family,
      horizon.is_ever() ? "" : ", for " + in_words(horizon), verbatim(what_it_did(shrunk)));
  std::vector<std::string> expected;
  expected.reserve(shrunk.expected.size());
  for (const Probability value : shrunk.expected)
    expected.push_back(value.is_finite() ? to_string(value) : std::string(notation.infinity));
  text += fmt::format("  P = {2}\n  targets = {0}{3}{1}\n  expected = {0}{4}{1}\n", notation.open,
                      notation.close, matrix_text(shrunk.chain, notation, ",\n       "),
                      fmt::join(shrunk.chain.targets, ", "), fmt::join(expected, ", "));
  if (!failure.replay.empty()) text += "To replay it: " + verbatim(failure.replay) + '\n';
  return text + quoted_lines("Its report of errors ends with", shrunk.reply.errors);
}

/// How a solver did on some of its cases.
struct Accuracy {
  std::uint64_t cases = 0;
  std::uint64_t lost_digits = 0;
  std::uint64_t wrong = 0;
  /// The cases with any other fault.
  std::uint64_t broke = 0;
  std::vector<double> digits{};

  template <class Test>
  Accuracy(const FamilyVerdict& verdict, Test includes) {
    for (const ChainCase& each : verdict.cases) {
      if (!includes(each)) continue;
      ++cases;
      lost_digits += each.fault == ChainFault::lost_digits ? 1 : 0;
      wrong += each.fault == ChainFault::wrong ? 1 : 0;
      broke += each.fault > ChainFault::wrong ? 1 : 0;
      if (each.error) digits.push_back(*each.digits());
    }
    std::ranges::sort(digits);
  }
  explicit Accuracy(const FamilyVerdict& verdict)
      : Accuracy(verdict, [](const ChainCase& /*each*/) { return true; }) {}

  [[nodiscard]] std::uint64_t rejected() const { return lost_digits + wrong + broke; }
  /// The whole digits of the case that has that share of the others below it.
  [[nodiscard]] Value digits_at(double share) const {
    if (digits.empty()) return {};
    const double place = share * static_cast<double>(digits.size() - 1);
    return integer(static_cast<std::int64_t>(digits[static_cast<std::size_t>(place)]));
  }
  /// Such as "2 lost digits, 1 wrong".
  [[nodiscard]] std::string faults(std::string_view lost = "lost digits") const {
    std::vector<std::string> parts;
    for (const auto& [count, noun] :
         {std::pair(lost_digits, lost), {wrong, "wrong"}, {broke, "broke"}}) {
      if (count > 0) parts.push_back(fmt::format("{} {}", grouped(count), noun));
    }
    return fmt::to_string(fmt::join(parts, ", "));
  }
};

Outcome outcome_of(const FamilyVerdict& verdict) {
  if (!verdict.failures.empty()) return Outcome::fail;
  return verdict.passed() ? Outcome::pass : Outcome::inconclusive;
}

std::string verdict_message(const FamilyVerdict& verdict, const Notation& notation) {
  const Accuracy all(verdict);
  const std::string name = verbatim(on_one_line(verdict.solver));
  std::string text;
  if (verdict.passed()) {
    text = fmt::format("PASS: {} is right in {}{}, to at least {} digits.\n", name,
                       all.cases > 1 ? "all " : "", counted(all.cases, "case"),
                       all.digits_at(0).text());
  } else if (!verdict.failures.empty()) {
    text = fmt::format("FAIL: {} fails in {} of {}: {}.\n", name, grouped(all.rejected()),
                       counted(all.cases, "case"), all.faults());
  }
  for (const ChainFailure& failure : verdict.failures)
    text += (&failure == verdict.failures.data() ? "" : "\n") + failure_message(failure, notation);
  if (const auto& error = verdict.solver_error) {
    text += fmt::format(
        "{} {} was not judged{}, for {}.\n{}", text.empty() ? "NO VERDICT:" : "Then", name,
        all.cases > 0 ? " further" : "", error->what(), errors_text("solver", *error));
  } else if (verdict.untried > 0) {
    text += fmt::format("The run stopped early, with {} left.\n", counted(verdict.untried, "case"));
  }
  const auto excused = std::ranges::count(verdict.cases, true, &ChainCase::is_excused);
  if (verdict.passed() && excused > 0) {
    text += fmt::format(
        "In {} a value passed only by `abs_tolerance`, which by default excuses what is too small "
        "for a double.\n",
        counted(excused, "case"));
  }
  return text;
}

/// A row of the accuracy table: a family, or a band of stiffness.
struct Group {
  std::string family;
  std::string stiffness;
  /// For each solver.
  std::vector<Accuracy> accuracy{};

  [[nodiscard]] std::string name() const {
    return family.empty() ? "stiffness " + stiffness : family;
  }
};

std::vector<Group> groups_of(std::span<const FamilyVerdict> verdicts,
                             const FamilyOptions& options) {
  std::vector<Group> groups;
  const auto add = [&](Group group, const auto& includes) {
    for (const FamilyVerdict& verdict : verdicts) group.accuracy.emplace_back(verdict, includes);
    if (std::ranges::any_of(group.accuracy, &Accuracy::cases)) groups.push_back(std::move(group));
  };
  for (const Named<Family>& family : options.families) {
    add({std::string(family.name), ""},
        [&](const ChainCase& each) { return each.family == family.name; });
  }
  constexpr std::array kBounds{0.0, 1e3, 1e6, 1e9, 1e12, 1e15, HUGE_VAL};
  constexpr std::array kBands{"below 1e3",   "1e3 to 1e6",   "1e6 to 1e9",
                              "1e9 to 1e12", "1e12 to 1e15", "from 1e15"};
  for (std::size_t band = 0; band < kBands.size(); ++band) {
    add({"", kBands[band]}, [&](const ChainCase& each) {
      return each.stiffness >= kBounds[band] && each.stiffness < kBounds[band + 1];
    });
  }
  return groups;
}

Fields accuracy_fields(const Group& group, const Accuracy& accuracy, const std::string& solver) {
  constexpr Style kKey{kJson | kHtmlCsv};
  constexpr Style kNumber{.align = Align::right};
  constexpr Style kShown{.formats = kText | kHtml, .align = Align::right};
  return {{"chains", group.name(), {kShown.formats}},
          {"solver", solver, {kJson | kPage}},
          {"family", group.family, kKey},
          {"stiffness", group.stiffness, kKey},
          {"cases", accuracy.cases, kNumber},
          {"lost digits", accuracy.lost_digits, kShown},
          {"lost_digits", accuracy.lost_digits, kKey},
          {"wrong", accuracy.wrong, kNumber},
          {"broke", accuracy.broke, kNumber},
          {"fewest digits", accuracy.digits_at(0), kShown},
          {"fewest_digits", accuracy.digits_at(0), kKey},
          {"median digits", accuracy.digits_at(0.5), kShown},
          {"median_digits", accuracy.digits_at(0.5), kKey}};
}

/// For people: the whole row of one solver, or a column for each of several.
Fields shown_fields(const Group& group, const std::vector<std::string>& headings) {
  if (headings.size() == 1) return shown_in(kText, accuracy_fields(group, group.accuracy[0], ""));
  Fields row{{"chains", group.name()}};
  for (std::size_t i = 0; i < headings.size(); ++i) {
    const Accuracy& accuracy = group.accuracy[i];
    const std::string digits = accuracy.digits.empty() ? "-" : accuracy.digits_at(0).text();
    row.push_back({headings[i],
                   digits + (accuracy.rejected() > 0 ? " (" + accuracy.faults("lost") + ')' : "")});
  }
  return row;
}

Fields case_fields(const ChainCase& tried, const std::string& solver) {
  const bool has_value = tried.fault <= ChainFault::not_a_number && !tried.expected.empty();
  Fingerprint chain;
  for (const std::vector<double>& row : tried.chain.matrix) {
    for (const double chance : row) chain.add(std::bit_cast<std::uint64_t>(chance));
  }
  for (const State target : tried.chain.targets) chain.add(target);
  return {{"solver", solver, {kData}},
          {"family", tried.family},
          {"index", integer(static_cast<std::int64_t>(tried.index))},
          {"chain", hash_text(chain.value()), {kData}},
          {"states", integer(tried.chain.states())},
          {"steps", steps_of({{}, {}, tried.question})},
          {"reward", tried.question.quantity.is_total() ? "time" : "", {kData}},
          {"stiffness", real(tried.stiffness, 3)},
          {"start", has_value ? std::to_string(tried.worst) : ""},
          {"expected", has_value ? tried.expected[tried.worst] : Value()},
          {"got", has_value ? tried.reply.values[tried.worst] : Value()},
          {"digits", fixed(tried.digits(), 1)},
          {"verdict", tried.fault == ChainFault::none ? "pass" : "fail"},
          {"fault", name_in(kChainFaults, tried.fault)}};
}

template <class Items, class Convert>
Value listed(const Items& items, Convert convert) {
  Value::Members members;
  for (const auto& item : items) members.push_back({"", convert(item)});
  return {Value::Kind::list, std::move(members)};
}

Fields failure_fields(const ChainFailure& failure, const std::string& solver) {
  const ChainCase& shrunk = failure.shrunk;
  const auto numbers = [](const std::vector<double>& row) {
    return listed(row, [](double chance) { return real(chance); });
  };
  const auto name = [](const LikelyMistake& mistake) { return Value(mistake.name); };
  return joined(
      case_fields(shrunk, solver),
      {{"matrix", listed(shrunk.chain.matrix, numbers)},
       {"targets", listed(shrunk.chain.targets, integer)},
       {"values", listed(shrunk.expected, [](Probability value) { return Value(value); })},
       {"count", failure.count},
       {"message", what_it_did(shrunk)},
       {"standard_error", shrunk.reply.errors},
       {"likely_bugs",
        listed(failure.mistake ? std::vector{*failure.mistake} : std::vector<LikelyMistake>(),
               name)},
       {"remedy", failure.remedy.empty() ? Value() : message(failure.remedy)},
       {"replay", failure.replay}});
}

Fields solver_fields(const FamilyVerdict& verdict) {
  const Accuracy all(verdict);
  const auto describe = [&](const ChainFailure& failure) {
    return object_of(failure_fields(failure, verdict.solver));
  };
  Value fault;
  if (const std::optional<SolverError>& error = verdict.solver_error) {
    fault = object_of(
        {{"message", message(error->what())}, {"standard_error", error->standard_error()}});
  }
  return {{"name", verdict.solver},     {"verdict", name_in(kOutcomes, outcome_of(verdict))},
          {"cases", all.cases},         {"rejected", all.rejected()},
          {"untried", verdict.untried}, {"failures", listed(verdict.failures, describe)},
          {"solver_error", fault}};
}

Judgement judgement_of(std::span<const FamilyVerdict> verdicts) {
  const auto count = [&](Outcome outcome) {
    return std::ranges::count(verdicts, outcome, outcome_of);
  };
  std::pair sum(Outcome::pass, "PASS");
  if (count(Outcome::inconclusive) > 0) sum = {Outcome::inconclusive, "INCONCLUSIVE"};
  if (count(Outcome::fail) > 0) sum = {Outcome::fail, "FAIL"};
  std::string text;
  if (verdicts.size() > 1) {
    text = fmt::format("{}: of {} solvers, {} passed, {} failed, and {} gave no verdict.\n",
                       sum.second, verdicts.size(), count(Outcome::pass), count(Outcome::fail),
                       count(Outcome::inconclusive));
  }
  for (const FamilyVerdict& verdict : verdicts)
    text += (text.empty() ? "" : "\n") + verdict_message(verdict, kPython);
  return {sum.first, text};
}

/// A test for each solver, and for each of its rows of the table.
JUnit junit_of(std::span<const FamilyVerdict> verdicts, const std::vector<Group>& groups,
               const FamilyOptions& options) {
  JUnit junit("check",
              fmt::format("{}; generated chains, {}, steps {}, seed {}",
                          verdicts.size() == 1 ? verdicts[0].solver : "several solvers",
                          options.quantity.noun(), to_string(options.steps), options.seed));
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    const std::string details = verdict_message(verdicts[i], kPython);
    const std::string& name = verdicts[i].solver;
    if (verdicts.size() > 1)
      junit.add_test(name, outcome_of(verdicts[i]), details.substr(0, details.find('\n')), details);
    for (const Group& group : groups) {
      const Accuracy& accuracy = group.accuracy[i];
      // A run that stopped early vouches for no group.
      const Outcome unfailed = verdicts[i].untried > 0 ? Outcome::inconclusive : Outcome::pass;
      junit.add_test(
          name + ": " + group.name(), accuracy.rejected() > 0 ? Outcome::fail : unfailed,
          accuracy.rejected() > 0
              ? fmt::format("of {}, {}", counted(accuracy.cases, "case"), accuracy.faults())
              : "the run stopped early",
          "fewest correct digits: " + accuracy.digits_at(0).text());
    }
  }
  return junit;
}

void write_accuracy(Document& document, std::span<const FamilyVerdict> verdicts,
                    const std::vector<Group>& groups) {
  if (groups.empty()) return;
  constexpr std::size_t kLongestHeading = 24;
  std::vector<std::string> headings;
  std::string key = "Each entry gives the fewest correct digits, and the failures.";
  for (const FamilyVerdict& verdict : verdicts) {
    std::string& heading = headings.emplace_back(on_one_line(verdict.solver));
    if (heading.size() <= kLongestHeading) continue;
    key += fmt::format(" Solver {} is {}.", headings.size(), heading);
    heading = fmt::format("solver {}", headings.size());
  }
  std::vector<Fields> rows;
  rows.reserve(groups.size());
  for (const Group& group : groups) rows.push_back(shown_fields(group, headings));
  const bool has_key = verdicts.size() > 1;
  const std::string plain = text_table(rows) + (has_key ? key + '\n' : "");
  document.print(plain);
  document.remark(verbatim(plain) + '\n', kArrays);
  // A document's rows need names that outlive it, and those of solvers do not.
  for (const auto& [format, bit] :
       {std::pair(Format::latex, kLatex), {Format::markdown, kMarkdown}}) {
    TypesetTable table(format, {});
    std::string text;
    for (const Fields& row : rows) text += table.add(row);
    document.print(text + table.finish() + (has_key ? '\n' + table.escaped(key) + '\n' : ""), bit);
  }
}

void write_cases(Document& document, std::span<const FamilyVerdict> verdicts, Show show) {
  std::vector<Fields> shown;
  for (const FamilyVerdict& verdict : verdicts) {
    for (const ChainCase& each : verdict.cases) {
      if (show == Show::none || (show == Show::failed && each.fault == ChainFault::none)) continue;
      Fields row = case_fields(each, verdict.solver);
      document.add(kData, row);
      if (verdicts.size() > 1) row.front().style = {};
      if (show != Show::automatic) shown.push_back(std::move(row));
    }
  }
  if (!shown.empty()) document.print(text_table(std::move(shown)) + '\n');
}

void write_verdicts(Document& document, std::span<const FamilyVerdict> verdicts,
                    const FamilyOptions& options) {
  const std::vector<Group> groups =
      options.chain ? std::vector<Group>() : groups_of(verdicts, options);
  write_accuracy(document, verdicts, groups);
  Section table{"accuracy", "Correct digits by family and by stiffness",
                "An answer has lost digits if its first three are right, and is otherwise wrong. "
                "A solver broke if it gave no number for each state, or changed its matrix."};
  std::vector<Fields> accuracy;
  for (const Group& group : groups) {
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
      table.data.push_back(accuracy_fields(group, group.accuracy[i], verdicts[i].solver));
      accuracy.push_back(shown_in(kJson, table.data.back()));
    }
  }
  std::vector<Fields> solvers;
  Value first = null();
  std::uint64_t cases = 0;
  std::uint64_t rejected = 0;
  for (const FamilyVerdict& verdict : verdicts) {
    solvers.push_back(solver_fields(verdict));
    cases = std::max<std::uint64_t>(cases, verdict.cases.size());
    rejected += Accuracy(verdict).rejected();
    if (first.is_empty() && !verdict.failures.empty())
      first = object_of(failure_fields(verdict.failures.front(), verdict.solver));
  }
  const Judgement judgement = judgement_of(verdicts);
  document.finish(judgement, junit_of(verdicts, groups, options),
                  {{"summary", object_of({{"cases", cases}, {"rejected", rejected}})},
                   {"first_failure", first},
                   {"solvers", table_of(solvers)},
                   {"accuracy", table_of(accuracy)}});

  const std::size_t line_end = judgement.text.find('\n');
  Page page{.headline = judgement.text.substr(0, line_end),
            .limits = {fmt::format("Each value was held against the proven one, with a relative "
                                   "tolerance of {} and an absolute one of {:.2g}.",
                                   options.tolerance, options.abs_tolerance),
                       "It says nothing of other chains, or of large ones. A likely mistake is one "
                       "that fits the answers, and so only a guess."},
            .outcome = judgement.outcome,
            .appendix = judgement.text.substr(line_end + 1),
            .question =
                "Does each solver give the right value for every state, on chains that are hard "
                "for numerical code?"};
  if (!groups.empty()) page.add(table);
  document.add_page("check", [page] { return page; });
}

}  // namespace
}  // namespace knightwalk::report_detail::generated

namespace knightwalk {

std::function<void(std::span<const FamilyVerdict>)> families_writer(const FamilyOptions& options,
                                                                    Show show,
                                                                    const Output& output) {
  using namespace report_detail;
  const Opening opening{.command = "check",
                        .columns = generated::case_fields({}, ""),
                        .seed = options.chain ? Value() : options.seed,
                        .has_verdict = true};
  return [=, document = std::make_shared<Document>(output, opening, Machine{.threads = 1})](
             std::span<const FamilyVerdict> verdicts) {
    if (verdicts.empty()) throw BadInput("there is no solver to check; give one");
    generated::write_cases(*document, verdicts, show);
    generated::write_verdicts(*document, verdicts, options);
  };
}

std::ostream& operator<<(std::ostream& out, const FamilyVerdict& verdict) {
  using namespace report_detail;
  return out << spell_text(generated::verdict_message(verdict, generated::kCpp), as_flag);
}

}  // namespace knightwalk
