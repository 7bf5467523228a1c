#include "io/draft.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/file.hpp"
#include "io/path.hpp"
#include "io/process.hpp"

namespace plypipe::inline io {
namespace {

// A writer holds the lock of its temporary file, TARGET.PID-N.tmp, so one that can be locked is a dead run's.
void remove_abandoned_temporaries(const std::string& target) {
  const std::string folder = target.substr(0, target.rfind('/') + 1),
                    prefix = target.substr(folder.size()) + '.';
  for (const std::string& name : names_in(folder + '.')) {
    if (!name.starts_with(prefix) || !name.ends_with(".tmp")) continue;
    const auto numbers =
        split(std::string_view(name).substr(prefix.size(), name.size() - prefix.size() - 4), '-');
    if (numbers.size() != 2 || !parse_number<pid_t>(numbers[0]) || !parse_number<std::uint8_t>(numbers[1]))
      continue;
    const int fd = open((folder + name).c_str(), O_WRONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0) continue;
    if (flock(fd, LOCK_EX | LOCK_NB) == 0) unlink((folder + name).c_str());
    close(fd);
  }
}

bool exchange_files(const std::string& one, const std::string& other) {
  return renameat2(AT_FDCWD, one.c_str(), AT_FDCWD, other.c_str(), RENAME_EXCHANGE) == 0;
}

}  // namespace

// Renaming onto a symbolic link would replace the link and not the file.
Draft::Draft(const std::string& path) : path_(path), target_(link_target(path)) {
  remove_abandoned_temporaries(target_);
  // Machines that share a folder may have equal process ids, hence the search for a free name.
  for (int attempt = 0; fd_ < 0; ++attempt) {
    temporary_ = fmt::format("{}.{}-{}.tmp", target_, getpid(), attempt);
    fd_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd_ < 0 && errno != EEXIST) throw_errno(path_, "create");
    // Until it is locked, another run may take it for abandoned.
    if (fd_ >= 0 && flock(fd_, LOCK_EX) == 0 && !exists(temporary_)) close(std::exchange(fd_, -1));
  }
  remove_if_interrupted(temporary_.c_str());
  if (struct stat old{}; stat(target_.c_str(), &old) == 0) fchmod(fd_, old.st_mode & 0777);
}

Draft::~Draft() {
  unlink(temporary_.c_str());
  keep_if_interrupted(temporary_.c_str());
  close(fd_);
}

void Draft::publish(std::span<const std::unique_ptr<Draft>> drafts) {
  const StopSignals postponed;
  std::size_t placed = 0;
  try {
    for (; placed < drafts.size(); ++placed) drafts[placed]->take_place(placed + 1 < drafts.size());
  } catch (const Error&) {
    while (placed > 0) drafts[--placed]->give_place_back();
    throw;
  }
}

// An exchange keeps the old file under the temporary name. Network file systems have none.
void Draft::take_place(bool undoable) {
  had_predecessor_ = is_file(target_);
  if (undoable && had_predecessor_ && exchange_files(temporary_, target_)) return;
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) throw_errno(path_, "replace");
}

void Draft::give_place_back() const {
  if (had_predecessor_) {
    exchange_files(temporary_, target_);
  } else {
    unlink(target_.c_str());
  }
}

}  // namespace plypipe::inline io
