knightwalk_module(experiments OPTIMISE -O1 USES validate SOURCES
  power.cpp
  sweep/exact_values.cpp
  compare/compare.cpp compare/saved_result.cpp
  converge/conclusions.cpp converge/converge.cpp converge/equal_time.cpp
  converge/simulator_runs.cpp)
