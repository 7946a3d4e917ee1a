/// What files of answers and files of runs share: their formats, and the columns that name a case.
#pragma once

#include <filesystem>
#include <functional>
#include <streambuf>
#include <string>
#include <vector>

#include "knightwalk/subjects/answers.hpp"
#include "subjects/src/answers/columns.hpp"

namespace knightwalk::subjects_detail {

/// Calls `read` on the file's bytes. Throws BadInput if it is too large or cannot be read.
void open_record_file(const std::filesystem::path& path, FileKind kind,
                      const std::function<void(std::streambuf&)>& read);

/// Hands over each record with its line, and returns warnings about lines that were passed over.
/// A BadInput that `take` throws gets the line and the name. The file may be a vector of values for
/// the `states` of a model.
std::vector<std::string> read_records(
    std::streambuf& bytes, const std::string& name, FileKind kind,
    const std::function<void(const Record&, std::int64_t line)>& take,
    const Model* states = nullptr);

struct RecordedModel {
  /// Without its holes, if they are not known.
  Model model;
  /// The one that the record states or implies.
  std::uint64_t fingerprint = 0;
};

inline constexpr auto kUnknownHoles =
    "it is for a board with holes that are not given here; name its drawing with `board_file`";

/// Reads the columns that name a case, and fills in from a context what they leave unsaid.
class CaseReader {
 public:
  explicit CaseReader(const AnswerContext& context);

  [[nodiscard]] RecordedModel model_in(const Record& record) const;
  /// The model must be able to start there.
  [[nodiscard]] static Start start_in(const Record& record, const Model& model);
  /// Throws BadInput if the record is for another quantity than the one that was given.
  [[nodiscard]] Question question_in(const Record& record) const;
  [[nodiscard]] const Quantity& quantity() const { return quantity_; }

  /// Whether the model is the one that was given, as far as one was.
  [[nodiscard]] bool agrees_with(const Model& model) const;
  /// The given model, if its starts are states and not cells.
  [[nodiscard]] const Model* model_with_states() const;
  /// The header of a table for the models that were given.
  [[nodiscard]] std::string_view usual_header() const;
  /// The options that give the same size and piece to the rows that lack them.
  [[nodiscard]] Settings defaults(bool with_size, bool with_piece) const;

 private:
  [[nodiscard]] Board size_in(const Record& record) const;
  [[nodiscard]] Model given_model(const Record& record) const;

  /// The given models, which differ in more than their pieces. Several are never plain boards.
  std::vector<Model> given_;
  Moves moves_;
  std::optional<Horizon> horizon_;
  Quantity quantity_;
};

/// As value_in(). Throws BadInput for what that does not understand, since it may mean a right
/// number.
[[nodiscard]] Probability result_in(const std::string& text, const Quantity& quantity);

}  // namespace knightwalk::subjects_detail
