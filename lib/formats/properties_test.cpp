#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <filesystem>

#include "base/random.hpp"
#include "chess/movegen.hpp"
#include "chess/notation.hpp"
#include "formats/testing.hpp"
#include "io/input.hpp"

namespace plypipe::inline formats {
namespace {

std::string awkward_text(Random& random) {
  const std::vector<std::string> pieces{"a", "é", "\"",    "\\", "]", "[", "{",        "}",
                                        ";", ",", " 1-0 ", "=",  "'", "%", "\"] [B \""};
  std::string text;
  for (auto count = random.below(5); count > 0; --count) text += pieces[random.below(pieces.size())];
  return random.below(2) == 0 ? "x" + text + "x" : "=" + text + "\\";
}

Game random_game(Random& random) {
  Game game{.id = awkward_text(random),
            .white = awkward_text(random),
            .black = awkward_text(random),
            .white_elo = 1 + random.below(3000),
            .result = static_cast<Result>(random.below(4)),
            .date = "1999.12.??",
            .time_control = "600+1"};
  game.tags = {{"Event", awkward_text(random)}, {"Opening", awkward_text(random)}};
  if (random.below(3) == 0) game.start = chess960_start(static_cast<int>(random.below(960)));
  if (random.below(5) == 0) game.start = parse_fen("r3k2r/1P6/8/8/2pP4/8/6p1/R3K2R b KQkq d3 0 31");
  const bool annotated = random.below(2) == 0;
  Position position = game.start;
  for (auto plies = random.below(60); plies > 0; --plies) {
    const MoveList moves = legal_moves(position);
    if (moves.empty()) break;
    position.play(game.moves.emplace_back(moves[random.below(moves.size())]));
    if (!annotated) continue;
    game.clocks.emplace_back(ClockTime(random.below(8'000'000)));
    const Eval eval{static_cast<Eval::Unit>(random.below(2)), static_cast<int>(random.below(400)) - 200};
    game.evals.push_back(game.moves.size() % 5 == 2 ? std::nullopt : std::optional(eval));
  }
  return game;
}

constexpr std::size_t kSpared = 200;  // Of damage, so that the format is still recognised.

std::vector<std::string> awkward_files() {
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator("testdata/cases"))
    if (const auto ending = entry.path().extension();
        ending == ".pgn" || ending == ".csv" || ending == ".ndjson" || ending == ".json")
      paths.push_back(entry.path());
  std::sort(paths.begin(), paths.end());
  for (std::string& path : paths) path = open_text(path, Log::silent()).read_to_end();
  std::erase_if(paths, [](const std::string& text) { return text.size() <= kSpared; });
  return paths;
}

TEST_CASE("games survive every format, however the text arrives") {
  CHECK(rc::check([](std::uint64_t seed) {
    Random random(Seed{seed});
    ReadGames written;
    for (int i = 0; i < 4; ++i) written.games.push_back(random_game(random));
    for (const GameFormat format : {GameFormat::Jsonl, GameFormat::Pgn, GameFormat::Csv}) {
      std::string text(format_header(format));
      for (const Game& game : written.games) append_game(text, game, format);
      RC_ASSERT(read_all(text, 1 + random.below(500)).jsonl() == written.jsonl());
    }
  }));
}

TEST_CASE("damaged files give the same games and rejects at any chunk boundary") {
  const std::vector<std::string> files = awkward_files();
  REQUIRE(files.size() > 25);
  CHECK(rc::check([&files](std::uint64_t seed) {
    Random random(Seed{seed});
    for (int trial = 0; trial < 5; ++trial) {
      std::string text = files[random.below(files.size())];
      constexpr std::string_view kDamage = "{}()[]\"\\;%\n\r*1. ,";

      for (auto edits = random.below(6); edits > 0; --edits)
        text[kSpared + random.below(text.size() - kSpared)] = kDamage[random.below(kDamage.size())];
      const ReadGames whole = read_all(text), pieces = read_all(text, 1 + random.below(90));
      RC_ASSERT(pieces.jsonl() == whole.jsonl());
      RC_ASSERT(pieces.rejects == whole.rejects);
    }
  }));
}

}  // namespace
}  // namespace plypipe::inline formats
