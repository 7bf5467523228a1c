#include "train/log.hpp"

#include <fmt/core.h>

#include <cerrno>

#include "base/error.hpp"

namespace plypipe::train {
namespace {

std::string mean_cell(double sum, double samples) {
  return samples > 0 ? fmt::format("\t{:.6g}", sum / samples) : "\t";
}

}  // namespace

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

TrainLogFile::TrainLogFile(const std::string& path)
    : path_(path),
      file_(path == "-" ? stdout : std::fopen(path.c_str(), "we"), path == "-" ? std::fflush : std::fclose) {
  if (!file_) throw_errno(path_, "create");
}

void TrainLogFile::append(std::string_view rows) {
  std::fwrite(rows.data(), 1, rows.size(), file_.get());
  // A reader that has gone is no reason to give up the training.
  if (std::fflush(file_.get()) != 0 && errno != EPIPE) throw_errno(path_, "write");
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
