#include "subjects/src/answers/columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/named.hpp"

namespace knightwalk::subjects_detail {
namespace {

/// Each list begins and ends with a space.
constexpr std::array<Named<Role>, 17> kRoleNames{
    {{" n size side board boardsize ", Role::size},
     {" m ", Role::second_side},
     {" rows nrows numrows height ", Role::rows},
     {" cols ncols numcols columns width ", Role::cols},
     {" k steps until ", Role::steps},
     {" row r startrow ", Role::row},
     {" col column c startcol startcolumn ", Role::col},
     {" layer startlayer ", Role::layer},
     {" x ", Role::x},
     {" y ", Role::y},
     {" start ", Role::start},
     {" moves piece ", Role::moves},
     {" blocked ", Role::blocked},
     {" chain ", Role::chain},
     {" reward ", Role::reward},
     {" discount ", Role::discount},
     {" probability p prob answer expected result exact got actual output ", Role::answer}}};

/// These come first in a file of runs. One without a role, such as the exact value, is ignored.
constexpr auto kRunRoleNames = std::to_array<Named<std::optional<Role>>>({
    {" walks nwalks numwalks trials ntrials samples nsamples iterations ", Role::walks},
    {" survivors survived alive successes count ", Role::survivors},
    {" estimate phat ", Role::answer},
    {" low lo lower lwr lowerbound cilow cilo cilower lowerci conflow ci95low ci95lower low95 ",
     Role::low},
    {" high hi upper upr upperbound cihigh cihi ciupper upperci confhigh ci95high ci95upper "
     "high95 ",
     Role::high},
    {" seed ", Role::seed},
    {" method ", Role::method},
    {" confidence ", Role::confidence},
    {" name student studentname author team simulator ", Role::name},
    {" exact expected ", std::nullopt},
});

/// The name's letters and digits alone, up to any bracket: "Start_Row (from 0)" is " startrow ".
std::string key_of(std::string_view name) {
  std::string key = folded(name.substr(0, name.find_first_of("([")));
  std::erase_if(key, [](char letter) {
    return (letter < 'a' || letter > 'z') && (letter < '0' || letter > '9');
  });
  key.insert(0, 1, ' ').push_back(' ');
  return key;
}

bool names_a_mean(std::string_view name) {
  return std::string_view(" mean meantime meansteps meanlength meancost lifetime ")
             .find(key_of(name)) != std::string_view::npos;
}

/// Such a name counts only where no column has one of the usual names for the answer.
bool may_name_the_answer(std::string_view name) {
  constexpr std::array kParts{" expect", " want",   " ans ",   " out ",
                              "output ", "answer ", "result ", "probability "};
  if (names_a_mean(name)) return true;
  const std::string key = key_of(name);
  return key.size() < 30 && std::any_of(kParts.begin(), kParts.end(), [&](const char* part) {
           return key.find(part) != std::string::npos;
         });
}

std::optional<Role> role_named(std::string_view name, FileKind kind) {
  const std::string key = key_of(name);
  for (const auto& entry : kRunRoleNames) {
    if (kind == FileKind::runs && entry.name.find(key) != std::string_view::npos)
      return entry.value;
  }
  for (const auto& entry : kRoleNames) {
    if (entry.name.find(key) != std::string_view::npos) return entry.value;
  }
  return std::nullopt;
}

/// "mean" or "probability", if that is what the answers' column is named for.
std::string_view noun_among(const std::vector<std::string>& names,
                            const std::vector<std::optional<Role>>& roles) {
  const std::size_t at = std::find(roles.begin(), roles.end(), Role::answer) - roles.begin();
  if (at == names.size()) return "";
  if (names_a_mean(names[at])) return "mean";
  return key_of(names[at]) == " probability " ? "probability" : "";
}

/// A model checker lists a value for each state, and the command line gives the steps. Returns
/// whether the columns are of that kind.
bool assign_states(const std::vector<std::string>& names, std::vector<std::optional<Role>>& roles) {
  const auto lacks = [&](Role role) { return std::count(roles.begin(), roles.end(), role) == 0; };
  const auto state = std::find_if(names.begin(), names.end(), [](const std::string& name) {
    return key_of(name) == " state " || key_of(name) == " s ";
  });
  if (state == names.end() || !lacks(Role::start) || !lacks(Role::row) || !lacks(Role::x))
    return false;
  roles[state - names.begin()] = Role::start;
  for (std::size_t i = 0; lacks(Role::answer) && i < names.size(); ++i) {
    if (key_of(names[i]) == " value " || key_of(names[i]) == " v ") roles[i] = Role::answer;
  }
  return true;
}

/// Whether a row may not end before that column.
bool is_needed(std::optional<Role> role) {
  return role && role != Role::blocked && role != Role::chain && role != Role::second_side &&
         role != Role::reward && role != Role::discount;
}

void require_fields(const std::vector<std::string>& fields,
                    const std::vector<std::optional<Role>>& roles) {
  for (std::size_t i = 0; i < std::max(roles.size(), fields.size()); ++i) {
    const bool is_stray = i >= roles.size() && !fields[i].empty();
    if (is_stray || (i >= fields.size() && is_needed(roles[i]))) {
      throw BadInput(fmt::format(
          "it has {} where {} are expected; {}", counted(fields.size(), "field"), roles.size(),
          is_stray ? "quote a value that holds the separator, or name the columns in a header"
                   : "complete or remove it"));
    }
  }
}

/// For a table without steps. Beside those, a time is how long the solver took, and "moves" is the
/// piece.
void assign_horizon(const std::vector<std::string>& names, std::vector<std::optional<Role>>& roles,
                    bool has_start) {
  const auto time = std::ranges::find_if(names, [&](const std::string& name) {
    return key_of(name) == " t " || (key_of(name) == " time " && has_start);
  });
  if (time != names.end()) {
    roles[time - names.begin()] = Role::steps;
  } else {
    std::replace(roles.begin(), roles.end(), Role::moves, Role::steps);
  }
}

void require_distinct(const std::vector<std::string>& names,
                      const std::vector<std::optional<Role>>& roles) {
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const auto first = static_cast<std::size_t>(std::ranges::find(roles, roles[i]) - roles.begin());
    if (roles[i] && first < i) {
      throw BadInput(fmt::format("the columns {} and {} mean the same; rename or remove one",
                                 in_quotes(names[first]), in_quotes(names[i])));
    }
  }
}

}  // namespace

