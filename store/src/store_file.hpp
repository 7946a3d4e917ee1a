/// A store's file, line by line.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>
#include "knightwalk/base/files.hpp"
#include "knightwalk/base/stopwatch.hpp"

namespace knightwalk::store_detail {

using Json = nlohmann::ordered_json;

[[nodiscard]] inline std::string text_of(const Json& value) { return value.get<std::string>(); }

inline constexpr int kStoreVersion = 2;
/// The first field of a header, which holds the version.
inline constexpr auto kStoreMark = "knightwalk_store";

/// JSON Lines with a checksum on each, which only ever grow.
class StoreFile {
 public:
  struct Place {
    std::uint64_t offset;
    std::size_t size;
    std::uint64_t line;
  };

  /// To write, it makes the file if need be, and locks it. Throws std::invalid_argument.
  StoreFile(const std::filesystem::path& path, bool to_write);

  /// Hands over each whole line without its checksum, while `take` returns true. A torn last line
  /// is skipped. Throws std::invalid_argument, naming the line, for any that is damaged.
  void read(const std::function<bool(Json&, Place)>& take);
  [[nodiscard]] Json at(Place place) const;

  /// The line survives this process at once, and a power cut after the next sync, of which there
  /// is one every few seconds. Both throw std::runtime_error.
  Place append(const Json& object);
  void sync();

  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  [[nodiscard]] Json checked(std::string_view line, std::uint64_t number) const;
  [[noreturn]] void fail_to_write() const;

  /// In quotes.
  std::string name_;
  std::filesystem::path folder_;
  Descriptor descriptor_;
  /// Of the whole lines.
  std::uint64_t size_ = 0;
  std::uint64_t lines_ = 0;
  bool has_written_ = false;
  Stopwatch since_sync_;
};

}  // namespace knightwalk::store_detail
