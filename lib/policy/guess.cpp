#include "policy/guess.hpp"

#include <fmt/core.h>

#include <cmath>
#include <memory>
#include <unordered_map>

#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "io/tsv.hpp"
#include "policy/evidence.hpp"
#include "policy/lesson.hpp"

namespace plypipe::policy {
namespace {

struct WeighedGame {
  Game game;
  std::optional<double> share_read;
  std::array<Evidence, 2> evidence;
};

// Weighs games on all threads, and visits them in order.
void each_weighed_game(const Model& model, const GameInput& input, const Log& log,
                       const std::function<void(const WeighedGame&)>& visit) {
  constexpr unsigned kGamesPerThread = 8;
  GameReader reader(input, {.tags = false, .annotations = false}, log);
  std::vector<std::unique_ptr<Predictor>> predictors(input.threads);
  Progress progress(log, "games");
  std::uint64_t done = 0;
  ordered_map<WeighedGame>(
      {input.threads, kGamesPerThread},
      [&](WeighedGame& job) {
        auto game = reader.next();
        if (game) job = {std::move(*game), reader.share_read()};
        return game.has_value();
      },
      [&](WeighedGame& job, unsigned thread) {
        if (!predictors[thread]) predictors[thread] = std::make_unique<Predictor>(model);
        job.evidence = weigh_game(*predictors[thread], job.game.start, job.game.moves, job.game.result);
      },
      [&](WeighedGame& job) {
        if (job.game.id.empty()) job.game.id = std::to_string(done + 1);
        visit(job);
        progress.update(++done, job.share_read);
        return true;
      });
}

struct Mean {
  double sum = 0, count = 0;

  void add(std::optional<int> value) {
    sum += value.value_or(0);
    count += value ? 1 : 0;
  }
  double value() const { return count > 0 ? sum / count : NAN; }
};

// What is known of a player, from one game or many.
struct Dossier {
  std::string id;
  std::array<std::size_t, 2> games{};  // By colour.
  Mean opponent, actual;
  RatingGuess guess;

  void add(const Rater& rater, const WeighedGame& weighed, Color side) {
    ++games[side];
    opponent.add(weighed.game.elo(~side));
    actual.add(weighed.game.elo(side));
    guess.add(rater, weighed.evidence[side]);
  }

  TsvRow& write(TsvRow& row, const Rater& rater) const {
    const auto [rating, low, high] = guess.result(rater);
    row.add(id).add(games[Black] == 0 ? "white" : (games[White] == 0 ? "black" : "both"));
    return row.add(opponent.value(), 0).add(actual.value(), 0).add(rating, 0).add(low, 0).add(high, 0);
  }
};

constexpr std::string_view kColumns = "id\tside\topponent\tactual\tpredicted\tlow\thigh";

}  // namespace

void guess_by_game(const Model& model, const GameInput& input, Output& out, const Log& log) {
  const Rater& rater = model.rater.value();
  out.write(fmt::format("{}\n", kColumns));
  each_weighed_game(model, input, log, [&](const WeighedGame& weighed) {
    std::string rows;
    for (const Color side : {White, Black}) {
      Dossier dossier{weighed.game.id};
      dossier.add(rater, weighed, side);
      TsvRow row(rows);
      dossier.write(row, rater).end();
    }
    out.write(rows);
    out.flush();
  });
}

void guess_by_player(const Model& model, const GameInput& input, std::optional<std::size_t> most_games,
                     Output& out, const Log& log) {
  const Rater& rater = model.rater.value();
  std::vector<Dossier> dossiers;
  std::unordered_map<std::uint64_t, std::size_t> places;
  std::size_t nameless = 0;
  each_weighed_game(model, input, log, [&](const WeighedGame& weighed) {
    for (const Color side : {White, Black}) {
      const std::string& name = weighed.game.player(side);
      nameless += name.empty() ? 1 : 0;
      if (name.empty()) continue;
      const auto [place, is_new] = places.try_emplace(name_key(name), dossiers.size());
      if (is_new) dossiers.push_back({name});
      Dossier& dossier = dossiers[place->second];
      if (dossier.games[White] + dossier.games[Black] != most_games) dossier.add(rater, weighed, side);
    }
  });
  if (nameless > 0) log.note(fmt::format("left out {} sides whose player has no name", nameless));

  std::string rows = fmt::format("{}\tgames\n", kColumns);
  for (const Dossier& dossier : dossiers) {
    TsvRow row(rows);
    dossier.write(row, rater).add(dossier.games[White] + dossier.games[Black]).end();
  }
  out.write(rows);
}

Rater fit_rater(const Model& model, const GameInput& input, const Log& log) {
  std::vector<RatedEvidence> examples;
  each_weighed_game(model, input, log, [&](const WeighedGame& weighed) {
    for (const Color side : {White, Black}) {
      const std::string& name = weighed.game.player(side);
      if (const auto rating = weighed.game.elo(side))
        examples.push_back({weighed.evidence[side], static_cast<double>(*rating),
                            name.empty() ? examples.size() : name_key(name)});
    }
  });
  Rater rater = fit_rater(examples);
  double squares = 0;
  for (const RatedEvidence& example : examples)
    squares += std::pow(rater.guess(example.evidence) - example.rating, 2);
  log.note(fmt::format("{} ratings with a mean of {:.0f} and a deviation of {:.0f}; the fit is off by {:.0f}",
                       examples.size(), rater.mean, std::sqrt(rater.variance),
                       std::sqrt(squares / static_cast<double>(examples.size()))));
  return rater;
}

}  // namespace plypipe::policy
