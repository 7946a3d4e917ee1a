#include "cli/ask_option.hpp"

#include "cli/board_options.hpp"
#include "knightwalk/subjects/outside.hpp"

namespace knightwalk::cli {

std::string ask_from(const Arguments& arguments, const std::string& usual, std::string_view rest) {
  // A command with placeholders reads no line, and must be given the usual one.
  const std::string command =
      arguments.text("--solver").value_or(arguments.text("--simulator").value_or(""));
  if (arguments.has("--ask") || has_placeholders(command, arguments.has("--simulator")))
    return arguments.text("--ask").value_or(usual);
  const int dimensions = boards_from(arguments).front().dimensions();
  if (dimensions == 2) return usual;
  return (dimensions == 1 ? "{start} {k}" : "{rows} {cols} {layers} {k} {row} {col} {layer}") +
         std::string(rest);
}

}  // namespace knightwalk::cli
