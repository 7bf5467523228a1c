#include "io/child_process.hpp"

#include <doctest/doctest.h>

#include "io/command.hpp"

namespace plypipe::inline io {
namespace {

Deadline in_ms(int count) { return Deadline::clock::now() + std::chrono::milliseconds(count); }

TEST_CASE("a command is split as a shell would, and nothing is expanded") {
  CHECK(split_command(R"( a  'b c' "d'\"" e\ f '' $g*)") ==
        std::vector<std::string>{"a", "b c", "d'\"", "e f", "", "$g*"});
  CHECK_THROWS_AS(split_command("a 'b"), UsageError);
  CHECK_THROWS_AS(locate_command(" ", "engine"), UsageError);
}

TEST_CASE("a child's lines come whole, and its end is a failure") {
  ChildProcess child({"/bin/sh", "-c", R"(printf 'a\r\nb'; read -r x; echo "$x"; exit 7)"});
  CHECK(child.read_line(in_ms(30'000)) == "a");
  child.write("c\n", in_ms(30'000));
  CHECK(child.read_line(in_ms(30'000)) == "bc");
  CHECK_THROWS_AS(child.read_line(in_ms(30'000)), ChildFailure);
  CHECK_THROWS_AS(child.write("more\n", in_ms(30'000)), ChildFailure);
}

TEST_CASE("writing to a child that does not read has a deadline too") {
  ChildProcess child({"/bin/sleep", "100"});
  CHECK_THROWS_AS(child.write(std::string(1 << 22, 'x'), in_ms(20)), ChildTimeout);
}

TEST_CASE("a child that answers while it is written to cannot lock the pipes") {
  std::string bytes(1 << 21, '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(i % 251);
  ChildProcess child({"cat"});
  child.write(bytes, in_ms(30'000));
  CHECK(child.read(7, in_ms(30'000)) == bytes.substr(0, 7));
  CHECK((child.read(bytes.size() - 7, in_ms(30'000)) == bytes.substr(7)));
  child.write("rest", in_ms(30'000));
  child.finish(in_ms(30'000));
  CHECK(child.unread_output() == "rest");
}

TEST_CASE("a child's death and last message are known, though another process holds its pipes") {
  ChildProcess child({"/bin/sh", "-c", "sleep 100 & echo first >&2; echo the cause >&2; exit 3"},
                     ChildProcess::Stderr::Watched);
  CHECK_THROWS_WITH_AS(child.read(1, Deadline::max()), "exited with status 3", ChildFailure);
  CHECK(child.last_message() == "the cause");
  CHECK_THROWS_AS(child.finish(Deadline::max()), ChildFailure);
}

}  // namespace
}  // namespace plypipe::inline io
