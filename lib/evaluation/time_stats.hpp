#pragma once

#include <span>
#include <string>

#include "base/log.hpp"

namespace plypipe::evaluation {

// From tables with the columns spent and predicted_spent to that of `predstats --times`.
std::string time_correlation_table(std::span<const std::string> paths, const Log& log);

}  // namespace plypipe::evaluation
