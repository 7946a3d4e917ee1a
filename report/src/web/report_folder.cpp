#include "knightwalk/report/report_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>
#include <system_error>

#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/files.hpp"
#include "knightwalk/base/fingerprint.hpp"
#include "report/src/formats.hpp"
#include "report/src/web/page.hpp"

namespace knightwalk::report_detail {

namespace {

namespace fs = std::filesystem;

constexpr auto kManifestName = ".knightwalk-report";
constexpr auto kManifestHeading =
    "The files of a knightwalk report, each with a hash of its contents:\n";

/// Nothing unless it is a regular file, of a size that a report may write.
std::optional<std::string> plain_contents(const fs::path& path) {
  constexpr std::uintmax_t kLargestFile = 1U << 28U;
  if (!fs::is_regular_file(fs::symlink_status(path)) || fs::file_size(path) >= kLargestFile)
    return std::nullopt;
  return contents_of(path);
}

[[noreturn]] void refuse_file_in_the_way(const fs::path& path) {
  throw BadInput(
      fmt::format("{} is not as a report left it, and a report may need its name; move it, or "
                  "give `report` another folder",
                  in_quotes(path.string())));
}

std::string manifest_entry(std::string_view name, std::string_view contents) {
  return fmt::format("{:016x} {}\n", Fingerprint().add(contents).value(), name);
}

/// Every file that a report may write or remove. The manifest comes first.
std::vector<std::string> report_names() {
  std::vector<std::string> names{kManifestName, "index.html"};
  for (const std::string_view section : kSectionNames) {
    for (const char* ending : {".svg", ".csv"}) names.push_back(std::string(section) + ending);
  }
  return names;
}

/// Locks out other runs, and removes the temporary files of any that were killed.
void lock_folder(const fs::path& folder, Descriptor& lock) {
  lock.reset(open(folder.c_str(), O_RDONLY | O_CLOEXEC));  // NOLINT(*-vararg)
  flock(lock.get(), LOCK_EX);  // If locks are unsupported, it goes on without one.
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    const std::string prefix = fmt::format("{}-", kManifestName);
    if (name.starts_with(prefix) &&
        name.find_first_not_of("0123456789", prefix.size()) == std::string::npos)
      fs::remove(entry.path());
  }
}

/// The files of an earlier report, with their manifest entries. Throws if any other file has a name
/// that a report may need.
std::map<std::string, std::string> earlier_files(const fs::path& folder) {
  std::string manifest;
  std::map<std::string, std::string> found;
  for (const std::string& name : report_names()) {
    const fs::path path = folder / name;
    if (!fs::exists(fs::symlink_status(path))) continue;
    const std::optional<std::string> contents = plain_contents(path);
    if (contents && name == kManifestName && contents->starts_with(kManifestHeading)) {
      manifest = *contents;
    } else if (contents && manifest.find(manifest_entry(name, *contents)) != std::string::npos) {
      found[name] = manifest_entry(name, *contents);
    } else {
      refuse_file_in_the_way(path);
    }
  }
  // A copy of an input that was edited since is its editor's, and is left alone.
  std::istringstream entries(manifest);
  for (std::string hash, name; entries >> hash && std::getline(entries >> std::ws, name);) {
    if (!name.starts_with(Study::kInputs) || name.find("/../") != std::string::npos) continue;
    const std::string entry = manifest_entry(name, plain_contents(folder / name).value_or(""));
    if (entry.starts_with(hash)) found[name] = entry;
  }
  return found;
}

/// The study's files, but for those that someone else has put in place, which stay theirs.
std::vector<const Study::File*> files_to_copy(const fs::path& folder, const Study& study,
                                              const std::map<std::string, std::string>& earlier) {
  std::vector<const Study::File*> found;
  for (const Study::File& file : study.files) {
    const fs::path path = folder / file.name;
    if (earlier.contains(file.name) || !fs::exists(fs::symlink_status(path))) {
      found.push_back(&file);
    } else if (plain_contents(path) != file.bytes) {
      refuse_file_in_the_way(path);
    }
  }
  return found;
}

/// Files that are written beside their places, so that a full disk or a killed run harms none that
/// is there. Those that were not renamed into place are removed.
class Drafts {
 public:
  explicit Drafts(fs::path folder) : folder_(std::move(folder)) {}
  Drafts(const Drafts&) = delete;
  Drafts(Drafts&&) = delete;
  Drafts& operator=(const Drafts&) = delete;
  Drafts& operator=(Drafts&&) = delete;
  ~Drafts() {
    std::error_code ignored;
    for (std::size_t i = renamed_; i < names_.size(); ++i) fs::remove(draft(i), ignored);
  }

  void add(const std::string& name, std::string_view contents, bool is_program = false) {
    names_.push_back(name);
    errno = 0;
    std::ofstream out(draft(names_.size() - 1), std::ios::binary);
    out << contents;
    out.close();
    if (!out)
      throw std::system_error(std::max(errno, 1), std::generic_category(),
                              "cannot write " + in_quotes((folder_ / name).string()));
    if (is_program)
      fs::permissions(draft(names_.size() - 1), fs::perms::owner_exec, fs::perm_options::add);
    fs::create_directories((folder_ / name).parent_path());
  }

  /// The next `count`, in the order in which they were added.
  void rename(std::size_t count) {
    for (; count > 0; --count, ++renamed_) fs::rename(draft(renamed_), folder_ / names_[renamed_]);
  }

