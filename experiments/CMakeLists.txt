knightwalk_module(experiments USES validate SOURCES
  layout_estimates.cpp layout_means.cpp power.cpp sweep.cpp
  compare/compare.cpp compare/saved_result.cpp
  converge/conclusions.cpp converge/converge.cpp converge/errors.cpp converge/simulator_runs.cpp)
