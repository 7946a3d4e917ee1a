#include "knightwalk/store/store.hpp"

#include <fmt/format.h>

#include "store/src/codec.hpp"
#include "store/src/ledger.hpp"
#include "store/src/run_json.hpp"

namespace knightwalk {

using namespace store_detail;

RunStore::RunStore(const std::filesystem::path& path, const Run& run)
    : ledger_(std::make_shared<Ledger>()) {
  if (const auto* options = std::get_if<EstimateOptions>(&run.options);
      options != nullptr && options->seconds) {
    throw BadInput(
        "a run with `time` cannot be resumed; give `walks` or `precision`, or no `store`");
  }
  require_encodable(run.cases);
  // No file is made for a run that is refused.
  std::error_code ignored;
  if (std::filesystem::exists(path, ignored)) ledger_->open(path, true);
  Run own = run;
  if (auto* const options = std::get_if<ValidateOptions>(&own.options)) {
    options->budgets = planned_budgets(own.cases, options->budgets, ledger_->budgets());
  }
  const Json header = header_of(own);
  if (!ledger_->can_write()) ledger_->open(path, true);
  ledger_->begin(header, settings_of(own));
  ledger_->settle();
}

RunStore::RunStore(std::span<const std::filesystem::path> paths)
    : ledger_(std::make_shared<Ledger>()) {
  for (const std::filesystem::path& path : paths) ledger_->open(path, false);
  ledger_->settle();
}

void RunStore::merge(std::span<const std::filesystem::path> paths,
                     const std::filesystem::path& into) {
  // What `into` holds must be known first, but it is not made for stores that are refused.
  if (!std::filesystem::exists(into)) std::ignore = RunStore(paths);
  Ledger ledger;
  ledger.open(into, true);
  for (const std::filesystem::path& path : paths) ledger.open(path, false);
  ledger.settle();
  ledger.copy_the_others();
}

std::optional<std::uint64_t> RunStore::seed_in(const std::filesystem::path& path) {
  std::optional<std::uint64_t> seed;
  if (!std::filesystem::exists(path)) return seed;
  StoreFile(path, false).read([&](Json& header, StoreFile::Place /*place*/) {
    seed = std::stoull(text_of(header.at("seed")));
    return false;
  });
  return seed;
}

Run RunStore::run(const Machine& machine) const {
  return run_of(ledger_->header(), ledger_->settings(), machine);
}

std::vector<std::string> RunStore::unfinished_shards() const {
  std::vector<std::string> names;
  if (ledger_->shards == 1) return names;
  for (const std::uint64_t number : ledger_->unfinished())
    names.push_back(fmt::format("{}/{}", number, ledger_->shards));
  return names;
}

}  // namespace knightwalk
