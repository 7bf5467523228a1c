#include "movevec/skip_gram.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/log.hpp"
#include "base/parallel.hpp"
#include "movevec/kernels.hpp"
#include "nn/matrix.hpp"

namespace plypipe::movevec {
namespace {

// Each thread trains its own copy of the weights on its share of a round, and then the copies are merged.
// Threads that shared the weights, as is usual, would not give the same vectors twice.
constexpr std::size_t kLeastWordsPerRound = 2048;
// Merging adds up the changes. Each copy may have reached the optimum by itself, and then the sum of more
// than two would end further from it than it began.
constexpr unsigned kMostThreads = 2;
constexpr double kFinalRateShare = 0.004;

// The words that get a vector, commonest first, each with a row.
struct Rows {
  std::vector<std::uint32_t> word_of_row, row_of_word;
  std::vector<double> keep_chance;   // By word; 0 for one without a row.
  std::vector<double> noise_weight;  // By row.
};

Rows choose_rows(const std::vector<std::uint64_t>& counts, const SkipGramOptions& options) {
  Rows rows = {.row_of_word = std::vector<std::uint32_t>(counts.size()),
               .keep_chance = std::vector<double>(counts.size())};
  double total = 0;
  for (std::uint32_t word = 0; word < counts.size(); ++word) {
    if (counts[word] < options.min_count) continue;
    rows.word_of_row.push_back(word);
    total += static_cast<double>(counts[word]);
  }
  if (total == 0)
    throw Error(fmt::format("no token occurs {} times, so there is nothing to learn", options.min_count));
  std::stable_sort(rows.word_of_row.begin(), rows.word_of_row.end(),
                   [&](auto a, auto b) { return counts[a] > counts[b]; });

  for (const std::uint32_t word : rows.word_of_row) {
    const auto count = static_cast<double>(counts[word]);
    const double rarity = options.subsample * total / count;
    rows.row_of_word[word] = static_cast<std::uint32_t>(rows.noise_weight.size());
    rows.keep_chance[word] = options.subsample == 0 ? 1 : std::sqrt(rarity) + rarity;
    rows.noise_weight.push_back(std::pow(count, 0.75));
  }
  return rows;
}

// One thread's part of a round.
struct alignas(nn::kCacheLine) Worker {
  nn::Floats weights;  // A row for each word, then one for each word as a target.
  Random random;
  std::vector<std::uint32_t> rows;  // Of its games, one after another.
  std::vector<std::size_t> game_ends;
};

class Trainer {
 public:
  Trainer(const Rows& rows, const SkipGramOptions& options)
      : rows_(rows),
        options_(options),
        size_(rows.word_of_row.size()),
        row_size_((options.dimensions + kRowUnit - 1) / kRowUnit * kRowUnit),
        noise_(rows.noise_weight),
        random_(options.seed),
        weights_(2 * size_ * row_size_),
        pool_(std::min(options.threads, kMostThreads)) {
    for (std::size_t row = 0; row < size_; ++row)
      for (float& value : std::span(&weights_[row * row_size_], options.dimensions))
        value = static_cast<float>((2 * random_.uniform() - 1) / static_cast<double>(options.dimensions));
    for (unsigned thread = 0; thread < pool_.size(); ++thread)
      workers_.push_back({weights_, Random(options.seed, thread + 1)});
  }

  // Returns whether it is time for a round.
  bool add_game(std::span<const std::uint32_t> words) {
    Worker& worker = workers_[filling_];
    for (const std::uint32_t word : words)
      if (random_.uniform() < rows_.keep_chance[word]) worker.rows.push_back(rows_.row_of_word[word]);
    worker.game_ends.push_back(worker.rows.size());
    // A merge visits every row, so rounds grow with the vocabulary.
    if (worker.rows.size() * workers_.size() >= std::max(kLeastWordsPerRound, size_)) ++filling_;
    return filling_ == workers_.size();
  }

  void run_round(double share_done) {
    const auto rate =
        static_cast<float>(options_.learning_rate * std::lerp(1.0, kFinalRateShare, share_done));
    pool_.run([&](unsigned thread) { learn_games(workers_[thread], rate); });
    if (workers_.size() > 1) pool_.run([&](unsigned thread) { merge(thread); });
    filling_ = 0;
  }

  std::span<const float> vector(std::size_t row) const {
    return {&workers_[0].weights[row * row_size_], options_.dimensions};
  }

