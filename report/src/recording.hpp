#pragma once

#include <mutex>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "report/src/document.hpp"

namespace knightwalk::report_detail {

/// A document that is kept in every format. Its rows are packed, each as its changes from the last
/// one with the same columns, so that a row takes some tens of bytes.
class Recording final : public Sink {
 public:
  Recording() = default;
  /// Throws BadInput unless bytes() made them, in this version.
  explicit Recording(std::string bytes);
  [[nodiscard]] std::string bytes() const;

  /// Throws BadInput if it holds a document already.
  void open(const Opening& opening);
  void add(Formats formats, const Fields& row) override;
  void add(const Note& note) override;
  void add_page(Draft draft) { draft_ = std::move(draft); }
  /// For remarks that come from no writer. Each note, and close(), takes those so far.
  [[nodiscard]] std::ostream& remarks() { return remarks_; }
  void close(Outcome outcome);

  [[nodiscard]] Outcome outcome() const { return outcome_; }
  [[nodiscard]] const Opening& opening() const { return opening_; }
  /// A Note, and how many bytes of rows came before it.
  struct PlacedNote {
    Note note;
    std::size_t place = 0;
  };
  [[nodiscard]] const std::vector<PlacedNote>& notes() const { return notes_; }
  /// Hands over what one format shows.
  void replay(Formats format, Sink& sink) const;
  /// The first call draws it.
  [[nodiscard]] const Page& page() const;

 private:
  /// The formats and the columns that some rows share, with the values of the last.
  struct Layout {
    Formats formats = 0;
    Fields fields;
  };

  void take_remarks();
  /// Writes or reads every member.
  template <class Self, class Archive>
  static void transfer(Self& self, Archive& archive);

  /// If it was read from bytes, the names of its fields point into them.
  std::string source_;
  Outcome outcome_ = Outcome::inconclusive;
  Opening opening_;
  std::vector<Layout> layouts_;
  std::string rows_;
  std::vector<PlacedNote> notes_;
  std::ostringstream remarks_;
  mutable std::mutex drawing_;
  mutable Draft draft_;
  mutable Page page_{"There are no results.", {}};
};

}  // namespace knightwalk::report_detail
