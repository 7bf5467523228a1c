#include "engine/search.hpp"

namespace plypipe::engine {

void SearchControl::report(const SearchInfo& info) {
  if (info.score && info.line_number == 1) {
    const Move move = info.line.empty() ? scored_move : info.line.front();
    const auto is_refuted = [&](MoverScore known) {
      if (scored_move && move != scored_move) return true;
      return info.bound == SearchInfo::Bound::Lower ? info.score->rank() > known.rank()
                                                    : info.score->rank() < known.rank();
    };
    if (info.bound == SearchInfo::Bound::Exact || (score && is_refuted(*score))) score = info.score;
    scored_move = move;
  }
  if (on_info) on_info(info);
}

}  // namespace plypipe::engine
