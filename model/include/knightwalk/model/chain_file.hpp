/// Chains in files: square matrices and tables of from, to and p, as spreadsheets, R, pandas, NumPy
/// and MATLAB save or print them; Matrix Market; and the .tra, .lab and .drn of PRISM and Storm.
/// The contents tell the format. Bad input throws BadInput with its line.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "knightwalk/model/chain.hpp"

namespace knightwalk {

/// By default the labels are those of the .lab file beside the chain, if there is one.
[[nodiscard]] Chain read_chain_file(const std::filesystem::path& path,
                                    const std::optional<std::filesystem::path>& labels = {},
                                    std::optional<Entries> entries = {});

[[nodiscard]] Chain parse_chain(std::string_view text, std::string_view labels = {},
                                std::optional<Entries> entries = {});

}  // namespace knightwalk
