knightwalk_module(library USES report store SOURCES
  commands.cpp figure_sources.cpp knightwalk.cpp saved_result.cpp)
target_link_libraries(knightwalk_library PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
