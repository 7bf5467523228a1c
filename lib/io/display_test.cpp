#include "io/display.hpp"

#include <doctest/doctest.h>

#include <cmath>

namespace plypipe::inline io {
namespace {

TEST_CASE("printable text is valid, on one line, and cut between characters") {
  CHECK(printable("a\tb\x1b[2J\xc2\x9b") == "a\uFFFDb\uFFFD[2J\uFFFD");
  CHECK(printable("\xe2\x80\xae\xef\xbf\xbf") == "\uFFFD\uFFFD");
  CHECK(printable("R\xe9ti") == "Réti");
  CHECK(printable("Réti", 4) == "Réti");
  CHECK(printable("Réti's", 4) == "Rét…");
  CHECK(printable("丁立人", 5) == "丁立…");
  CHECK(columns_of("丁立人 Ding") == 11);
}

TEST_CASE("text stays text in HTML and gnuplot") {
  CHECK(html_text("<a b='&'>\"") == "&lt;a b=&#39;&amp;&#39;&gt;&quot;");
  CHECK(gnuplot_string("é `1` @\"\\") == R"("é \01401\0140 \0100\0042\0134")");
  CHECK(gnuplot_string("&#x") == "\"\\0046\u2060\\0043x\"");
}

TEST_CASE("base64 gives the examples of RFC 4648") {
  CHECK(base64("").empty());
  CHECK(base64("f") == "Zg==");
  CHECK(base64("fo") == "Zm8=");
  CHECK(base64("foobar") == "Zm9vYmFy");
  CHECK(base64("\xfb\xff") == "+/8=");
}

TEST_CASE("numbers are written for people") {
  CHECK(counted(1, "game") == "1 game");
  CHECK(counted(1'002'030, "game") == "1,002,030 games");
  CHECK(percent(0.5256) == "52.6%");
  CHECK(percent(NAN) == "-");
}

}  // namespace
}  // namespace plypipe::inline io
