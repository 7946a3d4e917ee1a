knightwalk_module(validate USES subjects SOURCES
  budget.cpp judge.cpp reference_data.cpp replay.cpp suites.cpp validate.cpp verdict_builder.cpp
  check/check.cpp check/failure_patterns.cpp check/matching.cpp)
