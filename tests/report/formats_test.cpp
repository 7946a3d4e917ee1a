#include "report/src/formats.hpp"
#include "report/src/typeset.hpp"

#include <gmock/gmock.h>

namespace knightwalk::test {
namespace {

using report_detail::csv_line;
using report_detail::xml_text;
using testing::HasSubstr;

TEST(Csv, GuardsEachCellThatASpreadsheetWouldRun) {
  for (const std::string text : {"=1+1", "+1", "-1:0", "@SUM(A1)", "\t=1+1", "\r=1+1"})
    EXPECT_EQ(csv_line({{"name", text}}), "\" " + text + "\"\n");
  EXPECT_EQ(csv_line({{"name", "a=1"}, {"empty", ""}}), "a=1,\n");
}

std::string typeset(Format format, const report_detail::Fields& row) {
  report_detail::TypesetTable table(format, {});
  EXPECT_EQ(table.add(row), "");
  return table.finish();
}

TEST(Tables, KeepUsersTextAsText) {
  const report_detail::Fields row{{"name", "[a_b]|\\input{x} 5%\n"}, {"error", "(1.2 +- 0.3)e-5"}};
  EXPECT_THAT(
      typeset(Format::latex, row),
      HasSubstr(
          "\n{[}a\\_b]\\textbar{}\\textbackslash{}input\\{x\\} 5\\%  & $(1.2 \\pm 0.3) \\times "
          "10^{-5}$ \\\\\n"));
  EXPECT_THAT(typeset(Format::latex, {{"name", "a--b`\""}}),
              HasSubstr("\na-{}-b\\textasciigrave{}\\texttt{\\char34} \\\\\n"));
  EXPECT_THAT(typeset(Format::markdown, row),
              HasSubstr("\n| \\[a\\_b\\]\\|\\\\input{x} 5%  | (1.2 +- 0.3)e-5 |\n"));
}

TEST(Xml, HoldsAnyBytesAsPlainText) {
  EXPECT_EQ(xml_text("<\u00E9\xE9\x01"), "&#60;&#233;&#65533;&#65533;");
}

}  // namespace
}  // namespace knightwalk::test
