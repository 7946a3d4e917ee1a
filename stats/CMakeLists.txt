knightwalk_module(stats OPTIMISE -O2 USES base SOURCES
  binomial_p_value.cpp coverage.cpp detectable.cpp distributions.cpp interval.cpp layout_mean.cpp
  replicates.cpp tolerance.cpp total_spread.cpp)
target_compile_options(knightwalk_stats PRIVATE -fno-math-errno)
