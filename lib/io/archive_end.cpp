#include "io/archive_end.hpp"

#include <algorithm>
#include <filesystem>

#include "base/bytes.hpp"
#include "io/decompress.hpp"
#include "io/input.hpp"

namespace plypipe::inline io {

// The layouts are those of PKWARE's APPNOTE.TXT, sections 4.3.14 to 4.3.16.
ArchiveEnd end_of_zip(const std::string& path) {
  constexpr std::size_t kRecord = 22, kLocator = 20, kWideRecord = 56, kFurthest = std::size_t{80} << 10;
  const std::uint64_t size = std::filesystem::file_size(path), offset = size - std::min(size, kFurthest);
  const std::string tail = open_bytes(path, {offset, size}).read_to_end();
  const std::size_t at =
      tail.size() < kRecord ? std::string::npos : tail.rfind("PK\5\6", tail.size() - kRecord);
  if (at == std::string::npos) return {};
  const std::size_t end = at + kRecord + load<std::uint16_t>(&tail[at + 20]);
  if (end > tail.size()) return {};

  const bool is_wide = at >= kLocator + kWideRecord && tail.compare(at - kLocator, 4, "PK\6\7") == 0;
  const std::size_t first = is_wide ? at - kLocator - kWideRecord : at;
  const char* record = &tail[first];
  const std::uint64_t end_of_directory =
      is_wide ? load<std::uint64_t>(record + 40) + load<std::uint64_t>(record + 48)
              : std::uint64_t{load<std::uint32_t>(record + 12)} + load<std::uint32_t>(record + 16);
  const bool ends_file =
      end == tail.size() || is_tar_padding(std::string_view(tail).substr(end), offset + end);
  return {true, end_of_directory != offset + first || !ends_file,
          is_wide ? load<std::uint64_t>(record + 32) : load<std::uint16_t>(record + 10)};
}

// The first 32 bytes give the place and the size of the directory, as 7zFormat.txt says.
ArchiveEnd end_of_7z(const std::string& path) {
  constexpr std::size_t kStart = 32;
  const std::string start = open_bytes(path, {0, kStart}).read_to_end();
  if (start.size() < kStart) return {};
  const std::uint64_t size = std::filesystem::file_size(path),
                      end = kStart + load<std::uint64_t>(&start[12]) + load<std::uint64_t>(&start[20]);
  if (end >= size) return {end == size};
  return {true, !is_tar_padding(open_bytes(path, {end, size}).peek(kTarRecord), end)};
}

}  // namespace plypipe::inline io
