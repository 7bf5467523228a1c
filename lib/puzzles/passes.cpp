#include "puzzles/passes.hpp"

#include <fmt/format.h>

#include <set>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "games/player_finder.hpp"
#include "io/display.hpp"
#include "io/rejects.hpp"
#include "match/retry.hpp"
#include "puzzles/features.hpp"
#include "puzzles/find.hpp"
#include "puzzles/network.hpp"
#include "puzzles/puzzle.hpp"
#include "puzzles/solution.hpp"
#include "review/cache.hpp"
#include "review/peers.hpp"

namespace plypipe::puzzles {
namespace {

// Rates puzzles on several threads.
class Raters {
 public:
  explicit Raters(const Settings& settings)
      : rater_(load_rater(settings.rater)),
        workers_(settings.jobs, [this] { return std::make_unique<Worker>(*people_); }) {}

  void rate(Game& puzzle, unsigned thread) {
    auto& [describer, memory] = workers_[thread];
    set_tag(puzzle, "Rating",
            std::to_string(rater_.rating(describer.describe(puzzle.start, puzzle.moves), memory)));
    set_tag(puzzle, "RatingDeviation", rater_.rmse ? std::to_string(*rater_.rmse) : "");
  }

 private:
  struct Worker {
    explicit Worker(const policy::QuantisedModel& people) : describer(people) {}

    Describer describer;
    Network::Memory memory;
  };

  const Rater rater_;
  const std::unique_ptr<const policy::QuantisedModel> people_ = review::Peers::load_model();
  PerThread<Worker> workers_;
};

struct Yield {
  std::string place;
  std::string_view trouble;  // Why the record is left out.
  std::vector<Game> puzzles;
};

std::string place_of(std::string_view noun, const Game& record, Job job) {
  return fmt::format("{} {}", noun, record.id.empty() ? std::to_string(job.number) : excerpt(record.id));
}

}  // namespace

void write_puzzles(const Settings& settings, const InputOptions& input, Output& out, const Log& log) {
  Raters raters(settings);
  PerThread<engine::Engine> engines(settings.jobs, [&] {
    return match::with_retries(settings.retries, "at the start", log, settings.engine);
  });
  engines[0];  // Bad settings show at once, even if no game comes.
  review::SearchCache cache(settings.cache_path, settings.engine_spec);
  PlayerFinder finder(settings.player);
  std::atomic<bool> any_scored = false;

  const auto work = [&](const Game& game, Yield& yield, Job job) {
    yield = {place_of("game", game, job)};
    Wanted wanted{.all = settings.all};
    if (!settings.player.empty()) {
      wanted = {finder.side_in(game), true};
      if (!wanted.missed_by) return;
    }
    engine::Engine& engine = engines[job.thread];
    yield.trouble = review::obstacle_to(engine, game.start);
    if (!yield.trouble.empty()) return;
    const auto search = [&](engine::Engine& cached) {
      yield.puzzles = find_puzzles(game, wanted, cached, settings.limits);
    };
    try {
      match::with_retries(settings.retries, yield.place, log, [&] { cache.search(engine, game, search); });
      any_scored = true;
    } catch (const NoScore&) {
      yield.trouble = NoScore::kCause;
    }
    for (Game& puzzle : yield.puzzles) raters.rate(puzzle, job.thread);
  };
  KeySet seen;
  std::uint64_t games = 0, unscored = 0, written = 0;
  const auto emit = [&](const Yield& yield) {
    ++games;
    unscored += yield.trouble == NoScore::kCause ? 1 : 0;
    if (!yield.trouble.empty() && input.strict) throw Error(yield.place, yield.trouble);
    if (!yield.trouble.empty()) log.note(fmt::format("{}: {}; left out", yield.place, yield.trouble));
    for (const Game& puzzle : yield.puzzles) {
      if (!seen.insert(key_of(puzzle))) continue;
      out.write(text_of(puzzle, settings.format));
      ++written;
    }
    return true;
  };
  GameReader reader(input, {}, log);
  out.write(puzzles_header(settings.format));
  map_games<Yield>(reader, settings.jobs, {work, emit, [&out] { out.flush(); }}, log);
  if (!settings.player.empty()) finder.require_found();
  if (unscored > 0 && !any_scored) throw Error(fmt::format("{} in any game", NoScore::kCause));
  cache.report(log);
  log.note(fmt::format("{} from {}", counted(written, "puzzle"), counted(games, "game")));
}

void rate_puzzles(const Settings& settings, const InputOptions& input, Output& out, const Log& log) {
  Raters raters(settings);
  const auto work = [&](const Game& record, Yield& yield, Job job) {
    yield = {place_of("record", record, job), flaw_of(record), {record}};
    if (!yield.trouble.empty()) return;
    give_id(yield.puzzles.front());
    raters.rate(yield.puzzles.front(), job.thread);
  };
  RejectLog rejects(input, "puzzle", log);
  std::set<std::string> dropped{"PuzzleGame"};  // That one is our own, and no news.
  std::uint64_t records = 0;
  const auto emit = [&](const Yield& yield) {
    ++records;
    const Game& record = yield.puzzles.front();
    if (!yield.trouble.empty()) {
      rejects.keep(text_of(record, GameFormat::Pgn));
      rejects.reject(yield.place, fmt::format("no puzzle: {}", yield.trouble));
      return true;
    }
    for (const Tag& tag : record.tags)
      if (settings.format == GameFormat::Csv && !is_lichess_column(tag.name) &&
          dropped.insert(tag.name).second)
        log.note(fmt::format("Lichess's table has no column {}; PGN and JSON keep it", excerpt(tag.name)));
    out.write(text_of(record, settings.format));
    return true;
  };
  GameReader reader(input, kWholeGame, log);
  out.write(puzzles_header(settings.format));
  map_games<Yield>(reader, settings.jobs, {work, emit, [&out] { out.flush(); }}, log);
  rejects.finish("the input", records > 0 ? std::optional(records) : std::nullopt);
}

}  // namespace plypipe::puzzles
