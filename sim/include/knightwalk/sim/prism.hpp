/// Models in the PRISM language, ready for every method.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "knightwalk/model/model.hpp"

namespace knightwalk {

/// A model for each combination of the values of `const`, as in {{"const", "N=1..9"}, {"target",
/// "x=N"}}. The other options are `lost`, `start`, `first_return`, and `reward`, which picks the
/// one that Model::rewards() gives. Both throw BadInput, with the line and the column of a fault.
[[nodiscard]] std::vector<Model> read_prism_file(const std::filesystem::path& path,
                                                 const Settings& options = {});
/// Results name the model by the last part of `path`.
[[nodiscard]] std::vector<Model> parse_prism_model(const std::string& text,
                                                   const Settings& options = {},
                                                   const std::filesystem::path& path = "model");

}  // namespace knightwalk
