knightwalk_module(report USES store SOURCES
  board_picture.cpp check_report.cpp checked_write.cpp converge_fields.cpp converge_report.cpp
  converge_text.cpp csv_writer.cpp distribution_report.cpp exact_report.cpp fields.cpp
  json_writer.cpp junit.cpp lifetime_report.cpp power_report.cpp rounding.cpp run_report.cpp
  simulate_report.cpp text_table.cpp trial_output.cpp validate_report.cpp verdict_text.cpp
  xml_text.cpp
  web/axis.cpp web/board_figure.cpp web/canvas.cpp web/case_sample.cpp web/converge_page.cpp
  web/exact_sample.cpp web/grid_map.cpp web/heat_map.cpp web/page.cpp web/plot.cpp
  web/power_page.cpp web/report_folder.cpp web/survival_figure.cpp web/sweep_pages.cpp
  web/trial_page.cpp)

file(READ src/web/page.css page_style)
file(READ src/web/player.js player_script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/web/page.css src/web/player.js)
configure_file(src/web/assets.hpp.in generated/report/src/web/assets.hpp @ONLY)
target_include_directories(knightwalk_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(knightwalk_report PRIVATE ${PROJECT_SOURCE_DIR}/library/include)
target_link_libraries(knightwalk_report PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
