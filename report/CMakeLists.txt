find_package(nlohmann_json 3.10 REQUIRED)

knightwalk_module(report
  board_picture.cpp check_report.cpp csv_writer.cpp distribution_report.cpp exact_report.cpp
  fields.cpp format.cpp json_writer.cpp junit.cpp lifetime_report.cpp power_report.cpp
  trial_output.cpp rounding.cpp simulate_report.cpp text_table.cpp validate_report.cpp verdict_text.cpp)
target_link_libraries(knightwalk_report
  PUBLIC knightwalk::validate
  PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(src/format.cpp PROPERTIES
  COMPILE_DEFINITIONS KNIGHTWALK_VERSION="${PROJECT_VERSION}")
