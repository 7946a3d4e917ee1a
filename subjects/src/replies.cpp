#include "knightwalk/subjects/replies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <regex>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/text.hpp"
#include "subjects/src/tokens.hpp"

namespace knightwalk {

using namespace subjects_detail;

namespace {

/// The length of the number in groups of three that begins the text, up to any decimal point.
std::size_t grouped_length(std::string_view text) {
  const auto digits_at = [&](std::size_t at) {
    return std::min(text.find_first_not_of("0123456789", at), text.size()) - at;
  };
  const std::size_t first = digits_at(0);
  std::size_t length = first;
  while (length < text.size() && text[length] == ',' && digits_at(length + 1) == 3) length += 4;
  return first - 1 < 3 && text[0] != '0' && length > first ? length : 0;
}

/// Removes the commas that surely group thousands, as in 4,487.9 and 1,234,567. In a
/// count, so does that of 4,487.
std::string without_grouping(std::string text, bool has_counts = false) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at > 0 && (is_digit(text[at - 1]) || text[at - 1] == '.' || text[at - 1] == ',')) continue;
    const std::size_t length = grouped_length(std::string_view(text).substr(at));
    const bool has_decimals = text[at + length] == '.' && is_digit(text[at + length + 1]);
    if (length < (has_counts ? 1 : 8) && !has_decimals) continue;
    std::string digits = text.substr(at, length);
    std::erase(digits, ',');
    text.replace(at, length, digits);
  }
  return text;
}

bool is_infinite(std::string_view text) {
  const std::vector<std::string> words = split(text, " \t\r:=+-.%");
  return !words.empty() &&
         (words.back() == "inf" || words.back() == "infinity" || words.back() == "\u221E");
}

/// Otherwise 37,5% would read as the numbers 37 and 5%.
std::string with_decimal_points(const std::string& line) {
  static const std::regex percentage(R"((\d),(\d{1,17} ?%))");
  return std::regex_replace(line, percentage, "$1.$2");
}

/// A simulator's sentence, word by word.
class ReplySentence {
 public:
  ReplySentence(const std::string& line, const RunRequest& run)
      : run_(&run),
        is_total_(run.problem.quantity().is_total()),
        tokens_(tokens_of(without_grouping(with_decimal_points(line), !is_total_))) {}

  [[nodiscard]] std::vector<std::string> results() const {
    std::vector<std::string> found{share_of_the_walks()};
    if (found.front().empty()) found.front() = sole_result();
    if (found.front().empty()) return {};
    for (std::size_t at = 0; at + 4 < tokens_.size() && found.size() == 1; ++at) {
      if (is(at, {"[", "("}) && is(at + 2, {",", ";", "to"}) && is(at + 4, {"]", ")"}) &&
          value_at(at + 1) <= value_of(found[0]) && value_of(found[0]) <= value_at(at + 3))
        found.insert(found.end(), {tokens_[at + 1].text, tokens_[at + 3].text});
    }
    return found;
  }

 private:
  /// An index before the first token has wrapped around, and so is past the last.
  [[nodiscard]] bool is(std::size_t at, std::initializer_list<std::string_view> words) const {
    return at < tokens_.size() && std::ranges::count(words, folded(tokens_[at].text)) > 0;
  }
  [[nodiscard]] static double value_of(const std::string& text) {
    return parse_probability(text).value_or(std::nan("")).to_double();
  }
  [[nodiscard]] double value_at(std::size_t at) const { return value_of(tokens_[at].text); }
  [[nodiscard]] bool is_walks(std::size_t at) const {
    return value_at(at) == static_cast<double>(run_->walks);
  }

  /// Empty unless the sentence says "375 of 1000" or "375 out of 1000", and only once.
  [[nodiscard]] std::string share_of_the_walks() const {
    std::vector<std::string> shares;
    for (std::size_t at = 2; at < tokens_.size() && !is_total_; ++at) {
      const Token& count = tokens_[at - (at > 2 && is(at - 2, {"out"}) ? 3 : 2)];
      if (is_walks(at) && is(at - 1, {"of"}) && count.is_whole_number())
        shares.push_back(fmt::format("{}/{}", count.text, run_->walks));
    }
    return shares.size() == 1 ? shares.front() : "";
  }

  /// Whether the words around a number show it to be part of the request, or a margin of error. Its
  /// value alone does not, since all the walks may survive.
  [[nodiscard]] bool is_no_result(std::size_t at) const {
    const std::size_t label = at - (is(at - 1, {":", "="}) ? 2 : 1);
    if (is_walks(at) && is(label, {"of", "in", "from", "over", "after", "with", "ran", "played",
                                   "walks", "trials", "runs", "samples", "simulations"}))
      return true;
    return std::isnan(value_at(at)) || is(at + 1, {"ci", "confidence"}) ||
           is(label, {"n", "k", "row", "col", "start", "seed", "\u00B1"}) ||
           (is(at - 1, {"-"}) && is(at - 2, {"/", "+"})) ||
           (!is_total_ && is(at + 1, {"step", "steps", "move", "moves"}));
  }

