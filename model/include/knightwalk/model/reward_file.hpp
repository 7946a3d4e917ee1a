/// Rewards as people save them. A chain's are a table of state,value or of from,to,value, a vector,
/// a square matrix, or PRISM's .srew or .trew. A board's are a matrix of its shape.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "knightwalk/model/model.hpp"

namespace knightwalk {

struct RewardFileOptions {
  /// The heading of the values, in a table that has several columns of them.
  std::string column{};
  /// It is told of rewards that no walk can earn.
  std::function<void(const std::string&)> warn{};
};

/// The reward is named after the file and the column. Bad input throws BadInput with its line.
[[nodiscard]] Reward read_reward_file(const std::filesystem::path& path, const Model& model,
                                      const RewardFileOptions& options = {});
[[nodiscard]] Reward parse_reward(std::string_view bytes, const Model& model,
                                  const RewardFileOptions& options = {});

}  // namespace knightwalk
