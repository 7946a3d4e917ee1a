#include "knightwalk/base/setting.hpp"

#include "support/shell.hpp"

namespace knightwalk::test {
namespace {

TEST(Settings, AreSpelledByTheFrontEnd) {
  const std::string message = "give `trap_chance`, or the chain's `steps inf`";
  EXPECT_EQ(spelled(message), "give --trap-chance, or the chain's --steps inf");
  EXPECT_EQ(
      spelled(message, [](const Setting& it) { return it.name + "=" + it.value.value_or(""); }),
      "give trap_chance=, or the chain's steps=inf");
}

TEST(Settings, LeaveAUsersTextAlone) {
  for (const std::string text : {"`steps`", "it's `steps`", "``", "`"})
    EXPECT_EQ(spelled(in_quotes(text) + " needs `board`"), in_quotes(text) + " needs --board");
  EXPECT_EQ(spelled("`` `Main` `a.b` `"), "`` `Main` `a.b` `");
}

TEST(Settings, ReachAShellAsTheyAre) {
  const Settings settings{{"board_file", "it's $HOME"}, {"quick"}, {"moves", "-1:2"}, {"ask", ""}};
  EXPECT_EQ(Shell().run("printf '[%s]' " + shell_words(settings)).out,
            "[--board-file][it's $HOME][--quick][--moves=-1:2][--ask][]");
}

}  // namespace
}  // namespace knightwalk::test
