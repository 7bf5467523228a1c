#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "tensors/record.hpp"
#include "train/learner.hpp"
#include "train/options.hpp"
#include "value/backprop.hpp"
#include "value/network.hpp"

namespace plypipe::value {

// A Network in training. Its records are TensorRecords whose label is White's expected score, and the loss is
// the square of that less sigmoid(output). Each thread has its own hidden units, for all the records.
//
// A feature's row of hidden weights is learned as a sum: a row of its own, one that it shares with the same
// piece on the same rank, one for the same file, and one for the piece anywhere. So a piece on a square that
// the data seldom shows starts from what is known of its neighbours. The finished network holds the sums.
class ValueLearner : public train::Learner {
 public:
  ValueLearner(std::size_t hidden, unsigned threads, Metadata settings);  // Its weights start as zeros.

  void start_from(const Network& network);  // Of the same size.
  Network network() const;

  nn::Parameters& parameters() override { return parameters_; }
  train::LossSums run(train::RecordBatch records, train::Pass pass) override;
  bool divides_weights() const override { return true; }
  std::string sample_name() const override { return "positions"; }
  Metadata settings() const override { return settings_; }

 private:
  struct alignas(nn::kCacheLine) Scratch {
    std::vector<tensors::TensorRecord> records;  // This thread's share, which it unpacks for all.
    std::optional<SparseBatch> batch;
    nn::Floats active, outputs;
    float bias_gradient = 0;
  };

  Tiles tiles_of(unsigned thread) const;
  double find_slopes(ExampleSpan examples, unsigned thread);
  void sum_rows(Tiles tiles, std::span<float> rows) const;
  void spread_gradient(Tiles tiles, std::span<float> gradient);

  std::size_t hidden_, tile_units_;
  Metadata settings_;
  nn::Parameters parameters_;
  nn::Slot own_rows_, shared_rows_, hidden_bias_, output_weights_, output_bias_;
  nn::Floats rows_, row_gradient_, slopes_;
  std::vector<Scratch> scratch_;  // One a thread.
};

inline constexpr std::size_t kDefaultHidden = 256;

struct Fit {
  std::vector<std::string> paths;  // Of tensor streams; "-" is stdin.
  bool allow_truncated = false;
  std::optional<tensors::Label> label;  // Unless it is given, the streams' own.
  double blend = 0;
  std::optional<std::size_t> hidden;  // Unless it is given, that of the starting network, or the default.
  train::Options training;
  std::string model_path;
};

// Trains a value network and writes it. Throws Error.
void fit_value_network(const Fit& fit, const Log& log);

}  // namespace plypipe::value