  [[nodiscard]] std::string sole_result() const {
    std::string rest;
    int depth = 0;
    int labelled = 0;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (is(at, {"(", "["})) depth += 1;
      if (is(at, {")", "]"})) depth -= 1;
      const bool is_number = tokens_[at].is_number();
      const bool is_left_out = is_number && (depth > 0 || is_no_result(at));
      if (is_number && !is_left_out && is(at - 1, {":", "=", "is"})) ++labelled;
      rest += is_left_out ? "_ " : tokens_[at].text + ' ';
    }
    // In "mean: 41.7, deviation: 20.1" the last number is not the result.
    return labelled > 1 ? "" : answer_in(rest, run_->problem.quantity());
  }

  const RunRequest* run_;
  bool is_total_;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<std::string> results_in(const std::string& sentence, const RunRequest& run) {
  return ReplySentence(sentence, run).results();
}

std::string answer_in(const std::string& line, const Quantity& quantity) {
  if (parse_probability(line)) return line;
  const std::vector<Token> tokens = tokens_of(quantity.is_total() ? without_grouping(line) : line);
  std::vector<std::string> all;
  std::vector<std::string> fractional;
  std::string labelled;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].is_number()) continue;
    all.push_back(tokens[at].text);
    if (!tokens[at].is_whole_number()) fractional.push_back(all.back());
    labelled = at > 0 && tokens[at - 1].is_one_of({":", "=", "is"}) ? all.back() : "";
  }
  if (quantity.is_total() && fractional.empty() && is_infinite(line)) return line;
  const auto is_word = [](const Token& token) { return token.kind == Token::Kind::word; };
  const auto is_the_first = [&](const std::string& text) {
    return parse_probability(text) == parse_probability(fractional.front());
  };
  std::string answer = all.size() == 1 ? all.front() : labelled;
  if (answer.empty() && !fractional.empty() && std::any_of(tokens.begin(), tokens.end(), is_word) &&
      std::all_of(fractional.begin(), fractional.end(), is_the_first))
    answer = fractional.front();
  // A program that says so has failed, whatever number it gives beside that.
  const auto is_failure = [](const Token& token) {
    const std::string word = folded(token.text);
    return word.ends_with("error") || word.ends_with("exception") || word == "nan";
  };
  return !answer.empty() && std::none_of(tokens.begin(), tokens.end(), is_failure) ? answer : line;
}

bool is_not_finite(std::string_view text) {
  const std::vector<std::string> words = split(text, " \t\r:=+-.%");
  return is_infinite(text) ||
         (!words.empty() && (words.back() == "nan" || words.back().starts_with("nan(")));
}

std::optional<Probability> value_in(std::string_view answer, const Quantity& quantity) {
  if (!quantity.is_total()) {
    const std::optional<Probability> value = parse_probability(answer);
    return value || !is_not_finite(answer) ? value : std::nan("");
  }
  const std::string text = without_grouping(folded(answer));
  if (is_infinite(text)) return text.find("-inf") != std::string::npos ? -HUGE_VAL : HUGE_VAL;
  if (is_not_finite(text)) return std::nan("");
  const std::string_view size =
      std::string_view(text).substr(text.find_first_of("+-") == 0 ? 1 : 0);
  if (text.ends_with('%') || grouped_length(size) == size.size()) return std::nullopt;
  return parse_probability(text);
}

std::string_view usual_forms(const Quantity& quantity) {
  return quantity.is_total() ? "4487.9, 4.4879e3, 85/13 or inf, and neither as 4,487 nor with %"
                             : "0.0625, 6.25e-2, 6.25% or 1/16";
}

int last_place_of(std::string_view answer) {
  const std::string ungrouped = without_grouping(std::string(answer));
  answer = ungrouped;
  int place = 0;
  bool is_after_point = false;
  bool has_more_than_units = false;
  bool has_exponent = false;
  int whole_digits = 0;
  for (std::size_t at = 0; at < answer.size(); ++at) {
    const char letter = answer[at];
    if (letter == '/') return kExactPlace;
    if (letter == 'e' || letter == 'E' || letter == 'd' || letter == 'D') {
      int exponent = 0;
      answer.remove_prefix(at + (answer.substr(at + 1).starts_with('+') ? 2 : 1));
      if (std::from_chars(answer.data(), answer.data() + answer.size(), exponent).ec != std::errc())
        return kExactPlace;
      place += std::clamp(exponent, kExactPlace, -kExactPlace / 2);
      has_exponent = exponent != 0;
      break;
    }
    has_more_than_units |= is_digit(letter) && letter != '0' && is_after_point;
    if (is_digit(letter) && is_after_point) --place;
    if (is_digit(letter) && !is_after_point && (whole_digits > 0 || letter != '0')) ++whole_digits;
    is_after_point |= letter == '.' || letter == ',';
  }
  if (answer.find('%') != std::string_view::npos) place -= 2;
  // A bare 0 or 1.0 shows no rounding, and must not stand for half of all probabilities.
  constexpr int kUsualPlace = -5;
  const bool is_bare = place > -2 && !has_more_than_units && !has_exponent && whole_digits < 2;
  return is_bare ? kUsualPlace : std::max(place, kExactPlace);
}

