#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace plypipe::inline io {

// Questions about paths. What cannot be looked at does not exist.
bool exists(const std::string& path);
bool is_file(const std::string& path);  // A regular one.
bool is_folder(const std::string& path);
std::vector<std::string> names_in(const std::string& folder);  // Sorted; none if it cannot be listed.

std::string own_folder();  // That of the running program.

// Goes on from the hash `seed`. A file that cannot be read leaves it as it is.
std::uint64_t hash_file(const std::string& path, std::uint64_t seed);

// A file in $TMPDIR that has no name, and so cannot outlive the program. It is made when first written to.
class NamelessFile {
 public:
  NamelessFile() = default;
  NamelessFile(const NamelessFile&) = delete;
  NamelessFile& operator=(const NamelessFile&) = delete;
  ~NamelessFile();

  std::uint64_t size() const { return size_; }
  // These two are for this process, once the file is made.
  int descriptor() const { return fd_; }
  std::string path() const;
  void append(std::string_view bytes);  // Throws Error when the disk is full.
  void read(std::uint64_t offset, std::span<char> to) const;

 private:
  std::string name_;
  int fd_ = -1;
  std::uint64_t size_ = 0;
};

// Throws Error, naming `place`; or OutputClosed if the reader of stdout has gone.
void write_all(int fd, std::string_view bytes, std::string_view place);

}  // namespace plypipe::inline io
