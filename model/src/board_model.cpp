// How a piece on a board describes itself.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "knightwalk/base/text.hpp"
#include "knightwalk/model/kinds.hpp"
#include "knightwalk/model/parse.hpp"

namespace knightwalk {
namespace {

/// " with 2 holes and traps at 0.01", or nothing for a plain board.
std::string rules_text(const Board& board) {
  const Lattice& lattice = board.lattice();
  std::vector<std::string> parts;
  if (board.has_blocked_cells()) {
    parts.push_back(counted(board.cells() - board.open_cells(),
                            lattice.walls == Boundary::lose
                                ? "hole"
                                : fmt::format("'{}' wall", name_in(kWallRules, lattice.walls))));
  }
  if (lattice.edges != Boundary::lose)
    parts.push_back(fmt::format("'{}' edges", to_string(lattice.edges, board.dimensions())));
  if (lattice.conductances) parts.emplace_back("conductances");
  if (lattice.hazards) parts.push_back(counted(lattice.hazards->count(), "hazard"));
  if (lattice.traps) parts.push_back(fmt::format("traps at {}", lattice.traps->density));
  if (lattice.first_return) parts.emplace_back("first returns");
  std::string text;
  for (std::size_t i = 0; i < parts.size(); ++i)
    text.append(i == 0 ? " with " : i + 1 < parts.size() ? ", " : " and ").append(parts[i]);
  return text;
}

/// The least and the greatest row, column and layer of a block of cells.
using CellBlock = std::array<std::pair<int, int>, 3>;

/// Joins the block to the last of the list if it continues that along the axis, or else adds it.
void extend(std::vector<CellBlock>& blocks, const CellBlock& block, std::size_t axis) {
  if (!blocks.empty() && blocks.back()[axis].second + 1 == block[axis].first) {
    CellBlock joined = blocks.back();
    joined[axis] = block[axis];
    if (joined == block) {
      blocks.back()[axis].second = block[axis].second;
      return;
    }
  }
  blocks.push_back(block);
}

/// Cells in reading order, as parse_cells() reads them, with ranges for those that form blocks.
std::string blocks_text(std::span<const Cell> cells, const Board& board) {
  auto axis = static_cast<std::size_t>(board.dimensions() - 1);
  std::vector<CellBlock> blocks;
  for (const auto [row, col, layer] : cells)
    extend(blocks, {{{row, row}, {col, col}, {layer, layer}}}, axis);
  while (axis-- > 0) {
    std::vector<CellBlock> parts = std::exchange(blocks, {});
    std::ranges::sort(parts, {}, [&](CellBlock block) {
      std::swap(block[axis], block.back());
      return block;
    });
    for (const CellBlock& part : parts) extend(blocks, part, axis);
  }
  std::ranges::sort(blocks);
  std::string text;
  for (const CellBlock& block : blocks) {
    for (int i = 0; i < board.dimensions(); ++i) {
      const auto [first, last] = block[i];
      text.append(i > 0 ? "," : text.empty() ? "" : " ").append(std::to_string(first));
      if (last > first) text.append("..").append(std::to_string(last));
    }
  }
  return text;
}

std::string first_targets(const Board& board) {
  constexpr std::size_t kMostListed = 20;
  const Lattice& rules = board.lattice();
  const std::span<const Cell> targets = board.targets();
  std::vector<std::string> items;
  // Results are compared by this text, and saved ones list the cells of boards without these rules.
  if (!rules.edges.are_alike() || rules.conductances || rules.first_return) {
    items = split(blocks_text(targets, board), " ");
  } else {
    for (const Cell cell : targets.first(std::min(kMostListed + 1, targets.size())))
      items.push_back(to_string(cell, board.dimensions()));
  }
  if (items.size() > kMostListed) {
    items.resize(kMostListed);
    items.emplace_back("...");
  }
  return fmt::to_string(fmt::join(items, " "));
}

/// Many holes are named by the file that they came from.
Settings shape_settings(const Board& board, Settings origin) {
  constexpr std::int64_t kMostHolesListed = 100;
  const std::optional<std::string> file = value_in(origin, "board_file");
  Settings size{{"board", to_string(board)}};
  if (file && board.cells() - board.open_cells() > kMostHolesListed) {
    if (*file == board.lattice().hazard_file || file == value_in(origin, "conductance"))
      return size;
    std::erase_if(origin, [](const Setting& setting) { return setting.name == "conductance"; });
    return origin;
  }
  if (board.has_blocked_cells())
    size.push_back({"blocked", blocks_text(board.blocked_cells(), board)});
  return size;
}

}  // namespace

BoardModel::BoardModel(Board place, Moves piece, Settings origin)
    : ModelKind(std::move(origin)), board(std::move(place)), moves(std::move(piece)) {
  if (board.lattice().first_return && !board.has_targets())
    throw BadInput("`first_return` needs a place to return to; name it with `target`");
  if (board.dimensions() == moves.dimensions()) return;
  throw BadInput(fmt::format(
      "the piece {} has {} dimensions, but the {} board has {}; give it {}",
      in_quotes(to_string(moves)), moves.dimensions(), to_string(board), board.dimensions(),
      board.dimensions() == 3 ? "moves such as 1:0:-1" : "moves such as 1:2"));
}

std::string BoardModel::description() const {
  const std::string piece = to_string(moves);
  return fmt::format("{} on {}{}",
                     piece.find(':') == std::string::npos ? piece : "piece " + in_quotes(piece),
                     to_string(board), rules_text(board));
}

std::vector<ModelField> BoardModel::fields() const {
  using enum ModelField::Place;
  using enum ModelField::Audience;
  const Lattice& rules = board.lattice();
  const Traps traps = rules.traps.value_or(Traps());
  const std::string piece = to_string(moves);
  const bool is_whole = !board.has_blocked_cells();
  return {
      {"moves", piece, label, people, true},
      {"board", to_string(board), label},
      {"traps", traps.density, label, people, !rules.traps},
      {"rows", std::int64_t{board.rows()}, ModelField::Place::size},
      {"cols", std::int64_t{board.cols()}, ModelField::Place::size},
      {"moves", piece},
      {"blocked", is_whole ? "" : hash_text(board.blocked_fingerprint()), rule, people, is_whole},
      {"layers", std::int64_t{board.layers()}, appended, people, board.dimensions() == 2},
      {"edges", to_string(rules.edges, board.dimensions()), appended, people,
       rules.edges == Boundary::lose},
      {"walls", std::string(name_in(kWallRules, rules.walls)), appended, people,
       rules.walls == Boundary::lose},
      {"hazard", rules.hazards ? hash_text(rules.hazards->fingerprint()) : "", appended, programs,
       !rules.hazards},
      {"traps", traps.density, appended, people, !rules.traps},
      {"layouts", static_cast<std::int64_t>(traps.layouts), appended, tables, !rules.traps},
      {"trap_chance", traps.chance, appended, tables, !rules.traps},
      {"target", first_targets(board), appended, people, !board.has_targets()},
      {"chain", board.is_plain() ? "" : hash_text(board.fingerprint()), appended, tables,
       board.is_plain()},
      {"conductance", rules.conductances ? hash_text(rules.conductances->fingerprint()) : "",
       appended, programs, !rules.conductances},
      {"first_return", std::int64_t{rules.first_return ? 1 : 0}, appended, people,
       !rules.first_return}};
}

Settings BoardModel::settings() const {
  const Lattice& rules = board.lattice();
  Settings all = shape_settings(board, origin());
  if (board.has_targets()) all.push_back({"target", blocks_text(board.targets(), board)});
  if (rules.first_return) all.push_back({"first_return"});
  if (rules.edges != Boundary::lose)
    all.push_back({"edges", to_string(rules.edges, board.dimensions())});
  if (rules.walls != Boundary::lose)
    all.push_back({"walls", std::string(name_in(kWallRules, rules.walls))});
  if (rules.hazards || !rules.hazard_file.empty())
    all.push_back({"hazard", rules.hazard_file.empty() ? "FILE" : rules.hazard_file});
  if (rules.conductances)
    all.push_back({"conductance", value_in(origin(), "conductance").value_or("FILE")});
  if (const std::optional<Traps>& traps = rules.traps) {
    all.push_back({"traps", fmt::to_string(traps->density)});
    all.push_back({"layouts", fmt::to_string(traps->layouts)});
    all.push_back({"trap_chance", fmt::to_string(traps->chance)});
  }
  all.push_back({"moves", to_string(moves)});
  return all;
}

Fingerprint BoardModel::hash() const {
  Fingerprint hash;
  hash.add(board.rows()).add(board.cols()).add(board.fingerprint());
  moves.add_to(hash);
  return hash;
}

ModelSize BoardModel::size() const {
  ModelSize size{.states = static_cast<double>(board.cells()),
                 .longest_row = static_cast<double>(moves.list().size()) + 1};
  size.transitions = size.states * size.longest_row;
  size.bytes_to_build = 48 * size.transitions;
  size.least_chance = std::ranges::min(moves.list(), {}, &Move::weight).weight /
                      static_cast<double>(moves.total_weight());
  const Lattice& rules = board.lattice();
  if (rules.hazards) size.least_chance *= rules.hazards->least_chance();
  if (rules.conductances)
    size.least_chance *= rules.conductances->least() / rules.conductances->greatest();
  if (rules.traps && rules.traps->chance < 1)
    size.least_chance *= std::min(rules.traps->chance, 1 - rules.traps->chance);
  return size;
}

Start BoardModel::start_at(std::uint64_t index) const {
  return Start::on(board, board.open_cell(static_cast<std::int64_t>(index)));
}

Start BoardModel::middle() const {
  return Start::on(board, {board.rows() / 2, board.cols() / 2, board.layers() / 2});
}

void BoardModel::require_start(const Start& start) const {
  if (start.is_uniform()) return;
  if (start.coordinates() != board.dimensions()) {
    throw BadInput(fmt::format("start {} has {}, but the {} board has {}; give {}",
                               to_string(start), counted(start.coordinates(), "coordinate"),
                               to_string(board), board.dimensions(),
                               board.dimensions() == 2 ? "ROW,COL" : "ROW,COL,LAYER"));
  }
  board.require_on_board(start.cell(), "start");
  if (board.is_blocked(start.cell())) {
    throw BadInput(fmt::format("start {} is a blocked cell; choose an open one, such as {}",
                               to_string(start), to_string(start_at(0))));
  }
}

std::vector<StartRule> BoardModel::parse_starts(std::string_view text) const {
  if (folded(text) == "corner") return {Start::on(board, {})};
  if (text.find("..") == std::string_view::npos) return {StartRule::parse(text)};
  std::vector<StartRule> rules;
  for (const Cell cell : parse_cells(text, board, "start"))
    rules.emplace_back(Start::on(board, cell));
  return rules;
}

}  // namespace knightwalk