 private:
  [[nodiscard]] fs::path draft(std::size_t index) const {
    return folder_ / fmt::format("{}-{}{:03}", kManifestName, getpid(), index);
  }

  fs::path folder_;
  std::vector<std::string> names_;
  std::size_t renamed_ = 0;
};

void spell_page(Page& page, const Spelling& spelling) {
  const auto spell_in_place = [&](std::string& text) { text = spell_text(text, spelling); };
  for (std::string* const text : {&page.headline, &page.details, &page.appendix})
    spell_in_place(*text);
  std::ranges::for_each(page.limits, spell_in_place);
  for (Section& section : page.sections) {
    spell_in_place(section.caption);
    for (Fields& row : section.data) {
      for (Field& field : row) field.value = spell(field.value, spelling);
    }
  }
}

std::string csv_of(const std::vector<Fields>& rows) {
  std::string text;
  for (const Fields& whole : rows) {
    const Fields row = shown_in(kHtmlCsv, whole);
    if (text.empty()) text = csv_line(headings(row));
    text += csv_line(row);
  }
  return text;
}

/// Rewrites the manifest, since only a write proves that the folder is writable. It then removes
/// whatever it made, so that a refused run leaves no trace.
void try_writing(const fs::path& folder) {
  std::vector<fs::path> made;
  for (fs::path path = fs::absolute(folder); !fs::exists(path); path = path.parent_path())
    made.push_back(path);
  fs::create_directories(folder);
  Descriptor lock;
  lock_folder(folder, lock);
  std::string manifest = kManifestHeading;
  const auto earlier = earlier_files(folder);
  for (const auto& file : earlier) manifest += file.second;
  Drafts drafts(folder);
  drafts.add(kManifestName, manifest);
  drafts.rename(1);
  std::error_code ignored;
  if (earlier.empty()) fs::remove(folder / kManifestName, ignored);
  for (const fs::path& path : made) fs::remove(path, ignored);
}

}  // namespace

void write_page(const ReportFolder& folder, Page page, const Spelling& spelling) {
  spell_page(page, spelling);
  if (!folder.command().empty()) page.study.command = folder.command();
  std::map<std::string, std::string> files{{"index.html", html_of(page)}};
  for (const Section& section : page.sections) {
    const std::string name(section.name);
    if (std::ranges::count(kSectionNames, name) == 0)
      throw std::logic_error(name + " is not among kSectionNames");
    if (!section.svg.empty()) files[name + ".svg"] = section.svg;
    if (!section.data.empty()) files[name + ".csv"] = csv_of(section.data);
  }
  fs::create_directories(folder.path());
  Descriptor lock;
  lock_folder(folder.path(), lock);
  const auto earlier = earlier_files(folder.path());
  std::set<std::string> programs;
  for (const Study::File* file : files_to_copy(folder.path(), page.study, earlier)) {
    files[file->name] = file->bytes;
    if (file->is_program) programs.insert(file->name);
  }
  std::string manifest = kManifestHeading;
  for (const auto& file : files) manifest += manifest_entry(file.first, file.second);
  // The manifest lists both old and new files meanwhile, in case the run is killed.
  std::string both = manifest;
  for (const auto& file : earlier) both += file.second;
  Drafts drafts(folder.path());
  drafts.add(kManifestName, both);
  for (const auto& file : files) drafts.add(file.first, file.second, programs.contains(file.first));
  drafts.add(kManifestName, manifest);
  drafts.rename(files.size() + 1);
  for (const auto& file : earlier) {
    if (files.contains(file.first)) continue;
    // Its folders go too, once they are empty.
    std::error_code ignored;
    fs::path gone = file.first;
    while (!gone.empty() && !fs::is_symlink(folder.path() / gone) &&
           fs::remove(folder.path() / gone, ignored))
      gone = gone.parent_path();
  }
  drafts.rename(1);
}

}  // namespace knightwalk::report_detail

namespace knightwalk {

ReportFolder::ReportFolder(std::filesystem::path folder, std::string command)
    : folder_(std::move(folder)), command_(std::move(command)) {
  try {
    report_detail::try_writing(folder_);
  } catch (const std::system_error& error) {
    throw BadInput(fmt::format("cannot write a report in {} ({}); choose another folder",
                               in_quotes(folder_.string()), error.code().message()));
  }
}

void ReportFolder::require_room(const Study& study) const {
  report_detail::files_to_copy(folder_, study, report_detail::earlier_files(folder_));
}

void ReportFolder::require_spared(std::span<const std::string> inputs) const {
  namespace fs = std::filesystem;
  std::set<fs::path> names;
  for (const std::string& name : report_detail::report_names()) names.insert(name);
  // An input may be an earlier report's copy, or a folder of them.
  for (const auto& file : report_detail::earlier_files(folder_)) {
    for (fs::path name = file.first; !name.empty(); name = name.parent_path()) names.insert(name);
  }
  std::set<fs::path> places;
  for (const fs::path& name : names)
    places.insert(fs::weakly_canonical(fs::absolute(folder_ / name)));
  for (const std::string& input : inputs) {
    std::error_code ignored;
    const auto is_input = [&](const fs::path& place) {
      return fs::equivalent(input, place, ignored);
    };
    if (places.contains(fs::weakly_canonical(fs::absolute(input, ignored), ignored)) ||
        std::ranges::any_of(places, is_input))
      throw BadInput(fmt::format(
          "this run uses {}, which a report in {} would replace; give `report` another folder",
          in_quotes(input), in_quotes(folder_.string())));
  }
}

}  // namespace knightwalk
