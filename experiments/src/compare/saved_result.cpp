#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/experiments/compare.hpp"
#include "knightwalk/stats/distributions.hpp"

namespace knightwalk {
namespace {

using SavedQuantity = SavedResult::Quantity;
using Scatter = SavedResult::Noise::Scatter;

/// Looks fields up by name. One that is missing has empty text.
class SavedFields {
 public:
  explicit SavedFields(SavedResult::Fields fields) : fields_(fields) {
    for (const SavedResult::Field& field : fields) names_ |= bit_of(field.name);
  }

  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }

  [[nodiscard]] std::string text(std::string_view name) const {
    const SavedResult::Field* const field = find(name);
    if (field == nullptr) return {};
    return field->number ? to_string(*field->number) : field->text;
  }

  /// A solver's answer may be any word, which reads as NaN.
  [[nodiscard]] Probability number(std::string_view name) const {
    const SavedResult::Field* const field = find(name);
    if (field == nullptr) return std::nan("");
    if (field->number) return *field->number;
    if (field->text == "inf" || field->text == "-inf")
      return field->text == "inf" ? HUGE_VAL : -HUGE_VAL;
    return parse_probability(field->text).value_or(std::nan(""));
  }

  /// 0 if it is missing.
  [[nodiscard]] double size(std::string_view name) const {
    return has(name) ? std::abs(number(name).to_double()) : 0;
  }

  [[nodiscard]] std::uint64_t count(std::string_view name) const {
    return parse_count(text(name), fmt::format("the field {}", name), 0, kMaxWalks);
  }

  /// The fields whose names end in "=", sorted, since a tool may have put them in another order.
  [[nodiscard]] std::string constants() const {
    std::set<std::string> found;
    for (const SavedResult::Field& field : fields_) {
      if (field.name.ends_with('='))
        found.insert(", " + field.name +
                     (field.number ? fmt::to_string(field.number->to_double()) : field.text));
    }
    return fmt::to_string(fmt::join(found, ""));
  }

 private:
  static std::uint64_t bit_of(std::string_view name) {
    if (name.empty()) return 0;
    return std::uint64_t{1} << ((name.size() * 7 + name.front() + name[name.size() / 2]) % 64);
  }

  [[nodiscard]] const SavedResult::Field* find(std::string_view name) const {
    if ((names_ & bit_of(name)) == 0) return nullptr;
    for (std::size_t i = fields_.size(); i-- > 0;) {
      const SavedResult::Field& field = fields_[i];
      if (field.name.size() == name.size() && field.name[0] == name[0] && field.name == name)
        return field.number || !field.text.empty() ? &field : nullptr;
    }
    return nullptr;
  }

