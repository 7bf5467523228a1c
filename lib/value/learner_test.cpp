#include "value/learner.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "chess/movegen.hpp"
#include "chess/notation.hpp"
#include "nn/testing.hpp"
#include "train/testing.hpp"
#include "value/examples.hpp"
#include "value/packing.hpp"

namespace plypipe::value {
namespace {

// Positions of a random game that starts with over 32 pieces, and random expected scores.
struct Examples {
  std::vector<tensors::TensorRecord> records;
  std::vector<std::string_view> batch;

  Examples() {
    Random random(Seed{7});
    Position position = parse_fen("r2k3r/pppppppp/pnbqnbpp/pppp4/4PPPP/PNBQNBPP/PPPPPPPP/R3K2R w KQ -");
    for (int ply = 0; ply < 24; ++ply) {
      const MoveList moves = legal_moves(position);
      position.play(moves[random.below(moves.size())]);
      records.push_back({.label = static_cast<float>(random.uniform())});
      records.back().set_position(position);
    }
    for (const char* fen : {"8/5k2/8/3p4/3P4/8/1K6/8 w", "r5k1/5ppp/8/8/3K4/8/PPP2P2/7R b"})
      records.emplace_back(tensors::TensorRecord{.label = 0.25F}).set_position(parse_fen(fen));
    for (const tensors::TensorRecord& record : records) batch.push_back(bytes_of(record));
  }
};

// Weights large enough that some units are off, some saturated and some in between.
void randomise_widely(ValueLearner& learner) {
  learner.parameters().randomise(Seed{3});
  Random random(Seed{4});
  for (const nn::Parameter& tensor : learner.parameters().tensors())
    for (float& weight : learner.parameters()[tensor.slot])
      weight = tensor.deviation > 0 || tensor.mean > 0 ? 1.5F * weight
                                                       : static_cast<float>(random.uniform() - 0.5) / 20;
}

// Runs the test that calls it once for each width of tile, and once with buckets.
std::unique_ptr<ValueLearner> each_learner() {
  std::unique_ptr<ValueLearner> learner;
  SUBCASE("narrow tiles") { learner = std::make_unique<ValueLearner>(96, 1, Metadata{}); }
  SUBCASE("wide tiles") { learner = std::make_unique<ValueLearner>(128, 1, Metadata{}); }
  SUBCASE("buckets") { learner = std::make_unique<ValueLearner>(32, 1, Metadata{}, kArchitectures[1]); }
  return learner;
}

// White has just moved, and mates with the game's last ply.
tensors::TensorRecord won_by_white() {
  tensors::TensorRecord record{.ply = 10, .plies = 51, .score = {300}};
  record.flags |= tensors::TensorRecord::BlackToMove | tensors::TensorRecord::EndsInMate |
                  static_cast<int>(Result::WhiteWins) << tensors::TensorRecord::kResultShift;
  return record;
}

}  // namespace

TEST_CASE("the trainer's loss is that of the plain forward pass") {
  const Examples examples;
  const auto made = each_learner();
  ValueLearner& learner = *made;
  randomise_widely(learner);
  const Network network = learner.network();
  for (std::size_t i = 0; i < examples.records.size(); ++i) {
    const tensors::TensorRecord& record = examples.records[i];
    const float logit = logit_for_mover(network, record.position());
    const double error = sigmoid(record.mover() == White ? logit : -logit) - record.label;
    CHECK(learner.run(std::span(examples.batch).subspan(i, 1), {}).loss == doctest::Approx(error * error));
  }
}

TEST_CASE("every gradient of the value network agrees with finite differences") {
  const Examples examples;
  const auto made = each_learner();
  ValueLearner& learner = *made;
  // Each unit is well off, well saturated or well in between, as finite differences go wrong at the corners.
  nn::Parameters& parameters = learner.parameters();
  parameters.randomise(Seed{3});
  for (const nn::Parameter& tensor : parameters.tensors())
    for (std::size_t i = 0; i < tensor.slot.size; ++i) {
      if (tensor.shape.size() == 3) parameters[tensor.slot][i] /= 8;
      if (tensor.name == "hidden.bias") parameters[tensor.slot][i] = static_cast<float>(i % 3) - 0.5F;
    }
  const auto errors = gradient_errors(learner, examples.batch, 5e-3F);
  CHECK(errors.size() == parameters.tensors().size());
  for (const train::GradientError& tensor : errors) {
    CAPTURE(tensor.tensor);
    CHECK(tensor.error < 0.01);
  }
}

TEST_CASE("threads that divide the hidden units find the gradient of one") {
  const Examples examples;
  const auto gradient = [&](unsigned threads) {
    ValueLearner learner(96, threads, {}, kArchitectures[1]);
    randomise_widely(learner);
    nn::Floats sums(learner.parameters().values().size());
    ThreadPool team(threads);
    team.run([&](unsigned thread) {
      learner.run(examples.batch, {.thread = thread, .gradient = sums, .team = &team});
    });
    return sums;
  };
  const nn::Floats expected = gradient(1);
  for (const unsigned threads : {2U, 5U, 7U}) {
    const nn::Floats found = gradient(threads);
    float worst = 0;
    for (std::size_t i = 0; i < found.size(); ++i) worst = std::max(worst, std::abs(found[i] - expected[i]));
    CHECK(worst < 1e-5F);
  }
}

TEST_CASE("the spool keeps a position of a game in a few bytes") {
  Examples examples;
  examples.batch.resize(24);
  examples.records.resize(24);
  train::Spool spool(&kExampleCodec);
  for (const std::string_view record : examples.batch) spool.add(record);
  spool.flush();
  CHECK(spool.stored_bytes() < 40 + 8 * examples.batch.size());  // The first is far from the start.
  std::size_t next = 0;
  spool.each_record([&](std::string_view bytes) {
    const auto found = load<tensors::TensorRecord>(bytes.data());
    const tensors::TensorRecord& expected = examples.records.at(next++);
    CHECK((found.black == expected.black && found.type_bits == expected.type_bits &&
           found.mover() == expected.mover()));
    CHECK(std::abs(found.label - expected.label) < 1e-5F);
  });
  CHECK(next == examples.records.size());
}

TEST_CASE("every instruction set gives the same gradient") {
  const Examples examples;
  const auto made = each_learner();
  ValueLearner& learner = *made;
  randomise_widely(learner);
  const auto gradient = [&] {
    nn::Floats sums(learner.parameters().values().size());
    learner.run(examples.batch, {.gradient = sums});
    return sums;
  };
  const nn::Floats expected = gradient();
  nn::on_each_instruction_set([&] {
    const nn::Floats found = gradient();
    CHECK(std::equal(found.begin(), found.end(), expected.begin(),
                     [](float a, float b) { return std::abs(a - b) < 1e-4F; }));
  });
}

TEST_CASE("a learner gives back the network that it started from") {
  ValueLearner first(32, 1, {}), second(32, 1, {});
  randomise_widely(first);
  second.parameters().randomise(Seed{4});
  Network network = first.network();
  network.output_bias = {0.25F};
  second.start_from(network);
  CHECK(second.network().hidden_weights == network.hidden_weights);
  CHECK(second.network().hidden_bias == network.hidden_bias);
  CHECK(second.network().output_weights == network.output_weights);
  CHECK(second.network().output_bias == network.output_bias);
}

TEST_CASE("a network gains buckets, and goes through a learner, with its values unchanged") {
  ValueLearner plain(32, 1, {}), bucketed(32, 1, {}, kArchitectures[1]), again(32, 1, {}, kArchitectures[1]);
  randomise_widely(plain);
  randomise_widely(bucketed);
  again.start_from(bucketed.network());
  const Network before = plain.network(), after = with_architecture(before, kArchitectures[1]);
  const Network first = bucketed.network(), second = again.network();
  for (const Examples examples; const tensors::TensorRecord& record : examples.records) {
    CHECK(logit_for_mover(after, record.position()) == logit_for_mover(before, record.position()));
    CHECK(logit_for_mover(second, record.position()) ==
          doctest::Approx(logit_for_mover(first, record.position())));
  }
}

TEST_CASE("summed rows stay within the limit of integer inference") {
  ValueLearner learner(32, 1, {});
  for (float& weight : learner.parameters().values()) weight = -1;
  CHECK(learner.network().hidden_weights == std::vector(kFeatureCount * 32, -Network::kWeightLimit));
}

TEST_CASE("a network values a position as it does its mirror image, and with colours swapped") {
  ValueLearner learner(32, 1, {});
  randomise_widely(learner);
  const auto value = [&](std::string_view fen) { return logit_for_mover(learner.network(), parse_fen(fen)); };
  const float original = value("1k6/1p6/8/8/3N4/8/5PP1/6K1 w - -");
  CHECK(value("6k1/6p1/8/8/4N3/8/1PP5/1K6 w - -") == doctest::Approx(original));
  CHECK(value("6k1/5pp1/8/3n4/8/8/1P6/1K6 b - -") == doctest::Approx(original));
  CHECK(value("1k6/1p6/8/8/3N4/8/5PP1/6K1 b - -") != doctest::Approx(original));
}

TEST_CASE("each label becomes an expected score") {
  const tensors::TensorRecord record = won_by_white();
  CHECK(*Target{tensors::Label::Result}.score_for_white(record) == 1);
  CHECK(*Target{tensors::Label::Progress}.score_for_white(record) == doctest::Approx(0.5 + 5.0 / 51));
  CHECK(*Target{tensors::Label::Eval}.score_for_white(record) == doctest::Approx(0.73106));
  CHECK(*Target{tensors::Label::Mate}.score_for_white(record) == doctest::Approx(0.75));
  CHECK(*Target{tensors::Label::Eval, 0.5F}.score_for_white(record) == doctest::Approx(0.86553));
}

TEST_CASE("the mated position keeps its winner, though its label has no sign") {
  tensors::TensorRecord record = won_by_white();
  record.ply = 50;
  CHECK(*Target{tensors::Label::Mate}.score_for_white(record) == 1);
  record.flags &= ~tensors::TensorRecord::BlackToMove;
  CHECK(*Target{tensors::Label::Mate}.score_for_white(record) == 0);
}

TEST_CASE("a blend does without an unknown result, but not without its label") {
  CHECK(*Target{tensors::Label::Eval, 0.5F}.score_for_white({.score = {0}}) == 0.5F);
  CHECK(!Target{tensors::Label::Eval, 0.5F}.score_for_white({}));
}

TEST_CASE("a perfect network's output gives the label back") {
  const tensors::TensorRecord record = won_by_white();
  for (const tensors::Label label : {tensors::Label::Progress, tensors::Label::Eval, tensors::Label::Mate}) {
    const float score = *Target{label}.score_for_white(record), logit = std::log(score / (1 - score));
    CHECK(label_from_logit(label, logit) == doctest::Approx(*label_of(record, label)).epsilon(1e-4));
    CHECK(label_from_logit(label, -logit) == -label_from_logit(label, logit));
  }
  CHECK(label_from_logit(tensors::Label::Mate, 0) == 200);
}

}  // namespace plypipe::value
