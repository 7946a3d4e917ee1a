// Gathers what a report must hold, so that its command works from its own folder.
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>
#include <map>

#include "knightwalk/base/files.hpp"
#include "library/src/call.hpp"

namespace knightwalk::library_detail {
namespace {

namespace fs = std::filesystem;

bool names_files(const Option& option) { return option.takes == kFile || option.takes == kPath; }

/// The words of a shell command, each without its quotes. A quoted text that names no file may be
/// a command of its own, as after `sh -c`.
std::vector<std::string_view> words_in(std::string_view command) {
  constexpr std::string_view kBreaks = " \t\n<>|;&=:,()\\'\"";
  std::vector<std::string_view> words;
  for (std::size_t at = 0; at < command.size(); ++at) {
    const bool is_quoted = command[at] == '\'' || command[at] == '"';
    const std::size_t first = at + (is_quoted ? 1 : 0);
    at = std::min(command.size(), is_quoted ? command.find(command[at], first)
                                            : command.find_first_of(kBreaks, at));
    const std::string_view word = command.substr(first, at - first);
    std::error_code ignored;
    if (is_quoted && !fs::exists(word, ignored)) {
      // A bare word in it is more likely code than a file.
      std::ranges::copy_if(words_in(word), std::back_inserter(words), [](std::string_view inner) {
        return inner.find_first_of("./") != std::string_view::npos;
      });
    } else if (!word.empty()) {
      words.push_back(word);
    }
    if (!is_quoted && at < command.size() && (command[at] == '\'' || command[at] == '"')) at -= 1;
  }
  return words;
}

/// Whether a word leads through a folder of this machine that others may lack. A pattern, such as
/// sed's /a/b/, does not.
bool is_outside(const fs::path& word) {
  if (!word.is_absolute() || !word.has_relative_path()) return false;
  const fs::path top = *word.relative_path().begin();
  std::error_code ignored;
  return top != "dev" && top != "proc" && fs::is_directory("/" / top, ignored);
}

/// Such files often hold secrets, as .env and .ssh/id_rsa do.
bool is_hidden(const fs::path& path) {
  return std::ranges::any_of(path, [](const fs::path& part) {
    return part.string().starts_with('.') && part != "." && part != "..";
  });
}

bool is_on_the_search_path(const fs::path& program) {
  const char* const folders =
      std::getenv("PATH");  // NOLINT(concurrency-mt-unsafe): nothing here sets it.
  std::error_code ignored;
  return program.is_absolute() &&
         std::ranges::any_of(split(folders != nullptr ? folders : "", ":"),
                             [&](const std::string& folder) {
                               return fs::equivalent(program, folder / program.filename(), ignored);
                             });
}

/// A table that reads as the same chain, and the option that it needs. Empty if there is none.
std::pair<std::string, Settings> table_of(const Chain& chain) {
  const auto name_of = [&](State state) {
    if (chain.names().empty()) return std::to_string(state);
    // The space keeps a spreadsheet from reading a formula.
    const std::string& name = chain.names()[state];
    return fmt::format("\"{}{}\"", name.find_first_of("=+-@") == 0 ? " " : "",
                       boost::replace_all_copy(name, "\"", "\"\""));
  };
  std::string table = chain.has_rates() ? "from,to,rate\n" : "from,to,p\n";
  for (State state = 0; state < chain.states(); ++state) {
    const std::span<const State> to = chain.row(state).to;
    // A row for each state keeps their order.
    if (to.empty() && !chain.is_gap(state)) table += fmt::format("{0},{0},0\n", name_of(state));
    for (std::size_t i = 0; i < to.size(); ++i)
      table +=
          fmt::format("{},{},{}\n", name_of(state), name_of(to[i]), chain.written_weight(state, i));
  }
  for (const std::string_view entries : {"", "counts", "leaky"}) {
    try {
      const auto kind =
          entries.empty() ? std::nullopt : std::optional(value_named(kEntries, entries, ""));
      if (parse_chain(table, {}, kind).fingerprint() != chain.fingerprint()) continue;
      if (!kind) return {table, {}};
      return {table, Settings{{"entries", std::string(entries)}}};
    } catch (const BadInput&) {  // NOLINT(*-empty-catch): the next kind of entries may fit.
    }
  }
  return {};
}

std::string drawing_of(const Board& board) {
  std::string drawing;
  for (int row = 0; row < board.rows(); ++row) {
    for (int col = 0; col < board.cols(); ++col)
      drawing += board.is_blocked({row, col}) ? '#' : '.';
    drawing += '\n';
  }
  return drawing;
}

class Gathering {
 public:
  /// Reads the files at once, since they may change while the command runs.
  Gathering(const Call& call, const Request& request)
      : command_(&call.command),
        report_(call.text("report").value_or("")),
        reproduction_(call.host.reproduction) {
    study_.title = call.text("title").value_or("");
    for (const Input& operand : request.operands) {
      needs_a_program_ |= !operand.text();
      const std::string text = operand.text().value_or(std::string(kFile));
      operands_.push_back(call.command.operands.name == "problem" ? text : copy_of(text));
    }
    std::vector<std::string_view> seen;
    for (const Request::Argument& argument : request.options) {
      const Option& option = *command_->option(argument.name);
      if (std::ranges::count(seen, option.name) > 0) continue;
      seen.emplace_back(option.name);
      if (option.name != "report" && option.name != "store" && option.name != "shard")
        add(call, option);
    }
    if (const auto store = call.text("store"))
      study_.renamings.emplace_back(*store, last_part(*store));
  }