 private:
  void learn_games(Worker& worker, float rate) const {
    std::size_t begin = 0;
    for (const std::size_t end : worker.game_ends) {
      // Near words count for more, as the reach is drawn afresh for each centre.
      for (std::size_t centre = begin; centre < end; ++centre) {
        const std::size_t reach = 1 + worker.random.below(options_.window);
        for (std::size_t near = centre - std::min(reach, centre - begin);
             near < std::min(end, centre + reach + 1); ++near)
          if (near != centre) learn(worker, worker.rows[near], worker.rows[centre], rate);
      }
      begin = end;
    }
    worker.rows.clear();
    worker.game_ends.clear();
  }

  void learn(Worker& worker, std::uint32_t word, std::uint32_t seen, float rate) const {
    const auto row = [&](std::size_t number) { return &worker.weights[number * row_size_]; };
    std::array<float*, kMostTargets> targets;
    targets[0] = row(size_ + seen);
    std::size_t count = 1;
    for (std::size_t i = 0; i < options_.negative; ++i)
      if (const std::uint32_t noise = noise_.draw(worker.random.bits()); noise != seen)
        targets[count++] = row(size_ + noise);
    learn_pair(row(word), {targets.data(), count}, row_size_, rate);
  }

  // Each thread does half.
  void merge(unsigned thread) {
    const std::size_t half = weights_.size() / 2;
    float* const base = &weights_[thread * half];
    float* const first = &workers_[0].weights[thread * half];
    float* const second = &workers_[1].weights[thread * half];
    for (std::size_t i = 0; i < half; ++i) base[i] = first[i] = second[i] = first[i] + second[i] - base[i];
  }

  const Rows& rows_;
  SkipGramOptions options_;
  std::size_t size_, row_size_;
  AliasSampler noise_;
  Random random_;
  nn::Floats weights_;  // As they were when the round began.
  ThreadPool pool_;
  std::vector<Worker> workers_;
  std::size_t filling_ = 0;
};

}  // namespace

AliasSampler::AliasSampler(std::span<const double> weights) {
  const double mean =
      std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(weights.size());
  std::vector<double> left;  // In slots.
  std::vector<std::uint32_t> light, heavy;
  for (std::uint32_t i = 0; i < weights.size(); ++i) {
    slots_.push_back({0, i});
    left.push_back(weights[i] / mean);
    (left[i] < 1 ? light : heavy).push_back(i);
  }
  // A heavy index fills up the slot of a light one, and may become light by that.
  while (!light.empty() && !heavy.empty()) {
    const std::uint32_t own = light.back(), alias = heavy.back();
    light.pop_back();
    slots_[own] = {static_cast<std::uint32_t>(left[own] * 0x1p32), alias};
    left[alias] -= 1 - left[own];
    if (left[alias] < 1) {
      heavy.pop_back();
      light.push_back(alias);
    }
  }
}

Vectors train_skip_gram(Corpus& corpus, const SkipGramOptions& options, const Log& log) {
  const Rows rows = choose_rows(corpus.counts(), options);
  Trainer trainer(rows, options);
  Progress progress(log, "tokens");
  std::uint64_t all = 0, fed = 0, learned = 0;
  for (const std::uint64_t count : corpus.counts()) all += count * options.epochs;
  const auto run_round = [&] {
    const double share_done = static_cast<double>(learned + fed) / 2 / static_cast<double>(all);
    trainer.run_round(share_done);
    learned = fed;
    progress.update(learned, share_done);
  };
  for (int epoch = 0; epoch < options.epochs; ++epoch) {
    corpus.each_game([&](std::span<const std::uint32_t> words) {
      fed += words.size();
      if (trainer.add_game(words)) run_round();
    });
    run_round();
  }

  Vectors vectors = {.dimensions = options.dimensions};
  for (const std::uint32_t word : rows.word_of_row) {
    const auto vector = trainer.vector(vectors.words.add(corpus.words()[word]));
    vectors.values.insert(vectors.values.end(), vector.begin(), vector.end());
  }
  if (!std::all_of(vectors.values.begin(), vectors.values.end(),
                   [](float value) { return std::abs(value) < 1e4F; }))
    throw Error("the training diverged; lower --learning-rate");
  return vectors;
}

}  // namespace plypipe::movevec
