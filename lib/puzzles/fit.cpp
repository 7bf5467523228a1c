#include "puzzles/fit.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "formats/reader.hpp"
#include "games/values.hpp"
#include "puzzles/features.hpp"
#include "puzzles/learner.hpp"
#include "puzzles/puzzle.hpp"
#include "review/peers.hpp"
#include "train/loop.hpp"

namespace plypipe::puzzles {
namespace {

struct Example {
  std::uint64_t key = 0;
  std::string record;  // Empty for a puzzle that is left out.
};

void read_examples(const Fit& fit, train::TrainingData& data, const Log& log) {
  const auto people = review::Peers::load_model();
  PerThread<Describer> describers(fit.training.threads, [&] { return std::make_unique<Describer>(*people); });
  const auto work = [&](const Game& puzzle, Example& example, Job job) {
    const auto rating = parse_rating(puzzle.tag("Rating"));
    const double deviation = parse_number<double>(puzzle.tag("RatingDeviation")).value_or(0);
    example = {};
    if (!rating || deviation > fit.most_deviation || !flaw_of(puzzle).empty()) return;
    example = {key_of(puzzle),
               example_of(*rating, describers[job.thread].describe(puzzle.start, puzzle.moves))};
  };
  std::uint64_t read = 0, left_out = 0;
  const auto emit = [&](const Example& example) {
    ++read;
    if (example.record.empty())
      ++left_out;
    else
      data.add(example.key, example.record);
    return true;
  };
  GameReader reader(fit.input, {}, log);
  map_games<Example>(reader, fit.training.threads, {work, emit}, log);
  const std::string wanted =
      fmt::format("with a Rating, and a RatingDeviation of at most {}", fit.most_deviation);
  if (left_out == read) throw Error("the input holds no puzzle " + wanted);
  if (left_out > 0)
    log.note(fmt::format("left out {} of {} records, which are not puzzles {}", left_out, read, wanted));
}

Network starting_network(const Fit& fit) {
  if (fit.training.init_path.empty()) {
    Network network(fit.width.value_or(Fit::kDefaultWidth));
    network.parameters().randomise(fit.training.seed);
    return network;
  }
  Network network = load_rater(fit.training.init_path).network;
  if (fit.width && fit.width != network.width())
    throw UsageError(
        fmt::format("--width is {}, but the rater of --init has {}", *fit.width, network.width()));
  return network;
}

}  // namespace

void fit_rater(const Fit& fit, const Log& log) {
  Rater rater{starting_network(fit)};
  train::TrainingData data(fit.training.test_share);
  read_examples(fit, data, log);
  RatingLearner learner(rater.network, fit.dropout, fit.training.threads);
  run_training(learner, data, fit.training, log, [&](const train::Outcome& result) {
    if (result.test.samples > 0)
      rater.rmse = static_cast<int>(std::lround(Network::kRatingUnit * std::sqrt(result.test.mean_loss())));
    Metadata metadata = model_metadata(kRaterKind, result.data_hash);
    metadata.insert(result.options.begin(), result.options.end());
    metadata.emplace("max-deviation", std::to_string(fit.most_deviation));
    rater_file(rater, std::move(metadata)).write(fit.model_path);
  });
  if (rater.rmse) log.note(fmt::format("the RMSE on the held-out puzzles is {}", *rater.rmse));
}

}  // namespace plypipe::puzzles
