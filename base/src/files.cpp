#include "knightwalk/base/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/named.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk {
namespace {

void require_written(const std::ostream& out) {
  if (out) return;
  throw std::runtime_error(
      fmt::format("the output could not be written ({}), so it is incomplete; send it somewhere "
                  "that takes it all",
                  errno != 0 ? std::generic_category().message(errno) : "the stream failed"));
}

void refuse_other_formats(const std::filesystem::path& path, std::string_view remedy) {
  constexpr auto kFormats = std::to_array<Named<std::string_view>>(
      {{"a ZIP archive, such as an Excel, Word or OpenDocument file", "PK\x03\x04"},
       {"an old Excel or Word file", "\xD0\xCF\x11\xE0"},
       {"compressed with gzip", "\x1F\x8B"},
       {"compressed with bzip2", "BZh"},
       {"compressed with xz",
        "\xFD"
        "7zXZ"},
       {"compressed with Zstandard", "\x28\xB5\x2F\xFD"},
       {"a PDF file", "%PDF"},
       {"an RTF file", "{\\rtf"},
       {"a Parquet file", "PAR1"},
       {"an Arrow file", "ARROW1"},
       {"a Python pickle", "\x80\x04"},
       {"a Python pickle", "\x80\x05"},
       {"an HDF5 file", "\x89HDF"},
       {"a MATLAB file", "MATLAB 5"},
       {"an SQLite database", "SQLite format"},
       {"a PNG image", "\x89PNG"},
       {"a JPEG image", "\xFF\xD8\xFF"},
       {"a GIF image", "GIF8"},
       {"a PGM image", "P2\n"},
       {"a PGM image", "P5\n"},
       {"a PPM image", "P3\n"},
       {"a PPM image", "P6\n"},
       {"an XML file", "<?xml"},
       {"a web page", "<!DOCTYPE"},
       {"a web page", "<html"},
       {"a compiled program",
        "\x7F"
        "ELF"}});
  // A pipe cannot be read twice.
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return;
  std::string opening(16, ' ');
  std::ifstream(path, std::ios::binary).read(opening.data(), std::ssize(opening));
  for (const auto& format : kFormats) {
    if (opening.starts_with(format.value))
      throw BadInput(fmt::format("{} is {}, which is not read here; {}", in_quotes(path.string()),
                                 format.name, remedy));
  }
  if (opening.find('\0') < 2)
    throw BadInput(
        fmt::format("{} is binary, or UTF-16 without a byte-order mark; save it as UTF-8",
                    in_quotes(path.string())));
}

}  // namespace

void write_checked(std::ostream& out, std::string_view text) {
  errno = 0;
  require_written(out << text);
}

void flush_checked(std::ostream& out) {
  errno = 0;
  require_written(out.flush());
}

void Descriptor::reset(int number) {
  if (const int old = std::exchange(number_, number); old >= 0) close(old);
}

void with_file(const std::filesystem::path& path, std::string_view what, std::string_view remedy,
               const std::function<void(std::streambuf&)>& read) {
  std::error_code cause;
  if (std::filebuf file; file.open(path, std::ios::in | std::ios::binary) != nullptr) {
    try {
      return read(file);
    } catch (const std::ios::failure& failure) {
      cause = failure.code();
    } catch (const BadInput&) {
      refuse_other_formats(path, remedy);
      throw;
    }
  } else {
    cause.assign(errno, std::generic_category());
  }
  throw BadInput(fmt::format("cannot read the {} {} ({}); check the path", what,
                             in_quotes(path.string()), cause.message()));
}

std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder) {
  constexpr std::size_t kMostFiles = 100'000;
  std::vector<std::filesystem::path> files;
  std::error_code cause;
  for (std::filesystem::recursive_directory_iterator entry(folder, cause), end;
       !cause && entry != end; entry.increment(cause)) {
    const std::string name = entry->path().filename().string();
    std::error_code ignored;
    if (name.starts_with('.') || name == "__pycache__" || name == "__MACOSX" ||
        name == "node_modules") {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory(ignored)) {
      files.push_back(entry->path());
    }
    if (files.size() > kMostFiles)
      throw BadInput(fmt::format("the folder {} holds over {} files; name a smaller one",
                                 in_quotes(folder.string()), grouped(kMostFiles)));
  }
  if (cause)
    throw BadInput(fmt::format("cannot read the folder {} ({}); check the path",
                               in_quotes(folder.string()), cause.message()));
  std::sort(files.begin(), files.end());
  return files;
}

std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

}  // namespace knightwalk