  SavedResult::Fields fields_;
  /// A Bloom filter, since most names that are looked up are missing.
  std::uint64_t names_ = 0;
};

SavedQuantity of_count(std::string_view name, std::uint64_t hits, std::uint64_t trials) {
  if (trials == 0 || hits > trials)
    throw BadInput("a count is above its total; save the run again");
  return {name, Tally{trials, hits}.estimate(), {Scatter::count, {trials, hits}}};
}

/// Runs without a survivor have the upper bound of so many independent walks without one.
SavedQuantity of_no_survivor(std::string_view name, double high, double confidence) {
  const double walks = std::log((1 - confidence) / 2) / std::log1p(-high);
  if (!(walks > 0.5)) return {name, 0.0, {Scatter::unknown}};
  return of_count(name, 0, std::llround(std::min(walks, static_cast<double>(kMaxWalks))));
}

/// Finds the standard error from the interval that was saved.
SavedQuantity of_mean(const SavedFields& fields, std::string_view name, std::uint64_t runs) {
  SavedQuantity mean{name, fields.number(name), {Scatter::unknown}};
  const double confidence = fields.number("confidence").to_double();
  const bool is_total = fields.has("reward");
  if (fields.text("interval") == "none") mean.noise.scatter = Scatter::none;
  // Student's t does not hold over layouts, whatever was saved. A mean lifetime or total is not
  // bounded by 1 either.
  if (fields.has("layouts") && mean.noise.scatter != Scatter::none)
    return name == "mean" || is_total || runs == 0
               ? mean
               : SavedQuantity{name, mean.value, {Scatter::bounded, {runs, 0}}};
  if (fields.text("vouched") == "false" || !(confidence > 0 && confidence < 1)) return mean;
  const Band ends{fields.number("low"), fields.number("high")};
  // A search of the model has found the value.
  if (ends.low == ends.high) return {name, mean.value};
  if (name == "estimate" && !is_total && mean.value.is_zero() && runs >= 2)
    return of_no_survivor(name, ends.high.to_double(), confidence);
  if (!ends.low.is_finite() || !ends.high.is_finite()) return mean;
  const Probability reach = std::max(abs(mean.value - ends.low), abs(ends.high - mean.value));
  if (ends.low < 0.0 && ends.high > 0.0) mean.noise.scale = reach.to_double();
  if (fields.text("interval") == "bernstein") {
    mean.noise.scatter = Scatter::bernstein;
    mean.noise.spread = reach / SavedResult::Noise::bernstein_growth(1 - confidence);
  } else if (fields.text("interval") == "student-t" && runs >= 2) {
    mean.noise.scatter = Scatter::student;
    mean.noise.degrees_of_freedom = runs - 1;
    mean.noise.spread = reach / student_deviate((1 - confidence) / 2, runs - 1);
  }
  return mean;
}

void add_exact(const SavedFields& fields, std::initializer_list<std::string_view> names,
               std::vector<SavedQuantity>& quantities) {
  for (const std::string_view name : names) {
    if (!fields.has(name)) continue;
    const bool is_a_mean = fields.has("low") && fields.has("layouts") && name != "variance";
    quantities.push_back(is_a_mean ? of_mean(fields, name, fields.count("layouts"))
                                   : SavedQuantity{name, fields.number(name)});
    quantities.back().is_exact = true;
    SavedResult::Noise& noise = quantities.back().noise;
    noise.slack = fields.size("error");
    if (fields.number("scale").is_finite()) noise.scale = fields.size("scale");
    noise.scale = std::max(noise.scale, noise.slack);
  }
}

/// Of one budget of converge.
std::vector<SavedQuantity> errors_of(const SavedFields& fields) {
  const std::uint64_t replicates = fields.count("replicates");
  std::vector<SavedQuantity> quantities;
  if (const double coverage = fields.number("coverage").to_double(); coverage >= 0 && coverage <= 1)
    quantities.push_back(
        of_count("coverage", std::llround(coverage * static_cast<double>(replicates)), replicates));
  // An error that is left out of the fit of the slope has too heavy a tail to be judged.
  if (!fields.has("unfit") && fields.has("relative_rmse_error")) {
    // A mean of squares is skewed, which fewer degrees of freedom allow for.
    quantities.push_back({"relative_rmse",
                          fields.number("relative_rmse"),
                          {Scatter::student,
                           {},
                           fields.number("relative_rmse_error"),
                           std::max<std::uint64_t>(1, replicates / 8)}});
  }
  return quantities;
}

std::vector<SavedQuantity> quantities_of(std::string_view command, const SavedFields& fields) {
  // An audit has judged its estimates itself, so its verdicts are compared instead.
  if (command == "audit" || fields.has("name")) return {};
  // A generated chain shows only its worst state, which may change while the solver stays right.
  if (fields.has("family")) return {};
  if (command == "converge") return errors_of(fields);
  if (command == "simulate") {
    SavedQuantity estimate =
        !fields.has("survivors")
            ? of_mean(fields, "estimate", fields.count("replicates"))
            : of_count("estimate", fields.count("survivors"), fields.count("walks"));
    estimate.noise.slack = fields.size("undecided");
    return {estimate};
  }
  std::vector<SavedQuantity> quantities;
  if (command == "power") {
    quantities.push_back(of_count("caught", fields.count("caught"), fields.count("replicates")));
    quantities.push_back({"shows", fields.text("shows") == "true" ? 1.0 : 0.0});
  } else {
    add_exact(
        fields,
        {"probability", "chance", "visits", "mean", "variance", "median", "decay", "exact", "got"},
        quantities);
  }
  return quantities;
}

SavedResult::Judgement judgement_in(std::string_view command, const SavedFields& fields) {
  SavedResult::Judgement found;
  if (fields.has("verdict"))
    found.outcome = value_named(kOutcomes, fields.text("verdict"), "verdict");
  if (fields.has("cases")) found.cases = fields.count("cases");
  if (command == "check" && fields.has("rejected")) found.rejected = fields.count("rejected");
  return found;
}

/// Empty for a probability.
std::string reward_words(const SavedFields& fields) {
  if (!fields.has("reward")) return {};
  std::string text = ", reward " + fields.text("reward");
  // Two files of one name may hold different rewards.
  if (fields.text("reward") != "time" && fields.has("reward_hash"))
    text += ' ' + fields.text("reward_hash");
  if (fields.size("discount") > 0) text += fmt::format(", discount {}", fields.size("discount"));
  return text;
}

/// A case's description, in the parts of Case::words.
std::array<std::string, 4> words_of(std::string_view command, const SavedFields& fields) {
  std::array<std::string, 4> words;
  std::string& model = words[0];
  std::string& rest = words[3];
  const auto add = [&](std::string& text, std::string_view name, std::string_view before,
                       std::string_view after = "") {
    if (const std::string value = fields.text(name); !value.empty())
      text.append(before).append(value).append(after);
  };
  add(model, "name", "");
  add(model, "bug", "");
  // The problem in a row of these is the smallest failure, which may well change.
  if (model.empty()) {
    add(model, "model", "");
    model += fields.constants();
    add(model, "family", "", " " + fields.text("index") + ", ");
    add(model, "states", "", " states");
    add(model, "rows", "");
    add(model, "cols", "x");
    add(model, "layers", "x");
    if (!fields.has("family")) add(words[1], "start", " from ");
    add(words[2], "steps", ", ", fields.text("steps") == "1" ? " step" : " steps");
    add(words[2], "until", ", time ");
    add(rest, "moves", ", ");
    for (const std::string_view name : {"cell", "state", "blocked", "edges", "walls", "hazard",
                                        "conductance", "traps", "trap_chance"}) {
      if (fields.has(name)) rest += fmt::format(", {} {}", name, fields.text(name));
    }
    // A state may be named as the leak is.
    if (fields.text("kind") == "leak") rest += ", by a leak";
    if (fields.text("first_return") == "1") rest += ", first return";
    // A chain's fingerprint covers its targets, however they were typed.
    if (!fields.has("states")) add(rest, "target", ", target ");
    // With traps, the fingerprint also depends on the seed.
    if (!fields.has("layouts")) add(rest, "chain", ", ");
    rest += reward_words(fields);
  }
  // Values by different methods are to be held against each other, but not their evidence.
  if (command != "exact" && command != "simulate") add(rest, "method", ", by ");
  if (command == "converge" || command == "power") add(rest, "walks", " at ");
  return words;
}

}  // namespace

