#include "knightwalk/subjects/planted.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/resources.hpp"
#include "knightwalk/base/text.hpp"
#include "knightwalk/model/kinds.hpp"
#include "subjects/src/planted/faulty_tables.hpp"
#include "subjects/src/planted/miscounts.hpp"
#include "subjects/src/planted/rates.hpp"

namespace knightwalk {

using namespace subjects_detail;

namespace {

Moves without_first(const Moves& moves) {
  const auto list = moves.list();
  if (list.size() == 1) return Moves(std::vector<Move>{{0, 0}});
  return Moves(std::vector<Move>(list.begin() + 1, list.end()));
}

Moves with_first_twice(const Moves& moves) {
  std::vector<Move> list(moves.list().begin(), moves.list().end());
  list.front().weight = std::min(2 * list.front().weight, kMaxWeight);
  return Moves(std::move(list));
}

Board one_larger(const Board& board) {
  return {std::min(board.rows() + 1, kMaxSide), std::min(board.cols() + 1, kMaxSide),
          board.blocked_cells()};
}

Board transposed(const Board& board) {
  std::vector<Cell> holes = board.blocked_cells();
  for (Cell& hole : holes) std::swap(hole.row, hole.col);
  return {board.cols(), board.rows(), holes};
}

/// The right answers for another board or piece. A start that it lacks is lost at once.
Solver::BatchFunction misread(Board (*board_of)(const Board&), Moves (*piece_of)(const Moves&)) {
  return [=](const Batch& batch, const Progress& progress) {
    const BoardModel& right = *batch.model.geometry();
    Batch wrong = batch;
    wrong.model = {board_of != nullptr ? board_of(right.board) : right.board,
                   piece_of != nullptr ? piece_of(right.moves) : right.moves};
    std::erase_if(wrong.starts, [&](const Start& start) { return !wrong.model.can_start(start); });
    const Solver::Answers solved = solve(wrong, ExactMethod::automatic, progress);
    Solver::Answers answers(batch.starts.size(), {batch.steps});
    for (std::size_t i = 0, next = 0; i < answers.size() && next < solved.size(); ++i) {
      if (batch.starts[i] == wrong.starts[next]) answers[i] = solved[next++];
    }
    return answers;
  };
}

/// The table's answers, each times what `factor` says of its case and value.
template <class Factor>
Solver::BatchFunction scaled(Factor factor) {
  return [factor](const Batch& batch, const Progress& progress) {
    Solver::Answers answers = solve(batch, reference_method(batch), progress);
    for (std::size_t start = 0; start < answers.size(); ++start) {
      for (std::size_t step = 0; step < batch.steps.size(); ++step) {
        Probability& value = answers[start].values[step];
        if (value.is_finite()) value *= factor(batch.problem(start, step), value);
      }
    }
    return answers;
  };
}

/// From the start whose value is the smallest but for 0, whichever starts the batch has.
Case rarest_case(const Batch& batch, Horizon horizon) {
  const Question question{horizon, batch.quantity};
  if (is_plain_board(batch.model)) return {.question = question};
  Case rarest{batch.model, {}, question};
  if (batch.steps.longest() < horizon) return rarest;
  const std::array every{StartRule::all()};
  const Batch all{
      batch.model, StartList(batch.model, every).part(0, kMaxStates), {horizon}, batch.quantity};
  const Solver::Answers values = solve(all, reference_method(all));
  Probability least = HUGE_VAL;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Probability size = abs(values[i].values[0]);
    if (size.is_zero() || size >= least) continue;
    least = size;
    rarest.start = all.starts[i];
  }
  return rarest;
}

Solver::BatchFunction rare_case_times(double factor) {
  return [factor](const Batch& batch, const Progress& progress) {
    const Horizon late =
        batch.model.has_rates() ? batch.steps.finite().value_or(batch.steps).longest() : 100;
    const std::array rare{rarest_case(batch, late), rarest_case(batch, Horizon::ever())};
    return scaled([&](const Case& problem, Probability /*value*/) {
      return problem == rare[0] || problem == rare[1] ? factor : 1;
    })(batch, progress);
  };
}

Solver::BatchFunction function_of(Bug bug) {
  switch (bug) {
    case Bug::missing_move:
      return misread(nullptr, without_first);
    case Bug::doubled_move:
      return misread(nullptr, with_first_twice);
    case Bug::edge_off_by_one:
      return misread(one_larger, nullptr);
    case Bug::swapped_axes:
      return misread(transposed, nullptr);
    case Bug::extra_step:
    case Bug::last_step:
    case Bug::step_cap:
    case Bug::next_reward:
    case Bug::late_discount:
    case Bug::early_stop:
    case Bug::one_rate:
    case Bug::fixed_step:
    case Bug::late_event:
      return [bug](const Batch& batch, const Progress& progress) {
        return miscounted(bug, batch, [&](const Batch& other) {
          return solve(other, ExactMethod::automatic, progress);
        });
      };
    case Bug::rare_case_doubled:
      return rare_case_times(2);
    case Bug::rare_case_off:
      return rare_case_times(1.001);
    case Bug::slight_bias:
      return scaled([](const Case& problem, Probability value) {
        return value < 1.0 || problem.quantity().is_total() ? 1 - 1e-5 : 1;
      });
    default:
      return faulty_table(bug);
  }
}

/// At the horizons that these bugs are not of, they give the right answers.
bool is_of_some_horizons(Bug bug) {
  return bug == Bug::extra_step || bug == Bug::step_cap || bug == Bug::early_stop;
}

bool is_by_place(const Quantity& quantity) {
  return quantity.is_total() && !quantity.reward().places().empty();
}

/// For the bugs in a board's moves, edges and tables.
std::string_view why_not_on_a_board(Bug bug, const Model& model, const Question& question) {
  if (!is_plain_board(model)) return "is one of plain boards";
  if (bug == Bug::missing_move || bug == Bug::doubled_move) return "";
  if (bug == Bug::edge_off_by_one || bug == Bug::swapped_axes)
    return is_by_place(question.quantity)
               ? "changes the board, which the reward would no longer fit"
               : "";
  return question.horizon.is_ever() || question.quantity.is_total()
             ? "is one of probabilities after a number of steps"
             : "";
}

std::string_view why_not_in(Bug bug, const Grid& grid) {
  const Horizon horizon =
      bug == Bug::extra_step || bug >= Bug::one_rate ? grid.steps.horizon(0) : grid.steps.longest();
  const std::vector<Model> models = models_of(grid);
  return why_not_planted(bug, models.empty() ? Model() : models.front(), {horizon, grid.quantity});
}

void require_planted(Bug bug, const Grid& grid) {
  if (can_plant(bug, grid)) return;
  std::vector<std::string_view> others;
  for (const auto& other : kBugs) {
    if (can_plant(other.value, grid)) others.push_back(other.name);
  }
  throw BadInput(fmt::format("the bug {} {}; plant {}", name_in(kBugs, bug), why_not_in(bug, grid),
                             alternatives(others)));
}

}  // namespace

