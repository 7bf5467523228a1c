#include "train/loop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/log.hpp"
#include "io/output.hpp"
#include "io/process.hpp"
#include "train/checkpoint.hpp"
#include "train/spool.hpp"

namespace plypipe::train {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double kReports = 25;  // Rows of the log, evenly spread over the run.

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// Independent seeds for the loop's own needs; the trainer may use `seed` itself for the first weights.
Seed derived(Seed seed, std::string_view purpose) {
  return Seed{hash_bytes(purpose, static_cast<std::uint64_t>(seed))};
}

// Infinite when only the clock ends the run.
double step_limit(const Length& length, double steps_an_epoch) {
  const double by_steps = length.steps ? static_cast<double>(*length.steps) : HUGE_VAL;
  return length.epochs ? std::min(by_steps, std::ceil(*length.epochs * steps_an_epoch)) : by_steps;
}

Metadata run_identity(Metadata options, std::uint64_t data_hash, const nn::Parameters& start) {
  options["data_hash"] = fmt::format("{:016x}", data_hash);
  options["first_weights_hash"] = fmt::format("{:016x}", hash_bytes(bytes_of_all(start.values())));
  return options;
}

class Run {
 public:
  Run(Learner& learner, TrainingData& data, const Options& options, const Checkpoint& checkpoint,
      const Log& log)
      : learner_(learner),
        options_(options),
        checkpoint_(checkpoint),
        log_(log),
        train_records_(data.train().records()),
        test_records_(data.test().records()),
        batch_(std::min<std::uint64_t>(options.batch, train_records_)),
        step_limit_(step_limit(options.length, static_cast<double>(train_records_) / batch_)),
        train_order_(data.train(), options.memory_mib << 20, derived(options.seed, "order"), options.threads),
        test_order_(data.test(), options.memory_mib << 17, Seed{}),
        optimiser_(learner, options.adamw, options.threads, derived(options.seed, "passes")) {}

  void start_or_resume() {
    if (checkpoint_.load(learner_.parameters(), optimiser_.state(), history_, options_.resume, log_))
      log_.note(fmt::format("resuming after step {}", steps()));
    if (options_.log_path.empty()) return;
    if (history_.log.empty()) history_.log = train_log_header(learner_);
    log_file_.emplace(options_.log_path, Output::Content::Live).outlast_reader();
    log_file_->write(history_.log);
    log_file_->flush();
  }

  void train_to_the_end() {
    const StopSignals signals;
    Progress progress(log_, learner_.sample_name());
    const TrainHistory before = history_;
    const double share_before = share_done();
    const auto start = Clock::now();
    auto saved = start;
    while (share_done() < 1) {
      const double share = share_done();
      take_step();
      if (share_done() > 1 - options_.average) add_to_average();
      history_.seconds = before.seconds + seconds_since(start);
      progress.update(static_cast<std::uint64_t>(history_.samples - before.samples),
                      (share_done() - share_before) / (1 - share_before), losses_);
      if (std::floor(share_done() * kReports) > std::floor(share * kReports)) report();

      const bool stopping = StopSignals::arrived();
      if (stopping || seconds_since(saved) >= options_.checkpoint_seconds) {
        save_checkpoint(stopping);
        saved = Clock::now();
      }
      if (stopping) throw Error("interrupted");
    }
  }

  void conclude(Outcome& result, Spool& judged) {
    // No step follows the last to find that it broke the weights.
    const LossSums last = optimiser_.score(train_order_.read((steps() - 1) * batch_, batch_));
    if (!std::isfinite(last.loss))
      throw Error("the loss became NaN or infinite at the last step; try a lower --learning-rate");
    if (log_file_) log_file_->finish();
    std::ranges::copy(history_.final_weights, learner_.parameters().values().begin());
    result.steps = steps();
    result.samples = history_.samples;
    result.seconds = history_.seconds;
    judged.flush();
    Shuffler order(judged, options_.memory_mib << 17, Seed{});
    result.test =
        score(order, std::min(judged.records(), std::max(steps() / 4, kMostReportBatches) * batch_));
  }

 private:
  static constexpr std::uint64_t kMostReportBatches = 32;

  std::uint64_t steps() { return optimiser_.state().steps; }

  double share_done(double steps_ahead = 0) {
    const double by_clock = options_.length.minutes ? history_.seconds / (60 * *options_.length.minutes) : 0;
    return std::min(1.0, std::max(by_clock, (static_cast<double>(steps()) + steps_ahead) / step_limit_));
  }

  void take_step() {
    // The middle of the step, so that neither the first nor the last has a rate of 0.
    rate_ = scheduled_rate(options_, share_done(0.5));
    const LossSums sums = optimiser_.step(train_order_.read(steps() * batch_, batch_), rate_);
    history_.samples += sums.samples;
    history_.since_report += sums;
  }

  void add_to_average() {
    const auto weights = learner_.parameters().values();
    std::vector<float>& mean = history_.final_weights;
    mean.resize(weights.size());
    const float share = 1 / static_cast<float>(++history_.steps_averaged);
    for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += share * (weights[i] - mean[i]);
  }

  // Always the same records, so that the scores make a curve.
  LossSums score_held_out(std::uint64_t batches) {
    return score(test_order_, std::min(test_records_, batches * batch_));
  }

