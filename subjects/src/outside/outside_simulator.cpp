#include <algorithm>
#include <cmath>
#include <utility>

#include "knightwalk/base/parse_number.hpp"
#include "subjects/src/outside/crash_bisector.hpp"
#include "subjects/src/run_replies.hpp"
#include "subjects/src/solver_notes.hpp"

namespace knightwalk {

using namespace subjects_detail;

namespace {

/// "1,739" as "1739". Any other text stays as it is.
std::string ungrouped(const std::string& text) {
  std::string digits = text;
  std::erase(digits, ',');
  const bool is_whole =
      digits.size() < 19 && digits.find_first_not_of("0123456789") == std::string::npos;
  return is_whole && !digits.empty() && grouped(std::stoull(digits)) == text ? digits : text;
}

/// "0.17 [0.16, 0.18]" has three. A lone comma within a number is a decimal one.
std::vector<std::string> fields_in(const std::string& line) {
  std::vector<std::string> fields = split(line, " \t\r;[]()");
  if (fields.size() == 1 && ungrouped(fields[0]) == fields[0] &&
      std::count(line.begin(), line.end(), ',') == 2)
    return split(fields.front(), ",");
  for (std::string& field : fields) {
    if (field.ends_with(',')) field.pop_back();
  }
  std::erase(fields, "");
  return fields;
}

std::optional<RunReply> reply_in(const std::string& line, ReplyKind kind, std::uint64_t walks) {
  const std::vector<std::string> fields = fields_in(line);
  std::vector<Probability> numbers;
  for (const std::string& field : fields) {
    const std::optional<Probability> number =
        parse_probability(kind == ReplyKind::count ? ungrouped(field) : field);
    if (!number) return std::nullopt;
    numbers.push_back(
        kind == ReplyKind::percent && !field.ends_with('%') ? number->to_double() / 100 : *number);
  }
  if (numbers.size() != 1 && numbers.size() != 3) return std::nullopt;
  RunReply reply =
      kind == ReplyKind::count ? counted_reply(ungrouped(fields[0]), walks) : RunReply{numbers[0]};
  if (numbers.size() == 1) return reply;
  reply.interval = {numbers[1], numbers[2]};
  if (kind == ReplyKind::count) reply.interval = as_probabilities(*reply.interval, walks);
  return reply;
}

Problem likeliest_case(const Batch& batch) {
  const auto curves = solve(batch);
  std::pair<std::size_t, std::size_t> best;
  for (std::size_t start = 0; start < curves.size(); ++start) {
    for (std::size_t step = 0; step < batch.steps.size(); ++step) {
      if (curves[start].values[step] > curves[best.first].values[best.second]) best = {start, step};
    }
  }
  return batch.problem(best.first, best.second);
}

/// A case of the run's first board that every walk survives, as far as the program can be told one.
Problem certain_case(const CaseTemplate& question, const Grid& grid) {
  using Part = CaseTemplate::Part;
  const Board& board = grid.boards.front();
  const Start start = StartList(board, grid.starts).part(0, 1).front();
  // No case need be certain there, so the likeliest of a few stands in.
  if (!board.is_plain())
    return likeliest_case({board,
                           grid.moves,
                           StartList(board, grid.starts).part(0, 100),
                           {grid.steps[0], grid.steps.last()}});
  if (!question.has(Part::k)) return {board, grid.moves, start, grid.steps[0]};
  // A step is better than none, which some programs cannot take.
  const Problem centre{board, grid.moves, {board.rows() / 2, board.cols() / 2}, 1};
  const bool can_ask =
      question.has(Part::start) || (question.has(Part::row) && question.has(Part::col));
  return can_ask && !board.is_blocked(centre.start.cell()) && solve(centre) == 1.0
             ? centre
             : Problem{board, grid.moves, start, 0};
}

/// The kind whose scale is nearest to that of the program's reply. Nothing if that is not positive.
std::optional<ReplyKind> kind_of_reply(const std::shared_ptr<const Program>& program,
                                       const Problem& problem, std::uint64_t walks) {
  CrashBisector process(program, [only = std::optional(RunRequest{problem, walks, 1})]() mutable {
    return std::exchange(only, std::nullopt);
  });
  const std::optional<std::string> line = process.next_line();
  if (!line) throw process.error().value();
  if (const auto count = reply_in(*line, ReplyKind::count, walks);
      count && count->survivors == walks)
    return ReplyKind::count;
  const std::optional<RunReply> reply = reply_in(*line, ReplyKind::estimate, walks);
  const Probability expected = solve(problem);
  if (!reply || !(reply->estimate > 0.0) || expected.is_zero()) return std::nullopt;
  const double decades = (reply->estimate / expected).log10();
  const double from_count = std::abs(decades - std::log10(static_cast<double>(walks)));
  if (from_count <= std::min(std::abs(decades), std::abs(decades - 2))) return ReplyKind::count;
  return decades > 1 ? ReplyKind::percent : ReplyKind::estimate;
}

ReplyKind kind_of_replies(const std::shared_ptr<const Program>& program, const Grid& grid,
                          std::uint64_t walks) {
  const Problem certain = certain_case(program->question(), grid);
  if (const auto kind = kind_of_reply(program, certain, walks)) return *kind;
  // A program that counts the lost replies 0 there, so a real case must tell.
  const Problem first{certain.board, grid.moves,
                      StartList(certain.board, grid.starts).part(0, 1).front(), grid.steps.last()};
  if (const auto kind = kind_of_reply(program, first, walks)) return *kind;
  // One that fails a certain case fails the audit whatever its kind.
  if (solve(certain) == 1.0) return ReplyKind::estimate;
  throw BadInput(
      "the simulator's reply does not show whether it is a count or an estimate; say which with "
      "--reply");
}

}  // namespace

Simulator outside_simulator(const std::string& command, const OutsideSimulatorOptions& options) {
  const auto program = std::make_shared<const Program>(Program::Role::simulator, command,
                                                       options.ask, options.timeout);
  const auto kind = std::make_shared<ReplyKind>(options.reply.value_or(ReplyKind::estimate));
  const bool takes_walks = program->question().has(CaseTemplate::Part::walks);
  const auto ask = [program, kind](const Simulator::Requests& requests,
                                   const Simulator::Take& take) {
    CrashBisector process(program, requests);
    for (RequestStream asked(requests); !asked.is_done(); asked.advance()) {
      const std::optional<std::string> line = process.next_line();
      if (!line) break;
      const std::optional<RunReply> reply = reply_in(*line, *kind, asked.current().walks);
      if (!reply) note_word(*program->notes, asked.current().problem, *line);
      if (!take(reply.value_or(RunReply{std::nan("")}))) return;
    }
    if (const std::optional<SolverError> error = process.error()) throw SolverError(*error);
  };
  const auto admit = [=, is_known = options.reply.has_value()](const Cases& cases,
                                                               std::optional<std::uint64_t> given,
                                                               std::uint64_t usual) {
    program->question().require_distinct(cases);
    if (!given && !takes_walks)
      throw BadInput(
          "the simulator is not told its walks; add {walks} to what it is asked, or say with "
          "--walks how many it takes");
    if (!is_known) *kind = kind_of_replies(program, cases.grids().front(), given.value_or(usual));
    *program->notes = {};
    return given.value_or(usual);
  };
  std::vector<std::string> arguments = program->arguments;
  if (options.reply)
    arguments.insert(arguments.end(),
                     {"--reply", std::string(name_in(kReplyKinds, *options.reply))});
  return Simulator({.name = "the simulator",
                    .ask = ask,
                    .admit = admit,
                    .arguments = arguments,
                    .takes_rectangles = program->takes_rectangles(),
                    .takes_walks = takes_walks,
                    .takes_seed = program->question().has(CaseTemplate::Part::seed),
                    .notes = program->notes});
}

}  // namespace knightwalk
