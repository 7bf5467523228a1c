#include "formats/openings.hpp"

#include <algorithm>
#include <utility>

#include "formats/reader.hpp"
#include "io/file.hpp"

namespace plypipe::inline formats {

OpeningNames::OpeningNames(const std::string& path, const Log& log) {
  if (path.empty()) return;
  if (path == kUsualPath && !exists(path))
    throw Error(path,
                "is missing; install Debian's package pgn-extract, or name your own lines with --openings");
  GameReader lines({{path}}, {}, log);
  while (const auto line = lines.next()) {
    std::string name(line->tag(line->tag("Opening").empty() ? "name" : "Opening"));
    if (!line->tag("Variation").empty()) name.append(": ").append(line->tag("Variation"));
    if (line->moves.empty() || (name.empty() && line->eco.empty())) continue;
    by_position_.try_emplace(position_key(line->final_position()), Opening{line->eco, name});
    longest_ = std::max(longest_, line->moves.size());
  }
  if (empty()) throw Error(path, "holds no line with an ECO code or an Opening tag");
}

void OpeningNames::fill_in(Game& game) const {
  if (!game.eco.empty() && !game.tag("Opening").empty()) return;
  const Opening* last = nullptr;
  Position position = game.start;
  PositionKey key = position_key(position);
  for (const Move move : std::span(game.moves).first(std::min(game.moves.size(), longest_))) {
    const Position before = std::exchange(position, after(position, move));
    key = updated_key(key, before, position);
    if (const auto found = by_position_.find(key); found != by_position_.end()) last = &found->second;
  }
  if (last == nullptr) return;
  if (game.eco.empty()) game.eco = last->eco;
  if (game.tag("Opening").empty() && !last->name.empty()) game.tags.push_back({"Opening", last->name});
}

}  // namespace plypipe::inline formats
