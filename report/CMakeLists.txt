find_package(nlohmann_json 3.10 REQUIRED)

knightwalk_module(report
  board_picture.cpp check_report.cpp checked_write.cpp converge_fields.cpp converge_report.cpp
  converge_text.cpp csv_writer.cpp distribution_report.cpp exact_report.cpp fields.cpp json_writer.cpp junit.cpp
  lifetime_report.cpp power_report.cpp rounding.cpp run_report.cpp simulate_report.cpp
  text_table.cpp trial_output.cpp validate_report.cpp verdict_text.cpp version.cpp xml_text.cpp
  web/axis.cpp web/board_figure.cpp web/canvas.cpp web/converge_page.cpp web/exact_sample.cpp
  web/grid_map.cpp web/mosaic.cpp web/page.cpp web/plot.cpp web/power_page.cpp web/report_folder.cpp
  web/showcase.cpp web/survival_figure.cpp web/sweep_pages.cpp web/trial_page.cpp)

file(READ src/web/page.css page_style)
file(READ src/web/player.js player_script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/web/page.css src/web/player.js)
configure_file(src/web/assets.hpp.in generated/web/assets.hpp @ONLY)

target_include_directories(knightwalk_report PRIVATE src ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(knightwalk_report
  PUBLIC knightwalk::validate
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_source_files_properties(src/version.cpp PROPERTIES
  COMPILE_DEFINITIONS KNIGHTWALK_VERSION="${PROJECT_VERSION}")