RunReply counted_reply(const std::string& text, std::uint64_t walks) {
  std::uint64_t survivors = 0;
  // A double would lose the last digits of a large count.
  const auto whole = std::from_chars(text.data(), text.data() + text.size(), survivors);
  if (whole.ec == std::errc() && whole.ptr == text.data() + text.size())
    return RunReply::of({walks, survivors});
  const double sum = parse_probability(text).value_or(std::nan("")).to_double();
  if (sum >= 0 && sum < 0x1p63 && sum == std::floor(sum))
    return RunReply::of({walks, static_cast<std::uint64_t>(sum)});
  return {sum / static_cast<double>(walks)};
}

RunReply of_survivors(const RunReply& lost, std::uint64_t walks) {
  const auto rest = [](Probability share) { return 1 - share.to_double(); };
  RunReply reply = lost.survivors && *lost.survivors <= walks
                       ? RunReply::of({walks, walks - *lost.survivors})
                       : RunReply{rest(lost.estimate)};
  if (lost.interval) reply.interval = {rest(lost.interval->high), rest(lost.interval->low)};
  return reply;
}

void require_kind_of_reply(std::optional<ReplyKind> kind, const Quantity& quantity) {
  if (quantity.is_total() && kind.value_or(ReplyKind::estimate) != ReplyKind::estimate)
    throw BadInput("with a `reward`, a simulator replies with its mean; leave out `reply`");
}

Band as_probabilities(Band ends, std::uint64_t walks) {
  if (!(std::max(ends.low, ends.high) > 2.0)) return ends;
  return {ends.low.to_double() / static_cast<double>(walks),
          ends.high.to_double() / static_cast<double>(walks)};
}

std::string impossible_estimate(const RunReply& reply, std::uint64_t walks, const Case& problem,
                                const SolverNotes& notes) {
  if (reply.survivors > walks)
    return fmt::format("a count of {}, which is above its {}", grouped(*reply.survivors),
                       counted(walks, "walk"));
  if (std::isnan(reply.estimate.mantissa()))
    return notes.answer_text(problem, reply.estimate) + ", which is no finite number";
  if (const Quantity& quantity = problem.quantity(); quantity.is_total()) {
    const std::string mean = "a mean of " + to_string(reply.estimate, 6);
    if (!reply.estimate.is_finite()) return mean + ", which is no finite number";
    if (reply.estimate < 0.0 && quantity.reward().least() == 0)
      return mean + ", though no reward is negative";
    return {};
  }
  if (reply.estimate.mantissa() >= 0 && std::isfinite(reply.estimate.mantissa())) return {};
  return fmt::format("an estimate of {}, which is no probability", to_string(reply.estimate, 6));
}

std::string impossible_interval(const RunReply& reply) {
  if (!reply.interval || reply.interval->low <= reply.interval->high) return {};
  const Band ends = *reply.interval;
  return fmt::format(
      "the interval {} to {}, {}", to_string(ends.low, 6), to_string(ends.high, 6),
      ends.low > ends.high ? "whose ends are swapped" : "of which an end is no number");
}

void ReplyDigits::add(const RunReply& reply) {
  constexpr int kMostDigits = 13;  // Beyond these lies the noise of dividing a percentage.
  if (reply.survivors || reply.estimate.is_zero()) return;
  const Probability size = abs(reply.estimate);
  const auto decade = static_cast<std::int64_t>(std::floor(size.log10() + 1e-13));
  double scaled = (size / times_power_of_ten(1, decade)).to_double();
  int digits = 1;
  for (; digits < kMostDigits && std::abs(scaled - std::round(scaled)) > 1e-14 * scaled; ++digits)
    scaled *= 10;
  digits_ = std::max(digits_, digits);
  decimals_ =
      static_cast<int>(std::clamp<std::int64_t>(digits - 1 - decade, decimals_, 1'000'000'000));
}

Probability ReplyDigits::rounding(Probability estimate) const {
  std::int64_t place = -decimals_;
  if (!estimate.is_zero())
    place =
        std::max(place, static_cast<std::int64_t>(std::floor(abs(estimate).log10())) + 1 - digits_);
  return times_power_of_ten(5, place - 1);
}

bool ReplyDigits::is_count(const RunReply& reply, std::uint64_t walks) const {
  if (reply.survivors || reply.estimate.is_zero()) return true;
  const double count = reply.estimate.to_double() * static_cast<double>(walks);
  // The estimate may have passed through a float.
  const double slack =
      rounding(reply.estimate).to_double() * static_cast<double>(walks) + 0x1p-23 * count;
  return count > 0.5 && count <= static_cast<double>(walks) &&
         std::abs(count - std::round(count)) <= slack;
}

std::uint64_t nearest_count(const RunReply& reply, std::uint64_t walks) {
  if (reply.survivors) return *reply.survivors;
  return static_cast<std::uint64_t>(
      std::round(std::min(reply.estimate.to_double(), 1.0) * static_cast<double>(walks)));
}

}  // namespace knightwalk
