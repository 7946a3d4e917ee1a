#include "store/src/remote_validation.hpp"

#include "store/src/codec.hpp"
#include "store/src/run_json.hpp"
#include "validate/src/parts.hpp"
#include "validate/src/verdict_builder.hpp"

namespace knightwalk::store_detail {

using namespace validate_detail;

namespace {

/// Null unless every case passed, for only then is there little to tell.
Json summary_of(const Verdict& verdict) {
  if (verdict.rejected + verdict.unresolved > 0) return {};
  Json summary{{"cases", verdict.cases},
               {"worst_detectable", encoded(std::span(&verdict.worst_detectable, 1))},
               {"population_wanted", verdict.population_wanted.value_or(0)},
               {"differs_from_table", verdict.differs_from_table},
               {"effort", Json::array()}};
  for (const Effort& effort : verdict.effort)
    summary["effort"].push_back({effort.method, effort.fewest_walks, effort.most_walks});
  return summary;
}

Verdict verdict_in(const Json& summary) {
  Verdict verdict;
  verdict.cases = summary.at("cases");
  verdict.worst_detectable =
      decoded_probabilities(summary.at("worst_detectable").get<std::string>(), 1).front();
  verdict.differs_from_table = summary.at("differs_from_table");
  if (const std::uint64_t wanted = summary.at("population_wanted"); wanted > 0)
    verdict.population_wanted = wanted;
  for (const Json& effort : summary.at("effort"))
    verdict.effort.push_back({effort.at(0), effort.at(1), effort.at(2)});
  return verdict;
}

}  // namespace

Verdict validate_on(const WorkerPool& workers, const Run& run,
                    const std::function<void(const JudgedCase&)>& take, const Progress& progress) {
  const auto& whole = std::get<ValidateOptions>(run.options);
  const std::uint64_t parts = workers.helpers + 1;
  ValidateOptions options = whole;
  options.part = {0, parts};
  options.dispatcher = nullptr;
  // A run that is refused is refused before the helpers begin.
  std::ignore = validation_seconds(run.cases, options);
  Json request{{"streams", kStreamsVersion},
               {"header", header_of(run)},
               {"settings", settings_of(run)},
               {"parts", parts}};
  for (int helper = 0; helper < workers.helpers; ++helper) {
    request["part"] = helper + 1;
    workers.send(helper, request.dump(-1, ' ', false, Json::error_handler_t::replace));
  }
  Verdict verdict = validate_part(run.cases, run.solver, options, take, progress);
  std::vector<Json> summaries;
  summaries.reserve(workers.helpers);
  for (int helper = 0; helper < workers.helpers; ++helper)
    summaries.push_back(Json::parse(workers.receive(helper)));
  // A part with cases to list is done again here, and the helpers then share only its walks.
  options.dispatcher = whole.dispatcher;
  for (const Json& summary : summaries) {
    ++options.part.index;
    merge(verdict, summary.is_null() ? validate_part(run.cases, run.solver, options, take, progress)
                                     : verdict_in(summary));
  }
  return completed(std::move(verdict), run.cases, whole);
}

std::string serve_validation(const Json& request, const Machine& machine) {
  Run run = run_of(request.at("header"), request.at("settings"), machine);
  auto& options = std::get<ValidateOptions>(run.options);
  options.part = {request.at("part"), request.at("parts")};
  return summary_of(validate_part(run.cases, run.solver, options, {}, {})).dump();
}

}  // namespace knightwalk::store_detail
