knightwalk_module(report OPTIMISE -O2 USES experiments SOURCES
  board_text.cpp cases.cpp document.cpp formats.cpp junit.cpp result.cpp rounding.cpp typeset.cpp value.cpp
  writers/audit.cpp writers/changes.cpp writers/check.cpp writers/convergence.cpp
  writers/convergence_tables.cpp writers/distribution.cpp writers/exact.cpp writers/lifetime.cpp
  writers/power.cpp writers/simulation.cpp writers/trial_output.cpp writers/validation.cpp
  writers/families.cpp writers/grades.cpp writers/verdict_text.cpp
  web/board_figures.cpp web/convergence_page.cpp web/curves.cpp web/distribution_figures.cpp
  web/drawing.cpp web/page.cpp web/plot.cpp web/question.cpp web/report_folder.cpp web/state_diagram.cpp web/sweep_figures.cpp
  web/trial_page.cpp)

file(READ src/web/page.css page_style)
file(READ src/web/player.js player_script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/web/page.css src/web/player.js)
configure_file(src/web/assets.hpp.in generated/report/src/web/assets.hpp @ONLY)
target_include_directories(knightwalk_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(knightwalk_report PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
knightwalk_sanitize_plainly(knightwalk_report)
