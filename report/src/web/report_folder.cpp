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

std::string contents_of(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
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
    const fs::file_status status = fs::symlink_status(path);
    if (!fs::exists(status)) continue;
    constexpr std::uintmax_t kLargestFile = 1U << 28U;
    const bool is_plain = fs::is_regular_file(status) && fs::file_size(path) < kLargestFile;
    const std::string contents = is_plain ? contents_of(path) : "";
    if (name == kManifestName && contents.starts_with(kManifestHeading)) {
      manifest = contents;
    } else if (is_plain && manifest.find(manifest_entry(name, contents)) != std::string::npos) {
      found[name] = manifest_entry(name, contents);
    } else {
      throw BadInput(
          fmt::format("{} is not as a report left it, and a report may need its name; move it, or "
                      "give `report` another folder",
                      in_quotes(path.string())));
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

  void add(const std::string& name, std::string_view contents) {
    names_.push_back(name);
    errno = 0;
    std::ofstream out(draft(names_.size() - 1), std::ios::binary);
    out << contents;
    out.close();
    if (!out)
      throw std::system_error(std::max(errno, 1), std::generic_category(),
                              "cannot write " + in_quotes((folder_ / name).string()));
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
  std::map<std::string, std::string> files{{"index.html", html_of(page, folder.command())}};
  for (const Section& section : page.sections) {
    const std::string name(section.name);
    if (std::ranges::count(kSectionNames, name) == 0)
      throw std::logic_error(name + " is not among kSectionNames");
    if (!section.svg.empty()) files[name + ".svg"] = section.svg;
    if (!section.data.empty()) files[name + ".csv"] = csv_of(section.data);
  }
  std::string manifest = kManifestHeading;
  for (const auto& file : files) manifest += manifest_entry(file.first, file.second);

  fs::create_directories(folder.path());
  Descriptor lock;
  lock_folder(folder.path(), lock);
  // The manifest lists both old and new files meanwhile, in case the run is killed.
  const auto earlier = earlier_files(folder.path());
  std::string both = manifest;
  for (const auto& file : earlier) both += file.second;
  Drafts drafts(folder.path());
  drafts.add(kManifestName, both);
  for (const auto& file : files) drafts.add(file.first, file.second);
  drafts.add(kManifestName, manifest);
  drafts.rename(files.size() + 1);
  for (const auto& file : earlier) {
    if (!files.contains(file.first)) fs::remove(folder.path() / file.first);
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

void ReportFolder::require_spared(const std::filesystem::path& input) const {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path place = fs::weakly_canonical(fs::absolute(input, ignored), ignored);
  for (const std::string& name : report_detail::report_names()) {
    if (place != fs::weakly_canonical(fs::absolute(folder_ / name)) &&
        !fs::equivalent(input, folder_ / name, ignored))
      continue;
    throw BadInput(fmt::format(
        "this run uses {}, which a report in {} would replace; give `report` another folder",
        in_quotes(input.string()), in_quotes(folder_.string())));
  }
}

}  // namespace knightwalk