double SavedResult::Noise::bernstein_growth(double miss) { return std::pow(std::log(8 / miss), 2); }

SavedResult::SavedResult(std::string saved_as, std::string by_command)
    : name(std::move(saved_as)), command(std::move(by_command)) {
  constexpr std::array kCommands{"exact", "lifetime", "simulate", "validate",
                                 "check", "audit",    "converge", "power"};
  if (std::count(kCommands.begin(), kCommands.end(), command) == 0) {
    throw BadInput(fmt::format("{} is no result that can be compared; save one with `format json`",
                               in_quotes(name)));
  }
}

void SavedResult::add(Fields fields) {
  const SavedFields named(fields);
  const Judgement judged = judgement_in(command, named);
  if (judged.cases || judged.rejected) counts_[cases.size()] = judged;
  // Most texts are those of the case before.
  Case found = cases.empty() ? Case() : cases.back();
  const std::array<std::string, 4> words = words_of(command, named);
  for (std::size_t i = 0; i < words.size(); ++i)
    found.words[i] = number_of(words[i], found.words[i]);
  found.layouts = named.has("layouts") ? number_of(named.text("chain"), found.layouts) : 0;
  found.first_value = static_cast<std::uint32_t>(values_.size());
  found.outcome = judged.outcome;
  for (const Quantity& one : quantities_of(command, named)) {
    const auto known = std::ranges::find(value_names_, one.name) - value_names_.begin();
    if (known == std::ssize(value_names_)) value_names_.push_back(one.name);
    const bool has_noise =
        one.noise.scatter != Scatter::none || one.noise.slack > 0 || one.noise.scale > 0;
    values_.push_back({one.value, has_noise ? static_cast<std::uint32_t>(noises_.size()) : 0,
                       static_cast<std::uint8_t>(known), one.is_exact});
    if (has_noise) noises_.push_back(one.noise);
  }
  cases.push_back(found);
}

