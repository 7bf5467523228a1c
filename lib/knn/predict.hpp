#pragma once

#include "base/log.hpp"
#include "formats/reader.hpp"
#include "io/output.hpp"
#include "knn/model.hpp"

namespace plypipe::knn {

// Writes the table of knnpredict(1): a row for each game and each side that the settings name.
void write_predictions(const Model& model, bool explain, const InputOptions& input, Output& out,
                       const Log& log);

}  // namespace plypipe::knn
