#include "io/encoding.hpp"

#include <iconv.h>

#include <array>
#include <clocale>
#include <cwctype>
#include <utility>

#include "base/bytes.hpp"
#include "base/text.hpp"

namespace plypipe::inline io {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

using Converter = std::unique_ptr<void, decltype(&iconv_close)>;

Converter open_converter(const char* to, const char* from) {
  const iconv_t converter = iconv_open(to, from);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) throw_errno(from, "convert text");
  return {converter, iconv_close};
}

// Converts as much as it can, and removes that from `bytes`. Returns the size of the result.
std::size_t convert(const Converter& converter, std::string_view& bytes, std::span<char> to) {
  char *in = const_cast<char*>(bytes.data()), *out = to.data();
  std::size_t in_left = bytes.size(), out_left = to.size();
  iconv(converter.get(), &in, &in_left, &out, &out_left);
  bytes = {in, in_left};
  return to.size() - out_left;
}

char32_t from_windows_1252(char byte) {
  thread_local const Converter converter = open_converter("WCHAR_T", "WINDOWS-1252");
  std::string_view bytes(&byte, 1);
  std::array<char, sizeof(char32_t)> code;
  return convert(converter, bytes, code) == 0 ? kReplacement : load<char32_t>(code.data());
}

constexpr bool is_surrogate(char32_t code) { return code >= 0xD800 && code <= 0xDFFF; }

class Utf16Source : public Decoder {
 public:
  Utf16Source(Input input, bool big_endian)
      : Decoder(std::move(input)),
        converter_(open_converter("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE")) {}

  std::size_t read(std::span<char> buffer) override {
    if (used_ == text_.size()) convert_more();
    const std::size_t size = text_.copy(buffer.data(), buffer.size(), used_);
    used_ += size;
    return size;
  }
  bool stalled() override { return used_ == text_.size() && input_.stalled(); }

 private:
  void convert_more() {
    const std::string_view bytes = input_.peek_available(3);
    std::string_view rest = bytes;
    text_.resize(2 * bytes.size());
    text_.resize(convert(converter_, rest, text_));
    used_ = 0;
    if (text_.empty() && rest.size() >= 2) {  // Half of a surrogate pair.
      append_character(text_, kReplacement);
      rest.remove_prefix(2);
    }
    input_.skip(bytes.size() - rest.size());
    if (text_.empty()) input_.throw_if_failed();
  }

  Converter converter_;
  std::string text_;
  std::size_t used_ = 0;
};

}  // namespace

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {lead, 1};
  const auto legacy = [text] { return Character{from_windows_1252(text.front()), 1}; };
  const std::size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < size) return legacy();

  char32_t code = lead & (0x7F >> size);
  for (const char c : text.substr(1, size - 1)) {
    if ((c & 0xC0) != 0x80) return legacy();
    code = code << 6 | (c & 0x3F);
  }
  const bool overlong = (size == 3 && code < 0x800) || (size == 4 && code < 0x10000);
  return overlong || is_surrogate(code) || code > 0x10FFFF ? legacy() : Character{code, size};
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
