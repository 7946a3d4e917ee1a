#include "validate/src/bug_variants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/exact/distribution.hpp"
#include "knightwalk/model/kinds.hpp"

namespace knightwalk::validate_detail {
namespace {

std::vector<Move> moves_of(const Model& model) {
  if (model.geometry() == nullptr) return {};
  const std::span<const Move> moves = model.geometry()->moves.list();
  return {moves.begin(), moves.end()};
}

/// The right answers for other moves.
Faulty with_moves(const std::vector<Move>& moves) {
  return [moves](const Case& problem) -> Probability {
    const BoardModel* const on = problem.model.geometry();
    if (on == nullptr || on->board.dimensions() != 2) return std::nan("");
    return solve(Case{{on->board, Moves(moves)}, problem.start, problem.question});
  };
}

/// Any move may be the one, and the sum may still be divided by the right number.
std::vector<Faulty> wrong_moves(Bug bug, const Model& model) {
  constexpr std::size_t kMostMoves = 8;
  const std::vector<Move> right = moves_of(model);
  std::vector<Faulty> variants;
  for (std::size_t i = 0; i < right.size() && right.size() <= kMostMoves; ++i) {
    std::vector<Move> moves = right;
    if (bug == Bug::missing_move) {
      moves[i].rows = kMaxOffset;
      variants.push_back(with_moves(moves));
      moves.erase(moves.begin() + static_cast<std::ptrdiff_t>(i));
    } else {
      for (std::size_t other = 0; other < right.size(); ++other) {
        std::vector<Move> mistyped = right;
        mistyped[other] = right[i];
        variants.push_back(with_moves(mistyped));
      }
      moves.push_back(right[i]);
    }
    variants.push_back(with_moves(moves));
  }
  return variants;
}

/// The cells from `first` to before `end` count as the board.
struct Bounds {
  Cell first;
  Cell end;

