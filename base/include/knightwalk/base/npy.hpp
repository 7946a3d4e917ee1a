/// The arrays that numpy.save writes.
#pragma once

#include <cstdint>
#include <optional>
#include <streambuf>
#include <string>
#include <string_view>
#include <vector>

namespace knightwalk {

/// Of floats, integers or booleans, with up to kMaxCells values.
class NpyArray {
 public:
  /// Nothing, and nothing is read, unless the bytes begin as an array does. Throws BadInput, which
  /// begins with `name`.
  [[nodiscard]] static std::optional<NpyArray> in(std::streambuf& bytes, std::string_view name);

  [[nodiscard]] const std::vector<std::int64_t>& shape() const { return shape_; }
  [[nodiscard]] std::size_t size() const { return values_.size() / width_; }
  /// The last axis changes fastest.
  [[nodiscard]] double operator[](std::size_t index) const;

 private:
  explicit NpyArray(std::streambuf& bytes);

  std::vector<std::int64_t> shape_;
  std::string values_;
  std::size_t width_ = 1;
  char kind_ = 'f';
  bool is_by_columns_ = false;
};

/// A float of 0.1 stands for one tenth, as a double does.
[[nodiscard]] double shortest_double(float value);

}  // namespace knightwalk
