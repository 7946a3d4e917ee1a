knightwalk_module(store OPTIMISE -O1 USES experiments SOURCES
  caching.cpp codec.cpp coordinator.cpp ledger.cpp migration.cpp model_codec.cpp remote.cpp
  run_json.cpp sharding.cpp store.cpp store_file.cpp stored_solver.cpp)
target_link_libraries(knightwalk_store PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
knightwalk_sanitize_plainly(knightwalk_store)
