#include "report/src/web/page.hpp"

#include <fmt/format.h>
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
                               : caption + (section.data.empty() ? "" : table_html(section.data)));
}

}  // namespace

std::string html_of(const Page& page, std::string_view command) {
  std::string html = fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>{0} - knightwalk</title>
<style>{1}</style>
</head>
<body>
<header>
<p class="kind">knightwalk: {0}</p>
<h1 class="{2}">{3}</h1>
<h2>What this run could detect</h2>
<ul>
)",
                                 xml_text(page.title), kPageStyle,
                                 page.outcome ? name_in(kOutcomes, *page.outcome) : "result",
                                 xml_text(page.headline));
  for (const std::string& sentence : page.limits)
    html += fmt::format("<li>{}</li>\n", xml_text(sentence));
  html += fmt::format("</ul>\n<h2>To reproduce it</h2>\n<pre id=\"command\">{}</pre>\n",
                      xml_text(command));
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
