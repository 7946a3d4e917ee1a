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

std::optional<RunReply> reply_in(const std::vector<std::string>& fields, ReplyKind kind,
                                 const RunRequest& run) {
  const bool may_count = kind == ReplyKind::count || kind == ReplyKind::lost;
  // A fraction or a percentage says for itself what it is.
  const auto is_share = [](const std::string& field) {
    return field.find_first_of("/%") != std::string::npos;
  };
  std::vector<Probability> numbers;
  for (const std::string& field : fields) {
    const std::optional<Probability> number =
        value_in(may_count ? ungrouped(field) : field, run.problem.quantity());
    if (!number) return std::nullopt;
    numbers.push_back(kind == ReplyKind::percent && !is_share(field) ? number->to_double() / 100
                                                                     : *number);
  }
  if (numbers.size() != 1 && numbers.size() != 3) return std::nullopt;
  RunReply reply = may_count && !is_share(fields[0])
                       ? counted_reply(ungrouped(fields[0]), run.walks)
                       : RunReply{numbers[0]};
  if (numbers.size() == 3) reply.interval = {numbers[1], numbers[2]};
  if (reply.interval && may_count) reply.interval = as_probabilities(*reply.interval, run.walks);
  return kind == ReplyKind::lost ? of_survivors(reply, run.walks) : reply;
}

/// A line of output, as the reply to a run.
class ReplyLine {
 public:
  ReplyLine(std::string line, RunRequest asked)
      : text(std::move(line)), run(std::move(asked)), fields_(fields_in(text)) {
    // The commas of a lone mean such as 1,234,567.8 separate no fields.
    const Quantity& quantity = run.problem.quantity();
    if (quantity.is_total() && value_in(text, quantity).value_or(HUGE_VAL).is_finite())
      fields_ = {text};
    is_sentence = !is_readable();
    if (is_sentence) fields_ = results_in(text, run);
  }

  /// A mean is always read as an estimate.
  [[nodiscard]] std::optional<RunReply> as(ReplyKind kind) const {
    return reply_in(fields_, run.problem.quantity().is_total() ? ReplyKind::estimate : kind, run);
  }
  [[nodiscard]] bool is_readable() const { return as(ReplyKind::count).has_value(); }
  [[nodiscard]] Probability value(ReplyKind kind = ReplyKind::estimate) const {
    return as(kind).value_or(RunReply()).estimate;
  }
  [[nodiscard]] bool is_percentage() const { return fields_.front().ends_with('%'); }
  /// Whether, as that kind, it is about what a right simulator would give for that probability.
  [[nodiscard]] bool fits(ReplyKind kind, Probability exact) const {
    const double p = exact.to_double();
    const double error = std::sqrt(std::max(0.0, p * (1 - p)) / static_cast<double>(run.walks));
    return std::abs(value(kind).to_double() - p) <= 5 * error + 0.02 * p;
  }
  /// Whether it is a count or an estimate of that probability.
  [[nodiscard]] bool fits(Probability exact) const { return fits(kind_by_size(), exact); }
  [[nodiscard]] ReplyKind kind_by_size() const {
    return value() > 1.0 ? ReplyKind::count : ReplyKind::estimate;
  }

  std::string text;
  RunRequest run;
  bool is_sentence = false;

 private:
  std::vector<std::string> fields_;
};

