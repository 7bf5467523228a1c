#include "io/encoding.hpp"

#include <clocale>
#include <cwctype>
#include <utility>

#include "base/text.hpp"
#include "io/input.hpp"

namespace plypipe::inline io {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

// Bytes 0x80 to 0x9F, where Windows-1252 differs from Latin-1.
constexpr std::u32string_view kWindows1252 = U"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
static_assert(kWindows1252.size() == 32);

constexpr bool is_surrogate(char32_t code) { return code >= 0xD800 && code <= 0xDFFF; }

bool is_ascii(std::string_view text) {
  char bits = 0;
  for (const char c : text) bits |= c;
  return (bits & 0x80) == 0;
}

class Utf16Source : public Decoder {
 public:
  Utf16Source(Input input, bool big_endian) : Decoder(std::move(input)), big_endian_(big_endian) {}

  std::size_t read(std::span<char> buffer) override {
    if (used_ == text_.size()) convert_more();
    const std::size_t size = text_.copy(buffer.data(), buffer.size(), used_);
    used_ += size;
    return size;
  }
  bool stalled() override { return used_ == text_.size() && input_.stalled(); }

 private:
  char32_t unit(std::string_view bytes, std::size_t at) const {
    const auto first = static_cast<unsigned char>(bytes[at]),
               second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian_ ? first << 8 | second : second << 8 | first;
  }

  void convert_more() {
    text_.clear();
    used_ = 0;
    const std::string_view bytes = input_.peek_available(3);
    std::size_t at = 0;
    for (; at + 2 <= bytes.size(); at += 2) {
      char32_t code = unit(bytes, at);
      if (is_surrogate(code)) {
        const bool whole = at + 4 <= bytes.size();
        if (!whole && at > 0) break;  // Its other half comes with the next read.
        const char32_t low = whole ? unit(bytes, at + 2) : 0;
        const bool paired = code < 0xDC00 && low >= 0xDC00 && is_surrogate(low);
        code = paired ? 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00) : kReplacement;
        at += paired ? 2 : 0;
      }
      append_character(text_, code);
    }
    input_.skip(at);
    if (at == 0) input_.throw_if_failed();
  }

  bool big_endian_;
  std::string text_;
  std::size_t used_ = 0;
};

}  // namespace

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {lead, 1};
  const Character legacy{lead < 0xA0 ? kWindows1252[lead - 0x80] : lead, 1};
  const std::size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < size) return legacy;

  char32_t code = lead & (0x7F >> size);
  for (const char c : text.substr(1, size - 1)) {
    if ((c & 0xC0) != 0x80) return legacy;
    code = code << 6 | (c & 0x3F);
  }
  const bool overlong = (size == 3 && code < 0x800) || (size == 4 && code < 0x10000);
  return overlong || is_surrogate(code) || code > 0x10FFFF ? legacy : Character{code, size};
}

void append_character(std::string& out, char32_t code) {
  const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  const unsigned marker = tail == 0 ? 0 : 0xFF80U >> tail;
  out += static_cast<char>(marker | code >> (6 * tail));
  for (int i = tail - 1; i >= 0; --i) out += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

void append_utf8(std::string& out, std::string_view text) {
  if (is_ascii(text)) {
    out += text;
    return;
  }
  while (!text.empty()) {
    const Character character = first_character(text);
    append_character(out, character.code);
    text.remove_prefix(character.size);
  }
}

std::string fold_case(std::string_view text) {
  if (is_ascii(text)) return lower_case(text);
  // Not the user's locale: cron has none, and a split by player must be the same everywhere.
  static const auto unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  std::string folded;
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    append_character(
        folded, unicode != nullptr ? towlower_l(towupper_l(code, unicode), unicode) : std::towlower(code));
    text.remove_prefix(size);
  }
  return folded;
}

Input as_text(Input input) {
  const std::string_view start = input.peek(4);
  // Without a mark, UTF-16 shows as ASCII in every other byte.
  const auto ascii_at = [&](std::size_t i) {
    return start.size() == 4 && start[i] != '\0' && start[i + 2] != '\0' && start[1 - i] == '\0' &&
           start[3 - i] == '\0';
  };
  const bool big_endian = start.starts_with("\xFE\xFF") || ascii_at(1);
  if (big_endian || start.starts_with("\xFF\xFE") || ascii_at(0))
    input = Input(std::make_unique<Utf16Source>(std::move(input), big_endian));
  if (input.peek(kByteOrderMark.size()) == kByteOrderMark) input.skip(kByteOrderMark.size());
  return input;
}

}  // namespace plypipe::inline io
