#include <doctest/doctest.h>

#include <cmath>
#include <numeric>

#include "base/text.hpp"
#include "movevec/kernels.hpp"
#include "movevec/skip_gram.hpp"
#include "nn/matrix.hpp"
#include "stats/linear.hpp"

namespace plypipe::movevec {
namespace {

template <class Row>
double dot(const Row& a, const Row& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// Row 0 is the word, row 1 was seen beside it, and the rest are noise.
double pair_loss(const std::vector<nn::Floats>& rows) {
  double loss = 0;
  for (std::size_t t = 1; t < rows.size(); ++t)
    loss += std::log1p(std::exp((t == 1 ? -1 : 1) * dot(rows[0], rows[t])));
  return loss;
}

TEST_CASE("a step follows the gradient of the loss, by finite differences") {
  constexpr std::size_t kSize = 2 * kRowUnit;
  constexpr float kRate = 0.5F, kNudge = 0x1p-7F;
  for (const std::size_t count : {2, 7, 20}) {
    Random random(Seed{count});
    std::vector<nn::Floats> rows(count, nn::Floats(kSize));
    for (nn::Floats& row : rows)
      for (float& value : row) value = static_cast<float>(random.normal() / 2);
    auto learned = rows;
    std::vector<float*> targets;
    for (std::size_t t = 1; t < count; ++t) targets.push_back(learned[t].data());
    learn_pair(learned[0].data(), targets, kSize, kRate);

    for (std::size_t i = 0; i < count * kSize; ++i) {
      float& value = rows[i / kSize][i % kSize];
      const float before = value;
      value = before + kNudge;
      const double above = pair_loss(rows);
      value = before - kNudge;
      const double slope = (above - pair_loss(rows)) / (2 * kNudge);
      value = before;
      CHECK(std::abs(learned[i / kSize][i % kSize] - (before - kRate * slope)) < 1e-3);
    }
  }
}

TEST_CASE("the alias sampler draws in proportion") {
  const std::vector<double> weights = {5, 0, 1, 10, 4};
  const AliasSampler sampler(weights);
  Random random(Seed{2});
  std::vector<double> drawn(weights.size());
  for (int i = 0; i < 200'000; ++i) drawn[sampler.draw(random.bits())] += 1e-4;
  for (std::size_t i = 0; i < weights.size(); ++i)
    CHECK(std::abs(drawn[i] - weights[i]) <= weights[i] * 0.04);
}

TEST_CASE("the plane runs along the two widest directions") {
  const std::vector<std::vector<float>> points = {{4, 5, 1},  {-2, -3, 1},     {1, 1, 3},
                                                  {1, 1, -1}, {1.8F, 0.4F, 1}, {0.2F, 1.6F, 1}};
  Plane plane(3);
  for (const auto& point : points) plane.add(point);
  plane.fit();
  CHECK(plane.project(points[0])[0] == doctest::Approx(5));
  CHECK(plane.project(points[0])[1] == doctest::Approx(0));
  CHECK(plane.project(points[2])[0] == doctest::Approx(0));
  CHECK(plane.project(points[2])[1] == doctest::Approx(2));
}

TEST_CASE("words that share games end up together, on one thread or two, and the same each time") {
  Corpus corpus;
  Random random(Seed{3});
  for (int game = 0; game < 1500; ++game) {
    std::string line;
    for (int ply = 0; ply < 12; ++ply) line += "abc"[game % 3] + std::to_string(random.below(5)) + ' ';
    corpus.add_game(split_words(line));
  }
  for (const unsigned threads : {1, 2}) {
    const SkipGramOptions options = {.dimensions = 10, .epochs = 2, .subsample = 0, .threads = threads};
    Vectors vectors = train_skip_gram(corpus, options, Log::silent());
    CHECK(vectors.values == train_skip_gram(corpus, options, Log::silent()).values);
    vectors.normalise();
    REQUIRE(vectors.words.size() == 15);
    for (std::size_t a = 0; a < 15; ++a)
      for (std::size_t b = 0; b < a; ++b)
        CHECK((dot(vectors.row(a), vectors.row(b)) > 0.8) == (vectors.words[a][0] == vectors.words[b][0]));
  }
}

}  // namespace
}  // namespace plypipe::movevec
