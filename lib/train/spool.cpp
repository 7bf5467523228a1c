#include "train/spool.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "io/file.hpp"

namespace plypipe::train {
namespace {

// Small enough that thousands are mixed in memory at once, and large enough to read at a disk's pace.
constexpr std::size_t kBlockSize = std::size_t{32} << 10;

}  // namespace

Spool::~Spool() {
  if (fd_ >= 0) close(fd_);
}

void Spool::create() {
  const char* chosen = std::getenv("TMPDIR");
  const std::string folder = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  name_ = "the spool file in " + folder + " (set TMPDIR to move it)";
  std::string path = folder + "/plypipe-spool-XXXXXX";
  fd_ = mkostemp(path.data(), O_CLOEXEC);
  if (fd_ < 0) throw_errno(name_, "create");
  unlink(path.c_str());
}

void Spool::add(std::string_view record) {
  pending_ += bytes_of(static_cast<RecordSize>(record.size()));
  pending_ += record;
  ++pending_records_;
  if (pending_.size() >= kBlockSize) flush();
}

void Spool::flush() {
  if (pending_.empty()) return;
  if (fd_ < 0) create();
  write_all(fd_, pending_, name_);
  blocks_.push_back({bytes_, static_cast<std::uint32_t>(pending_.size()), pending_records_});
  hash_ = hash_bytes(pending_, hash_);
  bytes_ += pending_.size();
  records_ += pending_records_;
  pending_.clear();
  pending_records_ = 0;
}

void Spool::read(const Block& block, char* to) const {
  for (std::size_t done = 0; done < block.size;) {
    const ssize_t got = pread(fd_, to + done, block.size - done, static_cast<off_t>(block.offset + done));
    if (got == 0) throw Error(name_, "has shrunk");
    if (got < 0 && errno != EINTR) throw_errno(name_, "read");
    if (got > 0) done += got;
  }
}

void Spool::each_record(const std::function<void(std::string_view)>& visit) const {
  std::string bytes;
  for (const Block& block : blocks_) {
    bytes.resize(block.size);
    read(block, bytes.data());
    for (std::size_t at = 0; at < bytes.size();) {
      const std::string_view record = record_at(&bytes[at]);
      visit(record);
      at += sizeof(RecordSize) + record.size();
    }
  }
}

}  // namespace plypipe::train
