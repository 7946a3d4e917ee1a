/// What the readers and writers of files share.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string_view>
#include <vector>

namespace knightwalk {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor(Descriptor&&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor() { reset(); }

  [[nodiscard]] int get() const { return number_; }
  void reset(int number = -1);

 private:
  int number_;
};

/// These two throw std::runtime_error, naming the cause, if the stream fails.
void write_checked(std::ostream& out, std::string_view text);
void flush_checked(std::ostream& out);

/// Calls `read` on the file's bytes. Throws BadInput, which calls the file `what`, if it cannot be
/// read. If `read` refuses it, and its first bytes show a format that no reader here takes, the
/// message names that format and ends in `remedy`.
void with_file(const std::filesystem::path& path, std::string_view what, std::string_view remedy,
               const std::function<void(std::streambuf&)>& read);

/// The files at any depth, sorted, without hidden ones and what package managers leave. Throws
/// BadInput if the folder cannot be read, or holds over 100,000.
[[nodiscard]] std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

/// All the bytes of a file, or none if it cannot be read.
[[nodiscard]] std::string contents_of(const std::filesystem::path& path);

}  // namespace knightwalk
