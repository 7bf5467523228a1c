#include "io/input.hpp"

#include <doctest/doctest.h>
#include <zstd.h>

#include "io/csv.hpp"
#include "io/decompress.hpp"
#include "io/encoding.hpp"
#include "io/source.hpp"
#include "io/testing.hpp"

namespace plypipe::inline io {
namespace {

using namespace std::string_literals;

Input opened(const std::string& bytes, std::size_t step) {
  return as_text(decompressed(Input(memory_source(bytes, step))));
}

std::string zstd_frame(const std::string& text) {
  std::string frame(ZSTD_compressBound(text.size()), '\0');
  frame.resize(ZSTD_compress(frame.data(), frame.size(), text.data(), text.size(), 1));
  return frame;
}

TEST_CASE("frames are joined however the bytes arrive") {
  const std::string large(300'000, 'x');
  for (const std::size_t step : {1, 3, 1000})
    CHECK(opened(zstd_frame("one ") + zstd_frame("") + zstd_frame(large), step).read_to_end() ==
          "one " + large);
}

TEST_CASE("a frame cut at any byte is noticed") {
  const std::string frame = zstd_frame("some text that is cut off");
  for (std::size_t size = 4; size < frame.size(); ++size)
    CHECK_THROWS_AS(opened(frame.substr(0, size), 5).read_to_end(), TruncatedError);
}

TEST_CASE("UTF-16 of either order, with or without a mark, becomes UTF-8") {
  for (const std::size_t step : {1, 3, 100}) {
    CHECK(opened("\xFF\xFE"
                 "a\0\xE9\0\x3D\xD8\x00\xDE"s,
                 step)
              .read_to_end() == "aé😀");
    CHECK(opened("\xFE\xFF\0a\x26\x58"s, step).read_to_end() == "a♘");
    CHECK(opened("a\0b\0\x3D\xD8"s, step).read_to_end() == "ab\uFFFD");
  }
}

TEST_CASE("bytes that are not UTF-8 are read as Windows-1252") {
  std::string text;
  append_utf8(text, "M\xFCller \x8A Ñ \xC0\x80 \xE2\x99");
  CHECK(text == "Müller Š Ñ À€ â™");
  CHECK(fold_case("MÜLLER Таль") == "müller таль");
}

TEST_CASE("lines end in LF, CRLF or CR") {
  for (const std::size_t step : {1, 100}) {
    LineReader lines(
        opened("\xEF\xBB\xBF"
               "a\r\n\nb\rc",
               step));
    for (const std::string_view expected : {"a", "", "b", "c"}) CHECK(lines.next() == expected);
    CHECK(lines.where() == "memory:4");
    CHECK_FALSE(lines.next());
  }
}

TEST_CASE("any text survives as a CSV cell, and none is left as a formula") {
  for (const std::string text :
       {"", "plain", "a,b", "\"", "two\r\nlines", "=1+1", "'=1+1", "-", "@x,\"y\"", "'quoted'"}) {
    std::string row;
    append_csv_text(row, text);
    std::vector<std::string> cells;
    CHECK(split_csv_row(row + ",z\nnext", ',', &cells).size == row.size() + 3);
    REQUIRE(cells.size() == 2);
    CHECK(without_formula_guard(cells[0]) == text);
    CHECK_FALSE((cells[0].starts_with('=') || cells[0].starts_with('@')));
  }
}

}  // namespace
}  // namespace plypipe::inline io
