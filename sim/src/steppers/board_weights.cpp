#include "sim/src/steppers/board_weights.hpp"

#include <algorithm>
#include <bit>
#include <boost/container_hash/hash.hpp>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "sim/src/random/alias_table.hpp"
#include "sim/src/steppers/board.hpp"

namespace knightwalk::sim_detail {
namespace {

double cells_within(const Problem& problem, std::int64_t steps) {
  return BoardReach(problem.board, problem.moves, {&problem.start, 1}).cells_within(steps);
}

/// From the uniform start if much of the board is reached anyway, so that other starts can use the
/// same guide. No result depends on that.
Problem widened(Problem problem) {
  if (2 * cells_within(problem, problem.steps / 2) >= static_cast<double>(problem.board.cells()))
    problem.start = Start::uniform();
  return problem;
}

/// A chance, as a biased binary exponent above kCodeBits of mantissa. 0 stands for 0.
using Code = std::uint32_t;
constexpr unsigned kCodeBits = 7;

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

Code code_of(Probability chance) {
  // No chance is below 2^-28 for each of 1e6 steps.
  constexpr std::int64_t kBias = (1 << 25) - 2;
  if (chance.is_zero()) return 0;
  int exponent = 0;
  const double fraction = 2 * std::frexp(chance.mantissa(), &exponent) - 1;
  // Rounded to the nearest, so that chances next to 1 are all alike.
  return (static_cast<Code>(chance.exponent() + exponent + kBias) << kCodeBits) +
         static_cast<Code>(std::round(fraction * (1U << kCodeBits)));
}

/// Makes each code's exponent a small one, counted from `range` below the best. A place that is
/// worse than that counts as only that much worse.
void scale_to_the_best(std::span<Code> codes, Code range) {
  const Code best = *std::max_element(codes.begin(), codes.end()) >> kCodeBits;
  for (Code& code : codes) {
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

/// Picks a move in proportion to its chance times the guide where it lands, and multiplies the
/// walk's weight by its true chance over that one. At a dead end the weight becomes 0.
///
/// The guide is roughly the chance to survive the steps that are left. Any guide gives an unbiased
/// estimate if it is above 0 wherever a walk can survive; a better one gives less variance. It
/// covers the rectangle that the walks can reach, with a closed margin around it. The places of
/// that window are numbered so that each move adds a constant.
class Proposal {
 public:
  /// A step changes a weight by less than 2^60, unless it becomes 0, so a double lasts this long.
  static constexpr std::int64_t kStepsInADouble = 16;

  Proposal(const BoardStepper& stepper, Problem problem, Steering steering, const Progress& poll)
      : problem_(std::move(problem)),
        reach_(problem_.board, problem_.moves, {&problem_.start, 1}),
        rows_(reach_.rows.within(problem_.steps)),
        cols_(reach_.cols.within(problem_.steps)),
        // A move longer than the window leaves it from anywhere, as one of just that length does.
        margin_{std::min(margin_for(problem_.moves, 1).row, rows_.size()),
                std::min(margin_for(problem_.moves, 1).col, cols_.size())},
        stride_(cols_.size() + 2 * margin_.col),
        table_(problem_.moves.list().size()) {
    for (const Move& move : problem_.moves.list()) {
      offsets_.push_back(std::clamp(move.rows, -margin_.row, margin_.row) * stride_ +
                         std::clamp(move.cols, -margin_.col, margin_.col));
    }
    // On the first level every open cell is alike. Rosenbluth's method has no other.
    add_level(problem_.steps, [&](Cell cell) { return problem_.board.is_blocked(cell) ? 0 : 1; });
    if (steering == Steering::guide) add_levels_by_mesh(stepper, poll);
    forget_rows();
  }

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] std::uint32_t place_of(Cell cell) const {
    return (cell.row - rows_.first + margin_.row) * stride_ + cell.col - cols_.first + margin_.col;
  }

  /// Picks cells in proportion to the guide for that many steps, and sets the weights to match.
  void draw_uniform_starts(std::int64_t steps, std::span<std::uint32_t> places,
                           std::span<double> weights, RandomWords& random) {
    const Board& board = problem_.board;
    const std::size_t level = level_for(steps);
    if (level > 0 && std::exchange(start_level_, level) != level) {
      Codes codes = guide_[level];
      // The sum over 1e8 cells must stay well within 64 bits.
      scale_to_the_best(codes, 20);
      start_sums_.assign(1, 0);
      for (const Code code : codes)
        start_sums_.push_back(start_sums_.back() +
                              static_cast<std::uint64_t>(value_of_scaled(code)));
    }
    // On the first level, or if no walk can survive, any open cell will do.
    const std::uint64_t sum = level > 0 ? start_sums_.back() : 0;
    const double mean = static_cast<double>(sum) / static_cast<double>(board.open_cells());
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (sum == 0) {
        places[i] =
            place_of(board.open_cell(static_cast<std::int64_t>(random.below(board.open_cells()))));
        continue;
      }
      const auto next = std::ranges::upper_bound(start_sums_, random.below(sum));
      places[i] = static_cast<std::uint32_t>(next - start_sums_.begin() - 1);
      weights[i] = mean / static_cast<double>(*next - *std::prev(next));
    }
  }

  /// Moves every walk once. `steps_left` is what remains after that.
  void step(std::int64_t steps_left, std::span<std::uint32_t> places, std::span<double> weights,
            RandomWords& random) {
    constexpr std::size_t kMostBytes = 1U << 26U;
    if (table_.bytes() > kMostBytes) forget_rows();
    const std::size_t level = level_for(steps_left);
    std::uint32_t* const rows = row_names_[level].data();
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

 private:
  struct [[gnu::packed]] Outcome {
    double factor;
    std::uint32_t offset;
  };
  using Codes = std::vector<Code>;

  /// The level that serves when that many steps are left after the move.
  [[nodiscard]] std::size_t level_for(std::int64_t steps_left) const {
    return std::min(guide_level(steps_left, level_bits_), guide_.size() - 1);
  }

  /// It is 0 beyond the cells that walks reach in `steps`.
  void add_level(std::int64_t steps, const auto& code_at) {
    Codes& codes =
        guide_.emplace_back(static_cast<std::size_t>(rows_.size() + 2 * margin_.row) * stride_);
    const Span rows = reach_.rows.within(steps);
    const Span cols = reach_.cols.within(steps);
    for (int row = rows.first; row < rows.end; ++row) {
      for (int col = cols.first; col < cols.end; ++col)
        codes[place_of({row, col})] = code_at({row, col});
    }
  }

  /// The mesh has a small population and a fixed seed.
  void add_levels_by_mesh(const BoardStepper& stepper, const Progress& poll) {
    // So many take the rarest move that none is ever missed, which would put a 0 in the guide.
    const auto population =
        static_cast<std::uint64_t>(4096 * BoardSpread::longest_odds(stepper.model()));
    const Steps steps{problem_.steps};
    BoardMesh mesh(stepper, {{.method = 0}, {&problem_.start, 1}, population, &steps});
    for (std::int64_t step = 1; guide_level(problem_.steps, level_bits_) >= guide_.size(); ++step) {
      poll(0);
      mesh.advance_to(step, 1, poll);
      if (guide_level(step, level_bits_) == guide_.size())
        add_level(problem_.steps - step, [&](Cell cell) { return code_of(mesh.from(cell)); });
    }
  }

  /// Rows are made when a walk first needs them. Places with like surroundings share one.
  [[gnu::noinline]] std::uint32_t make_row(std::size_t level, std::uint32_t place) {
    codes_.clear();
    for (const std::uint32_t offset : offsets_) codes_.push_back(guide_[level][place + offset]);
    scale_to_the_best(codes_, 24);
    const auto [entry, is_new] = row_of_codes_.try_emplace(codes_);
    if (!is_new) return entry->second;

    chances_.clear();
    for (const Move& move : problem_.moves.list())
      chances_.push_back(move.weight * value_of_scaled(codes_[chances_.size()]));
    const double sum = std::accumulate(chances_.begin(), chances_.end(), 0.0);
    if (sum == 0) return entry->second = add_dead_end();
    const double mean = sum / static_cast<double>(problem_.moves.total_weight());
    return entry->second = table_.add_row(chances_, [&](std::size_t move) {
      return Outcome{mean / value_of_scaled(codes_[move]), offsets_[move]};
    });
  }

  std::uint32_t add_dead_end() {
    return table_.add_row(std::array{1.0}, [](std::size_t) { return Outcome{}; });
  }

  void forget_rows() {
    row_names_.resize(guide_.size());
    for (std::vector<std::uint32_t>& names : row_names_) names.assign(guide_.front().size(), 0);
    row_of_codes_.clear();
    table_.clear();
    add_dead_end();  // Row 0 stands for none.
  }

  Problem problem_;
  BoardReach reach_;
  Span rows_;
  Span cols_;
  Cell margin_;
  int stride_;
  /// What each move adds to a place, modulo 2^32.
  std::vector<std::uint32_t> offsets_;
  int level_bits_ = level_bits_for(problem_.moves);
  /// Both by level and place. A row's name is 0 until it is made.
  std::vector<Codes> guide_;
  std::vector<std::vector<std::uint32_t>> row_names_;
  AliasTable<Outcome> table_;
  std::unordered_map<Codes, std::uint32_t, boost::hash<Codes>> row_of_codes_;
  Codes codes_;
  std::vector<double> chances_;
  /// Of the guide on that level, over the places before each.
  std::vector<std::uint64_t> start_sums_;
  std::size_t start_level_ = 0;
};

void BoardWeightedCrowd::begin(const Block& block, std::uint64_t group, std::size_t walks,
                               std::int64_t horizon) {
  if (group == 0) {
    const Problem scope =
        widened({stepper_->board(), stepper_->moves(), block.start(), block.steps->last()});
    if (proposal_ && proposal_->problem() != scope) proposal_.reset();
    const Progress poll = [&](double /*done*/) { block.progress(0); };
    if (!proposal_) proposal_ = std::make_shared<Proposal>(*stepper_, scope, steering_, poll);
  }
  random_ = RandomWords(block.key, group);
  walks_ = walks;
  steps_in_recent_ = 0;
  recent_.fill(1);
  earlier_.clear();
  const std::span places(places_.data(), walks);
  if (block.start().is_uniform()) {
    proposal_->draw_uniform_starts(horizon, places, recent_, random_);
  } else {
    std::ranges::fill(places, proposal_->place_of(block.start().cell()));
  }
}

bool BoardWeightedCrowd::step(std::int64_t steps_left) {
  if (steps_in_recent_ == Proposal::kStepsInADouble && !fold()) return false;
  ++steps_in_recent_;
  proposal_->step(steps_left, std::span(places_).first(walks_), recent_, random_);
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
  const Problem problem = widened(longest_problem(work));
  const double places = cells_within(problem, problem.steps);
  Cost guide{4e-9 * places, 9 * places};
  if (steering == Steering::guide) {
    guide = BoardMesh::cost(work, {&problem.start, 1});
    // Each level has a code and the name of a row for every place.
    const std::size_t levels = 1 + guide_level(problem.steps, level_bits_for(problem.moves));
    guide.bytes += static_cast<double>(levels) * places * 2 * sizeof(Code);
  }
  // A thread keeps its guide from run to run.
  return {1e-6 + work.walks * (2 + work.steps()) * 2e-9 + guide.seconds / kEvenRuns, guide.bytes};
}

}  // namespace knightwalk::sim_detail
