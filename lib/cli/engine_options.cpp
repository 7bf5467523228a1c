#include "cli/engine_options.hpp"

#include <cmath>

#include "base/text.hpp"
#include "cli/options.hpp"
#include "players/players.hpp"

namespace plypipe::cli {
namespace {

void add_play(Command& command, const std::string& prefix, match::PlayerSettings& player) {
  command.text(prefix + "name", "TEXT", player.name, "name in the records, in place of the engine's own");
  command.number(prefix + "rating", "N", player.rating, 1, 4000,
                 "rating in the records; it does not change the play");
  add_search_limits(command, prefix, player.limits);
  command.custom(
      prefix + "tc", "CLOCK", [&player](auto text) { player.time_control = match::parse_time_control(text); },
      "play on a clock: [MOVES/]SECONDS[+SECONDS]");
  command.number(prefix + "multipv", "N", player.lines, 1, 256, "draw each move from the N best lines");
  command.number(prefix + "temperature", "CP", player.temperature, 0.001, 1e6,
                 "a line this much worse is drawn 1/e as often");
}

void add_openings(Command& command, match::OpeningSettings& openings) {
  command.text("book", "FILE", openings.book, "openings, as EPD lines or as games");
  command.number("book-plies", "N", openings.book_plies, 0, 10'000, "use only the start of a book's games");
  command.number("random-plies", "N", openings.random_plies, 0, 200,
                 "random moves to open with (default: 8, or 0 with a book)");
  command.flag("chess960", openings.chess960, "play Chess960");
}

void add_adjudication(Command& command, match::Adjudication& rules) {
  command.number("resign-score", "CP", rules.resign_score, 1, 100'000,
                 "end a game that both see as so uneven");
  command.number("resign-moves", "N", rules.resign_moves, 1, 1000, "for this many moves each");
  command.number("draw-score", "CP", rules.draw_score, 0, 100'000, "draw a game that both see as so level");
  command.number("draw-moves", "N", rules.draw_moves, 1, 1000, "for this many moves each");
  command.number("draw-after", "MOVE", rules.draw_after, 0, 10'000, "but not before this move is made");
  command.number("max-plies", "N", rules.max_plies, 1, 100'000, "draw a game that gets this long");
}

}  // namespace

void add_engine(Command& command, engine::Spec& engine) {
  command.text("engine", "CMD", engine.command, "a UCI engine, with any arguments");
  command.text("model", "MODEL", engine.model,
               "a model to run in place of an engine: value, human, gpt, a file, a folder or exec:COMMAND");
  add_uci_options(command, "", engine.options);
  add_child_options(command, engine);
}

void add_child_options(Command& command, engine::Spec& engine) {
  command.number("batch", "N", engine.batch, 1, 65'536,
                 "the most positions that an exec: model is asked about at once");
  const auto read = [&engine](std::string_view text) {
    engine.timeout = std::chrono::milliseconds(std::llround(1000 * number_in_range(text, 0.01, 1e6)));
  };
  command.custom("timeout", "SECONDS", read, "an engine that takes longer to answer has hung (default: 60)");
}

engine::Factory open_engine(const Command& command, const engine::Spec& engine) {
  command.refuse_both("engine", "model");
  return players::open_engine(engine, command.log());
}

void add_retries(Command& command, int& retries) {
  command.number("retries", "N", retries, 0, 100, "times to start a game again when an engine fails");
}

void add_uci_options(Command& command, const std::string& prefix,
                     std::vector<engine::OptionSetting>& options) {
  const auto read = [&options](std::string_view text) {
    const std::size_t equals = text.find('=');
    const std::string_view name = trim(text.substr(0, equals));
    if (name.empty()) throw UsageError(excerpt(text) + " is not of the form NAME=VALUE");
    const std::string_view value = equals == std::string_view::npos ? "" : trim(text.substr(equals + 1));
    options.push_back({std::string(name), std::string(value)});
  };
  command.repeated(prefix + "option", "NAME=VALUE", read, "set a UCI option; may be repeated");
}

void add_search_limits(Command& command, const std::string& prefix, engine::Limits& limits) {
  command.number(prefix + "nodes", "N", limits.nodes, 1, 1'000'000'000'000,
                 prefix.empty() ? "nodes a move (1000 if no limit is given)" : "nodes a move");
  command.number(prefix + "depth", "PLIES", limits.depth, 1, 1000, "search depth");
  const auto read = [&limits](std::string_view text) {
    limits.move_time = std::chrono::milliseconds(number_in_range(text, 1, 1'000'000'000));
  };
  command.custom(prefix + "movetime", "MS", read, "milliseconds a move");
}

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
  command.text("opponent-model", "MODEL", opponent.engine.model, "a model to run as the opponent");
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

match::PlayerSettings MatchOptions::opponent(const match::PlayerSettings& engine) const {
  match::PlayerSettings player = given_.players[1];
  player.engine.timeout = engine.engine.timeout;
  player.engine.batch = engine.engine.batch;
  if (!player.limits.any() && !player.time_control) {
    player.limits = engine.limits;
    player.time_control = engine.time_control;
  }
  if (has_opponent()) return player;

  player.engine.command = engine.engine.command;
  player.engine.model = engine.engine.model;
  auto& options = player.engine.options;
  options.insert(options.begin(), engine.engine.options.begin(), engine.engine.options.end());
  if (!command_.given("opponent-name")) player.name = engine.name;
  if (!command_.given("opponent-rating")) player.rating = engine.rating;
  if (!command_.given("opponent-multipv")) player.lines = engine.lines;
  if (!command_.given("opponent-temperature")) player.temperature = engine.temperature;
  return player;
}

match::Settings MatchOptions::settings() const {
  command_.require("book-plies", "book");
  command_.require("temperature", "multipv");
  command_.require("resign-moves", "resign-score");
  command_.require("draw-moves", "draw-score");
  command_.require("draw-after", "draw-score");
  command_.refuse_both("paired", "unpaired");
  command_.refuse_both("opponent", "opponent-model");

  match::Settings settings = given_;
  auto& [engine, other] = settings.players;
  if (!engine.limits.any() && !engine.time_control) engine.limits = kDefaultLimits;
  other = opponent(engine);
  if (other.lines == 1) command_.require("opponent-temperature", "opponent-multipv");
  settings.two_sided = given_.paired || has_opponent() || engine != other;
  settings.paired = settings.two_sided && !unpaired_;

  command_.refuse_both("engine", "model");
  settings.engines = players::open_engines(engine.engine, other.engine, command_.log());
  for (const int side : {0, 1}) {
    settings.fingerprints[side] = players::fingerprint(settings.players[side].engine);
    settings.helpers[side] = players::fingerprint_of_helper(settings.players[side].engine);
    settings.named_files[side] = players::fingerprint_of_named_files(settings.players[side].engine);
  }
  return settings;
}

}  // namespace plypipe::cli
