#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>

#include "train/learner.hpp"
#include "train/loop.hpp"

namespace plypipe::train {

struct TrainLogRow {
  std::uint64_t step;
  double epoch, samples, seconds, learning_rate;
  LossSums train, test;
};

// Lines of the TSV log, with their endings. A mean of no samples is left empty.
std::string train_log_header(const Learner& learner);
std::string train_log_row(const Learner& learner, const TrainLogRow& row);

// Unlike an Output, it shows each row at once under its own name, for `tail -f` and for plots of a live run.
class TrainLogFile {
 public:
  explicit TrainLogFile(const std::string& path);  // "-" is stdout.

  void append(std::string_view rows);

 private:
  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

// The one line that a trainer ends with.
std::string train_summary(const Learner& learner, const Outcome& result);

}  // namespace plypipe::train
