#include "uci/engine_replies.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "chess/notation.hpp"

namespace plypipe {

std::string info_reply(const Thought& thought, std::chrono::microseconds elapsed, bool chess960,
                       bool show_wdl) {
  std::string line = fmt::format("info depth {} seldepth {} multipv {}", thought.depth,
                                 thought.selective_depth, thought.line_number);
  if (thought.mate_in) line += fmt::format(" score mate {}", *thought.mate_in);
  if (thought.centipawns) line += fmt::format(" score cp {}", *thought.centipawns);
  if (thought.bound != Thought::Bound::Exact)
    line += thought.bound == Thought::Bound::Lower ? " lowerbound" : " upperbound";
  if (const auto& shares = thought.win_draw_loss; shares && show_wdl)
    line += fmt::format(" wdl {} {} {}", (*shares)[0], (*shares)[1], (*shares)[2]);
  const double seconds = static_cast<double>(std::max<std::int64_t>(elapsed.count(), 1)) / 1e6;
  line += fmt::format(" nodes {} nps {:.0f}", thought.nodes, static_cast<double>(thought.nodes) / seconds);
  if (thought.hash_full) line += fmt::format(" hashfull {}", *thought.hash_full);
  line += fmt::format(" time {}", elapsed.count() / 1000);
  if (!thought.line.empty()) append_uci(line += " pv ", thought.line, chess960);
  return line;
}

std::string bestmove_reply(const MoveChoice& choice, bool chess960) {
  if (!choice.unchecked.empty()) return "bestmove " + choice.unchecked;
  if (!choice.move) return "bestmove 0000";
  std::string line = "bestmove " + to_uci(choice.move, chess960);
  if (choice.expected_reply) line += " ponder " + to_uci(choice.expected_reply, chess960);
  return line;
}

}  // namespace plypipe
