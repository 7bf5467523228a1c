#include "cli/match_options.hpp"

#include "cli/engine_options.hpp"
#include "cli/shared_options.hpp"

namespace plypipe {
namespace {

void add_play(Command& command, const std::string& prefix, PlayerSettings& player) {
  command.text(prefix + "name", "TEXT", player.name, "name in the records, in place of the engine's own");
  add_search_limits(command, prefix, player.limits);
  command.custom(
      prefix + "tc", "CLOCK", [&player](auto text) { player.time_control = parse_time_control(text); },
      "play on a clock: [MOVES/]SECONDS[+SECONDS]");
  command.number(prefix + "multipv", "N", player.lines, 1, 256, "draw each move from the N best lines");
  command.number(prefix + "temperature", "CP", player.temperature, 0.001, 1e6,
                 "a line this much worse is drawn 1/e as often");
}

void add_openings(Command& command, OpeningSettings& openings) {
  command.text("book", "FILE", openings.book, "openings, as EPD lines or as games");
  command.number("book-plies", "N", openings.book_plies, 0, 10'000, "use only the start of a book's games");
  command.number("random-plies", "N", openings.random_plies, 0, 200,
                 "random moves to open with (default: 8, or 0 with a book)");
  command.flag("chess960", openings.chess960, "play Chess960");
}

void add_adjudication(Command& command, Adjudication& rules) {
  command.number("resign-score", "CP", rules.resign_score, 1, 100'000,
                 "end a game that both see as so uneven");
  command.number("resign-moves", "N", rules.resign_moves, 1, 1000, "for this many moves each");
  command.number("draw-score", "CP", rules.draw_score, 0, 100'000, "draw a game that both see as so level");
  command.number("draw-moves", "N", rules.draw_moves, 1, 1000, "for this many moves each");
  command.number("draw-after", "MOVE", rules.draw_after, 0, 10'000, "but not before this move is made");
  command.number("max-plies", "N", rules.max_plies, 1, 100'000, "draw a game that gets this long");
}

}  // namespace

MatchOptions::MatchOptions(Command& command) : command_(command) {
  auto& [engine, opponent] = given_.players;
  command.number("games", "N", given_.games, 0, 1'000'000'000'000, "games to play, in all shards together");
  add_seed(command, given_.seed);
  add_shard(command, given_.shard);
  add_engine(command, engine.engine);
  add_play(command, "", engine);
  command.custom(
      "elo-range", "LO:HI", [this](auto text) { given_.elo_range = parse_range(text, {0, 10'000}); },
      "draw each side's UCI_Elo for each game");

  opponent.engine.command.clear();
  command.text("opponent", "CMD", opponent.engine.command, "another UCI engine, or random or greedy");
  add_uci_options(command, "opponent-", opponent.engine.options);
  add_play(command, "opponent-", opponent);

  add_openings(command, given_.openings);
  command.flag("paired", given_.paired, "play each opening with both colours (default with an opponent)");
  command.flag("unpaired", unpaired_, "give each game an opening of its own");
  add_adjudication(command, given_.adjudication);
  command.custom(
      "time-margin", "MS",
      [this](auto text) {
        given_.time_margin = std::chrono::milliseconds(number_in_range(text, 0, 1'000'000));
      },
      "how far a clock may be overstepped (default: 100)");
  add_retries(command, given_.retries);
}

PlayerSettings MatchOptions::opponent(const PlayerSettings& engine) const {
  PlayerSettings player = given_.players[1];
  player.engine.timeout = engine.engine.timeout;
  if (!player.limits.any() && !player.time_control) {
    player.limits = engine.limits;
    player.time_control = engine.time_control;
  }
  if (command_.given("opponent")) return player;

  player.engine.command = engine.engine.command;
  auto& options = player.engine.options;
  options.insert(options.begin(), engine.engine.options.begin(), engine.engine.options.end());
  if (!command_.given("opponent-name")) player.name = engine.name;
  if (!command_.given("opponent-multipv")) player.lines = engine.lines;
  if (!command_.given("opponent-temperature")) player.temperature = engine.temperature;
  return player;
}

MatchSettings MatchOptions::settings() const {
  const auto require = [this](const std::string& option, const std::string& needed) {
    if (command_.given(option) && !command_.given(needed))
      throw UsageError("--" + option + " needs --" + needed);
  };
  require("book-plies", "book");
  require("temperature", "multipv");
  require("resign-moves", "resign-score");
  require("draw-moves", "draw-score");
  require("draw-after", "draw-score");
  if (given_.paired && unpaired_) throw UsageError("--paired and --unpaired exclude each other");

  MatchSettings settings = given_;
  auto& [engine, other] = settings.players;
  if (!engine.limits.any() && !engine.time_control) engine.limits = kDefaultLimits;
  other = opponent(engine);
  if (other.lines == 1) require("opponent-temperature", "opponent-multipv");
  settings.two_sided = given_.paired || command_.given("opponent") || engine != other;
  settings.paired = settings.two_sided && !unpaired_;
  return settings;
}

}  // namespace plypipe