  /// Writes out the objects, which is left until a report is drawn.
  [[nodiscard]] Study study() && {
    Settings all;
    for (const auto& [setting, object] : options_)
      std::ranges::copy(object ? written(setting, *object) : Settings{setting},
                        std::back_inserter(all));
    all.push_back({"report", "rerun"});
    study_.command = "knightwalk " + command_->name;
    for (const std::string& operand : operands_) study_.command += ' ' + shell_word(operand);
    study_.command += ' ' + shell_words(all);
    if (needs_a_program_)
      study_.left_out.emplace_back(
          "what the calling program holds, such as its functions or results");
    if (needs_a_program_ && !reproduction_.empty()) study_.command = reproduction_;
    return std::move(study_);
  }

 private:
  static constexpr std::uintmax_t kMostBytes = 20'000'000;
  static constexpr std::size_t kMostFiles = 1000;

  [[nodiscard]] static std::string last_part(const fs::path& path) {
    return (fs::absolute(path) / "").lexically_normal().parent_path().filename().string();
  }

  void lack(std::string what) { study_.left_out.push_back(std::move(what)); }

  void add(const Call& call, const Option& option) {
    const Input::List& values = call.values(option.name);
    const std::array<std::string_view, 1> name{option.name};
    const bool has_objects =
        !std::ranges::all_of(values, [](const Input& value) { return value.text().has_value(); });
    for (const Setting& given : call.settings(name)) {
      Setting local = given;
      std::optional<Input> object;
      if (has_objects) {
        const Input& first = values.front();
        const bool is_drawing = first.as<Board>() != nullptr &&
                                first.as<Board>()->dimensions() == 2 && !call.has("blocked");
        if (values.size() == 1 &&
            (is_drawing || first.as<Chain>() != nullptr || first.as<Input::Contents>() != nullptr))
          object = first;
        needs_a_program_ |= !object;
      } else if (option.takes == kShellCommand) {
        local.value = local_command(given.value.value_or(""));
      } else if (names_files(option) &&
                 !(option.name == "reward" && (given.value == "time" || call.has("model")))) {
        local.value = local_path(given, !call.has("labels"));
      }
      if (local != given) study_.renamings.emplace_back(shell_words({given}), shell_words({local}));
      options_.emplace_back(local, object);
    }
  }