Columns Columns::unnamed() {
  Columns columns;
  columns.roles_ = {Role::size, Role::steps, Role::row, Role::col, Role::answer};
  return columns;
}

std::optional<Columns> Columns::named(const std::vector<std::string>& headings, FileKind kind,
                                      const Model* given) {
  Columns columns;
  // A constant's name may be that of any other column, such as N or p.
  std::vector<std::string> names = headings;
  for (const Constant& constant :
       given != nullptr ? given->constants() : std::span<const Constant>()) {
    const auto name = std::ranges::find(names, constant.column());
    columns.constants_.push_back(name - names.begin());
    if (name != names.end()) *name = "constant";
  }
  auto& roles = columns.roles_;
  for (const std::string& name : names) roles.push_back(role_named(name, kind));
  const auto has = [&](Role role) {
    return std::find(roles.begin(), roles.end(), role) != roles.end();
  };
  const bool lists_states = assign_states(names, roles);
  const auto stands_in = kind == FileKind::answers ? may_name_the_answer : names_a_mean;
  const bool lacks_answer = !has(Role::answer) && !has(Role::survivors);
  for (std::size_t i = 0; lacks_answer && i < names.size(); ++i) {
    if (stands_in(names[i])) roles[i] = Role::answer;
  }
  columns.noun_ = noun_among(names, roles);
  if (!has(Role::size))
    std::replace(roles.begin(), roles.end(), std::optional(Role::second_side),
                 std::optional<Role>());
  columns.second_side_is_first_ = std::find(roles.begin(), roles.end(), Role::second_side) <
                                  std::find(roles.begin(), roles.end(), Role::size);
  if (!has(Role::steps)) assign_horizon(names, roles, has(Role::start));
  const bool has_start =
      has(Role::start) || (has(Role::row) && has(Role::col)) || (has(Role::x) && has(Role::y));
  // The command line may give the case of a file of runs.
  const bool has_case = kind == FileKind::runs || lists_states || names != headings ||
                        (given != nullptr && given->start_count() == 1 && has(Role::steps)) ||
                        (has_start && (has(Role::steps) || columns.noun_ == "mean"));
  if (!has_case || !(has(Role::answer) || has(Role::survivors))) return std::nullopt;

  require_distinct(names, roles);
  const auto answer = std::find(roles.begin(), roles.end(), Role::answer);
  columns.in_percent_ =
      answer != roles.end() && names[answer - roles.begin()].find('%') != std::string::npos;
  return columns;
}

std::optional<Role> Columns::role_of(std::string_view name) {
  const std::optional<Role> role = role_named(name, FileKind::answers);
  return !role && may_name_the_answer(name) ? Role::answer : role;
}

bool Columns::is_name(const std::string& text, FileKind kind) {
  return role_named(text, kind) || (kind == FileKind::runs && names_a_mean(text));
}

void Columns::fill(Record& record, const std::vector<std::string>& fields) const {
  record[Role::second_side].clear();
  record[Role::noun] = noun_;
  require_fields(fields, roles_);
  for (std::size_t i = 0; i < roles_.size(); ++i) {
    if (roles_[i]) record[*roles_[i]] = i < fields.size() ? fields[i] : "";
  }
  record[Role::constants].clear();
  for (const std::size_t i : constants_)
    record[Role::constants] += (i < roles_.size() && i < fields.size() ? fields[i] : "") + '\n';
  // A column m that holds words is something else, such as a method.
  if (std::string& side = record[Role::second_side]; side.find_first_of("0123456789") == 0) {
    std::string& size = record[Role::size];
    if (second_side_is_first_) size.swap(side);
    size += 'x' + side;
  }
  if (!in_percent_) return;
  for (const Role value : {Role::answer, Role::low, Role::high}) {
    if (!record[value].empty() && !record[value].ends_with('%')) record[value] += '%';
  }
}

}  // namespace knightwalk::subjects_detail
