#include "knightwalk/model/chain_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "knightwalk/base/text.hpp"
#include "model/src/chains/formats.hpp"

namespace knightwalk {

using namespace model_detail;

namespace {

/// A header of three numbers is that of a decision process, unless the third can be a chance.
MatrixPtr read_any_format(Lines& lines, bool is_tra, Chain::Labels& labels) {
  while (lines.next() && lines.is_comment()) {
    const std::vector<std::string> words = split(lines.text(), " \t()");
    if (words[0] == "%%matrixmarket") return read_matrix_market(lines);
    // PRISM names the kind of model in a comment.
    if (words.size() == 3 && words[1] == "transitions") refuse_other_models(words[2]);
  }
  if (lines.text().empty()) throw BadInput("the file holds no chain; give it its transitions");
  if (lines.text().starts_with('@')) return read_drn(lines, labels);
  refuse_other_models(lines.text());
  if (folded(lines.text()) == "dtmc") return read_storm(lines);
  const bool has_counts =
      lines.text().find_first_not_of("0123456789 \t") == std::string::npos &&
      (lines.fields().size() == 2 || (lines.fields().size() == 3 && lines.fields()[2] > "1"));
  return is_tra || has_counts ? read_prism(lines) : read_transition_table(lines);
}

Chain labelled(MatrixPtr matrix, Chain::Labels labels) {
  for (auto& label : labels) {
    std::vector<State>& states = label.second;
    std::sort(states.begin(), states.end());
    states.erase(std::unique(states.begin(), states.end()), states.end());
  }
  return Chain(std::move(matrix), std::move(labels));
}

}  // namespace

void model_detail::require_count(std::uint64_t found, std::uint64_t promised,
                                 std::string_view things) {
  if (found > promised) {
    throw BadInput(fmt::format("there are more {} than the header's {}; correct the header", things,
                               grouped(promised)));
  }
  if (found < promised) {
    throw BadInput(
        fmt::format("the file ends after {} of its {} {}, so it is cut short; export it again",
                    grouped(found), grouped(promised), things));
  }
}

Chain read_chain_file(const std::filesystem::path& path,
                      const std::optional<std::filesystem::path>& labels) {
  Chain::Labels found;
  MatrixPtr matrix;
  read_file_lines(path, [&](Lines& lines) {
    matrix = read_any_format(lines, folded(path.extension().string()) == ".tra", found);
  });
  const auto beside = std::filesystem::path(path).replace_extension(".lab");
  if (std::error_code ignored;
      labels || (found.empty() && std::filesystem::exists(beside, ignored))) {
    read_file_lines(labels.value_or(beside), [&](Lines& lines) {
      read_labels(lines, static_cast<State>(matrix->totals.size()), found);
    });
  }
  return labelled(matrix, std::move(found));
}

Chain parse_chain(std::string_view text, std::string_view labels) {
  Chain::Labels found;
  MatrixPtr matrix;
  std::stringbuf transitions{std::string(text)};
  read_numbered(transitions, text.size(), "the chain",
                [&](Lines& lines) { matrix = read_any_format(lines, false, found); });
  std::stringbuf names{std::string(labels)};
  read_numbered(names, 0, "the labels", [&](Lines& lines) {
    read_labels(lines, static_cast<State>(matrix->totals.size()), found);
  });
  return labelled(matrix, std::move(found));
}

}  // namespace knightwalk
