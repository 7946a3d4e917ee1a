#include "subjects/src/answers/record_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <system_error>
#include <utility>

#include "knightwalk/base/files.hpp"
#include "knightwalk/base/limits.hpp"
#include "knightwalk/base/lines.hpp"
#include "knightwalk/base/parse_number.hpp"
#include "knightwalk/model/kinds.hpp"
#include "knightwalk/model/parse.hpp"
#include "knightwalk/subjects/replies.hpp"
#include "subjects/src/answers/formats.hpp"

namespace knightwalk {
namespace subjects_detail {
namespace {

std::uint64_t fingerprint_in(const std::string& text) {
  std::uint64_t fingerprint = 0;
  const char* const end = text.data() + text.size();
  if (text.empty() ||
      (text[0] == 'h' && std::from_chars(text.data() + 1, end, fingerprint, 16).ptr == end)) {
    return fingerprint;
  }
  throw BadInput(fmt::format(
      "{} is no fingerprint of a board; remove the column 'blocked', and give `board_file`",
      in_quotes(text)));
}

bool is_same_transposed(const Model& model) {
  const BoardModel* const on = model.geometry();
  if (on == nullptr) return false;
  std::vector<Move> swapped(on->moves.list().begin(), on->moves.list().end());
  for (Move& move : swapped) std::swap(move.rows, move.cols);
  return on->board == Board(on->board.rows()) && Moves(swapped) == on->moves;
}

bool is_same_but_for_the_piece(const Model& a, const Model& b) {
  return a.extent() == b.extent() && a.fingerprint() == b.fingerprint();
}

std::vector<Model> without_other_pieces(const std::vector<Model>& models) {
  std::vector<Model> kept;
  for (const Model& model : models) {
    if (std::ranges::none_of(kept, std::bind_front(is_same_but_for_the_piece, model)))
      kept.push_back(model);
  }
  return kept;
}

bool has_the_constants(const Model& model, std::string_view values) {
  for (const Constant& constant : model.constants()) {
    const std::string_view text = values.substr(0, values.find('\n'));
    values.remove_prefix(std::min(text.size() + 1, values.size()));
    // A program may have added up its strides in doubles.
    const double gap = number_in(text).value_or(NAN) - constant.value;
    if (!text.empty() && !(std::abs(gap) <= 1e-12 * std::abs(constant.value))) return false;
  }
  return true;
}

Start named_start(const Record& record, const Model& model) {
  const auto cell = [&](Role row, Role col) {
    const auto read = [&](Role role, std::string_view what) {
      return static_cast<int>(parse_count(record[role], what, 0, kMaxSide));
    };
    const Cell at{read(row, "the row"), read(col, "the column")};
    return model.middle().coordinates() == 3 ? Start(at.row, at.col, read(Role::layer, "the layer"))
                                             : at;
  };
  if (record[Role::start].empty() && record[Role::row].empty() &&
      model.middle().coordinates() == 1) {
    if (model.start_count() == 1) return model.start_at(0);
    throw BadInput("it names no state; complete or remove it");
  }
  if (!record[Role::row].empty() || (record[Role::start].empty() && record[Role::x].empty()))
    return cell(Role::row, Role::col);
  if (record[Role::start].empty()) {
    if (is_same_transposed(model)) return cell(Role::x, Role::y);
    throw BadInput(
        "x and y may mean row and column or the reverse, which matters on this board; name them "
        "row and col");
  }
  const std::vector<StartRule> rules = model.parse_starts(record[Role::start]);
  const std::optional<Start> start = rules.size() == 1 ? rules.front().on(model) : std::nullopt;
  if (!start)
    throw BadInput("one answer cannot be for several starts; name one, a mixture or uniform");
  return *start;
}

void require_same_quantity(const Record& record, const Quantity& quantity) {
  const std::string& noun = record[Role::noun];
  const std::string& reward = record[Role::reward];
  // A column of numbers holds the rewards themselves.
  const bool names_a_reward = !reward.empty() && reward != "null" && !parse_probability(reward);
  const auto file_name = [](const std::string& path) { return path.substr(path.rfind('/') + 1); };
  if (names_a_reward &&
      (!quantity.is_total() || file_name(reward) != file_name(quantity.reward().name())))
    throw BadInput(
        fmt::format("it is for the reward {}; give that with `reward`", in_quotes(reward)));
  if (!noun.empty() && noun != quantity.noun()) {
    throw BadInput(fmt::format("its column is that of a {}; {} `reward`, or rename the column",
                               noun, quantity.is_total() ? "leave out" : "give the"));
  }
  const std::optional<Probability> discount = parse_probability(record[Role::discount]);
  if (quantity.is_total() && discount && *discount != Probability(quantity.discount()))
    throw BadInput(
        fmt::format("it is for a discount of {}; give that with `discount`", to_string(*discount)));
}

}  // namespace

void open_record_file(const std::filesystem::path& path, FileKind kind,
                      const std::function<void(std::streambuf&)>& read) {
  std::error_code cause;
  if (const auto bytes = std::filesystem::file_size(path, cause);
      !cause && bytes > kMaxAnswerBytes) {
    throw BadInput(fmt::format("{} is larger than 1 GB; split it", in_quotes(path.string())));
  }
  with_file(path, kind == FileKind::answers ? "answers file" : "results file",
            "save it as CSV or JSON", read);
}

std::vector<std::string> read_records(
    std::streambuf& bytes, const std::string& name, FileKind kind,
    const std::function<void(const Record&, std::int64_t line)>& take, const Model* states) {
  std::vector<std::string> warnings;
  std::uint64_t unlisted = 0;
  std::int64_t last_warned = 0;
  const auto pass_over = [&](std::string_view read_as, std::int64_t line) {
    constexpr std::size_t kMostListed = 5;
    if (std::exchange(last_warned, line) == line) return;
    if (warnings.size() < kMostListed) {
      warnings.push_back(
          fmt::format("line {} of {} holds numbers, but was read as {} and not judged", line,
                      in_quotes(name), read_as));
    } else {
      warnings.resize(kMostListed + 1);
      warnings.back() = fmt::format("the same goes for {} after that", counted(++unlisted, "line"));
    }
  };
  const auto take_on_its_line = [&](const Record& record, std::int64_t line) {
    try {
      take(record, line);
    } catch (const std::invalid_argument& error) {
      throw LineFault(line, error.what());
    }
  };
  const RecordSink sink{kind, take_on_its_line, pass_over, states};
  if (const std::optional<NpyArray> array = NpyArray::in(bytes, in_quotes(name))) {
    if (!sink.takes_vectors()) {
      throw BadInput(in_quotes(name) +
                     " is a NumPy file, which is read only as the answers for a chain's states; "
                     "give `chain`, or save it as CSV");
    }
    read_vector(*array, sink);
    return warnings;
  }
  read_numbered(bytes, 0, in_quotes(name), [&](Lines& lines) {
    lines.allow_file_bytes(kMaxAnswerBytes);
    read_any_text(lines, sink);
  });
  return warnings;
}

CaseReader::CaseReader(const AnswerContext& context)
    : horizon_(context.steps), quantity_(context.quantity) {
  const BoardModel* const first =
      context.models.empty() ? nullptr : context.models.front().geometry();
  moves_ = context.moves.value_or(first != nullptr ? first->moves : Moves());
  if (!context.picks_cases()) given_ = without_other_pieces(context.models);
  // At the same size, the model that was given has the holes.
  if (context.board && (given_.size() != 1 || given_.front().name() != to_string(*context.board)))
    given_ = {Model(*context.board, moves_)};
}

Board CaseReader::size_in(const Record& record) const {
  if (!record[Role::rows].empty() || !record[Role::cols].empty()) {
    return {
        static_cast<int>(parse_count(record[Role::rows], "the number of rows", 1, kMaxSide)),
        static_cast<int>(parse_count(record[Role::cols], "the number of columns", 1, kMaxSide))};
  }
  if (!record[Role::size].empty()) return parse_board(record[Role::size]);
  if (given_.empty())
    throw BadInput("it gives no size of the board; add a column n, or give `board` or `chain`");
  return {given_.front().extent()[0], given_.front().extent()[1]};
}

// A row cannot describe a chain or a lattice, so it must fit one that was given.
Model CaseReader::given_model(const Record& record) const {
  const auto fits = [&](const Model& model) {
    if (!has_the_constants(model, record[Role::constants])) return false;
    if (record[Role::chain].starts_with('h') &&
        fingerprint_in(record[Role::chain]) != model.fingerprint())
      return false;
    if (model.geometry() == nullptr || (record[Role::rows] + record[Role::size]).empty())
      return true;
    const Board size = size_in(record);
    const std::array extent = model.extent();
    return size.rows() == extent[0] && size.cols() == extent[1] &&
           (size.dimensions() == 2 || size.layers() == extent[2]);
  };
  const auto found = std::ranges::find_if(given_, fits);
  if (found == given_.end()) {
    throw BadInput(
        "it is for a chain, a model or a lattice that is not the one given here; give the options "
        "that "
        "describe it, such as `chain`, `const`, `target` or `edges`");
  }
  if (std::any_of(found + 1, given_.end(), fits))
    throw BadInput(
        "it fits more than one of the boards or models that are given; give one at a time, or a "
        "column for each constant");
  const BoardModel* const on = found->geometry();
  if (on == nullptr) return *found;
  const std::string& piece = record[Role::moves];
  return {on->board, piece.empty() ? moves_ : parse_moves(piece, on->board), on->origin()};
}

RecordedModel CaseReader::model_in(const Record& record) const {
  if (record[Role::chain].starts_with('h') ||
      (!given_.empty() && !given_.front().is_described_by_fields())) {
    const Model model = given_model(record);
    return {model, model.fingerprint()};
  }
  const Board size = size_in(record);
  const std::string& piece = record[Role::moves];
  const Moves moves = piece.empty() ? moves_ : parse_moves(piece);
  std::uint64_t fingerprint = fingerprint_in(record[Role::blocked]);
  if (!given_.empty() && given_.front().name() == to_string(size)) {
    const BoardModel& given = *given_.front().geometry();
    // A file that names its piece is knightwalk's own, and would have named its holes.
    if (fingerprint == 0 && piece.empty()) fingerprint = given.fingerprint();
    if (fingerprint == given.fingerprint())
      return {{given.board, moves, given.origin()}, fingerprint};
  }
  return {{size, moves}, fingerprint};
}

Start CaseReader::start_in(const Record& record, const Model& model) {
  const Start start = named_start(record, model);
  model.require_start(start);
  return start;
}

Question CaseReader::question_in(const Record& record) const {
  require_same_quantity(record, quantity_);
  const std::string& text = record[Role::steps];
  if (text.empty() && horizon_) return {*horizon_, quantity_};
  if (text.empty() && quantity_.is_total()) return {Horizon::ever(), quantity_};
  if (!given_.empty() && given_.front().has_rates()) {
    if (text.empty()) throw BadInput("it gives no time; add a column t, or give one with `until`");
    const std::optional<double> time = number_in(text);
    if (!time)
      throw BadInput(fmt::format("{} is no time; write it as in 0.5 or inf", in_quotes(text)));
    return {Horizon::at(*time), quantity_};
  }
  if (text.empty())
    throw BadInput("it gives no number of steps; add a column k, or give one `steps`");
  if (text.size() == 3 && folded(text) == "inf") return {Horizon::ever(), quantity_};
  return {static_cast<std::int64_t>(parse_count(text, "the number of steps", 0, kMaxSteps)),
          quantity_};
}

bool CaseReader::agrees_with(const Model& model) const {
  return (given_.size() != 1 || is_same_but_for_the_piece(model, given_.front())) &&
         (moves_.is_knight() || field_text(model, "moves") == to_string(moves_));
}

const Model* CaseReader::model_with_states() const {
  return !given_.empty() && given_.front().middle().coordinates() == 1 ? &given_.front() : nullptr;
}

std::string_view CaseReader::usual_header() const {
  if (quantity_.is_total()) return model_with_states() != nullptr ? "state,mean" : "n,row,col,mean";
  if (model_with_states() != nullptr && model_with_states()->has_rates())
    return "state,t,probability";
  return model_with_states() != nullptr ? "state,k,probability" : "n,k,row,col,probability";
}

Settings CaseReader::defaults(bool with_size, bool with_piece) const {
  Settings settings;
  if (with_size && given_.size() == 1) settings.push_back({"default_board", given_.front().name()});
  if (with_piece) settings.push_back({"default_moves", to_string(moves_)});
  return settings;
}

Probability result_in(const std::string& text, const Quantity& quantity) {
  if (const std::optional<Probability> number = value_in(text, quantity)) return *number;
  throw BadInput(fmt::format("{} cannot be read as a number; write it as {}", in_quotes(text),
                             usual_forms(quantity)));
}

}  // namespace subjects_detail

bool AnswerContext::picks_cases() const {
  return subjects_detail::without_other_pieces(models).size() > 1 &&
         models.front().is_described_by_fields();
}

}  // namespace knightwalk
