#include "games/notes.hpp"

#include <algorithm>

namespace plypipe::inline games {

PlyNote& note_at(Notes& notes, std::size_t index) {
  const auto place = std::ranges::lower_bound(notes, index, {}, &PlyNote::index);
  return place != notes.end() && place->index == index ? *place : *notes.insert(place, {.index = index});
}

void remove_empty(Notes& notes) {
  std::erase_if(notes, [](const PlyNote& note) { return note == PlyNote{.index = note.index}; });
}

}  // namespace plypipe::inline games
