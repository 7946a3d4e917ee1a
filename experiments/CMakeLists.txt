knightwalk_module(experiments USES validate SOURCES
  power.cpp sweep.cpp
  converge/conclusions.cpp converge/converge.cpp converge/errors.cpp converge/simulator_runs.cpp)
