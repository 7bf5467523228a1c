#pragma once

#include <string>
#include <vector>

namespace plypipe::report {

// Runs the scripts in one gnuplot from PATH, and returns the picture that each one drew.
std::vector<std::string> run_gnuplot(const std::vector<std::string>& scripts);

}  // namespace plypipe::report
