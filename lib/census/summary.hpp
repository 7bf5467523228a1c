#pragma once

#include <string>

#include "census/table.hpp"

namespace plypipe::census {

// A few text histograms, at most 80 columns wide.
std::string summary_text(const GameStats& stats);

}  // namespace plypipe::census