void SavedResult::conclude(Fields fields) {
  const SavedFields named(fields);
  judgement = judgement_in(command, named);
  grid = named.text("grid");
  is_incomplete =
      named.has("missing") || (named.has("solver_error") && judgement.outcome != Outcome::fail);
  // Several solvers may be checked on one case.
  std::optional<std::array<std::uint32_t, 4>> last_words;
  std::uint32_t last_rest = 0;
  for (const std::uint32_t position : by_words()) {
    std::array<std::uint32_t, 4>& words = cases[position].words;
    if (std::exchange(last_words, words) == words)
      words.back() = number_of(texts_[last_rest] + ", again", 0);
    last_rest = words.back();
  }
}

std::string SavedResult::description(std::size_t position) const {
  std::string text;
  for (const std::uint32_t word : cases[position].words) text += texts_[word];
  return text;
}

std::vector<SavedQuantity> SavedResult::quantities(std::size_t position) const {
  const std::size_t end =
      position + 1 < cases.size() ? cases[position + 1].first_value : values_.size();
  std::vector<Quantity> all;
  for (std::size_t i = cases[position].first_value; i < end; ++i) {
    const HeldValue& held = values_[i];
    all.push_back({value_names_[held.name], held.value, noises_[held.noise], held.is_exact});
  }
  return all;
}

SavedResult::Judgement SavedResult::judgement_at(std::size_t position) const {
  const auto counted = counts_.find(position);
  return counted != counts_.end() ? counted->second : Judgement{cases[position].outcome};
}

std::vector<std::optional<std::uint32_t>> SavedResult::matches_in(const SavedResult& other) const {
  // A text that the other lacks gets a number that none of its cases has.
  std::vector<std::uint32_t> theirs(texts_.size(), other.texts_.size());
  for (const auto& entry : numbers_) {
    const auto found = other.numbers_.find(entry.first);
    if (found != other.numbers_.end()) theirs[entry.second] = found->second;
  }
  std::vector<std::uint32_t> sorted;
  const auto words_at = [&](std::uint32_t position) { return other.cases[position].words; };
  std::vector<std::optional<std::uint32_t>> matches(cases.size());
  for (std::size_t position = 0; position < cases.size(); ++position) {
    std::array<std::uint32_t, 4> words = cases[position].words;
    for (std::uint32_t& word : words) word = theirs[word];
    // Two runs of one job list the same cases in the same order, which needs no search.
    if (position < other.cases.size() && other.cases[position].words == words) {
      matches[position] = position;
      continue;
    }
    if (sorted.empty()) sorted = other.by_words();
    const auto found = std::ranges::lower_bound(sorted, words, {}, words_at);
    if (found != sorted.end() && words_at(*found) == words) matches[position] = *found;
  }
  return matches;
}

std::uint32_t SavedResult::number_of(const std::string& text, std::uint32_t guess) {
  if (texts_[guess] == text) return guess;
  const auto entry = numbers_.try_emplace(text, texts_.size());
  if (entry.second) texts_.push_back(text);
  return entry.first->second;
}

std::vector<std::uint32_t> SavedResult::by_words() const {
  // The keys are copied, since reaching into the cases would take most of the time.
  std::vector<std::tuple<std::uint64_t, std::uint64_t, std::uint32_t>> keys;
  keys.reserve(cases.size());
  const auto pair = [](std::uint64_t high, std::uint64_t low) { return high << 32U | low; };
  for (const Case& one : cases)
    keys.emplace_back(pair(one.words[0], one.words[1]), pair(one.words[2], one.words[3]),
                      keys.size());
  std::sort(keys.begin(), keys.end());
  std::vector<std::uint32_t> positions;
  positions.reserve(keys.size());
  for (const auto& key : keys) positions.push_back(std::get<2>(key));
  return positions;
}

}  // namespace knightwalk
