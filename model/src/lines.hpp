/// The lines of a chain's or a matrix's file, and their fields.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "knightwalk/base/character_reader.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/model/chain_builder.hpp"

namespace knightwalk::model_detail {

/// Between runs of spaces and tabs, or else between single separators. Quotes are removed.
void split_fields(std::string_view line, char separator, std::vector<std::string_view>& fields);

class Lines {
 public:
  /// `bytes_in_all` is 0 if it is not known.
  Lines(std::streambuf& bytes, std::uint64_t bytes_in_all)
      : reader_(bytes), bytes_in_all_(bytes_in_all) {}

  void allow_line_bytes(std::size_t most) { most_line_bytes_ = most; }

  /// Goes to the next line that is not blank. Returns false at the end.
  bool next();
  /// The same, but it also skips the lines that begin with #, % or //.
  bool next_data();
  [[nodiscard]] bool is_comment() const;

  /// Without the spaces around it.
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::string_view whole_line() const { return line_; }
  [[nodiscard]] std::uint32_t number() const { return number_; }
  /// As split_fields() finds them. They last until the next call.
  const std::vector<std::string_view>& fields(char separator = ' ');
  /// The blank lines that were passed over since the last call.
  struct Blanks {
    bool any = false;
    /// The last of those that held separators, as a spreadsheet's empty row does, and its text.
    std::uint32_t empty_row = 0;
    std::string separators{};
  };
  [[nodiscard]] Blanks take_blanks() { return std::exchange(blanks_, {}); }
  /// How many of the transitions that a header claims the file has room for.
  [[nodiscard]] std::size_t room_for(std::uint64_t transitions) const;

 private:
  CharacterReader reader_;
  std::uint64_t bytes_in_all_;
  std::size_t most_line_bytes_ = kMaxLineBytes;
  std::string line_;
  std::string_view text_;
  std::uint32_t number_ = 0;
  std::vector<std::string_view> fields_;
  Blanks blanks_;
};

/// A fault that lies on another line than the one that was read last.
struct EarlierFault : BadInput {
  EarlierFault(std::uint32_t on_line, const std::string& fault) : BadInput(fault), line(on_line) {}
  std::uint32_t line;
};

using ReadLines = std::function<void(Lines&)>;

/// These put the line's number and the file's name before any BadInput that `read` throws.
void read_numbered(std::streambuf& bytes, std::uint64_t size, std::string_view name,
                   const ReadLines& read);
void read_file_lines(const std::filesystem::path& path, const ReadLines& read);

/// A float of 0.1 stands for one tenth, as a double does.
[[nodiscard]] double shortest_double(float value);

}  // namespace knightwalk::model_detail
