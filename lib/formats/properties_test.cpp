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

std::vector<std::string> random_comments(Random& random) {
  const std::vector<std::string> kinds{"[%cal Ge2e4,Rd1h5]", "two\n1. lines", "(1-0", "[Event \"x\"] {",
                                       "$1 *"};
  std::vector<std::string> comments;
  while (random.below(3) == 0)
    comments.push_back(random.below(2) == 0 ? awkward_text(random) : kinds[random.below(kinds.size())]);
  return comments;
}

Notes random_notes(Random& random, Position position, std::span<const Move> moves, int depth);

Variation random_variation(Random& random, const Position& start, int depth) {
  if (random.below(5) == 0) return {.text = "1. Ke9, or -- { no } (2. Qq1!)"};
  Variation variation;
  Position position = start;
  for (auto plies = 1 + random.below(4); plies > 0 && has_legal_move(position); --plies) {
    const MoveList moves = legal_moves(position);
    position.play(variation.moves.emplace_back(moves[random.below(moves.size())]));
  }
  variation.notes = random_notes(random, start, variation.moves, depth + 1);
  return variation;
}

Notes random_notes(Random& random, Position position, std::span<const Move> moves, int depth) {
  Notes notes{{.before = random_comments(random)}};
  for (std::size_t index = 0; index < moves.size(); position.play(moves[index++])) {
    if (random.below(3) != 0) continue;
    PlyNote& note = note_at(notes, index);
    note.comments = random_comments(random);
    while (random.below(3) == 0) note.signs.push_back(Sign(random.below(256)));
    if (depth == 0 && random.below(3) == 0)
      note.shares = {{moves[index], 0.75F}, {legal_moves(position)[0], 0.25F}};
    while (depth < 3 && random.below(3) == 0)
      note.variations.push_back(random_variation(random, position, depth));
    if (!note.variations.empty()) note_at(notes, index + 1).before = random_comments(random);
  }
  remove_empty(notes);
  return notes;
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
  if (random.below(2) == 0) game.notes = random_notes(random, game.start, game.moves, 0);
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
      const ReadGames read = read_all(text, 1 + random.below(500), {}, kWholeGame);
      RC_ASSERT(read.jsonl() == written.jsonl());
      RC_ASSERT(std::ranges::equal(read.games, written.games, {}, &Game::notes, &Game::notes));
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
      const ReadGames whole = read_all(text, std::string::npos, {}, kWholeGame),
                      pieces = read_all(text, 1 + random.below(90), {}, kWholeGame);
      RC_ASSERT(pieces.jsonl() == whole.jsonl());
      RC_ASSERT(pieces.rejects == whole.rejects);
    }
  }));
}

}  // namespace
}  // namespace plypipe::inline formats
