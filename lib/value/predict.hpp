#pragma once

#include <optional>

#include "formats/reader.hpp"
#include "io/output.hpp"
#include "value/network.hpp"

namespace plypipe::value {

// Writes the table of valuepredict(1) for inputs that each hold FENs, games or tensors. With `clip`, no
// number in it is further from 0.
void predict_values(const Network& network, const InputOptions& input, std::optional<double> clip,
                    Output& out, const Log& log);

}  // namespace plypipe::value