  std::string local_path(const Setting& setting, bool has_labels_beside) {
    const std::string text = setting.value.value_or("");
    std::error_code ignored;
    // A reward's file may be followed by its column.
    const std::size_t end = setting.name == "reward" && !fs::exists(text, ignored)
                                ? std::min(text.rfind(':'), text.size())
                                : text.size();
    const std::string local = copy_of(text.substr(0, end));
    const fs::path labels = fs::path(text).replace_extension(".lab");
    if (setting.name == "chain" && has_labels_beside && local.starts_with(Study::kInputs) &&
        fs::is_regular_file(labels, ignored))
      hold_file(labels, fs::path(local).replace_extension(".lab"));
    return local + text.substr(end);
  }

  std::string local_command(const std::string& command) {
    std::string local;
    const char* done = command.data();
    for (const std::string_view word : words_in(command)) {
      const fs::path path(word);
      std::error_code ignored;
      const bool is_file = fs::is_regular_file(path, ignored);
      const bool is_folder = fs::is_directory(path, ignored);
      if (!is_file && !is_outside(path)) {
        if (is_folder && word.find_first_not_of("./") != std::string::npos)
          lack(in_quotes(word) + ", which is a folder");
        continue;
      }
      local.append(done, word.data());
      done = word.data() + word.size();
      if (is_folder) {
        local += without_copy(path, "which is a folder");
      } else if (!is_file || is_on_the_search_path(path)) {
        local += last_part(path);
      } else if (is_hidden(path.is_absolute() ? path.parent_path().filename() / path.filename()
                                              : path)) {
        local += without_copy(path, "which is hidden");
      } else {
        local += copy_of(path);
      }
    }
    local.append(done, command.data() + command.size());
    if (local != command) study_.renamings.emplace_back(command, local);
    return local;
  }

  std::string without_copy(const fs::path& path, std::string_view reason) {
    const std::string name = last_part(path);
    lack(fmt::format("{}, {}", in_quotes(name), reason));
    rename(path, name);
    return name;
  }

  void rename(const fs::path& path, const std::string& name) {
    study_.renamings.emplace_back(in_quotes(path.string()), in_quotes(name));
    study_.renamings.emplace_back(fs::absolute(path).lexically_normal().string(), name);
    if (path.has_parent_path()) study_.renamings.emplace_back(path.string(), name);
  }

  /// The path of a file or a folder from the report's own. What does not exist keeps its text.
  std::string copy_of(const fs::path& path) {
    std::error_code error;
    if (!fs::exists(path, error)) return path.string();
    const auto [known, is_new] = copies_.try_emplace(fs::weakly_canonical(path, error));
    if (is_new) known->second = new_copy_of(path);
    rename(path, known->second);
    return known->second;
  }

  std::string new_copy_of(const fs::path& path) {
    std::error_code error;
    std::vector<fs::path> files;
    if (!fs::is_directory(path, error)) {
      if (!fs::is_regular_file(path, error) || path.string().starts_with("/dev/") ||
          path.string().starts_with("/proc/"))
        return without_copy(path, "which could be read only once");
      files.push_back(path);
    } else if (!report_.empty() && !fs::relative(report_, path, error).string().starts_with("..")) {
      return without_copy(path, "which holds this report");
    } else {
      for (fs::recursive_directory_iterator entry(path, error), end;
           entry != end && files.size() <= kMostFiles; entry.increment(error)) {
        if (is_hidden(entry->path().filename())) {
          entry.disable_recursion_pending();
        } else if (!entry->is_symlink(error) && entry->is_regular_file(error)) {
          files.push_back(entry->path());
        }
      }
      std::ranges::sort(files);
    }
    std::uintmax_t bytes = 0;
    for (const fs::path& file : files) bytes += fs::file_size(file, error);
    if (bytes > room_ || files.size() > kMostFiles) return without_copy(path, kTooLarge);
    const fs::path name = new_name(last_part(path));
    for (const fs::path& file : files)
      hold_file(file, file == path ? name : name / file.lexically_relative(path));
    return name.string();
  }

