#pragma once

#include <string>

#include "report/stat_table.hpp"

namespace plypipe::report {

// A few text histograms, at most 80 columns wide.
std::string summary_text(const GameStats& stats);

}  // namespace plypipe::report
