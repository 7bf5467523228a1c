#include "io/file.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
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

}  // namespace plypipe::inline io