  /// Results show a file's name, so two of one name go in different folders.
  std::string new_name(const std::string& name) {
    const int count = ++names_[fs::path(name).stem()];
    return fmt::format("{}{}{}", Study::kInputs, count > 1 ? std::to_string(count) + '/' : "",
                       name);
  }

  void hold_file(const fs::path& path, const fs::path& name) {
    std::error_code ignored;
    if (fs::file_size(path, ignored) > room_ || name.string().find('\n') != std::string::npos)
      return lack(in_quotes(last_part(path)));
    hold({name.string(), contents_of(path),
          (fs::status(path, ignored).permissions() & fs::perms::owner_exec) != fs::perms::none});
    rename(path, name.string());
  }

  void hold(Study::File file) {
    room_ -= std::min<std::uintmax_t>(room_, file.bytes.size());
    study_.files.push_back(std::move(file));
  }

  /// The options that stand for an object, once it is a file.
  Settings written(const Setting& setting, const Input& object) {
    Study::File file;
    Settings options{setting};
    if (const auto* const chain = object.as<Chain>()) {
      if (chain->transitions() + chain->states() < room_ / 8)
        std::tie(file.bytes, options) = table_of(*chain);
      options.resize(file.bytes.empty() ? 0 : options.size());
      options.insert(options.begin(), setting);
      file.name = "chain.csv";
    } else if (const auto* const board = object.as<Board>()) {
      if (std::cmp_less(board->cells(), room_)) file = {"board.txt", drawing_of(*board)};
      options = {{"board_file", std::string(kFile)}};
    } else if (const auto* const given = object.as<Input::Contents>()) {
      file = {setting.name + (given->bytes.starts_with("\x93NUMPY") ? ".npy" : ".csv"),
              given->bytes};
    }
    if (file.bytes.empty() || file.bytes.size() > room_) {
      lack(fmt::format("the {}, which has no file within the room for inputs", setting.name));
      return {setting};
    }
    const std::string before = shell_words({{options.front().name, std::string(kFile)}});
    options.front().value = file.name = new_name(file.name);
    study_.renamings.emplace_back(before, shell_words(options));
    hold(std::move(file));
    return options;
  }

  static constexpr std::string_view kTooLarge =
      "since inputs are copied up to 20 MB and 1,000 files";

  const Command* command_;
  fs::path report_;
  std::string reproduction_;
  Study study_;
  std::vector<std::string> operands_;
  std::vector<std::pair<Setting, std::optional<Input>>> options_;
  /// Whether an operand or an option is an object that no file can stand for.
  bool needs_a_program_ = false;
  std::map<fs::path, std::string> copies_;
  std::map<fs::path, int> names_;
  std::uintmax_t room_ = kMostBytes;
};

}  // namespace

std::vector<std::string> files_named_in(const Call& call) {
  std::vector<std::string> files;
  for (const Input& operand : call.operands) files.push_back(operand.text().value_or(""));
  for (const OptionGroup& group : call.command.groups) {
    for (const Option& option : group.options) {
      for (const Input& value : call.values(option.name)) {
        if (names_files(option)) files.push_back(value.text().value_or(""));
        const std::string command = option.takes == kShellCommand ? value.text().value_or("") : "";
        for (const std::string_view word : words_in(command)) files.emplace_back(word);
      }
    }
  }
  std::erase(files, "");
  return files;
}

std::function<Study()> study_of(const Call& call, const Request& request) {
  return [gathering = std::make_shared<const Gathering>(call, request)] {
    return Gathering(*gathering).study();
  };
}

}  // namespace knightwalk::library_detail
