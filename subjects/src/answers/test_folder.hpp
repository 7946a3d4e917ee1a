/// A folder in which each test is a file of input and a file of output.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "subjects/src/answers/formats.hpp"

namespace knightwalk::subjects_detail {

/// Hands over each case with the number of its test in `inputs`, from 1, in place of a line.
/// Returns warnings. Throws BadInput, naming the file, for one without its partner, or that cannot
/// be read.
std::vector<std::string> read_test_folder(
    const std::filesystem::path& folder, std::vector<std::string>& inputs,
    const std::function<void(const Record&, std::int64_t)>& take);

}  // namespace knightwalk::subjects_detail