/// Of those whose probability is at most `most`. If there is none, it is the first.
Case likeliest_case(const Batch& batch, double most = HUGE_VAL) {
  const auto curves = solve(batch);
  Case best = batch.problem(0, 0);
  Probability highest;
  for (std::size_t start = 0; start < curves.size(); ++start) {
    for (std::size_t step = 0; step < batch.steps.size(); ++step) {
      const Probability value = curves[start].values[step];
      if (value <= highest || value > most) continue;
      highest = value;
      best = batch.problem(start, step);
    }
  }
  return best;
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
ReplyLine reply_to(const std::shared_ptr<const Program>& program, const RunRequest& request) {
  CrashBisector process(program, [only = std::optional(request)]() mutable {
    return std::exchange(only, std::nullopt);
  });
  program->notes->surplus.clear();
  const std::optional<std::string> line = process.next_line();
  if (!line) throw process.error().value();
  ReplyLine reply(*line, request);
  if (!reply.is_readable()) throw process.unreadable(*line, request, kReplyForm);
  for (const std::string& text : program->notes->surplus) {
    // A remark such as "took 0.5 s" casts no doubt on bare numbers.
    if (const ReplyLine other(text, request);
        other.is_readable() && (reply.is_sentence || !other.is_sentence))
      throw process.unreadable(*line + '\n' + text, request, "one reply");
  }
  return reply;
}

/// The kind that a reply shows, by being near the exact value or by its form. A mere resemblance in
/// size shows nothing: 39.2 may be a mean time as well as a wrong percentage.
std::optional<ReplyKind> kind_shown_by(const ReplyLine& reply, Probability exact) {
  const Probability value = reply.value();
  const std::uint64_t walks = reply.run.walks;
  // No kind of reply can be negative or NaN.
  if (!(value >= 0.0) || reply.is_percentage()) return ReplyKind::estimate;
  if (value.is_zero() || exact.is_zero()) return std::nullopt;
  const bool is_whole = reply.as(ReplyKind::count).value_or(RunReply()).survivors.has_value();
  if (is_whole && reply.fits(ReplyKind::count, exact)) return ReplyKind::count;
  const double decades = (value / exact).log10();
  const double from_count = std::abs(decades - std::log10(static_cast<double>(walks)));
  ReplyKind nearest = decades > 1 ? ReplyKind::percent : ReplyKind::estimate;
  if (from_count < std::min(std::abs(decades), std::abs(decades - 2))) nearest = ReplyKind::count;
  if (reply.fits(nearest, exact)) return nearest;
  // A biased simulator still has a kind, unless it may be speaking of the walks that are lost.
  if (is_whole && value > 1.0 && (nearest == ReplyKind::count || walks <= 100))
    return reply.fits(ReplyKind::lost, exact) ? std::nullopt : std::optional(ReplyKind::count);
  if (nearest == ReplyKind::estimate && value <= 1.0 && !reply.fits(1 - exact.to_double()))
    return ReplyKind::estimate;
  return std::nullopt;
}

ReplyKind kind_of_replies(const std::shared_ptr<const Program>& program, const Grid& grid,
                          std::uint64_t walks) {
  const ReplyLine likely = reply_to(program, {certain_case(program->question(), grid), walks, 1});
  const Probability likelihood = solve(likely.run.problem);
  if (const auto kind = kind_shown_by(likely, likelihood)) return *kind;
  // Some programs cannot take a case without steps, so a real one may have to tell.
  const Model& model = grid.models.front();
  const Case problem = likeliest_case(
      {model, StartList(model, grid.starts).part(0, 100), {grid.steps.longest()}}, 0.99);
  const ReplyLine real = reply_to(program, {problem, walks, 1});
  const Probability exact = solve(problem);
  const bool fits_the_lost =
      likely.fits(1 - likelihood.to_double()) && real.fits(1 - exact.to_double());
  // Near one half, a count of the lost looks like one of survivors.
  if (const auto kind = kind_shown_by(real, exact); kind && !fits_the_lost) return *kind;

  // Where survivors are rare, a right count may be 0 or 1, which looks like an estimate.
  const ReplyLine& larger = likely.value() > real.value() ? likely : real;
  const bool size_tells = (!larger.value().is_zero() && larger.value() != 1.0) ||
                          likelihood * static_cast<double>(walks) > 30.0;
  // A solution is to return its survivors or its estimate, so a reply that fits neither is wrong.
  if (program->is_driver && size_tells) return larger.kind_by_size();
  // Walks to the end reach a target far more often, which the audit is to diagnose.
  constexpr double kFewStates = 10'000;
  if (size_tells && !fits_the_lost && model.has_targets() && model.size().states <= kFewStates &&
      !larger.value().is_zero() && larger.fits(solve(larger.run.problem.until(Horizon::ever()))))
    return larger.kind_by_size();
  throw UnclearReply(
      fmt::format(
          "the simulator replies {} to {} of the {}, whose probability is {}, which {}; say which "
          "of {} it is with `reply`, or give the `reward` whose mean it is",
          in_quotes(real.text), counted(walks, "walk"), to_string(problem), to_string(exact, 3),
          fits_the_lost
              ? "fits 1 - p, as if it counted the walks that are lost or took the wrong end"
              : "does not show what it reports",
          choices(kReplyKinds)),
      problem);
}

void ask_for_runs(const std::shared_ptr<const Program>& program, ReplyKind kind,
                  const Simulator::Requests& requests, const Simulator::Take& take) {
  CrashBisector process(program, requests);
  bool has_asked_alone = false;
  for (RequestStream asked(requests); !asked.is_done(); asked.advance()) {
    const std::optional<std::string> text = process.next_line();
    if (!text) break;
    const ReplyLine line(*text, asked.current());
    const std::optional<RunReply> reply = line.as(kind);
    if (!reply)
      throw process.unreadable(*text, line.run,
                               with_forms(kReplyForm, line.run.problem.quantity()));
    // A sentence may be a prompt, which shows when one run gets two replies.
    if (line.is_sentence && !std::exchange(has_asked_alone, true)) reply_to(program, line.run);
    if (!take(*reply)) return;
  }
  if (const std::optional<SolverError> error = process.error()) throw SolverError(*error);
}

}  // namespace

