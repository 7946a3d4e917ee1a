knightwalk_module(library knightwalk.cpp)
add_library(knightwalk::knightwalk ALIAS knightwalk_library)
set_target_properties(knightwalk_library PROPERTIES EXPORT_NAME knightwalk)
target_link_libraries(knightwalk_library PUBLIC knightwalk::report)
