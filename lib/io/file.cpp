#include "io/file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace plypipe::inline io {
namespace {

std::filesystem::file_status status_of(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::status(path, ignored);
}

}  // namespace

bool exists(const std::string& path) { return std::filesystem::exists(status_of(path)); }
bool is_file(const std::string& path) { return std::filesystem::is_regular_file(status_of(path)); }
bool is_folder(const std::string& path) { return std::filesystem::is_directory(status_of(path)); }

std::vector<std::string> names_in(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    names.push_back(entry->path().filename());
  std::sort(names.begin(), names.end());
  return names;
}

std::string own_folder() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

std::uint64_t hash_file(const std::string& path, std::uint64_t seed) {
  std::ifstream file(path, std::ios::binary);
  std::string block(std::size_t{1} << 16, '\0');
  while (const auto size = file.read(block.data(), std::ssize(block)).gcount())
    seed = hash_bytes({block.data(), static_cast<std::size_t>(size)}, seed);
  return seed;
}

void write_all(int fd, std::string_view bytes, std::string_view place) {
  while (!bytes.empty()) {
    const ssize_t sent = ::write(fd, bytes.data(), bytes.size());
    if (sent >= 0) {
      bytes.remove_prefix(sent);
    } else if (errno == EPIPE && fd == STDOUT_FILENO) {
      throw OutputClosed();
    } else if (errno == EAGAIN) {
      pollfd wanted{.fd = fd, .events = POLLOUT};
      poll(&wanted, 1, -1);
    } else if (errno != EINTR) {
      throw_errno(place, "write");
    }
  }
}

NamelessFile::~NamelessFile() {
  if (fd_ >= 0) close(fd_);
}

std::string NamelessFile::path() const { return "/proc/self/fd/" + std::to_string(fd_); }

void NamelessFile::append(std::string_view bytes) {
  if (fd_ < 0) {
    const char* chosen = std::getenv("TMPDIR");
    const std::string folder = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
    name_ = "the spool file in " + folder + " (set TMPDIR to move it)";
    std::string path = folder + "/plypipe-spool-XXXXXX";
    fd_ = mkostemp(path.data(), O_CLOEXEC);
    if (fd_ < 0) throw_errno(name_, "create");
    unlink(path.c_str());
  }
  write_all(fd_, bytes, name_);
  size_ += bytes.size();
}

void NamelessFile::read(std::uint64_t offset, std::span<char> to) const {
  for (std::size_t done = 0; done < to.size();) {
    const ssize_t got = pread(fd_, &to[done], to.size() - done, static_cast<off_t>(offset + done));
    if (got == 0) throw Error(name_, "has shrunk");
    if (got < 0 && errno != EINTR) throw_errno(name_, "read");
    if (got > 0) done += got;
  }
}

}  // namespace plypipe::inline io
