knightwalk_module(exact certainty.cpp solve.cpp table.cpp unevenness.cpp window.cpp)
target_link_libraries(knightwalk_exact PUBLIC knightwalk::model)
