#include "knightwalk/subjects/planted.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <string>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/resources.hpp"
#include "subjects/src/bugs/faulty.hpp"

namespace knightwalk {

using namespace subjects_detail;

namespace {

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
  Case rarest{batch.board, batch.moves, {}, kRareSteps};
  if (batch.steps.last() < kRareSteps) return rarest;
  const std::array every{StartRule::all()};
  const Batch all{
      batch.board, batch.moves, StartList(batch.board, every).part(0, kMaxStates), {kRareSteps}};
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
    const Case rare = batch.board.is_plain() ? Case{.steps = kRareSteps} : rarest_case(batch);
    return scaled([&](const Case& problem, Probability /*value*/) {
      return problem == rare ? factor : 1;
    })(batch, progress);
  };
}

Solver::BatchFunction function_of(Bug bug) {
  const auto bound = [bug](auto solve_wrongly) {
    return [=](const Batch& batch, const Progress& progress) {
      return solve_wrongly(batch, bug, progress);
    };
  };
  switch (bug) {
    case Bug::missing_move:
    case Bug::doubled_move:
    case Bug::edge_off_by_one:
    case Bug::swapped_axes:
    case Bug::extra_step:
      return bound(solve_misread);
    case Bug::redrawn_moves:
    case Bug::ended_paths:
    case Bug::overflow_32:
    case Bug::overflow_64:
    case Bug::short_table:
    case Bug::single_precision:
    case Bug::tiny_cut:
      return bound(solve_by_faulty_table);
    case Bug::memo_without_steps:
    case Bug::joined_digits:
    case Bug::stale_memo:
      return faulty_memo(bug);
    case Bug::rare_case_doubled:
      return rare_case_times(2);
    case Bug::rare_case_off:
      return rare_case_times(1.001);
    case Bug::slight_bias:
      return scaled(
          [](const Case& /*problem*/, Probability value) { return value < 1.0 ? 1 - 1e-5 : 1; });
  }
  throw std::logic_error("unknown bug");
}

}  // namespace

bool can_plant(Bug bug, const Board& board) {
  return board.is_plain() || bug == Bug::extra_step || bug == Bug::tiny_cut ||
         bug == Bug::slight_bias || bug == Bug::rare_case_doubled || bug == Bug::rare_case_off;
}

Solver planted(Bug bug) {
  const std::string name(name_in(kBugs, bug));
  const auto answer = [bug, faulty = function_of(bug)](const Batch& batch,
                                                       const Progress& progress) {
    if (!can_plant(bug, batch.board)) {
      throw BadInput(
          fmt::format("the bug {} is one of plain boards; plant extra-step, tiny-cut, slight-bias, "
                      "rare-case-doubled or rare-case-off",
                      name_in(kBugs, bug)));
    }
    if (bug == Bug::tiny_cut && !batch.board.is_plain())
      return scaled([](const Case& /*problem*/, Probability value) {
        return value < 1e-12 ? 0.0 : 1.0;
      })(batch, progress);
    return with_remedy("ask a planted solver for fewer steps or a smaller board or chain",
                       [&] { return faulty(batch, progress); });
  };
  return {"the solver with the planted bug " + name, answer, {"--plant", name}, bug};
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
