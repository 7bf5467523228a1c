#include <doctest/doctest.h>

#include <cmath>

#include "base/random.hpp"
#include "io/display.hpp"
#include "io/testing.hpp"
#include "io/tsv.hpp"

namespace plypipe::inline io {
namespace {

TsvReader table(std::string text, std::size_t step = std::string::npos) {
  return TsvReader(Input(memory_source(std::move(text), step)));
}

TEST_CASE("a row spells text, numbers and unknown values") {
  std::string out;
  TsvRow(out).add("a\tb\\").add(-7).add(0.126, 2).add(-0.001, 2).add(std::nan(""), 1).end();
  TsvRow(out).add(std::optional<int>()).add(std::optional(3)).add(std::optional(-1.5), 1).end();
  CHECK(out == "\"a\tb\\\"\t-7\t0.13\t0.00\t\n\t3\t-1.5\n");
}

TEST_CASE("columns are found by name, past blank lines and repeated headers") {
  auto in = table("b\ta\r\n1\t\r\n\r\nb\ta\nC:\\x\\\t2.5");
  const auto a = in.column("a"), b = in.column("b");
  CHECK_FALSE(in.find("c"));
  REQUIRE(in.next());
  CHECK(in.number<int>(b) == 1);
  CHECK_FALSE(in.number_if_known<double>(a));
  REQUIRE(in.next());
  CHECK(in.text(b) == "C:\\x\\");
  CHECK(in.number<double>(a) == 2.5);
  CHECK_FALSE(in.next());
}

TEST_CASE("any text survives as a field, however the bytes arrive") {
  Random random(Seed{1});
  std::vector<std::string> fields(600);
  std::string text = "a\tb\tc\n";
  for (std::string& field : fields)
    for (auto size = random.bits() % 5; size > 0; --size) field += "\"\\\t\n\rtn'"[random.bits() % 8];
  for (std::size_t i = 0; i < fields.size(); i += 3)
    TsvRow(text).add(fields[i]).add(fields[i + 1]).add(fields[i + 2]).end();
  for (const std::size_t step : {7, 100'000}) {
    auto in = table(text, step);
    std::vector<std::string> read;
    while (in.next())
      for (const char* name : {"a", "b", "c"}) read.emplace_back(in.text(in.column(name)));
    CHECK(read == fields);
  }
}

TEST_CASE("a table of release 2 has escapes, and its quotes are text") {
  auto in = table("name\tn\n\"Big Al\t1\n\"Tiny\" Tim\t2\na\\tb\\\\\t3\n\"Last\t4\n");
  for (const std::string_view name : {"\"Big Al", "\"Tiny\" Tim", "a\tb\\", "\"Last"}) {
    REQUIRE(in.next());
    CHECK(in.text(in.column("name")) == name);
  }
  CHECK(in.line() == 5);
}

TEST_CASE("an empty table has no columns and no rows") {
  auto in = table("");
  CHECK(in.header().empty());
  CHECK_FALSE(in.next());
}

TEST_CASE("faults in a table are named with their line") {
  auto in = table("a\tb\nnan\t1.5\n3\n");
  CHECK_THROWS_WITH(in.column("c"), doctest::Contains("the header has no column"));
  REQUIRE(in.next());
  CHECK_THROWS_WITH(in.number<double>(in.column("a")), doctest::Contains(":2: a is"));
  CHECK_THROWS_WITH(in.number<int>(in.column("b")), doctest::Contains("not a whole number"));
  CHECK_THROWS_WITH(in.next(), doctest::Contains(":3: the header has 2 fields, and this row 1"));
}

TEST_CASE("any text survives a table, whatever the size of the reads") {
  constexpr std::string_view kAwkward = "\t\n\r\\tnr \xC3";
  for (std::uint64_t round = 0; round < 200; ++round) {
    Random random(Seed{1}, round);
    std::string field(random.below(12), ' ');
    for (char& c : field) c = kAwkward[random.below(kAwkward.size())];
    std::string text = "x\ty\n";
    TsvRow(text).add(field).add(field).end();
    auto in = table(text, 1 + random.below(9));
    REQUIRE(in.next());
    CHECK(in.text(in.column("x")) == field);
    CHECK(in.text(in.column("y")) == field);
  }
}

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
  CHECK(gnuplot_string("é `1` @\"\\") == R"("é \140\061\140 \100\042\134")");
  CHECK(gnuplot_string("&#x") == "\"\\046\u2060\\043x\"");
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
