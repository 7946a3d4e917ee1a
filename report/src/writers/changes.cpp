#include <fmt/format.h>

#include <algorithm>

#include "knightwalk/base/text.hpp"
#include "knightwalk/report/writers.hpp"
#include "report/src/document.hpp"
#include "report/src/rounding.hpp"
#include "report/src/web/drawing.hpp"

namespace knightwalk::report_detail {
namespace {

Fields change_fields(const Change& change, const SavedResult& before, const SavedResult& after) {
  const auto size = [&](double share) {
    return change.kind == Change::Kind::value ? significant(share, 3) : Value();
  };
  return {{"change", name_in(kChangeKinds, change.kind)},
          {"case", case_text(change, before, after)},
          {"field", change.field},
          {"old", value_text(change.before)},
          {"new", value_text(change.after)},
          {"difference", size(change.difference)},
          {"allowed", size(change.allowed)}};
}

std::vector<Fields> first_changes(const Changes& found, const SavedResult& before,
                                  const SavedResult& after, std::size_t most,
                                  std::optional<Change::Kind> kind = {}) {
  std::vector<Fields> rows;
  for (const Change& change : found.changes) {
    if (rows.size() == most) break;
    if (!kind || change.kind == kind) rows.push_back(change_fields(change, before, after));
  }
  return rows;
}

std::size_t count_of(const Changes& found, Change::Kind kind) {
  return std::ranges::count(found.changes, kind, &Change::kind);
}

std::string changes_headline(const Changes& found, const SavedResult& before,
                             const SavedResult& after) {
  const std::string old = in_quotes(before.name);
  const std::string now = in_quotes(after.name);
  if (found.outcome == Outcome::pass && found.differences.empty())
    return fmt::format("PASS: no verdict of {} is worse than in {}.", now, old);
  if (found.outcome == Outcome::pass)
    return fmt::format("PASS: {} is no worse than {}, and no value has changed.", now, old);
  if (found.outcome == Outcome::inconclusive) {
    std::string why = found.too_noisy > 0 ? "the values are too noisy to show one"
                                          : "they share no verdict or value that could show one";
    if (found.vanished > 0)
      why = fmt::format("the new run {} {} of the old one",
                        found.too_noisy > 0 ? "is too noisy to show" : "lacks",
                        counted(found.vanished, "value"));
    if (found.unjudged > 0) why = counted(found.unjudged, "value") + " could not be judged";
    if (found.has_unknown_overlap)
      why = "they judged different cases, so some may have gone missing";
    if (before.is_incomplete || after.is_incomplete)
      why = fmt::format("the run of {} did not finish", after.is_incomplete ? now : old);
    return fmt::format("INCONCLUSIVE: no change is found from {} to {}, but {}.", old, now, why);
  }
  return fmt::format("FAIL: from {} to {}, {} got worse, {}{} went missing, and {} changed.", old,
                     now, counted(count_of(found, Change::Kind::verdict), "verdict"),
                     counted(found.missing_cases, "case"),
                     found.vanished > 0 ? " and " + counted(found.vanished, "value") : "",
                     counted(count_of(found, Change::Kind::value), "value"));
}

std::vector<std::string> changes_limits(const Changes& found, const SavedResult& after,
                                        const CompareOptions& options) {
  std::vector<std::string> limits;
  if (found.differences.empty()) {
    const bool lists_none = after.judgement.outcome == Outcome::pass && after.cases.empty();
    limits.push_back(
        fmt::format("No value was compared.{}",
                    lists_none ? " Save both runs with `show all` to compare them." : ""));
  } else {
    limits.push_back(
        fmt::format("It compared {} in {}. For the noisiest, a relative difference of up to {} "
                    "would have passed.",
                    counted(found.differences.size(), "value"), counted(found.shared_cases, "case"),
                    error_text(found.widest_allowed)));
    limits.push_back(
        fmt::format("Two runs of correct code differ with a chance of at most {}.", options.alpha));
  }
  if (found.too_noisy > 0)
    limits.push_back(fmt::format(
        "It left out {} that could not be told from 0; that takes more walks or replicates.",
        counted(found.too_noisy, "value")));
  if (found.unjudged > 0)
    limits.emplace_back(
        "A value is not judged if its interval is not vouched for, or has no upper end.");
  if (found.new_cases > 0)
    limits.push_back(fmt::format("The new result lists {} that the old one does not.",
                                 counted(found.new_cases, "case")));
  return limits;
}

Section differences_figure(std::span<const Changes::Difference> all, const SavedResult& before) {
  constexpr double kLeastDrawn = 1e-4;
  const std::size_t stride = 1 + all.size() / 400;
  Section section{
      "changes", "Differences between the runs",
      fmt::format("Each difference is divided by the most that rounding and chance explain, and "
                  "smaller ratios are drawn at {}. The CSV file names each mark's case.{}",
                  kLeastDrawn,
                  stride > 1 ? fmt::format(" A mark is the worst of {} values.", stride) : "")};
  Series marks{"values", Series::Style::dots, 0};
  for (std::size_t first = 0; first < all.size(); first += stride) {
    const auto some = all.subspan(first, std::min(stride, all.size() - first));
    const Changes::Difference& worst = *std::ranges::max_element(
        some, [](const auto& a, const auto& b) { return a.multiple < b.multiple; });
    marks.points.push_back({static_cast<double>(first), std::max(worst.multiple, kLeastDrawn)});
    section.data.push_back({{"number", first},
                            {"case", before.description(worst.position)},
                            {"field", worst.field},
                            {"ratio", significant(worst.multiple, 3)}});
  }
  const Series limit = level_line("changed above", 1.0, 0.0, static_cast<double>(all.size()));
  const Plot plot{"number of the value",
                  Scale::linear,
                  "difference over the allowed one",
                  Scale::logarithmic,
                  {marks, limit}};
  section.svg = plot.svg();
  return section;
}

JUnit changes_junit(const Changes& found, const SavedResult& before, const SavedResult& after) {
  JUnit junit("compare", after.command);
  for (const auto& test : {std::pair(Change::Kind::verdict, "no verdict got worse"),
                           {Change::Kind::missing, "no case went missing"},
                           {Change::Kind::value, "no value changed"}}) {
    const std::size_t count = count_of(found, test.first);
    junit.add_test(
        test.second, count == 0 ? Outcome::pass : Outcome::fail, counted(count, "change"),
        count == 0 ? ""
                   : verbatim(text_table(first_changes(found, before, after, 20, test.first))));
  }
  return junit;
}

}  // namespace
}  // namespace knightwalk::report_detail

