#include "io/zstd_frames.hpp"

#include <zstd.h>

#include "base/bytes.hpp"

namespace plypipe::inline io {

bool starts_zstd_frame(std::string_view start) {
  if (start.size() < 4) return false;
  const auto magic = load<std::uint32_t>(start.data());
  return magic == ZSTD_MAGICNUMBER || (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

bool starts_pzstd_header(std::string_view start) {
  return start.starts_with(std::string_view("P*M\x18\4\0\0\0", 8));
}

// The layout is that of RFC 8878, section 3.1.1.
std::optional<std::size_t> size_of_next_frame(Input& input, std::size_t most, Patience patience) {
  std::string_view bytes;
  const auto reach = [&](std::size_t size) {
    while (size <= most && input.arrived() < size &&
           (patience == Patience::Waits || !input.source_stalled())) {
      const std::size_t before = input.arrived();
      if (input.peek_available(before).size() == before) break;
    }
    bytes = input.arrived() > 0 ? input.peek_available(0) : "";
    return size <= most && bytes.size() >= size;
  };
  if (!reach(kPzstdHeaderSize)) return std::nullopt;
  std::size_t at = starts_pzstd_header(bytes) ? kPzstdHeaderSize : 0;
  if (!reach(at + 5) || load<std::uint32_t>(&bytes[at]) != ZSTD_MAGICNUMBER) return std::nullopt;
  const unsigned descriptor = static_cast<unsigned char>(bytes[at + 4]), one_segment = descriptor >> 5 & 1;
  const unsigned size_field = descriptor < 64 ? one_segment : 1U << (descriptor >> 6);
  at += 5 + (1 - one_segment) + (1U << (descriptor & 3)) / 2 + size_field;
  for (bool last = false; !last;) {
    if (!reach(at + 3)) return std::nullopt;
    const unsigned header = load<std::uint32_t>(&bytes[at - 1]) >> 8, type = header >> 1 & 3,
                   size = header >> 3;
    if (type == 3 || size > ZSTD_BLOCKSIZE_MAX) return std::nullopt;
    last = (header & 1) != 0;
    at += 3 + (type == 1 ? 1 : size);
  }
  at += descriptor & 4;  // The checksum.
  return reach(at) ? std::optional(at) : std::nullopt;
}

}  // namespace plypipe::inline io
