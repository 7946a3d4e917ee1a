find_package(benchmark REQUIRED)

# Only the baselines are tuned to this processor; knightwalk is the portable build that users get.
add_library(knightwalk_textbook STATIC textbook.cpp textbook_chain.cpp textbook_estimators.cpp
  textbook_lattice.cpp textbook_protocols.cpp)
knightwalk_settings(knightwalk_textbook)
target_compile_options(knightwalk_textbook PRIVATE -O3 -march=native -ffp-contract=fast)
target_link_libraries(knightwalk_textbook PRIVATE Boost::headers OpenMP::OpenMP_CXX)

add_executable(knightwalk_bench chains.cpp lattices.cpp main.cpp ratios.cpp sections.cpp)
knightwalk_settings(knightwalk_bench)
target_compile_definitions(knightwalk_bench PRIVATE KNIGHTWALK_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(knightwalk_bench
  PRIVATE knightwalk::knightwalk knightwalk_textbook benchmark::benchmark fmt::fmt)

add_executable(knightwalk_random_stream random_stream.cpp)
knightwalk_settings(knightwalk_random_stream)
target_link_libraries(knightwalk_random_stream PRIVATE knightwalk_sim)

add_executable(knightwalk_solve_time solve_time.cpp)
knightwalk_settings(knightwalk_solve_time)
knightwalk_optimise(knightwalk_solve_time -O1)
knightwalk_link_engine_first(knightwalk_solve_time)
target_link_libraries(knightwalk_solve_time PRIVATE knightwalk::knightwalk knightwalk_textbook fmt::fmt)
