#include <doctest/doctest.h>

#include "base/bytes.hpp"
#include "base/random.hpp"
#include "chess/movegen.hpp"
#include "chess/notation.hpp"
#include "io/testing.hpp"
#include "tensors/record.hpp"
#include "tensors/stream.hpp"

namespace plypipe::tensors {
namespace {

std::string stream_of(std::uint32_t count, Label label = Label::Eval) {
  std::string bytes = tensor_header(label);
  TensorRecord record{.plies = count};
  record.set_position(Position());
  for (; record.ply < count; ++record.ply) bytes += bytes_of(record);
  return bytes + tensor_trailer(count);
}

struct Reading {
  std::vector<std::uint32_t> plies;
  std::optional<Label> label;
  std::string error;
};

Reading read_all(const std::string& bytes, std::size_t step = 1 << 20, bool allow_truncated = false) {
  Reading reading;
  try {
    TensorReader reader(Input(memory_source(bytes, step)), allow_truncated);
    for (auto records = reader.next(); !records.empty(); records = reader.next())
      for (const TensorRecord& record : records) reading.plies.push_back(record.ply);
    reading.label = reader.label();
  } catch (const Error& error) {
    reading.error = error.what();
  }
  return reading;
}

bool says(const Reading& reading, std::string_view text) {
  return reading.error.find(text) != std::string::npos;
}

}  // namespace

TEST_CASE("a record gives back its position") {
  const std::array starts{
      Position(), chess960_start(0), chess960_start(700),
      parse_fen("rnbqkbnr/pppppppp/pppppppp/8/8/PPPPPPPP/PPPPPPPP/RNBQKBNR b KQkq - 3 9")};
  Random random(Seed{1});
  TensorRecord record;
  for (int game = 0; game < 40; ++game) {
    Position position = starts[game % starts.size()];
    for (int ply = 0; ply < 120; ++ply) {
      record.set_position(position);
      REQUIRE(record.is_well_formed());
      REQUIRE(to_fen(record.position()) == to_fen(position));
      for (const Square square : Squares(position.occupied()))
        REQUIRE(record.type_on(square) == position.type_on(square));
      const MoveList moves = legal_moves(position);
      if (moves.empty()) break;
      position.play(moves[random.below(moves.size())]);
    }
  }
}

TEST_CASE("a mate scores beyond any centipawns, and a quick one most") {
  const auto mate_in = [](int moves) { return Eval{Eval::Unit::MovesToMate, moves}; };
  CHECK(WhiteScore::of({.for_white = -18}, White).for_white == -18);
  CHECK(WhiteScore::of({.for_white = 123'456}, White).for_white == 9000);
  CHECK(WhiteScore::of(mate_in(3), Black).for_white == 9997);
  CHECK(WhiteScore::of(mate_in(-3), Black).for_white == -9997);
  CHECK(WhiteScore::of(mate_in(0), Black).for_white == 10000);
  CHECK(WhiteScore::of(mate_in(0), White).for_white == -10000);
  CHECK(WhiteScore::of(mate_in(std::numeric_limits<int>::min()), White).for_white == -9001);
}

TEST_CASE("joined streams read the same wherever the input is cut into pieces") {
  const std::string bytes = stream_of(2) + stream_of(0) + stream_of(3, Label::Mate);
  for (std::size_t step = 1; step < 200; ++step) {
    const Reading reading = read_all(bytes, step);
    CHECK(reading.error.empty());
    CHECK(reading.plies == std::vector<std::uint32_t>{0, 1, 0, 1, 2});
    CHECK(reading.label == Label::Mate);
  }
  CHECK(read_all(stream_of(10'000), 100'001).plies.size() == 10'000);
  CHECK(read_all("").error.empty());
}

TEST_CASE("a cut at any byte is noticed, after the whole records") {
  const std::string bytes = stream_of(3);
  for (std::size_t size = 8; size < bytes.size(); ++size) {
    const std::size_t whole = size < 64 ? 0 : size / 64 - 1;
    const Reading strict = read_all(bytes.substr(0, size)),
                  lenient = read_all(bytes.substr(0, size), 50, true);
    CHECK(says(strict, "cut off"));
    CHECK(strict.plies.size() == whole);
    CHECK(lenient.error.empty());
    CHECK(lenient.plies.size() == whole);
    CHECK(!read_all(bytes.substr(0, size) + bytes).error.empty());
  }
}

TEST_CASE("damage is named, with its place") {
  const auto with_byte = [](std::size_t at, char value) { return stream_of(2).replace(at, 1, 1, value); };
  CHECK(says(read_all(with_byte(8, 2)), "format version 2"));
  CHECK(says(read_all(with_byte(12, 9)), "unknown label"));
  CHECK(says(read_all(with_byte(128 + 16, 0)), "byte 128: the tensor stream is damaged"));  // No white king.
  CHECK(says(read_all(stream_of(2).erase(64, 64)), "should hold 2 positions, but holds 1"));
  CHECK(says(read_all(stream_of(2) + std::string(64, 'x')), "other data follows"));
  CHECK(says(read_all("1. e4 e5 *\n"), "pos2tensor"));
}

}  // namespace plypipe::tensors