  LossSums score(Shuffler& order, std::uint64_t records) {
    LossSums total;
    for (std::uint64_t at = 0; at < records; at += batch_)
      total += optimiser_.score(order.read(at, std::min(batch_, records - at)));
    return total;
  }

  void keep_if_best() {
    constexpr std::uint64_t kBatches = 12;
    const double loss = score_held_out(kBatches).mean_loss();
    if (!std::isfinite(loss) || (!history_.final_weights.empty() && loss >= history_.best_loss)) return;
    const auto weights = learner_.parameters().values();
    history_.final_weights.assign(weights.begin(), weights.end());
    history_.best_loss = loss;
  }

  void report() {
    const LossSums train = std::exchange(history_.since_report, {});
    if (options_.keeps_best && options_.average == 0 && test_records_ > 0) keep_if_best();
    if (!log_file_ && !log_.shows_status()) return;
    // Reports may take a few percent of the run. A minute counts as a thousand steps.
    const double length = std::min(step_limit_, 1000 * options_.length.minutes.value_or(HUGE_VAL));
    const LossSums test = score_held_out(
        static_cast<std::uint64_t>(std::clamp(length / 200, 1.0, static_cast<double>(kMostReportBatches))));
    losses_ = fmt::format("loss {:.4g}", train.mean_loss());
    if (test.samples > 0) losses_ += fmt::format(", held out {:.4g}", test.mean_loss());
    if (!log_file_) return;
    const double epoch = static_cast<double>(steps() * batch_) / static_cast<double>(train_records_);
    const std::string row =
        train_log_row(learner_, {steps(), epoch, history_.samples, history_.seconds, rate_, train, test});
    history_.log += row;
    log_file_->write(row);
    log_file_->flush();
  }

  void save_checkpoint(bool stopping) {
    if (checkpoint_.path().empty()) return;
    checkpoint_.save(learner_.parameters(), optimiser_.state(), history_);
    if (stopping)
      log_.note(fmt::format("stopped after step {}; the same command goes on from {}", steps(),
                            checkpoint_.path()));
  }

  Learner& learner_;
  const Options& options_;
  const Checkpoint& checkpoint_;
  const Log& log_;
  std::uint64_t train_records_, test_records_, batch_;
  double step_limit_;
  Shuffler train_order_, test_order_;
  Optimiser optimiser_;
  TrainHistory history_;
  std::optional<Output> log_file_;
  double rate_ = 0;
  std::string losses_;  // For the progress line.
};

std::string mean_cell(double sum, double samples) {
  return samples > 0 ? fmt::format("\t{:.6g}", sum / samples) : "\t";
}

}  // namespace

Outcome run_training(Learner& learner, TrainingData& data, const Options& options, const Log& log,
                     const std::function<void(const Outcome&)>& save) {
  data.flush();
  Outcome result{.data_hash = data.hash(), .options = learner.settings()};
  result.options.merge(describe(options));
  if (data.train().records() == 0)
    throw Error(data.test().records() == 0
                    ? fmt::format("the input holds no {} to train on", learner.sample_name())
                    : "every game was held out, which leaves nothing to train on; lower --test-share");
  // A folder that cannot be written to should show now, not after the training.
  if (!options.checkpoint_path.empty()) require_writable(options.checkpoint_path);

  const Checkpoint checkpoint(options.checkpoint_path,
                              run_identity(result.options, result.data_hash, learner.parameters()));
  Run run(learner, data, options, checkpoint, log);
  run.start_or_resume();
  run.train_to_the_end();
  run.conclude(result, options.keeps_best ? data.judged() : data.test());
  save(result);
  publish_outputs();
  checkpoint.remove();
  log.note(train_summary(learner, result));
  return result;
}

std::string train_log_header(const Learner& learner) {
  std::string line = "step\tepoch\tsamples\tseconds\tlearning_rate\ttrain_loss\ttest_loss";
  for (const std::string& name : learner.metric_names()) line += "\ttest_" + name;
  return line + '\n';
}

std::string train_log_row(const Learner& learner, const TrainLogRow& row) {
  std::string line = fmt::format("{}\t{:.4f}\t{:.0f}\t{:.3f}\t{:.4g}", row.step, row.epoch, row.samples,
                                 row.seconds, row.learning_rate);
  line += mean_cell(row.train.loss, row.train.samples) + mean_cell(row.test.loss, row.test.samples);
  for (std::size_t i = 0; i < learner.metric_names().size(); ++i)
    line += mean_cell(row.test.metrics[i], row.test.samples);
  return line + '\n';
}

std::string train_summary(const Learner& learner, const Outcome& result) {
  const std::string unit = learner.sample_name();
  std::string line = fmt::format("{} steps, {:.0f} {} in {:.1f} s ({:.0f}/s)", result.steps, result.samples,
                                 unit, result.seconds, result.samples / result.seconds);
  if (result.test.samples == 0) return line + "; nothing held out";
  line +=
      fmt::format("; on {:.0f} held-out {}: loss {:.5g}", result.test.samples, unit, result.test.mean_loss());
  const std::vector<std::string> names = learner.metric_names();
  for (std::size_t i = 0; i < names.size(); ++i)
    line += fmt::format(", {} {:.4g}", names[i], result.test.mean_metric(i));
  return line;
}

}  // namespace plypipe::train
