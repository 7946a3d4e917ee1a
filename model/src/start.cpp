#include "knightwalk/model/start.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/base/sums.hpp"
#include "knightwalk/model/parse.hpp"
#include "model/src/mixture_text.hpp"

namespace knightwalk {

using namespace model_detail;

namespace {

bool is_chess_square(std::string_view word) {
  return word.size() >= 2 && word.front() >= 'a' && word.front() <= 'z' &&
         word.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

Cell chess_square_on(const Model& model, Cell from_bottom) {
  const int rows = model.extent()[0];
  const int cols = model.extent()[1];
  if (from_bottom.row < rows && from_bottom.col < cols)
    return {rows - 1 - from_bottom.row, from_bottom.col};
  const auto file = [](int col) { return static_cast<char>('a' + std::min(col, 25)); };
  throw BadInput(fmt::format("start {}{} is off the {} board; choose a square from a1 to {}{}",
                             file(from_bottom.col), from_bottom.row + 1, model.name(),
                             file(cols - 1), rows));
}

}  // namespace

Start Start::mixture(std::vector<Part> parts) {
  double sum = 0;
  for (const Part& part : parts) {
    if (!part.start.is_fixed())
      throw BadInput("a part of a mixture must be one cell or state; list each with its weight");
    const double weight = part.weight / part.divisor;
    if (!(part.divisor > 0) || (part.weight != 0 && !(weight >= kLeastChance && weight <= 1e18))) {
      throw BadInput(fmt::format("a part of the mixture weighs {}; give 0, or from {} to 1e18",
                                 part.weight_text(), kLeastChance));
    }
    sum += weight;
  }
  const auto is_whole = [](const Part& part) {
    return part.divisor == 1 && part.weight == std::floor(part.weight);
  };
  // A float32 is no nearer than this. Scaling any other sum would hide a forgotten part.
  if (sum == 0 || (std::abs(sum - 1) > 1e-6 && !std::ranges::all_of(parts, is_whole))) {
    throw BadInput(fmt::format(
        "the weights of the mixture sum to {:.7g}; let them sum to 1, with fractions such as 1/3 "
        "if need be, or give whole numbers, which are scaled",
        sum));
  }
  std::ranges::sort(parts, {}, &Part::start);
  if (std::ranges::adjacent_find(parts, {}, &Part::start) != parts.end())
    throw BadInput("the mixture lists a start twice; give each one weight");
  std::erase_if(parts, [](const Part& part) { return part.weight == 0; });
  sum = pairwise_sum(0, parts.size(),
                     [&](std::size_t i) { return parts[i].weight / parts[i].divisor; });
  for (Part& part : parts) part.chance = part.weight / part.divisor / sum;
  Start start = parts.front().start;
  if (parts.size() > 1) start.parts_ = std::make_shared<const std::vector<Part>>(std::move(parts));
  return start;
}

std::span<const Start::Part> Start::parts() const {
  return parts_ ? *parts_ : std::span<const Part>();
}

void Start::add_to(Fingerprint& hash) const {
  hash.add(uniform_ ? -1 : cell_.row).add(cell_.col);
  if (coordinates_ == 3) hash.add(cell_.layer);
  for (const Part& part : parts()) {
    part.start.add_to(hash);
    hash.add(part.weight_text());
  }
}

std::strong_ordering Start::compare_as_mixtures(const Start& other) const {
  const auto rank = [](const Start& start) {
    return std::pair(start.uniform_, start.is_mixture());
  };
  if (rank(*this) != rank(other) || parts_ == other.parts_) return rank(*this) <=> rank(other);
  // The bits of numbers above 0 are ordered as the numbers are.
  const auto key = [](const Part& part) {
    return std::tuple(part.start, std::bit_cast<std::uint64_t>(part.weight),
                      std::bit_cast<std::uint64_t>(part.divisor));
  };
  return std::lexicographical_compare_three_way(
      parts_->begin(), parts_->end(), other.parts_->begin(), other.parts_->end(),
      [&](const Part& a, const Part& b) { return key(a) <=> key(b); });
}

std::string Start::Part::weight_text() const {
  return divisor == 1 ? fmt::to_string(weight) : fmt::format("{}/{}", weight, divisor);
}

std::string to_string(const Start& start) {
  if (start.is_mixture())
    return mixture_text(start, [](const Start& part) { return to_string(part); });
  return start.is_uniform() ? "uniform" : to_string(start.cell(), start.coordinates());
}

StartRule StartRule::parse(std::string_view text) {
  const std::string word = folded(text);
  if (word == "all") return all();
  if (word == "center" || word == "centre") return center();
  if (word == "corner") return {0, 0};
  if (word == "uniform") return Start::uniform();
  if (is_chess_square(word)) {
    const auto rank = parse_count(word.substr(1), "the rank of a chess square", 1, kMaxSide);
    return {Kind::chess_square, {static_cast<int>(rank) - 1, word.front() - 'a'}};
  }
  if (word.find(',') != std::string::npos) return parse_start(text);
  throw BadInput(fmt::format(
      "unknown start {}; give ROW,COL, a chess square such as a1, corner, center, uniform or all",
      in_quotes(text)));
}

std::optional<Start> StartRule::on(const Model& model) const {
  if (kind_ == Kind::all) return std::nullopt;
  Start start = start_;
  if (kind_ == Kind::center) start = model.middle();
  if (kind_ == Kind::chess_square) start = chess_square_on(model, start_.cell());
  model.require_start(start);
  return start;
}

std::string StartRule::text(const Model& model) const {
  if (kind_ == Kind::given)
    return start_.is_fixed() ? quoted_if_needed(model.start_text(start_))
                             : model.start_text(start_);
  if (kind_ != Kind::chess_square) return kind_ == Kind::all ? "all" : "center";
  return fmt::format("{:c}{}", 'a' + start_.cell().col, start_.cell().row + 1);
}

}  // namespace knightwalk
