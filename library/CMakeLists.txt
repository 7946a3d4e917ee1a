knightwalk_module(library knightwalk.cpp)
add_library(knightwalk::knightwalk ALIAS knightwalk_library)
target_link_libraries(knightwalk_library PUBLIC knightwalk::report)