void knightwalk::write_changes(const Changes& found, const SavedResult& before,
                               const SavedResult& after, const CompareOptions& options,
                               const Output& output) {
  using namespace report_detail;
  constexpr std::size_t kMostInText = 10;
  Document document(
      output,
      {.command = "compare", .columns = change_fields({}, before, after), .has_verdict = true},
      {1});
  Page page{changes_headline(found, before, after), changes_limits(found, after, options),
            found.outcome};
  page.question =
      "Has the new run changed from the old one, by more than rounding and chance explain?";
  std::string verdict = page.headline + '\n';
  for (const std::string& limit : page.limits) verdict += limit + '\n';
  const std::size_t changes = found.changes.size();
  for (std::size_t i = 0; i < changes && document.wants(kData | kHtml); ++i)
    document.add(kData | kHtml, change_fields(found.changes[i], before, after));
  if (changes > 0) document.print(text_table(first_changes(found, before, after, kMostInText)));
  if (changes > kMostInText)
    document.print(message(
        fmt::format("and {} more, which `format csv` lists\n", grouped(changes - kMostInText))));
  document.finish({found.outcome, verdict}, changes_junit(found, before, after),
                  {{"summary", object_of({{"cases", found.shared_cases},
                                          {"new_cases", found.new_cases},
                                          {"values", found.differences.size()},
                                          {"too_noisy", found.too_noisy},
                                          {"unjudged", found.unjudged},
                                          {"vanished", found.vanished},
                                          {"changes", changes},
                                          {"widest_allowed", significant(found.widest_allowed, 3)},
                                          {"alpha", Probability(options.alpha)}})}});
  if (!document.wants_page()) return;
  if (!found.differences.empty())
    page.sections.push_back(differences_figure(found.differences, before));
  if (changes > 0) {
    page.sections.push_back(
        {"failures", "Changes",
         changes > 100 ? "The first 100; `format csv` lists them all." : "All of them.",
         first_changes(found, before, after, 100)});
  }
  document.add_page("comparison", [page] { return page; });
}
