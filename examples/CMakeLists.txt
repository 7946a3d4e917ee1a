add_executable(knightwalk_tour tour.cpp)
knightwalk_settings(knightwalk_tour)
target_link_libraries(knightwalk_tour PRIVATE knightwalk::knightwalk)

foreach(name estimator health self_avoiding)
  add_executable(knightwalk_example_${name} ${name}.cpp)
  knightwalk_settings(knightwalk_example_${name})
  target_link_libraries(knightwalk_example_${name} PRIVATE knightwalk::knightwalk)
endforeach()
target_link_libraries(knightwalk_example_estimator PRIVATE Boost::headers)

add_executable(knightwalk_example_solver solver.cpp)
knightwalk_settings(knightwalk_example_solver)

add_executable(knightwalk_example_simulator simulator.cpp)
knightwalk_settings(knightwalk_example_simulator)
target_link_libraries(knightwalk_example_simulator PRIVATE OpenMP::OpenMP_CXX)

add_test(NAME Examples.Tour COMMAND knightwalk_tour)
set_tests_properties(Examples.Tour PROPERTIES
  PASS_REGULAR_EXPRESSION "^0\\.0625\n0\\.125\n4\\.394[0-9]*e-622\n1/16\n.*PASS: .*FAIL: ")
add_test(NAME Examples.Estimator COMMAND knightwalk_example_estimator)
set_tests_properties(Examples.Estimator PROPERTIES
  PASS_REGULAR_EXPRESSION "^exact 0\\.0174, mine 0\\.017[0-3][0-9]* to 0\\.017[4-9].*\nmine: .* 0\\.01[0-9]* from.*\nwalkers: ")
add_test(NAME Examples.Health COMMAND knightwalk_example_health)
set_tests_properties(Examples.Health PROPERTIES
  PASS_REGULAR_EXPRESSION "^steps +Well .*\n +2 +0\\.81 +0\\.116 .*\nPASS: .*\nFAIL: .* from Well ")
add_test(NAME Examples.SelfAvoidingWalks COMMAND knightwalk_example_self_avoiding)
set_tests_properties(Examples.SelfAvoidingWalks PROPERTIES
  PASS_REGULAR_EXPRESSION "^4 12 36 100 284 780 2172 5916 \n.*PASS: .*e-3[56]")