Simulator::Parts subjects_detail::simulating(
    const std::shared_ptr<const Program>& program, std::optional<ReplyKind> stated,
    const std::function<void(const Cases&, const RunRequest&)>& before) {
  const auto kind = std::make_shared<ReplyKind>(stated.value_or(ReplyKind::estimate));
  const bool takes_walks = program->question().has(CaseTemplate::Part::walks);
  const auto ask = [program, kind](const Simulator::Requests& requests,
                                   const Simulator::Take& take) {
    ask_for_runs(program, *kind, requests, take);
  };
  const auto admit = [=](const Cases& cases, std::optional<std::uint64_t> given,
                         std::uint64_t usual) {
    program->question().require_distinct(cases);
    if (!given && !takes_walks)
      throw BadInput(
          "the simulator is not told its walks; add {walks} to what it is asked, or say with "
          "`walks` how many it takes");
    const Grid& grid = cases.grids().front();
    require_kind_of_reply(stated, grid.quantity);
    const Model& model = grid.models.front();
    const RunRequest first{{model,
                            StartList(model, grid.starts).part(0, 1).front(),
                            {grid.steps.longest(), grid.quantity}},
                           given.value_or(usual),
                           1};
    if (before) before(cases, first);
    const SolverNotes fresh{.warnings = program->notes->warnings};
    *program->notes = fresh;
    if (!stated && !grid.quantity.is_total()) *kind = kind_of_replies(program, grid, first.walks);
    *program->notes = fresh;
    return first.walks;
  };
  Settings arguments = program->arguments;
  if (stated) arguments.push_back({"reply", std::string(name_in(kReplyKinds, *stated))});
  return {.name = "the simulator",
          .ask = ask,
          .admit = admit,
          .arguments = arguments,
          .takes_rectangles = program->takes_rectangles(),
          .takes_walks = takes_walks,
          .takes_seed = program->question().has(CaseTemplate::Part::seed),
          .notes = program->notes,
          .timeout = program->timeout,
          .is_program = true};
}

Simulator outside_simulator(const std::string& command, const OutsideSimulatorOptions& options) {
  Simulator::Parts parts =
      simulating(std::make_shared<const Program>(Program::Role::simulator, command, options.ask,
                                                 options.timeout, options.constants),
                 options.reply);
  parts.label = command;
  return Simulator(std::move(parts));
}

}  // namespace knightwalk
