#include "validate/src/check/failure_patterns.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/model/chunks.hpp"
#include "validate/src/bug_variants.hpp"

namespace knightwalk::validate_detail {
namespace {

/// Whether `value` accounts for nearly all of what is wrong with the answer, or is right where that
/// is.
bool explains(Probability value, const CheckedCase& checked) {
  if (!checked.got.is_finite() || !value.is_finite()) return value == checked.got;
  if (!checked.expected.is_finite()) return abs(value - checked.got) <= abs(value) * 1e-6;
  const Probability unit =
      std::max({checked.scale.value_or(abs(checked.expected)), abs(checked.got), abs(value)});
  if (unit.is_zero()) return true;
  const auto distance = [&](Probability a, Probability b) {
    return std::abs((a / unit).to_double() - (b / unit).to_double());
  };
  const double error = distance(checked.got, checked.expected);
  return distance(value, checked.got) <= (checked.passed ? 2 * error + 1e-6 : 1e-3 * error);
}

/// The fewest significant digits that hold the value.
int digits_of(double value) {
  int digits = 1;
  while (digits < 17 &&
         parse_probability(fmt::format("{:.{}g}", value, digits)) != Probability(value))
    ++digits;
  return digits;
}

/// The order of the sums changes a float's last bits, so no one solver stands for them all. It may
/// be printed with all the digits of a double, or with only those that tell it from the next float.
bool look_like_floats(const std::vector<CheckedCase>& sample) {
  bool has_all_digits = false;
  for (const CheckedCase& checked : sample) {
    if (checked.passed && !checked.got.is_finite()) continue;
    const double got = std::abs(checked.got.to_double());
    const Probability size = checked.scale.value_or(abs(checked.expected));
    if (!checked.got.is_finite() || !size.is_finite() || got > 1e38 ||
        abs(checked.got - checked.expected) >= size * 1e-5 + 1e-42)
      return false;
    const auto nearest = static_cast<double>(static_cast<float>(got));
    const int digits = digits_of(got);
    if (std::abs(nearest - got) > 1e-8 * got &&
        fmt::format("{:.{}g}", nearest, digits) != fmt::format("{:.{}g}", got, digits))
      return false;
    // Any six digits are those of some float, so it takes more, or a value that is lost.
    has_all_digits |= !checked.passed && (digits > 7 || !checked.right_digits);
  }
  return has_all_digits;
}

struct Candidate {
  LikelyMistake mistake;
  std::optional<Bug> bug;
  std::vector<Faulty> variants;
  /// Longer cases are too slow to redo under it, and are left out.
  Horizon longest = Horizon::ever();
};

std::vector<Candidate> candidates(const Model& model) {
  std::vector<Candidate> all;
  for (const auto& bug : kBugs) {
    // early_end() finds these two, whatever their limit.
    if (bug.value != Bug::step_cap && bug.value != Bug::early_stop)
      all.push_back({planted_mistake(bug.value), bug.value, variants_of(bug.value, model)});
  }
  for (const OtherMistake& other : mistakes_of_totals())
    all.push_back({{std::string(other.name), other.description}, {}, other.variants});
  const Faulty lost = [](const Case& problem) -> Probability {
    return problem.quantity().is_total() ? std::nan("") : 1 - solve(problem).to_double();
  };
  const Faulty nothing_at_first = [](const Case& problem) {
    return problem.horizon() > 0 ? one_step_short(problem) : 0.0;
  };
  all.push_back(
      {{"missing-step", "it takes a step too few"}, {}, {one_step_short, nothing_at_first}});
  all.push_back({{"chance-of-loss", "each answer is 1 - p, the chance of being lost"}, {}, {lost}});
  all.push_back({{"starts-from-one", "the answers fit starts counted from 1, not from 0"},
                 {},
                 starts_from_one()});
  all.push_back(
      {{"late-edge", "the edge is tested only after the last step"}, {}, {ends_on_the_board}, 30});
  return all;
}

/// Whether the mistake gives every answer, of which at least one has failed.
bool fits(const Faulty& faulty, const std::vector<CheckedCase>& sample,
          Horizon longest = Horizon::ever()) {
  bool explains_a_failure = false;
  try {
    for (const CheckedCase& checked : sample) {
      if (checked.problem.horizon() > longest) continue;
      if (!explains(faulty(checked.problem), checked)) return false;
      explains_a_failure |= !checked.passed;
    }
  } catch (const std::invalid_argument&) {
    return false;  // Such as a piece that is left without a move.
  }
  return explains_a_failure;
}

/// The share of the expected value that a finite answer lacks.
double shortfall_of(const CheckedCase& checked) {
  if (!checked.got.is_finite() || checked.expected.is_zero()) return 0;
  return checked.expected.is_finite() ? 1 - (checked.got / checked.expected).to_double() : 1;
}

/// Walks that are cut off and an iteration that is stopped both give the value after some number of
/// steps. A person chooses a round number, and a test of convergence one where little changes.
std::optional<LikelyMistake> early_end(const std::vector<CheckedCase>& sample,
                                       std::size_t failures) {
  const std::span failed(sample.data(), failures);
  const bool are_ever = std::ranges::all_of(
      failed, [](const CheckedCase& checked) { return checked.problem.horizon().is_ever(); });
  const CheckedCase& worst = *std::ranges::max_element(failed, {}, [](const CheckedCase& checked) {
    return checked.got.is_zero() ? 0 : std::abs(shortfall_of(checked));
  });
  if (worst.problem.model.has_rates() || (!are_ever && !worst.problem.quantity().is_total()))
    return std::nullopt;
  std::vector<Probability> values;
  try {
    values = values_by_cap(worst.problem);
  } catch (const TooExpensive&) {
    values.clear();  // A model of one's own may have too many states within reach.
  }
  const std::optional<std::int64_t> cap = roundest_cap(values.size(), [&](std::size_t steps) {
    // Some cap comes near to any one answer.
    return explains(values[steps], worst) &&
           (failures > 1 || abs(values[steps] - worst.got) <= abs(worst.got) * 1e-9);
  });
  LikelyMistake stopped = planted_mistake(Bug::early_stop);
  if (cap && fits(capped_at(*cap), sample)) {
    const Probability change = abs(values[*cap] - values[std::max<std::int64_t>(*cap - 2, 0)]);
    const bool is_round = (*cap + 1) % 50 <= 2;
    if (is_round || !are_ever || !worst.expected.is_finite() || change > abs(worst.expected) * 1e-4)
      return LikelyMistake{planted_mistake(Bug::step_cap).name,
                           "walks are cut off after " + counted(*cap, "step")};
    stopped.description += ", after " + counted(*cap, "round");
    return stopped;
  }
  const auto is_a_little_short = [](const CheckedCase& checked) {
    return shortfall_of(checked) > 0 && shortfall_of(checked) < 1e-3 && !checked.right_digits;
  };
  if (!are_ever || failures < 3 || !std::ranges::all_of(failed, is_a_little_short))
    return std::nullopt;
  stopped.description = "every wrong answer falls a little short, as when " + stopped.description;
  return stopped;
}

std::string size_text(std::pair<int, int> size) {
  return fmt::format("{}x{}", size.first, size.second);
}

/// The roundest number above `below` that is not above `most`.
std::string round_between(Probability below, Probability most) {
  const double decade = std::floor(most.log10());
  if (decade > below.log10()) return fmt::format("1e{:.0f}", decade);
  return to_string(most, 3);
}

}  // namespace

LikelyMistake planted_mistake(Bug bug) {
  return {std::string(name_in(kBugs, bug)), std::string(description_of(bug))};
}

void name_mistakes(Diagnosis& diagnosis, const std::vector<CheckedCase>& failed,
                   const std::vector<CheckedCase>& passed) {
  const auto is_small = [](const CheckedCase& checked) {
    return is_quick_to_redo(checked.problem.model, checked.problem.horizon());
  };
  std::vector<CheckedCase> sample;
  std::copy_if(failed.begin(), failed.end(), std::back_inserter(sample), is_small);
  if (sample.empty()) return;
  const std::size_t failures = sample.size();
  std::copy_if(passed.begin(), passed.end(), std::back_inserter(sample), is_small);

  for (const Candidate& candidate : candidates(sample.front().problem.model)) {
    const auto is_the_one = [&](const Faulty& faulty) {
      return fits(faulty, sample, candidate.longest);
    };
    if (candidate.bug == Bug::single_precision
            ? !look_like_floats(sample)
            : std::ranges::none_of(candidate.variants, is_the_one))
      continue;
    diagnosis.likely_mistakes.push_back(candidate.mistake);
    if (candidate.bug) diagnosis.likely_bugs.push_back(*candidate.bug);
  }
  if (const auto early =
          diagnosis.likely_mistakes.empty() ? early_end(sample, failures) : std::nullopt) {
    diagnosis.likely_mistakes.push_back(*early);
    diagnosis.largest_error.reset();  // More digits would not mend it.
  }
  // A few cases that fit several mistakes point to none.
  if (diagnosis.likely_mistakes.size() > (failures > 2 ? 2U : 1U)) {
    diagnosis.likely_mistakes.clear();
    diagnosis.likely_bugs.clear();
    return;
  }
  // Answers of 0 fit too many other questions.
  if (std::ranges::all_of(failed, &Probability::is_zero, &CheckedCase::got)) return;
  const auto add_first_fit = [&](const std::vector<OtherMistake>& others) {
    const auto found = std::ranges::find_if(
        others, [&](const OtherMistake& other) { return fits(other.variants.front(), sample); });
    if (found == others.end()) return;
    diagnosis.likely_mistakes.push_back(
        {std::string(found->name), found->description, found->remedy});
    diagnosis.largest_error.reset();
  };
  add_first_fit(other_ends(sample.front().problem));
  if (diagnosis.likely_mistakes.empty())
    add_first_fit(other_horizons(sample.front().problem, failures <= 2));
}

bool matches_stale_memo(const Cases& cases, const CheckFailure& failed) {
  const Solver::Upcoming batches = batches_of(cases, {});
  const Solver::BatchFunction answer = planted(Bug::stale_memo).begin(batches);
  while (const std::optional<Batch> batch = batches()) {
    if (!is_quick_to_redo(batch->model, batch->steps.longest()) ||
        !can_plant(Bug::stale_memo, batch->model, {batch->steps.longest(), batch->quantity}))
      return false;
    const Solver::Answers answers = answer(*batch, {});
    for (std::size_t start = 0; start < answers.size(); ++start) {
      for (std::size_t step = 0; step < batch->steps.size(); ++step) {
        if (batch->problem(start, step) != failed.problem) continue;
        return explains(answers[start].values[step], {failed.problem, failed.expected, failed.got});
      }
    }
  }
  return false;
}

void FailurePatterns::add(const CheckedCase& checked) {
  Group& group = checked.passed ? passed_ : failed_;
  const Case& problem = checked.problem;
  // The first eight, and then four of each doubling.
  const auto spacing = std::max<std::uint64_t>(1, std::bit_floor(group.count) / 4);
  if (group.count++ % spacing == 0) group.sample.push_back(checked);
  group.steps.add(problem.horizon());
  const std::array extent = problem.model.extent();
  group.size.add({extent[0], extent[1]});
  group.start.add(problem.start);
  group.any_square |= extent[0] == extent[1];
  group.any_zero |= checked.expected.is_zero();
  group.any_finite |= checked.expected.is_finite();
  if (!checked.expected.is_zero() && !problem.quantity().is_total())
    group.expected.add(checked.expected);
  if (decimals_.any() && (checked.got.is_finite() || !checked.passed)) add_rounding(checked);
  if (checked.passed) return;
  passes_as_written_ &= checked.right_digits.has_value();
  const Probability size = checked.scale.value_or(abs(checked.expected));
  const bool is_relative = checked.got.is_finite() && size.is_finite() && !size.is_zero();
  largest_error_ = std::max(
      largest_error_, is_relative ? (abs(checked.got - checked.expected) / size).to_double() : 1);
}

void FailurePatterns::add_rounding(const CheckedCase& checked) {
  double scale = 1;
  for (int decimals = 0; decimals <= kMostDecimals; ++decimals) {
    const double got = checked.got.to_double() * scale;
    const bool is_round = std::abs(got - std::round(got)) <= 4e-16 * std::abs(got);
    const bool is_near = checked.passed || std::abs(got - checked.expected.to_double() * scale) <=
                                               0.5 + 1e-13 * std::abs(got);
    if (!is_round || !is_near || !checked.got.fits_double()) decimals_.reset(decimals);
    scale *= 10;
  }
}

std::vector<std::string> FailurePatterns::patterns() const {
  if (passed_.count == 0) return {};
  if (!failed_.any_finite) return {"only where the mean is infinite, since a walk may never end"};
  std::vector<std::string> found = patterns_of_size();
  return found.empty() ? patterns_of_cases() : found;
}

std::vector<std::string> FailurePatterns::patterns_of_size() const {
  if (failed_.expected.most && passed_.expected.least && failed_.count > 1) {
    const Probability least_right = *passed_.expected.least;
    if (!failed_.any_zero && *failed_.expected.most < least_right) {
      return {least_right == 1.0
                  ? "in every case that is not exactly 0 or 1"
                  : "in every case below " + round_between(*failed_.expected.most, least_right)};
    }
    if (least_right < 1e-6 && *failed_.expected.least * 1e3 < least_right) {
      return {fmt::format("in every case below {}, and in some above",
                          round_between(*failed_.expected.least, least_right))};
    }
  }
  return {};
}

std::vector<std::string> FailurePatterns::patterns_of_cases() const {
  std::vector<std::string> found;
  const auto& steps = failed_.steps;
  const char letter = failed_.sample.front().problem.model.has_rates() ? 't' : 'k';
  if (steps.least == steps.most &&
      (passed_.steps.least != steps.least || passed_.steps.most != steps.most)) {
    found.push_back(fmt::format("only at {} = {}", letter, to_string(*steps.least)));
  } else if (steps.least > std::max<Horizon>(1, *passed_.steps.least)) {
    found.push_back(fmt::format("only from {} = {} on", letter, to_string(*steps.least)));
  }
  const auto& size = failed_.size;
  if (!failed_.any_square && passed_.any_square) {
    found.emplace_back("only on rectangles");
  } else if (size.least == size.most &&
             (passed_.size.least != size.least || passed_.size.most != size.most)) {
    found.push_back("only on " + size_text(*size.least));
  } else if (size.least > std::max(std::pair(3, 3), *passed_.size.least)) {
    found.push_back(fmt::format("only from {} up", size_text(*size.least)));
  }
  const auto& start = failed_.start;
  if (start.least == start.most &&
      (passed_.start.least != start.least || passed_.start.most != start.most)) {
    const std::string name = failed_.sample.front().problem.model.start_text(*start.least);
    found.push_back("only from the start " +
                    (name == to_string(*start.least) ? name : in_quotes(name)));
  }
  return found;
}

Diagnosis FailurePatterns::diagnosis() const {
  Diagnosis diagnosis{patterns(), {}, {}, {}};
  // An answer of 0 fits many roundings. Five decimals are the usual ones.
  for (int decimals = 0; decimals <= kMostDecimals && diagnosis.rounded_to_decimals.value_or(0) < 5;
       ++decimals) {
    if (decimals_[decimals]) diagnosis.rounded_to_decimals = decimals;
  }
  diagnosis.passes_as_written = passes_as_written_;
  if (diagnosis.rounded_to_decimals) return diagnosis;
  if (largest_error_ < 1e-4) diagnosis.largest_error = largest_error_;
  name_mistakes(diagnosis, failed_.sample, passed_.sample);
  return diagnosis;
}

}  // namespace knightwalk::validate_detail
