#include "puzzles/learner.hpp"

#include <fmt/format.h>

#include <cmath>

namespace plypipe::puzzles {

std::string example_of(int rating, std::span<const float> features) {
  const auto target = static_cast<float>((rating - Network::kMeanRating) / Network::kRatingUnit);
  return std::string(bytes_of(target)).append(bytes_of_all(features));
}

train::LossSums RatingLearner::run(train::RecordBatch records, train::Pass pass) {
  Network::Memory& memory = memories_[pass.thread];
  memory.clear();
  for (const std::string_view record : records) memory.add(record.substr(sizeof(float)));
  const nn::Matrix out = network_.forward(memory, {pass.learns() ? dropout_ : 0, pass.random.bits()});
  train::LossSums sums{.samples = static_cast<double>(records.size())};
  for (std::size_t i = 0; i < records.size(); ++i) {
    const float error = out[i][0] - load<float>(records[i].data());
    sums.loss += error * error;
    sums.metrics[0] += Network::kRatingUnit * std::abs(error);
    out[i][0] = 2 * error;
  }
  if (pass.learns()) network_.backward(memory, pass.gradient);
  return sums;
}

Metadata RatingLearner::settings() const {
  return {{"width", std::to_string(network_.width())}, {"dropout", fmt::format("{}", dropout_)}};
}

}  // namespace plypipe::puzzles