std::string_view subjects_detail::why_not_planted(Bug bug, const Model& model,
                                                  const Question& question) {
  const Quantity& quantity = question.quantity;
  const bool is_ever = question.horizon.is_ever();
  if (bug >= Bug::one_rate) return why_not_in_time(bug, model, question);
  if (model.has_rates() && (bug == Bug::extra_step || bug >= Bug::last_step))
    return "is one of models that move in steps";
  switch (bug) {
    case Bug::slight_bias:
    case Bug::rare_case_doubled:
    case Bug::rare_case_off:
      return "";
    case Bug::extra_step:
      return is_ever ? "needs a finite number of `steps`" : "";
    case Bug::step_cap:
    case Bug::early_stop:
      return is_ever ? "" : "needs `steps inf`";
    case Bug::last_step:
      if (quantity.is_total() && quantity.reward().is_of_the_model())
        return "needs `reward time` on this model";
      if (is_by_place(quantity) && model.sampling())
        return "needs `reward time` among random traps";
      return quantity.is_total() ? "" : "needs a `reward`";
    case Bug::next_reward:
      return is_by_place(quantity) ? "" : "needs a `reward` with a value for each state or cell";
    case Bug::late_discount:
      return quantity.discount() > 0 ? "" : "needs a `discount`";
    case Bug::tiny_cut:
      return quantity.is_total() ? "is one of probabilities" : "";
    default:
      return why_not_on_a_board(bug, model, question);
  }
}

bool can_plant(Bug bug, const Model& model, const Question& question) {
  return why_not_planted(bug, model, question).empty();
}

bool can_plant(Bug bug, const Grid& grid) { return why_not_in(bug, grid).empty(); }

Solver planted(Bug bug) {
  const std::string name(name_in(kBugs, bug));
  const auto answer = [bug, faulty = function_of(bug)](const Batch& batch,
                                                       const Progress& progress) {
    if (!is_of_some_horizons(bug))
      require_planted(bug,
                      {.models = {batch.model}, .steps = batch.steps, .quantity = batch.quantity});
    if (bug == Bug::tiny_cut && (!is_plain_board(batch.model) || batch.steps.has_ever()))
      return scaled([](const Case& /*problem*/, Probability value) {
        return value < 1e-12 ? 0.0 : 1.0;
      })(batch, progress);
    return with_remedy("ask a planted solver for fewer steps or a smaller board or chain",
                       [&] { return faulty(batch, progress); });
  };
  const auto begin = [answer](const Solver::Upcoming& /*upcoming*/) {
    return Solver::BatchFunction(answer);
  };
  const auto admit = [bug](const Cases& cases) {
    const auto takes_it = [&](const Grid& grid) { return can_plant(bug, grid); };
    if (std::ranges::none_of(cases.grids(), takes_it)) require_planted(bug, cases.grids().front());
  };
  return {"the solver with the planted bug " + name,
          Solver::Stateful{begin, admit},
          {{"plant", name}},
          bug};
}

std::optional<Bug> bug_in(const Solver& solver) {
  const auto* const bug = std::get_if<Bug>(&solver.spec());
  return bug != nullptr ? std::optional(*bug) : std::nullopt;
}

std::string_view description_of(Bug bug) {
  constexpr std::array<std::string_view, kBugs.size()> kDescriptions{
      "a move is left out",
      "a move is listed twice",
      "an edge is off by one, as with > for >=",
      "rows and columns are swapped",
      "it takes a step too many",
      "moves off the board are drawn again",
      "surviving paths are divided by all paths that end",
      "counts of paths overflow 32 bits",
      "counts of paths overflow 64 bits",
      "the table is a step short at 100",
      "it computes in single precision",
      "tiny values are cut to 0",
      "the memo's key lacks the steps",
      "the memo's key joins digits",
      "the memo is kept from one board to the next",
      "one rare case is doubled",
      "one rare case is off by 0.1%",
      "all values are off by 1e-5",
      "the step that ends a walk is not counted",
      "walks are cut off after 100 steps",
      "a step earns the reward of the next state",
      "discounting begins at the wrong step",
      "the iteration is stopped before it has converged",
      "a holding time is drawn from one rate, and not from the sum of the state's rates",
      "time goes in fixed steps, and not from event to event",
      "the first event after the horizon is counted"};
  return kDescriptions.at(static_cast<std::size_t>(bug));
}

}  // namespace knightwalk
