#include "train/loop.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/input.hpp"
#include "train/optimiser.hpp"
#include "train/spool.hpp"
#include "train/testing.hpp"

namespace plypipe::train {
namespace {

using doctest::Approx;
using doctest::Contains;

struct Point {
  float x, y;
};

// Fits a line. Noise from the pass stands in for dropout.
class Line : public Learner {
 public:
  nn::Parameters& parameters() override { return parameters_; }
  std::string sample_name() const override { return "points"; }

  LossSums run(RecordBatch records, Pass pass) override {
    if (pass.learns() && pass.thread == 0 && steps_left-- == 0) throw Error("power cut");
    LossSums score;
    for (const std::string_view record : records) {
      const auto point = load<Point>(&record.front());
      const float noise = pass.learns() ? 0.01F * static_cast<float>(pass.random.normal()) : 0;
      const float miss = slope() * point.x + offset() + noise - point.y;
      score += {.samples = 1, .loss = miss * miss};
      if (!pass.learns()) continue;
      slope_.in(pass.gradient)[0] += 2 * miss * point.x * exaggeration;
      offset_.in(pass.gradient)[0] += 2 * miss;
    }
    return score;
  }

  float slope() const { return parameters_[slope_][0]; }
  float offset() const { return parameters_[offset_][0]; }

  int steps_left = -1;
  float exaggeration = 1;

 private:
  nn::Parameters parameters_;
  nn::Slot slope_ = parameters_.add({.name = "slope", .shape = {1}, .decays = false});
  nn::Slot offset_ = parameters_.add({.name = "offset", .shape = {1}, .decays = false, .limit = 1.5F});
};

Outcome fit(Line& line, const Options& options, float offset = 1, int points = 1000) {
  TrainingData data(options.test_share);
  Random random(Seed{5});
  for (int i = 0; i < points; ++i) {
    const auto x = static_cast<float>(random.normal());
    data.add(i / 10, bytes_of(Point{x, 3 * x + offset}));
  }
  return run_training(line, data, options, Log::silent(), [](const Outcome&) {});
}

Options quick() {
  return {.length = {.steps = 200},
          .batch = 32,
          .adamw = {.learning_rate = 0.1},
          .test_share = 0.2,
          .threads = 2};
}

struct Scratch {
  std::string path;

