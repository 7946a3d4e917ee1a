knightwalk_module(validate OPTIMISE -O1 USES subjects SOURCES
  budget.cpp bug_variants.cpp chunk_judge.cpp judge.cpp reference_data.cpp
  replay.cpp schedule.cpp suites.cpp validate.cpp verdict.cpp
  audit/audit.cpp audit/diagnosis.cpp audit/judge_runs.cpp audit/run_sample.cpp audit/statistics.cpp
  check/asking_again.cpp check/check.cpp check/failure_patterns.cpp
  families/check_families.cpp families/families.cpp families/mistakes.cpp families/shrink.cpp)
