knightwalk_module(experiments USES validate SOURCES
  layout_means.cpp power.cpp sweep.cpp
  converge/conclusions.cpp converge/converge.cpp converge/errors.cpp converge/simulator_runs.cpp)