  explicit Scratch(const char* name) : path("/tmp/plypipe-test-" + std::to_string(getpid()) + name) {}
  ~Scratch() { unlink(path.c_str()); }
  std::string text() const { return open_input(path, Log::silent()).read_to_end(); }
};

TEST_CASE("training finds a line, and holds out whole games") {
  Line line;
  const Outcome result = fit(line, quick());
  CHECK(line.slope() == Approx(3).epsilon(0.01));
  CHECK(line.offset() == Approx(1).epsilon(0.01));
  CHECK(result.samples == 200 * 32);
  CHECK(result.test.mean_loss() < 1e-3);
  CHECK(result.test.samples == Approx(200).epsilon(0.4));
  CHECK(std::fmod(result.test.samples, 10) == 0);
}

TEST_CASE("a weight stays within its limit") {
  Line line;
  fit(line, quick(), 9);
  CHECK(line.offset() == 1.5F);
}

TEST_CASE("the first limit reached ends the run") {
  Options options = quick();
  options.test_share = 0;
  options.length.epochs = 2;
  Line line;
  const Outcome result = fit(line, options);
  CHECK(result.steps == 63);
  CHECK(result.test.samples == 0);
  options.length = {.minutes = 0.0005};
  CHECK(fit(line, options).seconds >= 0.03);
}

TEST_CASE("a resumed run ends as an unbroken one does, log and all") {
  const Scratch checkpoint(".checkpoint"), log(".tsv");
  const auto logged_losses = [&] {
    std::string losses;
    const std::string text = log.text();
    for (const auto row : split(trim(text), '\n'))
      losses.append(split(row, '\t')[5]).append(split(row, '\t')[6]);
    return losses;
  };
  Options options = quick();
  options.length.steps = 60;
  options.log_path = log.path;
  Line unbroken, broken, resumed, other;
  fit(unbroken, options);
  const std::string expected_losses = logged_losses();

  options.checkpoint_path = checkpoint.path;
  options.checkpoint_seconds = 0;
  broken.steps_left = 33;
  CHECK_THROWS_WITH(fit(broken, options), "power cut");

  CHECK_THROWS_WITH(fit(other, options, 2), Contains("data_hash was"));
  Options changed = options;
  changed.batch = 8;
  CHECK_THROWS_WITH(fit(other, changed), Contains("batch was 32 and is 8"));

  resumed.steps_left = 27;
  fit(resumed, options);
  CHECK(resumed.slope() == unbroken.slope());
  CHECK(resumed.offset() == unbroken.offset());
  CHECK(logged_losses() == expected_losses);
  CHECK(access(checkpoint.path.c_str(), F_OK) != 0);
}

TEST_CASE("an average is that of the last steps' weights, and outlasts a stop") {
  const Scratch checkpoint(".checkpoint");
  Options options = quick();
  options.schedule = Schedule::Constant;
  options.warmup = 0;
  float sum = 0;
  for (const std::uint64_t steps : {7, 8, 9, 10}) {
    options.length.steps = steps;
    Line line;
    fit(line, options);
    sum += line.slope();
  }
  options.average = 0.35;
  options.checkpoint_path = checkpoint.path;
  options.checkpoint_seconds = 0;
  Line broken, resumed;
  broken.steps_left = 8;
  CHECK_THROWS_WITH(fit(broken, options), "power cut");
  fit(resumed, options);
  CHECK(resumed.slope() == Approx(sum / 4));
}

TEST_CASE("NaN and empty input stop the training") {
  Line line;
  CHECK_THROWS_WITH_AS(fit(line, quick(), NAN), Contains("NaN or infinite at step 1"), Error);
  CHECK(line.slope() == 0);
  CHECK_THROWS_WITH_AS(fit(line, quick(), 1, 0), Contains("no points"), Error);
  Options options = quick();
  options.test_share = 0.999999;
  CHECK_THROWS_WITH_AS(fit(line, options), Contains("lower --test-share"), Error);
}

TEST_CASE("the learning rate climbs, then follows its schedule") {
  Options options{.adamw = {.learning_rate = 2}, .warmup = 0.2};
  CHECK(scheduled_rate(options, 0.1) == Approx(1));
  CHECK(scheduled_rate(options, 0.4) == Approx(1 + std::sqrt(0.5)));
  CHECK(scheduled_rate(options, 1) == 0);
  options.schedule = Schedule::Linear;
  CHECK(scheduled_rate(options, 0.4) == Approx(1.5));
  options.schedule = Schedule::Constant;
  CHECK(scheduled_rate(options, 0.9) == 2);
}

TEST_CASE("the gradient check passes a right gradient and fails a wrong one") {
  const Point point{2, 1};
  const std::string_view record = bytes_of(point);
  Line line;
  line.exaggeration = 1.1F;
  const auto errors = gradient_errors(line, {&record, 1});
  CHECK(errors[0].error > 0.05);
  CHECK(errors[1].error < 0.001);
}

constexpr std::uint32_t kRecords = 20'000;

// Each record is its number, then padding of a size that depends on it. About 1.3 MB in all.
void fill(Spool& spool) {
  for (std::uint32_t i = 0; i < kRecords; ++i) spool.add(std::string(bytes_of(i)).append(i % 120, '.'));
  spool.flush();
}

std::vector<std::uint32_t> numbers(Shuffler& shuffler, std::uint64_t first, std::size_t count) {
  std::vector<std::uint32_t> all;
  while (all.size() < count)
    for (const auto record :
         shuffler.read(first + all.size(), std::min<std::size_t>(777, count - all.size()))) {
      all.push_back(load<std::uint32_t>(&record.front()));
      REQUIRE(record.size() == 4 + all.back() % 120);
    }
  return all;
}

TEST_CASE("each epoch has every record once, in a new order that can be entered anywhere") {
  Spool spool;
  fill(spool);
  std::vector<std::uint32_t> each(kRecords);
  std::iota(each.begin(), each.end(), 0);
  for (const std::size_t memory : {1, 300'000, 10'000'000}) {
    CAPTURE(memory);
    Shuffler shuffler(spool, memory, Seed{1}), latecomer(spool, memory, Seed{1});
    auto order = numbers(shuffler, 0, 2 * kRecords);
    const auto middle = order.begin() + kRecords;
    CHECK(std::equal(middle - 5, middle + 9000, numbers(latecomer, kRecords - 5, 9005).begin()));
    CHECK(!std::equal(order.begin(), middle, middle));
    std::sort(order.begin(), middle);
    std::sort(middle, order.end());
    CHECK(std::equal(each.begin(), each.end(), order.begin()));
    CHECK(std::equal(each.begin(), each.end(), middle));
  }
}

TEST_CASE("a batch draws on the whole of an input that is larger than memory") {
  Spool spool;
  fill(spool);
  Shuffler shuffler(spool, 500'000, Seed{1});
  const auto batch = numbers(shuffler, 0, 100);
  const auto [least, most] = std::minmax_element(batch.begin(), batch.end());
  CHECK(*most - *least > kRecords * 0.7);
}

TEST_CASE("threads get equal bytes of a batch") {
  const std::vector<std::string_view> batch{"a", "bb", "ccc", "dddddd"};
  BatchDivider divider(2);
  const auto& shares = divider.divide(batch);
  CHECK(std::vector(shares[0].begin(), shares[0].end()) == std::vector<std::string_view>{"dddddd"});
  CHECK(shares[1].size() == 3);
}

}  // namespace
TEST_CASE("a row without a gradient moves with its group, on any number of threads") {
  struct Table : Learner {
    nn::Parameters& parameters() override { return weights; }
    std::string sample_name() const override { return "rows"; }
    std::vector<SharedRows> shared_rows() const override { return {{rows, 1, {{0, 1}}}}; }
    LossSums run(RecordBatch, Pass pass) override {
      rows.in(pass.gradient)[0] += 1;
      return {.samples = 1};
    }

    nn::Parameters weights;
    nn::Slot rows = weights.add({.name = "rows", .shape = {3, 1}, .decays = false});
  };
  for (const unsigned threads : {1, 3}) {
    Table table;
    Optimiser(table, {}, threads, Seed{}).step(std::array<std::string_view, 1>{"x"}, 0.5);
    CHECK(table.weights[table.rows][0] == Approx(-1));
    CHECK(table.weights[table.rows][1] == Approx(-0.5));
    CHECK(table.weights[table.rows][2] == 0);
  }
}

}  // namespace plypipe::train
