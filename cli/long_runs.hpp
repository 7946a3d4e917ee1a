/// Stores and shards, for the commands that simulate.
#pragma once

#include <filesystem>

#include "cli/command.hpp"

namespace knightwalk::cli {

[[nodiscard]] OptionGroup long_run_options();

/// Does the run with the store, the shard and the workers that the invocation has.
[[nodiscard]] ExitCode carry_out(const Run& run, const Invocation& call);

/// The positional arguments, of which there must be one.
[[nodiscard]] std::vector<std::filesystem::path> stores_from(const Arguments& arguments);

}  // namespace knightwalk::cli
