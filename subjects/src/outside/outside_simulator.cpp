#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "knightwalk/base/text.hpp"
#include "knightwalk/subjects/replies.hpp"
#include "subjects/src/outside/crash_bisector.hpp"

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

constexpr std::string_view kReplyForm = "one number, or one followed by the ends of its interval";

std::optional<RunReply> reply_in(const std::string& line, ReplyKind kind, std::uint64_t walks,
                                 const Quantity& quantity = {}) {
  // The commas of a lone mean such as 1,234,567.8 separate no fields.
  if (const auto mean = quantity.is_total() ? value_in(line, quantity) : std::nullopt;
      mean && mean->is_finite())
    return RunReply{*mean};
  const bool is_count = kind == ReplyKind::count || kind == ReplyKind::lost;
  const std::vector<std::string> fields = fields_in(line);
  std::vector<Probability> numbers;
  for (const std::string& field : fields) {
    const std::optional<Probability> number =
        value_in(is_count ? ungrouped(field) : field, quantity);
    if (!number) return std::nullopt;
    numbers.push_back(
        kind == ReplyKind::percent && !field.ends_with('%') ? number->to_double() / 100 : *number);
  }
  if (numbers.size() != 1 && numbers.size() != 3) return std::nullopt;
  RunReply reply = is_count ? counted_reply(ungrouped(fields[0]), walks) : RunReply{numbers[0]};
  if (numbers.size() == 3) reply.interval = {numbers[1], numbers[2]};
  if (reply.interval && is_count) reply.interval = as_probabilities(*reply.interval, walks);
  return kind == ReplyKind::lost ? of_survivors(reply, walks) : reply;
}

Case likeliest_case(const Batch& batch) {
  const auto curves = solve(batch);
  std::pair<std::size_t, std::size_t> best;
  for (std::size_t start = 0; start < curves.size(); ++start) {
    for (std::size_t step = 0; step < batch.steps.size(); ++step) {
      if (curves[start].values[step] > curves[best.first].values[best.second]) best = {start, step};
    }
  }
  return batch.problem(best.first, best.second);
}

/// A case of the run's first model that every walk survives, as far as the program can be told one.
Case certain_case(const CaseTemplate& question, const Grid& grid) {
  const Model& model = grid.models.front();
  const StartList starts(model, grid.starts);
  // On a model with rules of its own no case need be certain, so the likeliest of a few stands in.
  const Horizon shortest = grid.steps.horizon(0);
  if (!model.is_described_by_fields() || shortest.is_ever())
    return likeliest_case({model, starts.part(0, 100), {shortest, grid.steps.longest()}});
  const Start start = starts.part(0, 1).front();
  if (!question.has(CaseTemplate::Part::k)) return {model, start, shortest};
  // A step is better than none, which some programs cannot take.
  const Case centre{model, model.middle(), 1};
  const bool can_ask =
      question.has(CaseTemplate::Part::start) ||
      (question.has(CaseTemplate::Part::row) && question.has(CaseTemplate::Part::col));
  return can_ask && model.can_start(centre.start) && solve(centre) == 1.0 ? centre
                                                                          : Case{model, start, 0};
}

/// The reply to one run, in a process of its own.
std::string reply_to(const std::shared_ptr<const Program>& program, const RunRequest& request) {
  CrashBisector process(program, [only = std::optional(request)]() mutable {
    return std::exchange(only, std::nullopt);
  });
  const std::optional<std::string> line = process.next_line();
  if (!line) throw process.error().value();
  const auto is_reply = [&](const std::string& text) {
    return reply_in(text, ReplyKind::count, request.walks).has_value();
  };
  if (!is_reply(*line)) throw process.unreadable(*line, request, kReplyForm);
  for (const std::string& other : program->notes->surplus) {
    if (is_reply(other)) throw process.unreadable(*line + '\n' + other, request, "one reply");
  }
  return *line;
}

