#include "formats/format.hpp"

#include "base/text.hpp"
#include "formats/pgn/lexer.hpp"
#include "formats/viriformat.hpp"
#include "io/input.hpp"

namespace plypipe::inline formats {
namespace {

// Enough to see past a title and some empty rows.
constexpr std::size_t kSniffSize = std::size_t{64} << 10;

// `{"key":`, perhaps in an array. PGN may open with a bracket or a brace too.
bool starts_json(std::string_view text) {
  const auto take = [&text](char c) {
    if (!text.starts_with(c)) return false;
    text = trim(text.substr(1));
    return true;
  };
  if (take('[')) {
    if (take(']')) return true;
    while (text.starts_with("null") && (text = trim(text.substr(4)), take(','))) {
    }
  }
  if (!take('{') || !take('"')) return false;
  text.remove_prefix(std::min(text.find('"'), text.size()));
  return take('"') && take(':');
}

}  // namespace

std::unique_ptr<Format> detect_format(Input& input, const FieldNames& names) {
  if (holds_viriformat(input)) return viriformat();
  const StreamKind kind = sniff_kind(input);
  if (kind == StreamKind::Empty) return nullptr;
  if (kind != StreamKind::Text && kind != StreamKind::Games) throw_wrong_kind(input, kind, StreamKind::Games);

  // What has arrived usually settles it, and a slow pipe need not be waited for.
  std::string storage;
  for (const std::size_t more_than : {std::size_t{0}, kSniffSize}) {
    const std::string_view start = trim(input.peek_available(more_than).substr(0, kSniffSize));
    if (starts_json(start)) return json_format(input, names);
    if (starts_quoted_tag(padded_copy(start, storage).data())) return pgn_format(names);
    if (starts_with_position(start)) return epd_format(input, names);
    if (start.starts_with("fen ") && starts_with_position(start.substr(4))) return plain_format();
  }

  const std::string_view start = input.peek(kSniffSize);
  if (start.size() < kSniffSize && trim(start).empty()) {
    input.throw_if_failed();
    return nullptr;
  }
  // JSON Lines whose first line is damaged.
  const std::size_t json_line = start.find("\n{\""), tag_line = start.find("\n[");
  if (json_line < tag_line && starts_json(start.substr(json_line + 1))) return json_format(input, names);
  if (auto csv = csv_format(input, start.substr(0, tag_line), names)) return csv;
  return pgn_format(names);
}

}  // namespace plypipe::inline formats
