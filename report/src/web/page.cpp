#include "report/src/web/page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

#include "knightwalk/base/version.hpp"
#include "report/src/formats.hpp"
#include "report/src/web/assets.hpp"

namespace knightwalk::report_detail {
namespace {

std::string table_html(const std::vector<Fields>& rows) {
  std::vector<std::size_t> columns;
  std::string html = R"(<div class="scroll" tabindex="0"><table><thead><tr>)";
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    const auto is_empty = [&](const Fields& row) { return row[column].value.is_empty(); };
    if ((rows.front()[column].style.formats & kHtml) == 0 || std::ranges::all_of(rows, is_empty))
      continue;
    columns.push_back(column);
    std::string name(rows.front()[column].name);
    std::ranges::replace(name, '_', ' ');
    html += fmt::format("<th>{}</th>", name);
  }
  html += "</tr></thead><tbody>\n";
  for (const Fields& row : rows) {
    html += "<tr>";
    for (const std::size_t column : columns)
      html += fmt::format("<td>{}</td>", xml_text(row[column].value.text()));
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n";
}

std::string section_html(const Section& section) {
  const std::string_view name = section.name;
  const bool is_figure = !section.svg.empty();
  std::string links;
  if (is_figure) links += fmt::format(R"( <a href="{}.svg">SVG</a>)", name);
  if (!section.data.empty()) links += fmt::format(R"( <a href="{}.csv">CSV</a>)", name);
  const std::string caption =
      fmt::format("<p class=\"caption\">{}<span class=\"links\">{}</span></p>\n",
                  xml_text(section.caption), links);
  return fmt::format("<section id=\"{}\" class=\"{}\">\n<h2>{}</h2>\n{}</section>\n", name,
                     is_figure ? "figure" : "wide", xml_text(section.title),
                     is_figure ? section.svg + section.controls + caption
                               : caption + (section.data.empty() ? "" : table_html(section.data)) +
                                     section.controls);
}

std::string reproduction_html(const Study& study) {
  if (study.command.empty()) return {};
  constexpr std::size_t kMostListed = 20;
  std::vector<std::string> names(study.files.size());
  std::ranges::transform(study.files, names.begin(), &Study::File::name);
  if (names.size() > kMostListed) {
    names.resize(kMostListed);
    names.push_back(fmt::format("and {} more", study.files.size() - kMostListed));
  }
  std::string note =
      names.empty() ? ""
                    : fmt::format("Run it in this folder, which holds {}.", fmt::join(names, ", "));
  if (!study.left_out.empty())
    note += fmt::format(" The folder lacks {}.", fmt::join(study.left_out, "; "));
  return fmt::format("<h2>To reproduce it</h2>\n<pre id=\"command\">{}</pre>\n{}",
                     xml_text(study.command),
                     note.empty() ? "" : "<p class=\"caption\">" + xml_text(note) + "</p>\n");
}

bool is_between_words(std::string_view text, std::size_t at) {
  return at >= text.size() ||
         std::string_view(" \n'\"=<>,:;()`").find(text[at]) != std::string_view::npos;
}

/// Each renaming applies to whole words, and the first that fits is taken.
std::string renamed(std::string_view text, const Study& study) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const auto fits = [&](const auto& renaming) {
      const std::size_t end = at + renaming.first.size();
      return text.substr(at).starts_with(renaming.first) &&
             (is_between_words(text, end) || (text[end] == '.' && is_between_words(text, end + 1)));
    };
    const auto found = at == 0 || is_between_words(text, at - 1)
                           ? std::ranges::find_if(study.renamings, fits)
                           : study.renamings.end();
    result += found != study.renamings.end() ? found->second : text.substr(at, 1);
    at += found != study.renamings.end() ? found->first.size() : 1;
  }
  return result;
}

/// A store, a compiler or a traceback may name other files, of which only the last part stays.
std::string without_folders(std::string text) {
  for (std::size_t at = 1; (at = text.find('/', at)) != std::string::npos; ++at) {
    if (!is_between_words(text, at - 1) || text.compare(at, 5, "/dev/") == 0) continue;
    std::size_t end = at;
    while (!is_between_words(text, end)) ++end;
    if (const std::size_t last = text.rfind('/', end - 1); last > at) text.erase(at, last + 1 - at);
  }
  return text;
}

}  // namespace

void set_study(Page& page, Study study) {
  std::ranges::stable_sort(study.renamings, std::greater(),
                           [](const auto& each) { return each.first.size(); });
  const auto rename = [&](std::string& text) { text = renamed(text, study); };
  for (std::string* const text : {&page.headline, &page.question}) rename(*text);
  for (std::string* const text : {&page.details, &page.appendix})
    *text = without_folders(renamed(*text, study));
  std::ranges::for_each(page.limits, rename);
  for (Section& section : page.sections) {
    if (study.renamings.empty()) break;
    rename(section.caption);
    for (Fields& row : section.data) {
      for (Field& field : row) {
        if (field.value.kind() == Value::Kind::text || field.value.kind() == Value::Kind::message)
          field.value = Value(field.value.kind(), renamed(field.value.given_text(), study));
      }
    }
  }
  if (!study.command.starts_with("knightwalk ")) rename(study.command);
  study.renamings.clear();
  page.study = std::move(study);
}

std::string html_of(const Page& page) {
  const std::string title = xml_text(on_one_line(page.study.title));
  std::string html = fmt::format(
      R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>{4} - knightwalk</title>
<style>{1}</style>
</head>
<body>
<header>
<p class="kind">knightwalk: {0}, <time>{5}</time></p>
{6}<h1 class="{2}">{3}</h1>
{7}<h2>What this run could detect</h2>
<ul>
)",
      page.kind, kPageStyle, page.outcome ? name_in(kOutcomes, *page.outcome) : "result",
      xml_text(page.headline), title.empty() ? page.kind : title, page.date,
      title.empty() ? "" : "<p id=\"title\">" + title + "</p>\n",
      page.question.empty()
          ? ""
          : "<h2>The question</h2>\n<p id=\"question\">" + xml_text(page.question) + "</p>\n");
  for (const std::string& sentence : page.limits)
    html += fmt::format("<li>{}</li>\n", xml_text(sentence));
  html += "</ul>\n" + reproduction_html(page.study);
  if (!page.details.empty())
    html += fmt::format("<h2>Details</h2>\n<pre>{}</pre>\n", xml_text(page.details));
  html += "</header>\n<main>\n";
  for (const Section& section : page.sections) html += section_html(section);
  if (!page.appendix.empty())
    html += fmt::format("<section class=\"wide\"><h2>Details</h2>\n<pre>{}</pre></section>\n",
                        xml_text(page.appendix));
  return html +
         fmt::format(
             "</main>\n<footer>knightwalk {}. {}</footer>\n<script>{}</script>\n</body>\n</html>\n",
             version(), xml_text(page.provenance), kPlayerScript);
}

}  // namespace knightwalk::report_detail
