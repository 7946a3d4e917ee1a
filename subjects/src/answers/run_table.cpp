#include "knightwalk/subjects/run_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/subjects/replies.hpp"
#include "subjects/src/answers/record_file.hpp"

namespace knightwalk {

using namespace subjects_detail;

namespace {

/// pandas, R and JSON each have a word for an empty cell.
bool is_given(const std::string& text) { return !text.empty() && text != "null" && text != "NA"; }

Case problem_in(const Record& record, const CaseReader& reader, const RunContext& context) {
  const auto [model, fingerprint] = reader.model_in(record);
  if (fingerprint != model.fingerprint()) throw BadInput(kUnknownHoles);
  const bool has_start = !(record[Role::row] + record[Role::start] + record[Role::x]).empty();
  const bool has_steps = !record[Role::steps].empty() || context.quantity.is_total();
  if ((!has_start && !context.start) || (!has_steps && !context.steps))
    throw BadInput(
        "it does not say which case it is of; add the columns k, row and col, or give the one "
        "case, as in 8 10 0 0");
  const Start start = has_start ? CaseReader::start_in(record, model) : *context.start;
  model.require_start(start);
  return {model, start, reader.question_in(record)};
}

RunReply reply_in(const Record& record, const CaseRuns& runs, SolverNotes& notes) {
  const bool is_total = runs.problem.quantity().is_total();
  const auto number = [&](Role role) { return result_in(record[role], runs.problem.quantity()); };
  const Role result =
      !is_total && is_given(record[Role::survivors]) ? Role::survivors : Role::answer;
  if (record[result].empty()) {
    throw BadInput(is_total ? "it has no mean; add a column mean or estimate"
                            : "it has neither survivors nor an estimate; complete or remove it");
  }
  const std::string& text = record[result];
  // In a count, a mark before three digits may group them or begin a fraction.
  if (result == Role::survivors && text.size() > 4 && text.size() < 8 &&
      text.find_first_of(".,") == text.size() - 4 && text[0] != '0')
    throw BadInput(fmt::format(
        "the survivors {} may be thousands or a fraction; write them as a plain whole number",
        in_quotes(text)));
  const Probability value = number(result);
  if (std::isnan(value.mantissa())) notes.add_word(runs.problem, text);
  if (result == Role::answer && !is_total && value > 2.0)
    throw BadInput(
        fmt::format("the estimate {} may be a percentage or a count; add % to the name of its "
                    "column, or name it survivors",
                    in_quotes(text)));
  RunReply reply = result == Role::survivors ? counted_reply(text, runs.walks) : RunReply{value};
  if (is_given(record[Role::low]) != is_given(record[Role::high]))
    throw BadInput("it has only one end of an interval; give both low and high, or neither");
  if (is_given(record[Role::low])) reply.interval = {number(Role::low), number(Role::high)};
  if (reply.interval && result == Role::survivors)
    reply.interval = as_probabilities(*reply.interval, runs.walks);
  return reply;
}

/// Only one of the two could be judged.
void require_one_result(const Record& record, const RunReply& reply) {
  const std::optional<Probability> estimate = parse_probability(record[Role::answer]);
  if (!reply.survivors || !estimate || !(*estimate >= 0.0 && *estimate < 1e9)) return;
  ReplyDigits digits;
  digits.add({*estimate});
  if (std::abs(estimate->to_double() - reply.estimate.to_double()) >
      1.01 * digits.rounding(*estimate).to_double() + 1e-7)
    throw BadInput("its estimate is not its survivors over its walks; remove one of those columns");
}

bool differs_from_context(const CaseRuns& runs, const RunContext& context) {
  const Case& problem = runs.problem;
  return problem.horizon() != context.steps.value_or(problem.horizon()) ||
         problem.start != context.start.value_or(problem.start) ||
         runs.walks != context.walks.value_or(runs.walks);
}

}  // namespace

RunTable read_run_table(const std::filesystem::path& path, const RunContext& context) {
  struct Group {
    CaseRuns runs;
    /// With its line.
    std::vector<std::tuple<double, RunReply, std::int64_t>> by_seed{};
  };
  // Runs of other lengths or methods may share walks, or differ in variance, so they stay apart.
  using Key = std::tuple<std::size_t, std::array<int, 3>, Horizon, Start, std::uint64_t,
                         std::uint64_t, std::string, std::string>;
  const CaseReader reader(context);
  std::map<Key, Group> groups;
  std::map<std::string, std::size_t> names;
  std::optional<std::int64_t> first_of_another_case;
  RunTable table{.name = "the file " + in_quotes(path.string()),
                 .arguments = {{"results", path.string()}}};
  const auto take = [&](const Record& record, std::int64_t line) {
    if (record[Role::walks].empty() && !context.walks)
      throw BadInput("it does not give its walks; add a column walks, or give `walks`");
    CaseRuns runs{problem_in(record, reader, context),
                  record[Role::walks].empty()
                      ? *context.walks
                      : parse_count(record[Role::walks], "the number of walks", 1, kMaxWalks)};
    if (is_given(record[Role::confidence]))
      require_confidence(
          runs.confidence.emplace(parse_ratio(record[Role::confidence], "the confidence")));
    const RunReply reply = reply_in(record, runs, table.notes);
    const Case& problem = runs.problem;
    runs.name = record[Role::name] == "null" ? "" : record[Role::name];
    const std::size_t whose = names.try_emplace(runs.name, names.size()).first->second;
    if (names.size() > 1 && names.contains(""))
      throw BadInput("some rows have a name and some have none; name each, or remove the column");
    const Key key{whose,
                  problem.model.extent(),
                  problem.horizon(),
                  problem.start,
                  problem.model.hash().value(),
                  runs.walks,
                  record[Role::method],
                  record[Role::confidence]};
    require_one_result(record, reply);
    if (!first_of_another_case && differs_from_context(runs, context)) first_of_another_case = line;
    const double seed = parse_probability(record[Role::seed]).value_or(std::nan("")).to_double();
    runs.is_dependent = std::ranges::any_of(estimators(), [&](const Estimator& estimator) {
      return estimator.name == record[Role::method] && !estimator.counts_survivors();
    });
    Group& group = groups.try_emplace(key, Group{runs}).first->second;
    group.runs.is_in_order &= std::isfinite(seed);
    group.by_seed.emplace_back(std::isfinite(seed) ? seed : 0, reply, line);
  };
  open_record_file(path, FileKind::runs, [&](std::streambuf& bytes) {
    table.notes.warnings =
        read_records(bytes, path.string(), FileKind::runs, take, reader.model_with_states());
  });
  if (groups.empty()) {
    throw BadInput(
        fmt::format("{} holds no runs; give it a row for each, under a header such as "
                    "n,k,row,col,walks,{}",
                    in_quotes(path.string()), context.quantity.is_total() ? "mean" : "survivors"));
  }
  if (first_of_another_case) {
    table.notes.warnings.push_back(fmt::format(
        "line {} of {} has another case or other walks than those given, and its own were used, as "
        "for any later line like it",
        *first_of_another_case, in_quotes(path.string())));
  }
  for (auto& entry : groups) {
    Group& group = entry.second;
    std::stable_sort(group.by_seed.begin(), group.by_seed.end(),
                     [](const auto& a, const auto& b) { return std::get<0>(a) < std::get<0>(b); });
    for (const auto& run : std::exchange(group.by_seed, {})) {
      group.runs.replies.push_back(std::get<1>(run));
      group.runs.sources.push_back(std::get<2>(run));
    }
    table.cases.push_back(std::move(group.runs));
  }
  return table;
}

std::vector<RunTable> by_name(const RunTable& table) {
  std::vector<RunTable> tables;
  std::map<std::string, std::size_t> places;
  for (const CaseRuns& runs : table.cases) {
    const auto [place, is_new] = places.try_emplace(runs.name, tables.size());
    if (is_new) {
      tables.push_back({.name = fmt::format("{} in {}", in_quotes(runs.name), table.name),
                        .notes = table.notes,
                        .arguments = table.arguments});
    }
    tables[place->second].cases.push_back(runs);
  }
  return tables;
}

}  // namespace knightwalk
