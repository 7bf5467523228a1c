#pragma once

#include <chrono>
#include <string>

#include "uci/served_engine.hpp"

namespace plypipe {

// The lines that an engine sends, without their line ends.

std::string info_reply(const Thought& thought, std::chrono::microseconds elapsed, bool chess960,
                       bool show_wdl);
std::string bestmove_reply(const MoveChoice& choice, bool chess960);

}  // namespace plypipe