  [[nodiscard]] Probability survival(const Moves& moves, Cell from, std::int64_t steps) const {
    if (from.row < first.row || from.col < first.col || from.row >= end.row || from.col >= end.col)
      return 0.0;
    return solve(Problem{Board(end.row - first.row, end.col - first.col),
                         moves,
                         {from.row - first.row, from.col - first.col},
                         steps});
  }
};

/// A recursion tests its start against the edges, but a table that goes forwards does not.
Faulty wrong_edges(std::function<Bounds(const Board&)> edges_of, bool tests_the_start) {
  return [edges_of = std::move(edges_of), tests_the_start](const Problem& problem) -> Probability {
    if (!problem.start.is_fixed() || problem.board.has_blocked_cells() || !problem.board.is_plain())
      return std::nan("");
    const Bounds edges = edges_of(problem.board);
    const Cell start = problem.start.cell();
    if (tests_the_start) return edges.survival(problem.moves, start, problem.steps);
    if (problem.steps == 0) return 1.0;
    Probability sum;
    for (const Move& move : problem.moves.list())
      sum += edges.survival(problem.moves, {start.row + move.rows, start.col + move.cols},
                            problem.steps - 1) *
             move.weight;
    return sum / static_cast<double>(problem.moves.total_weight());
  };
}

/// `first` and `end` are added to the true edges.
void add_moved_edges(std::vector<Faulty>& variants, Cell first, Cell end) {
  const auto moved = [=](const Board& board) {
    return Bounds{first, {board.rows() + end.row, board.cols() + end.col}};
  };
  variants.insert(variants.end(), {wrong_edges(moved, true), wrong_edges(moved, false)});
}

}  // namespace

std::vector<Faulty> reweighted(const Model& model, int chosen, int weight, int others) {
  std::vector<Move> moves = moves_of(model);
  std::vector<Faulty> variants;
  if (std::ranges::count(moves, 1, &Move::weight) != 8 || moves.size() != 8) return variants;
  for (unsigned set = 0; set < 256; ++set) {
    if (std::popcount(set) != chosen) continue;
    for (std::size_t i = 0; i < moves.size(); ++i)
      moves[i].weight = (set >> i & 1U) != 0 ? weight : others;
    variants.push_back(with_moves(moves));
  }
  return variants;
}

std::vector<Faulty> variants_of(Bug bug, const Model& model) {
  std::vector<Faulty> variants;
  if (bug == Bug::missing_move || bug == Bug::doubled_move) variants = wrong_moves(bug, model);
  if (bug == Bug::swapped_axes)
    variants.push_back(wrong_edges(
        [](const Board& board) {
          return Bounds{{0, 0}, {board.cols(), board.rows()}};
        },
        false));
  for (const RateMistake& mistake : variants_in_time(bug)) variants.emplace_back(mistake);
  if (bug == Bug::late_discount) {
    variants.emplace_back(
        [](const Case& problem) { return solve(problem) * (1 + problem.quantity().discount()); });
  }
  // Each of the four edges may be right, or off by one either way.
  for (int choice = 0; bug == Bug::edge_off_by_one && choice < 81; ++choice) {
    const Cell first{choice % 3 - 1, choice / 3 % 3 - 1};
    const Cell end{choice / 9 % 3 - 1, choice / 27 - 1};
    if (first != end || first.row != first.col) add_moved_edges(variants, first, end);
  }
  variants.emplace_back([solver = planted(bug)](const Case& problem) {
    return solver(batch_of(problem))[0].values[0];
  });
  return variants;
}

std::vector<Faulty> starts_from_one() {
  std::vector<Faulty> variants;
  add_moved_edges(variants, {1, 1}, {1, 1});
  return variants;
}

Probability one_step_short(const Case& problem) {
  if (problem.horizon().is_ever()) return solve(problem);
  return solve(problem.until(std::max<std::int64_t>(problem.steps() - 1, 0)));
}

std::vector<OtherMistake> mistakes_of_totals() {
  const Faulty with_the_end = [](const Case& problem) -> Probability {
    const Quantity& quantity = problem.quantity();
    if (!quantity.is_total() || !quantity.reward().is_time() || quantity.discount() > 0)
      return std::nan("");
    const Probability mean = solve(problem);
    return problem.horizon().is_ever() && mean.is_finite() ? mean + 1.0 : mean;
  };
  const Faulty undiscounted = [](const Case& problem) -> Probability {
    if (problem.quantity().discount() == 0) return std::nan("");
    return solve(
        Case{problem.model, problem.start, {problem.horizon(), problem.quantity().reward()}});
  };
  return {{"counts-places",
           "it counts the places of a walk, which are one more than its steps",
           {with_the_end}},
          {"no-discount", "the discount is left out", {undiscounted}}};
}

std::vector<OtherMistake> other_ends(const Case& problem) {
  constexpr std::size_t kMostEnds = 12;
  std::vector<OtherMistake> mistakes;
  if (problem.quantity().is_total() || !is_quick_to_redo(problem.model, Horizon::ever())) return {};
  try {
    const Distribution outcomes = distribution(problem.until(Horizon::ever()));
    for (const Distribution::Place& end : outcomes.places) {
      if (end.kind == PlaceKind::leak || end.size > 1 || mistakes.size() == kMostEnds) continue;
      // The models of a sweep number their states differently.
      const std::string name = outcomes.name_of(end);
      const Faulty ends_there = [name](const Case& asked) -> Probability {
        const Distribution found = distribution(asked);
        for (const Distribution::Place& place : found.places) {
          if (found.name_of(place) == name && place.kind != PlaceKind::leak) return place.chance;
        }
        return 0.0;
      };
      mistakes.push_back({"wrong-end",
                          "it gives the chance of ending in " + in_quotes(name),
                          {ends_there},
                          "If that is meant, make it the only `target`."});
    }
  } catch (const std::invalid_argument&) {
    return {};  // Random traps and a model of one's own have no list of ends.
  }
  return mistakes;
}

std::vector<OtherMistake> other_horizons(const Case& problem, bool only_round) {
  if (problem.horizon().is_ever()) return {};
  std::vector<OtherMistake> mistakes;
  const auto add = [&](Horizon horizon, const std::string& description) {
    if (!is_quick_to_redo(problem.model, horizon) || std::isinf(problem.model.size().states))
      return;
    mistakes.push_back({"other-horizon",
                        description,
                        {[horizon](const Case& asked) { return solve(asked.until(horizon)); }},
                        fmt::format("If that is meant, give `{} {}`.", problem.model.horizon_name(),
                                    to_string(horizon))});
  };
  if (problem.model.has_targets() || problem.quantity().is_total())
    add(Horizon::ever(), "its walks go on until they end");
  if (problem.model.has_rates()) return mistakes;
  const Faulty one_more = [](const Case& asked) {
    return solve(asked.horizon().is_ever() ? asked : asked.until(asked.steps() + 1));
  };
  mistakes.push_back({"extra-step", "it takes a step too many", {one_more}});
  for (const std::int64_t steps : {1000, 500, 200, 100, 50, 20, 10})
    add(steps, "its walks take up to " + counted(steps, "step"));
  for (std::int64_t steps = 1; steps < 100 && !only_round; ++steps)
    add(steps, "its walks take up to " + counted(steps, "step"));
  return mistakes;
}

Faulty capped_at(std::int64_t cap) {
  return [cap](const Case& problem) {
    return solve(problem.until(std::min<Horizon>(problem.horizon(), cap)));
  };
}

std::vector<Probability> values_by_cap(const Case& problem) {
  const double transitions = problem.model.size().transitions;
  const auto most = static_cast<std::int64_t>(
      std::isinf(transitions) ? 200 : std::clamp(1e7 / transitions, 200.0, 100'001.0));
  const std::int64_t longest = std::min<Horizon>(problem.horizon(), most).steps();
  const Probability right = solve(problem);
  for (std::int64_t last = 200;; last *= 8) {
    const Steps caps = Steps::range(0, std::min(last, longest));
    std::vector<Probability> values =
        solve({problem.model, {problem.start}, caps, problem.quantity()}, ExactMethod::table)
            .front()
            .values;
    if (last >= longest || (right.is_finite() && abs(values.back() - right) <= abs(right) * 1e-12))
      return values;
  }
}

std::optional<std::int64_t> roundest_cap(std::size_t end,
                                         const std::function<bool(std::size_t)>& fits) {
  for (const std::size_t unit : {100'000, 50'000, 10'000, 5'000, 1'000, 500, 100, 50, 10, 5, 1}) {
    for (std::size_t cap = unit; cap < end; cap += unit) {
      if (fits(cap)) return cap;
    }
  }
  return std::nullopt;
}

Probability ends_on_the_board(const Problem& problem) {
  std::int64_t margin = 0;
  for (const Move& move : problem.moves.list())
    margin = std::max(
        {margin, problem.steps * std::abs(move.rows), problem.steps * std::abs(move.cols)});
  if (!problem.start.is_fixed() || margin > 200 || !problem.board.is_plain()) return std::nan("");
  const Board& board = problem.board;
  const auto shift = static_cast<int>(margin);
  const Cell start = problem.start.cell();
  Probability sum;
  for (const Distribution::Place& place :
       distribution(Problem{Board(board.rows() + 2 * shift, board.cols() + 2 * shift),
                            problem.moves,
                            {start.row + shift, start.col + shift},
                            problem.steps})
           .places) {
    const Cell cell{place.cell.row - shift, place.cell.col - shift};
    if (std::min(cell.row, cell.col) >= 0 && cell.row < board.rows() && cell.col < board.cols() &&
        !board.is_blocked(cell))
      sum += place.chance;
  }
  return sum;
}

bool is_quick_to_redo(const Model& model, Horizon horizon) {
  if (horizon.is_time()) return model.size().transitions <= 60;
  if (horizon > 1'000 && !horizon.is_ever()) return false;
  // Few mistakes apply to a model of unknown size, and the case has just been solved on it.
  const double states = model.size().states;
  const double passes = horizon.is_ever() ? 30 : static_cast<double>(horizon.steps() + 1);
  return std::isinf(states) || states * passes <= 70'000;
}

}  // namespace knightwalk::validate_detail
