#include "sim/src/steppers/board.hpp"
#include "sim/src/steppers/board_weights.hpp"
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <numeric>
#include <utility>

namespace knightwalk::sim_detail {

namespace {

double cells_within(const Problem& problem, Start start, std::int64_t steps) {
  return BoardReach(problem.board, problem.moves, {&start, 1}).cells_within(steps);
}

}  // namespace

Window::Window(const Problem& problem)
    : problem_{problem.board, problem.moves, scope_of(problem), problem.steps} {
  const BoardReach reach(problem.board, problem.moves, {&problem_.start, 1});
  rows_ = reach.rows.within(problem.steps);
  cols_ = reach.cols.within(problem.steps);
  // A move that is longer than the window leaves it from anywhere, as one of just that length does.
  for (const Move& move : problem.moves.list()) {
    row_margin_ = std::clamp(std::abs(move.rows), row_margin_, rows_.size());
    col_margin_ = std::clamp(std::abs(move.cols), col_margin_, cols_.size());
  }
  // NOLINTNEXTLINE(*-prefer-member-initializer): it needs the margin that the loop finds.
  stride_ = cols_.size() + 2 * col_margin_;
  for (const Move& move : problem.moves.list()) {
    offsets_.push_back(std::clamp(move.rows, -row_margin_, row_margin_) * stride_ +
                       std::clamp(move.cols, -col_margin_, col_margin_));
  }
  open_.resize(static_cast<std::size_t>(rows_.size() + 2 * row_margin_) * stride_);
  for (int row = rows_.first; row < rows_.end; ++row) {
    for (int col = cols_.first; col < cols_.end; ++col)
      open_[place({row, col})] = problem.board.is_blocked({row, col}) ? 0 : 1;
  }
}

Start Window::scope_of(const Problem& problem) {
  const double midway = cells_within(problem, problem.start, problem.steps / 2);
  return 2 * midway >= static_cast<double>(problem.board.cells()) ? Start::uniform()
                                                                  : problem.start;
}

double Window::places_for(const Problem& problem) {
  return cells_within(problem, scope_of(problem), problem.steps);
}

namespace {

/// Without drift the guide's shape changes ever more slowly, so eight step counts have a level
/// each, and then four do in each doubling. With drift, one step more can make a cell far worse
/// than its neighbour, so there are eight times as many.
int level_bits_for(const Moves& moves) {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  for (const Move& move : moves.list()) {
    rows += std::int64_t{move.rows} * move.weight;
    cols += std::int64_t{move.cols} * move.weight;
  }
  return rows == 0 && cols == 0 ? 3 : 6;
}

/// A level holds the fewest steps that it serves, and who survives more survives those.
std::size_t guide_level(std::int64_t steps_left, int bits) {
  const auto steps = static_cast<std::uint64_t>(steps_left);
  const int dropped = std::max(0, static_cast<int>(std::bit_width(steps)) - bits);
  return (static_cast<std::size_t>(dropped) << (bits - 1)) + (steps >> dropped);
}

Guide::Code code_of(Probability chance) {
  // No chance is below 2^-28 for each of 1e6 steps.
  constexpr std::int64_t kBias = (1 << 25) - 2;
  if (chance.is_zero()) return 0;
  int exponent = 0;
  const double fraction = 2 * std::frexp(chance.mantissa(), &exponent) - 1;
  // Rounded to the nearest, so that chances next to 1 are all alike.
  return (static_cast<Guide::Code>(chance.exponent() + exponent + kBias) << Guide::kMantissaBits) +
         static_cast<Guide::Code>(std::round(fraction * (1U << Guide::kMantissaBits)));
}

}  // namespace

Guide Guide::flat(const Window& window) {
  Guide guide;
  guide.levels_.emplace_back(window.open().begin(), window.open().end());
  return guide;
}

Guide Guide::by_mesh(const BoardStepper& stepper, const Window& window, const Progress& progress) {
  // So many take even the rarest move that none is ever missed, which would put a 0 in the guide.
  constexpr double kTakers = 4096;
  const Problem& problem = window.problem();
  const Steps steps{problem.steps};
  const double odds = BoardSpread::longest_odds(stepper.model());
  const Block block{{.method = 0}, {&problem.start, 1}, static_cast<std::uint64_t>(kTakers * odds), &steps};
  BoardMesh mesh(stepper, block);
  const BoardReach reach(problem.board, problem.moves, block.starts);
  Guide guide = flat(window);
  const int bits = guide.level_bits_ = level_bits_for(problem.moves);
  for (std::int64_t step = 1; guide_level(problem.steps, bits) >= guide.levels(); ++step) {
    progress(0);
    mesh.advance_to(step, 1, progress);
    if (guide_level(step, bits) < guide.levels()) continue;
    std::vector<Code>& codes = guide.levels_.emplace_back(window.open().size());
    const Span rows = reach.rows.within(problem.steps - step);
    const Span cols = reach.cols.within(problem.steps - step);
    for (int row = rows.first; row < rows.end; ++row) {
      for (int col = cols.first; col < cols.end; ++col)
        codes[window.place({row, col})] = code_of(mesh.from(Cell{row, col}));
    }
  }
  return guide;
}

std::size_t Guide::level_for(std::int64_t steps_left) const {
  return std::min(guide_level(steps_left, level_bits_), levels_.size() - 1);
}

namespace {

constexpr unsigned kCodeBits = Guide::kMantissaBits;

/// Makes each code's exponent a small one, counted from `range` below the best. A place that is
/// worse than that counts as only that much worse.
void scale_to_the_best(std::span<Guide::Code> codes, Guide::Code range) {
  const Guide::Code best = *std::max_element(codes.begin(), codes.end()) >> kCodeBits;
  for (Guide::Code& code : codes) {
    if (code == 0) continue;
    code = (1 + range - std::min(range, best - (code >> kCodeBits))) << kCodeBits |
           code % (1U << kCodeBits);
  }
}

double value_of_scaled(std::uint64_t code) {
  const std::uint64_t mantissa = 1U << kCodeBits | code % (1U << kCodeBits);
  return code == 0 ? 0 : static_cast<double>(mantissa << (code >> kCodeBits));
}

}  // namespace

Proposal::Proposal(Window window, Guide guide)
    : window_(std::move(window)),
      guide_(std::move(guide)),
      table_(window_.offsets().size()),
      rows_(guide_.levels()),
      codes_(window_.offsets().size()),
      chances_(codes_.size()) {
  forget_rows();
}

void Proposal::forget_rows() {
  for (std::vector<std::uint32_t>& rows : rows_) rows.assign(window_.open().size(), 0);
  row_of_codes_.clear();
  table_.clear();
  // Row 0 stands for none.
  table_.add_row(std::array{1.0}, [](std::size_t) { return Outcome{}; });
}

std::uint32_t Proposal::make_row(std::size_t level, std::uint32_t place) {
  const std::span<const std::uint32_t> offsets = window_.offsets();
  for (std::size_t move = 0; move < offsets.size(); ++move)
    codes_[move] = guide_.at(level, place + offsets[move]);
  scale_to_the_best(codes_, 24);
  const auto [entry, is_new] = row_of_codes_.try_emplace(codes_);
  if (!is_new) return entry->second;

  const auto guide_of = [&](std::size_t move) { return value_of_scaled(codes_[move]); };
  const Moves& moves = window_.problem().moves;
  for (std::size_t move = 0; move < offsets.size(); ++move)
    chances_[move] = moves.list()[move].weight * guide_of(move);
  const double sum = std::accumulate(chances_.begin(), chances_.end(), 0.0);
  if (sum == 0)
    return entry->second = table_.add_row(std::array{1.0}, [](std::size_t) { return Outcome{}; });
  const double mean = sum / static_cast<double>(moves.total_weight());
  return entry->second = table_.add_row(chances_, [&](std::size_t move) {
    return Outcome{mean / guide_of(move), offsets[move]};
  });
}

void Proposal::draw_uniform_starts(std::int64_t steps, std::span<std::uint32_t> places,
                                   std::span<double> weights, RandomWords& random) {
  const std::size_t level = guide_.level_for(steps);
  if (level == 0) {
    for (std::uint32_t& place : places) place = window_.any_open_place(random);
    return;
  }
  if (std::exchange(start_level_, level) != level) {
    Codes codes(window_.open().size());
    for (std::uint32_t place = 0; place < codes.size(); ++place)
      codes[place] = guide_.at(level, place);
    // The sum over 1e8 cells must stay well within 64 bits.
    scale_to_the_best(codes, 20);
    start_sums_.assign(1, 0);
    for (const Guide::Code code : codes)
      start_sums_.push_back(start_sums_.back() + static_cast<std::uint64_t>(value_of_scaled(code)));
  }
  const std::uint64_t sum = start_sums_.back();
  const double mean =
      static_cast<double>(sum) / static_cast<double>(window_.problem().board.open_cells());
  for (std::size_t i = 0; i < places.size(); ++i) {
    // If no walk can survive, any open cell will do.
    if (sum == 0) {
      places[i] = window_.any_open_place(random);
      continue;
    }
    const auto next = std::upper_bound(start_sums_.begin(), start_sums_.end(), random.below(sum));
    places[i] = static_cast<std::uint32_t>(next - start_sums_.begin() - 1);
    weights[i] = mean / static_cast<double>(*next - *std::prev(next));
  }
}

void Proposal::step(std::int64_t steps_left, std::span<std::uint32_t> places,
                    std::span<double> weights, RandomWords& random) {
  constexpr std::size_t kMostBytes = 1U << 26U;
  if (table_.bytes() > kMostBytes) forget_rows();
  const std::size_t level = guide_.level_for(steps_left);
  std::uint32_t* const rows = rows_[level].data();
  // A copy stays in registers.
  RandomWords words = random;
  for (std::size_t i = 0; i < places.size();) {
    const auto slots = table_.view();
    for (; i < places.size() && rows[places[i]] != 0; ++i) {
      const Outcome& outcome = slots.draw(rows[places[i]], words.next());
      places[i] += outcome.offset;
      weights[i] *= outcome.factor;
    }
    if (i < places.size()) rows[places[i]] = make_row(level, places[i]);
  }
  random = words;
}

void BoardWeightedCrowd::begin(const Block& block, std::uint64_t group, std::size_t walks,
                               std::int64_t horizon) {
  if (group == 0) {
    const Problem longest{stepper_->board(), stepper_->moves(), block.start(), block.steps->last()};
    if (proposal_ && !proposal_->window().serves(longest)) proposal_.reset();
    if (!proposal_) {
      Window window(longest);
      Guide guide = steering_ == Steering::guide
                        ? Guide::by_mesh(*stepper_, window, [&](double) { block.progress(0); })
                        : Guide::flat(window);
      proposal_.emplace(std::move(window), std::move(guide));
    }
  }
  random_ = RandomWords(block.key, group);
  walks_ = walks;
  steps_in_recent_ = 0;
  recent_.fill(1);
  earlier_.clear();
  const std::span places(places_.data(), walks);
  if (block.start().is_uniform()) {
    proposal_.value().draw_uniform_starts(horizon, places, recent_, random_);
  } else {
    std::ranges::fill(places, proposal_.value().window().place(block.start().cell()));
  }
}

bool BoardWeightedCrowd::step(std::int64_t steps_left) {
  if (steps_in_recent_ == Proposal::kStepsInADouble && !fold()) return false;
  ++steps_in_recent_;
  proposal_.value().step(steps_left, std::span(places_).first(walks_), recent_, random_);
  return true;
}

bool BoardWeightedCrowd::fold() {
  if (earlier_.empty()) earlier_.assign(walks_, 1.0);
  steps_in_recent_ = 0;
  bool any = false;
  for (std::size_t i = 0; i < walks_; ++i) {
    if (recent_[i] == 0) continue;
    earlier_[i] *= std::exchange(recent_[i], 1);
    any = true;
  }
  return any;
}

Cost BoardWeightedCrowd::cost(const Workload& work, Steering steering) {
  const Problem problem = longest_problem(work);
  const double places = Window::places_for(problem);
  Cost guide{4e-9 * places, 9 * places};
  if (steering == Steering::guide) {
    const Start scope = Window::scope_of(problem);
    guide = BoardMesh::cost(work, {&scope, 1});
    // Each level has a code and the name of a row for every place.
    const std::size_t levels = 1 + guide_level(problem.steps, level_bits_for(problem.moves));
    guide.bytes += static_cast<double>(levels) * places * 2 * sizeof(Guide::Code);
  }
  // A thread keeps its guide from run to run.
  return {1e-6 + work.walks * (2 + work.steps()) * 2e-9 + guide.seconds / kEvenRuns, guide.bytes};
}

}  // namespace knightwalk::sim_detail
