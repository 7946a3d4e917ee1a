find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(CheckLinkerFlag)
include(GoogleTest)
check_linker_flag(CXX -fuse-ld=mold has_mold)

function(knightwalk_test_settings target)
  knightwalk_settings(${target})
  # The time is spent in the libraries, so optimising the tests would only slow the build.
  target_compile_options(${target} PRIVATE -O0)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  if(has_mold)
    target_link_options(${target} PRIVATE -fuse-ld=mold)
  endif()
endfunction()

# These suites mostly wait, for a timeout or for mpirun. Together they would leave the cores idle,
# so they start first and take turns beside the other tests.
set(waiting_suites AuditCommand.*:Mpi.*:OutsideSolver.*:Solutions.*)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(knightwalk_test_support STATIC ${sources})
knightwalk_test_settings(knightwalk_test_support)
target_include_directories(knightwalk_test_support PUBLIC .)
target_compile_definitions(knightwalk_test_support PUBLIC
  KNIGHTWALK_PROGRAM_FOLDER="$<TARGET_FILE_DIR:knightwalk_cli>"
  KNIGHTWALK_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
  $<$<TARGET_EXISTS:knightwalk_mpi>:KNIGHTWALK_HAS_MPI>)
target_link_libraries(knightwalk_test_support PUBLIC
  knightwalk_program knightwalk::gmp Boost::headers GTest::gmock rapidcheck nlohmann_json::nlohmann_json)
target_precompile_headers(knightwalk_test_support PRIVATE
  <fmt/format.h> <gmock/gmock.h> <knightwalk/knightwalk.hpp> <nlohmann/json.hpp>)

# Each folder is a program and a label of its own, so that `./test FOLDER` builds and runs no other.
# The slowest come first, so that no core is idle at the end.
add_custom_target(knightwalk_tests)
foreach(folder cli sim validate subjects exact store report model experiments library stats base)
  set(target knightwalk_${folder}_tests)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${target} ${sources})
  knightwalk_test_settings(${target})
  target_link_libraries(${target} PRIVATE knightwalk_test_support)
  knightwalk_link_engine_first(${target})
  target_precompile_headers(${target} REUSE_FROM knightwalk_test_support)
  add_dependencies(${target} knightwalk_cli)
  add_dependencies(knightwalk_tests ${target})
  set(discovery ${target} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
  gtest_discover_tests(${discovery} TEST_FILTER -${waiting_suites} PROPERTIES LABELS ${folder})
  gtest_discover_tests(${discovery} TEST_FILTER ${waiting_suites}
    PROPERTIES LABELS ${folder} COST 100 RESOURCE_LOCK waiting)
endforeach()
if(TARGET knightwalk_mpi)
  add_dependencies(knightwalk_cli_tests knightwalk_mpi)
endif()
add_dependencies(knightwalk_tests knightwalk_tour knightwalk_example_estimator
  knightwalk_example_health knightwalk_example_self_avoiding)

add_test(NAME ExactMethods.MatchTheFractions COMMAND knightwalk_cli check --tolerance 1e-13)
add_test(NAME ClassicGrid.Passes COMMAND knightwalk_cli validate --resolve 2e-7)
set_tests_properties(ClassicGrid.Passes PROPERTIES PASS_REGULAR_EXPRESSION "PASS: [^\n]* all 558,025 cases")
add_test(NAME ClassicGrid.PassesBySplittingOnEachBoard
  COMMAND knightwalk_cli validate --board 1..25 --steps 0..100 --start corner --start center
    --method walkers,splitting)
set_tests_properties(ClassicGrid.PassesBySplittingOnEachBoard PROPERTIES
  PASS_REGULAR_EXPRESSION "PASS: [^\n]*\nA relative error of (1e-05|9\\.[0-9]e-06) ")
set_tests_properties(ExactMethods.MatchTheFractions ClassicGrid.Passes PROPERTIES COST 10)
