#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tensors/record.hpp"
#include "train/learner.hpp"
#include "value/backprop.hpp"
#include "value/network.hpp"

namespace plypipe::value {

// A Network in training. Its records are TensorRecords whose label is White's expected score, and the loss is
// the square of that less sigmoid(output). Each thread has its own hidden units, for all the records.
//
// A feature's row of hidden weights is learned as a sum: a row of its own, one that it shares with the same
// piece on the same rank, one for the same file, and one for the piece anywhere. So a piece on a square that
// the data seldom shows starts from what is known of its neighbours. Each king bucket adds a
// row that starts at zero. The finished network holds the sums.
class ValueLearner : public train::Learner {
 public:
  ValueLearner(std::size_t hidden, unsigned threads, Metadata settings,
               const Architecture& architecture = kArchitectures.front());  // Its weights start as zeros.

  void randomise(Seed seed);
  void start_from(const Network& network);  // Of the same size and architecture.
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
    std::vector<float> bias_gradient;
  };

  Tiles tiles_of(unsigned thread) const;
  double find_slopes(ExampleSpan examples, unsigned thread);
  void sum_rows(Tiles tiles, std::span<float> rows) const;
  void spread_gradient(Tiles tiles, std::span<float> gradient);

  Architecture architecture_;
  std::size_t hidden_, tile_units_;
  Metadata settings_;
  nn::Parameters parameters_;
  nn::Slot own_rows_, shared_rows_, bucket_rows_, hidden_bias_, output_weights_, output_bias_;
  nn::Floats rows_, row_gradient_, slopes_;
  std::vector<Scratch> scratch_;  // One a thread.
};

}  // namespace plypipe::value
