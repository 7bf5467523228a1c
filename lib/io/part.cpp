#include "io/part.hpp"

#include <zstd.h>

#include <filesystem>

#include "base/bytes.hpp"
#include "io/csv.hpp"
#include "io/decompress.hpp"
#include "io/failure_mark.hpp"
#include "io/file.hpp"
#include "io/parquet.hpp"
#include "io/zstd_frames.hpp"

namespace plypipe::inline io {
namespace {

constexpr std::size_t kLargestFrame = std::size_t{32} << 20, kFirstLook = std::size_t{64} << 10;

Input open_from(const std::string& path, std::uint64_t offset) {
  return open_bytes(path, {offset, INT64_MAX});
}

// The magic number turns up by chance in packed data, but not with blocks that lead to another frame or the
// end.
bool is_frame(Input input) {
  const auto size = size_of_next_frame(input, kLargestFrame, Patience::Waits);
  if (size) input.skip(*size);
  return size && (input.peek(4).empty() || starts_zstd_frame(input.peek(4)));
}

std::uint64_t next_frame_start(const std::string& path, std::uint64_t offset) {
  constexpr std::uint32_t kMagic = ZSTD_MAGICNUMBER;
  const std::string_view magic = bytes_of(kMagic);
  Input input = open_from(path, offset);
  for (std::string_view bytes; (bytes = input.peek_available(magic.size())).size() > magic.size();) {
    const std::size_t found = bytes.find(magic);
    if (found != std::string_view::npos && is_frame(open_from(path, offset + found))) {
      const std::uint64_t start = offset + found,
                          header = start - std::min<std::uint64_t>(start, kPzstdHeaderSize);
      return starts_pzstd_header(open_from(path, header).peek(kPzstdHeaderSize)) ? header : start;
    }
    const std::size_t passed = std::min(found, bytes.size() - magic.size()) + 1;
    input.skip(passed);
    offset += passed;
  }
  return offset + input.peek(magic.size()).size();
}

// A place at which the file can be entered, and how much text lies between it and the next record.
struct Cut {
  std::uint64_t offset;
  std::size_t lead;
};

Input unpacked(Input input, bool is_zstd, Lookahead lookahead) {
  return is_zstd ? decompressed(std::move(input), lookahead) : std::move(input);
}

Cut cut_at(const std::string& path, std::uint64_t offset, bool is_zstd, const FindRecord& find) {
  if (offset == 0) return {0, 0};
  if (is_zstd) offset = next_frame_start(path, offset);
  Input input = unpacked(open_from(path, offset), is_zstd, Lookahead::None);
  for (std::size_t size = kFirstLook; size <= kLargestFrame; size *= 2) {
    const std::string_view text = input.peek(size);
    if (const std::size_t lead = find(text); lead != std::string_view::npos) return {offset, lead};
    if (text.size() == size) continue;
    input.throw_if_failed();
    return {offset, text.size()};
  }
  throw Error(path, "has no place to divide it in 32 MiB; use --shard in place of --part");
}

// A record may have several rows, and go on from one row group into the next.
std::size_t lead_in_rows(Input& rows, const LastBoundary& last_boundary) {
  for (std::size_t size = 0; size <= kLargestFrame;) {
    const std::string_view text = rows.peek_available(size);
    const CsvRow row = split_csv_row(text.substr(size), '\t', nullptr);
    if (row.terminated && !row.open_quote) {
      if (const std::size_t lead = last_boundary(text.substr(0, size += row.size))) return lead;
    } else if (const std::size_t held = text.size(); rows.peek_available(held).size() == held) {
      rows.throw_if_failed();
      return held;
    }
  }
  throw Error(rows.name(), "has no place to divide it in 32 MiB; use --shard in place of --part");
}

// One input, and then the start of another.
class WithLead : public Decoder {
 public:
  WithLead(Input first, Input second, std::size_t lead)
      : Decoder(std::move(first)), second_(std::move(second)), left_(lead) {}

  std::size_t read(std::span<char> buffer) override {
    if (const std::size_t size = input_.read(buffer)) return size;
    const std::size_t size = left_ == 0 ? 0 : second_.read(buffer.first(std::min(buffer.size(), left_)));
    left_ -= size;
    return size;
  }
  std::shared_ptr<char> borrow(std::size_t behind, std::size_t size) override {
    return input_.borrow(behind, size);
  }
  bool stalled() override { return false; }

 private:
  Input second_;
  std::size_t left_;
};

}  // namespace

std::vector<FileShare> shares_of(const std::vector<std::string>& paths, Shard part) {
  std::vector<FileShare> shares;
  std::uint64_t total = 0;
  for (const std::string& path : paths) {
    if (path == "-" || !is_file(path))
      throw Error(path, "--part needs regular files; --shard divides any input");
    total += shares.emplace_back(ByteRange{}, std::filesystem::file_size(path)).size;
  }
  const auto cut = [&](std::uint64_t number) {
    return total / part.count * number + total % part.count * number / part.count;
  };
  for (std::uint64_t start = 0; FileShare & share : shares) {
    const auto within = [&](std::uint64_t number) {
      return std::clamp(cut(number), start, start + share.size) - start;
    };
    share.range = {within(part.number - 1), within(part.number)};
    start += share.size;
  }
  return shares;
}

bool can_be_entered(const std::string& path, const FindRecord& find) {
  Input input = open_from(path, 0);
  const bool is_zstd = starts_zstd_frame(input.peek(4));
  if (is_zstd) {
    const auto first = size_of_next_frame(input, kLargestFrame, Patience::Waits);
    if (!first || input.peek(*first + 1).size() == *first) return false;
  }
  input = unpacked(std::move(input), is_zstd, Lookahead::None);
  const std::string_view text = input.peek(kFirstLook);
  // Archives and UTF-16 have zeros.
  return text.find('\0') == std::string_view::npos && find(text) != std::string_view::npos;
}

Input open_share(const std::string& path, FileShare share, const FindRecord& find) {
  const bool is_zstd = starts_zstd_frame(open_from(path, 0).peek(4));
  const Cut first = cut_at(path, share.range.begin, is_zstd, find),
            last = cut_at(path, share.range.end, is_zstd, find);
  Input input(std::make_unique<WithLead>(
      unpacked(open_bytes(path, {first.offset, last.offset}), is_zstd, Lookahead::Frames),
      unpacked(open_from(path, last.offset), is_zstd, Lookahead::None), last.lead));
  input.skip(input.peek(first.lead + 1).substr(0, first.lead).size());
  return watched_for_failure(std::move(input));
}

std::optional<Input> open_row_groups(const std::string& path, FileShare share,
                                     const LastBoundary& last_boundary) {
  Input bytes = open_from(path, 0);
  if (bytes.peek(4) != kParquetMagic) return std::nullopt;
  const auto file = std::make_shared<ParquetFile>(std::move(bytes), path);
  const auto row_at = [&](std::uint64_t offset) {
    return file->row_group_after(static_cast<double>(offset) / static_cast<double>(share.size));
  };
  const std::uint64_t begin = row_at(share.range.begin), end = row_at(share.range.end);
  if (begin == end) return file->rows(begin, end);
  Input after = file->rows(end, file->row_count());
  const std::size_t lead = lead_in_rows(after, last_boundary);
  Input input(std::make_unique<WithLead>(file->rows(begin, end), std::move(after), lead));
  if (begin > 0) input.skip(lead_in_rows(input, last_boundary));
  return input;
}

}  // namespace plypipe::inline io
