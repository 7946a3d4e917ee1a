/// The options that several commands have: how each is declared, and what it comes to. Bad text
/// throws BadInput.
#pragma once

#include "cli/command.hpp"

namespace knightwalk::cli {

void require(bool condition, const char* message);
/// On standard error, and only once however often it is called.
void warn(const std::string& message);

[[nodiscard]] Option short_form();
[[nodiscard]] OptionGroup problem_options();
[[nodiscard]] bool names_a_problem(const Arguments& arguments);
/// Or a chain.
[[nodiscard]] bool names_a_board(const Arguments& arguments);
/// The line that a program reads: --ask, or else the usual one for the kind of problem.
[[nodiscard]] std::string question_from(const Arguments& arguments, const std::string& usual,
                                        std::string_view on_a_chain);
[[nodiscard]] Grid grid_from(const Arguments& arguments);

[[nodiscard]] OptionGroup running_options();
[[nodiscard]] Machine machine_from(const Arguments& arguments);

[[nodiscard]] Option seed_option();
[[nodiscard]] std::uint64_t seed_from(const Arguments& arguments);

[[nodiscard]] Option confidence_option();
[[nodiscard]] Option interval_option();
[[nodiscard]] Option alpha_option();
[[nodiscard]] Option tolerance_option(std::string_view usual);

[[nodiscard]] Show show_from(const Arguments& arguments);

}  // namespace knightwalk::cli
