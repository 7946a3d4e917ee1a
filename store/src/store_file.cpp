#include "store/src/store_file.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cerrno>
#include <charconv>
#include <filesystem>
#include <stdexcept>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <boost/crc.hpp>
#include "knightwalk/base/errors.hpp"
#include "knightwalk/base/text.hpp"

namespace knightwalk::store_detail {

namespace {

constexpr std::size_t kSealBytes = std::string_view(R"(,"crc":"01234567"})").size();

/// What ends the line that begins with `text`.
std::string seal_of(std::string_view text) {
  boost::crc_32_type crc;
  crc.process_bytes(text.data(), text.size());
  return fmt::format(R"(,"crc":"{:08x}"}})", crc.checksum());
}

std::string cause_of_failure() { return std::generic_category().message(errno); }

int open_store(const std::filesystem::path& path, bool to_write) {
  std::error_code ignored;  // Opening the file then fails, and tells why.
  if (to_write) std::filesystem::create_directories(path.parent_path(), ignored);
  // NOLINTNEXTLINE(*-vararg)
  return open(path.c_str(), (to_write ? O_RDWR | O_CREAT : O_RDONLY) | O_CLOEXEC | O_NONBLOCK,
              0666);
}

/// Also a file that is empty, or was cut within its first word.
void require_store(std::string_view beginning, const std::string& name) {
  const std::string mark = fmt::format(R"({{"{}":)", kStoreMark);
  if (!beginning.starts_with(mark)) {
    if (mark.starts_with(beginning)) return;
    throw BadInput(fmt::format("{} is not a knightwalk store; check the path", name));
  }
  int version = 0;
  std::from_chars(beginning.data() + mark.size(), beginning.data() + beginning.size(), version);
  if (version > kStoreVersion) {
    throw BadInput(
        fmt::format("{} has the format version {} in its field {}, and this knightwalk reads up to "
                    "{}; use a newer one",
                    name, version, kStoreMark, kStoreVersion));
  }
}

}  // namespace

StoreFile::StoreFile(const std::filesystem::path& path, bool to_write)
    : name_(in_quotes(path.string())),
      folder_(path.parent_path() / "."),
      descriptor_(open_store(path, to_write)) {
  struct stat status {};
  if (descriptor_.get() < 0 || fstat(descriptor_.get(), &status) != 0) {
    throw BadInput(
        fmt::format("cannot open the store {} ({}); check the path", name_, cause_of_failure()));
  }
  if (!S_ISREG(status.st_mode))
    throw BadInput(fmt::format("the store {} must be a plain file; name one", name_));
  // With standard output closed it would get that number, and the results would be written into it.
  if (descriptor_.get() <= STDERR_FILENO)
    descriptor_.reset(fcntl(descriptor_.get(), F_DUPFD_CLOEXEC, 3));  // NOLINT(*-vararg)
  if (!to_write || flock(descriptor_.get(), LOCK_EX | LOCK_NB) == 0) return;
  throw BadInput(
      errno == EWOULDBLOCK
          ? fmt::format("another run is writing to the store {}; wait for it, or give each its own",
                        name_)
          : fmt::format("cannot lock the store {} ({}); keep it on a file system that has locks",
                        name_, cause_of_failure()));
}

void StoreFile::read(const std::function<bool(Json&, Place)>& take) {
  constexpr std::size_t kBytesAtOnce = 1U << 20U;
  std::string pending;
  while (true) {
    const std::size_t old = pending.size();
    pending.resize(old + kBytesAtOnce);
    const ssize_t count =
        pread(descriptor_.get(), &pending[old], kBytesAtOnce, static_cast<off_t>(size_ + old));
    if (count < 0)
      throw BadInput(fmt::format("cannot read the store {} ({})", name_, cause_of_failure()));
    if (count == 0) return;
    pending.resize(old + count);
    if (size_ + old == 0) require_store(pending, name_);

    std::size_t first = 0;
    for (std::size_t end = pending.find('\n', old); end != std::string::npos;
         end = pending.find('\n', first)) {
      const Place place{size_, end - first, ++lines_};
      const std::string_view line = std::string_view(pending).substr(first, place.size);
      Json object = checked(line, place.line);
      if (object.contains(kStoreMark)) require_store(line, name_);
      size_ += place.size + 1;
      first = end + 1;
      if (!take(object, place)) return;
    }
    pending.erase(0, first);
  }
}

Json StoreFile::at(Place place) const {
  std::string line(place.size, ' ');
  std::ignore =
      pread(descriptor_.get(), line.data(), line.size(), static_cast<off_t>(place.offset));
  return checked(line, place.line);
}

Json StoreFile::checked(std::string_view line, std::uint64_t number) const {
  if (line.ends_with('\r')) line.remove_suffix(1);
  if (line.size() > kSealBytes &&
      line.ends_with(seal_of(line.substr(0, line.size() - kSealBytes)))) {
    if (Json object = Json::parse(line, nullptr, false); object.is_object()) {
      object.erase("crc");
      return object;
    }
  }
  throw BadInput(fmt::format("line {} of {} does not match its checksum; {}", number, name_,
                             number > 2 ? "delete that line, and its work is done again"
                                        : "restore the store from a copy"));
}

StoreFile::Place StoreFile::append(const Json& object) {
  constexpr double kSecondsBetweenSyncs = 2;
  // A solver's words, or a file's name, need not be UTF-8.
  std::string line = object.dump(-1, ' ', false, Json::error_handler_t::replace);
  line.pop_back();
  line.append(seal_of(line)) += '\n';
  if (!std::exchange(has_written_, true)) {
    if (ftruncate(descriptor_.get(), static_cast<off_t>(size_)) != 0) fail_to_write();
    // The name of a new file lasts only once its folder is synced, which not every system allows.
    const Descriptor folder(open(folder_.c_str(), O_RDONLY | O_CLOEXEC));  // NOLINT(*-vararg)
    if (folder.get() >= 0) std::ignore = fsync(folder.get());
  }
  for (std::size_t done = 0; done < line.size();) {
    const ssize_t count = pwrite(descriptor_.get(), &line[done], line.size() - done,
                                 static_cast<off_t>(size_ + done));
    if (count < 0 && errno != EINTR) fail_to_write();
    done += std::max<ssize_t>(count, 0);
  }
  if (since_sync_.seconds() > kSecondsBetweenSyncs) sync();
  return {std::exchange(size_, size_ + line.size()), line.size() - 1, ++lines_};
}

void StoreFile::sync() {
  if (fsync(descriptor_.get()) != 0) fail_to_write();
  since_sync_ = {};
}

void StoreFile::fail_to_write() const {
  throw std::runtime_error(
      fmt::format("cannot write to the store {} ({}); make room, and the same command resumes it",
                  name_, cause_of_failure()));
}

}  // namespace knightwalk::store_detail
