#include "report/src/csv_writer.hpp"

#include <utility>

#include "report/src/checked_write.hpp"

namespace knightwalk {
namespace {

void append_cell(std::string& row, const Field& field) {
  const std::string& text = field.value;
  // A spreadsheet would take the moves "-1:0" for a formula. Readers of moves skip the space.
  const bool like_a_formula = field.kind == Field::Kind::text && text.find_first_of("=+-@") == 0;
  if (!like_a_formula && text.find_first_of(",\"\r\n") == std::string::npos) {
    row += text;
  } else {
    row += like_a_formula ? "\" " : "\"";
    for (const char letter : text) row.append(letter == '"' ? 2 : 1, letter);
    row += '"';
  }
  row += ',';
}

class CsvWriter final : public CaseWriter {
 public:
  CsvWriter(std::ostream& out, const Fields& settings, const Fields& example) : out_(&out) {
    for (const Field& field : example) pending_.append(field.name) += ',';
    for (const Field& field : settings) {
      pending_.append(field.name) += ',';
      append_cell(settings_, field);
    }
    pending_.back() = '\n';
  }

  void add(const Fields& fields) override {
    for (const Field& field : fields) append_cell(pending_, field);
    pending_ += settings_;
    pending_.back() = '\n';
    write_checked(*out_, pending_);
    pending_.clear();
  }

  void finish(const Fields& /*summary*/, const RunFacts& /*run*/) override {
    write_checked(*out_, std::exchange(pending_, {}));
  }

 private:
  std::ostream* out_;
  std::string pending_;
  std::string settings_;
};

}  // namespace

std::unique_ptr<CaseWriter> csv_writer(std::ostream& out, const Fields& settings,
                                       const Fields& example) {
  return std::make_unique<CsvWriter>(out, settings, example);
}

}  // namespace knightwalk