/// The kind that a reply shows, by being near the exact value or by its form. A mere resemblance in
/// size shows nothing: 39.2 may be a mean time as well as a wrong percentage.
std::optional<ReplyKind> kind_shown_by(const std::string& line, Probability exact,
                                       std::uint64_t walks) {
  const auto as = [&](ReplyKind kind) { return reply_in(line, kind, walks).value_or(RunReply()); };
  const auto is_near = [&](double share) {
    const double p = exact.to_double();
    const double error = std::sqrt(std::max(0.0, p * (1 - p)) / static_cast<double>(walks));
    return std::abs(share - p) <= 5 * error + 0.02 * p;
  };
  const auto fits = [&](ReplyKind kind) { return is_near(as(kind).estimate.to_double()); };
  const Probability value = as(ReplyKind::estimate).estimate;
  // No kind of reply can be negative or NaN.
  if (!(value >= 0.0) || fields_in(line).front().ends_with('%')) return ReplyKind::estimate;
  if (value.is_zero() || exact.is_zero()) return std::nullopt;
  const bool is_whole = as(ReplyKind::count).survivors.has_value();
  if (is_whole && fits(ReplyKind::count)) return ReplyKind::count;
  const double decades = (value / exact).log10();
  const double from_count = std::abs(decades - std::log10(static_cast<double>(walks)));
  ReplyKind nearest = decades > 1 ? ReplyKind::percent : ReplyKind::estimate;
  if (from_count < std::min(std::abs(decades), std::abs(decades - 2))) nearest = ReplyKind::count;
  if (fits(nearest)) return nearest;
  // A biased simulator still has a kind, unless it may be speaking of the walks that are lost.
  if (is_whole && value > 1.0 && (nearest == ReplyKind::count || walks <= 100))
    return fits(ReplyKind::lost) ? std::nullopt : std::optional(ReplyKind::count);
  if (nearest == ReplyKind::estimate && value <= 1.0 && !is_near(1 - value.to_double()))
    return ReplyKind::estimate;
  return std::nullopt;
}

ReplyKind kind_of_replies(const std::shared_ptr<const Program>& program, const Grid& grid,
                          std::uint64_t walks) {
  const Case certain = certain_case(program->question(), grid);
  // Some programs cannot take a case without steps, so a real one may have to tell.
  const Case first{certain.model, StartList(certain.model, grid.starts).part(0, 1).front(),
                   grid.steps.longest()};
  std::string line;
  for (const Case& problem : {certain, first}) {
    line = reply_to(program, {problem, walks, 1});
    if (const auto kind = kind_shown_by(line, solve(problem), walks)) return *kind;
  }
  throw BadInput(fmt::format(
      "the simulator replies {} to {} of the {}, whose probability is {}, which does not show what "
      "it reports; say which of {} it is with `reply`, or give the `reward` whose mean it is",
      in_quotes(line), counted(walks, "walk"), to_string(first), to_string(solve(first), 3),
      choices(kReplyKinds)));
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
      const RunRequest& run = asked.current();
      const Quantity& quantity = run.problem.quantity();
      const std::optional<RunReply> reply =
          reply_in(*line, quantity.is_total() ? ReplyKind::estimate : *kind, run.walks, quantity);
      if (!reply) throw process.unreadable(*line, run, with_forms(kReplyForm, quantity));
      if (!take(*reply)) return;
    }
    if (const std::optional<SolverError> error = process.error()) throw SolverError(*error);
  };
  const auto admit = [=, stated = options.reply](const Cases& cases,
                                                 std::optional<std::uint64_t> given,
                                                 std::uint64_t usual) {
    program->question().require_distinct(cases);
    if (!given && !takes_walks)
      throw BadInput(
          "the simulator is not told its walks; add {walks} to what it is asked, or say with "
          "`walks` how many it takes");
    const Grid& grid = cases.grids().front();
    require_kind_of_reply(stated, grid.quantity);
    *program->notes = {};
    if (!stated && !grid.quantity.is_total())
      *kind = kind_of_replies(program, grid, given.value_or(usual));
    *program->notes = {};
    return given.value_or(usual);
  };
  Settings arguments = program->arguments;
  if (options.reply)
    arguments.push_back({"reply", std::string(name_in(kReplyKinds, *options.reply))});
  return Simulator({.name = "the simulator",
                    .ask = ask,
                    .admit = admit,
                    .arguments = arguments,
                    .takes_rectangles = program->takes_rectangles(),
                    .takes_walks = takes_walks,
                    .takes_seed = program->question().has(CaseTemplate::Part::seed),
                    .notes = program->notes,
                    .timeout = options.timeout});
}

}  // namespace knightwalk
