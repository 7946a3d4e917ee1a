#include "knightwalk/subjects/planted.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/resources.hpp"
#include "knightwalk/model/kinds.hpp"
#include "subjects/src/planted/faulty_tables.hpp"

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

Solver::Answers with_a_step_more(const Batch& batch, const Progress& progress) {
  std::vector<std::int64_t> counts(batch.steps.list().begin(), batch.steps.list().end());
  for (std::int64_t& count : counts) ++count;
  Batch longer = batch;
  longer.steps = Steps(std::move(counts), batch.steps.has_ever());
  Solver::Answers answers = solve(longer, ExactMethod::automatic, progress);
  for (Curve<Probability>& curve : answers) curve.steps = batch.steps;
  return answers;
}

/// The table's answers, each times what `factor` says of its case and value.
template <class Factor>
Solver::BatchFunction scaled(Factor factor) {
  return [factor](const Batch& batch, const Progress& progress) {
    Solver::Answers answers = solve(batch, ExactMethod::table, progress);
    for (std::size_t start = 0; start < answers.size(); ++start) {
      for (std::size_t step = 0; step < batch.steps.size(); ++step) {
        Probability& value = answers[start].values[step];
        value *= factor(batch.problem(start, step), value);
      }
    }
    return answers;
  };
}

constexpr std::int64_t kRareSteps = 100;

/// From the start whose value is the least above 0, whichever starts the batch has.
Case rarest_case(const Batch& batch) {
  Case rarest{batch.model, {}, kRareSteps};
  if (batch.steps.longest() < kRareSteps) return rarest;
  const std::array every{StartRule::all()};
  const Batch all{batch.model, StartList(batch.model, every).part(0, kMaxStates), {kRareSteps}};
  const Solver::Answers values = solve(all, ExactMethod::table);
  Probability least = 2.0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i].values[0].is_zero() || values[i].values[0] >= least) continue;
    least = values[i].values[0];
    rarest.start = all.starts[i];
  }
  return rarest;
}

Solver::BatchFunction rare_case_times(double factor) {
  return [factor](const Batch& batch, const Progress& progress) {
    const Case rare =
        is_plain_board(batch.model) ? Case{.question = kRareSteps} : rarest_case(batch);
    return scaled([&](const Case& problem, Probability /*value*/) {
      return problem == rare ? factor : 1;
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
      return with_a_step_more;
    case Bug::rare_case_doubled:
      return rare_case_times(2);
    case Bug::rare_case_off:
      return rare_case_times(1.001);
    case Bug::slight_bias:
      return scaled(
          [](const Case& /*problem*/, Probability value) { return value < 1.0 ? 1 - 1e-5 : 1; });
    default:
      return faulty_table(bug);
  }
}

}  // namespace

bool can_plant(Bug bug, const Model& model) {
  return is_plain_board(model) || bug == Bug::extra_step || bug == Bug::tiny_cut ||
         bug == Bug::slight_bias || bug == Bug::rare_case_doubled || bug == Bug::rare_case_off;
}

Solver planted(Bug bug) {
  const std::string name(name_in(kBugs, bug));
  const auto answer = [bug, faulty = function_of(bug)](const Batch& batch,
                                                       const Progress& progress) {
    if (!can_plant(bug, batch.model)) {
      throw BadInput(
          fmt::format("the bug {} is one of plain boards; plant extra-step, tiny-cut, slight-bias, "
                      "rare-case-doubled or rare-case-off",
                      name_in(kBugs, bug)));
    }
    if (bug == Bug::tiny_cut && !is_plain_board(batch.model))
      return scaled([](const Case& /*problem*/, Probability value) {
        return value < 1e-12 ? 0.0 : 1.0;
      })(batch, progress);
    return with_remedy("ask a planted solver for fewer steps or a smaller board or chain",
                       [&] { return faulty(batch, progress); });
  };
  return {"the solver with the planted bug " + name, answer, {{"plant", name}}, bug};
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
      "all values are off by 1e-5"};
  return kDescriptions.at(static_cast<std::size_t>(bug));
}

}  // namespace knightwalk
