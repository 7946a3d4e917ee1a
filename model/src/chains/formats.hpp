/// The readers of each format. Each begins on the line that told the format, and throws BadInput
/// for the line that it is on.
#pragma once

#include "knightwalk/base/lines.hpp"
#include "knightwalk/base/npy.hpp"
#include "knightwalk/model/chain_builder.hpp"
#include "model/src/chains/reading.hpp"

namespace knightwalk::model_detail {

using GivenEntries = std::optional<Entries>;

[[nodiscard]] MatrixPtr read_prism(Lines& lines, GivenEntries entries);
[[nodiscard]] MatrixPtr read_storm(Lines& lines, GivenEntries entries);
[[nodiscard]] Chain read_drn(Lines& lines, GivenEntries entries);
/// In PRISM's dialect or Storm's. It begins before the first line.
void read_labels(Lines& lines, const Chain& chain, Chain::Labels& labels);
/// Throws if the word names a kind of model other than a chain.
void refuse_other_models(std::string_view type);
/// What the numbers are, in a file that calls its model by that word. Throws as
/// refuse_other_models() does, and if the word and `entries` disagree.
[[nodiscard]] GivenEntries entries_in(std::string_view type, GivenEntries entries);
/// Says what the file is, and which exports to give in its place.
[[noreturn]] void refuse_format(std::string_view format, std::string_view file = "the file");

[[nodiscard]] MatrixPtr read_matrix_market(Lines& lines, GivenEntries entries);
/// A square matrix, or a table of from, to and p. It begins before the first line.
[[nodiscard]] Chain read_chain_table(Lines& lines, GivenEntries entries);
[[nodiscard]] Chain read_chain_array(const NpyArray& array, GivenEntries entries);

/// How many of the transitions that a header claims the file has room for.
[[nodiscard]] inline std::size_t room_for(std::uint64_t transitions, const Lines& lines) {
  return std::min(transitions, lines.bytes_in_all() / std::string_view("0 0 1\n").size());
}

[[nodiscard]] inline bool is_whole_numbers(std::string_view line) {
  return line.find_first_not_of("0123456789 \t") == std::string_view::npos;
}

/// Throws BadInput unless the text is a number that a reward may be.
[[nodiscard]] double reward_in(std::string_view text);

/// Throws unless the file held as many `things` as its header said.
void require_count(std::uint64_t found, std::uint64_t promised, std::string_view things);

}  // namespace knightwalk::model_detail
