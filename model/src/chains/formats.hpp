/// The readers of each format. Each begins on the line that told the format, and throws BadInput
/// for the line that it is on.
#pragma once

#include "model/src/chains/builder.hpp"
#include "model/src/lines.hpp"

namespace knightwalk::model_detail {

using MatrixPtr = std::shared_ptr<const Chain::Matrix>;

[[nodiscard]] MatrixPtr read_prism(Lines& lines);
[[nodiscard]] MatrixPtr read_storm(Lines& lines);
[[nodiscard]] MatrixPtr read_drn(Lines& lines, Chain::Labels& labels);
/// In PRISM's dialect or Storm's. It begins before the first line.
void read_labels(Lines& lines, State states, Chain::Labels& labels);
/// Throws if the word names a kind of model other than a discrete-time chain.
void refuse_other_models(std::string_view type);

[[nodiscard]] MatrixPtr read_matrix_market(Lines& lines);
[[nodiscard]] MatrixPtr read_transition_table(Lines& lines);

/// Throws unless the file held as many `things` as its header said.
void require_count(std::uint64_t found, std::uint64_t promised, std::string_view things);

}  // namespace knightwalk::model_detail
