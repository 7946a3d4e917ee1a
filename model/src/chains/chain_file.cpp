#include "knightwalk/model/chain_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "knightwalk/base/files.hpp"
#include "knightwalk/base/text.hpp"
#include "model/src/chains/formats.hpp"

namespace knightwalk {

using namespace model_detail;

namespace {

/// These are binary, or may be one long line, so their contents cannot tell them.
void refuse_by_extension(const std::filesystem::path& path) {
  constexpr auto kFormats = std::to_array<Named<std::string_view>>(
      {{"in the unified Markov binary format (UMB)", ".umb"}, {"a JANI model", ".jani"}});
  for (const auto& format : kFormats) {
    if (folded(path.extension().string()) != format.value) continue;
    refuse_format(format.name, in_quotes(path.string()));
  }
}

/// Begins before the line that tells the format.
void refuse_by_opening(Lines& lines) {
  const std::string text(trimmed(lines.peek_data()));
  const auto refuse = [&](std::string_view format) {
    lines.next_data();
    refuse_format(format);
  };
  if (text.starts_with("STATES ") && is_whole_numbers(text.substr(7))) refuse("in MRMC's format");
  if (text.find("= sparse(") != std::string::npos) refuse("a Matlab script");
  if (text.starts_with("digraph")) refuse("a Graphviz drawing");
  // An archive begins with the name of its first file.
  if (text.starts_with("index.json")) refuse("in the unified Markov binary format (UMB)");
  const std::string opening = text + std::string(trimmed(lines.peek_data(1)));
  if (!text.starts_with('{') || !trimmed(opening.substr(1)).starts_with('"')) return;
  while (lines.next_part()) {
    if (lines.text().find("\"jani-version\"") != std::string_view::npos)
      refuse_format("a JANI model");
  }
  refuse_format("a JSON object");
}

/// PRISM begins with its two sizes, or the three of a decision process, and its other lines are
/// wider. Numbers that head a printed matrix are set in, or begin with 0.
bool begins_with_sizes(Lines& lines) {
  const std::string first(lines.peek_data());
  const std::string_view second = lines.peek_data(1);
  const std::vector<std::string> sizes = split(first, " \t");
  const std::vector<std::string> next = split(second, " \t");
  if (!is_whole_numbers(first) || sizes.size() < 2 || sizes.size() > 3) return false;
  if (next.empty()) return sizes.size() == 2;
  return sizes[0] != "0" && first.find_first_not_of(" \t") <= second.find_first_not_of(" \t") &&
         (sizes.size() == 2 ? next.size() > 2 || second.find(':') != std::string_view::npos
                            : next.size() > 3 && next[0] == "0" && next[1] == "0");
}

Chain read_any_format(Lines& lines, bool is_tra, GivenEntries entries) {
  std::optional<std::string_view> line;
  for (std::size_t at = 0; at < 100 && (line = lines.peek(at)); ++at) {
    if (is_blank(*line)) continue;
    if (!is_comment(*line)) break;
    const std::vector<std::string> words = split(*line, " \t()");
    // PRISM names the kind of model in a comment.
    if (words.size() == 3 && words[1] == "transitions") entries = entries_in(words[2], entries);
    if (words[0] != "%%matrixmarket") continue;
    for (std::size_t passed = 0; passed <= at; ++passed) lines.next_part();
    return Chain(read_matrix_market(lines, entries));
  }
  refuse_by_opening(lines);
  const std::string first = folded(lines.peek_data());
  entries = entries_in(first, entries);
  const bool is_storms = first == "dtmc" || first == "ctmc";
  const bool is_drn = first.starts_with('@') && first.find(',') == std::string::npos;
  if (!is_drn && !is_storms && !is_tra && !begins_with_sizes(lines))
    return read_chain_table(lines, entries);
  if (!lines.next_data()) throw BadInput("the file holds no chain; give it its transitions");
  if (is_drn) return read_drn(lines, entries);
  return Chain((is_storms ? read_storm : read_prism)(lines, entries));
}

Chain read_chain(std::streambuf& bytes, std::uint64_t size, std::string_view name, bool is_tra,
                 GivenEntries entries) {
  if (const std::optional<NpyArray> array = NpyArray::in(bytes, name))
    return read_chain_array(*array, entries);
  std::optional<Chain> chain;
  read_numbered(bytes, size, name,
                [&](Lines& lines) { chain = read_any_format(lines, is_tra, entries); });
  return std::move(chain).value();
}

Chain labelled(const Chain& chain, std::streambuf& bytes, std::string_view name) {
  Chain::Labels labels = chain.labels();
  read_numbered(bytes, 0, name, [&](Lines& lines) { read_labels(lines, chain, labels); });
  return chain.with_labels(std::move(labels));
}

}  // namespace

void model_detail::refuse_format(std::string_view format, std::string_view file) {
  throw BadInput(
      fmt::format("{} is {}, which is not read here; export the chain as a plain .tra file, a .drn "
                  "file, a square matrix or a table of from,to,p",
                  file, format));
}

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
                      const std::optional<std::filesystem::path>& labels,
                      std::optional<Entries> entries) {
  refuse_by_extension(path);
  std::optional<Chain> chain;
  with_file(path, "file", "save it as plain text", [&](std::streambuf& bytes) {
    chain = read_chain(bytes, size_of_file(path), in_quotes(path.string()),
                       folded(path.extension().string()) == ".tra", entries);
  });
  const auto beside = labels.value_or(std::filesystem::path(path).replace_extension(".lab"));
  if (std::error_code ignored;
      labels || (chain.value().labels().empty() && std::filesystem::exists(beside, ignored))) {
    with_file(beside, "file", "save it as plain text", [&](std::streambuf& bytes) {
      chain = labelled(chain.value(), bytes, in_quotes(beside.string()));
    });
  }
  return std::move(chain).value();
}

Chain parse_chain(std::string_view text, std::string_view labels, std::optional<Entries> entries) {
  std::stringbuf transitions{std::string(text)};
  std::stringbuf names{std::string(labels)};
  return labelled(read_chain(transitions, text.size(), "the chain", false, entries), names,
                  "the labels");
}

}  // namespace knightwalk
